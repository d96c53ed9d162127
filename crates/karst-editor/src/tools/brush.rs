//! The frame of every brush: its size, its cursor, and the dabs that a stroke is made of.

use egui::{Color32, DragValue, Ui};
use glam::{DVec2, DVec3, Vec3Swizzles};
use karst_world::{Brush, Stroke};

use super::{Shared, Tool, Work};
use crate::Workshop;
use crate::panels::theme::ACCENT;
use crate::viewport::Sketch;

/// A hand that keeps still dabs this often, and one that moves at each such share of the radius.
const DAB_SECONDS: f64 = 0.05;
const DAB_SHARE: f64 = 0.25;
const MOST_DABS: f64 = 24.0;

pub trait Dab {
    fn name(&self) -> &'static str;

    fn keys(&self) -> &'static [&'static str];

    fn help(&self) -> &'static str;

    /// Whether it is all or nothing, and so has no strength and no falloff.
    fn is_hard(&self) -> bool {
        false
    }

    fn options(&mut self, _: &mut Ui, _: &mut Workshop) {}

    fn begin(&mut self, _: &mut Workshop, _at: DVec3) {}

    /// `is_reversed` is for Ctrl. `None` does nothing.
    fn stroke(&self, radius_m: f64, is_reversed: bool) -> Option<Stroke>;
}

pub struct Brushing<D> {
    dab: D,
    /// Where the last dab was, and how long ago.
    last: Option<(DVec2, f64)>,
}

impl<D: Dab + 'static> Brushing<D> {
    pub fn tool(dab: D) -> Box<dyn Tool> {
        Box::new(Self { dab, last: None })
    }

    fn dab(&mut self, work: &mut Work, at: DVec2) {
        let Shared { radius_m, strength, falloff, .. } = *work.shared;
        let brush = Brush { at, radius_m, hardness: 1.0 - falloff, strength: 0.6 * strength };
        let (name, stroke) = if work.hand.keys.shift && !self.dab.is_hard() {
            ("Smooth", Some(Stroke::Smooth))
        } else {
            (self.dab.name(), self.dab.stroke(radius_m, work.hand.keys.ctrl))
        };
        stroke.into_iter().for_each(|stroke| work.shop.stroke(name, brush, stroke));
        self.last = Some((at, 0.0));
    }
}

impl<D: Dab + 'static> Tool for Brushing<D> {
    fn name(&self) -> &str {
        self.dab.name()
    }

    fn keys(&self) -> &'static [&'static str] {
        self.dab.keys()
    }

    fn help(&self) -> &str {
        self.dab.help()
    }

    fn options(&mut self, ui: &mut Ui, work: Work) {
        options(ui, work.shared, !self.dab.is_hard());
        self.dab.options(ui, work.shop);
    }

    fn press(&mut self, mut work: Work) {
        self.last = None;
        if let Some(at) = work.ground() {
            self.dab.begin(work.shop, at);
            self.dab(&mut work, at.xz());
        }
    }

    fn drag(&mut self, mut work: Work, seconds: f64) {
        let Some((from, waited)) = self.last.as_mut().map(|(from, waited)| (*from, waited)) else { return };
        *waited += seconds;
        let Some(to) =
            (seconds == 0.0 || *waited >= DAB_SECONDS).then(|| work.ground()).flatten().map(|own| own.xz())
        else {
            return;
        };
        let dabs = (from.distance(to) / (DAB_SHARE * work.shared.radius_m))
            .floor()
            .max(f64::from(u8::from(seconds > 0.0)));
        // Past a ridge the ground under the pointer leaps, which is no stroke.
        let first = if dabs > MOST_DABS { dabs } else { 1.0 };
        (first as u32..=dabs as u32)
            .for_each(|step| self.dab(&mut work, from.lerp(to, f64::from(step) / dabs)));
    }

    fn sketch(&mut self, work: Work, sketch: &Sketch) {
        work.ground().into_iter().for_each(|at| cursor(&work, at, !self.dab.is_hard(), sketch));
    }
}

pub fn options(ui: &mut Ui, shared: &mut Shared, is_soft: bool) {
    ui.label("Radius");
    let speed = shared.radius_m / 80.0;
    ui.add(
        DragValue::new(&mut shared.radius_m).range(Shared::RADII_M).speed(speed).max_decimals(1).suffix(" m"),
    );
    for (name, share) in
        [("Strength", &mut shared.strength), ("Falloff", &mut shared.falloff)].into_iter().filter(|_| is_soft)
    {
        ui.label(name);
        ui.add(DragValue::new(share).range(0.02..=1.0).speed(0.005).fixed_decimals(2));
    }
}

/// A line through these places that hugs the ground.
pub fn draped(shop: &Workshop, places: impl Iterator<Item = DVec2>) -> Vec<DVec3> {
    let (x, z): (Vec<f64>, Vec<f64>) = places.map(|place| (place.x, place.y)).unzip();
    let world = shop.play.session.game.world();
    let heights_m =
        world.terrain(Default::default()).map_or(vec![0.0; x.len()], |terrain| terrain.heights_m(&x, &z));
    (0..x.len()).map(|index| DVec3::new(x[index], heights_m[index].into(), z[index])).collect()
}

pub fn ring(shop: &Workshop, centre: DVec2, radius_m: f64) -> Vec<DVec3> {
    draped(
        shop,
        (0..=64).map(|step| {
            centre + DVec2::from_angle(f64::from(step) * std::f64::consts::TAU / 64.0) * radius_m
        }),
    )
}

pub fn cursor(work: &Work, at: DVec3, is_soft: bool, sketch: &Sketch) {
    let Shared { radius_m, falloff, .. } = *work.shared;
    sketch.path(&ring(work.shop, at.xz(), radius_m), 2.0, ACCENT);
    if is_soft {
        sketch.path(
            &ring(work.shop, at.xz(), radius_m * (1.0 - falloff / 2.0)),
            1.0,
            Color32::from_white_alpha(170),
        );
    }
    sketch
        .lens
        .project(at)
        .into_iter()
        .for_each(|place| _ = sketch.painter.circle_filled(place, 2.5, Color32::WHITE));
}
