//! The passes that one tile has had, and what they say together.

use std::sync::Arc;

use crate::layout::Tile;
use crate::scene::brightness;
use crate::trace::{Kind, Layers, Survey, Traced, samples_of};

/// These are traced again after any change. Their samples are the same, so they differ only by what changed.
pub const PILOTS: usize = 2;
/// A tile is redone if its pilots' light differs by more than the first share, or by the second in a run of texels.
const MOST_CHANGE: [f32; 2] = [0.01, 0.04];
const RUN: usize = 16;

/// From the first on, with no gaps.
#[derive(Clone, Default)]
pub struct Passes(pub Vec<Arc<Traced>>);

impl Passes {
    pub fn samples(&self) -> u32 {
        self.0.len().checked_sub(1).map_or(0, |last| samples_of(last as u8).end)
    }

    pub fn survey(&self) -> &Survey {
        self.0[0].survey.as_ref().expect("results are checked as they come")
    }

    fn shares(&self) -> impl Iterator<Item = (&Traced, f32)> {
        let samples = self.samples() as f32;
        self.0.iter().zip(0..).map(move |(traced, pass)| (&**traced, samples_of(pass).len() as f32 / samples))
    }

    pub fn light(&self, kind: Kind, texel: usize) -> Layers {
        self.shares().fold(Layers::default(), |sum, (traced, share)| {
            let own = Layers::read(&traced.light, kind, texel);
            Layers([0, 1, 2].map(|layer| sum.0[layer] + own.0[layer] * share))
        })
    }

    pub fn variance(&self, texel: usize) -> f32 {
        self.shares().map(|(traced, share)| traced.doubt(texel) * share).map(|own| own * own).sum()
    }

    fn direct(&self, kind: Kind, texel: usize) -> f32 {
        brightness(Layers::read(&self.survey().direct, kind, texel).mean())
    }

    /// The usual error of a texel, as a share of its light.
    pub fn noise(&self, tile: &Tile) -> f32 {
        let level = |texel| brightness(self.light(tile.kind, texel).mean()) + self.direct(tile.kind, texel);
        let levels: Vec<f32> = (0..tile.texels.len()).map(level).collect();
        let floor = (0.05 * levels.iter().sum::<f32>() / levels.len() as f32).max(1e-12);
        let shares = levels
            .iter()
            .enumerate()
            .map(|(texel, level)| self.variance(texel) / ((level + floor) * (level + floor)));
        (shares.sum::<f32>() / levels.len() as f32).sqrt()
    }

    /// Whether the passes after `earlier`'s pilots hold for the scene that these pilots are of.
    pub fn agrees_with(&self, earlier: &Self, tile: &Tile) -> bool {
        let [now, then] = [self, earlier].map(|own| Self(own.0[..PILOTS].to_vec()));
        let compared = |texel: usize| {
            let [now, then] = [&now, &then].map(|own| own.light(tile.kind, texel).mean());
            glam::Vec2::new(
                brightness((now - then).abs()),
                brightness(now.min(then)) + self.direct(tile.kind, texel),
            )
        };
        let all: Vec<glam::Vec2> = (0..tile.texels.len()).map(compared).collect();
        let is_within = |texels: &[glam::Vec2], share: f32| {
            let sum: glam::Vec2 = texels.iter().sum();
            sum.x <= share * sum.y
        };
        is_within(&all, MOST_CHANGE[0]) && all.chunks(RUN).all(|run| is_within(run, MOST_CHANGE[1]))
    }
}
