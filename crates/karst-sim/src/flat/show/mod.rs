//! Describes a 2D space to the renderer.

mod atlas;
mod grids;
mod lights;
mod painter;
mod things;

use std::sync::Arc;

use atlas::Atlas;
use glam::{UVec2, Vec3Swizzles};
use grids::ShownLayer;
use karst_core::flat::{FlatChange, FlatView, Quad};
use karst_core::frame::{Change, FrameData};
use karst_core::view::Projection;
use karst_core::{Result, TICK_SECONDS};
use karst_world::{Pace, Workers};
use painter::{Lens, Painter, srgb};
pub use things::{Crowd, Letterer, Sketch};
use things::{Texts, Thing, paint_particle};

use super::{Canvas, Sprite};
use crate::entity::{Appearance, Motion};
use crate::{EntityId, Identity, SpaceId, Viewpoint, World};

#[derive(Default)]
pub struct FlatPresenter {
    /// As the atlas was begun.
    blends_linear: Option<bool>,
    atlas: Atlas,
    texts: Texts,
    /// For each view.
    layers: Vec<Vec<ShownLayer>>,
    last_grid: u32,
    quads: Vec<Quad>,
}

/// What a frame is of.
pub struct Shot<'a> {
    pub space: SpaceId,
    pub viewpoints: &'a [Viewpoint],
    pub size: [u32; 2],
    /// How far through the last finished tick.
    pub progress: f64,
    pub pace: Pace,
}

fn lens_of(view: &Viewpoint, size: [u32; 2], canvas: &Canvas) -> Lens {
    let [corner, end] =
        [0, 2].map(|at| (glam::Vec2::from_slice(&view.area[at..]) * UVec2::from(size).as_vec2()).round());
    let (size, height_m) = match view.camera.projection {
        Projection::Orthographic { half_height_m, .. } => {
            ((end - corner).max(glam::Vec2::ONE), 2.0 * f64::from(half_height_m))
        }
        Projection::Perspective { .. } => ((end - corner).max(glam::Vec2::ONE), canvas.size_m().y),
    };
    let scale = f64::from(size.y) / height_m / canvas.pixels_per_m;
    let snaps = (scale / scale.round() - 1.0).abs() < 1e-5;
    Lens {
        centre: view.camera.position.xy(),
        px_per_m: if snaps { scale.round() } else { scale } * canvas.pixels_per_m,
        corner,
        size,
        snaps,
    }
}

impl FlatPresenter {
    pub fn chunks(&self) -> usize {
        self.layers.iter().flatten().map(ShownLayer::loaded).sum()
    }

    pub fn fill(
        &mut self,
        frame: &mut FrameData,
        world: &mut World,
        shot: &Shot,
        workers: &Arc<Workers>,
        letterer: &mut dyn Letterer,
    ) -> Result<()> {
        let Shot { space, viewpoints, size, progress, pace } = *shot;
        let mut sketches = std::mem::take(&mut world.sketches);
        for source in world.space(space).particles.sheets().cloned().collect::<Vec<_>>() {
            world.gallery.sheet(&source)?;
        }
        let (world, flat) = (&*world, world.flat(space)?);
        let (canvas, [before, after]) = (&flat.canvas, world.flow.elapsed);
        if self.blends_linear != Some(canvas.blends_linear) {
            *self = Self { blends_linear: Some(canvas.blends_linear), ..Self::default() };
            frame.changes.push(Change::Flat(FlatChange::Begin { blends_linear: canvas.blends_linear }));
        }
        let (shown, elapsed) = (frame.flat.get_or_insert_default(), before + (after - before) * progress);
        shown.filter = canvas.filter;
        (
            shown.views.clear(),
            shown.quads.clear(),
            shown.lights.clear(),
            shown.shadows.clear(),
            self.quads.clear(),
        );
        self.atlas.now += 1;
        self.texts.0 = [Default::default(), std::mem::take(&mut self.texts.0[0])];
        self.layers
            .drain(viewpoints.len().min(self.layers.len())..)
            .flatten()
            .for_each(|old| old.unload(&mut frame.changes));
        self.layers.resize_with(viewpoints.len(), Vec::new);
        for (view, own) in viewpoints.iter().zip(&mut self.layers) {
            let (lens, changes, quads) = (lens_of(view, size, canvas), &mut frame.changes, &mut self.quads);
            own.extract_if(.., |old| !flat.layers.iter().any(|layer| old.is_for(&layer.grid)))
                .for_each(|old| old.unload(changes));
            let mut painter =
                Painter { lens, canvas, atlas: &mut self.atlas, changes, quads, items: Vec::new() };
            for (number, layer) in (0..)
                .zip(&flat.layers)
                .filter(|(_, own)| own.spec.look.is_visible && own.spec.look.opacity > 0.0)
            {
                let index = own.iter().position(|shown| shown.is_for(&layer.grid)).unwrap_or_else(|| {
                    self.last_grid += 1;
                    own.push(ShownLayer::new(self.last_grid, world.tiles(layer), workers));
                    own.len() - 1
                });
                own[index].paint(
                    &mut painter,
                    (layer, number),
                    world.tiles(layer),
                    elapsed * TICK_SECONDS,
                    pace,
                );
            }
            let mut parts =
                world.entities.query::<(&EntityId, &Arc<Identity>, &Motion, &Appearance, &Sprite)>();
            for (id, identity, motion, look, sprite) in
                parts.iter().filter(|(_, own, _, look, _)| look.visible && own.space == space)
            {
                let Some(form) = &identity.form else { continue };
                let thing = Thing {
                    form,
                    sprite,
                    pose: motion.between_ticks(world.tick, progress),
                    size_m: look.fit.xy(),
                    color: look.color,
                };
                let depth = painter.depth(sprite.order, thing.foot_m(), (1, id.0));
                painter.at_depth(depth, |painter| thing.paint(painter, &mut self.texts, letterer))?;
            }
            for (number, Sketch { form, sprite, pose, size_m, color, crowd }) in
                (0..).zip(sketches.remove(&view.player).unwrap_or_default())
            {
                let thing = Thing { form: &form, sprite: &sprite, pose, size_m, color };
                let depth = painter.depth(sprite.order, thing.foot_m(), (2, number));
                match crowd {
                    Some(crowd) => thing.paint_crowd(&mut painter, crowd, depth),
                    None => {
                        painter.at_depth(depth, |painter| thing.paint(painter, &mut self.texts, letterer))?
                    }
                }
            }
            for (number, (burst, particles)) in (0..).zip(world.space(space).particles.each(elapsed)) {
                let sheet = burst.sheet.as_deref().and_then(|source| world.gallery.known_sheet(source));
                let frame = |share: f32| {
                    sheet
                        .map(|own| &own.frames[(share * own.frames.len() as f32) as usize % own.frames.len()])
                };
                let depth = painter.depth(burst.order, burst.at.y, (3, number));
                painter.at_depth(depth, |painter| {
                    particles.for_each(|(own, share)| paint_particle(painter, &own, frame(share)))
                });
            }
            let (draws, first_light) = (painter.finish(&mut shown.quads), shown.lights.len() as u32);
            lights::add_lights(shown, world, space, &lens, progress);
            shown.views.push(FlatView {
                area: [lens.corner.x, lens.corner.y, lens.size.x, lens.size.y].map(|own| own as u32),
                background: srgb(canvas.background),
                ambient: srgb(canvas.ambient),
                lights: first_light..shown.lights.len() as u32,
                draws,
            });
        }
        Ok(())
    }
}
