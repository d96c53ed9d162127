//! Goes through all that one space shows: its layers, its entities, what `draw` sketched, and its particles.

use std::sync::Arc;

use glam::{Vec3, Vec3Swizzles};
use karst_core::flat::Quad;
use karst_core::ring::Ring;
use karst_core::sheet::Frame;
use karst_core::{Result, TICK_SECONDS};

use super::grids::ShownLayer;
use super::painter::{Depth, Painter, srgb};
use super::things::{Letterer, Sketch, Texts, Thing, paint_particle};
use crate::entity::{Appearance, Motion};
use crate::flat::Sprite;
use crate::{EntityId, Identity, SpaceId, World};

/// A ring that is smaller than this across is not drawn.
const LEAST_PX: f64 = 0.25;

/// Something that `draw` shows for one frame.
#[expect(clippy::large_enum_variant, reason = "nearly all are things, and a box for each would cost more")]
pub enum Sketched {
    Thing(Sketch),
    Ring(RingSketch),
}

pub struct RingSketch {
    pub ring: Ring,
    pub subject: Ringed,
    /// Linear.
    pub color: Vec3,
    pub opacity: f32,
    pub order: f32,
    pub is_lit: bool,
}

pub enum Ringed {
    Frame(Frame),
    /// With names, only those of its layers.
    Space(SpaceId, Option<Vec<String>>),
}

pub struct Scene<'a, 'b> {
    pub world: &'a World,
    pub sketches: &'a [(SpaceId, Sketched)],
    pub progress: f64,
    pub layers: &'b mut Vec<ShownLayer>,
    pub last_grid: &'b mut u32,
    pub texts: &'b mut Texts,
    pub letterer: &'b mut dyn Letterer,
}

impl<'a> Scene<'a, '_> {
    pub fn paint(
        &mut self,
        painter: &mut Painter<'a>,
        space: SpaceId,
        only: Option<&[String]>,
    ) -> Result<()> {
        let (world, [before, after]) = (self.world, self.world.flow.elapsed);
        let elapsed = before + (after - before) * self.progress;
        for (number, layer) in (0..).zip(&world.flat(space)?.layers) {
            if layer.spec.look.is_visible
                && layer.spec.look.opacity > 0.0
                && only.is_none_or(|names| names.contains(&layer.spec.name))
            {
                // Each sight of a layer has its own chunks.
                let known = self
                    .layers
                    .iter()
                    .position(|own| own.is_for(&layer.grid) && own.drawn != painter.atlas.now);
                let index = known.unwrap_or_else(|| {
                    *self.last_grid += 1;
                    self.layers.push(ShownLayer::new(*self.last_grid, world.tiles(layer), painter.workers));
                    self.layers.len() - 1
                });
                self.layers[index].drawn = painter.atlas.now;
                self.layers[index].paint(
                    painter,
                    (layer, number),
                    world.tiles(layer),
                    elapsed * TICK_SECONDS,
                );
            }
        }
        if only.is_some() || painter.lens.bounds(0.0).is_none() {
            return Ok(());
        }

        let mut parts = world.entities.query::<(&EntityId, &Arc<Identity>, &Motion, &Appearance, &Sprite)>();
        for (id, identity, motion, look, sprite) in parts
            .iter()
            .filter(|(id, own, _, look, _)| look.visible && !World::is_guess(**id) && own.space == space)
        {
            let Some(form) = &identity.form else { continue };
            let thing = Thing {
                form,
                sprite,
                pose: motion.between_ticks(world.tick, self.progress),
                size_m: look.fit.xy(),
                color: look.color,
            };
            thing.paint(
                painter,
                painter.depth(sprite.order, thing.foot_m(), (1, id.0)),
                self.texts,
                self.letterer,
            )?;
        }
        for (number, (_, sketched)) in (0..).zip(self.sketches).filter(|(_, (own, _))| *own == space) {
            match sketched {
                Sketched::Thing(Sketch { form, sprite, pose, size_m, color, crowd }) => {
                    let thing = Thing { form, sprite, pose: *pose, size_m: *size_m, color: *color };
                    let depth = painter.depth(sprite.order, thing.foot_m(), (2, number));
                    match crowd {
                        Some(crowd) => thing.paint_crowd(painter, crowd, depth),
                        None => thing.paint(painter, depth, self.texts, self.letterer)?,
                    }
                }
                // Rings do not nest, so a space that shows itself comes to an end.
                Sketched::Ring(_) if painter.lens.slice.is_some() => {}
                Sketched::Ring(own) => {
                    self.paint_ring(painter, own, painter.depth(own.order, own.ring.centre.y, (2, number)))?
                }
            }
        }
        for (number, (burst, particles)) in (0..).zip(world.space(space).particles.each(elapsed)) {
            let sheet = burst.sheet.as_deref().and_then(|source| world.gallery.known_sheet(source));
            let frame = |share: f32| {
                sheet.map(|own| &own.frames[(share * own.frames.len() as f32) as usize % own.frames.len()])
            };
            let depth = painter.depth(burst.order, burst.at.y, (3, number));
            painter.at_depth(depth, |painter| {
                particles.for_each(|(own, share)| paint_particle(painter, &own, frame(share)))
            });
        }
        Ok(())
    }

    fn paint_ring(&mut self, painter: &mut Painter<'a>, own: &RingSketch, depth: Depth) -> Result<()> {
        let (color, style) = (srgb(own.color).extend(own.opacity), if own.is_lit { 0 } else { Quad::UNLIT });
        let around_m =
            if let Ringed::Space(space, _) = own.subject { self.world.around_m(space) } else { None };
        // One that is just out of view has its portraits made.
        let is_near = |lens: &super::Lens| lens.bounds(lens.size.max_element().into()).is_some();
        let lens = painter.lens.through(&own.ring, around_m).filter(is_near);
        let Some(lens) = lens.filter(|_| 2.0 * own.ring.radii[1] * painter.lens.px_per_m > LEAST_PX) else {
            return Ok(());
        };
        match &own.subject {
            Ringed::Frame(frame) => {
                painter.bent_picture(
                    &lens,
                    frame,
                    own.ring.area,
                    (color, style | if lens.is_cut() { Quad::HARD } else { 0 }),
                    depth,
                );
                Ok(())
            }
            Ringed::Space(space, only) => {
                let outer = (
                    std::mem::replace(&mut painter.lens, lens),
                    std::mem::replace(&mut painter.canvas, &self.world.flat(*space)?.canvas),
                );
                let outcome = painter
                    .together(depth, (color, style), |painter| self.paint(painter, *space, only.as_deref()));
                (painter.lens, painter.canvas) = outer;
                outcome
            }
        }
    }
}
