//! The way from a 2D space to a view's pixels: straight, turned, or curved round a centre.

use std::f64::consts::{PI, TAU};

use glam::{DVec2, Vec2, Vec3, Vec4};
use karst_core::flat::{BentLook, Quad};
use karst_core::ring::Ring;

use crate::flat::laps::nearest;

/// Between the world, where Y is up, and pixels.
const FLIP: DVec2 = DVec2::new(1.0, -1.0);
/// Less than this shows in no pixel.
const LEAST_BEND: f64 = 1e-6;
/// Beyond any rim, in cells.
const FAR: f32 = 1e9;
/// The pieces that an arc or a view's side is cut into, to find the box round it.
const PIECES: u32 = 16;

#[derive(Clone, Copy)]
pub struct Warp {
    /// A place, and its pixel.
    reference: DVec2,
    origin: DVec2,
    /// Which way X runs there, with Y up, and the scale along and across that.
    right: DVec2,
    pub px_per_m: DVec2,
    /// One over the radius there, in pixels.
    curvature: f64,
}

impl Warp {
    /// `None` if it is neither rolled nor bent. The camera's centre is at the pixel `middle`.
    pub fn of_camera(
        centre: DVec2,
        roll_rad: f64,
        bend: f64,
        around_m: Option<f64>,
        middle: DVec2,
        px_per_m: f64,
    ) -> Option<Self> {
        let curvature =
            around_m.filter(|_| bend > LEAST_BEND).map_or(0.0, |around_m| bend * TAU / around_m / px_per_m);
        let (right, reference) =
            (DVec2::from_angle(-roll_rad), if curvature > 0.0 { centre.with_y(0.0) } else { centre });
        let origin = middle + right.rotate(reference - centre) * FLIP * px_per_m;
        (curvature > 0.0 || roll_rad != 0.0).then_some(Self {
            reference,
            origin,
            right,
            px_per_m: DVec2::splat(px_per_m),
            curvature,
        })
    }

    pub fn is_curved(&self) -> bool {
        self.curvature > 0.0
    }

    /// Which way X runs at a place.
    fn heading(&self, place: DVec2) -> DVec2 {
        self.right.rotate(DVec2::from_angle((self.reference.x - place.x) * self.px_per_m.x * self.curvature))
    }

    fn pixel(&self, place: DVec2) -> DVec2 {
        let mut own = (place - self.reference) * self.px_per_m;
        if self.is_curved() {
            own = DVec2::from_angle(-own.x * self.curvature).perp() * (own.y + 1.0 / self.curvature)
                - DVec2::Y / self.curvature;
        }
        self.origin + self.right.rotate(own) * FLIP
    }

    pub fn place(&self, pixel: DVec2) -> DVec2 {
        let mut own = (self.right * FLIP).rotate((pixel - self.origin) * FLIP);
        if self.is_curved() {
            let way = own + DVec2::Y / self.curvature;
            own = DVec2::new(way.x.atan2(way.y) / self.curvature, way.length() - 1.0 / self.curvature);
        }
        self.reference + own / self.px_per_m
    }

    /// For one that is curved: the pixel that it curves round, and that one's height.
    fn hub(&self) -> (DVec2, f64) {
        (
            self.origin - self.right.perp() * FLIP / self.curvature,
            self.reference.y - 1.0 / (self.curvature * self.px_per_m.y),
        )
    }
}

/// The part of a plane that a ring shows.
#[derive(Clone, Copy)]
pub struct Slice {
    pub area: [DVec2; 2],
    /// As `BentLook` has them.
    lines: [Vec3; 2],
    has_sides: bool,
    /// In pixels.
    bounds: [DVec2; 2],
}

#[derive(Clone, Copy)]
pub struct Lens {
    /// Where a space wraps round, things are seen at their copy that is nearest to this.
    pub centre: DVec2,
    pub around_m: Option<f64>,
    pub px_per_m: f64,
    /// Its top left, and its size.
    pub corner: Vec2,
    pub size: Vec2,
    /// Whether a pixel of art is a whole number of the screen's. Things then keep to those.
    pub snaps: bool,
    pub warp: Option<Warp>,
    pub slice: Option<Slice>,
}

impl Lens {
    pub fn middle(&self) -> DVec2 {
        (self.corner + self.size / 2.0).as_dvec2()
    }

    /// As something sees it that moves by only a share of the camera's motion. A ring shows no such thing.
    pub fn with_parallax(self, share: Vec2, origin: DVec2) -> Option<Self> {
        if share == Vec2::ONE {
            return Some(self);
        }
        let centre = origin + (self.centre - origin) * share.as_dvec2();
        let turned = |warp: Warp| Warp { reference: centre, origin: self.middle(), curvature: 0.0, ..warp };
        let warp = self.warp.filter(|warp| share != Vec2::ZERO && warp.right != DVec2::X).map(turned);
        self.slice.is_none().then_some(Self { centre, around_m: None, warp, ..self })
    }

    /// As something at a place sees it that keeps its shape. `None` outside a slice.
    pub fn near(self, place: DVec2) -> Option<Self> {
        let seen = nearest(place, self.centre, self.around_m);
        let Some(warp) = self.warp else {
            return Some(Self { centre: self.centre + (place - seen), ..self });
        };
        let is_outside = |slice: Slice| {
            let is_beside = self.around_m.is_none() || slice.has_sides;
            !(slice.area[0].y..=slice.area[1].y).contains(&seen.y)
                || (is_beside && !(slice.area[0].x..slice.area[1].x).contains(&seen.x))
        };
        let upright = Warp {
            reference: place,
            origin: warp.pixel(seen),
            right: warp.heading(seen),
            px_per_m: DVec2::splat(self.px_per_m),
            curvature: 0.0,
        };
        (!self.slice.is_some_and(is_outside)).then_some(Self { warp: Some(upright), ..self })
    }

    /// Whether each place is simply moved and scaled.
    pub fn is_plain(&self) -> bool {
        self.warp.is_none() && self.around_m.is_none()
    }

    /// Of a box round all that it sees, if it is not curved.
    pub fn half_m(&self) -> DVec2 {
        let (half_m, right) = (self.size.as_dvec2() / 2.0 / self.px_per_m, self.right().abs());
        DVec2::new(half_m.dot(right), half_m.x * right.y + half_m.y * right.x)
    }

    /// Which way X runs, with Y up.
    pub fn right(&self) -> DVec2 {
        self.warp.map_or(DVec2::X, |warp| warp.right)
    }

    /// With `snaps`, it is not rounded itself, but the camera is.
    pub fn pixel(&self, place: DVec2) -> Vec2 {
        if let Some(warp) = self.warp {
            return warp.pixel(place).as_vec2();
        }
        let top_left = self.centre * self.px_per_m - self.size.as_dvec2() / 2.0 * FLIP;
        let top_left = if self.snaps { (top_left + 1e-4).round() } else { top_left };
        self.corner + ((place * self.px_per_m - top_left) * FLIP).as_vec2()
    }

    pub fn way(&self, offset_m: Vec2) -> Vec2 {
        self.right().as_vec2().rotate(offset_m) * Vec2::new(1.0, -1.0) * self.px_per_m as f32
    }

    pub fn sees(&self, Quad { corner, across, down, .. }: &Quad) -> bool {
        let reach = (across.abs() + down.abs() + self.size) / 2.0 + 1.0;
        (corner + (across + down) / 2.0 - self.corner - self.size / 2.0).abs().cmplt(reach).all()
    }

    /// As it sees what is on a ring, which is of a plane that repeats every `around_m`.
    pub fn through(self, ring: &Ring, around_m: Option<f64>) -> Option<Self> {
        let (outer, size) = (self.near(ring.centre)?, ring.size());
        let hub = outer.warp.map_or_else(
            || outer.middle() + (ring.centre - outer.centre) * FLIP * outer.px_per_m,
            |warp| warp.origin,
        );
        let up = |turn_rad: f64| outer.right().rotate(DVec2::from_angle(turn_rad).perp());
        let is_whole = ring.is_closed() && around_m.is_some_and(|around_m| (around_m - size.x).abs() < 1e-6);
        // A whole planet can be cut anywhere, and is cut on the side that is away from the view.
        let toward_view = (outer.right() * FLIP).rotate((self.middle() - hub) * FLIP);
        let x =
            if is_whole { ring.unbend(ring.centre + toward_view).x } else { ring.area[0].x + size.x / 2.0 };
        let (radius_px, top) = (ring.radii[1] * self.px_per_m, up(ring.turn_rad(x)));
        let warp = Warp {
            reference: DVec2::new(x, ring.area[1].y),
            origin: hub + top * FLIP * radius_px,
            right: -top.perp(),
            px_per_m: DVec2::new(ring.angle_rad * radius_px, (ring.radii[1] - ring.radii[0]) * self.px_per_m)
                / size,
            curvature: 1.0 / radius_px,
        };
        // Angles that differ only by rounding give the very same line.
        let line = |turn_rad: f64| {
            let normal = -up(((turn_rad / TAU * 16_777_216.0).round() / 16_777_216.0).rem_euclid(1.0) * TAU)
                .perp()
                * FLIP;
            normal.extend(-normal.dot(hub)).as_vec3()
        };
        let step_rad = ring.angle_rad / f64::from(PIECES);
        let radii_px = [ring.radii[0] * self.px_per_m, radius_px / (step_rad / 2.0).cos()];
        let rim = (0..=PIECES).flat_map(|step| {
            radii_px.map(|own| hub + up(ring.start_rad - f64::from(step) * step_rad) * FLIP * own)
        });
        let slice = Slice {
            area: ring.area,
            lines: [ring.start_rad, ring.start_rad - ring.angle_rad].map(line),
            has_sides: !ring.is_closed(),
            bounds: boxed(rim),
        };
        Some(Self {
            centre: warp.reference,
            around_m,
            px_per_m: warp.px_per_m.y,
            snaps: false,
            warp: Some(warp),
            slice: Some(slice),
            ..self
        })
    }

    /// The pixels that it may cover, if the view were `margin` larger on each side.
    pub fn bounds(&self, margin: f64) -> Option<[DVec2; 2]> {
        let [low, high] = [self.corner.as_dvec2() - margin, (self.corner + self.size).as_dvec2() + margin];
        let own = self.slice.map_or([low, high], |Slice { bounds, .. }| {
            [low.max((bounds[0] - 2.0).floor()), high.min((bounds[1] + 2.0).ceil())]
        });
        own[0].cmplt(own[1]).all().then_some(own)
    }

    /// A box of the plane round all that it sees.
    pub fn seen(&self) -> Option<[DVec2; 2]> {
        let Some(warp) = self.warp.filter(Warp::is_curved) else {
            return Some([self.centre - self.half_m(), self.centre + self.half_m()]);
        };
        let ([low, high], (hub, hub_y)) = (self.bounds(0.0)?, warp.hub());
        let shares = (0..=PIECES).map(|step| f64::from(step) / f64::from(PIECES));
        let sides = shares
            .flat_map(|own| [[own, 0.0], [own, 1.0], [0.0, own], [1.0, own]])
            .map(|share| low + (high - low) * DVec2::from(share));
        let [mut from, mut to] = boxed(sides.chain([hub.clamp(low, high)]).map(|pixel| warp.place(pixel)));
        let half_lap_m = PI / (warp.curvature * warp.px_per_m.x);
        if to.x - from.x > 0.9 * half_lap_m {
            (from.x, to.x) = (warp.reference.x - half_lap_m, warp.reference.x + half_lap_m);
        }
        from.y = from.y.max(hub_y);
        if let Some(Slice { area, has_sides, .. }) = self.slice {
            let is_endless = !has_sides && self.around_m.is_some();
            (from.y, to.y) = (from.y.max(area[0].y), to.y.min(area[1].y));
            (from.x, to.x) =
                if is_endless { (from.x, to.x) } else { (from.x.max(area[0].x), to.x.min(area[1].x)) };
        }
        from.cmple(to).all().then_some([from, to])
    }

    /// For cells of `cell_m` that are counted from `corner`, between two heights, with a portrait of a box of them.
    pub fn bent_look(
        &self,
        corner: DVec2,
        cell_m: DVec2,
        heights_m: Option<[f64; 2]>,
        portrait: Option<[DVec2; 2]>,
    ) -> Option<BentLook> {
        let (warp, bounds) = (self.warp?, self.bounds(0.0)?);
        let own = (warp.reference - corner) / cell_m;
        let first = own.floor().clamp(DVec2::splat(-2e9), DVec2::splat(2e9));
        let spans = heights_m.into_iter().chain(self.slice.map(|slice| slice.area.map(|own| own.y)));
        let rims = spans
            .map(|span| span.map(|y| ((y - corner.y) / cell_m.y - first.y) as f32))
            .fold([-FAR, FAR], |all, own| [all[0].max(own[0]), all[1].min(own[1])]);
        let (lines, has_sides) =
            self.slice.map_or(([Vec3::ZERO; 2], false), |slice| (slice.lines, slice.has_sides));
        // The portrait goes round, so its nearest copy keeps the numbers small.
        let placed = |[from, to]: [DVec2; 2]| {
            let size = to - from;
            let offset = from - first;
            Vec4::from((
                offset.with_x(offset.x - ((offset.x + size.x / 2.0) / size.x).round() * size.x).as_vec2(),
                size.as_vec2().x,
                size.as_vec2().y,
            ))
        };
        Some(BentLook {
            bounds: Vec4::from((bounds[0].as_vec2(), bounds[1].as_vec2())),
            origin: warp.origin.as_vec2(),
            right: (warp.right * FLIP).as_vec2(),
            cell_px: (cell_m * warp.px_per_m).as_vec2(),
            cell_texels: Vec2::ONE,
            first: first.as_ivec2(),
            within: (own - first).as_vec2(),
            curvature: warp.curvature as f32,
            portrait: portrait.map_or(Vec4::ZERO, placed),
            edges: [lines[0].extend(rims[0]), lines[1].extend(rims[1])],
            has_sides: has_sides.into(),
            ..BentLook::default()
        })
    }

    /// Whether it is a slice with two sides, beyond which a portrait must not be read.
    pub fn is_cut(&self) -> bool {
        self.slice.is_some_and(|slice| slice.has_sides)
    }
}

fn boxed(points: impl Iterator<Item = DVec2>) -> [DVec2; 2] {
    points.fold([DVec2::INFINITY, DVec2::NEG_INFINITY], |[low, high], own| [low.min(own), high.max(own)])
}
