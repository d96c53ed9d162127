//! How widgets look, as scripts describe it.

use glam::{Vec2, Vec3, Vec3Swizzles, Vec4};
use karst_core::Text;
use karst_core::{Error, Result};

use crate::convert::{Fraction, FromScript, Position, Typed, Units, named, within};
use crate::declare::options;
use crate::raw::Val;
use crate::widgets::{self, Align, Measure, Theme};

#[derive(Clone, Copy, PartialEq)]
pub struct Anchor(u8, u8);

#[derive(Clone, Copy, PartialEq)]
pub struct Direction(bool);

named!(
    Anchor,
    "anchor",
    [
        ("top_left", Anchor(0, 0)),
        ("top", Anchor(1, 0)),
        ("top_right", Anchor(2, 0)),
        ("left", Anchor(0, 1)),
        ("center", Anchor(1, 1)),
        ("right", Anchor(2, 1)),
        ("bottom_left", Anchor(0, 2)),
        ("bottom", Anchor(1, 2)),
        ("bottom_right", Anchor(2, 2)),
    ]
);
named!(Direction, "direction", [("column", Direction(false)), ("row", Direction(true))]);
named!(
    Align,
    "alignment",
    [("start", Align::Start), ("center", Align::Center), ("end", Align::End), ("fill", Align::Fill)]
);

/// `"#rrggbb"` or `"#rrggbbaa"`, kept as sRGB.
pub struct Ink(pub Vec4);

impl Typed for Ink {
    fn luau_type() -> String {
        String::luau_type()
    }
}

impl FromScript for Ink {
    fn from_script(value: Val) -> Result<Self> {
        let text = Text::from_script(value)?;
        let digits =
            text.strip_prefix('#').filter(|digits| matches!(digits.len(), 6 | 8) && !digits.starts_with('+'));
        let bits = digits.and_then(|digits| {
            u32::from_str_radix(digits, 16)
                .ok()
                .map(|own| if digits.len() == 6 { own << 8 | 0xff } else { own })
        });
        let error = || {
            Error::new(format!("{text:?} is not a colour"))
                .remedy("write it like \"#ff8040\", or \"#ff8040c0\" with opacity")
        };
        Ok(Self(Vec4::from(bits.ok_or_else(error)?.to_be_bytes().map(f32::from)) / 255.0))
    }
}

impl Typed for Measure {
    fn luau_type() -> String {
        "number | string".to_owned()
    }
}

impl FromScript for Measure {
    fn from_script(value: Val) -> Result<Self> {
        if !matches!(value, Val::Text(_)) {
            return Units::from_script(value).map(|units| Self::Units(units.0 as f32));
        }
        let text = Text::from_script(value)?;
        let error = || {
            Error::new(format!("{text:?} is not a length"))
                .remedy("write a number, or a share of its parent like \"50%\"")
        };
        let percent = text.strip_suffix('%').and_then(|number| number.parse().ok()).ok_or_else(error)?;
        within(percent, 0.0, 1_000.0).map(|percent| Self::Share(percent as f32 / 100.0))
    }
}

/// One number for all round, or a vector's `x` at the sides and `y` above and below.
pub struct Padding(Vec2);

impl Typed for Padding {
    fn luau_type() -> String {
        "number | vector".to_owned()
    }
}

impl FromScript for Padding {
    fn from_script(value: Val) -> Result<Self> {
        let sides = if let Val::Vector(_) = value {
            Vec3::from_script(value)?.xy()
        } else {
            Vec2::splat(Units::from_script(value)?.0 as f32)
        };
        Ok(Self(sides.clamp(Vec2::ZERO, Vec2::splat(10_000.0))))
    }
}

options! {
    struct Style {
        /// Takes it out of the flow, and pins this point of it to the same point of its parent, or of the screen.
        anchor: Option<Anchor>,
        /// Pins it to a place in the world instead, by its `anchor` or else its bottom. It is hidden while that is behind the camera.
        at: Option<Position>,
        /// Shifts it: `x` to the right and `y` down.
        offset: Option<Vec3>,
        /// In units, or a share of its parent such as `"50%"`. What its content needs by default.
        width: Option<Measure>,
        /// The same.
        height: Option<Measure>,
        /// Takes up the room that is left in its row or column.
        grow: Option<bool>,
        /// How its children are laid out. `"column"` by default, and `"row"` in a button.
        direction: Option<Direction>,
        /// Starts a new row or column where one is full.
        wraps: Option<bool>,
        /// Where its children go across that direction, or a label's lines within it.
        align: Option<Align>,
        /// Where they go along it.
        justify: Option<Align>,
        /// Between its children.
        gap: Option<Units>,
        /// Inside its edge: one number, or a vector's `x` at the sides and `y` above and below.
        padding: Option<Padding>,
        /// Such as `"#202838"`, or `"#202838c0"` with opacity. It multiplies `image`.
        background: Option<Ink>,
        /// An image file to stretch behind it.
        image: Option<Text>,
        /// The pixels at each edge of that image which keep their size, as in a nine-slice.
        slice_px: Option<Units>,
        /// The radius of its corners.
        corner: Option<Units>,
        /// The width of its outline.
        border: Option<Units>,
        /// That of its text by default.
        border_color: Option<Ink>,
        /// Of its text and its children's, or the tint of an image.
        color: Option<Ink>,
        /// A TTF or OTF file, for it and its children.
        font: Option<Text>,
        /// For it and its children. 18 by default.
        text_size: Option<Units>,
        /// The colour of a shadow under its text and its children's.
        shadow: Option<Ink>,
        /// Multiplies all of it, children too.
        opacity: Option<Fraction>,
    }
}

options! {
    struct ThemeOptions {
        /// How many units high the screen is, whatever its pixels. 720 by default.
        height: Option<Units>,
        /// The colour of sliders, and of the ring round what has the focus.
        accent: Option<Ink>,
        /// For all text.
        text: Option<Style>,
        /// For the outermost panels. Those inside them are bare.
        panel: Option<Style>,
        /// For buttons.
        button: Option<Style>,
        /// What changes in a button under the pointer, or with the focus.
        hover: Option<Style>,
        /// For text boxes and sliders' tracks.
        field: Option<Style>,
    }
}

pub fn style(given: Option<Style>) -> widgets::Style {
    let Some(given) = given else { return widgets::Style::default() };
    let (units, ink) =
        (|units: Option<Units>| units.map(|units| units.0 as f32), |ink: Option<Ink>| ink.map(|ink| ink.0));
    widgets::Style {
        anchor: given.anchor.map(|Anchor(x, y)| Vec2::new(x.into(), y.into()) / 2.0),
        at: given.at.map(|at| at.0),
        offset: given.offset.map(|offset| offset.xy().clamp(Vec2::splat(-1e5), Vec2::splat(1e5))),
        width: given.width,
        height: given.height,
        grow: given.grow,
        is_row: given.direction.map(|direction| direction.0),
        wraps: given.wraps,
        align: given.align,
        justify: given.justify,
        gap: units(given.gap),
        padding: given.padding.map(|padding| padding.0),
        background: ink(given.background),
        image: given.image,
        slice: units(given.slice_px),
        corner: units(given.corner),
        border: units(given.border),
        border_color: ink(given.border_color),
        color: ink(given.color),
        font: given.font,
        text_size: units(given.text_size),
        shadow: ink(given.shadow),
        opacity: given.opacity.map(|share| share.0 as f32),
    }
}

impl From<ThemeOptions> for Theme {
    fn from(options: ThemeOptions) -> Self {
        Self {
            height: options.height.map(|height| height.0.max(16.0) as f32),
            accent: options.accent.map(|ink| ink.0),
            text: style(options.text),
            panel: style(options.panel),
            button: style(options.button),
            hover: style(options.hover),
            field: style(options.field),
        }
    }
}
