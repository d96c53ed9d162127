//! Platforms, as scripts describe them.

use glam::{Vec3, Vec3Swizzles};
use karst_core::{Error, Result};
use karst_sim::{Path, Platform};

use crate::convert::{Distance, Length, Speed};
use crate::declare::options;

const MAX_STOPS: usize = 1_024;

options! {
    struct PlatformOptions {
        /// The stops that it goes to and comes back from, as offsets from where it starts.
        path: Option<Vec<Vec3>>,
        /// Along its path, in metres a second. 2 by default.
        speed: Option<Length>,
        /// At each stop.
        wait_s: Option<Distance>,
        /// Goes from the last stop straight to its start.
        loops: Option<bool>,
        /// It falls this long after a character first stands on it.
        falls_after_s: Option<Distance>,
        /// And is back this long after that.
        returns_after_s: Option<Distance>,
        /// Throws up a character who lands on it, in metres a second.
        bounce_speed: Option<Speed>,
    }
}

impl PlatformOptions {
    pub fn platform(self) -> Result<Platform> {
        if self.path.as_ref().is_some_and(|own| !(1..=MAX_STOPS).contains(&own.len())) {
            return Err(Error::new(format!("`platform`: a `path` needs from 1 to {MAX_STOPS} stops"))
                .remedy("list them as vectors"));
        }
        let mut platform = Platform::default();
        platform.path = self.path.map(|stops| Path {
            stops: stops.iter().map(|own| own.xy().as_dvec2()).collect(),
            speed: self.speed.map_or(2.0, |own| own.0),
            wait_s: self.wait_s.map_or(0.0, |own| own.0),
            loops: self.loops.unwrap_or(false),
        });
        [platform.falls_after_s, platform.returns_after_s] =
            [self.falls_after_s, self.returns_after_s].map(|own| own.map(|own| own.0));
        platform.bounce_speed = self.bounce_speed.map(|own| own.0);
        Ok(platform)
    }
}
