//! Making entities.

use glam::{DVec3, Vec3, Vec3Swizzles};
use karst_assets::{Finish, Shape};
use karst_core::frame::ObjectStyle;
use karst_core::{Error, Result};
use serde::Serialize;

use crate::entity::{Appearance, Identity, Motion};
use crate::physics::Character;
use crate::{BodyKind, CharacterSettings, EntityId, PlayerId, Pose, SpaceId, World};

const MAX_ENTITIES: usize = 1_000_000;

#[derive(Debug, Clone, PartialEq, Serialize)]
pub enum Form {
    Shape(Shape),
    /// A path from the game's folder.
    Model(String),
}

#[derive(Debug, Clone)]
pub struct Spawn {
    pub name: Option<String>,
    pub space: SpaceId,
    pub owner: Option<PlayerId>,
    pub pose: Pose,
    /// `None` is not drawn.
    pub form: Option<Form>,
    /// The full extent. Equal sides keep a model's or a capsule's proportions.
    pub size_m: Option<Vec3>,
    /// Linear.
    pub color: Option<Vec3>,
    /// A path from the game's folder.
    pub shader: Option<String>,
    pub finish: Option<Finish>,
    pub style: ObjectStyle,
    pub body: BodyKind,
    /// Whether other things collide with it.
    pub solid: bool,
    pub character: Option<CharacterSettings>,
    pub velocity: DVec3,
}

impl Spawn {
    pub fn at(position: DVec3) -> Self {
        Self {
            name: None,
            space: SpaceId::default(),
            owner: None,
            pose: Pose::at(position),
            form: None,
            size_m: None,
            color: None,
            shader: None,
            finish: None,
            style: ObjectStyle::default(),
            body: BodyKind::Static,
            solid: true,
            character: None,
            velocity: DVec3::ZERO,
        }
    }
}

impl World {
    pub fn spawn(&mut self, spawn: Spawn) -> Result<EntityId> {
        if self.handles.len() >= MAX_ENTITIES {
            return Err(Error::new(format!("there are already {MAX_ENTITIES} entities"))
                .remedy("despawn those that are no longer needed"));
        }
        if spawn.velocity != DVec3::ZERO && spawn.body == BodyKind::Static && spawn.character.is_none() {
            return Err(static_velocity());
        }
        let appearance = spawn.form.as_ref().map(|form| self.appearance(form, &spawn)).transpose()?;

        let mut entity = hecs::EntityBuilder::new();
        if let Some(settings) = spawn.character {
            let drawn_size_m =
                appearance.as_ref().map(|look| self.models.bounds(look.model).size() * look.fit);
            let mut character = Character::new(settings, drawn_size_m.or(spawn.size_m), spawn.velocity);
            if let Some(ground_m) = self.space(spawn.space).ground_height_m(spawn.pose.position.xz()) {
                character.spawned_above_ground(spawn.pose.position.y - ground_m);
            }
            entity.add(character);
        }
        self.last_entity.0 += 1;
        let id = self.last_entity;
        if let Some(appearance) = appearance {
            entity.add(appearance);
            self.unshown.looks.insert(id);
        }
        let Spawn { name, space, owner, form, size_m, solid, shader, finish, style, .. } = spawn;
        let body = if spawn.character.is_some() { BodyKind::Kinematic } else { spawn.body };
        entity.add(id).add(Motion::new(spawn.pose)).add(Identity {
            name,
            space,
            owner,
            form,
            size_m,
            shader,
            finish,
            style,
            body,
            solid,
        });
        self.handles.insert(id, self.entities.spawn(entity.build()));
        self.add_body(id, spawn.velocity);
        Ok(id)
    }

    fn appearance(&mut self, form: &Form, spawn: &Spawn) -> Result<Appearance> {
        let is_cube = |size_m: Vec3| size_m.min_element() == size_m.max_element();
        let (model, fit, lift_m, color) = match form {
            Form::Shape(shape) => {
                let mut size_m = spawn.size_m.unwrap_or(Vec3::ONE);
                if *shape == Shape::Capsule {
                    let width_m = if is_cube(size_m) { size_m.y / 2.0 } else { size_m.min_element() };
                    size_m = Vec3::new(width_m, size_m.y, width_m);
                }
                let (model, fit) = self.models.shape(*shape, size_m);
                let lift_m = if spawn.character.is_some() { size_m.y / 2.0 } else { 0.0 };
                let is_mapped = spawn.finish.as_ref().is_some_and(|finish| finish.color_map.is_some());
                (model, fit, lift_m, Vec3::splat(if is_mapped { 1.0 } else { 0.6 }))
            }
            Form::Model(path) => {
                let model = self.models.file(path, false)?;
                let own_size_m = self.models.bounds(model).size().max(Vec3::splat(1e-6));
                let fit = match spawn.size_m {
                    None => Vec3::ONE,
                    Some(size_m) if is_cube(size_m) => size_m / own_size_m.max_element(),
                    Some(size_m) => size_m / own_size_m,
                };
                (model, fit, 0.0, Vec3::ONE)
            }
        };
        let model = spawn.finish.as_ref().map_or(Ok(model), |finish| self.models.finished(model, finish))?;
        let shader = spawn.shader.as_deref().map(|path| self.shaders.id(path)).transpose()?;
        let model = shader.map_or(model, |shader| self.models.shaded(model, shader));
        Ok(Appearance { model, fit, lift_m, color: spawn.color.unwrap_or(color) })
    }
}

pub(crate) fn static_velocity() -> Error {
    Error::new("a static entity cannot have a velocity")
        .remedy("spawn it with `body = \"dynamic\"` or `\"kinematic\"`")
}
