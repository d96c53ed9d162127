//! What the editor needs of a game that it holds still.

use karst_core::Result;
use karst_core::frame::FrameData;
use karst_core::view::Camera;
use karst_game::Keyframe;
use karst_sim::flat::Shot;
use karst_sim::{PlayerId, Viewpoint};

use super::Play;
use crate::show::{Device, Event, Moment};

impl Play {
    /// Whether it is in a window and still in its folder.
    pub fn is_in_the_making(&self) -> bool {
        self.developer.is_some()
    }

    pub fn camera(&self) -> Camera {
        self.viewpoints(1.0)[0].camera
    }

    /// Lets go of every key, and falls silent.
    pub fn hold(&mut self) {
        self.seats.hear(Event::Lost(Device::Desk), &mut self.held, &self.session);
        self.shaper = None;
        self.mixer.iter_mut().for_each(|mixer| mixer.update(&mut self.session.game.world_mut(), &[], false));
    }

    pub fn return_to(&mut self, keyframe: &Keyframe) -> Result<()> {
        self.session.return_to(keyframe).map(|()| self.adopt_looks())
    }

    /// The world alone, through a camera that is no player's.
    pub fn fill_world(
        &mut self,
        frame: &mut FrameData,
        camera: Camera,
        area: [f32; 4],
        Moment { size, pace, .. }: Moment,
    ) -> Result<()> {
        let mut world = self.session.game.world_mut();
        let viewpoint = Viewpoint {
            camera,
            area,
            player: PlayerId(0),
            hidden: None,
            space: world.seen_space(),
            bend: 0.0,
        };
        world.sounds.cues.clear();
        self.presenter.fill(
            frame,
            &mut world,
            &Shot { viewpoints: &[viewpoint], size, progress: 1.0, pace },
            &mut self.ui,
        )
    }
}
