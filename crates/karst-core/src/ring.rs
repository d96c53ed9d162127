//! The way from a box of the flat world to a slice of a ring, and back.

use std::f64::consts::{PI, TAU};

use glam::DVec2;

use crate::{Error, Result};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Ring {
    pub centre: DVec2,
    /// Of the box's left edge, anticlockwise from straight up. The box runs clockwise from there.
    pub start_rad: f64,
    pub angle_rad: f64,
    /// Of the box's bottom, and its top.
    pub radii: [f64; 2],
    /// The box's bottom left, and its top right.
    pub area: [DVec2; 2],
}

impl Ring {
    /// A whole planet, in which the line `y = 0` keeps its length.
    pub fn of_planet(around_m: f64, centre: DVec2, start_rad: f64) -> Self {
        let radius_m = around_m / TAU;
        let area = [DVec2::new(0.0, -radius_m), DVec2::new(around_m, radius_m)];
        Self { centre, start_rad, angle_rad: TAU, radii: [0.0, 2.0 * radius_m], area }
    }

    /// `unit` ends the names of its radii.
    pub fn checked(self, unit: &str) -> Result<Self> {
        let [inner, outer] = self.radii;
        if !(1e-9..=TAU).contains(&self.angle_rad) {
            Err(Error::new(format!("`angle_deg` is {}", self.angle_rad.to_degrees() as f32))
                .remedy("use an angle above 0, up to 360"))
        } else if inner >= outer {
            Err(Error::new(format!(
                "`inner_radius_{unit}`, {inner}, is not less than `outer_radius_{unit}`, {outer}"
            ))
            .remedy("swap them, or make the outer one larger"))
        } else if self.size().min_element() < 1e-6 {
            Err(Error::new("`to` is not above `from` and to its right")
                .remedy("give the box's bottom left, and its top right"))
        } else {
            Ok(self)
        }
    }

    pub fn size(&self) -> DVec2 {
        self.area[1] - self.area[0]
    }

    pub fn is_closed(&self) -> bool {
        self.angle_rad > TAU - 1e-9
    }

    /// How far what stands upright at `x` is turned, anticlockwise.
    pub fn turn_rad(&self, x: f64) -> f64 {
        self.start_rad - (x - self.area[0].x) / self.size().x * self.angle_rad
    }

    pub fn bend(&self, place: DVec2) -> DVec2 {
        let radius =
            self.radii[0] + (place.y - self.area[0].y) / self.size().y * (self.radii[1] - self.radii[0]);
        self.centre + DVec2::from_angle(self.turn_rad(place.x)).perp() * radius
    }

    /// What is outside the slice comes out beside the nearer of the box's edges.
    pub fn unbend(&self, place: DVec2) -> DVec2 {
        let (way, least_rad) = (place - self.centre, self.angle_rad / 2.0 - PI - 1e-9);
        let along_rad = (self.start_rad - (-way.x).atan2(way.y) - least_rad).rem_euclid(TAU) + least_rad;
        let share = DVec2::new(
            along_rad / self.angle_rad,
            (way.length() - self.radii[0]) / (self.radii[1] - self.radii[0]),
        );
        self.area[0] + share * self.size()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    #[test]
    fn bending_and_unbending_returns_each_point() {
        let mut random = Random::keyed(&[11]);
        let mut any = |least: f64, most: f64| least + random.fraction() * (most - least);
        for case in 0..20_000 {
            let (from, inner) = (DVec2::new(any(-1e5, 1e5), any(-1e3, 1e3)), any(0.0, 500.0));
            let ring = Ring {
                centre: DVec2::new(any(-1e5, 1e5), any(-1e5, 1e5)),
                start_rad: any(-20.0, 20.0),
                angle_rad: if case % 2 == 0 { TAU } else { any(0.05, TAU) },
                radii: [inner + 1.0, inner + any(2.0, 500.0)],
                area: [from, from + DVec2::new(any(1.0, 2e3), any(1.0, 2e3))],
            };
            let across = if case % 5 == 0 { 0.0 } else { any(0.0, 0.999) };
            let place = from + ring.size() * DVec2::new(across, any(0.0, 1.0));
            assert!(ring.unbend(ring.bend(place)).distance(place) < 1e-5, "{ring:?} loses {place}");
            let outside = ring.centre + DVec2::new(any(-900.0, 900.0), any(-900.0, 900.0));
            assert!(ring.bend(ring.unbend(outside)).distance(outside) < 1e-6, "{ring:?} loses {outside}");
        }
    }

    #[test]
    fn a_planets_ground_keeps_its_length_and_runs_clockwise_from_the_top() {
        let ring = Ring::of_planet(1_024.0, DVec2::ZERO, 0.0);
        let [top, beside] = [0.0, 0.01].map(|x| ring.bend(DVec2::new(x, 0.0)));
        assert!(top.distance(DVec2::Y * 1_024.0 / TAU) < 1e-9);
        assert!((beside - top).distance(DVec2::X * 0.01) < 1e-6);
    }
}
