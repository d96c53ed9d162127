//! What others need of an entity besides its identity and its stance. All that changes in every tick is left out,
//! so that one which only moves has the same bytes as before.

use std::sync::Arc;

use glam::{DQuat, Vec3};
use karst_core::{Result, Text};
use serde::{Deserialize, Serialize};

use super::{Remote, damaged, read, write};
use crate::entity::Appearance;
use crate::flat::Sprite;
use crate::levels::Site;
use crate::physics::Ragdoll;
use crate::tags::Tags;
use crate::{
    Animator, Attachment, Character, EntityId, Fixtures, Joint, Platform, Playing, Vehicle, Walker, World,
};

/// A clip that is this far ahead of the server's has been started again there.
pub(crate) const RESTARTED_S: f64 = 0.4;

#[derive(Serialize, Deserialize)]
struct Look {
    color: Vec3,
    visible: bool,
    tags: Vec<String>,
    fixtures: Option<Fixtures>,
    parent: Option<(EntityId, Option<Text>)>,
    joint: Option<Joint>,
    site: Option<Site>,
    bounce_speed: Option<f64>,
    vehicle: Option<Vehicle>,
    character: Option<Character>,
    walker: Option<Walker>,
    sprite: Option<Sprite>,
    ragdoll: Option<Ragdoll>,
    /// Each with its time, unless it loops.
    clips: Vec<(Playing, f32)>,
}

impl World {
    pub fn write_look(&self, id: EntityId, bytes: &mut Vec<u8>) {
        let Ok(entity) = self.entity(id) else { return };
        let (color, visible) =
            entity.get::<&Appearance>().map_or((Vec3::ONE, false), |own| (own.color, own.visible));
        let mut look = Look {
            color,
            visible,
            tags: entity.get::<&Tags>().map(|own| own.0.clone()).unwrap_or_default(),
            fixtures: self.copy_of(id),
            parent: entity.get::<&Attachment>().map(|own| (own.to, own.bone.clone())),
            joint: self.copy_of(id),
            site: entity.get::<&Site>().map(|own| own.outward()),
            bounce_speed: entity.get::<&Platform>().and_then(|own| own.bounce_speed),
            vehicle: self.copy_of(id),
            character: entity.get::<&Character>().map(|own| own.outward()),
            walker: entity.get::<&Walker>().map(|own| own.outward()),
            sprite: entity.get::<&Sprite>().map(|own| own.outward()),
            ragdoll: entity.get::<&Ragdoll>().map(|own| own.outward()),
            clips: entity.get::<&Animator>().map(|own| own.outward()).unwrap_or_default(),
        };
        if let Some(vehicle) = &mut look.vehicle {
            vehicle.steering_rad = 0.0;
            vehicle.wheels.iter_mut().for_each(|wheel| wheel.roll_rad = 0.0);
        }
        write(&look, bytes);
    }

    /// For an entity of a mirror. A new one gets its body here.
    pub fn mirror_look(&mut self, id: EntityId, bytes: &[u8], is_new: bool) -> Result<()> {
        let (look, identity) = (read::<Look>(bytes)?, Arc::clone(&*self.identity(id)?));
        let remote = self.copy_of::<Remote>(id);
        let (is_distant, is_flat) = (remote.is_some_and(|own| own.is_distant), self.is_flat(identity.space));
        if is_new && !is_distant {
            let own = self.appearance(&identity, look.character.is_some())?;
            own.into_iter().for_each(|own| self.add(id, own));
        }
        let Tags(old) = self.copy_of(id).unwrap_or_default();
        old.iter().filter(|tag| !look.tags.contains(tag)).try_for_each(|tag| self.set_tag(id, tag, false))?;
        look.tags.iter().try_for_each(|tag| self.set_tag(id, tag, true))?;
        let was_crouching = self.as_character(id).map(|own| own.size_m(Vec3::ONE));
        look.character.into_iter().filter(|_| !is_flat).for_each(|own| self.add(id, own));
        look.walker.into_iter().filter(|_| is_flat || is_distant).for_each(|own| self.add(id, own));
        look.vehicle.into_iter().for_each(|own| self.add(id, own));
        if is_distant {
            return Ok(());
        }
        self.set_color(id, look.color)?;
        (self.is_visible(id)? != look.visible).then(|| self.set_visible(id, look.visible)).transpose()?;
        self.set_fixtures(id, |own| *own = look.fixtures.unwrap_or_default())?;
        self.mirror_parent(id, look.parent)?;
        if let Some(speed) = look.bounce_speed.filter(|_| is_flat) {
            let mut platform = Platform::default();
            platform.bounce_speed = Some(speed);
            self.add(id, platform);
        }
        if let Some(mut sprite) = look.sprite.filter(|_| is_flat) {
            self.as_sprite(id).into_iter().for_each(|old| sprite.go_on_from(&old));
            self.dress(id, &identity, sprite)?;
        }
        if let Some(site) = look.site.filter(|_| matches!(identity.form, Some(crate::Form::Level(..)))) {
            let own = self.take::<Site>(id).unwrap_or_default();
            self.add(id, own.with_nodes_of(site));
        }
        let has_fallen_or_risen = self.mirror_ragdoll(id, look.ragdoll);
        // One that is predicted is sent its clips exactly.
        remote.map(|_| self.mirror_clips(id, look.clips)).transpose()?;
        if let Some(joint) = look.joint {
            let is_here = |end| self.identity(end).map_or(true, |own| own.space == identity.space);
            joint.ends().all(is_here).then_some(()).ok_or_else(damaged)?;
            self.dependents.extend(joint.ends().map(|end| (end, id)));
            self.add(id, joint);
            self.link(id);
        } else if self.is_ragdoll(id)? {
            self.remove_physics(id);
        } else if is_new || has_fallen_or_risen {
            self.rebuild_body(id, Default::default());
        } else if self.as_character(id).map(|own| own.size_m(Vec3::ONE)) != was_crouching {
            self.refit_body(id);
        }
        Ok(())
    }

    fn mirror_parent(&mut self, id: EntityId, parent: Option<(EntityId, Option<Text>)>) -> Result<()> {
        let old = self.copy_of::<Attachment>(id);
        if old.as_ref().map(|own| (own.to, own.bone.clone())) == parent {
            return Ok(());
        }
        self.attach(id, None)?;
        if let Some((to, bone)) = parent {
            (to != id && self.forebear(to) != id).then_some(()).ok_or_else(damaged)?;
            self.dependents.insert((to, id));
            self.add(id, Attachment { to, bone, offset: Vec3::ZERO, rotation: DQuat::IDENTITY });
            self.with_dependents(id).into_iter().for_each(|member| self.mark_family(member));
        }
        Ok(())
    }

    fn mirror_ragdoll(&mut self, id: EntityId, new: Option<Ragdoll>) -> bool {
        let new = new.filter(|own| self.rig(id).is_ok_and(|rig| own.fits(&rig)));
        let old = self.take::<Ragdoll>(id);
        let has_changed = old.is_some() != new.is_some();
        match new {
            Some(new) => self.add(id, new.heading_from(old)),
            None if has_changed => self.unshown.remove(karst_core::frame::ObjectId::Entity(id.0)),
            None => return false,
        }
        self.unshown.poses.insert(id);
        has_changed
    }

    fn mirror_clips(&mut self, id: EntityId, clips: Vec<(Playing, f32)>) -> Result<()> {
        self.animator(id)?.into_iter().for_each(|mut own| own.stop_all_but(&clips));
        for (playing, time_s) in clips {
            let (clip, loops, time_s) = (playing.clip.clone(), playing.loops, f64::from(time_s));
            let own_s = self.animator(id)?.and_then(|own| own.time_s(&clip));
            let restarts =
                !loops && own_s.is_some_and(|own_s| (own_s - time_s) * playing.speed.signum() > RESTARTED_S);
            self.play(id, playing, true, restarts)?;
            if !loops && (restarts || own_s.is_none()) && time_s.is_finite() {
                self.animator(id)?.into_iter().for_each(|mut own| own.skip_to(&clip, time_s));
            }
        }
        Ok(())
    }
}
