//! Surfaces, described as in glTF's metallic-roughness model.

use glam::{Affine2, Vec2, Vec3, Vec4};

/// RGBA with 8 bits a channel and straight alpha; the first row is the top one.
#[derive(Debug, Clone, PartialEq)]
pub struct Image {
    /// For messages and GPU labels.
    pub name: String,
    pub width: u32,
    pub height: u32,
    pub pixels: Vec<[u8; 4]>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Default)]
pub enum Wrap {
    #[default]
    Repeat,
    Mirror,
    Clamp,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Default)]
pub struct Sampler {
    /// Along U, then V.
    pub wrap: [Wrap; 2],
    /// Magnified texels stay square.
    pub pixelated: bool,
}

/// One use of an image by a material. UV (0, 0) is the image's top left corner.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Texture {
    /// An index into the model's images.
    pub image: usize,
    pub sampler: Sampler,
    /// 0 or 1.
    pub uv_set: u8,
    pub uv_transform: Affine2,
}

impl Texture {
    pub fn new(image: usize) -> Self {
        Self { image, sampler: Sampler::default(), uv_set: 0, uv_transform: Affine2::IDENTITY }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub enum Alpha {
    #[default]
    Opaque,
    /// Drawn where alpha is at least this.
    Cutout(f32),
    Blend,
    /// Its light is added to what is behind it.
    Add,
}

impl Alpha {
    pub fn blends(self) -> bool {
        matches!(self, Self::Blend | Self::Add)
    }
}

/// What a surface takes from its model's lightmap. Live lights shine on it as well.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Baking {
    WithoutSun,
    WithSun,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Material {
    pub name: String,
    /// Linear, with alpha.
    pub base_color: Vec4,
    pub metallic: f32,
    pub roughness: f32,
    /// Linear and relative to the exposure, so that 1 is about white on screen in any light.
    pub emissive: Vec3,
    pub normal_scale: f32,
    pub occlusion_strength: f32,
    /// Above 0, the normal texture's alpha is a height map, whose black lies this far below the surface.
    pub relief_m: f32,
    pub alpha: Alpha,
    pub double_sided: bool,
    pub unlit: bool,
    pub baking: Option<Baking>,
    /// Its emission is in nits, as a bake takes it, wherever that makes it brighter than white.
    pub emits_nits: bool,
    /// Its base colour texture is a picture of all directions, seen as if infinitely far away.
    pub panorama: bool,
    /// How far its textures slide in a second.
    pub scroll: Vec2,
    /// Its meshes' indices are pairs, drawn as lines just in front of what they lie on.
    pub wire: bool,
    /// It has the last word on the surface, and cuts away what it leaves with too little alpha.
    pub shader: Option<crate::frame::ShaderId>,
    /// sRGB.
    pub base_color_texture: Option<Texture>,
    /// Roughness in green, metalness in blue.
    pub metallic_roughness_texture: Option<Texture>,
    /// Tangent space, with green pointing up the image.
    pub normal_texture: Option<Texture>,
    /// In red.
    pub occlusion_texture: Option<Texture>,
    /// sRGB.
    pub emissive_texture: Option<Texture>,
}

impl Material {
    /// For a height map that comes without a depth: that of a brick wall.
    pub const USUAL_RELIEF_M: f32 = 0.03;

    pub fn textures(&self) -> [Option<Texture>; 5] {
        [
            self.base_color_texture,
            self.metallic_roughness_texture,
            self.normal_texture,
            self.occlusion_texture,
            self.emissive_texture,
        ]
    }

    pub fn textures_mut(&mut self) -> [&mut Option<Texture>; 5] {
        [
            &mut self.base_color_texture,
            &mut self.metallic_roughness_texture,
            &mut self.normal_texture,
            &mut self.occlusion_texture,
            &mut self.emissive_texture,
        ]
    }
}

impl Default for Material {
    /// White, matt and not metal.
    fn default() -> Self {
        Self {
            name: String::new(),
            base_color: Vec4::ONE,
            metallic: 0.0,
            roughness: 0.7,
            emissive: Vec3::ZERO,
            normal_scale: 1.0,
            occlusion_strength: 1.0,
            relief_m: 0.0,
            alpha: Alpha::Opaque,
            double_sided: false,
            unlit: false,
            baking: None,
            emits_nits: false,
            panorama: false,
            scroll: Vec2::ZERO,
            wire: false,
            shader: None,
            base_color_texture: None,
            metallic_roughness_texture: None,
            normal_texture: None,
            occlusion_texture: None,
            emissive_texture: None,
        }
    }
}
