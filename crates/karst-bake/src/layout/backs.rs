//! Tells the insides of solid things from backs that can be seen, by whether any light gets there.
//!
//! That needs no mesh to be closed: a crate with no bottom is solid, and a cube with a lamp in it is a room.

use super::patch::{Patch, span};
use crate::trace::Walker;
use crate::trace::sampler::{self, Sampler};

const PATHS: [f32; 2] = [24.0, 4_096.0];

/// For each triangle, whether the back of the connected surface that it is in gets light.
pub fn lit_backs(patch: &Patch, texel_m: f32, walker: &mut Walker) -> Vec<bool> {
    let mut is_lit = vec![true; patch.triangles.len()];
    for surface in patch.groups(&patch.neighbours(|_, _| true), |_, _| true) {
        let areas =
            sampler::running_totals(surface.iter().map(|own| span(&patch.triangles[*own]).length() / 2.0));
        let paths = (areas[areas.len() - 1] / (texel_m * texel_m)).clamp(PATHS[0], PATHS[1]) as u32;
        let seed = sampler::seed_of(patch.triangles[surface[0]][0].position);
        let finds_light = |sampler: &Sampler| {
            let mut pair = sampler.pair(0);
            let corners = &patch.triangles[surface[sampler::pick(&areas, &mut pair.x).0]];
            let ([a, b, c], at) = (corners.map(|own| own.position), sampler::on_triangle(0.02 + 0.96 * pair));
            walker.finds_light(a + (b - a) * at.x + (c - a) * at.y, -span(corners).normalize(), *sampler)
        };
        // A stray path or two may get through a crack.
        let strays = 1 + paths as usize / 1_000;
        if (0..paths).map(|index| Sampler::new(seed, index)).filter(finds_light).nth(strays).is_none() {
            surface.into_iter().for_each(|own| is_lit[own] = false);
        }
    }
    is_lit
}
