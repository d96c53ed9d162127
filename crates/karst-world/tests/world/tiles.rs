//! Grids of tiles.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DVec2, IVec2, UVec2};
use karst_core::sheet::{Cell, Choice, Collision, NEIGHBOURS, TileKind};
use karst_world::store::{Layer, WorldFile, Writer};
use karst_world::tiles::{EdgeCache, Grid, PATCH_TILES, Source, Tiles, places};

const AREA: [IVec2; 2] = [IVec2::splat(-32), IVec2::splat(31)];

/// Its frame is its mask.
fn grid() -> Grid {
    let choice = Choice::Joined((0..256).map(|mask| vec![mask]).collect(), Vec::new());
    let kinds = [
        (1, TileKind { choice, collision: Collision::Solid, ..TileKind::default() }),
        (2, TileKind::default()),
    ];
    Grid {
        map: Grid::map_named("", "ground"),
        kinds: Arc::new(kinds.into()),
        source: Arc::new(Source::default()),
        tile_px: UVec2::ONE,
        collision: None,
        lap: None,
    }
}

fn scribble(random: &mut fastrand::Rng) -> Vec<(IVec2, Cell)> {
    (0..3_000)
        .map(|_| {
            (IVec2::new(random.i32(-30..30), random.i32(-30..30)), Cell([0, 1, 1, 1, 2][random.usize(..5)]))
        })
        .collect()
}

#[test]
fn autotiles_follow_from_the_map_alone_whatever_the_order_the_layer_and_the_file() {
    for seed in 0..crate::cases(4) {
        let (grid, mut random, folder) =
            (grid(), fastrand::Rng::with_seed(seed), tempfile::tempdir().unwrap());
        let (mut layers, mut plain) = ([Layer::default(), Layer::default()], BTreeMap::new());
        for layer in &mut layers {
            let strokes = scribble(&mut random);
            strokes.chunks(7).for_each(|stroke| grid.set(layer, stroke.iter().copied()));
            plain.extend(strokes.iter().map(|(place, cell)| (place.to_array(), *cell)));
        }
        let path = folder.path().join("world.karst");
        Writer::new(&path, false).write(&Vec::new(), &layers[0]).unwrap();
        let (read, is_ground) = (Layer::open(WorldFile::open(&path).unwrap()).unwrap(), |place: IVec2| {
            plain.get(&place.to_array()) == Some(&Cell(1))
        });
        for chunk in places([IVec2::NEG_ONE, IVec2::ZERO]) {
            let looks = Tiles { grid: &grid, layers: [&read, &layers[1]] }.looks(chunk);
            for (place, number) in places([chunk * 32, chunk * 32 + 31]).zip(&looks.cells) {
                let mask = (0..8)
                    .filter(|bit| is_ground(place) && is_ground(place + IVec2::from(NEIGHBOURS[*bit])))
                    .map(|bit| 1 << bit)
                    .sum();
                let look = looks.palette[usize::from(*number)];
                assert_eq!(
                    (look.cell, look.frame),
                    (plain.get(&place.to_array()).copied().unwrap_or_default(), mask)
                );
            }
        }
    }
}

#[test]
fn the_edges_are_exactly_the_outline_of_the_solid_tiles_after_any_edits() {
    let (grid, cache, empty, mut layer) = (grid(), EdgeCache::default(), Layer::default(), Layer::default());
    for seed in 0..crate::cases(6) {
        grid.set(
            &mut layer,
            scribble(&mut fastrand::Rng::with_seed(seed)).into_iter().take(if seed == 0 { 3_000 } else { 9 }),
        );
        let tiles = Tiles { grid: &grid, layers: [&empty, &layer] };
        let block = tiles.block(AREA);
        let is_solid = |point: DVec2| block.get(point.floor().as_ivec2()) == Cell(1);
        let sides = |place: IVec2| {
            [DVec2::X, DVec2::Y, -DVec2::X, -DVec2::Y]
                .map(|step| is_solid(place.as_dvec2()) && !is_solid(place.as_dvec2() + step))
        };
        let mut length = 0.0;
        for key in places(AREA.map(|own| own.div_euclid(IVec2::splat(PATCH_TILES)))) {
            for edge in &cache.patch(tiles, key).edges {
                let ([from, to], normal) =
                    (edge.ends.map(|end| end + (key * PATCH_TILES).as_dvec2()), edge.normal());
                for (end, onward, rim) in
                    [(from, -normal.perp(), edge.rims[0]), (to, normal.perp(), edge.rims[1])]
                {
                    assert!(
                        is_solid(end - (onward + normal) / 2.0) && !is_solid(end + (normal - onward) / 2.0)
                    );
                    let is_outer =
                        !is_solid(end + (onward - normal) / 2.0) && !is_solid(end + (onward + normal) / 2.0);
                    assert_eq!(rim, if is_outer { onward } else { normal });
                }
                length += from.distance(to);
            }
        }
        assert_eq!(length, places(AREA).flat_map(sides).filter(|own| *own).count() as f64);
    }
}
