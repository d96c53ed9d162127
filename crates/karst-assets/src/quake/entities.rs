//! A map's entities as nodes, with the faces and brushes of those that have any.

use std::collections::BTreeMap;

use glam::{Affine3A, Quat, Vec3};
use karst_core::material::Material;
use karst_core::model::{Mesh, Part};
use karst_core::{Bounds, Result};
use serde_json::{Value, json};

use super::bsp::{Bsp, Face, Model, Shader};
use super::faces::{self, Lighting};
use super::surfaces::{Surface, Surfaces};
use super::{UNIT_M, brushes, from_quake};
use crate::builder::Builder;
use crate::{decode_text, geometry, limits};

/// A player's origin is this far above their feet.
const WAIST_M: f32 = 24.0 * UNIT_M;
const DECAL_LIFT_M: f32 = 0.004;
/// Those to start at come first.
const SPAWNS: [&str; 4] =
    ["info_player_start", "info_player_deathmatch", "team_ctf_redplayer", "team_ctf_blueplayer"];

pub type Entity = BTreeMap<String, String>;

pub fn parse(text: &[u8]) -> Vec<Entity> {
    let (text, mut all, mut key) = (decode_text(text), Vec::<Entity>::new(), None);
    for (index, piece) in text.split('"').enumerate() {
        match (index % 2, all.last_mut()) {
            (0, _) if piece.contains('{') => (key, _) = (None, all.push(Entity::new())),
            (1, Some(entity)) => match key.take() {
                Some(key) => _ = entity.insert(key, piece.to_owned()),
                None => key = Some(piece.to_lowercase()),
            },
            _ => {}
        }
    }
    all
}

pub fn numbers<const N: usize>(entity: &Entity, key: &str) -> Option<[f32; N]> {
    let all = entity
        .get(key)?
        .split_whitespace()
        .map(|word| word.parse().ok().filter(|number: &f32| number.abs() < 1e7));
    all.collect::<Option<Vec<f32>>>()?.try_into().ok()
}

pub fn add(entities: &[Entity], bsp: &Bsp, surfaces: &mut Surfaces, builder: &mut Builder) -> Result<()> {
    let unseen = builder.add_material(Material::default())?;
    let mut reader = Reader { bsp, surfaces, builder, unseen };
    reader.world()?;
    let class =
        |entity: &Entity| entity.get("classname").map_or("entity".to_owned(), |class| class.to_lowercase());
    let mut others: Vec<&Entity> = entities.iter().skip(1).collect();
    limits::NODES.check(others.len())?;
    others.sort_by_key(|entity| {
        SPAWNS.iter().position(|spawn| *spawn == class(entity)).unwrap_or(SPAWNS.len())
    });
    let visited = limits::Budget::new(limits::MAP_FACES);
    for entity in others {
        let (class, mut extras) = (class(entity), json!(entity));
        // These keys mean something else to Karst.
        extras.as_object_mut().into_iter().for_each(|all| {
            all.retain(|key, _| {
                !["karst", "body", "blueprint", "behaviour", "tags", "solid"].contains(&&**key)
            })
        });
        let origin = from_quake(numbers(entity, "origin").unwrap_or_default()) * UNIT_M;
        let model = entity.get("model").and_then(|model| {
            bsp.models.get(model.strip_prefix('*')?.parse::<usize>().ok().filter(|index| *index > 0)?)
        });
        let place = Affine3A::from_translation(origin);
        match model {
            Some(model) if class.starts_with("trigger_") => {
                extras["karst"] = json!("trigger");
                let bounds = Bounds::of(model.bounds.map(|corner| origin + from_quake(corner) * UNIT_M));
                [bounds.min, bounds.max].into_iter().try_for_each(geometry::check_position)?;
                reader.node(
                    &class,
                    Affine3A::from_translation(bounds.centre()) * Affine3A::from_scale(bounds.size() / 2.0),
                    extras,
                );
            }
            Some(model) => {
                visited.spend(model.faces.range().len() + model.brushes.range().len())?;
                extras["solid"] = json!(
                    bsp.brushes[model.brushes.range()]
                        .iter()
                        .any(|brush| reader.has(brush.shader, Shader::SOLID))
                );
                reader.node(&class, place, extras);
                reader.faces(model, place)?;
            }
            None => {
                let is_spawn = SPAWNS.contains(&&*class);
                let yaw_deg = numbers(entity, "angle")
                    .map(|[yaw]| yaw)
                    .or(numbers(entity, "angles").map(|[_, yaw, _]| yaw));
                let turn = Quat::from_rotation_y((yaw_deg.unwrap_or(0.0) - 90.0).to_radians());
                if is_spawn {
                    extras["karst"] = json!("spawn");
                }
                // The game itself drops a player in from a little above.
                let feet = origin - Vec3::Y * if is_spawn { WAIST_M - 9.0 * UNIT_M } else { 0.0 };
                reader.node(&class, Affine3A::from_rotation_translation(turn, feet), extras);
            }
        }
    }
    Ok(())
}

struct Reader<'a, 'b, 'c> {
    bsp: &'a Bsp<'a>,
    surfaces: &'a mut Surfaces<'b, 'c>,
    builder: &'a mut Builder,
    /// The material of what is not drawn.
    unseen: usize,
}

impl Reader<'_, '_, '_> {
    fn has(&self, shader: u32, contents: u32) -> bool {
        self.bsp.shaders[shader as usize].contents & contents != 0
    }

    fn node(&mut self, name: &str, transform: Affine3A, extras: Value) {
        self.builder.begin_node(Some(name), None, transform, [Some(&extras)]);
    }

    fn part(&mut self, mesh: Mesh, material: usize, model_from_mesh: Affine3A) -> Result<()> {
        if mesh.indices.is_empty() {
            return Ok(());
        }
        let mesh = self.builder.add_mesh(mesh, material)?;
        self.builder.add_part(Part { mesh, material, model_from_mesh })
    }

    fn world(&mut self) -> Result<()> {
        let (bsp, world) = (self.bsp, &self.bsp.models[0]);
        self.node("world", Affine3A::IDENTITY, json!({ "solid": false }));
        self.faces(world, Affine3A::IDENTITY)?;
        let mut solid = Mesh::default();
        for (brush, index) in bsp.brushes[world.brushes.range()].iter().zip(world.brushes.range()) {
            let within = |error: karst_core::Error| error.within(format_args!("brush {index}"));
            if self.has(brush.shader, Shader::SOLID) {
                brushes::add(bsp, brush, &mut solid, self.builder).map_err(within)?;
            } else if self.has(brush.shader, Shader::LIQUID) {
                let mut water = Mesh::default();
                brushes::add(bsp, brush, &mut water, self.builder).map_err(within)?;
                if !water.indices.is_empty() {
                    self.node(
                        "water",
                        Affine3A::IDENTITY,
                        json!({ "shader": bsp.shaders[brush.shader as usize].name() }),
                    );
                    self.part(water, self.unseen, Affine3A::IDENTITY)?;
                }
            }
        }
        for face in bsp.faces[world.faces.range()]
            .iter()
            .filter(|face| face.kind == Face::PATCH && self.has(face.shader, Shader::SOLID))
        {
            if bsp.shaders[face.shader as usize].surface & Shader::NOT_SOLID == 0 {
                faces::add(bsp, face, Lighting::None, &mut solid, self.builder)?;
            }
        }
        self.node("collision", Affine3A::IDENTITY, json!({}));
        self.part(solid, self.unseen, Affine3A::IDENTITY)
    }

    fn faces(&mut self, model: &Model, place: Affine3A) -> Result<()> {
        // What is transparent is sorted by distance, so each such face is a part of its own.
        let mut meshes: BTreeMap<(Surface, Option<usize>), Mesh> = BTreeMap::new();
        for (face, index) in self.bsp.faces[model.faces.range()].iter().zip(model.faces.range()) {
            let Some(surface) = self.surfaces.of(face, self.builder)? else { continue };
            let mesh = meshes.entry((surface, surface.blends.then_some(index))).or_default();
            faces::add(self.bsp, face, surface.lighting, mesh, self.builder)
                .map_err(|error| error.within(format_args!("face {index}")))?;
        }
        for ((surface, _), mut mesh) in meshes {
            for vertex in mesh.vertices.iter_mut().filter(|_| surface.is_decal) {
                vertex.position = (Vec3::from(vertex.position)
                    + Vec3::from(vertex.normal).normalize_or_zero() * DECAL_LIFT_M)
                    .into();
            }
            self.part(mesh, surface.material, place)?;
        }
        Ok(())
    }
}
