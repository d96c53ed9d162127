//! The passes of one view, in order.

use karst_core::Result;
use karst_core::frame::{FrameData, View};
use karst_core::render::{Inspection, Path, RenderOptions};
use wgpu::TextureView;

use crate::Gpu;
use crate::commands::Start::{Cleared, Kept};
use crate::commands::{Commands, Start};
use crate::draw_lists::Run;
use crate::features::Features;
use crate::lighting::Lighting;
use crate::passes::{
    Atmosphere, Coat, Effects, Output, Particles, Purpose, ScreenPass, Shapes, Shared, Targets,
};
use crate::plan::{Numbered, Plan, plan};
use crate::stage::{Seen, Stage};
use crate::view::{Layer, ViewUniforms};

/// Transparent meshes and particles take turns by distance, up to this many each.
const BLENDED_TURNS: usize = 16;

/// What every view is drawn with.
pub struct Kit {
    pub shared: Shared,
    pub stage: Stage,
    pub atmosphere: Atmosphere,
    pub effects: Effects,
    particles: Particles,
    shapes: Shapes,
}

impl Kit {
    pub fn new(gpu: &Gpu, options: &RenderOptions) -> Self {
        Self {
            shared: Shared { view: ViewUniforms::new(gpu, options), lighting: Lighting::new(gpu, options) },
            stage: Stage::new(gpu, options),
            atmosphere: Atmosphere::default(),
            effects: Effects::new(gpu),
            particles: Particles::new(gpu),
            shapes: Shapes::new(gpu),
        }
    }

    /// Makes the shadow maps and the probes' pictures anew.
    pub fn resize(&mut self, gpu: &Gpu, options: &RenderOptions) {
        let new = Shared { view: ViewUniforms::new(gpu, options), lighting: Lighting::new(gpu, options) };
        let Lighting { decals, mut probes, .. } = std::mem::replace(&mut self.shared, new).lighting;
        probes.vacate();
        (self.shared.lighting.decals, self.shared.lighting.probes) = (decals, probes);
        self.atmosphere = Atmosphere::default();
    }

    /// Views share their buffers, so each must be submitted before the next is begun.
    pub fn begin<'a>(
        &'a mut self,
        commands: &mut Commands,
        options: &'a RenderOptions,
        frame: &FrameData,
        numbered @ Numbered(view, _): Numbered,
        targets: &'a Targets,
    ) -> Result<Drawing<'a>> {
        let Self { shared, stage, atmosphere, effects, particles, shapes } = self;
        let plan = plan(commands, options, stage, shared, frame, numbered, targets)?;
        atmosphere.update(commands, shared, frame.sky);
        particles.prepare(commands.gpu, &frame.particles, view.camera.position)?;
        let has_pools = options.water && frame.inspection == Inspection::Picture && !plan.features.underwater;
        let (pools, shown) = (
            if has_pools { &frame.pools[..] } else { &[] },
            if frame.inspection == Inspection::Rooms { &stage.levels.all[..] } else { &[] },
        );
        shapes.prepare(commands.gpu, view.camera.position, pools, shown)?;
        Ok(Drawing { options, shared, stage, effects, particles, shapes, targets, plan })
    }
}

pub struct Drawing<'a> {
    options: &'a RenderOptions,
    pub shared: &'a Shared,
    stage: &'a Stage,
    effects: &'a Effects,
    particles: &'a Particles,
    shapes: &'a Shapes,
    targets: &'a Targets,
    pub plan: Plan,
}

impl<'a> Drawing<'a> {
    /// Returns the light that reaches the camera. `meter` is shown it before anything transparent is added.
    pub fn light(
        &self,
        commands: &mut Commands,
        view: &View,
        meter: impl FnOnce(&mut Commands, &TextureView),
    ) -> &'a TextureView {
        let Self { options, shared, effects, targets, plan: Plan { features, .. }, .. } = self;
        let (depth, lit) = (&targets.depth, Purpose::Lit(*features));
        let mut picture = targets.first_light();
        if features.inspection == Inspection::Overdraw {
            self.geometry(commands, "overdraw", Purpose::Overdraw, &[picture], None);
            return picture;
        }
        self.shadows(commands);
        let start =
            Some(self.plan.occluders.as_ref().map_or(Cleared, |occluders| self.test(commands, occluders)));
        match options.path {
            Path::Deferred => {
                self.geometry(commands, "g-buffer", Purpose::GBuffer, &targets.g_buffer(), start)
            }
            Path::Forward => self.geometry(commands, "depth", Purpose::Depth, &[], start),
        }
        if features.ssao {
            effects.ssao(commands, shared, targets);
        }
        let filter = |commands: &mut Commands, pass: &ScreenPass, picture: &mut &'a TextureView| {
            let input = std::mem::replace(picture, targets.other_light(picture));
            pass.draw(commands, shared, *features, &[input, depth], *picture);
        };
        match options.path {
            Path::Deferred => {
                let [surfaces, glows] = targets.g_buffer();
                effects.resolve.draw(commands, shared, *features, &[depth, surfaces, glows], picture);
            }
            Path::Forward => {
                self.geometry(commands, "lighting", lit, &[picture], Some(Kept));
                filter(commands, &effects.fog, &mut picture);
            }
        }
        if features.water {
            filter(commands, &effects.water, &mut picture);
        }
        if self.shapes.has_pools() {
            let behind = picture;
            picture = targets.other_light(behind);
            effects.copy.draw(commands, shared, Features::NONE, &[behind], picture);
            self.shapes.draw_pools(commands, shared, *features, [behind, depth], picture);
        }
        meter(commands, picture);
        self.transparent(commands, picture);
        self.shapes.draw_hulls(commands, shared, picture);
        if options.dof && features.inspection == Inspection::Picture && view.camera.focus.is_some() {
            filter(commands, &effects.focus, &mut picture);
        }
        picture
    }

    /// Turns light into the colours of a screen.
    pub fn develop(&self, commands: &mut Commands, picture: &TextureView, output: Output) {
        let Self { shared, effects, targets, plan: Plan { features, .. }, .. } = self;
        let features = Features {
            bloom: features.bloom,
            tonemapper: features.tonemapper,
            inspection: features.inspection,
            ..Features::NONE
        };
        let glow = if features.bloom { effects.bloom(commands, shared, targets, picture) } else { picture };
        if self.options.fxaa {
            effects.tonemap.draw(commands, shared, features, &[picture, glow], targets.display());
            effects.fxaa.draw(commands, shared, Features::NONE, &[targets.display()], output);
        } else {
            effects.tonemap.draw(commands, shared, features, &[picture, glow], output);
        }
    }

    /// Blocks; and then meshes and particles, from far to near.
    fn transparent(&self, commands: &mut Commands, picture: &TextureView) {
        let Self { shared, particles, targets, plan: Plan { features, seen, held, .. }, .. } = self;
        if seen.has_blended_blocks() {
            let lit = Purpose::Lit(*features);
            commands.pass("blended", (&[picture], Kept), Some((&targets.depth, Kept)), |pass| {
                self.bind(pass, lit);
                Layer::World.enter(pass, picture);
                self.stage.draw_blocks(pass, shared, lit, Coat::Blended, seen)
            });
        }
        let distances_m = &seen.meshes.blended_distances_m;
        let (mut first, mut drawn) = (0, 0);
        loop {
            let behind = particles.beyond(distances_m.get(first).copied().unwrap_or(0.0));
            particles.draw(commands, shared, *features, &targets.depth, picture, drawn..behind);
            if first == distances_m.len() {
                break;
            }
            let end = distances_m.partition_point(|distance_m| particles.beyond(*distance_m) <= behind);
            let end = end.max(first + distances_m.len().div_ceil(BLENDED_TURNS)).min(distances_m.len());
            self.blended(commands, picture, Layer::World, &seen.meshes.blended_within(first..end));
            (first, drawn) = (end, behind);
        }
        if let Some(held) = held.as_ref().filter(|held| !held.meshes.blended.is_empty()) {
            self.blended(commands, picture, Layer::FirstPerson, &held.meshes.blended);
        }
    }

    fn blended(&self, commands: &mut Commands, picture: &TextureView, layer: Layer, runs: &[Run]) {
        let lit = Purpose::Lit(self.plan.features);
        commands.pass("blended", (&[picture], Kept), Some((&self.targets.depth, Kept)), |pass| {
            self.bind(pass, lit);
            layer.enter(pass, picture);
            self.stage.draw_models(pass, self.shared, lit, runs)
        });
    }

    /// Leaves the depth of what hides, which the next pass goes on from.
    fn test(&self, commands: &mut Commands, occluders: &Seen) -> Start {
        let (Self { shared, stage, .. }, depth) = (self, &self.targets.depth);
        let occlusion = stage.levels.occlusion.as_ref().expect("the plan has prepared it");
        occlusion.run(commands, shared, |commands, is_first| {
            commands.pass(
                "occluders",
                (&[], Cleared),
                Some((depth, if is_first { Cleared } else { Kept })),
                |pass| {
                    self.bind(pass, Purpose::Depth);
                    Layer::World.enter(pass, depth);
                    if is_first {
                        stage.draw_solid(pass, shared, Purpose::Depth, occluders)
                    } else {
                        stage.draw_pieces(pass, shared, Purpose::Depth, occluders)
                    }
                },
            );
        });
        Kept
    }

    fn shadows(&self, commands: &mut Commands) {
        for (index, (map, used, casters)) in self.plan.shadows.iter().enumerate() {
            commands.pass("shadows", (&[], Cleared), Some((map, Cleared)), |pass| {
                let margin = (map.texture().width() - used) / 2;
                pass.set_scissor_rect(margin, margin, *used, *used);
                pass.set_bind_group(0, self.shared.view.shadow(index), &[]);
                self.stage.draw_solid(pass, self.shared, Purpose::Shadow, casters)
            });
        }
    }

    fn geometry(
        &self,
        commands: &mut Commands,
        label: &'static str,
        purpose: Purpose,
        colors: &[&TextureView],
        depth: Option<Start>,
    ) {
        commands.pass(label, (colors, Cleared), depth.map(|start| (&self.targets.depth, start)), |pass| {
            self.bind(pass, purpose);
            let held = self.plan.held.iter().map(|held| (Layer::FirstPerson, held));
            let draw = |(layer, seen): (Layer, _)| {
                layer.enter(pass, &self.targets.depth);
                self.stage.draw_solid(pass, self.shared, purpose, seen)
            };
            held.chain([(Layer::World, &self.plan.seen)]).map(draw).sum()
        });
    }

    fn bind(&self, pass: &mut wgpu::RenderPass, purpose: Purpose) {
        pass.set_bind_group(0, self.shared.view.camera(), &[]);
        pass.set_bind_group(1, purpose.is_lit().then(|| self.shared.lighting.group()), &[]);
    }
}
