//! Casts that meet things where a player saw them, which over a network is a little in the past.

use std::collections::VecDeque;
use std::sync::Arc;

use glam::{DQuat, DVec3};
use karst_mem::Scratch;

use crate::entity::{Appearance, Motion};
use crate::{Cast, EntityId, Hit, Identity, PlayerId, Probed, SpaceId, TERRAIN_LAYER, World};

/// The furthest back that a cast can look.
pub const MOST_LAG_TICKS: u64 = 60;

/// For each recent tick that moved an entity, where it was at the start of that.
#[derive(Default)]
struct Trail(VecDeque<(u64, DVec3, DQuat)>);

impl Trail {
    fn at(&self, tick: u64) -> Option<(DVec3, DQuat)> {
        self.0.get(self.0.partition_point(|own| own.0 < tick)).map(|own| (own.1, own.2))
    }
}

impl World {
    /// At the end of a tick. Only a game with remote players needs it.
    pub(crate) fn extend_trails(&mut self) {
        if self.is_correcting || !self.players.values().any(|own| own.is_remote) {
            return;
        }
        let tick = self.tick;
        let bare = self.entities.query_mut::<(&EntityId, &Motion)>().without::<&Trail>().into_iter();
        for id in Scratch::from_iter(bare.filter(|(_, own)| own.is_moving(tick + 1)).map(|(id, _)| *id)) {
            self.add(id, Trail::default());
        }
        for (motion, Trail(trail)) in self.entities.query_mut::<(&Motion, &mut Trail)>() {
            let [before, _] = motion.ends();
            // A correction may move a mirror's count back.
            while trail.pop_back_if(|own| own.0 >= tick).is_some() {}
            trail.extend(motion.is_moving(tick + 1).then_some((tick, before.position, before.rotation)));
            while trail.pop_front_if(|own| own.0 + MOST_LAG_TICKS < tick).is_some() {}
        }
    }

    /// What the player moves themselves stays where it is, since that is where they see it.
    pub fn cast_as_seen(&self, space: SpaceId, cast: &Cast, player: PlayerId) -> Option<Hit> {
        let lag = self.players.get(&player).map_or(0.0, |own| own.input.value(crate::LAG));
        if lag <= 0.0 || (self.is_mirror && !self.is_correcting) {
            return self.cast(space, cast);
        }
        // A mirror that runs a tick again has its trails from the first time.
        let lag = if self.is_mirror { 0.0 } else { lag };
        let (then, subject) =
            ((self.tick as f64 - lag.min(MOST_LAG_TICKS as f64)).max(0.0), self.subject_of(player));
        let is_theirs = |id: EntityId| {
            let top = self.forebear(id);
            self.identity(top)
                .is_ok_and(|own| own.owner.map_or(Some(top) == subject, |owner| owner == player))
        };
        let mut moved = Scratch::new();
        type Parts<'a> = (&'a EntityId, &'a Arc<Identity>, &'a Motion, &'a Trail, Option<&'a Appearance>);
        for (&id, identity, Motion { pose, .. }, trail, look) in &mut self.entities.query::<Parts>() {
            let Some(first) = trail.at(then as u64).filter(|_| identity.space == space && !is_theirs(id))
            else {
                continue;
            };
            let second = trail.at(then as u64 + 1).unwrap_or((pose.position, pose.rotation));
            let is_upright = self.as_character(id).is_some() || self.as_walker(id).is_some();
            let turn = if is_upright {
                DQuat::IDENTITY
            } else {
                pose.rotation * first.1.slerp(second.1, then.fract()).inverse()
            };
            let (was, drawn) = (first.0.lerp(second.0, then.fract()), look.filter(|_| !is_upright));
            let reach_m =
                drawn.map(|own| self.models.bounds(own.model)).map(|own| own.min.abs().max(own.max.abs()));
            let reach_m = reach_m.zip(drawn).map(|(own, look)| (own * look.fit * pose.scale).length());
            let reach_m = reach_m.or(self.as_character(id).map(|own| own.size_m(pose.scale).1 as f32));
            let along_m = (was - cast.probed.at).dot(cast.direction).clamp(0.0, cast.distance_m);
            let gap_m = was.distance(cast.probed.at + cast.direction * along_m) as f32;
            let is_wide = reach_m.is_some_and(|own| gap_m > 4.0 + 2.0 * own) && cast.probed.shape.is_none();
            moved.push((id, (!is_wide).then_some((was, pose.position, turn))));
        }
        moved.sort_unstable_by_key(|own| own.0);
        let mut nearest =
            self.cast_among(space, cast, &|id| moved.binary_search_by_key(&id, |own| own.0).is_err());
        // Each stays where it is, and the cast is carried along with it.
        for (id, (was, is, turn)) in moved.iter().filter_map(|(id, own)| Some((*id, (*own)?))) {
            let probed = Probed {
                at: is + turn * (cast.probed.at - was),
                shape: cast.probed.shape.map(|(kind, size_m, own)| (kind, size_m, turn * own)),
                layers: cast.probed.layers & !TERRAIN_LAYER,
                ..cast.probed
            };
            let distance_m = nearest.map_or(cast.distance_m, |own| own.distance_m);
            let found = self.cast_among(
                space,
                &Cast { probed, direction: turn * cast.direction, distance_m },
                &|own| own == id,
            );
            let back = |hit: Hit| Hit {
                position: was + turn.inverse() * (hit.position - is),
                normal: turn.inverse() * hit.normal,
                ..hit
            };
            nearest = found.map(back).or(nearest);
        }
        nearest
    }
}
