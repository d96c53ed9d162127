//! Copies of Rapier's own state, with which a restored game goes on bit for bit.

use std::sync::Arc;

use karst_core::terrain::ChunkKey;
use rapier3d_f64::prelude::{PhysicsWorld, SharedShape};
use serde::{Deserialize, Serialize};

use super::joints::Link;
use super::ragdoll::Limbs;
use super::{Body, GROUND, Physics, Ragdoll, entity_of};
use crate::entity::Appearance;
use crate::{BodyKind, EntityId, Identity, World};

/// Saved bytes are used only by a Karst with the same tag. Change it with Rapier's version, or with `Physics`.
pub const PHYSICS_VERSION: &str = "rapier 0.36.1, layout 3";

/// One for each space.
#[derive(Clone, Serialize, Deserialize)]
pub struct PhysicsImage(Vec<Physics>);

/// A shape that the game's files give again.
#[derive(Clone, Copy, Serialize, Deserialize)]
enum Origin {
    Ground(usize, ChunkKey),
    Entity(EntityId),
    Blocks(usize, super::blocks::PatchKey),
}

/// The image's bytes without those of large shapes, which are most of them.
#[derive(Serialize, Deserialize)]
struct Saved {
    rest: Vec<u8>,
    /// Where each was cut out of `rest`.
    cuts: Vec<(usize, Origin)>,
    /// Of the whole. It differs if a model has changed since.
    checksum: u64,
}

impl Clone for Physics {
    fn clone(&self) -> Self {
        let own = &self.rapier;
        let rapier = PhysicsWorld {
            gravity: own.gravity,
            integration_parameters: own.integration_parameters,
            islands: own.islands.clone(),
            broad_phase: own.broad_phase.clone(),
            narrow_phase: own.narrow_phase.clone(),
            bodies: own.bodies.clone(),
            colliders: own.colliders.clone(),
            impulse_joints: own.impulse_joints.clone(),
            ..PhysicsWorld::default()
        };
        Self {
            rapier,
            ground: self.ground.clone(),
            blocks: self.blocks.clone(),
            touches: self.touches.clone(),
            flat: self.flat.clone(),
            model_shapes: self.model_shapes.clone(),
        }
    }
}

impl PhysicsImage {
    /// Roughly, from the sizes of Rapier's own types.
    pub fn bytes(&self) -> usize {
        let bytes = |Physics { rapier, flat, .. }: &Physics| {
            flat.as_ref().map_or(0, |flat| flat.bytes())
                + 900 * rapier.bodies.len()
                + 600 * rapier.colliders.len()
                + 1_600 * rapier.narrow_phase.contact_pairs().count()
        };
        self.0.iter().map(bytes).sum()
    }
}

fn encoded(value: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(value).expect("Rapier's types have known lengths")
}

impl World {
    pub fn physics_image(&self) -> PhysicsImage {
        PhysicsImage(self.spaces.iter().map(|space| space.physics.clone()).collect())
    }

    /// For a save. It holds no terrain and no model.
    pub fn physics_bytes(&self) -> Vec<u8> {
        let whole = encoded(&self.spaces.iter().map(|space| &space.physics).collect::<Vec<_>>());
        let (mut saved, mut from) =
            (Saved { rest: Vec::new(), cuts: Vec::new(), checksum: xxhash_rust::xxh3::xxh3_64(&whole) }, 0);
        for (index, physics) in self.spaces.iter().map(|space| &space.physics).enumerate() {
            let chunks: rustc_hash::FxHashMap<_, _> = physics
                .ground
                .placed
                .iter()
                .map(|(key, colliders)| (colliders[0], Origin::Ground(index, *key)))
                .chain(
                    physics
                        .blocks
                        .placed
                        .iter()
                        .filter_map(|(key, own)| Some(((*own)?, Origin::Blocks(index, *key)))),
                )
                .collect();
            for (handle, collider) in physics.rapier.colliders.iter() {
                let is_large = collider.shape().as_trimesh().is_some()
                    || collider.shape().as_convex_polyhedron().is_some();
                let origin = match chunks.get(&handle) {
                    Some(origin) => *origin,
                    None if is_large && self.copy_of::<Body>(entity_of(collider)).is_some() => {
                        Origin::Entity(entity_of(collider))
                    }
                    None => continue,
                };
                let shape = encoded(collider.shared_shape());
                if let Some(skipped) = memchr::memmem::find(&whole[from..], &shape) {
                    saved.rest.extend_from_slice(&whole[from..][..skipped]);
                    saved.cuts.push((saved.rest.len(), origin));
                    from += skipped + shape.len();
                }
            }
        }
        saved.rest.extend_from_slice(&whole[from..]);
        encoded(&saved)
    }

    /// `None` if the bytes do not fit this world.
    pub(crate) fn read_physics(&mut self, bytes: &[u8]) -> Option<PhysicsImage> {
        const MAX_BYTES: usize = 2 << 30;
        let (saved, mut whole, mut from) = (postcard::from_bytes::<Saved>(bytes).ok()?, Vec::new(), 0);
        for (end, origin) in saved.cuts {
            whole.extend_from_slice(
                saved.rest.get(std::mem::replace(&mut from, end)..end).filter(|_| whole.len() < MAX_BYTES)?,
            );
            whole.extend(encoded(&self.shape_from(origin)?));
        }
        whole.extend_from_slice(saved.rest.get(from..)?);
        let image: PhysicsImage = (xxhash_rust::xxh3::xxh3_64(&whole) == saved.checksum)
            .then(|| postcard::from_bytes(&whole).ok())??;
        // Rapier trusts its own indices, so bytes from outside must first survive a step.
        let mut trial = image.clone();
        karst_core::caught(|| {
            trial.0.iter_mut().for_each(|physics| {
                physics.rapier.step();
                physics.flat.iter_mut().for_each(|flat| flat.try_out());
            })
        })
        .map(|()| image)
    }

    fn shape_from(&mut self, origin: Origin) -> Option<SharedShape> {
        match origin {
            Origin::Ground(space, key) => {
                let space = self.spaces.get(space).filter(|_| key.lod == 0)?;
                Some(space.physics.ground.shapes(space.scenery()?, key)[0].shape.clone())
            }
            Origin::Blocks(space, key) => {
                let physics = &self
                    .spaces
                    .get(space)
                    .filter(|_| key.iter().all(|own| own.unsigned_abs() < 1 << 26))?
                    .physics;
                Some(physics.blocks.shape(&self.blocks(crate::SpaceId(space as u32))?, key)?.shape)
            }
            Origin::Entity(id) => {
                let scale = self.pose(id).ok()?.scale;
                if let Some(triangles) = self.level_triangles(id) {
                    return super::colliders::level_shape(triangles, scale);
                }
                let (identity, look) = self
                    .entities
                    .query_one_mut::<(&Arc<Identity>, Option<&Appearance>)>(self.handles[&id])
                    .ok()?;
                Some(
                    self.spaces[identity.space.0 as usize]
                        .physics
                        .model_shapes
                        .collider(identity, look, scale, &self.models)
                        .shape,
                )
            }
        }
    }

    /// Hands each body and joint to its entity. Returns whether they fit; if not, nothing has changed.
    pub(crate) fn use_physics(&mut self, image: PhysicsImage) -> bool {
        let owner = |data: u128| (EntityId(data as u64), (data >> 64) as usize);
        let mut bodies: Vec<_> = image
            .0
            .iter()
            .flat_map(|physics| physics.rapier.bodies.iter())
            .map(|(handle, body)| (owner(body.user_data), handle))
            .collect();
        bodies.sort_by_key(|(owner, _)| *owner);
        let has_body = |id: &EntityId| {
            bodies.binary_search_by_key(id, |((id, _), _)| *id).is_ok()
                || image.0.iter().any(|physics| physics.has_flat_body(*id))
        };
        let moves = |id: &EntityId| {
            self.identity(*id).is_ok_and(|identity| identity.physique.body != BodyKind::Static)
        };
        let is_owned = |((id, limb), _): &((EntityId, usize), _)| {
            self.entity(*id).is_ok_and(|entity| entity.has::<Ragdoll>() == (*limb > 0))
        };
        if image.0.len() != self.spaces.len()
            || image.0.iter().zip(&self.spaces).any(|(physics, space)| {
                physics.flat.as_ref().map(|flat| flat.fits(self)) != space.flat.as_ref().map(|_| true)
            })
            || !bodies.iter().all(is_owned)
            || !self.ids().iter().filter(|id| moves(id)).all(has_body)
        {
            return false;
        }
        for same in bodies.chunk_by(|a, b| a.0.0 == b.0.0) {
            match same[0] {
                ((id, 0), body) => self.add(id, Body(body)),
                ((id, _), _) => self.add(id, Limbs(same.iter().map(|(_, body)| *body).collect())),
            }
        }
        for (index, physics) in image.0.into_iter().enumerate() {
            for (handle, joint) in physics.rapier.impulse_joints.iter() {
                let id = owner(joint.data.user_data).0;
                if id != GROUND && self.exists(id) {
                    self.add(id, Link(handle));
                }
            }
            self.spaces[index].physics = physics;
        }
        true
    }
}
