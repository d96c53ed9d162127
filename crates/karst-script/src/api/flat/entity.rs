//! What an entity has only in 2D: its sprite, and a character's further moves.

use karst_core::Error;
use karst_sim::EntityId;
use karst_sim::flat::Art;

use super::art::{Picture, checked_text};
use super::camera::Bounds;
use super::values::{Order, Ordinal};
use crate::convert::Fraction;
use crate::declare::declare;

declare! {
    /// An entity in 2D.
    entity = "Entity";

    /// In 2D: the frame of its sprite, counted from 1. Writing it stops the clip.
    Get frame(call, this: EntityId) -> f64 { Ok(f64::from(call.host.world.sprite(this)?.frame + 1)) }
    Set frame(call, this: EntityId, frame: Ordinal) -> () { call.host.world.sprite(this)?.show_frame(frame.0) }

    /// In 2D: whether it is mirrored about its pivot. Its body is not.
    Get flip_x(call, this: EntityId) -> bool { Ok(call.host.world.sprite(this)?.flips[0]) }
    Set flip_x(call, this: EntityId, flips: bool) -> () { call.host.world.sprite(this).map(|mut own| own.flips[0] = flips) }

    /// In 2D: whether it is upside down.
    Get flip_y(call, this: EntityId) -> bool { Ok(call.host.world.sprite(this)?.flips[1]) }
    Set flip_y(call, this: EntityId, flips: bool) -> () { call.host.world.sprite(this).map(|mut own| own.flips[1] = flips) }

    /// In 2D: higher is in front.
    Get order(call, this: EntityId) -> f64 { Ok(call.host.world.sprite(this)?.order.into()) }
    Set order(call, this: EntityId, order: Order) -> () { call.host.world.sprite(this).map(|mut own| own.order = order.0) }

    /// In 2D: from 0 to 1.
    Get opacity(call, this: EntityId) -> f64 { Ok(call.host.world.sprite(this)?.opacity.into()) }
    Set opacity(call, this: EntityId, opacity: Fraction) -> () { call.host.world.sprite(this).map(|mut own| own.opacity = opacity.0 as f32) }

    /// In 2D: what it says, if it was spawned with `text`.
    Get text(call, this: EntityId) -> Option<String> { Ok(call.host.world.sprite(this)?.text.as_deref().map(str::to_owned)) }
    Set text(call, this: EntityId, text: String) -> () {
        let mut sprite = call.host.world.sprite(this)?;
        *sprite.text.as_mut().ok_or_else(|| Error::new("it has no text").remedy("spawn it with `text`"))? = checked_text(&text)?;
        Ok(())
    }

    /// In 2D: the box round what it collides as, or else round its picture.
    Get bounds(call, this: EntityId) -> Bounds {
        let space = call.host.world.identity(this)?.space;
        call.host.world.flat(space).and_then(|_| call.host.world.flat_bounds(this)).map(Bounds::of)
    }

    /// In 2D: gives it another picture. It keeps its pivot, its order and the size of its body.
    Changes set_sprite(call, this: EntityId, sprite: Picture) -> () {
        let world = &mut call.host.world;
        let mut own = world.sprite(this).map(|own| own.clone()).unwrap_or_default();
        let source = sprite.source(world, &mut own)?;
        own.text = None;
        world.set_art(this, Art::Sheet(source), own)
    }

    /// In 2D: cuts a character's jump short. Call it when the button is let go.
    Changes end_jump(call, this: EntityId) -> () { call.host.world.walker(this).map(|mut own| own.end_jump()) }

    /// In 2D: lets a character down through the one-way platform that it stands on.
    Changes drop(call, this: EntityId) -> () { call.host.world.walker(this).map(|mut own| own.drop_through()) }

    /// In 2D: whether a character is on a ladder.
    Get climbing(call, this: EntityId) -> bool { Ok(call.host.world.walker(this)?.is_climbing) }

    /// In 2D: whether a character jumped in the last tick, at once or from its buffer.
    Get jumped(call, this: EntityId) -> bool { Ok(call.host.world.walker(this)?.has_jumped) }

    /// In 2D: how fast a character was falling, if it landed in the last tick.
    Get landing_speed(call, this: EntityId) -> Option<f64> { Ok(call.host.world.walker(this)?.landing_speed) }

    /// In 2D: −1 or 1 if a wall on its left or right stopped a character in the last tick, and else 0.
    Get wall(call, this: EntityId) -> f64 { Ok(call.host.world.walker(this)?.wall) }

    /// In 2D: the entity that a character stands on. It is `nil` on tiles, and in the air.
    Get floor(call, this: EntityId) -> Option<EntityId> {
        Ok(call.host.world.walker(this)?.floor_entity().filter(|own| call.host.world.exists(*own)))
    }
}
