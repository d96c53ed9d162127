//! Gathers a model from any reader, and keeps the promises that [`Model`] makes.

use glam::{Affine3A, Mat3, Quat, Vec3, Vec4};
use karst_core::material::{Image, Material, Texture};
use karst_core::model::{Mesh, Model, ModelCamera, ModelLight, ModelSun, Part};
use karst_core::rig::Rig;
use karst_core::view::Projection;
use karst_core::{Bounds, Error, Result};
use rustc_hash::FxHashMap;

use crate::files::{References, as_cause};
use crate::limits::{self, Budget};
use crate::{geometry, images, pixels};

#[derive(Debug, Clone, PartialEq)]
pub struct LoadedModel {
    pub model: Model,
    /// What was wrong or left out, but did not stop the model from loading.
    pub warnings: Vec<Error>,
}

pub(crate) struct Builder {
    model: Model,
    warnings: Vec<Error>,
    file: String,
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
    pub fn new(name: &str, file: String) -> Self {
        Self {
            model: Model { name: name.to_owned(), ..Model::default() },
            warnings: Vec::new(),
            file,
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
        let warning = with_remedy(warning).in_file(&self.file);
        if self.warnings.len() < limits::WARNINGS && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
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
        self.model.images.push(image);
        self.model.images.len() - 1
    }

    pub fn image(&self, index: usize) -> &Image {
        &self.model.images[index]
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
        limits::MATERIALS.check(self.model.materials.len() + 1)?;
        material.base_color = material.base_color.clamp(Vec4::ZERO, Vec4::ONE);
        material.emissive = material.emissive.clamp(Vec3::ZERO, Vec3::splat(LARGEST));
        material.normal_scale = material.normal_scale.clamp(-LARGEST, LARGEST);
        material.relief_m = material.relief_m.clamp(0.0, LARGEST);
        for factor in [&mut material.metallic, &mut material.roughness, &mut material.occlusion_strength] {
            *factor = factor.clamp(0.0, 1.0);
        }
        self.model.materials.push(material);
        Ok(self.model.materials.len() - 1)
    }

    /// Normals and tangents that are zero are worked out to suit `material`.
    pub fn add_mesh(&mut self, mut mesh: Mesh, material: usize) -> Result<usize> {
        geometry::complete(&mut mesh, self.model.materials[material].normal_texture)?;
        self.vertices.spend(mesh.vertices.len())?;
        self.mesh_bounds.push(Bounds::of(mesh.positions()));
        self.model.meshes.push(mesh);
        Ok(self.model.meshes.len() - 1)
    }

    pub fn mesh_mut(&mut self, index: usize) -> &mut Mesh {
        &mut self.model.meshes[index]
    }

    pub fn set_rig(&mut self, rig: Rig) {
        self.model.rig = Some(rig.into());
    }

    pub fn add_part(&mut self, part: Part) -> Result<()> {
        let bounds = self.mesh_bounds[part.mesh].transformed(part.model_from_mesh);
        geometry::check_position(bounds.min)?;
        geometry::check_position(bounds.max)?;
        self.drawn_triangles.spend(self.model.meshes[part.mesh].triangles())?;
        self.model.parts.push(part);
        Ok(())
    }

    pub fn add_light(&mut self, light: ModelLight) {
        self.model.lights.push(light);
    }

    pub fn add_sun(&mut self, sun: ModelSun) {
        if self.model.sun.is_some() {
            self.warn(
                Error::new("there are several directional lights").remedy("only the brightest is used"),
            );
        }
        self.model.sun =
            Some(self.model.sun.filter(|old| old.lux.length() >= sun.lux.length()).unwrap_or(sun));
    }

    pub fn add_camera(&mut self, model_from_camera: Affine3A, projection: Projection) -> Result<()> {
        let position = Vec3::from(model_from_camera.translation);
        geometry::check_position(position)?;
        // Scale, shear and mirroring must not reach the view.
        let back = Vec3::from(model_from_camera.matrix3.z_axis).normalize_or(Vec3::Z);
        let right = Vec3::from(model_from_camera.matrix3.y_axis).cross(back);
        let right = right.normalize_or(back.any_orthonormal_vector());
        let rotation = Quat::from_mat3(&Mat3::from_cols(right, back.cross(right), back)).normalize();
        self.model.cameras.push(ModelCamera { position, rotation, projection });
        Ok(())
    }

    pub fn finish(mut self) -> LoadedModel {
        if self.model.parts.is_empty() && self.model.rig.is_none() && self.warnings.is_empty() {
            self.warn(Error::new("the scene has no triangles").remedy("export it with its meshes included"));
        }
        LoadedModel { model: self.model, warnings: self.warnings }
    }
}

/// Most faults are inside data that nobody edits by hand, and have the same remedy.
pub(crate) fn with_remedy(error: Error) -> Error {
    if error.remedy.is_some() { error } else { error.remedy("export the model again") }
}
