//! Materials, and the texture arrays and samplers that they use.

use bytemuck::{Pod, Zeroable};
use karst_core::Result;
use karst_core::frame::ShaderId;
use karst_core::material::{Alpha, Baking, Material, Sampler, Texture, Wrap};
use karst_core::model::Model;
use rustc_hash::FxHashMap;
use wgpu::BindingResource;

use super::arrays::Arrays;
use crate::buffers::{GpuVec, Ranges};
use crate::textures::Encoding;
use crate::{Gpu, setup};

/// Base colour, metalness and roughness, normal, occlusion, emission.
pub const TEXTURE_SLOTS: usize = 5;

/// What a material needs of its pipeline.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Variant {
    pub blends: bool,
    pub adds: bool,
    pub cuts_out: bool,
    /// Whether its own alpha counts, rather than only its shader's.
    pub heeds_alpha: bool,
    pub double_sided: bool,
    pub mirrored: bool,
    pub unlit: bool,
    pub bends: bool,
    pub parallax: bool,
    pub wire: bool,
    pub panorama: bool,
    pub baking: Option<Baking>,
    /// Its vertices have only a position and a normal.
    pub slim: bool,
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
    relief_m: f32,
    emits_nits: u32,
    uv_transforms: [[[f32; 4]; 2]; TEXTURE_SLOTS],
}

#[derive(Clone, Copy)]
pub struct LoadedMaterial {
    pub index: u32,
    pub variant: Variant,
    /// A key of `Materials::groups`.
    pub group: u32,
}

/// Those of one model.
#[derive(Default)]
pub struct ModelMaterials {
    pub loaded: Vec<LoadedMaterial>,
    arrays: Vec<usize>,
}

/// The array and the sampler of each slot, and the lightmap's array.
type Bound = ([(usize, Sampler); TEXTURE_SLOTS], usize);

pub struct Materials {
    pub table: GpuVec<GpuMaterial>,
    rows: Ranges,
    pub layout: wgpu::BindGroupLayout,
    pub groups: FxHashMap<u32, wgpu::BindGroup>,
    group_keys: FxHashMap<Bound, u32>,
    groups_made: u32,
    arrays: Arrays,
    /// With anisotropy, and without it for shadows.
    samplers: FxHashMap<Sampler, [wgpu::Sampler; 2]>,
    lightmap_sampler: wgpu::Sampler,
    anisotropy: u16,
}

impl Materials {
    pub fn new(gpu: &Gpu, anisotropy: u16) -> Self {
        let slot = [(setup::FRAGMENT, setup::TEXTURE_ARRAY), (setup::FRAGMENT, setup::SAMPLER)];
        Self {
            table: GpuVec::new(gpu, "materials", wgpu::BufferUsages::STORAGE, 64),
            rows: Ranges::default(),
            layout: setup::layout(
                gpu,
                "material textures",
                &[&slot.repeat(TEXTURE_SLOTS + 1), &slot[1..]].concat(),
            ),
            groups: FxHashMap::default(),
            group_keys: FxHashMap::default(),
            groups_made: 0,
            arrays: Arrays::new(gpu),
            samplers: FxHashMap::default(),
            lightmap_sampler: setup::sampler(gpu, wgpu::AddressMode::ClampToEdge),
            anisotropy,
        }
    }

    pub fn add(&mut self, gpu: &Gpu, model: &Model) -> Result<ModelMaterials> {
        let images = || {
            model
                .materials
                .iter()
                .flat_map(slots)
                .flatten()
                .map(|(texture, encoding)| (&model.images[texture.image], encoding))
        };
        self.arrays.add_images(gpu, images());
        model.lightmap.iter().for_each(|lightmap| self.arrays.add_lightmap(gpu, lightmap));
        let lightmap =
            model.lightmap.as_ref().map(|lightmap| self.arrays.place(lightmap, Encoding::Linear).0);
        let arrays: Vec<usize> =
            images().map(|(image, encoding)| self.arrays.place(image, encoding).0).chain(lightmap).collect();
        arrays.iter().for_each(|array| self.arrays.hold(*array));
        let (rows, mut loaded): (Vec<GpuMaterial>, Vec<LoadedMaterial>) =
            model.materials.iter().map(|material| self.describe(gpu, material, model, lightmap)).unzip();
        let first = self.rows.take(rows.len() as u32);
        self.table.write(gpu, first as usize, &rows)?;
        loaded.iter_mut().zip(first..).for_each(|(material, index)| material.index = index);
        Ok(ModelMaterials { loaded, arrays })
    }

    pub fn remove(&mut self, ModelMaterials { loaded, arrays }: ModelMaterials) {
        loaded.iter().for_each(|material| self.rows.give_back(material.index..material.index + 1));
        for array in arrays.into_iter().filter(|array| self.arrays.release(*array)) {
            let uses_it = |(slots, lightmap): &Bound, _: &mut u32| {
                *lightmap == array || slots.iter().any(|(own, _)| *own == array)
            };
            self.group_keys.extract_if(uses_it).for_each(|(_, key)| _ = self.groups.remove(&key));
        }
    }

    fn describe(
        &mut self,
        gpu: &Gpu,
        material: &Material,
        model: &Model,
        lightmap: Option<usize>,
    ) -> (GpuMaterial, LoadedMaterial) {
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
            relief_m: material.relief_m,
            emits_nits: material.emits_nits.into(),
            ..GpuMaterial::zeroed()
        };
        let mut variant = Variant {
            blends: material.alpha.blends(),
            adds: material.alpha == Alpha::Add,
            panorama: material.panorama,
            baking: material.baking.filter(|_| lightmap.is_some()),
            slim: false,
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
            let (array, layer) = self.arrays.place(&model.images[texture.image], encoding);
            bound[slot] = (array, texture.sampler);
            variant.textures |= 1 << slot;
            row.layers[slot] = layer;
            row.layers[TEXTURE_SLOTS] |= texture.uv_set << slot;
            let [a, b, c, d, x, y] = texture.uv_transform.to_cols_array();
            // Game time wraps at 1,000 s, which must then be a whole number of repeats.
            let scroll = (material.scroll * 1_000.0).round() / 1_000.0;
            row.uv_transforms[slot] = [[a, c, x, scroll.x], [b, d, y, scroll.y]];
        }
        (row, LoadedMaterial { index: 0, variant, group: self.group(gpu, (bound, lightmap.unwrap_or(0))) })
    }

    fn group(&mut self, gpu: &Gpu, bound @ (slots, lightmap): Bound) -> u32 {
        *self.group_keys.entry(bound).or_insert_with(|| {
            for (_, sampler) in slots {
                self.samplers
                    .entry(sampler)
                    .or_insert_with(|| [self.anisotropy, 1].map(|most| new_sampler(gpu, sampler, most)));
            }
            let texture = |array| BindingResource::TextureView(self.arrays.view(array));
            let resources = slots.map(|(array, sampler)| {
                [texture(array), BindingResource::Sampler(&self.samplers[&sampler][0])]
            });
            self.groups_made += 1;
            self.groups.insert(
                self.groups_made,
                setup::bind(
                    gpu,
                    &self.layout,
                    &[
                        resources.as_flattened(),
                        &[texture(lightmap), BindingResource::Sampler(&self.lightmap_sampler)],
                        &[BindingResource::Sampler(&self.samplers[&slots[0].1][1])],
                    ]
                    .concat(),
                ),
            );
            self.groups_made
        })
    }
}

pub fn slots(material: &Material) -> [Option<(Texture, Encoding)>; TEXTURE_SLOTS] {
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
