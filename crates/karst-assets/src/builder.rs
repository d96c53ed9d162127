//! Gathers a model from any reader, and keeps the promises that [`Model`] makes.

use glam::{Affine3A, Vec3, Vec4};
use karst_core::material::{Image, Material, Texture};
use karst_core::model::{Mesh, Model, ModelCamera, ModelLight, ModelSun, Part};
use karst_core::rig::Rig;
use karst_core::view::Projection;
use karst_core::{Bounds, Error, Result};
use rustc_hash::FxHashMap;
use serde_json::Value;

use crate::files::{References, as_cause};
use crate::level::{Node, Source};
use crate::limits::{self, Budget};
use crate::{geometry, images, pixels};

#[derive(Debug, Clone, PartialEq)]
pub struct LoadedModel {
    pub model: Model,
    /// What was wrong or left out, but did not stop the model from loading.
    pub warnings: Vec<Error>,
}

pub(crate) struct Builder {
    pub source: Source,
    /// Whether it keeps nodes, and packs meshes.
    is_level: bool,
    /// Each mesh's material, until the mesh is packed.
    unpacked: Vec<usize>,
    /// How many nodes have had each name.
    /// By their hashes, since names may fill most of memory.
    names: FxHashMap<u128, u32>,
    mesh_bounds: Vec<Bounds>,
    placeholder: Option<usize>,
    /// What has been made from each normal map and height map.
    reliefs: FxHashMap<(Option<usize>, usize), usize>,
    /// Readers spend this before they allocate indices.
    pub triangles: Budget,
    vertices: Budget,
    drawn_triangles: Budget,
    images: Budget,
    pixels: Budget,
}

impl Builder {
    /// Warnings name `file` unless they name another.
    pub fn new(name: &str, file: String, is_level: bool) -> Self {
        Self {
            source: Source {
                model: Model { name: name.to_owned(), ..Model::default() },
                file,
                ..Source::default()
            },
            is_level,
            unpacked: Vec::new(),
            names: FxHashMap::default(),
            mesh_bounds: Vec::new(),
            placeholder: None,
            reliefs: FxHashMap::default(),
            triangles: Budget::new(limits::TRIANGLES),
            vertices: Budget::new(limits::VERTICES),
            drawn_triangles: Budget::new(limits::DRAWN_TRIANGLES),
            images: Budget::new(limits::IMAGES),
            pixels: Budget::new(limits::PIXELS),
        }
    }

    /// Says each thing once.
    pub fn warn(&mut self, warning: Error) {
        let warning = with_remedy(warning).in_file(&self.source.file);
        if self.source.warnings.len() < limits::WARNINGS && !self.source.warnings.contains(&warning) {
            self.source.warnings.push(warning);
        }
    }

    /// Decodes the image that a file in `folder` calls `written`.
    pub fn read_image(&self, references: &References<'_>, folder: &str, written: &str) -> Result<Image> {
        self.images.spend(1)?;
        let (path, bytes) = references.read(folder, written, limits::IMAGE_FILE_BYTES)?;
        images::decode_within(&path, &bytes, &self.pixels)
            .map_err(|error| as_cause(error.in_file(references.files.display(&path))))
    }

    /// Decodes an image that is stored inside the model.
    pub fn decode_image(&self, name: &str, bytes: &[u8]) -> Result<Image> {
        self.images.spend(1)?;
        images::decode_within(name, bytes, &self.pixels)
    }

    pub fn add_image(&mut self, image: Image) -> usize {
        self.source.model.images.push(image.into());
        self.source.model.images.len() - 1
    }

    pub fn image(&self, index: usize) -> &Image {
        &self.source.model.images[index]
    }

    /// Counts one that is made from others.
    pub fn add_derived_image(&mut self, image: Image) -> Result<usize> {
        self.images.spend(1)?;
        self.pixels.spend(image.pixels.len())?;
        Ok(self.add_image(image))
    }

    /// Gives a material a height map, laid as its normal map is if it has one.
    pub fn add_relief(&mut self, material: &mut Material, heights: Texture, depth_m: f32) -> Result<()> {
        let key = (material.normal_texture.map(|normals| normals.image), heights.image);
        if !self.reliefs.contains_key(&key) {
            let image = self.add_derived_image(pixels::with_heights(
                key.0.map(|image| self.image(image)),
                self.image(key.1),
            ))?;
            self.reliefs.insert(key, image);
        }
        material.normal_texture =
            Some(Texture { image: self.reliefs[&key], ..material.normal_texture.unwrap_or(heights) });
        material.relief_m = depth_m;
        Ok(())
    }

    /// Marks a material whose base colour texture is missing, in a way that no tint can hide.
    pub fn show_placeholder(&mut self, material: &mut Material) {
        let image = match self.placeholder {
            Some(image) => image,
            None => self.add_image(images::placeholder()),
        };
        self.placeholder = Some(image);
        material.base_color = Vec3::ONE.extend(material.base_color.w);
        material.base_color_texture = Some(Texture::new(image));
    }

    /// Brings every factor into its range.
    pub fn add_material(&mut self, mut material: Material) -> Result<usize> {
        /// The largest half float, which is what the GPU lights in.
        const LARGEST: f32 = 65_504.0;
        limits::MATERIALS.check(self.source.model.materials.len() + 1)?;
        material.base_color = material.base_color.clamp(Vec4::ZERO, Vec4::ONE);
        material.emissive = material.emissive.clamp(Vec3::ZERO, Vec3::splat(LARGEST));
        material.normal_scale = material.normal_scale.clamp(-LARGEST, LARGEST);
        material.relief_m = material.relief_m.clamp(0.0, LARGEST);
        for factor in [&mut material.metallic, &mut material.roughness, &mut material.occlusion_strength] {
            *factor = factor.clamp(0.0, 1.0);
        }
        self.source.model.materials.push(material);
        Ok(self.source.model.materials.len() - 1)
    }

    /// Normals and tangents that are zero are worked out to suit `material`.
    pub fn add_mesh(&mut self, mut mesh: Mesh, material: usize) -> Result<usize> {
        geometry::complete(&mut mesh, self.source.model.materials[material].normal_texture)?;
        self.vertices.spend(mesh.vertices.len())?;
        self.mesh_bounds.push(Bounds::of(mesh.positions()));
        self.pack_meshes();
        self.unpacked.push(material);
        self.source.model.meshes.push(mesh);
        Ok(self.source.model.meshes.len() - 1)
    }

    /// A mesh that bends is kept whole as well.
    fn pack_meshes(&mut self) {
        let Source { model, meshes, .. } = &mut self.source;
        for material in self.unpacked.drain(..).filter(|_| self.is_level) {
            let mesh = &mut model.meshes[meshes.len()];
            meshes.add(mesh, &model.materials[material]);
            if mesh.deform.is_none() {
                *mesh = Mesh::default();
            }
        }
    }

    /// What is added next belongs to it. Earlier `extras` win over later ones. Returns its number.
    pub fn begin_node<const N: usize>(
        &mut self,
        name: Option<&str>,
        parent: Option<u32>,
        model_from_node: Affine3A,
        extras: [Option<&Value>; N],
    ) -> u32 {
        let number = self.source.nodes.len() as u32;
        if self.is_level {
            let name: Box<str> = match name.filter(|name| !name.is_empty()) {
                Some(name) => self.unique(&name.replace(char::is_control, " ")),
                None => format!("node {number}").into(),
            };
            self.source.nodes.push(Node {
                extras: merged(extras).map(Box::new),
                ..Node::new(&name, parent, model_from_node)
            });
        }
        number
    }

    /// Numbered as Blender would, if it is taken.
    fn unique(&mut self, name: &str) -> Box<str> {
        let (mut own, key): (Box<str>, _) =
            (name.into(), |name: &str| xxhash_rust::xxh3::xxh3_128(name.as_bytes()));
        while self.names.contains_key(&key(&own)) {
            let count = self.names.entry(key(name)).and_modify(|count| *count += 1).or_default();
            own = format!("{name}.{count:03}").into();
        }
        self.names.insert(key(&own), 0);
        own
    }

    /// The last that was begun.
    fn node(&mut self) -> Option<&mut Node> {
        if self.source.nodes.is_empty() {
            self.begin_node(Some("model"), None, Affine3A::IDENTITY, []);
        }
        self.source.nodes.last_mut()
    }

    /// Only the newest may be changed.
    pub fn mesh_mut(&mut self, index: usize) -> &mut Mesh {
        &mut self.source.model.meshes[index]
    }

    pub fn set_rig(&mut self, rig: Rig) {
        self.source.model.rig = Some(rig.into());
    }

    pub fn add_part(&mut self, part: Part) -> Result<()> {
        let bounds = self.mesh_bounds[part.mesh].transformed(part.model_from_mesh);
        geometry::check_position(bounds.min)?;
        geometry::check_position(bounds.max)?;
        let whole = &self.source.model.meshes[part.mesh];
        self.drawn_triangles.spend(if whole.indices.is_empty() {
            self.source.meshes.get(part.mesh).triangles.len()
        } else {
            whole.triangles()
        })?;
        if let Some(node) = self.node() {
            node.bounds = node.bounds.union(bounds);
            self.source.part_nodes.push(self.source.nodes.len() as u32 - 1);
        }
        self.source.model.parts.push(part);
        Ok(())
    }

    pub fn add_light(&mut self, light: ModelLight) {
        let index = self.source.model.lights.len() as u32;
        self.node().into_iter().for_each(|node| node.light = Some(index));
        self.source.model.lights.push(light);
    }

    pub fn add_sun(&mut self, sun: ModelSun) {
        if self.source.model.sun.is_some() {
            self.warn(
                Error::new("there are several directional lights").remedy("only the brightest is used"),
            );
        }
        if self.source.model.sun.is_none_or(|old| old.lux.length() < sun.lux.length()) {
            (self.source.model.sun, self.source.sun_node) =
                (Some(sun), self.source.nodes.len().checked_sub(1));
        }
    }

    pub fn add_camera(&mut self, model_from_camera: Affine3A, projection: Projection) -> Result<()> {
        let position = Vec3::from(model_from_camera.translation);
        geometry::check_position(position)?;
        let rotation = geometry::rotation_of(model_from_camera);
        self.node().into_iter().for_each(|node| node.camera = Some(projection));
        self.source.model.cameras.push(ModelCamera { position, rotation, projection });
        Ok(())
    }

    pub fn finish(self) -> LoadedModel {
        let Source { model, warnings, .. } = self.finish_level();
        LoadedModel { model, warnings }
    }

    pub fn finish_level(mut self) -> Source {
        self.pack_meshes();
        if self.source.model.parts.is_empty()
            && self.source.model.rig.is_none()
            && self.source.warnings.is_empty()
            && !self.source.is_level()
        {
            self.warn(Error::new("the scene has no triangles").remedy("export it with its meshes included"));
        }
        self.source
    }
}

/// The keys of those that are tables. Anything else that a file calls extras is kept as `value`.
pub(crate) fn merged<const N: usize>(extras: [Option<&Value>; N]) -> Option<Value> {
    let mut all = serde_json::Map::new();
    for own in extras.into_iter().rev().flatten().filter(|own| !own.is_null()) {
        match own {
            Value::Object(own) => all.extend(own.clone()),
            other => _ = all.insert("value".to_owned(), other.clone()),
        }
    }
    (!all.is_empty()).then_some(Value::Object(all))
}

/// Most faults are inside data that nobody edits by hand, and have the same remedy.
pub(crate) fn with_remedy(error: Error) -> Error {
    if error.remedy.is_some() { error } else { error.remedy("export the model again") }
}
