//! Evens out the ground.

use karst_world::Stroke;

use super::brush::Dab;

pub struct Smooth;

impl Dab for Smooth {
    fn name(&self) -> &'static str {
        "Smooth"
    }

    fn keys(&self) -> &'static [&'static str] {
        &["3"]
    }

    fn help(&self) -> &'static str {
        "Drag over bumps to even them out."
    }

    fn stroke(&self, _: f64, _: bool) -> Option<Stroke> {
        Some(Stroke::Smooth)
    }
}
