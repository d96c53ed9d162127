//! A unit of work, and its result.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use karst_core::baked::Lux;
use karst_core::{Error, Result};
use serde::{Deserialize, Serialize};

use super::{Layers, Wall, sampler};

/// A point to light. Each side of a probe is one too.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable, Serialize, Deserialize)]
pub struct Texel {
    pub position: Vec3,
    /// Its triangle's normal, and the smooth one.
    pub face: Vec3,
    pub normal: Vec3,
    pub tangents: [Vec3; 2],
    /// To the next texel along U, and along V.
    pub steps: [Vec3; 2],
    /// How far the smooth surface is above it; for a probe, the spacing.
    pub rise_m: f32,
}

impl Texel {
    pub fn seed(&self) -> u32 {
        sampler::seed_of(self.position) ^ sampler::seed_of(self.face).rotate_left(7)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    Flat,
    Bumped,
    Probe,
}

impl Kind {
    pub fn layers(self) -> usize {
        if self == Self::Bumped { 3 } else { 1 }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Unit {
    pub kind: Kind,
    pub pass: u8,
    pub texels: Vec<Texel>,
}

impl Unit {
    pub const MOST_TEXELS: usize = 256;
    pub const PASSES: u8 = 14;

    /// For one that came from elsewhere.
    pub fn check(&self) -> Result<()> {
        let is_finite = bytemuck::cast_slice::<_, f32>(&self.texels).iter().all(|number| number.is_finite());
        let is_whole = is_finite && self.texels.len() <= Self::MOST_TEXELS && self.pass < Self::PASSES;
        if is_whole { Ok(()) } else { Err(Error::new("the unit is damaged")) }
    }
}

/// The passes end at 4, 16, 32, 64 and so on.
pub fn samples_of(pass: u8) -> Range<u32> {
    match pass {
        0 => 0..4,
        1 => 4..16,
        _ => 4 << pass..8 << pass,
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Traced {
    /// The mean of this pass's samples, with `Kind::layers` for each texel.
    pub light: Vec<Lux>,
    /// For each texel, the top bits of half the difference between the halves of its samples.
    pub(super) doubts: Vec<u16>,
    /// Only the first pass has one.
    pub survey: Option<Survey>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Survey {
    pub direct: Vec<Lux>,
    /// For a probe's side, the low byte is how far it is clear.
    pub marks: Vec<u16>,
    /// In the order of their texels.
    pub walls: Vec<Wall>,
}

impl Layers {
    pub fn read(stored: &[Lux], kind: Kind, texel: usize) -> Self {
        match kind {
            Kind::Bumped => Self([0, 1, 2].map(|layer| stored[3 * texel + layer].get())),
            Kind::Flat | Kind::Probe => Self([stored[texel].get(); 3]),
        }
    }
}

impl Traced {
    pub(super) fn add_doubt(&mut self, lux: f32) {
        self.doubts.push((lux.abs().min(1e9).to_bits() >> 15) as u16);
    }

    /// Its square is an estimate of the variance of a texel's brightness in this pass.
    pub fn doubt(&self, texel: usize) -> f32 {
        f32::from_bits(u32::from(self.doubts[texel]) << 15).min(1e9)
    }

    /// Whether it can be the result of such a unit.
    pub fn check(&self, kind: Kind, pass: u8, texels: usize) -> Result<()> {
        let values = texels * kind.layers();
        if self.light.len() != values || self.doubts.len() != texels {
            return Err(Error::new(format!("it has {} values of light, not {values}", self.light.len())));
        }
        let is_whole = self.survey.as_ref().map_or(pass > 0, |Survey { direct, marks, walls }| {
            let is_near = |wall: &Wall| usize::from(wall.texel) < texels && wall.normal.is_finite();
            (pass, direct.len(), marks.len()) == (0, values, texels)
                && walls.len() <= 4 * texels
                && walls.iter().all(is_near)
        });
        if is_whole { Ok(()) } else { Err(Error::new("its survey does not fit the unit")) }
    }
}
