//! Turns six pictures into a probe's cubemap, whose levels are blurred for ever rougher surfaces.

use wgpu::{BindingResource, TextureUsages, TextureView, TextureViewDimension};

use super::{Shared, Targets};
use crate::Gpu;
use crate::commands::{Commands, Start};
use crate::light_shadows::FACES;
use crate::programs::Built;
use crate::setup::{self, FRAGMENT, HDR_FORMAT, Pipeline};

/// As in `probes.wgsl` and `volumes.wgsl`.
const LEVELS: u32 = 6;
/// The wide blurs read a copy of this size, so that few samples miss nothing.
const SMALL_TEXELS: u32 = 32;

pub struct ProbePasses {
    pub targets: Targets,
    /// Every probe's.
    pub maps: TextureView,
    /// The faces that are under way: whole, and small.
    taken: [TextureView; 2],
    layouts: [wgpu::BindGroupLayout; 2],
    pipelines: Built<&'static str>,
}

impl ProbePasses {
    /// At least two, since OpenGL takes one for a plain cubemap.
    pub fn cubes(gpu: &Gpu, side: u32, count: u32, levels: u32) -> TextureView {
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
        let texture = setup::texture(
            gpu,
            "probes",
            [side, side, FACES as u32 * count.max(2)],
            levels,
            HDR_FORMAT,
            usage,
        );
        let dimension = Some(TextureViewDimension::CubeArray);
        texture.create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() })
    }

    pub fn new(gpu: &Gpu, side: u32, count: u32) -> Self {
        let layout = |bindings: &[_]| {
            setup::layout(
                gpu,
                "probes",
                &bindings.iter().map(|binding| (FRAGMENT, *binding)).collect::<Vec<_>>(),
            )
        };
        Self {
            targets: Targets::new(gpu, [side; 2]),
            maps: Self::cubes(gpu, side, count, LEVELS),
            taken: [side, SMALL_TEXELS].map(|side| Self::cubes(gpu, side, 1, 1)),
            layouts: [
                layout(&[setup::SAMPLER, setup::TEXTURE]),
                layout(&[setup::SAMPLER, setup::CUBES, setup::CUBES]),
            ],
            pipelines: Built::default(),
        }
    }

    /// Keeps the picture that the present view has just drawn as one face.
    pub fn keep(&self, commands: &mut Commands, shared: &Shared, picture: &TextureView, face: usize) {
        let faces = self.taken.each_ref().map(|cubes| face_view(cubes, face as u32, 0));
        self.draw(
            commands,
            shared,
            "keep",
            &[picture],
            [(faces[0].clone(), face as u32), (faces[1].clone(), (FACES + face) as u32)],
        );
    }

    /// Once all six are kept.
    pub fn blur(&self, commands: &mut Commands, shared: &Shared, slot: u32) {
        let faces = FACES as u32;
        let targets = (0..LEVELS * faces)
            .map(|index| (face_view(&self.maps, slot * faces + index % faces, index / faces), index));
        self.draw(commands, shared, "blur", &self.taken.each_ref(), targets);
    }

    /// Each target comes with its level times six, plus its face.
    fn draw(
        &self,
        commands: &mut Commands,
        shared: &Shared,
        entry: &'static str,
        inputs: &[&TextureView],
        targets: impl IntoIterator<Item = (TextureView, u32)>,
    ) {
        let (gpu, index) = (commands.gpu, usize::from(entry == "blur"));
        let mut groups = [Some(&shared.view.layout), None, None];
        groups[1 + index] = Some(&self.layouts[index]);
        let pipeline = self.pipelines.get(gpu, entry, || {
            let (shader, colors) = (gpu.shader("passes/probes.wgsl"), vec![Some(HDR_FORMAT.into())]);
            Pipeline {
                vertex: "cover_face",
                fragment: Some(entry),
                colors,
                ..Pipeline::new("probes", &shader, &groups[..2 + index])
            }
            .build(gpu)
        });
        let mut resources = vec![BindingResource::Sampler(&shared.lighting.clamping)];
        resources.extend(inputs.iter().copied().map(BindingResource::TextureView));
        let group = setup::bind(gpu, &self.layouts[index], &resources);
        for (target, number) in targets {
            commands.pass("probes", (&[&target], Start::Cleared), None, |pass| {
                pass.set_pipeline(&pipeline);
                pass.set_bind_group(0, shared.view.camera(), &[]);
                pass.set_bind_group(1 + index as u32, &group, &[]);
                pass.draw(0..3, number..number + 1);
                1
            });
        }
    }
}

fn face_view(cubes: &TextureView, layer: u32, level: u32) -> TextureView {
    cubes.texture().create_view(&wgpu::TextureViewDescriptor {
        dimension: Some(TextureViewDimension::D2),
        base_array_layer: layer,
        array_layer_count: Some(1),
        base_mip_level: level,
        mip_level_count: Some(1),
        ..Default::default()
    })
}
