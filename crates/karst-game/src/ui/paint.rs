//! Draws placed widgets as they are now: under the pointer, in focus, being edited or carried.

use glam::{Vec2, Vec4};
use karst_core::Result;
use karst_script::widgets::{Align, Icon, Style, Theme, WidgetKind};

use super::canvas::{Canvas, Rect};
use super::interaction::Surface;
use super::layout::Placed;

const ACCENT: Vec4 = Vec4::new(1.0, 0.76, 0.28, 1.0);

pub fn paint(canvas: &mut Canvas, surface: &mut Surface, theme: &Theme, scale: f32) -> Result<()> {
    let carried = surface.carried();
    let contents = carried.map_or(0..0, |(index, _)| index + 1..surface.end_of(index));
    for index in 0..surface.placed.len() {
        widget(canvas, surface, theme, index, Vec2::ZERO, if contents.contains(&index) { 0.3 } else { 1.0 })?;
    }
    if let Some(focused) = surface.focused().map(|index| &surface.placed[index]) {
        let corner = focused.widget.style.corner.unwrap_or(0.0);
        // The ring is as thick whatever the theme's units.
        let ring = scale * theme.height.unwrap_or(Theme::USUAL_HEIGHT) / Theme::USUAL_HEIGHT;
        canvas.outline(
            focused.area.grown((3.0 * ring).round()),
            corner * scale + 3.0 * ring,
            2.0 * ring,
            theme.accent.unwrap_or(ACCENT),
        );
    }
    carried.iter().try_for_each(|(_, shift)| {
        contents.clone().try_for_each(|index| widget(canvas, surface, theme, index, *shift, 0.9))
    })
}

/// A button's text takes the colour of its hover too.
fn present_style(surface: &Surface, theme: &Theme, index: usize) -> Style {
    let Placed { widget, own, .. } = &surface.placed[index];
    let is_lit = |index: usize| {
        surface.is_lit(index)
            && matches!(surface.placed[index].widget.kind, WidgetKind::Button(_) | WidgetKind::Binding { .. })
    };
    if is_lit(index) && theme.hover == Style::default() {
        let lighter = |color: Vec4| color.lerp(Vec4::ONE, 0.16);
        Style { background: widget.style.background.map(lighter), ..widget.style.clone() }
    } else if is_lit(index) {
        theme.hover.or(&widget.style)
    } else if matches!(widget.kind, WidgetKind::Label(_)) && widget.parent.is_some_and(is_lit) {
        Style { color: own.color.or(theme.hover.color), ..Style::default() }.or(&widget.style)
    } else {
        widget.style.clone()
    }
}

fn widget(
    canvas: &mut Canvas,
    surface: &mut Surface,
    theme: &Theme,
    index: usize,
    shift: Vec2,
    opacity: f32,
) -> Result<()> {
    let (style, placed) = (present_style(surface, theme, index), &surface.placed[index]);
    if placed.is_hidden {
        return Ok(());
    }
    let (area, inner, scale) = (placed.area.moved(shift), placed.inner().moved(shift), placed.scale);
    let faded = |color: Vec4| color.with_w(color.w * opacity * style.opacity.unwrap_or(1.0));
    let [color, shadow, background] = [
        style.color.unwrap_or(Vec4::ONE),
        style.shadow.unwrap_or_default(),
        style.background.unwrap_or_default(),
    ]
    .map(faded);
    let (corner, accent) = (style.corner.unwrap_or(0.0) * scale, faded(theme.accent.unwrap_or(ACCENT)));
    let is_slider = matches!(placed.widget.kind, WidgetKind::Slider { .. });
    let backed = if is_slider { area.inset(Vec2::new(0.0, (area.size().y / 3.0).round())) } else { area };
    let slices = (style.slice.unwrap_or(0.0), scale);
    match &style.image {
        Some(image) => canvas.picture(
            &Icon { image: image.clone(), grid: [1, 1], cell: 0 },
            backed,
            slices,
            background,
        )?,
        None => canvas.fill(backed, corner, background),
    }
    canvas.outline(
        backed,
        corner,
        style.border.unwrap_or(0.0) * scale,
        style.border_color.map_or(color, faded),
    );

    match &placed.widget.kind {
        WidgetKind::Panel | WidgetKind::Button(_) => {}
        WidgetKind::Image(icon) => canvas.picture(icon, inner, slices, color)?,
        WidgetKind::Label(_) | WidgetKind::Binding { .. } => {
            let text = if surface.is_listening_at(index) {
                "Press…"
            } else {
                placed.text.as_deref().unwrap_or_default()
            };
            let mut lettering = placed.lettering(text);
            (lettering.width_px, lettering.align) =
                (Some(inner.size().x.ceil() as u32 + 1), style.align.filter(|align| *align != Align::Start));
            let shaped = canvas.shape(&lettering)?;
            canvas.text(
                &shaped,
                Vec2::new(inner.min.x, inner.center().y - shaped.size.y / 2.0),
                color,
                shadow,
            );
        }
        WidgetKind::Slider { value, range: [low, high], .. } => {
            let (share, radius) =
                (((value - low) / (high - low)).clamp(0.0, 1.0) as f32, area.size().y * 0.42);
            let knob =
                Vec2::new(area.min.x + radius + share * (area.size().x - 2.0 * radius), area.center().y);
            canvas.fill(Rect { max: backed.max.with_x(knob.x), ..backed }, corner, accent);
            canvas.fill(Rect::at(knob, Vec2::ZERO).grown(radius), radius, color);
        }
        WidgetKind::TextBox { text, hint, .. } => {
            let edit = surface.edit.as_mut().filter(|edit| edit.index == index);
            let text = edit.as_ref().map_or(text.as_str(), |edit| &edit.text);
            let (shaped, is_empty) = (canvas.shape(&placed.lettering(text))?, text.is_empty());
            let caret_px = edit.map(|edit| edit.follow(&shaped.carets, inner));
            let corner = Vec2::new(
                caret_px.map_or(inner.min.x, |(left, _)| left),
                inner.center().y - shaped.size.y / 2.0,
            );
            let (whole, hinted) =
                (canvas.clip, is_empty.then(|| canvas.shape(&placed.lettering(hint))).transpose()?);
            canvas.clip = inner.inset(Vec2::new(-2.0, -100.0) * scale).within(area).within(whole);
            canvas.text(
                hinted.as_ref().unwrap_or(&shaped),
                corner,
                color.with_w(color.w * if is_empty { 0.45 } else { 1.0 }),
                shadow,
            );
            if let Some((_, x)) = caret_px {
                canvas.fill(
                    Rect::at(corner.with_x(x).round(), Vec2::new((1.5 * scale).ceil(), shaped.size.y)),
                    0.0,
                    accent,
                );
            }
            canvas.clip = whole;
        }
    }
    Ok(())
}
