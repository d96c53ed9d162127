//! Raises or lowers the ground.

use karst_world::Stroke;

use super::brush::Dab;

pub struct Raise(f64);

/// A dab at full strength, as a share of its radius, so that a large brush makes a hill as fast as a small one a bump.
const RISE: f64 = 0.07;

impl Raise {
    pub const UP: Self = Self(1.0);
    pub const DOWN: Self = Self(-1.0);
}

impl Dab for Raise {
    fn name(&self) -> &'static str {
        if self.0 > 0.0 { "Raise" } else { "Lower" }
    }

    fn keys(&self) -> &'static [&'static str] {
        if self.0 > 0.0 { &["1"] } else { &["2"] }
    }

    fn help(&self) -> &'static str {
        "Drag over the ground. Ctrl goes the other way, and Shift smooths."
    }

    fn stroke(&self, radius_m: f64, is_reversed: bool) -> Option<Stroke> {
        Some(Stroke::Raise(if is_reversed { -self.0 } else { self.0 } * RISE * radius_m))
    }
}
