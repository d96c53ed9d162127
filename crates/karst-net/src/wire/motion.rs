//! A stance as whole numbers, whose changes are small.

use glam::{DQuat, DVec3, DVec4, Vec3};
use karst_core::WORLD_LIMIT_M;
use karst_sim::Pose;
use karst_sim::sharing::Stance;
use serde::{Deserialize, Serialize};

pub const WORDS: usize = 15;
/// Steps to each unit. Those that change most often come first, since their mask is then shorter.
const SCALES: [f64; WORDS - 2] =
    [1024.0, 1024.0, 1024.0, 32.0, 32.0, 32.0, 2048.0, 2048.0, 2048.0, 2048.0, 1024.0, 1024.0, 1024.0];

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    /// The ticks that the server had run.
    pub beat: u64,
    pub stance: Stance,
    /// It stays so until there is another.
    pub is_still: bool,
}

pub fn words(bytes: &[u8]) -> [i64; WORDS] {
    std::array::from_fn(|index| bytes.as_chunks().0.get(index).map_or(0, |own| i64::from_le_bytes(*own)))
}

impl Sample {
    pub fn write(&self, bytes: &mut Vec<u8>) {
        let Stance { pose: Pose { position, rotation, scale }, velocity, is_child } = self.stance;
        let vectors = [position, velocity].map(|own| own.to_array());
        let numbers = vectors
            .into_iter()
            .flatten()
            .chain(rotation.to_array())
            .chain((scale - 1.0).as_dvec3().to_array());
        let steps = numbers.zip(SCALES).map(|(own, scale)| (own * scale).round() as i64);
        let flags = i64::from(self.is_still) | i64::from(is_child) << 1;
        bytes.extend([self.beat as i64].into_iter().chain(steps).chain([flags]).flat_map(i64::to_le_bytes));
    }

    pub fn read(bytes: &[u8]) -> Self {
        let words = words(bytes);
        let own: [f64; WORDS - 2] = std::array::from_fn(|index| words[index + 1] as f64 / SCALES[index]);
        let pose = Pose {
            position: DVec3::from_slice(&own)
                .clamp(DVec3::splat(-WORLD_LIMIT_M), DVec3::splat(WORLD_LIMIT_M)),
            rotation: DQuat::from_vec4(DVec4::from_slice(&own[6..]).normalize_or(DVec4::W)),
            scale: DVec3::from_slice(&own[10..]).as_vec3() + Vec3::ONE,
        };
        let stance =
            Stance { pose, velocity: DVec3::from_slice(&own[3..]), is_child: words[WORDS - 1] & 2 != 0 };
        Self { beat: words[0].clamp(0, 1 << 48) as u64, stance, is_still: words[WORDS - 1] & 1 != 0 }
    }
}
