//! Adding and removing spaces, moving between them, and the pace of those that nobody sees.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::DVec3;
use karst_core::{Error, Result, TICK_SECONDS, TICKS_PER_SECOND};
use karst_mem::Scratch;

use crate::flat::{Following, Subject};
use crate::{
    CameraMount, CameraRig, EntityId, Form, Identity, Joint, Platform, Player, PlayerId, Space, SpaceId,
    Unwatched, World,
};

pub(crate) const MAIN: &str = "main";
pub(crate) const MAX_SPACES: usize = 4_096;

impl Player {
    /// Their camera in a space, whether or not they are looking through it.
    pub fn rig(&self, space: SpaceId) -> CameraRig {
        self.rigs()
            .find(|rig| rig.space == space)
            .copied()
            .unwrap_or(CameraRig { space, ..CameraRig::default() })
    }

    pub fn rig_mut(&mut self, space: SpaceId) -> &mut CameraRig {
        let own = self.rig(space);
        if self.camera.space == space { &mut self.camera } else { self.parked.entry(space).or_insert(own) }
    }

    pub(crate) fn rigs(&self) -> impl Iterator<Item = &CameraRig> {
        [&self.camera].into_iter().chain(self.parked.values())
    }

    pub fn look_into(&mut self, space: SpaceId) {
        let new = self.rig(space);
        if space != self.camera.space {
            self.parked.remove(&space);
            self.parked.insert(self.camera.space, std::mem::replace(&mut self.camera, new));
            self.camera.flat.cut_to(new.flat.now.centre);
        }
    }
}

impl CameraRig {
    pub(crate) fn subject(&self) -> Option<EntityId> {
        match (self.flat.following, self.mount) {
            (Some(Following { subject: Subject::Entity(entity), .. }), _)
            | (_, CameraMount::Follow { entity, .. }) => Some(entity),
            _ => None,
        }
    }
}

impl World {
    pub fn spaces(&self) -> impl Iterator<Item = (SpaceId, &str)> {
        (0..).zip(&self.spaces).filter_map(|(number, space)| Some((SpaceId(number), space.name.as_deref()?)))
    }

    pub fn space_named(&self, name: &str) -> Result<SpaceId> {
        let found = self.spaces().find(|(_, own)| *own == name);
        found
            .map(|(id, _)| id)
            .ok_or_else(|| Error::unknown("space", name, self.spaces().map(|(_, own)| own)))
    }

    /// The one that the first player's camera is in.
    pub fn seen_space(&self) -> SpaceId {
        self.players.values().next().unwrap_or(&self.lobby).camera.space
    }

    pub fn is_watched(&self, space: SpaceId) -> bool {
        self.players.values().any(|player| player.camera.space == space)
    }

    pub fn add_space(&mut self, name: String, unwatched: Unwatched) -> Result<SpaceId> {
        if self.spaces().any(|(_, own)| own == name) {
            return Err(
                Error::new(format!("there is already a space `{name}`")).remedy("ask `spaces.exists` first")
            );
        }
        let free = self.spaces.iter().position(|space| space.name.is_none()).unwrap_or(self.spaces.len());
        if free == MAX_SPACES {
            return Err(Error::new(format!("there are already {MAX_SPACES} spaces"))
                .remedy("remove those that are far away"));
        }
        self.spaces.resize_with(self.spaces.len().max(free + 1), Space::default);
        self.spaces[free] = Space { name: Some(name), unwatched, ..Space::default() };
        Ok(SpaceId(free as u32))
    }

    /// In order of id.
    pub fn ids_in(&self, space: SpaceId) -> Vec<EntityId> {
        let mut all = self.entities.query::<(&EntityId, &Arc<Identity>)>();
        let mut ids: Vec<EntityId> =
            all.iter().filter(|(_, own)| own.space == space).map(|(id, _)| *id).collect();
        ids.sort_unstable();
        ids
    }

    /// For any but the first. Whoever is looking at it looks at that.
    pub fn remove_space(&mut self, space: SpaceId) -> Result<()> {
        for id in self.ids_in(space) {
            self.exists(id).then(|| self.despawn(id)).transpose()?;
        }
        for player in self.players.values_mut().chain([&mut self.lobby]) {
            (player.camera.space == space).then(|| player.look_into(SpaceId::default()));
            player.parked.remove(&space);
        }
        self.sounds
            .loops
            .retain(|_, sound| sound.space != space || !matches!(sound.place, crate::SoundPlace::At(_)));
        *self.space_mut(space) = Space::default();
        self.grids.forget_unused();
        Ok(())
    }

    /// Decides, for the tick that is beginning, which spaces' behaviours tick and by how much.
    pub fn pace_behaviours(&mut self) {
        for index in 0..self.spaces.len() {
            let (rate, runs) = (self.flow.rate(), self.runs(SpaceId(index as u32)));
            let space = &mut self.spaces[index];
            // Each has its own moment in the second, so that they do not all come at once.
            let is_due = runs || (self.tick + index as u64).is_multiple_of(TICKS_PER_SECOND.into());
            space.owed += if runs || space.unwatched == Unwatched::Idles { rate } else { 0.0 };
            space.behaviour_step_s = (is_due && rate > 0.0 && space.owed > 0.0)
                .then(|| std::mem::take(&mut space.owed) * TICK_SECONDS);
        }
    }

    pub(crate) fn runs(&self, id: SpaceId) -> bool {
        self.space(id).name.is_some() && (self.space(id).unwatched == Unwatched::Runs || self.is_watched(id))
    }

    /// Those in spaces that are not still, in order.
    pub(crate) fn running_with<T: hecs::Component>(&self) -> Scratch<EntityId> {
        let mut ids = self.ids_with::<T>();
        ids.retain(|id| {
            self.spaces.len() == 1 || self.identity(*id).is_ok_and(|own| !self.space(own.space).is_still)
        });
        ids
    }

    /// The joints that cannot go along, which whoever moves it despawns first.
    pub fn left_behind(&self, id: EntityId, to: SpaceId) -> Result<Vec<EntityId>> {
        let from = self.identity(id)?.space;
        if from == to {
            return Ok(Vec::new());
        }
        let all = self.with_dependents(id);
        let is_of_level = |id: &EntityId| {
            self.identity(*id).is_ok_and(|own| matches!(own.form, Some(Form::Level(..) | Form::Node(..))))
        };
        if self.is_flat(from) != self.is_flat(to) {
            Err(Error::new("one of the two spaces is 2D, and the other is not")
                .remedy("call `canvas.set` within the new one first, or spawn another entity there"))
        } else if self.attachment(id)?.is_some() || self.copy_of::<Joint>(id).is_some() {
            Err(Error::new("it is a child or a joint")
                .remedy("move what it hangs from, or set its `parent` to `nil`"))
        } else if all.iter().any(is_of_level) {
            Err(Error::new("a level and its nodes stay in their space").remedy("spawn it again in the other"))
        } else {
            let members: BTreeSet<EntityId> = all.iter().copied().collect();
            let stays = |joint: Joint| joint.to.is_none() || joint.ends().any(|end| !members.contains(&end));
            Ok(all.into_iter().filter(|id| self.copy_of::<Joint>(*id).is_some_and(stays)).collect())
        }
    }

    /// With its children, and the cameras that follow any of them.
    pub fn move_to_space(&mut self, id: EntityId, to: SpaceId, at: DVec3) -> Result<()> {
        self.left_behind(id, to)?.into_iter().try_for_each(|joint| self.despawn(joint))?;
        let (from, all, shift) =
            (self.identity(id)?.space, self.with_dependents(id), at - self.pose(id)?.position);
        if from == to {
            return self.set_pose(id, |pose| pose.position = at);
        }
        let velocities: Vec<_> = all.iter().map(|id| self.velocities(*id)).collect::<Result<_>>()?;
        for member in &all {
            let mut pose = self.pose(*member)?;
            pose.position =
                crate::family::within_world(if *member == id { at } else { pose.position + shift });
            self.leave_physics(*member, shift);
            let identity = Identity { space: to, ..Identity::clone(&*self.identity(*member)?) };
            self.add(*member, Arc::new(identity));
            self.entity(*member)?
                .get::<&mut Platform>()
                .iter_mut()
                .for_each(|own| own.shift(shift.truncate()));
            self.record_move(*member, pose);
            self.cut_motion(*member);
            self.unshown.remove_entity(*member);
            self.unshown.poses.insert(*member);
            self.show_again(*member);
        }
        all.iter().zip(velocities).for_each(|(member, velocities)| self.add_body(*member, velocities));
        all.iter().for_each(|member| self.link(*member));
        for player in self.players.keys().copied().collect::<Vec<_>>() {
            if self.players[&player].rig(from).subject().is_some_and(|own| all.contains(&own)) {
                self.hand_over(player, from, to);
            }
        }
        Ok(())
    }

    /// The camera in `to` takes up following what that in `from` did.
    fn hand_over(&mut self, id: PlayerId, from: SpaceId, to: SpaceId) {
        let (old, mut new) = (self.players[&id].rig(from), self.players[&id].rig(to));
        let left_at = self.camera(&old, self.players[&id].input.look(), 1.0).position;
        (new.mount, new.turn) = (old.mount, old.turn);
        if let Some(following) = old.flat.following {
            new.flat = self.follow_flat(&new, following, true);
        }
        self.players.entry(id).and_modify(|player| {
            *player.rig_mut(to) = new;
            let left = player.rig_mut(from);
            (left.mount, left.flat.following) = (CameraMount::Fixed(left_at), None);
            (player.camera.space == from).then(|| player.look_into(to));
        });
    }
}
