//! What a `draw` hook describes. Lengths are in units, of which a screen is `Screen::height` high.

use glam::{DVec3, Vec2, Vec4};
use karst_core::Text;
use karst_mem::Scratch;

use crate::Sent;

#[derive(Debug, Clone, Default)]
pub struct Screen {
    /// Each comes after its parent.
    pub widgets: Scratch<Widget>,
    /// Those whose children are being added.
    pub(crate) open: Scratch<usize>,
    pub theme: Theme,
    pub viewer: Viewer,
    pub(crate) buttons: usize,
}

/// What `draw` can know of the player's side of the screen.
#[derive(Debug, Clone, Copy, Default)]
pub struct Viewer {
    /// Of their part of the picture.
    pub aspect: f32,
    /// The button that was under the pointer or had the focus in the last frame, counted among buttons.
    pub lit_button: Option<usize>,
    pub uses_gamepad: bool,
    /// How much larger than designed the player wants it all.
    pub scale: Option<f32>,
}

impl Screen {
    pub fn new(viewer: Viewer) -> Self {
        Self { viewer, ..Self::default() }
    }

    /// In units.
    pub fn height(&self) -> f32 {
        self.theme.height.unwrap_or(Theme::USUAL_HEIGHT) / self.viewer.scale.unwrap_or(1.0)
    }
}

#[derive(Debug, Clone)]
pub struct Widget {
    pub parent: Option<usize>,
    pub kind: WidgetKind,
    pub style: Style,
}

#[derive(Debug, Clone)]
pub enum WidgetKind {
    Panel,
    Label(Text),
    Image(Icon),
    Button(Button),
    Slider {
        action: Text,
        value: f64,
        range: [f64; 2],
        step: Option<f64>,
    },
    TextBox {
        action: Text,
        text: Text,
        hint: Text,
        submit: Option<Text>,
        max_chars: usize,
        takes_focus: bool,
    },
    /// Shows an action's controls, and takes a new one.
    Binding {
        action: Text,
    },
}

#[derive(Debug, Clone)]
pub struct Button {
    pub action: Option<Text>,
    pub value: Sent,
    /// What it carries when it is dragged, and the action that a drop on it sends.
    pub drag: Option<f64>,
    pub drop: Option<Text>,
    pub enabled: bool,
    pub takes_focus: bool,
}

/// One cell of an image, counted from 0 along the rows.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Icon {
    pub image: Text,
    pub grid: [u32; 2],
    pub cell: u32,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Measure {
    Units(f32),
    /// Of its parent.
    Share(f32),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Align {
    Start,
    Center,
    End,
    /// Across, it stretches its children; along, it spaces them out.
    Fill,
}

macro_rules! style {
    ($($field:ident: $type:ty,)+) => {
        /// What is `None` comes from the theme. Colours are sRGB, with opacity.
        #[derive(Debug, Clone, PartialEq, Default)]
        pub struct Style {
            $(pub $field: Option<$type>,)+
        }

        impl Style {
            pub fn or(&self, other: &Self) -> Self {
                Self { $($field: self.$field.as_ref().or(other.$field.as_ref()).cloned(),)+ }
            }
        }
    };
}

style! {
    anchor: Vec2,
    at: DVec3,
    offset: Vec2,
    width: Measure,
    height: Measure,
    grow: bool,
    is_row: bool,
    wraps: bool,
    align: Align,
    justify: Align,
    gap: f32,
    padding: Vec2,
    background: Vec4,
    image: Text,
    slice: f32,
    corner: f32,
    border: f32,
    border_color: Vec4,
    color: Vec4,
    font: Text,
    text_size: f32,
    shadow: Vec4,
    opacity: f32,
}

#[derive(Debug, Clone, Default)]
pub struct Theme {
    pub height: Option<f32>,
    pub accent: Option<Vec4>,
    pub text: Style,
    pub panel: Style,
    pub button: Style,
    pub hover: Style,
    pub field: Style,
}

impl Theme {
    pub const USUAL_HEIGHT: f32 = 720.0;
}
