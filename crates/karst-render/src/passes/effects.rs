//! The passes that work on whole pictures, and the pictures that they pass along.

use std::cell::OnceCell;

use wgpu::{TextureFormat, TextureView};

use super::Shared;
use super::screen::{Recipe, ScreenPass};
use crate::Gpu;
use crate::commands::Commands;
use crate::features::Features;
use crate::setup::{self, DEPTH, G_BUFFER_FORMATS, HDR_FORMAT, TEXTURE, WORDS};

/// The smallest is a 64th of the picture's height.
const BLOOM_LEVELS: usize = 6;

/// What one view is drawn into. Each is made when a pass first needs it.
pub struct Targets {
    gpu: Gpu,
    pub size: [u32; 2],
    pub depth: TextureView,
    g_buffer: [OnceCell<TextureView>; 2],
    /// Each pass reads one and writes the other.
    light: [OnceCell<TextureView>; 2],
    occlusion: [OnceCell<TextureView>; 2],
    bloom: [OnceCell<TextureView>; BLOOM_LEVELS],
    display: OnceCell<TextureView>,
}

impl Targets {
    pub fn new(gpu: &Gpu, size: [u32; 2]) -> Self {
        Self {
            gpu: gpu.clone(),
            size,
            depth: setup::target(gpu, "depth", size, setup::DEPTH_FORMAT),
            g_buffer: Default::default(),
            light: Default::default(),
            occlusion: Default::default(),
            bloom: Default::default(),
            display: OnceCell::new(),
        }
    }

    pub fn g_buffer(&self) -> [&TextureView; 2] {
        [0, 1].map(|index| self.made(&self.g_buffer[index], 0, G_BUFFER_FORMATS[index]))
    }

    pub fn first_light(&self) -> &TextureView {
        self.made(&self.light[0], 0, HDR_FORMAT)
    }

    /// The picture of light that is not `current`.
    pub fn other_light(&self, current: &TextureView) -> &TextureView {
        self.made(&self.light[usize::from(current == self.first_light())], 0, HDR_FORMAT)
    }

    /// How open to the sky each pixel is, at half size.
    pub fn occlusion(&self) -> &TextureView {
        self.made(&self.occlusion[1], 1, TextureFormat::R8Unorm)
    }

    /// Tonemapped, for FXAA to read.
    pub fn display(&self) -> &TextureView {
        self.made(&self.display, 0, TextureFormat::Rgba8Unorm)
    }

    fn made<'a>(
        &self,
        cell: &'a OnceCell<TextureView>,
        halvings: usize,
        format: TextureFormat,
    ) -> &'a TextureView {
        cell.get_or_init(|| {
            setup::target(&self.gpu, "picture", self.size.map(|side| side.div_ceil(1 << halvings)), format)
        })
    }
}

pub struct Effects {
    pub resolve: ScreenPass,
    pub fog: ScreenPass,
    pub water: ScreenPass,
    pub copy: ScreenPass,
    pub focus: ScreenPass,
    pub tonemap: ScreenPass,
    pub fxaa: ScreenPass,
    find_occlusion: ScreenPass,
    blur_occlusion: ScreenPass,
    shrink: ScreenPass,
    spread: ScreenPass,
}

impl Effects {
    pub fn new(gpu: &Gpu) -> Self {
        let plain = |label, file, inputs| Recipe {
            label,
            file,
            inputs,
            entry: "fragment",
            is_lit: false,
            adds: false,
        };
        let lit = |label, file, inputs| Recipe { is_lit: true, ..plain(label, file, inputs) };
        let pass = |recipe| ScreenPass::new(gpu, recipe);
        let (ssao, bloom) = ("passes/ssao.wgsl", "passes/bloom.wgsl");
        Self {
            resolve: pass(lit("lighting", "passes/resolve.wgsl", &[DEPTH, WORDS, WORDS])),
            fog: pass(lit("fog", "passes/fog.wgsl", &[TEXTURE, DEPTH])),
            water: pass(lit("water", "passes/water.wgsl", &[TEXTURE, DEPTH])),
            copy: pass(Recipe { entry: "copy", ..plain("water", "passes/water.wgsl", &[TEXTURE]) }),
            focus: pass(plain("focus", "passes/focus.wgsl", &[TEXTURE, DEPTH])),
            tonemap: pass(plain("tonemap", "passes/tonemap.wgsl", &[TEXTURE, TEXTURE])),
            fxaa: pass(plain("fxaa", "passes/fxaa.wgsl", &[TEXTURE])),
            find_occlusion: pass(Recipe { entry: "find", ..plain("ssao", ssao, &[DEPTH]) }),
            blur_occlusion: pass(Recipe { entry: "blur", ..plain("ssao", ssao, &[DEPTH, TEXTURE]) }),
            shrink: pass(Recipe { entry: "shrink", ..plain("bloom", bloom, &[TEXTURE]) }),
            spread: pass(Recipe { entry: "spread", adds: true, ..plain("bloom", bloom, &[TEXTURE]) }),
        }
    }

    pub fn forget_inputs(&self) {
        let Self {
            resolve,
            fog,
            water,
            copy,
            focus,
            tonemap,
            fxaa,
            find_occlusion,
            blur_occlusion,
            shrink,
            spread,
        } = self;
        [resolve, fog, water, copy, focus, tonemap, fxaa, find_occlusion, blur_occlusion, shrink, spread]
            .into_iter()
            .for_each(ScreenPass::forget_inputs);
    }

    /// Fills `targets.occlusion` from the depth.
    pub fn ssao(&self, commands: &mut Commands, shared: &Shared, targets: &Targets) {
        let noisy = targets.made(&targets.occlusion[0], 1, TextureFormat::R8Unorm);
        self.find_occlusion.draw(commands, shared, Features::NONE, &[&targets.depth], noisy);
        self.blur_occlusion.draw(
            commands,
            shared,
            Features::NONE,
            &[&targets.depth, noisy],
            targets.occlusion(),
        );
    }

    /// Returns the sum of ever wider blurs of `picture`.
    pub fn bloom<'a>(
        &self,
        commands: &mut Commands,
        shared: &Shared,
        targets: &'a Targets,
        picture: &TextureView,
    ) -> &'a TextureView {
        let levels: [_; BLOOM_LEVELS] =
            std::array::from_fn(|level| targets.made(&targets.bloom[level], level + 1, HDR_FORMAT));
        for (larger, level) in [picture].into_iter().chain(levels).zip(levels) {
            self.shrink.draw(commands, shared, Features::NONE, &[larger], level);
        }
        for pair in levels.windows(2).rev() {
            self.spread.draw(commands, shared, Features::NONE, &[pair[1]], pair[0]);
        }
        levels[0]
    }
}
