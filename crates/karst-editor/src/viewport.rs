//! The mouse and the keys in the view, and what is drawn over it.

use egui::{Align2, Color32, FontId, Painter, Pos2, Stroke, Vec2, vec2};
use glam::{DAffine3, DVec3};
use karst_core::Bounds;

use crate::Workshop;
use crate::camera::{Lens, SPEEDS_M_PER_S};
use crate::input::Input;
use crate::panels::theme::{ACCENT, FAULT, sign};
use crate::picking::{ICON_RANGE_M, ICON_REACH};

const MOST_OUTLINES: usize = 200;
const MOST_ICONS: usize = 500;
const HURRY: f64 = 4.0;

/// What a held button is doing.
#[derive(Clone, Copy, PartialEq)]
pub enum Grip {
    Flying,
    Orbiting,
    Panning,
    Tool,
}

impl Grip {
    pub fn of(button: &str, input: &Input, is_flat: bool) -> Self {
        let (keys, is_left) = (input.modifiers(), button == "MouseLeft");
        match button {
            _ if is_flat && (!is_left || keys.alt) => Self::Panning,
            "MouseRight" => Self::Flying,
            _ if is_left && !keys.alt => Self::Tool,
            _ if keys.shift => Self::Panning,
            _ => Self::Orbiting,
        }
    }
}

impl Workshop {
    /// The camera swings round what is in the middle of the view, however far off that is.
    pub(crate) fn take_pivot(&mut self) {
        let centre = self.active.as_ref().and_then(|id| self.stage.sphere(id)).map(|(centre, _)| centre);
        if !self.eye.is_flat
            && centre.is_none_or(|centre| centre.distance(self.eye.pivot()) > 0.05 * self.eye.distance_m)
        {
            let found = self.surface_under(self.eye.ray(self.eye.area.center()), None);
            self.eye.distance_m =
                found.map_or(self.eye.distance_m, |own| own.distance(self.eye.position).max(0.5));
        }
    }

    pub(crate) fn steer(&mut self, grip: Grip, moved: Vec2) {
        match grip {
            Grip::Flying => self.eye.turn(moved),
            Grip::Orbiting => self.eye.orbit(|eye| eye.turn(moved)),
            Grip::Panning => self.eye.pan(moved),
            Grip::Tool => {}
        }
    }

    pub(crate) fn scroll(&mut self, notches: f64, is_flying: bool, pointer: Pos2) {
        if let Some(under) = self.ground_under(self.eye.ray(pointer)).filter(|_| self.eye.is_flat) {
            self.eye.frame(self.eye.pivot(), self.eye.distance_m * 0.85f64.powf(notches));
            self.eye
                .go(self.eye.position + under - self.ground_under(self.eye.ray(pointer)).unwrap_or(under));
        } else if is_flying {
            self.eye.speed_m_per_s = (self.eye.speed_m_per_s * 1.3f64.powf(notches))
                .clamp(*SPEEDS_M_PER_S.start(), *SPEEDS_M_PER_S.end());
        } else {
            self.take_pivot();
            self.eye.frame(self.eye.pivot(), self.eye.distance_m * 0.85f64.powf(notches));
        }
    }

    pub(crate) fn fly(&mut self, input: &Input, is_flying: bool, seconds: f64) {
        let axis =
            |more: &str, less: &str| f64::from(i8::from(input.is_held(more)) - i8::from(input.is_held(less)));
        let letters =
            DVec3::new(axis("D", "A"), axis("E", "Q"), axis("S", "W")) * f64::from(u8::from(is_flying));
        let way = (letters + DVec3::new(axis("Right", "Left"), 0.0, axis("Down", "Up"))).normalize_or_zero();
        self.eye.fly(way * if input.modifiers().shift { HURRY } else { 1.0 }, seconds);
    }
}

/// Draws in the world, over the view.
pub struct Sketch {
    pub painter: Painter,
    pub lens: Lens,
}

impl Sketch {
    pub fn line(&self, ends: [DVec3; 2], stroke: impl Into<Stroke>) {
        // One that passes close by the eye would be millions of points long.
        let limit = self.painter.clip_rect().expand(4_000.0);
        if let Some(ends) = self.lens.segment(ends).filter(|ends| ends.iter().any(|end| limit.contains(*end)))
        {
            let pulled = |end: Pos2, other: Pos2| {
                if limit.contains(end) { end } else { other + (end - other).normalized() * 8_000.0 }
            };
            self.painter.line_segment([pulled(ends[0], ends[1]), pulled(ends[1], ends[0])], stroke);
        }
    }

    /// With a dark edge, so that it shows on any ground.
    pub fn path(&self, points: &[DVec3], width: f32, color: Color32) {
        for stroke in [Stroke::new(width + 2.0, Color32::from_black_alpha(70)), Stroke::new(width, color)] {
            points.windows(2).for_each(|pair| self.line([pair[0], pair[1]], stroke));
        }
    }

    pub fn cage(&self, bounds: Bounds, world_from_own: DAffine3, color: Color32) {
        let corners = bounds.corners().map(|own| world_from_own.transform_point3(own.as_dvec3()));
        for (corner, step) in (0..8)
            .flat_map(|corner| [1, 2, 4].map(|step| (corner, step)))
            .filter(|(corner, step)| corner & step == 0)
        {
            self.line([corners[corner], corners[corner | step]], (1.2, color));
        }
    }

    pub fn label(&self, at: DVec3, text: &str, color: Color32) {
        if let Some(place) = self.lens.project(at).filter(|own| self.painter.clip_rect().contains(*own)) {
            let text = self.painter.layout(text.to_owned(), FontId::proportional(12.5), color, 300.0);
            let area = Align2::CENTER_TOP.anchor_size(place + vec2(0.0, ICON_REACH + 5.0), text.size());
            self.painter.rect_filled(area.expand2(vec2(5.0, 2.0)), 4.0, Color32::from_black_alpha(190));
            self.painter.galley(area.min, text, color);
        }
    }

    pub fn objects(&self, shop: &Workshop) {
        let world = shop.play.session.game.world();
        for id in shop.selection.iter().take(MOST_OUTLINES) {
            let color = if shop.active.as_ref() == Some(id) { ACCENT } else { ACCENT.gamma_multiply(0.6) };
            shop.stage
                .entity(id)
                .and_then(|own| world.figure(own))
                .into_iter()
                .for_each(|own| self.cage(own.bounds, own.world_from_model, color));
        }
        let marked =
            shop.stage.marked.iter().filter_map(|(id, fault)| Some((id, fault, shop.stage.sphere(id)?.0)));
        for (id, fault, centre) in
            marked.filter(|(.., centre)| centre.distance(shop.eye.position) < ICON_RANGE_M).take(MOST_ICONS)
        {
            let Some(place) = self.lens.project(centre) else { continue };
            let is_light = shop.scene().object(id).is_some_and(|own| own.fields.contains_key("light"));
            let color = if fault.is_some() {
                FAULT
            } else if shop.selection.contains(id) {
                ACCENT
            } else {
                Color32::WHITE
            };
            self.painter.circle(place, ICON_REACH - 1.0, Color32::from_black_alpha(150), (1.2, color));
            if fault.is_some() {
                self.painter.text(place, Align2::CENTER_CENTER, "!", FontId::proportional(13.0), color);
            } else {
                sign(&self.painter, place, 6.0, is_light, color);
            }
            fault
                .iter()
                .filter(|_| centre.distance(shop.eye.position) < 60.0)
                .for_each(|fault| self.label(centre, fault, FAULT));
        }
    }
}
