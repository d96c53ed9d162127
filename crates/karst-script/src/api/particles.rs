//! Particles.

use glam::Vec3;
use karst_sim::Burst;

use super::flat::Order;
use super::flat::art::Picture;
use crate::convert::{Color, Distance, Fraction, Length, Position, Rate, Room, Speed, Velocity};
use crate::declare::{declare, options};

options! {
    struct EmitOptions {
        /// Where they start.
        at: Position,
        /// They start anywhere in a box this large, round `at`.
        spread_m: Option<Room>,
        /// 1 by default. A fraction is a chance, so 0.5 in every tick gives 30 a second.
        count: Option<Distance>,
        /// In metres a second.
        velocity: Option<Velocity>,
        /// Each is also thrown in a direction of its own, at up to this speed.
        scatter_speed: Option<Speed>,
        /// The share of gravity that they feel. 0 by default; less than 0 rises.
        gravity_scale: Option<Rate>,
        /// How fast the air slows them: in 1 / `drag` seconds, to about a third. 0 by default.
        drag: Option<Speed>,
        /// The longest that one lasts, fading at the end. 1 by default.
        life_s: Option<Length>,
        /// 0.1 by default.
        size_m: Option<Length>,
        /// The size that they grow or shrink to.
        last_size_m: Option<Distance>,
        /// White by default.
        color: Option<Color>,
        /// 1 by default.
        opacity: Option<Fraction>,
        /// Makes them shine and add to what is behind, rather than be lit. 1 is about white.
        glow: Option<Speed>,
        /// Draws each as long as it travels in this time, up to 1, for sparks and rain.
        streak_s: Option<Fraction>,
        /// In 2D: higher is in front. 0 by default, which is in front of sprites of that order.
        order: Option<Order>,
        /// In 2D: a picture in place of a disc. Its frames are played once over each one's life.
        sprite: Option<Picture>,
    }
}

declare! {
    /// Dust, smoke, sparks and rain. They are only seen: they touch nothing, and use none of the
    /// game's random numbers.
    particles = "particles";

    /// Starts some. Call it in every tick for a steady stream.
    Changes emit(call, options: EmitOptions) -> () {
        let size_m = options.size_m.map_or(0.1, |size| size.0 as f32);
        let burst = Burst {
            at: options.at.0,
            area_m: options.spread_m.map_or(Vec3::ZERO, |area| area.0),
            count: options.count.map_or(1.0, |count| count.0),
            velocity: options.velocity.map_or(Vec3::ZERO, |velocity| velocity.0.as_vec3()),
            scatter_speed: options.scatter_speed.map_or(0.0, |speed| speed.0 as f32),
            gravity: options.gravity_scale.map_or(0.0, |gravity| gravity.0 as f32),
            drag: options.drag.map_or(0.0, |drag| drag.0 as f32),
            life_s: options.life_s.map_or(1.0, |life| life.0 as f32),
            sizes_m: [size_m, options.last_size_m.map_or(size_m, |size| size.0 as f32)],
            color: options.color.map_or(Vec3::ONE, |color| color.0),
            opacity: options.opacity.map_or(1.0, |opacity| opacity.0 as f32),
            glow: options.glow.map_or(0.0, |glow| glow.0 as f32),
            streak_s: options.streak_s.map_or(0.0, |streak| streak.0 as f32),
            order: options.order.map_or(0.0, |order| order.0),
            sheet: options.sprite.map(|own| own.source(&mut call.host.world, &mut Default::default())).transpose()?.map(Box::new),
        };
        let tick = call.host.world.flow.elapsed[1];
        call.space().particles.emit(burst, tick)
    }
}
