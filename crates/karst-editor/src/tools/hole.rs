//! Cuts the ground away, as for the mouth of a cave.

use karst_world::Stroke;
use karst_world::store::Cover;

use super::brush::Dab;

pub struct Hole;

impl Dab for Hole {
    fn name(&self) -> &'static str {
        "Hole"
    }

    fn keys(&self) -> &'static [&'static str] {
        &["8"]
    }

    fn help(&self) -> &'static str {
        "Drag to cut the ground away. Ctrl closes it again."
    }

    fn is_hard(&self) -> bool {
        true
    }

    fn stroke(&self, _: f64, is_reversed: bool) -> Option<Stroke> {
        Some(if is_reversed { Stroke::Cover(0, Cover::HOLE) } else { Stroke::Cover(Cover::HOLE, 0) })
    }
}
