//! wgpu's descriptors, with the fields that never vary filled in.

use karst_mem::Scratch;
use wgpu::{
    BindingResource, BindingType, ShaderStages, TextureFormat, TextureSampleType, TextureViewDimension,
};

use crate::Gpu;

/// Light as it reaches the camera, times the exposure.
pub const HDR_FORMAT: TextureFormat = TextureFormat::Rgba16Float;
pub const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;
pub const SHADOW_FORMAT: TextureFormat = TextureFormat::Depth16Unorm;

/// As `Packed` in `surface.wgsl`.
pub const G_BUFFER_FORMATS: [TextureFormat; 2] = [TextureFormat::Rg32Uint, TextureFormat::R32Uint];

const SUM: wgpu::BlendComponent =
    wgpu::BlendComponent { dst_factor: wgpu::BlendFactor::One, ..wgpu::BlendComponent::REPLACE };
pub const ADDING: wgpu::BlendState = wgpu::BlendState { color: SUM, alpha: SUM };

pub const FRAGMENT: ShaderStages = ShaderStages::FRAGMENT;
pub const VERTEX: ShaderStages = ShaderStages::VERTEX;

pub const UNIFORM: BindingType = buffer_binding(wgpu::BufferBindingType::Uniform);
pub const STORAGE: BindingType = buffer_binding(wgpu::BufferBindingType::Storage { read_only: true });
pub const SAMPLER: BindingType = BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
pub const TEXTURE: BindingType =
    texture_binding(TextureSampleType::Float { filterable: true }, TextureViewDimension::D2);
pub const TEXTURE_ARRAY: BindingType =
    texture_binding(TextureSampleType::Float { filterable: true }, TextureViewDimension::D2Array);
pub const CUBES: BindingType =
    texture_binding(TextureSampleType::Float { filterable: true }, TextureViewDimension::CubeArray);
pub const WORDS: BindingType = texture_binding(TextureSampleType::Uint, TextureViewDimension::D2);
/// Depth is read as a plain number, which OpenGL needs.
pub const DEPTH: BindingType =
    texture_binding(TextureSampleType::Float { filterable: false }, TextureViewDimension::D2);

pub const fn buffer_binding(ty: wgpu::BufferBindingType) -> BindingType {
    BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None }
}

pub const fn texture_binding(
    sample_type: TextureSampleType,
    view_dimension: TextureViewDimension,
) -> BindingType {
    BindingType::Texture { sample_type, view_dimension, multisampled: false }
}

/// Bindings are numbered in order.
pub fn layout(gpu: &Gpu, label: &str, bindings: &[(ShaderStages, BindingType)]) -> wgpu::BindGroupLayout {
    let entries: Vec<_> = (bindings.iter().zip(0..))
        .map(|(&(visibility, ty), binding)| wgpu::BindGroupLayoutEntry {
            binding,
            visibility,
            ty,
            count: None,
        })
        .collect();
    gpu.device
        .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some(label), entries: &entries })
}

pub fn bind(gpu: &Gpu, layout: &wgpu::BindGroupLayout, resources: &[BindingResource]) -> wgpu::BindGroup {
    let entries: Scratch<_> = (resources.iter().cloned().zip(0..))
        .map(|(resource, binding)| wgpu::BindGroupEntry { binding, resource })
        .collect();
    gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}

#[track_caller]
pub fn buffer(gpu: &Gpu, label: &str, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
    let usage = usage | wgpu::BufferUsages::COPY_DST;
    gpu.inventory.add(label, size, |label| {
        gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage,
            mapped_at_creation: false,
        })
    })
}

#[track_caller]
pub fn texture(
    gpu: &Gpu,
    label: &str,
    [width, height, layers]: [u32; 3],
    mip_level_count: u32,
    format: TextureFormat,
    usage: wgpu::TextureUsages,
) -> wgpu::Texture {
    let (across, down) = format.block_dimensions();
    let blocks = |level: u32| {
        u64::from((width >> level).max(1).div_ceil(across))
            * u64::from((height >> level).max(1).div_ceil(down))
            * u64::from(layers)
    };
    let bytes =
        (0..mip_level_count).map(blocks).sum::<u64>() * u64::from(format.block_copy_size(None).unwrap_or(4));
    gpu.inventory.add(label, bytes, |label| {
        gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: Some(label),
            size: wgpu::Extent3d { width, height, depth_or_array_layers: layers },
            mip_level_count,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage,
            view_formats: &[],
        })
    })
}

/// Something that one pass draws and a later one reads.
#[track_caller]
pub fn target(gpu: &Gpu, label: &str, [width, height]: [u32; 2], format: TextureFormat) -> wgpu::TextureView {
    let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING;
    texture(gpu, label, [width, height, 1], 1, format, usage).create_view(&Default::default())
}

/// The array, and each of its layers.
#[track_caller]
pub fn shadow_maps(gpu: &Gpu, side: u32, layers: u32) -> (wgpu::TextureView, Vec<wgpu::TextureView>) {
    let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING;
    let maps = texture(gpu, "shadows", [side, side, layers], 1, SHADOW_FORMAT, usage);
    let layer = |base_array_layer| {
        maps.create_view(&wgpu::TextureViewDescriptor {
            dimension: Some(TextureViewDimension::D2),
            base_array_layer,
            array_layer_count: Some(1),
            ..Default::default()
        })
    };
    (array_view(&maps), (0..layers).map(layer).collect())
}

pub fn array_view(texture: &wgpu::Texture) -> wgpu::TextureView {
    texture.create_view(&wgpu::TextureViewDescriptor {
        dimension: Some(TextureViewDimension::D2Array),
        ..Default::default()
    })
}

pub fn sampler(gpu: &Gpu, address_mode: wgpu::AddressMode) -> wgpu::Sampler {
    gpu.device.create_sampler(&smooth_sampler([address_mode; 2], 1))
}

pub fn smooth_sampler(
    [u, v]: [wgpu::AddressMode; 2],
    anisotropy_clamp: u16,
) -> wgpu::SamplerDescriptor<'static> {
    wgpu::SamplerDescriptor {
        address_mode_u: u,
        address_mode_v: v,
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        anisotropy_clamp,
        ..Default::default()
    }
}

/// A render pipeline. By default it is one triangle over the whole target.
pub struct Pipeline<'a> {
    pub label: &'a str,
    pub shader: &'a wgpu::ShaderModule,
    pub groups: &'a [Option<&'a wgpu::BindGroupLayout>],
    pub constants: &'a [(&'a str, f64)],
    pub vertex: &'a str,
    pub buffers: &'a [Option<wgpu::VertexBufferLayout<'a>>],
    pub primitive: wgpu::PrimitiveState,
    pub depth: Option<wgpu::DepthStencilState>,
    pub fragment: Option<&'a str>,
    pub colors: Vec<Option<wgpu::ColorTargetState>>,
}

impl<'a> Pipeline<'a> {
    pub fn new(
        label: &'a str,
        shader: &'a wgpu::ShaderModule,
        groups: &'a [Option<&'a wgpu::BindGroupLayout>],
    ) -> Self {
        Self {
            label,
            shader,
            groups,
            constants: &[],
            vertex: "cover_target",
            buffers: &[],
            primitive: wgpu::PrimitiveState::default(),
            depth: None,
            fragment: Some("fragment"),
            colors: Vec::new(),
        }
    }

    pub fn build(self, gpu: &Gpu) -> wgpu::RenderPipeline {
        let label = Some(self.label);
        let layout =
            wgpu::PipelineLayoutDescriptor { label, bind_group_layouts: self.groups, immediate_size: 0 };
        let options = wgpu::PipelineCompilationOptions { constants: self.constants, ..Default::default() };
        gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label,
            layout: Some(&gpu.device.create_pipeline_layout(&layout)),
            vertex: wgpu::VertexState {
                module: self.shader,
                entry_point: Some(self.vertex),
                compilation_options: options.clone(),
                buffers: self.buffers,
            },
            primitive: self.primitive,
            depth_stencil: self.depth,
            multisample: wgpu::MultisampleState::default(),
            fragment: self.fragment.map(|entry| wgpu::FragmentState {
                module: self.shader,
                entry_point: Some(entry),
                compilation_options: options,
                targets: &self.colors,
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}

/// Depth is reversed: nearer is greater.
pub fn depth_test(writes: bool) -> wgpu::DepthStencilState {
    wgpu::DepthStencilState {
        format: DEPTH_FORMAT,
        depth_write_enabled: Some(writes),
        depth_compare: Some(wgpu::CompareFunction::GreaterEqual),
        stencil: wgpu::StencilState::default(),
        bias: wgpu::DepthBiasState::default(),
    }
}

pub fn compute_pipeline(
    gpu: &Gpu,
    shader: &'static str,
    entry: &str,
    groups: &[Option<&wgpu::BindGroupLayout>],
) -> wgpu::ComputePipeline {
    let layout = wgpu::PipelineLayoutDescriptor { bind_group_layouts: groups, ..Default::default() };
    gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: Some(entry),
        layout: Some(&gpu.device.create_pipeline_layout(&layout)),
        module: &gpu.shader(shader),
        entry_point: Some(entry),
        compilation_options: Default::default(),
        cache: None,
    })
}
