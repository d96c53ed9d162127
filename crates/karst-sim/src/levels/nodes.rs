//! A level's nodes as entities.

use glam::Vec3;
use karst_assets::level::{Node, Role};
use karst_core::{Error, Result};
use karst_mem::Scratch;

use super::{Site, Sited};
use crate::{BodyKind, EntityId, Form, Pose, Spawn, World};

impl Sited {
    pub fn pose_of(&self, node: &Node) -> Pose {
        let ((scale, rotation, _), (position, own)) =
            (self.world_from_level.to_scale_rotation_translation(), node.pose());
        let position = self.world_from_level.transform_point3(position.as_dvec3());
        Pose { position, rotation: (rotation * own.as_dquat()).normalize(), scale: scale.as_vec3() }
    }

    /// That of its middle, since an origin is often on a floor, or somewhere else altogether.
    pub fn room_of(&self, node: &Node) -> Option<&Node> {
        let middle = if node.has_mesh() { node.bounds.centre() } else { node.pose().0 + Vec3::Y * 0.05 };
        self.outline.room_at(middle)
    }
}

impl World {
    /// `Some` once it has been taken, even if that has been despawned since.
    pub fn node_entity(&self, level: EntityId, name: &str) -> Result<Option<EntityId>> {
        let taken = self.site(level)?.taken.get(name).map(|(id, _)| *id);
        taken.map_or_else(|| self.level(level)?.outline.node(name).map(|_| None), |id| Ok(Some(id)))
    }

    /// How a node is spawned unless the game says otherwise.
    pub fn node_spawn(&self, level: EntityId, name: &str) -> Result<Spawn> {
        let (sited, owner) = (self.level(level)?, self.identity(level)?);
        let index = sited.outline.node(name)?;
        if self.node_entity(level, name)?.is_some() {
            return Err(Error::new(format!("the node `{name}` is an entity already"))
                .remedy("get it with `level:node`"));
        }
        if sited.outline.is_animated(index) {
            return Err(Error::new(format!("a clip moves the node `{name}`"))
                .remedy("play the clip, or export the level without it"));
        }
        let node = &sited.outline.nodes[index as usize];
        let mut spawn = Spawn { pose: sited.pose_of(node), ..Spawn::at(glam::DVec3::ZERO) };
        let (identity, is_trigger) = (&mut spawn.identity, node.role == Role::Trigger);
        (identity.name, identity.space, identity.style) = (Some(name.to_owned()), owner.space, owner.style);
        let has_form =
            node.has_mesh() && !matches!(node.role, Role::Room | Role::Water | Role::Probe | Role::Spawn);
        identity.form = has_form
            .then(|| self.level_path(level))
            .transpose()?
            .map(|path| Form::Node(path.into(), name.to_owned()));
        identity.size_m = (is_trigger && !has_form).then(|| node.size_m().max(Vec3::splat(1e-3)));
        identity.physique = crate::Physique {
            solid: owner.physique.solid && (node.is_solid || !has_form),
            sensor: is_trigger,
            ..owner.physique
        };
        Ok(spawn)
    }

    /// Lets an entity stand for a node from now on. The node's children become its own.
    pub fn take_node(&mut self, level: EntityId, name: &str, entity: EntityId) -> Result<()> {
        let sited = self.level(level)?;
        let (outline, mut waiting) = (&sited.outline, vec![(sited.outline.node(name)?, entity)]);
        while let Some((index, entity)) = waiting.pop() {
            let (node, is_own_form) =
                (&outline.nodes[index as usize], matches!(self.identity(entity)?.form, Some(Form::Node(..))));
            let mut site = self.site(level)?;
            site.taken.insert(node.name.to_string(), (entity, sited.pose_of(node)));
            site.is_stale |= node.is_solid && node.has_mesh();
            drop(site);
            self.dependents.insert((level, entity));
            if is_own_form && !node.is_visible {
                self.set_visible(entity, false)?;
            }
            let light = node
                .light
                .map(|light| outline.lights[light as usize].light)
                .filter(|light| light.candela != Vec3::ZERO);
            self.set_fixtures(entity, |own| own.light = own.light.or(light))?;
            let parent = node
                .parent
                .and_then(|parent| self.node_entity(level, &outline.nodes[parent as usize].name).ok()?);
            parent.into_iter().for_each(|parent| self.adopt_node(entity, parent));
            for child in outline.children(index).filter(|child| !outline.is_animated(*child)) {
                let own = &outline.nodes[child as usize];
                match self.node_entity(level, &own.name)? {
                    Some(taken) => self.adopt_node(taken, entity),
                    None if own.is_entity() && self.spawns_entities(level) => {}
                    None => waiting.push((child, self.spawn(self.node_spawn(level, &own.name)?)?)),
                }
            }
        }
        Ok(())
    }

    /// What moves by itself stays free.
    fn adopt_node(&mut self, child: EntityId, parent: EntityId) {
        let is_free = self.as_character(child).is_some()
            || self.identity(child).is_ok_and(|own| own.physique.body == BodyKind::Dynamic);
        if !is_free && self.attachment(child).is_ok_and(|held| held.is_none()) {
            _ = self.adopt(child, parent, None);
        }
    }

    /// The levels that are new, or whose files have other nodes than they had.
    pub fn changed_levels(&mut self) -> Scratch<EntityId> {
        let mut all = self.ids_with::<Site>();
        all.iter().for_each(|id| self.follow_sky(*id));
        all.retain(|id| {
            self.level_path(*id).is_ok_and(|path| {
                self.site(*id).is_ok_and(|site| site.digest != self.models.levels.digest(&path))
            })
        });
        all
    }

    /// Moves the entities that still stand where their nodes did. Returns those whose nodes have gone, and the nodes that need one.
    pub fn follow_nodes(&mut self, level: EntityId) -> Result<(Vec<EntityId>, Vec<String>)> {
        let (sited, mut gone) = (self.level(level)?, Vec::new());
        let mut site = Site::clone(&*self.site(level)?);
        site.digest = self.models.levels.digest(&self.level_path(level)?);
        for (name, (entity, rest)) in &mut site.taken {
            match sited.outline.find(name).map(|node| sited.pose_of(&sited.outline.nodes[node as usize])) {
                Some(now)
                    if self.pose(*entity).is_ok_and(|pose| pose.position.distance(rest.position) < 1e-4) =>
                {
                    let turn = now.rotation * std::mem::replace(rest, now).rotation.inverse();
                    self.set_pose(*entity, |pose| {
                        (pose.position, pose.rotation) = (now.position, (turn * pose.rotation).normalize())
                    })?;
                }
                Some(_) => {}
                None => gone.push(*entity),
            }
        }
        site.taken.retain(|name, _| sited.outline.find(name).is_some());
        let is_wanted = |(node, index): &(&Node, u32)| {
            node.is_entity() && !site.taken.contains_key(&*node.name) && !sited.outline.is_animated(*index)
        };
        let nodes = sited.outline.nodes.iter().zip(0..).filter(|_| self.spawns_entities(level));
        let wanted = nodes.filter(is_wanted).map(|(node, _)| node.name.to_string()).collect();
        self.add(level, site);
        Ok((gone, wanted))
    }
}
