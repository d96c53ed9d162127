//! Smooths bounced light by letting it flow between neighbours that differ by no more than their noise.
//!
//! What one texel loses the other gains, so no light is made or lost, and none passes a wall. The three layers
//! flow alike, which keeps the light's direction.

use super::Gathered;
use crate::layout::Grid;
use crate::scene::brightness;
use crate::trace::{BURIED, Layers};

const ROUNDS: u8 = 20;
const FLOW: f32 = 0.2;
/// A difference of this many variances halves the flow in the first round. The noise falls as the rounds go by.
const TOLERANCE: f32 = 12.0;

/// Less noise than this share of the light flows less, since smoothing also flattens what is really there.
const FULL_FLOW_NOISE: f32 = 0.05;

/// Pairs of texels with nothing between them.
fn links(grid: &Grid, texels: &[Gathered]) -> Vec<[u32; 2]> {
    let is_open = |texel: usize, way: u16| !texels[texel].is_dead() && texels[texel].marks & 1 << way == 0;
    let own = (0..texels.len()).flat_map(|texel| {
        [([1, 0], 0), ([0, 1], 2)].into_iter().filter_map(move |(step, way)| {
            let other = grid.beside(texel, step)?;
            (is_open(texel, way) && is_open(other, way + 1)).then_some([texel as u32, other as u32])
        })
    });
    own.collect()
}

/// A texel's own estimate comes from one difference, so it is shared with its neighbours'.
fn variances(links: &[[u32; 2]], texels: &[Gathered]) -> Vec<f32> {
    let mut variances: Vec<f32> = texels.iter().map(|texel| texel.variance).collect();
    for _ in 0..4 {
        let before = variances.clone();
        for [a, b] in links.iter().map(|link| link.map(|own| own as usize)) {
            let flow = FLOW * (before[b] - before[a]);
            (variances[a], variances[b]) = (variances[a] + flow, variances[b] - flow);
        }
    }
    variances
}

pub fn denoised(grid: &Grid, texels: &[Gathered]) -> Vec<Layers> {
    let links = links(grid, texels);
    let variances = variances(&links, texels);
    let mut light: Vec<Layers> = texels.iter().map(|texel| texel.bounced).collect();
    let need = |[a, b]: [usize; 2]| {
        let level = FULL_FLOW_NOISE
            * brightness([a, b].iter().map(|own| texels[*own].direct.mean() + light[*own].mean()).sum())
            / 2.0;
        FLOW * ((variances[a] + variances[b]) / (2.0 * level * level).max(1e-30)).min(1.0)
    };
    let flows: Vec<f32> = links.iter().map(|link| need(link.map(|own| own as usize))).collect();
    let (mut before, mut levels) = (Vec::new(), Vec::new());
    for round in 1..=ROUNDS {
        before.clone_from(&light);
        levels.clear();
        levels.extend(light.iter().map(|own| brightness(own.mean())));
        let tolerance = TOLERANCE / (f32::from(round) * f32::from(round).sqrt());
        for ([a, b], flow) in links.iter().map(|link| link.map(|own| own as usize)).zip(&flows) {
            let (gap, allowed) = (levels[a] - levels[b], tolerance * (variances[a] + variances[b]));
            let excess = gap * gap / allowed.max(1e-30);
            let share = if allowed > 0.0 { flow / (1.0 + excess * excess) } else { 0.0 };
            for layer in 0..3 {
                let flow = (before[b].0[layer] - before[a].0[layer]) * share;
                light[a].0[layer] += flow;
                light[b].0[layer] -= flow;
            }
        }
    }
    light
}

/// Gives texels that are deep inside something the light of their darkest neighbour, which cannot leak.
pub fn fill_buried(grid: &Grid, texels: &[Gathered], light: &mut [Layers]) {
    let is_buried = |texel: &usize| texels[*texel].marks & BURIED != 0;
    for buried in (0..texels.len()).filter(is_buried) {
        let level = |texel: &usize| brightness(light[*texel].mean()).to_bits();
        let round = (0..9).filter_map(|step| grid.beside(buried, [step % 3 - 1, step / 3 - 1]));
        let darkest =
            round.filter(|own| !is_buried(own)).min_by_key(level).filter(|own| level(own) > level(&buried));
        light[buried] = light[darkest.unwrap_or(buried)];
    }
}
