//! Every script call, in the order of the manual.

mod animation;
mod app;
mod blocks;
mod body;
mod editor;
mod entity;
mod flat;
mod flow;
mod landscape;
mod level;
mod looks;
mod nav;
mod net;
mod particles;
mod physics;
mod placing;
mod player;
mod runtime;
mod shaping;
mod sky;
mod sound;
mod space;
mod spaces;
mod spawn;
mod stamps;
mod story;
mod style;
mod tasks;
mod testing;
mod ui;
mod universe;
mod world;

pub use editor::{Edit, Editing};
pub use player::input;
pub use player::is_slip;
pub use runtime::add_runtime_functions;
pub use space::rotation_text;

use crate::declare::Section;

fn joined(mut first: Section, second: Section) -> Section {
    first.items.extend(second.items);
    first
}

pub fn camera() -> Section {
    [flat::camera::camera(), spaces::camera(), story::camera()].into_iter().fold(player::camera(), joined)
}

pub fn sections() -> Vec<Section> {
    crate::library::with_added(vec![
        joined(space::constructors(), app::globals()),
        space::position(),
        space::rotation(),
        world::world(),
        spaces::spaces(),
        [body::body(), level::level(), flat::entity::entity(), spaces::entity()]
            .into_iter()
            .fold(entity::entity(), joined),
        physics::physics(),
        animation::animation(),
        particles::particles(),
        landscape::terrain(),
        blocks::blocks(),
        nav::nav(),
        sky::sky(),
        flat::canvas::canvas(),
        flat::tiles::tiles(),
        flat::ring::ring(),
        universe::universe(),
        camera(),
        input(),
        sound::sound(),
        ui::ui(),
        flow::time(),
        tasks::timer(),
        tasks::tween(),
        tasks::sequence(),
        story::dialogue(),
        story::journal(),
        story::language(),
        flow::events(),
        flow::scene(),
        flow::random(),
        net::net(),
        app::app(),
        app::gizmo(),
        testing::test(),
        editor::editor(),
    ])
}
