//! Materials, and the texture arrays and samplers that they use.

use std::collections::BTreeMap;

use bytemuck::{Pod, Zeroable};
use karst_core::Result;
use karst_core::frame::ShaderId;
use karst_core::material::{Alpha, Image, Material, Sampler, Texture, Wrap};
use karst_core::model::Model;
use rustc_hash::FxHashMap;
use wgpu::BindingResource;

use crate::buffers::GpuVec;
use crate::textures::{self, Encoding, MAX_LAYERS};
use crate::{Gpu, setup};

/// Base colour, metalness and roughness, normal, occlusion, emission.
pub const TEXTURE_SLOTS: usize = 5;

/// What a material needs of its pipeline.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Variant {
    pub blends: bool,
    pub cuts_out: bool,
    /// Whether its own alpha counts, rather than only its shader's.
    pub heeds_alpha: bool,
    pub double_sided: bool,
    pub mirrored: bool,
    pub unlit: bool,
    pub bends: bool,
    pub parallax: bool,
    pub wire: bool,
    pub shader: Option<ShaderId>,
    /// A bit for each texture slot that is used.
    pub textures: u8,
}

/// As in `material.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct GpuMaterial {
    base_color: [f32; 4],
    metallic_roughness_normal_occlusion: [f32; 4],
    emissive_cutoff: [f32; 4],
    /// A byte for each slot's layer, and then one with a bit for each that uses the second UV set.
    layers: [u8; 8],
    relief_m: [f32; 2],
    uv_transforms: [[[f32; 4]; 2]; TEXTURE_SLOTS],
}

#[derive(Clone, Copy)]
pub struct LoadedMaterial {
    pub index: u32,
    pub variant: Variant,
    /// An index into `Materials::groups`.
    pub group: u32,
}

pub struct Materials {
    pub table: GpuVec<GpuMaterial>,
    pub layout: wgpu::BindGroupLayout,
    pub groups: Vec<wgpu::BindGroup>,
    group_indices: FxHashMap<[(usize, Sampler); TEXTURE_SLOTS], u32>,
    /// The first is blank, and fills the slots that a material does not use.
    arrays: Vec<wgpu::TextureView>,
    samplers: FxHashMap<Sampler, wgpu::Sampler>,
    anisotropy: u16,
}

/// The array and layer of each image of a model, for each way in which it is read.
type Layers = FxHashMap<(usize, Encoding), (usize, u8)>;

impl Materials {
    pub fn new(gpu: &Gpu, anisotropy: u16) -> Self {
        let blank = Image { name: "blank".to_owned(), width: 1, height: 1, pixels: vec![[255; 4]] };
        let slot = [(setup::FRAGMENT, setup::TEXTURE_ARRAY), (setup::FRAGMENT, setup::SAMPLER)];
        Self {
            table: GpuVec::new(gpu, "materials", wgpu::BufferUsages::STORAGE, 64),
            layout: setup::layout(gpu, "material textures", &slot.repeat(TEXTURE_SLOTS)),
            groups: Vec::new(),
            group_indices: FxHashMap::default(),
            arrays: vec![textures::upload_array(gpu, &[&blank], Encoding::Linear)],
            samplers: FxHashMap::default(),
            anisotropy,
        }
    }

    pub fn add(&mut self, gpu: &Gpu, model: &Model) -> Result<Vec<LoadedMaterial>> {
        let layers = self.upload_images(gpu, model);
        let (rows, mut loaded): (Vec<GpuMaterial>, Vec<LoadedMaterial>) =
            model.materials.iter().map(|material| self.describe(gpu, material, &layers)).unzip();
        let first = self.table.extend(gpu, &rows)?;
        loaded.iter_mut().zip(first..).for_each(|(material, index)| material.index = index);
        Ok(loaded)
    }

    /// Images of one size share an array, so that their materials share a draw.
    fn upload_images(&mut self, gpu: &Gpu, model: &Model) -> Layers {
        let mut alike: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for (texture, encoding) in model.materials.iter().flat_map(slots).flatten() {
            let image = &model.images[texture.image];
            alike.entry((image.width, image.height, encoding)).or_default().push(texture.image);
        }
        let mut layers = Layers::default();
        for ((width, height, encoding), mut indices) in alike {
            indices.sort_unstable();
            indices.dedup();
            // One allocation stays within what small GPUs grant.
            let fitting = ((64 << 20) / (width as usize * height as usize)).clamp(1, MAX_LAYERS);
            for indices in indices.chunks(fitting) {
                layers.extend(
                    indices
                        .iter()
                        .zip(0..=u8::MAX)
                        .map(|(image, layer)| ((*image, encoding), (self.arrays.len(), layer))),
                );
                let images: Vec<&Image> = indices.iter().map(|index| &model.images[*index]).collect();
                self.arrays.push(textures::upload_array(gpu, &images, encoding));
                // Submitting lets go of the staging memory before the next array needs its own.
                gpu.queue.submit([]);
            }
        }
        layers
    }

    fn describe(&mut self, gpu: &Gpu, material: &Material, layers: &Layers) -> (GpuMaterial, LoadedMaterial) {
        let cutoff = if let Alpha::Cutout(cutoff) = material.alpha { cutoff } else { 0.5 };
        let mut row = GpuMaterial {
            base_color: material.base_color.into(),
            metallic_roughness_normal_occlusion: [
                material.metallic,
                material.roughness,
                material.normal_scale,
                material.occlusion_strength,
            ],
            emissive_cutoff: material.emissive.extend(cutoff).into(),
            relief_m: [material.relief_m, 0.0],
            ..GpuMaterial::zeroed()
        };
        let mut variant = Variant {
            blends: material.alpha == Alpha::Blend,
            cuts_out: matches!(
                (material.alpha, material.shader),
                (Alpha::Cutout(_), _) | (Alpha::Opaque, Some(_))
            ),
            double_sided: material.double_sided,
            mirrored: false,
            heeds_alpha: material.alpha != Alpha::Opaque,
            bends: false,
            wire: material.wire,
            parallax: material.relief_m > 0.0 && material.normal_texture.is_some(),
            shader: material.shader,
            unlit: material.unlit,
            textures: 0,
        };
        let mut bound = [(0, Sampler::default()); TEXTURE_SLOTS];
        for (slot, used) in slots(material).into_iter().enumerate() {
            row.uv_transforms[slot] = [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0]];
            let Some((texture, encoding)) = used else { continue };
            let (array, layer) = layers[&(texture.image, encoding)];
            bound[slot] = (array, texture.sampler);
            variant.textures |= 1 << slot;
            row.layers[slot] = layer;
            row.layers[TEXTURE_SLOTS] |= texture.uv_set << slot;
            let [a, b, c, d, x, y] = texture.uv_transform.to_cols_array();
            row.uv_transforms[slot] = [[a, c, x, 0.0], [b, d, y, 0.0]];
        }
        (row, LoadedMaterial { index: 0, variant, group: self.group(gpu, bound) })
    }

    fn group(&mut self, gpu: &Gpu, bound: [(usize, Sampler); TEXTURE_SLOTS]) -> u32 {
        *self.group_indices.entry(bound).or_insert_with(|| {
            for (_, sampler) in bound {
                self.samplers.entry(sampler).or_insert_with(|| new_sampler(gpu, sampler, self.anisotropy));
            }
            let resources = bound.map(|(array, sampler)| {
                [
                    BindingResource::TextureView(&self.arrays[array]),
                    BindingResource::Sampler(&self.samplers[&sampler]),
                ]
            });
            self.groups.push(setup::bind(gpu, &self.layout, resources.as_flattened()));
            self.groups.len() as u32 - 1
        })
    }
}

fn slots(material: &Material) -> [Option<(Texture, Encoding)>; TEXTURE_SLOTS] {
    let color = match material.alpha {
        Alpha::Cutout(cutoff) => Encoding::Cutout((cutoff / material.base_color.w * 255.0).ceil() as u8),
        _ => Encoding::Srgb,
    };
    [
        (material.base_color_texture, color),
        (material.metallic_roughness_texture, Encoding::Linear),
        (material.normal_texture, Encoding::Linear),
        (material.occlusion_texture, Encoding::Linear),
        (material.emissive_texture, Encoding::Srgb),
    ]
    .map(|(texture, encoding)| Some((texture?, encoding)))
}

fn new_sampler(gpu: &Gpu, sampler: Sampler, anisotropy: u16) -> wgpu::Sampler {
    let address_modes = sampler.wrap.map(|wrap| match wrap {
        Wrap::Repeat => wgpu::AddressMode::Repeat,
        Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
        Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
    });
    let mut descriptor = setup::smooth_sampler(address_modes, anisotropy);
    if sampler.pixelated {
        (descriptor.mag_filter, descriptor.anisotropy_clamp) = (wgpu::FilterMode::Nearest, 1);
    }
    gpu.device.create_sampler(&descriptor)
}
