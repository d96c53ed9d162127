//! Every script call, in the order of the manual.

mod app;
mod entity;
mod landscape;
mod player;
mod space;
mod world;

pub use player::{camera, input};

use crate::declare::Section;

pub fn sections() -> Vec<Section> {
    vec![
        space::constructors(),
        space::position(),
        space::rotation(),
        world::world(),
        entity::entity(),
        landscape::terrain(),
        landscape::sky(),
        camera(),
        input(),
        app::time(),
        app::ui(),
        app::app(),
    ]
}
