//! The light compiler and its farm. `docs/baking.md` describes the method.

mod board;
pub mod farm;
mod finish;
mod journal;
mod layout;
mod passes;
mod plan;
mod reading;
mod scene;
mod schedule;
mod threads;
mod trace;

pub use journal::Journal;
pub use plan::{Outcome, Plan, Progress, Watcher};
pub use reading::Gauge;
pub use schedule::Tally;

/// The number goes up with any change to what a unit's result is, or to how one is stored or sent.
pub const VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), " (tracer 1)");

#[derive(Debug, Clone)]
pub struct Options {
    /// Without it, the scene's own `bake_density`, or else one that suits the level's size.
    pub texels_per_m: Option<f32>,
    /// The most that a texel gets. By default a small level has more.
    pub samples: Option<u32>,
    /// Texels get no more samples once their error is this share of their light.
    pub noise: f32,
    pub bounces: u32,
    pub denoises: bool,
    pub ignores_own_uvs: bool,
    /// It does not change the result.
    pub threads: usize,
}

impl Options {
    pub const MOST_SAMPLES: u32 = 65_536;
    pub const MOST_BOUNCES: u32 = 256;

    /// It changes with all that changes a level's bake.
    pub fn digest(&self) -> u64 {
        xxhash_rust::xxh3::xxh3_64(format!("{VERSION} {:?}", Self { threads: 0, ..self.clone() }).as_bytes())
    }
}

impl Default for Options {
    fn default() -> Self {
        Self {
            texels_per_m: None,
            samples: None,
            noise: 0.01,
            bounces: 64,
            denoises: true,
            ignores_own_uvs: false,
            threads: std::thread::available_parallelism().map_or(1, usize::from),
        }
    }
}
