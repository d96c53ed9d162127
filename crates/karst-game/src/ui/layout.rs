//! Gives each widget its whole style and its place.

use glam::{Vec2, Vec4};
use karst_core::Result;
use karst_mem::Scratch;
use karst_script::widgets::{Align, Measure, Screen, Style, Theme, Widget, WidgetKind};
use taffy::prelude::{
    AlignItems, AvailableSpace, Dimension, FlexDirection, FlexWrap, JustifyContent, NodeId, Size, TaffyTree,
    auto, length, percent,
};

use super::canvas::{Canvas, Rect};
use super::fonts::{LINE_SPACING, Lettering};
use super::lens::Lens;
use crate::settings::{Bindings, is_on_gamepad};

/// Round the widgets that have no anchor, in units.
const MARGIN: f32 = 16.0;

pub struct Placed {
    /// Its style has what it takes from the theme and from its parents.
    pub widget: Widget,
    /// What the script itself gave it.
    pub own: Style,
    pub text: Option<karst_core::Text>,
    pub area: Rect,
    /// Pixels to a unit.
    pub scale: f32,
    pub is_hidden: bool,
}

impl Placed {
    pub fn inner(&self) -> Rect {
        self.area.inset(self.widget.style.padding.unwrap_or_default() * self.scale)
    }

    pub fn lettering(&self, text: &str) -> Lettering {
        Lettering::new(text, self.widget.style.font.as_ref(), self.text_px())
    }

    fn text_px(&self) -> f32 {
        self.widget.style.text_size.unwrap_or(18.0) * self.scale
    }
}

/// The look of a widget that nothing else says anything about.
fn plain(kind: &WidgetKind, is_outermost: bool) -> Style {
    let boxed = |background: Vec4, padding: Vec2, corner: f32| Style {
        background: Some(background),
        padding: Some(padding),
        corner: Some(corner),
        gap: Some(8.0),
        ..Style::default()
    };
    let field = Style {
        width: Some(Measure::Units(220.0)),
        ..boxed(Vec4::new(0.0, 0.0, 0.0, 0.5), Vec2::new(10.0, 7.0), 6.0)
    };
    match kind {
        WidgetKind::Panel if is_outermost => {
            boxed(Vec4::new(0.07, 0.08, 0.11, 0.82), Vec2::splat(14.0), 10.0)
        }
        WidgetKind::Panel => Style { gap: Some(8.0), ..Style::default() },
        WidgetKind::Label(_) if is_outermost => Style { shadow: Some(Vec4::W * 0.8), ..Style::default() },
        WidgetKind::Label(_) | WidgetKind::Image(_) => Style::default(),
        WidgetKind::Button(_) | WidgetKind::Binding { .. } => Style {
            is_row: Some(true),
            align: Some(Align::Center),
            justify: Some(Align::Center),
            ..boxed(Vec4::new(0.21, 0.24, 0.31, 0.95), Vec2::new(16.0, 8.0), 7.0)
        },
        WidgetKind::Slider { .. } => Style { height: Some(Measure::Units(24.0)), ..field },
        WidgetKind::TextBox { .. } => field,
    }
}

fn styled(widget: &Widget, parent: Option<&Style>, theme: &Theme) -> Style {
    let (none, above) = (Style::default(), parent.unwrap_or(&theme.text));
    let themed = match widget.kind {
        WidgetKind::Panel if parent.is_none() => &theme.panel,
        WidgetKind::Button(_) | WidgetKind::Binding { .. } => &theme.button,
        WidgetKind::Slider { .. } | WidgetKind::TextBox { .. } => &theme.field,
        _ => &none,
    };
    let is_image = matches!(widget.kind, WidgetKind::Image(_));
    let inherited = Style {
        color: above.color.filter(|_| !is_image),
        font: above.font.clone(),
        text_size: above.text_size,
        shadow: above.shadow,
        ..Style::default()
    };
    let mut style = widget.style.or(themed).or(&inherited);
    // A background multiplies an image, so neither the theme's nor the plain one suits an image that comes with none.
    let giver =
        [&widget.style, themed].into_iter().find(|style| style.image.is_some() || style.background.is_some());
    if giver.is_some_and(|giver| giver.background.is_none()) {
        style.background = Some(Vec4::ONE);
    }
    let is_disabled = matches!(&widget.kind, WidgetKind::Button(button) if !button.enabled);
    style.opacity = Some(
        style.opacity.unwrap_or(1.0) * above.opacity.unwrap_or(1.0) * if is_disabled { 0.45 } else { 1.0 },
    );
    style.or(&plain(&widget.kind, parent.is_none()))
}

fn bound_controls(action: &str, bindings: &Bindings) -> String {
    let (name, sign) = action.strip_prefix('-').map_or((action, 1.0), |name| (name, -1.0));
    let own = bindings.0.get(name).into_iter().flatten().filter(|binding| {
        binding.sign == sign && !binding.control.contains("StickX") && !binding.control.contains("StickY")
    });
    let firsts = [false, true].map(|on_gamepad| {
        own.clone().map(|binding| binding.control).find(|control| is_on_gamepad(control) == on_gamepad)
    });
    Some(firsts.into_iter().flatten().map(spoken).collect::<Vec<_>>().join(" / "))
        .filter(|text| !text.is_empty())
        .unwrap_or("none".to_owned())
}

/// A control as a player would name it.
fn spoken(control: &str) -> String {
    let lettered = [("PadSouth", "PadA"), ("PadEast", "PadB"), ("PadWest", "PadX"), ("PadNorth", "PadY")];
    let name = lettered.into_iter().find(|(own, _)| *own == control).map_or(control, |(_, name)| name);
    name.char_indices()
        .flat_map(|(at, letter)| (at > 0 && letter.is_uppercase()).then_some(' ').into_iter().chain([letter]))
        .collect()
}

fn flex(style: &Style, scale: f32, is_picture: bool) -> taffy::Style {
    let measure = |measure: Option<Measure>| -> Dimension {
        match measure {
            None => auto(),
            Some(Measure::Units(units)) => length(units * scale),
            Some(Measure::Share(share)) => percent(share),
        }
    };
    let (padding, gap) = (style.padding.unwrap_or_default() * scale, style.gap.unwrap_or(0.0) * scale);
    let is_row = style.is_row == Some(true);
    taffy::Style {
        position: if is_pinned(style) { taffy::Position::Absolute } else { taffy::Position::Relative },
        size: Size { width: measure(style.width), height: measure(style.height) },
        flex_grow: f32::from(style.grow == Some(true)),
        flex_shrink: f32::from(style.width.is_none() && style.height.is_none() && !is_picture),
        flex_direction: if is_row { FlexDirection::Row } else { FlexDirection::Column },
        flex_wrap: if style.wraps == Some(true) { FlexWrap::Wrap } else { FlexWrap::NoWrap },
        align_items: match style.align.unwrap_or(if is_row { Align::Center } else { Align::Fill }) {
            Align::Start => AlignItems::START,
            Align::Center => AlignItems::CENTER,
            Align::End => AlignItems::END,
            Align::Fill => AlignItems::STRETCH,
        },
        justify_content: match style.justify.unwrap_or(Align::Start) {
            Align::Start => JustifyContent::START,
            Align::Center => JustifyContent::CENTER,
            Align::End => JustifyContent::END,
            Align::Fill => JustifyContent::SPACE_BETWEEN,
        },
        gap: Size { width: length(gap), height: length(gap) },
        padding: taffy::Rect {
            left: length(padding.x),
            right: length(padding.x),
            top: length(padding.y),
            bottom: length(padding.y),
        },
        ..taffy::Style::default()
    }
}

fn is_pinned(style: &Style) -> bool {
    style.anchor.is_some() || style.at.is_some()
}

/// What a widget with no children needs, within its padding.
fn content(canvas: &mut Canvas, placed: &Placed, room: AvailableSpace) -> Result<Vec2> {
    let line = Vec2::new(0.0, (placed.text_px() * LINE_SPACING).ceil());
    let Some(text) = &placed.text else {
        return Ok(if matches!(placed.widget.kind, WidgetKind::TextBox { .. }) { line } else { Vec2::ZERO });
    };
    let mut lettering = placed.lettering(text);
    let whole = canvas.shape(&lettering)?.size;
    lettering.width_px = match room {
        AvailableSpace::Definite(width) if width + 0.5 < whole.x => Some(width.max(4.0 * line.y) as u32),
        AvailableSpace::MinContent if whole.x > 8.0 * line.y => Some(8 * line.y as u32),
        _ => return Ok(whole),
    };
    Ok(canvas.shape(&lettering)?.size)
}

pub fn place(
    canvas: &mut Canvas,
    screen: &Screen,
    lens: &Lens,
    bindings: &Bindings,
) -> Result<Scratch<Placed>> {
    let (size, failed) = (lens.area.size(), "the tree has the nodes that it gave out");
    let scale = size.y / screen.height();
    let mut tree = TaffyTree::<usize>::with_capacity(screen.widgets.len() + 1);
    let whole = Style {
        width: Some(Measure::Units(size.x / scale)),
        height: Some(Measure::Units(size.y / scale)),
        ..Style::default()
    };
    let stack =
        Style { padding: Some(Vec2::splat(MARGIN)), gap: Some(6.0), align: Some(Align::Start), ..whole };
    let root = tree.new_leaf(flex(&stack, scale, false)).expect(failed);
    let (mut all, mut nodes) =
        (Scratch::<Placed>::with_capacity(screen.widgets.len()), Scratch::<NodeId>::new());
    for widget in &screen.widgets {
        let mut style = styled(widget, widget.parent.map(|parent| &all[parent].widget.style), &screen.theme);
        let (mut text, mut ratio) = (None, None);
        match &widget.kind {
            WidgetKind::Label(own) => text = Some(own.clone()),
            WidgetKind::Binding { action } => text = Some(bound_controls(action, bindings).into()),
            WidgetKind::Image(icon) => {
                let pixels = canvas.pictures.size(canvas.files, icon)?;
                style.width = style.width.or(style.height.is_none().then_some(Measure::Units(pixels.x)));
                ratio = (style.width.is_none() || style.height.is_none()).then_some(pixels.x / pixels.y);
            }
            _ => {}
        }
        let node = tree
            .new_leaf_with_context(
                taffy::Style { aspect_ratio: ratio, ..flex(&style, scale, ratio.is_some()) },
                all.len(),
            )
            .expect(failed);
        tree.add_child(widget.parent.map_or(root, |parent| nodes[parent]), node).expect(failed);
        nodes.push(node);
        all.push(Placed {
            widget: Widget { style, ..widget.clone() },
            own: widget.style.clone(),
            text,
            area: Rect::default(),
            scale,
            is_hidden: false,
        });
    }

    let mut outcome = Ok(());
    let room = Size { width: AvailableSpace::Definite(size.x), height: AvailableSpace::Definite(size.y) };
    let laid = tree.compute_layout_with_measure(root, room, |inputs, _, index, style| {
        taffy::compute_leaf_layout(
            inputs,
            style,
            |_, _| 0.0,
            |_, room| {
                let needed = index
                    .as_deref()
                    .map_or(Ok(Vec2::ZERO), |index| content(canvas, &all[*index], room.width));
                let needed = needed.map_err(|error| outcome = Err(error)).unwrap_or_default();
                Size { width: needed.x, height: needed.y }
            },
        )
    });
    laid.expect(failed);
    outcome?;

    for (index, node) in nodes.into_iter().enumerate() {
        let (layout, Widget { parent, style, .. }) = (tree.layout(node).expect(failed), &all[index].widget);
        let (around, is_hidden) =
            parent.map_or((lens.area, false), |parent| (all[parent].area, all[parent].is_hidden));
        let size = Vec2::new(layout.size.width, layout.size.height);
        let corner = match (style.at, style.anchor) {
            (Some(place), anchor) => {
                lens.project(place).map(|point| point - anchor.unwrap_or(Vec2::new(0.5, 1.0)) * size)
            }
            (None, Some(anchor)) => Some(around.min + anchor * (around.size() - size)),
            (None, None) => Some(around.min + Vec2::new(layout.location.x, layout.location.y)),
        };
        all[index].area =
            Rect::at((corner.unwrap_or_default() + style.offset.unwrap_or_default() * scale).round(), size);
        all[index].is_hidden = is_hidden || corner.is_none();
    }
    Ok(all)
}
