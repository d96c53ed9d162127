//! The world from above, to click on.

use egui::{Color32, ColorImage, Rect, Response, Sense, Stroke, TextureHandle, Ui, Window, pos2, vec2};
use glam::{DVec2, DVec3, Vec3Swizzles};

use super::theme::ACCENT;
use crate::Workshop;

const PIXELS: u32 = 224;
const WIDTHS_M: std::ops::RangeInclusive<f64> = 64.0..=524_288.0;
const MOST_DOTS: usize = 2_000;

/// A picture of the terrain round the camera, which is drawn again when either changes.
pub struct Survey {
    width_m: f64,
    centre: DVec2,
    /// What it was drawn for.
    drawn: Option<(String, u64, DVec2, f64)>,
    picture: Option<TextureHandle>,
    wheel: f32,
}

impl Default for Survey {
    fn default() -> Self {
        Self { width_m: 4_096.0, centre: DVec2::ZERO, drawn: None, picture: None, wheel: 0.0 }
    }
}

impl Survey {
    /// A click goes there. `step` is as `karst world preview` takes it.
    pub fn show(&mut self, shop: &mut Workshop, ui: &mut Ui, step: &str, side: f32) -> Response {
        let (area, response) = ui.allocate_exact_size(vec2(side, side), Sense::click());
        let landform =
            shop.play.session.game.world().landform(shop.play.session.game.space()).map(|(_, own)| own);
        // From the side, the picture's down is −Y.
        let is_flat = shop.play.is_flat();
        let mapped = |place: DVec3| if is_flat { DVec2::new(place.x, -place.y) } else { place.xz() };
        let eye = mapped(shop.eye.position);
        if is_flat && self.drawn.is_none() && landform.is_some() {
            self.width_m = 256.0;
        }
        self.centre = (eye / self.width_m * 4.0).round() * self.width_m / 4.0;
        if let Some(landform) = landform {
            let (step, centre) = (
                if is_flat && step == "height" { landform.names()[0] } else { step },
                mapped(self.centre.extend(self.centre.y)),
            );
            let wanted = Some((step.to_owned(), landform.fingerprint(), self.centre, self.width_m));
            let is_due = std::mem::replace(&mut self.drawn, wanted) != self.drawn;
            if let Some(Ok(map)) = is_due.then(|| landform.preview(step, centre, self.width_m, [PIXELS; 2])) {
                let image =
                    ColorImage::from_rgba_unmultiplied([PIXELS as usize; 2], map.image.pixels.as_flattened());
                match &mut self.picture {
                    Some(picture) => picture.set(image, Default::default()),
                    None => self.picture = Some(ui.ctx().load_texture("map", image, Default::default())),
                }
            }
        }
        let painter = ui.painter_at(area);
        self.picture.iter().for_each(|own| {
            _ = painter.image(
                own.id(),
                area,
                Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
                Color32::WHITE,
            )
        });
        let placed = |place: DVec2| {
            area.lerp_inside(((place - self.centre) / self.width_m + 0.5).as_vec2().to_array())
        };
        for (centre, _) in shop.stage.spheres.iter().step_by(shop.stage.spheres.len() / MOST_DOTS + 1) {
            painter.rect_filled(Rect::from_center_size(placed(mapped(*centre)), vec2(3.0, 3.0)), 0.0, ACCENT);
        }
        let ahead = shop.eye.look.yaw_deg.to_radians() as f32;
        painter.arrow(
            placed(eye),
            vec2(-ahead.sin(), -ahead.cos()) * 18.0,
            Stroke::new(2.0_f32, Color32::WHITE),
        );
        painter.circle(placed(eye), 4.0, Color32::from_rgb(230, 50, 50), (1.5, Color32::WHITE));
        if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.clicked()) {
            let offset = (pointer - area.center()) / side;
            let place = self.centre + DVec2::new(offset.x.into(), offset.y.into()) * self.width_m;
            shop.go_to(if is_flat {
                DVec3::new(place.x, -place.y, 0.0)
            } else {
                DVec3::new(place.x, shop.height_m(place).unwrap_or(0.0), place.y)
            });
        }
        // In a panel, the wheel scrolls.
        if response.hovered() && ui.layer_id().order != egui::Order::Background {
            self.wheel += ui.input_mut(|input| std::mem::take(&mut input.smooth_scroll_delta.y)) / 40.0;
            self.width_m = (self.width_m / f64::from(self.wheel.trunc()).exp2())
                .clamp(*WIDTHS_M.start(), *WIDTHS_M.end());
            self.wheel = self.wheel.fract();
        }
        ui.horizontal(|ui| {
            for (text, factor) in [("Out", 2.0), ("In", 0.5)] {
                if ui.small_button(text).clicked() {
                    self.width_m = (self.width_m * factor).clamp(*WIDTHS_M.start(), *WIDTHS_M.end());
                }
            }
            ui.weak(format!("{} m across. Click to go.", self.width_m));
        });
        response
    }
}

#[derive(Default)]
pub struct Map {
    pub is_open: bool,
    survey: Survey,
}

impl Map {
    pub fn show(&mut self, shop: &mut Workshop, ui: &Ui) {
        let (corner, side) = (
            shop.eye.area.left_top() + vec2(12.0, 12.0),
            (shop.eye.area.height() - 100.0).clamp(160.0, 360.0),
        );
        Window::new("Map")
            .open(&mut self.is_open)
            .default_pos(corner)
            .resizable(false)
            .collapsible(false)
            .show(ui.ctx(), |ui| self.survey.show(shop, ui, "height", side));
    }
}
