//! Entities that play clips.

use std::sync::Arc;

use glam::{DQuat, DVec3, Mat3, Vec3};
use karst_core::rig::{Posed, Rig};
use karst_core::{Error, Result};

use crate::animator::{Animator, Playing, Source};
use crate::entity::Appearance;
use crate::family::within_world;
use crate::physics::Ragdoll;
use crate::{EntityId, World};

const MAX_TRACKS: usize = 32;

impl World {
    /// A clip that is playing already goes on, unless it `restarts`.
    pub fn play(&mut self, id: EntityId, playing: Playing, blends: bool, restarts: bool) -> Result<()> {
        let rig = self.rig(id)?;
        let handle = self.handles[&id];
        if self.entities.get::<&Animator>(handle).is_err() {
            self.entities
                .insert_one(handle, Animator::new(Arc::clone(&rig)))
                .expect("the entity was just looked up");
        }
        let mut animator = self.entities.get::<&mut Animator>(handle).expect("it was just made");
        if animator.adjust(&playing, blends, restarts) {
            return Ok(());
        }
        if animator.track_count() >= MAX_TRACKS {
            return Err(Error::new(format!("it is already playing or fading {MAX_TRACKS} clips"))
                .remedy("do not restart a clip in every tick"));
        }
        drop(animator);
        let source = self.source(&rig, &playing)?;
        let mut animator = self.entities.get::<&mut Animator>(handle).expect("it was just made");
        self.unshown.poses.insert(id);
        animator.start(playing, source);
        Ok(())
    }

    pub(crate) fn source(&mut self, rig: &Arc<Rig>, playing: &Playing) -> Result<Source> {
        let clips = match &playing.from {
            Some(path) => self.models.file(path, false).and_then(|model| rig_of(self.models.get(model)))?,
            None => Arc::clone(rig),
        };
        let clip =
            clips.clips.iter().position(|clip| clip.name == playing.clip).ok_or_else(|| {
                match clips.clips.len() {
                    0 => Error::new("the model has no clips").remedy("name a `file` that has them"),
                    _ => Error::unknown(
                        "clip",
                        &playing.clip,
                        clips.clips.iter().map(|clip| clip.name.as_str()),
                    ),
                }
            })?;
        let top = playing.bone.as_deref().map(|bone| bone_named(rig, bone)).transpose()?;

        let target = |node: usize| {
            if Arc::ptr_eq(rig, &clips) { Some(node) } else { rig.node_named(&clips.nodes[node].name) }
        };
        let targets: Vec<_> = clips.clips[clip].channels.iter().map(|channel| target(channel.node)).collect();
        if !targets.is_empty() && targets.iter().all(Option::is_none) {
            return Err(Error::new("none of the clip's bones is in this model")
                .remedy("give the bones of both files the same names"));
        }
        let mut mask: Vec<bool> = Vec::new();
        for (index, node) in rig.nodes.iter().enumerate().filter(|_| top.is_some()) {
            mask.push(top == Some(index) || node.parent.is_some_and(|parent| mask[parent]));
        }
        let targets =
            targets.into_iter().map(|node| node.filter(|node| mask.get(*node) != Some(&false))).collect();
        Ok(Source { rig: clips, clip, targets })
    }

    /// `None` if the entity has never played a clip.
    pub fn animator(&self, id: EntityId) -> Result<Option<hecs::RefMut<'_, Animator>>> {
        Ok(self.entity(id)?.get::<&mut Animator>())
    }

    pub fn rig(&self, id: EntityId) -> Result<Arc<Rig>> {
        let model = self.entity(id)?.get::<&Appearance>().map(|look| look.model);
        rig_of(self.models.get(model.ok_or_else(|| Error::new(format!("entity {} has no model", id.0)))?))
    }

    /// `progress` of the way through the last tick. `None` if it is at rest.
    pub(crate) fn posed(&self, id: EntityId, progress: f64) -> Option<Posed> {
        let entity = self.entity(id).ok()?;
        let Some(ragdoll) = entity.get::<&Ragdoll>() else {
            return Some(entity.get::<&Animator>()?.pose(progress));
        };
        let pose = entity.get::<&crate::entity::Motion>()?.between_ticks(self.tick, progress);
        Some(ragdoll.posed(pose, entity.get::<&Appearance>()?.fit, progress))
    }

    /// Where a bone is in the world, or with `None` the entity itself.
    pub fn bone(&self, id: EntityId, bone: Option<&str>) -> Result<(DVec3, DQuat)> {
        let pose = self.pose(id)?;
        let Some(bone) = bone else { return Ok((pose.position, pose.rotation)) };
        let rig = self.rig(id)?;
        let Posed { model_from_node, .. } =
            self.posed(id, 1.0).unwrap_or_else(|| rig.resolve(rig.rest_pose()));
        let (local, scale) =
            (model_from_node[bone_named(&rig, bone)?], pose.scale * self.part::<Appearance>(id)?.fit);
        // A bone's scale and mirroring stay out of the turn.
        let back = Vec3::from(local.z_axis).normalize_or(Vec3::Z);
        let right = Vec3::from(local.y_axis).cross(back).normalize_or(back.any_orthonormal_vector());
        let turn = DQuat::from_mat3(&Mat3::from_cols(right, back.cross(right), back).as_dmat3());
        let offset = Some(Vec3::from(local.translation) * scale)
            .filter(|offset| offset.is_finite())
            .unwrap_or_default();
        Ok((pose.position + pose.rotation * offset.as_dvec3(), (pose.rotation * turn).normalize()))
    }

    /// Before physics, which carries out root motion.
    pub(crate) fn step_animators(&mut self, step_s: f64) {
        let animators = self
            .entities
            .query_mut::<(
                &EntityId,
                &mut Animator,
                &Appearance,
                &Arc<crate::Identity>,
                hecs::Satisfies<&crate::sharing::Remote>,
            )>()
            .into_iter();
        let runs = |own: &crate::Identity| !self.spaces[own.space.0 as usize].is_still;
        let mut moves: Vec<(EntityId, Vec3)> = Vec::new();
        for (id, animator, look, _, is_remote) in animators.filter(|(_, animator, _, own, is_remote)| {
            animator.track_count() > 0 && runs(own) && !(*is_remote && self.is_correcting)
        }) {
            moves.extend(
                Some((*id, animator.advance(step_s) * look.fit))
                    .filter(|(_, moved)| *moved != Vec3::ZERO && moved.is_finite() && !is_remote),
            );
            self.unshown.poses.extend(animator.is_moving().then_some(*id));
        }
        moves.sort_by_key(|(id, _)| *id);
        for (id, moved) in moves {
            let pose = self.pose(id).expect("it was just listed");
            let moved = (pose.rotation * (moved * pose.scale).as_dvec3()).clamp_length_max(100.0);
            if self.as_character(id).map(|mut character| character.walk(moved / step_s)).is_none() {
                self.set_pose(id, |pose| pose.position = within_world(pose.position + moved))
                    .expect("it was just listed");
            }
        }
    }
}

fn rig_of(model: &karst_core::model::Model) -> Result<Arc<Rig>> {
    model.rig.clone().ok_or_else(|| {
        Error::new(format!("`{}` has no bones or clips", model.name))
            .remedy("export it with its skin and animations")
    })
}

fn bone_named(rig: &Rig, name: &str) -> Result<usize> {
    rig.node_named(name)
        .ok_or_else(|| Error::unknown("bone", name, rig.nodes.iter().map(|node| node.name.as_str())))
}
