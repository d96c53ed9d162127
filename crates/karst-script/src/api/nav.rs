//! Paths, and entities that follow them.

use karst_core::{Error, Result};
use karst_sim::nav::{Agent, Goal};
use karst_sim::{EntityId, SpaceId};

use crate::convert::{Count, Distance, FromScript, Length, Position, Slope, Speed, Typed, expected};
use crate::declare::{Call, declare, options};
use crate::host::Phase;
use crate::raw::Val;
use crate::watchdog::spend_steps;

impl Typed for Goal {
    fn luau_type() -> String {
        "Position | Entity".to_owned()
    }
}

impl FromScript for Goal {
    fn from_script(value: Val) -> Result<Self> {
        match value {
            Val::Position(place) => Ok(Self::Place(place)),
            Val::Entity(id) => Ok(Self::Entity(id)),
            other => Err(expected("a position or an entity", &other)),
        }
    }
}

pub(super) fn place_of(call: &Call, goal: Goal) -> Result<glam::DVec3> {
    match goal {
        Goal::Place(place) => Ok(place),
        Goal::Entity(id) => call.host.world.pose(id).map(|pose| pose.position),
    }
}

macro_rules! travellers {
    ($($name:ident { $($(#[doc = $doc:literal])+ $field:ident: $type:ty,)+ })+) => {$(
        options! {
            struct $name {
                $($(#[doc = $doc])+ $field: $type,)+
                /// A character's own by default, or else 0.3.
                radius_m: Option<Length>,
                /// A character's own by default, or else 1.8.
                height_m: Option<Length>,
                /// The highest step up: by default 1 on blocks and tiles, and else 0.4.
                climb_m: Option<Distance>,
                /// On blocks and tiles: the longest fall. 3 by default.
                drop_m: Option<Distance>,
                /// On blocks and tiles: the widest gap that it jumps. 0 by default.
                leap_m: Option<Distance>,
                /// On terrain and levels. 45 by default.
                max_slope_deg: Option<Slope>,
                /// It needs no floor. By default that is so in 2D, but for platformer characters.
                flies: Option<bool>,
                /// On blocks: whether it crosses deep liquids. Only characters that swim do by default.
                swims: Option<bool>,
                /// The cells that a search tries before it gives up, where a tile of the mesh is 100. 20,000 by default, and at most 500,000.
                max_tries: Option<Count>,
            }
        }

        impl $name {
            fn agent(&self, call: &Call, space: SpaceId, id: Option<EntityId>) -> Agent {
                let usual = call.host.world.usual_agent(space, id);
                Agent {
                    radius_m: self.radius_m.as_ref().map_or(usual.radius_m, |own| own.0),
                    height_m: self.height_m.as_ref().map_or(usual.height_m, |own| own.0),
                    climb_m: self.climb_m.as_ref().map(|own| own.0),
                    drop_m: self.drop_m.as_ref().map_or(usual.drop_m, |own| own.0),
                    leap_m: self.leap_m.as_ref().map_or(usual.leap_m, |own| own.0),
                    max_slope_deg: self.max_slope_deg.as_ref().map_or(usual.max_slope_deg, |own| own.0),
                    flies: self.flies.unwrap_or(usual.flies),
                    swims: self.swims.unwrap_or(usual.swims),
                    max_tries: self.max_tries.as_ref().map_or(usual.max_tries, |own| (own.0 as usize).min(500_000)),
                }
            }
        }
    )+};
}

travellers! {
    PathOptions {
        /// Where its feet are, or an entity, whose size it then takes.
        from: Goal,
        /// Where it wants them.
        to: Goal,
    }
    JourneyOptions {
        /// A place, or an entity to catch up with.
        to: Goal,
        /// In metres a second.
        speed: Speed,
        /// It has arrived when it is this near. By default it goes all the way to a place, and up to an entity.
        within_m: Option<Distance>,
    }
}

options! {
    record PathStep {
        /// Where its feet go, in a straight line from the last.
        at: Position,
        /// Whether it has to jump or climb a ledge to get there.
        jumps: bool,
    }
}

options! {
    record NavPath {
        /// It is empty if the start is nowhere near a place to stand.
        steps: Vec<PathStep>,
        /// Otherwise it ends as near as it could get.
        complete: bool,
        /// The search gave up, so there may be a way all the same. `max_tries` lets it go on.
        gave_up: bool,
        /// Of all its steps.
        length_m: f64,
    }
}

declare! {
    /// [Finding the way](navigation.md) over blocks, tiles, terrain and levels.
    nav = "nav";

    /// A short way from one place to another, through the world as it is now.
    Reads path(call, options: PathOptions) -> NavPath {
        let (ends, id) = ([place_of(call, options.from)?, place_of(call, options.to)?], if let Goal::Entity(id) = options.from { Some(id) } else { None });
        let space = id.map_or(Ok(call.space_id()), |id| call.host.world.identity(id).map(|own| own.space))?;
        (call.host.phase == Phase::Playing).then(|| call.host.world.reach_levels_between(space, ends)).transpose()?;
        let route = call.host.world.find_path(space, &options.agent(call, space, id), ends);
        spend_steps(1_000 + 20 * route.work);
        let points = || route.steps.iter().map(|own| own.at);
        Ok(NavPath {
            length_m: [ends[0]].into_iter().chain(points()).zip(points()).map(|(a, b)| a.distance(b)).sum::<f64>() + 0.0,
            steps: route.steps.iter().map(|own| PathStep { at: Position(own.at), jumps: own.is_jump }).collect(),
            complete: route.is_complete,
            gave_up: route.is_cut_short,
        })
    }

    /// Steers an entity there, in place of wherever it was going. It ends with the event `arrived` or `blocked`.
    Changes go(call, entity: EntityId, options: JourneyOptions) -> () {
        place_of(call, options.to)?;
        let (world, space) = (&call.host.world, call.host.world.identity(entity)?.space);
        if world.attachment(entity)?.is_some() || world.identity(entity)?.physique.body == karst_sim::BodyKind::Dynamic {
            return Err(Error::new("it is a child or a dynamic body, which others move").remedy("send a character, or follow `nav.path` with forces"));
        }
        let agent = options.agent(call, space, Some(entity));
        let beside_m = if let Goal::Entity(other) = options.to { agent.radius_m + world.usual_agent(space, Some(other)).radius_m + 0.3 } else { 0.0 };
        call.host.world.begin_journey(entity, options.to, agent, options.speed.0.max(0.001), options.within_m.map_or(beside_m, |own| own.0))
    }

    /// Ends its journey, if it is on one, with no event.
    Changes stop(call, entity: EntityId) -> () {
        call.host.world.end_journey(entity)
    }

    /// Whether it is on a journey.
    Reads is_going(call, entity: EntityId) -> bool {
        Ok(call.host.world.is_on_a_journey(entity))
    }
}
