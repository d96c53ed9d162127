//! Making entities.

use std::sync::Arc;

use glam::{DVec3, Vec3, Vec3Swizzles};
use karst_assets::Shape;
use karst_core::{Error, Result};
use serde::{Deserialize, Serialize};

use crate::entity::{Appearance, Identity, Motion};
use crate::physics::Character;
use crate::{BodyKind, CharacterSettings, EntityId, Pose, World};

const MAX_ENTITIES: usize = 1_000_000;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Form {
    Shape(Shape),
    /// A path from the game's folder.
    Model(String),
    Level(String, crate::LevelSettings),
    /// A level's path, and the name of one of its nodes.
    Node(String, String),
    Flat(Arc<crate::flat::Art>),
}

#[derive(Debug, Clone)]
pub struct Spawn {
    pub identity: Identity,
    pub pose: Pose,
    /// Linear.
    pub color: Option<Vec3>,
    pub character: Option<CharacterSettings>,
    /// Linear, then angular.
    pub velocities: [DVec3; 2],
    pub flat: FlatSpawn,
}

/// What only an entity in 2D has.
#[derive(Debug, Clone, Default)]
pub struct FlatSpawn {
    pub sprite: crate::flat::Sprite,
    pub walker: crate::WalkerSettings,
    pub platform: Option<crate::Platform>,
}

impl Spawn {
    pub fn at(position: DVec3) -> Self {
        Self {
            identity: Identity::default(),
            pose: Pose::at(position),
            color: None,
            character: None,
            velocities: [DVec3::ZERO; 2],
            flat: FlatSpawn::default(),
        }
    }
}

impl World {
    pub fn spawn(
        &mut self,
        Spawn { mut identity, pose, color, character, velocities, flat }: Spawn,
    ) -> Result<EntityId> {
        if self.handles.len() >= MAX_ENTITIES {
            return Err(Error::new(format!("there are already {MAX_ENTITIES} entities"))
                .remedy("despawn those that are no longer needed"));
        }
        if character.is_some() {
            identity.physique.body = BodyKind::Kinematic;
        }
        if velocities != [DVec3::ZERO; 2] && identity.physique.body == BodyKind::Static {
            return Err(static_velocity());
        }
        let mut appearance = self.appearance(&identity, character.is_some())?;
        appearance.iter_mut().for_each(|look| look.color = color.unwrap_or(look.color));
        if self.is_flat(identity.space) {
            let drawn_m = identity
                .physique
                .flat
                .size_m
                .or(appearance.map(|look| look.fit.xy()))
                .or(identity.size_m.map(|own| own.xy()));
            let drawn_m = drawn_m.unwrap_or(glam::Vec2::ONE) * pose.scale.xy().abs();
            let walker = character.map(|own| {
                crate::Walker::new(
                    own,
                    flat.walker,
                    drawn_m.as_dvec2().max(glam::DVec2::splat(0.01)),
                    velocities[0].xy(),
                )
            });
            self.last_entity.0 += 1;
            let (id, identity) = (self.last_entity, Arc::new(identity));
            self.insert(id, Arc::clone(&identity), pose, appearance, None);
            self.dress(id, &identity, flat.sprite)?;
            walker.into_iter().for_each(|walker| self.add(id, walker));
            flat.platform.into_iter().for_each(|platform| self.add(id, platform));
            self.add_body(id, velocities);
            return Ok(id);
        }
        let character = character.map(|settings| {
            let drawn_size_m =
                appearance.as_ref().map(|look| self.models.bounds(look.model).size() * look.fit);
            let mut character = Character::new(settings, drawn_size_m.or(identity.size_m), velocities[0]);
            if let Some(ground_m) = self.space(identity.space).ground_height_m(pose.position.xz()) {
                character.spawned_above_ground(pose.position.y - ground_m);
            }
            character
        });
        let is_level = matches!(identity.form, Some(Form::Level(..)));
        self.last_entity.0 += 1;
        self.insert(self.last_entity, Arc::new(identity), pose, appearance, character);
        if is_level {
            self.add(self.last_entity, crate::levels::Site::default());
            self.follow_sky(self.last_entity);
        }
        self.add_body(self.last_entity, velocities);
        Ok(self.last_entity)
    }

    pub(crate) fn insert(
        &mut self,
        id: EntityId,
        identity: Arc<Identity>,
        pose: Pose,
        look: Option<Appearance>,
        character: Option<Character>,
    ) {
        let mut entity = hecs::EntityBuilder::new();
        entity.add(id).add(Motion::new(pose)).add(identity);
        look.into_iter().for_each(|look| _ = entity.add(look));
        character.into_iter().for_each(|character| _ = entity.add(character));
        self.handles.insert(id, self.entities.spawn(entity.build()));
        self.show_again(id);
    }

    pub(crate) fn appearance(
        &mut self,
        identity: &Identity,
        is_character: bool,
    ) -> Result<Option<Appearance>> {
        let Some(form) = &identity.form else { return Ok(None) };
        if self.is_flat(identity.space) && matches!(form, Form::Shape(_) | Form::Flat(_)) {
            let (size_m, model) = (
                self.art_size_m(identity.space, form, identity.size_m)?,
                self.models.shape(Shape::Box, Vec3::ONE).0,
            );
            return Ok(Some(Appearance {
                model,
                fit: size_m.extend(0.01),
                lift_m: 0.0,
                color: Vec3::ONE,
                visible: true,
            }));
        }
        self.check_deep(identity.space, "models or levels")?;
        let is_cube = |size_m: Vec3| size_m.min_element() == size_m.max_element();
        let (model, fit, lift_m, color) = match form {
            Form::Shape(shape) => {
                let mut size_m = identity.size_m.unwrap_or(Vec3::ONE);
                if *shape == Shape::Capsule {
                    let width_m = if is_cube(size_m) { size_m.y / 2.0 } else { size_m.min_element() };
                    size_m = Vec3::new(width_m, size_m.y, width_m);
                }
                let (model, fit) = self.models.shape(*shape, size_m);
                let lift_m = if is_character { size_m.y / 2.0 } else { 0.0 };
                let is_mapped = identity.finish.as_ref().is_some_and(|finish| finish.color_map.is_some());
                (model, fit, lift_m, Vec3::splat(if is_mapped { 1.0 } else { 0.6 }))
            }
            Form::Flat(_) => return self.flat(identity.space).map(|_| None),
            Form::Level(path, _) => (self.models.of_level(path, None)?, Vec3::ONE, 0.0, Vec3::ONE),
            Form::Model(path) | Form::Node(path, _) => {
                let model = if let Form::Node(_, name) = form {
                    self.models.of_level(path, Some(name))?
                } else {
                    self.models.file(path, false)?
                };
                let own_size_m = self.models.bounds(model).size().max(Vec3::splat(1e-6));
                let fit = match identity.size_m {
                    None => Vec3::ONE,
                    Some(size_m) if is_cube(size_m) => size_m / own_size_m.max_element(),
                    Some(size_m) => size_m / own_size_m,
                };
                (model, fit, 0.0, Vec3::ONE)
            }
        };
        let model =
            identity.finish.as_ref().map_or(Ok(model), |finish| self.models.finished(model, finish))?;
        let shader = identity.shader.as_deref().map(|path| self.shaders.id(path)).transpose()?;
        let model = shader.map_or(model, |shader| self.models.shaded(model, shader));
        Ok(Some(Appearance { model, fit, lift_m, color, visible: true }))
    }
}

pub(crate) fn static_velocity() -> Error {
    Error::new("a static entity cannot have a velocity")
        .remedy("spawn it with `body = \"dynamic\"` or `\"kinematic\"`")
}
