//! Makes two charts agree along a smooth edge that they share.

use glam::{Vec2, Vec3};
use rustc_hash::FxHashMap;

use crate::layout::{Corner, Layout, place_key};
use crate::scene::brightness;
use crate::trace::{BURIED, Layers, NEAR_A_WALL};

const ROUNDS: usize = 6;
/// Near a wall, a greater ratio across a seam means that the wall stands on it.
const MOST_CONTRAST: f32 = 1.3;

/// The texels that filtering reads at a point, and their weights.
type Taps = [(u32, f32); 4];

pub struct Stitch {
    sides: [Taps; 2],
    /// Otherwise their layers mean different directions, and only their means can agree.
    shares_tangents: bool,
}

struct Edge<'a> {
    sheet: usize,
    corners: [&'a Corner; 2],
    places: [Vec2; 2],
}

pub fn stitches(layout: &Layout) -> Vec<Stitch> {
    let (mut open, mut stitches): (FxHashMap<_, Vec<Edge>>, _) = (FxHashMap::default(), Vec::new());
    for (number, sheet) in layout.sheets.iter().enumerate() {
        let chart = &layout.charts[sheet.chart].0;
        let patch = &layout.patches[chart.patch];
        for (triangle, places) in chart.triangles.iter().zip(&chart.places) {
            for ends in [[0, 1], [1, 2], [2, 0]] {
                let edge = Edge {
                    sheet: number,
                    corners: ends.map(|own| &patch.triangles[*triangle][own]),
                    places: ends.map(|own| places[own]),
                };
                let [from, to] = edge.corners.map(|own| place_key(own.position));
                let is_smooth =
                    |other: &Edge| (0..2).all(|end| edge.corners[end].is_smooth_with(other.corners[1 - end]));
                let others = open.get_mut(&(to, from, sheet.is_back));
                match others.and_then(|others| {
                    others.iter().position(is_smooth).map(|index| others.swap_remove(index))
                }) {
                    Some(other) => sew(layout, &edge, &other, &mut stitches),
                    None => {
                        // Past a few, the meshes are copies in one place.
                        let others = open.entry((from, to, sheet.is_back)).or_default();
                        others.extend((others.len() < 4).then_some(edge));
                    }
                }
            }
        }
    }
    stitches
}

fn sew(layout: &Layout, edge: &Edge, other: &Edge, stitches: &mut Vec<Stitch>) {
    if edge.sheet == other.sheet && edge.places == [other.places[1], other.places[0]] {
        return;
    }
    let is_bumped =
        |edge: &Edge| layout.patches[layout.charts[layout.sheets[edge.sheet].chart].0.patch].is_bumped;
    let shares_tangents = is_bumped(edge)
        && is_bumped(other)
        && (0..2).all(|end| edge.corners[end].shares_tangents_with(other.corners[1 - end]));
    let taps = |edge: &Edge, along: f32| {
        let (sheet, place) = (&layout.sheets[edge.sheet], edge.places[0].lerp(edge.places[1], along));
        let (first, part) = (place.floor().as_ivec2(), place - place.floor());
        let tap = |corner: i32| {
            let texel = layout.charts[sheet.chart].1.at(first.x + corner % 2, first.y + corner / 2)?;
            let weight =
                [1.0 - part.x, part.x][corner as usize % 2] * [1.0 - part.y, part.y][corner as usize / 2];
            Some(((sheet.texels.start + texel) as u32, weight))
        };
        Some([tap(0)?, tap(1)?, tap(2)?, tap(3)?])
    };
    let count =
        (2.0 * edge.places[0].distance(edge.places[1]).max(other.places[0].distance(other.places[1]))).ceil();
    stitches.extend((0..count as u32).filter_map(|step| {
        let along = (step as f32 + 0.5) / count;
        Some(Stitch { sides: [taps(edge, along)?, taps(other, 1.0 - along)?], shares_tangents })
    }));
}

/// Each stitch in turn moves its texels by the least that closes it (Kaczmarz, 1937).
pub fn close(stitches: &[Stitch], marks: impl Fn(usize) -> u16, light: &mut [Layers]) {
    let read =
        |taps: &Taps, light: &[Layers]| {
            Layers([0, 1, 2].map(|layer| {
                taps.iter().map(|(texel, weight)| light[*texel as usize].0[layer] * *weight).sum()
            }))
        };
    let is_safe = |stitch: &&Stitch| {
        let texels = || stitch.sides.as_flattened().iter().map(|(texel, _)| *texel as usize);
        let levels = || texels().map(|texel| brightness(light[texel].mean()));
        texels().all(|texel| marks(texel) & (BURIED | NEAR_A_WALL) == 0)
            || levels().fold(0.0, f32::max) < MOST_CONTRAST * levels().fold(f32::MAX, f32::min)
    };
    let safe: Vec<&Stitch> = stitches.iter().filter(is_safe).collect();
    for Stitch { sides, shares_tangents } in std::iter::repeat_n(&safe, ROUNDS).flatten() {
        let [own, other] = sides.each_ref().map(|taps| read(taps, light));
        let gaps = [0, 1, 2].map(|layer| {
            if *shares_tangents { other.0[layer] - own.0[layer] } else { other.mean() - own.mean() }
        });
        // A texel moves in proportion to its light, so that a shadow's edge does not ring.
        let give = |texel: u32, light: &[Layers]| brightness(light[texel as usize].mean());
        let stiffness: f32 =
            sides.as_flattened().iter().map(|(texel, weight)| weight * weight * give(*texel, light)).sum();
        for (taps, sign) in sides.iter().zip([0.7, -0.7]).filter(|_| stiffness > 1e-20) {
            for (texel, weight) in taps {
                let share = sign * weight * give(*texel, light) / stiffness;
                for (lux, gap) in light[*texel as usize].0.iter_mut().zip(gaps) {
                    *lux = (*lux + gap * share).max(Vec3::ZERO);
                }
            }
        }
    }
}
