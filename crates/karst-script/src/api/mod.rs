//! Every script call, in the order of the manual.

mod animation;
mod app;
mod entity;
mod landscape;
mod looks;
mod particles;
mod player;
mod sky;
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
        animation::animation(),
        particles::particles(),
        landscape::terrain(),
        sky::sky(),
        camera(),
        input(),
        app::time(),
        app::ui(),
        app::app(),
    ]
}
