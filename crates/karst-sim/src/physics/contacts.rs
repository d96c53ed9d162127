//! Which entities touch, and the moments at which they begin and cease to.

use std::collections::BTreeSet;

use glam::DVec3;
use rapier3d_f64::prelude::{
    Collider, ColliderSet, CollisionEvent, ContactPair, EventHandler, PairFilterContext, PhysicsHooks,
    PhysicsWorld, RigidBody, RigidBodySet, SoftBodySet, SoftBodyTearEvent, SolverFlags,
};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{GROUND, entity_of, family_of, from_rapier};
use crate::EntityId;

/// The later entity first, so that the ground is always second.
type Pair = (EntityId, EntityId);

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Contact {
    pub entity: EntityId,
    /// `None` for the terrain, and what is scattered on it.
    pub other: Option<EntityId>,
    /// `None` when it ends.
    pub blow: Option<Blow>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Blow {
    pub position: DVec3,
    /// Toward the first entity.
    pub normal: DVec3,
    /// In N·s.
    pub impulse: f64,
}

/// Many pairs of colliders can make one contact, as where a box lies across two chunks.
#[derive(Default, Clone, Serialize, Deserialize)]
pub(crate) struct Touches {
    /// Those that the game has been told of.
    pub reported: BTreeSet<Pair>,
    colliders: FxHashMap<[(u32, u32); 2], Pair>,
    counts: FxHashMap<Pair, u32>,
    /// What characters touched in the last step. They look anew in each.
    felt_before: Vec<Pair>,
    /// In this step: each pair that may have changed, with a blow if it was struck, and whether it is felt.
    #[serde(skip)]
    news: Vec<(Pair, Option<Blow>, bool)>,
}

impl Touches {
    pub(super) fn step(&mut self, rapier: &mut PhysicsWorld) {
        let heard = Heard(std::sync::Mutex::new(self));
        rapier.step_with_events(&Families, &heard);
    }

    /// A character or a bullet touches something now.
    pub(super) fn feel(&mut self, entity: EntityId, other: EntityId, blow: Blow) {
        let (pair, blow) = ordered(entity, other, blow);
        self.news.push((pair, Some(blow), true));
    }

    /// After physics has been built anew, these count as touching until a step shows otherwise.
    pub fn assume(&mut self, touching: &BTreeSet<Pair>) {
        self.reported.clone_from(touching);
        self.felt_before = touching.iter().copied().collect();
    }

    pub fn of(&self, id: EntityId) -> impl Iterator<Item = EntityId> {
        let other = move |&(first, second): &Pair| {
            (first == id).then_some(second).or((second == id).then_some(first))
        };
        self.reported.range((id, GROUND)..).filter_map(other).filter(|other| *other != GROUND)
    }

    pub(super) fn report(&mut self, contacts: &mut Vec<Contact>) {
        self.news.extend(self.felt_before.drain(..).map(|pair| (pair, None, false)));
        self.news.sort_by_key(|(pair, ..)| *pair);
        for same in self.news.chunk_by(|a, b| a.0 == b.0) {
            let (pair, is_felt) = (same[0].0, same.iter().any(|(.., is_felt)| *is_felt));
            let blow = same
                .iter()
                .filter_map(|(_, blow, _)| *blow)
                .reduce(|a, b| if b.impulse > a.impulse { b } else { a });
            let contact =
                |blow| Contact { entity: pair.0, other: Some(pair.1).filter(|other| *other != GROUND), blow };
            self.felt_before.extend(is_felt.then_some(pair));
            if blow.is_some() && self.reported.insert(pair) {
                contacts.push(contact(blow));
            }
            if !is_felt && !self.counts.contains_key(&pair) && self.reported.remove(&pair) {
                contacts.push(contact(None));
            }
        }
        self.news.clear();
    }

    /// Two colliders have begun or ceased to touch. `began` says whose they are, unless that is not for Rapier to tell.
    pub(super) fn note(
        &mut self,
        mut key: [(u32, u32); 2],
        has_stopped: bool,
        began: impl FnOnce() -> Option<(EntityId, EntityId, Blow)>,
    ) {
        key.sort_unstable();
        if has_stopped {
            let Some(pair) = self.colliders.remove(&key) else { return };
            if self.counts.get_mut(&pair).is_some_and(|count| std::mem::replace(count, *count - 1) == 1) {
                self.counts.remove(&pair);
            }
            return self.news.push((pair, None, false));
        }
        if let Some((first, second, blow)) = began().filter(|_| !self.colliders.contains_key(&key)) {
            let (pair, blow) = ordered(first, second, blow);
            self.colliders.insert(key, pair);
            *self.counts.entry(pair).or_default() += 1;
            self.news.push((pair, Some(blow), false));
        }
    }
}

fn ordered(first: EntityId, second: EntityId, blow: Blow) -> (Pair, Blow) {
    if first > second {
        ((first, second), blow)
    } else {
        ((second, first), Blow { normal: -blow.normal, ..blow })
    }
}

/// Rapier spreads a collision over the steps that follow it, so the impulse is worked out here from
/// the speeds at which the two meet.
fn blow(
    bodies: &RigidBodySet,
    colliders @ [first, second]: [&Collider; 2],
    pair: Option<&ContactPair>,
) -> Blow {
    let Some((manifold, contact)) = pair.and_then(ContactPair::find_deepest_contact) else {
        let visitor = if first.is_sensor() { second } else { first };
        let normal = (first.translation() - second.translation()).normalize_or_zero();
        return Blow {
            position: from_rapier(visitor.translation()),
            normal: from_rapier(normal),
            impulse: 0.0,
        };
    };
    let part = manifold.subshape_pos1().map_or(*first.position(), |part| first.position() * part);
    let (point, normal) = (part * contact.local_p1, -(part.rotation * manifold.local_n1));
    let [own, other] = colliders.map(|collider| collider.parent().map(|body| &bodies[body]));
    let velocity =
        |body: Option<&RigidBody>| body.map(|body| body.velocity_at_point(point)).unwrap_or_default();
    let give = |body: Option<&RigidBody>| {
        body.filter(|body| body.is_dynamic()).map_or(0.0, |body| 1.0 / body.mass())
    };
    let closing_speed = (velocity(other) - velocity(own)).dot(normal).max(0.0);
    // They overlap by now, and it is the slower whose surface is still where they met.
    let is_faster = velocity(own).length_squared() > velocity(other).length_squared();
    let point = if is_faster { point - normal * contact.dist } else { point };
    let impulse =
        closing_speed * (1.0 + first.restitution().max(second.restitution())) / (give(own) + give(other));
    Blow {
        position: from_rapier(point),
        normal: from_rapier(normal),
        impulse: if impulse.is_finite() { impulse } else { 0.0 },
    }
}

struct Heard<'a>(std::sync::Mutex<&'a mut Touches>);

impl EventHandler for Heard<'_> {
    fn handle_collision_event(
        &self,
        bodies: &RigidBodySet,
        colliders: &ColliderSet,
        event: CollisionEvent,
        pair: Option<&ContactPair>,
    ) {
        let handles = [event.collider1(), event.collider2()];
        let began = || {
            let both @ [first, second] = [colliders.get(handles[0])?, colliders.get(handles[1])?];
            // A character finds its own contacts.
            both.iter()
                .all(|own| !own.active_events().is_empty())
                .then(|| (entity_of(first), entity_of(second), blow(bodies, both, pair)))
        };
        self.0.lock().expect("a step has one thread").note(
            handles.map(|own| own.into_raw_parts()),
            event.stopped(),
            began,
        );
    }

    fn handle_contact_force_event(&self, _: f64, _: &RigidBodySet, _: &ColliderSet, _: &ContactPair, _: f64) {
    }

    fn handle_soft_body_tear_event(&self, _: &SoftBodySet, _: &SoftBodyTearEvent) {}
}

/// Lets a family's members, and a ragdoll's limbs, pass through each other.
struct Families;

impl PhysicsHooks for Families {
    fn modify_solver_contacts(&self, context: &mut rapier3d_f64::prelude::ContactModificationContext) {
        super::blocks::drop_rim_contacts(context);
        super::seams::drop_false_contacts(context);
    }

    fn filter_contact_pair(&self, pair: &PairFilterContext) -> Option<SolverFlags> {
        self.filter_intersection_pair(pair).then(SolverFlags::default)
    }

    fn filter_intersection_pair(&self, pair: &PairFilterContext) -> bool {
        family_of(&pair.colliders[pair.collider1]) != family_of(&pair.colliders[pair.collider2])
    }
}
