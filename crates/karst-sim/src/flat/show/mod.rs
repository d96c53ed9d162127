//! Describes 2D spaces to the renderer.

mod atlas;
mod grids;
mod lens;
mod lights;
mod painter;
mod portraits;
mod scene;
mod things;

use std::sync::Arc;

use atlas::Atlas;
use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};
use grids::ShownLayer;
use karst_core::Result;
use karst_core::flat::{FlatChange, FlatView, Quad};
use karst_core::frame::{Change, FrameData};
use karst_core::view::Projection;
use karst_world::{Pace, Workers};
use lens::Lens;
pub(super) use lens::Warp;
use painter::{Painter, srgb};
use portraits::Portraits;
pub use portraits::check_bendable;
use scene::Scene;
pub use scene::{RingSketch, Ringed, Sketched};
use things::Texts;
pub use things::{Crowd, Letterer, Sketch};

use super::{Canvas, angle_of};
use crate::{SpaceId, Viewpoint, World};

/// What has not been drawn for this many frames is dropped.
const IDLE_FRAMES: u64 = 30;

#[derive(Default)]
pub struct FlatPresenter {
    /// With whether blending was linear when they and the atlas were begun.
    portraits: Option<(bool, Portraits)>,
    atlas: Atlas,
    texts: Texts,
    layers: Vec<ShownLayer>,
    last_grid: u32,
    quads: Vec<Quad>,
}

/// What a frame is of.
pub struct Shot<'a> {
    /// If the first is in a 2D space, all are. If not, all are in its space.
    pub viewpoints: &'a [Viewpoint],
    pub size: [u32; 2],
    /// How far through the last finished tick.
    pub progress: f64,
    pub pace: Pace,
}

impl Shot<'_> {
    pub(crate) fn space(&self) -> SpaceId {
        self.viewpoints.first().map(|view| view.space).unwrap_or_default()
    }
}

fn lens_of(view: &Viewpoint, size: [u32; 2], canvas: &Canvas) -> Lens {
    let [corner, end] =
        [0, 2].map(|at| (Vec2::from_slice(&view.area[at..]) * UVec2::from(size).as_vec2()).round());
    let height_m = match view.camera.projection {
        Projection::Orthographic { half_height_m, .. } => 2.0 * f64::from(half_height_m),
        Projection::Perspective { .. } => canvas.size_m().y,
    };
    let (size, centre, around_m) =
        ((end - corner).max(Vec2::ONE), view.camera.position.xy(), canvas.around_m);
    let scale = f64::from(size.y) / height_m / canvas.pixels_per_m;
    let is_whole = (scale / scale.round() - 1.0).abs() < 1e-5;
    let px_per_m = if is_whole { scale.round() } else { scale } * canvas.pixels_per_m;
    let warp = Warp::of_camera(
        centre,
        angle_of(view.camera.rotation.as_dquat()),
        view.bend,
        around_m,
        (corner + size / 2.0).as_dvec2(),
        px_per_m,
    );
    Lens { centre, around_m, px_per_m, corner, size, snaps: is_whole && warp.is_none(), warp, slice: None }
}

impl FlatPresenter {
    pub fn chunks(&self) -> usize {
        self.layers.iter().filter(|own| own.drawn == self.atlas.now).map(ShownLayer::loaded).sum()
    }

    pub fn fill(
        &mut self,
        frame: &mut FrameData,
        world: &mut World,
        shot: &Shot,
        workers: &Arc<Workers>,
        letterer: &mut dyn Letterer,
    ) -> Result<()> {
        let Shot { viewpoints, size, progress, pace } = *shot;
        for source in world.spaces.iter().flat_map(|space| space.particles.sheets()) {
            world.gallery.sheet(source)?;
        }
        let (world, changes) = (&*world, &mut frame.changes);
        let Canvas { blends_linear, filter, .. } = world.flat(shot.space())?.canvas;
        if self.portraits.as_ref().is_none_or(|(own, _)| *own != blends_linear) {
            *self = Self::default();
            changes.push(Change::Flat(FlatChange::Begin { blends_linear }));
        }
        let Self { portraits, atlas, texts, layers, last_grid, quads } = self;
        let (_, portraits) = portraits.get_or_insert_with(|| (blends_linear, Portraits::new(blends_linear)));
        portraits.begin_frame(changes);
        atlas.now += 1;
        texts.0 = [Default::default(), std::mem::take(&mut texts.0[0])];
        layers.extract_if(.., |own| own.drawn + IDLE_FRAMES < atlas.now).for_each(|old| old.unload(changes));

        let (shown, canvases) = (
            frame.flat.get_or_insert_default(),
            viewpoints.iter().filter_map(|view| Some((view, &world.flat(view.space).ok()?.canvas))),
        );
        (shown.filter, shown.ambient) =
            (filter, canvases.clone().map(|(_, own)| srgb(own.ambient)).fold(Vec3::ONE, Vec3::min));
        let mut spare: karst_mem::Scratch<_> = shown.views.drain(..).map(|view| view.draws).collect();
        shown.quads.clear();
        shown.lights.clear();
        shown.shadows.clear();
        quads.clear();
        for (view, canvas) in canvases {
            let lens = lens_of(view, size, canvas);
            let mut painter = Painter {
                lens,
                canvas,
                atlas,
                portraits,
                workers,
                pace,
                changes,
                quads,
                items: Default::default(),
            };
            let sketches = world.sketches.get(&view.player).map_or(&[][..], Vec::as_slice);
            Scene { world, sketches, progress, layers, last_grid, texts, letterer }.paint(
                &mut painter,
                view.space,
                None,
            )?;
            let (draws, first_light, more) = (
                painter.finish(&mut shown.quads, spare.pop().unwrap_or_default()),
                shown.lights.len() as u32,
                srgb(canvas.ambient) - shown.ambient,
            );
            lights::add_ambient(shown, &lens, more);
            lights::add_lights(shown, world, view.space, &lens, progress);
            shown.views.push(FlatView {
                area: [lens.corner.x, lens.corner.y, lens.size.x, lens.size.y].map(|own| own as u32),
                background: srgb(canvas.background),
                lights: first_light..shown.lights.len() as u32,
                draws,
            });
        }
        Ok(())
    }
}
