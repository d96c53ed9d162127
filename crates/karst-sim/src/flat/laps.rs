//! Spaces that wrap round. Entities keep within half a lap of the camera, so the join is always on the far side.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DVec2, DVec3};
use karst_core::Result;

use super::Sprite;
use crate::entity::Motion;
use crate::{Attachment, EntityId, Identity, Joint, Platform, SpaceId, World};

/// Entities with less than this between them are moved together.
const COMPANY_M: f64 = 4.0;
/// The longest chain of joints that is kept whole.
const MOST_LINKS: usize = 256;

/// The copy of `place` that is nearest to `other`.
pub(crate) fn nearest(place: DVec2, other: DVec2, around_m: Option<f64>) -> DVec2 {
    place.with_x(
        around_m.map_or(place.x, |around_m| place.x - ((place.x - other.x) / around_m).round() * around_m),
    )
}

impl World {
    pub fn around_m(&self, space: SpaceId) -> Option<f64> {
        self.space(space).flat.as_ref()?.canvas.around_m
    }

    pub fn nearest_copy(&self, space: SpaceId, place: DVec3, other: DVec3) -> DVec3 {
        nearest(place.truncate(), other.truncate(), self.around_m(space)).extend(place.z)
    }

    pub(crate) fn keep_within_a_lap(&mut self, space: SpaceId) -> Result<()> {
        let Some(around_m) = self.around_m(space).filter(|_| !self.space(space).is_still && !self.is_mirror)
        else {
            return Ok(());
        };
        let mut laps = self.laps_astray(space, around_m);
        if laps.values().all(|own| *own == 0.0) {
            return Ok(());
        }
        let joints: Vec<(EntityId, Joint)> =
            self.ids_with::<Joint>().into_iter().filter_map(|id| Some((id, self.copy_of(id)?))).collect();
        for _ in 0..MOST_LINKS {
            // What is joined goes only if all of it does.
            let mut has_changed = false;
            for ends in joints
                .iter()
                .filter_map(|(_, joint)| Some([joint.entity, joint.to?].map(|end| self.forebear(end))))
            {
                if laps.get(&ends[0]).unwrap_or(&0.0) != laps.get(&ends[1]).unwrap_or(&0.0) {
                    laps.extend(ends.map(|end| (end, 0.0)));
                    has_changed = true;
                }
            }
            if !has_changed {
                break;
            }
        }
        laps.retain(|_, own| *own != 0.0);
        for (&id, laps) in &laps {
            let shift = DVec3::X * laps * around_m;
            self.move_to(id, |pose| pose.position = crate::family::within_world(pose.position + shift))?;
            self.entity(id)?.get::<&mut Platform>().iter_mut().for_each(|own| own.shift(shift.truncate()));
            self.bring_children(id);
            self.with_dependents(id).into_iter().for_each(|member| self.cut_motion(member));
        }
        for (id, mut joint) in joints.into_iter().filter(|(_, joint)| joint.to.is_none()) {
            let Some(laps) = laps.get(&self.forebear(joint.entity)) else { continue };
            joint.frames[1].0.x += laps * around_m;
            self.add(id, joint);
            self.link(id);
        }
        Ok(())
    }

    /// For each entity on the far half, the laps that take it and its company nearest to the camera.
    fn laps_astray(&self, space: SpaceId, around_m: f64) -> BTreeMap<EntityId, f64> {
        let watchers = self
            .players
            .values()
            .map(|player| &player.camera)
            .chain(self.players.values().flat_map(|player| player.parked.values()));
        let anchor = watchers
            .into_iter()
            .find(|rig| rig.space == space)
            .map_or(0.0, |rig| self.aim(rig).unwrap_or(rig.flat.now.centre).x);
        let mut all = self
            .entities
            .query::<(&EntityId, &Arc<Identity>, &Motion, Option<&Sprite>)>()
            .without::<&Attachment>();
        let is_backdrop = |sprite: &Sprite| sprite.repeats[0] || sprite.parallax.x != 1.0;
        let mut far: karst_mem::Scratch<(EntityId, f64)> = (all.iter())
            .filter(|(_, identity, _, sprite)| identity.space == space && !sprite.is_some_and(is_backdrop))
            .map(|(id, _, motion, _)| (*id, motion.pose.position.x - anchor))
            .filter(|(_, offset)| offset.abs() > around_m / 4.0)
            .collect();
        if far.iter().all(|(_, offset)| offset.abs() <= around_m / 2.0) {
            return BTreeMap::new();
        }
        let along = |own: &(EntityId, f64)| own.1.rem_euclid(around_m);
        let reach_m = |own: &(EntityId, f64)| {
            f64::from(self.collider_size_m(own.0).x * self.pose(own.0).map_or(1.0, |pose| pose.scale.x.abs()))
                / 2.0
        };
        far.sort_by(|a, b| along(a).total_cmp(&along(b)).then(a.0.cmp(&b.0)));
        let mut laps = BTreeMap::new();
        for company in far.chunk_by(|a, b| along(b) - along(a) < reach_m(a) + reach_m(b) + COMPANY_M) {
            let [first, last] = [&company[0], &company[company.len() - 1]].map(along);
            for own in company {
                // A crowd that reaches far round has to be parted somewhere.
                let middle = if last - first > around_m / 4.0 { along(own) } else { first.midpoint(last) };
                laps.insert(
                    own.0,
                    ((along(own) - own.1) / around_m).round() - f64::from(middle > around_m / 2.0),
                );
            }
        }
        laps
    }
}
