//! Each player's part of the picture, and their UI over it.

use karst_core::Result;
use karst_core::frame::FrameData;
use karst_core::view::Camera;
use karst_game::ui::{Lens, Pane};
use karst_sim::{PlayerId, Viewpoint};

use super::Play;
use crate::show::Moment;

/// Of a split screen.
const MAX_VIEWS: usize = 8;

/// Side by side, then in two rows. A row that is short of players is shared among those it has.
fn area(index: usize, count: usize) -> [f32; 4] {
    let above = if count > 2 { count / 2 } else { count };
    let (place, across, [top, bottom]) = match index.checked_sub(above) {
        None => (index, above, [0.0, if count > 2 { 0.5 } else { 1.0 }]),
        Some(place) => (place, count - above, [0.5, 1.0]),
    };
    [place as f32 / across as f32, top, (place + 1) as f32 / across as f32, bottom]
}

impl Play {
    /// At least one.
    pub(super) fn viewpoints(&self, progress: f64) -> Vec<Viewpoint> {
        let (world, nobody) = (self.session.game.world(), Default::default());
        let count = world.players.len().clamp(1, if self.fixed_camera.is_some() { 1 } else { MAX_VIEWS });
        let players = world.players.iter().chain([(&PlayerId::FIRST, &nobody)]).take(count);
        let viewpoints = players.enumerate().map(|(index, (id, player))| {
            // The newest look angles, which no tick may have seen yet.
            let input = self.held.get(id).filter(|_| !self.session.is_replaying()).unwrap_or(&player.input);
            let own =
                self.opening_camera.unwrap_or_else(|| world.camera(&player.camera, input.look(), progress));
            let camera = self.fixed_camera.map_or(own, |fixed| Camera {
                position: fixed.position,
                rotation: fixed.rotation,
                ..own
            });
            Viewpoint {
                camera,
                area: area(index, count),
                player: *id,
                hidden: player.camera.inside().filter(|_| self.fixed_camera.is_none()),
            }
        });
        viewpoints.collect()
    }

    pub(super) fn fill_views(
        &mut self,
        frame: &mut FrameData,
        Moment { size, progress, pace }: Moment,
    ) -> Result<()> {
        let viewpoints = self.viewpoints(progress);
        let space = self
            .session
            .game
            .world()
            .players
            .values()
            .next()
            .map(|player| player.camera.space)
            .unwrap_or_default();
        let mut panes = Vec::new();
        for Viewpoint { camera, area, player, .. } in &viewpoints {
            let lens = Lens::new(*camera, *area, size);
            let screen = self.session.draw(*player, self.seats.surface(*player).viewer(lens.aspect()))?;
            let host = self.session.game.host();
            let mut marks = host.marks.concat();
            if self.presenter.shows_physics {
                host.world.physics_marks(space, camera.position, &mut marks);
            }
            panes.push((
                *player,
                Pane {
                    screen,
                    lens,
                    marks,
                    curtain: host.world.flow.curtain,
                    bindings: self.session.bindings(*player),
                },
            ));
        }
        self.presenter.fill(frame, &mut self.session.game.world_mut(), space, &viewpoints, progress, pace);
        loop {
            frame.ui = Default::default();
            self.ui.begin_frame();
            if let Err(error) = panes
                .iter()
                .try_for_each(|(player, pane)| self.ui.add(frame, self.seats.surface(*player), pane))
            {
                return self.session.fail(error);
            }
            if !self.ui.is_incomplete() {
                return Ok(());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_views_of_a_split_screen_cover_it_exactly_once() {
        for count in 1..=MAX_VIEWS {
            for [x, y] in
                (0..400).map(|index| [index % 20, index / 20].map(|place| (place as f32 + 0.5) / 20.0))
            {
                let covers = |[left, top, right, bottom]: &[f32; 4]| {
                    (*left..*right).contains(&x) && (*top..*bottom).contains(&y)
                };
                assert_eq!(
                    (0..count).map(|index| area(index, count)).filter(covers).count(),
                    1,
                    "{count} at {x}, {y}"
                );
            }
        }
    }
}
