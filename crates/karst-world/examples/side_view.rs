//! Times the preview of a side view as a curve is dragged, and a change of one tile on maps of two sizes.

use std::hint::black_box;
use std::sync::Arc;
use std::time::Instant;

use glam::{DVec2, IVec2, UVec2};
use karst_core::Result;
use karst_core::sheet::{Cell, Collision, TileKind};
use karst_world::Landform;
use karst_world::generator::{Generator, PLANET, Recipe, SideView};
use karst_world::store::{Layer, SIDE};
use karst_world::tiles::{EdgeCache, Grid, Tiles, places};

fn median_ms(count: u32, mut work: impl FnMut(u32) -> Result<()>) -> Result<f64> {
    let timed = |index| {
        let started = Instant::now();
        work(index).map(|()| started.elapsed().as_secs_f64() * 1e3)
    };
    let mut times: Vec<f64> = (0..count).map(timed).collect::<Result<_>>()?;
    times.sort_by(f64::total_cmp);
    Ok(times[times.len() / 2])
}

fn drag() -> Result<()> {
    let recipe = Recipe::parse(PLANET.1)?;
    let ms = median_ms(40, |index| {
        let mut points = recipe.curves[0].points.clone();
        points[3].1 += index as f32 / 10.0;
        let generator =
            Generator { recipe: Arc::new(Recipe::parse(&recipe.with_curve(0, &points))?), seed: 1 };
        // All of it is underground, where every rule has to run.
        let view = Landform::Side(SideView { generator, around_m: Some(1_024.0) });
        view.preview("ground", DVec2::new(0.0, -50.0), 200.0, [1_024, 512]).map(|own| drop(black_box(own)))
    })?;
    println!(
        "A preview of 1024 x 512 after a change of curve: {ms:.1} ms, or {:.0} a second (goal: 10)",
        1e3 / ms
    );
    Ok(())
}

/// With all that follows from it: its chunk's looks, its edges, and finding what has changed.
fn one_tile(side: i32) -> Result<f64> {
    let kinds = Arc::new([(1, TileKind { collision: Collision::Solid, ..TileKind::default() })].into());
    let grid = Grid {
        map: Grid::map_named("", ""),
        kinds,
        source: Arc::default(),
        tile_px: UVec2::ONE,
        collision: None,
        lap: None,
    };
    let (empty, mut edits, edges) = (Layer::default(), Layer::default(), EdgeCache::default());
    places([IVec2::ZERO, IVec2::splat(side / SIDE - 1)])
        .for_each(|chunk| grid.set(&mut edits, [(chunk * SIDE, Cell(1))]));
    median_ms(2_000, |index| {
        let before = edits.clone();
        grid.set(&mut edits, [(IVec2::splat(5), Cell(index % 2))]);
        let tiles = Tiles { grid: &grid, layers: [&empty, &edits] };
        black_box((
            tiles.changes_since([&empty, &before]),
            tiles.looks(IVec2::ZERO),
            edges.patch(tiles, IVec2::ZERO),
        ));
        Ok(())
    })
}

fn main() -> Result<()> {
    let (small, large) = (one_tile(64)?, one_tile(8_192)?);
    println!(
        "One tile, on edited maps 8,192 and 64 tiles square: {large:.3} / {small:.3} ms = {:.2}",
        large / small
    );
    drag()
}
