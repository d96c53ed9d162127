//! Follows a ray from block to block (Amanatides and Woo, 1987).

use glam::{DVec3, IVec3};

use super::{Blocks, block_at};
use crate::generator::{Kind, KindSpec};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Struck {
    pub place: IVec3,
    pub kind: Kind,
    /// Of the face that it entered by.
    pub normal: IVec3,
    pub distance_m: f64,
}

impl Blocks {
    /// The first block that stops it, other than that in which it starts. `direction` is of unit length.
    pub fn cast(
        &self,
        from: DVec3,
        direction: DVec3,
        most_m: f64,
        stops: impl Fn(&KindSpec) -> bool,
    ) -> Option<Struck> {
        let (mut reader, mut place, step) = (self.reader(), block_at(from), direction.signum().as_ivec3());
        loop {
            let walls = (place + step.max(IVec3::ZERO)).as_dvec3();
            let distances_m =
                DVec3::select(direction.cmpeq(DVec3::ZERO), DVec3::INFINITY, (walls - from) / direction);
            let axis = distances_m.min_position();
            let distance_m = Some(distances_m[axis]).filter(|own| *own <= most_m)?.max(0.0);
            place[axis] += step[axis];
            let kind = reader.get(place);
            if kind != 0 && stops(&self.kinds()[kind]) {
                return Some(Struck { place, kind, normal: -IVec3::AXES[axis] * step[axis], distance_m });
            }
        }
    }
}
