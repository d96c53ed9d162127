//! Each player's part of the picture, and their UI over it.

use glam::{UVec2, Vec2};
use karst_core::Result;
use karst_core::frame::FrameData;
use karst_core::view::Camera;
use karst_game::ui::{GameUi, Lens, Pane, Surface};
use karst_mem::{Scratch, Subsystem, stage};
use karst_script::widgets::Viewer;
use karst_sim::flat::Shot;
use karst_sim::{POINTER_X, POINTER_Y, Player, PlayerId, Viewpoint, World};

use super::Play;
use crate::run::DEFAULT_PICTURE;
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

/// A frame is of one 3D space, or of any number in 2D.
fn can_share(world: &World, first: &Player, other: &Player) -> bool {
    first.camera.space == other.camera.space
        || [first, other].iter().all(|own| world.is_flat(own.camera.space))
}

impl Play {
    /// A guest sits in the first, whatever their number.
    pub(super) fn seat_of(&self, player: PlayerId) -> PlayerId {
        if self.session.is_guest() { PlayerId::FIRST } else { player }
    }

    /// At least one.
    pub(super) fn viewpoints(&self, progress: f64) -> Scratch<Viewpoint> {
        let world = self.session.game.world();
        // With nobody at this machine, as in a server's recording, it is the first player's.
        let here = world.players.iter().filter(|(_, own)| !own.is_remote);
        let count = here.clone().count().clamp(1, if self.fixed_camera.is_some() { 1 } else { MAX_VIEWS });
        let players = here.chain(&world.players).chain([(&PlayerId::FIRST, &world.lobby)]).take(count);
        let first = players.clone().next().map_or(&world.lobby, |own| own.1);
        let viewpoints = players.enumerate().map(|(index, (id, player))| {
            let player = if can_share(&world, first, player) { player } else { first };
            // The newest look angles, which no tick may have seen yet.
            let input = self
                .held
                .get(&self.seat_of(*id))
                .filter(|_| !self.session.is_replaying())
                .unwrap_or(&player.input);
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
                space: player.camera.space,
                bend: 0.0,
            }
        });
        viewpoints.collect()
    }

    /// In 2D each is narrowed to its canvas.
    pub(super) fn fitted_viewpoints(&self, progress: f64, size: [u32; 2]) -> Scratch<Viewpoint> {
        let (mut views, world) = (self.viewpoints(progress), self.session.game.world());
        for view in views.iter_mut() {
            let mut rigs = world
                .players
                .get(&view.player)
                .into_iter()
                .chain(world.players.values())
                .map(|player| player.camera);
            let rig = rigs.find(|rig| rig.space == view.space).unwrap_or_default();
            world.fit_view(view, &rig, size, progress);
            if let Some(fixed) = self.fixed_camera.filter(|_| self.is_flat()) {
                view.camera.position = fixed.position.with_z(view.camera.position.z);
            }
        }
        views
    }

    pub fn is_flat(&self) -> bool {
        let world = self.session.game.world();
        world.is_flat(world.seen_space())
    }

    /// In 2D, the mouse's place on the canvas is input.
    pub(super) fn follow_pointer(&mut self, pixel: Vec2) {
        let world = self.session.game.world();
        let canvas = world
            .player_at(PlayerId::FIRST)
            .and_then(|player| world.flat(player.camera.space).ok())
            .map(|flat| &flat.canvas);
        if let Some((((area, size), canvas), input)) =
            self.canvas_area.zip(canvas).zip(self.held.get_mut(&PlayerId::FIRST))
        {
            let [corner, end] = [0, 2].map(|at| Vec2::from_slice(&area[at..]) * UVec2::from(size).as_vec2());
            let half_px = canvas.size_px.as_dvec2()
                * canvas.fitted((end - corner).round().as_uvec2().max(UVec2::ONE)).1
                / 2.0;
            let share = ((pixel - corner.midpoint(end)).as_dvec2() / half_px * 1e4).round() / 1e4;
            input.set(POINTER_X, share.x);
            input.set(POINTER_Y, -share.y);
        }
    }

    /// Runs the first player's `draw`, with no picture.
    pub(super) fn lay_out(&mut self) -> Result<&mut Surface> {
        let player = PlayerId::FIRST;
        let view = self.fitted_viewpoints(1.0, DEFAULT_PICTURE)[0];
        let lens = Lens::new(
            view.camera,
            if self.is_flat() { view.area } else { [0.0, 0.0, 1.0, 1.0] },
            DEFAULT_PICTURE,
        );
        let pane = Pane {
            screen: self.session.draw(player, self.seats.surface(player).viewer(lens.aspect()))?,
            lens,
            marks: Vec::new(),
            curtain: 0.0,
            bindings: self.session.bindings(player),
        };
        let surface = self.seats.surface(player);
        GameUi::new(&self.files).add(&mut Default::default(), surface, &pane).map(|()| surface)
    }

    pub(super) fn fill_views(
        &mut self,
        frame: &mut FrameData,
        Moment { size, progress, pace }: Moment,
    ) -> Result<()> {
        let viewpoints = self.fitted_viewpoints(progress, size);
        self.canvas_area = viewpoints.first().map(|view| (view.area, size));

        let mut panes = Scratch::new();
        for Viewpoint { camera, area, player, space, .. } in &viewpoints {
            let (lens, seat) = (Lens::new(*camera, *area, size), self.seat_of(*player));
            let viewer = Viewer {
                scale: Some(self.menu.settings.ui_scale),
                ..self.seats.surface(seat).viewer(lens.aspect())
            };
            let mut screen = self.session.draw(*player, viewer)?;
            self.menu.is_open().then(|| screen.widgets.clear());
            let host = self.session.game.host();
            let mut marks = host.marks.concat();
            if self.presenter.shows_physics {
                host.world.physics_marks(*space, camera.position, &mut marks);
            }
            panes.push((
                seat,
                Pane {
                    screen,
                    lens,
                    marks,
                    curtain: host.world.flow.curtain,
                    bindings: self.session.bindings(seat),
                },
            ));
        }
        let shot = Shot { viewpoints: &viewpoints, size, progress, pace };
        let shown = self.presenter.fill(frame, &mut self.session.game.world_mut(), &shot, &mut self.ui);
        shown.or_else(|error| self.session.fail(error))?;
        let _stage = stage("layout", Subsystem::Ui);
        let menu = panes.first().and_then(|(_, first)| self.menu_pane(first, size));
        loop {
            frame.ui.clear();
            self.ui.begin_frame();
            let added = panes
                .iter()
                .try_for_each(|(player, pane)| self.ui.add(frame, self.seats.surface(*player), pane));
            if let Err(error) = added.and_then(|()| {
                menu.iter().try_for_each(|own| self.ui.add(frame, &mut self.menu.seat.surface, own))
            }) {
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
