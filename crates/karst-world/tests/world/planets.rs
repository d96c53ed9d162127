//! Side-view recipes, and universes.

use std::sync::Arc;

use glam::{DVec2, IVec2, UVec2, Vec3};
use karst_core::sheet::{Cell, TileKind};
use karst_world::generator::{Generator, PLANET, Recipe, SideView};
use karst_world::store::Layer;
use karst_world::tiles::{Generated, Grid, Source, Tiles, places};
use karst_world::universe::{PlanetKind, Universe};

fn view(text: &str, seed: u64, around_m: Option<f64>) -> SideView {
    SideView { generator: Generator { recipe: Arc::new(Recipe::parse(text).unwrap()), seed }, around_m }
}

fn planet(seed: u64, lap: i32) -> Grid {
    let view = view(PLANET.1, seed, Some(f64::from(32 * lap)));
    let names = view.generator.recipe.layers[0].rules.iter().filter_map(|rule| rule.tile.as_deref());
    let kinds = Arc::new(names.map(|name| (Grid::id_named(name), TileKind::default())).collect());
    let mut source = Source::default();
    source.generated =
        Some(Generated::new(view, "ground", DVec2::ONE, |name| Ok(Grid::id_named(name))).unwrap());
    Grid {
        map: Grid::map_named("", "ground"),
        kinds,
        source: Arc::new(source),
        tile_px: UVec2::ONE,
        collision: None,
        lap: Some(lap),
    }
}

#[test]
fn every_kind_of_noise_goes_round_with_no_seam() {
    for seed in 0..crate::cases(6) {
        for kind in ["perlin", "simplex", "ridged", "absolute", "cellular"] {
            let text = format!(
                "[steps]\nheight = 0\nw = {{ noise = 'perlin', wavelength_m = 90, amplitude = 9 }}
                n = {{ noise = '{kind}', wavelength_m = 37, octaves = 3, warp_m = ['w', 'w'] }}\n[layers]\na = []"
            );
            let around_m = 32.0 * (1 + 7 * seed % 40) as f64;
            let view = view(&text, seed, Some(around_m));
            let x: Vec<f64> =
                (-100..=(around_m as i32 * 20 + 100)).map(|step| f64::from(step) / 20.0).collect();
            for row in
                view.values(view.generator.recipe.step("n").unwrap(), &x, &[-41.5, 0.0, 7.0]).chunks(x.len())
            {
                let (first, again) = (&row[..201], &row[row.len() - 201..]);
                assert!(first.iter().zip(again).all(|(a, b)| (a - b).abs() < 1e-3), "{kind} does not repeat");
                assert!(
                    row.windows(2).all(|pair| (pair[0] - pair[1]).abs() < 0.06),
                    "{kind} jumps, for seed {seed}"
                );
                assert!(row.iter().any(|own| (own - row[0]).abs() > 0.05), "{kind} is level");
            }
        }
    }
}

#[test]
fn the_seam_column_matches_and_a_tile_is_the_same_however_it_is_read() {
    for seed in 0..crate::cases(3) {
        let (lap, mut random, (empty, mut edits)) =
            (5 + seed as i32 % 20, fastrand::Rng::with_seed(seed), <(Layer, Layer)>::default());
        let (grid, around) = (planet(seed, lap), 32 * lap);
        let strokes: Vec<_> = (0..200)
            .map(|_| {
                (
                    IVec2::new(random.i32(-40..40) + around * random.i32(-3..4), random.i32(-60..30)),
                    Cell(random.u32(..3)),
                )
            })
            .collect();
        strokes.iter().for_each(|stroke| grid.set(&mut edits, [*stroke]));
        let (tiles, area) =
            (Tiles { grid: &grid, layers: [&empty, &edits] }, [IVec2::new(-40, -120), IVec2::new(40, 50)]);
        let block = tiles.block(area);
        assert!(block.cells == tiles.block(area.map(|own| own + IVec2::X * 1_000 * around)).cells);
        let (place, cell) = strokes[199];
        assert_eq!(tiles.get(place - IVec2::X * around), cell);

        let fresh = planet(seed, lap);
        let tiles = Tiles { grid: &fresh, ..tiles };
        assert!(
            block.cells
                == tiles.sampled(&(-40..=40).collect::<Vec<_>>(), &(-120..=50).collect::<Vec<_>>()).cells
        );
        let mut all: Vec<IVec2> = places(area).collect();
        random.shuffle(&mut all);
        assert!(all.into_iter().take(500).all(|place| tiles.get(place) == block.get(place)));
    }
}

#[test]
fn caves_stay_underground_and_each_ore_keeps_to_its_depth() {
    for seed in 0..crate::cases(3) {
        let view = view(PLANET.1, seed, Some(1_024.0));
        let (x, y): (Vec<f64>, Vec<f64>) =
            ((0..1_024).map(f64::from).collect(), (-100..60).map(f64::from).collect());
        let (recipe, layer) = (&view.generator.recipe, &view.generator.recipe.layers[0]);
        let (rules, depths_m) =
            (view.rules(layer, &x, &y), view.values(recipe.step("depth").unwrap(), &x, &y));
        let depths = |tile: Option<&str>| {
            let own = rules.iter().zip(&depths_m).filter(|(rule, depth_m)| {
                **depth_m >= 0.0 && layer.rules[usize::from(**rule) - 1].tile.as_deref() == tile
            });
            own.fold((0, f32::MAX), |(count, least), (_, depth_m)| (count + 1, least.min(*depth_m)))
        };
        let [caves, iron, gold] = [None, Some("iron"), Some("gold")].map(depths);
        assert!(
            caves.0 > 3_000 && caves.1 > 5.0 && iron.0 > 1_000 && gold.0 > 100 && gold.1 > 40.0,
            "{caves:?} {iron:?} {gold:?}"
        );
    }
}

#[test]
fn a_biome_has_about_its_share_of_a_border_and_chance_has_its_own() {
    let text = "[steps]\nheight = 0\nheat = { gradient = [0.001, 0] }\n[biomes]\nhot = { heat = [[-1, 0], [1, 1]] }
        [layers]\na = [{ tile = 'sand', biome = 'hot' }, { tile = 'soil' }]\nb = [{ tile = 'flower', chance = 0.3 }]";
    let (view, y) = (view(text, 1, None), (0..20_000).map(f64::from).collect::<Vec<_>>());
    let share = |layer: usize, x: f64| {
        view.rules(&view.generator.recipe.layers[layer], &[x], &y).iter().filter(|own| **own == 1).count()
            as f64
            / 2e4
    };
    assert_eq!((share(0, -1_100.0), share(0, 1_100.0)), (0.0, 1.0));
    assert!(
        (share(0, 0.0) - 0.5).abs() < 0.05
            && (0.05..0.4).contains(&share(0, -400.0))
            && (share(1, 3.0) - 0.3).abs() < 0.02
    );
}

#[test]
fn a_fault_in_a_side_view_is_named_with_its_line() {
    for (steps, rule, line, words) in [
        ("height = 'depth'", "", 2, "cannot use `depth`"),
        ("height = 0\ny = 1", "", 3, "has this step already"),
        ("height = { gullies = 0, wavelength_m = 9, depth_m = 1 }", "", 2, "from the side"),
        ("height = { curve = 0, points = [[1, 0], [0, 1]] }", "", 2, "first numbers rise"),
        ("height = 0", "{ below = { deph = 1 } }", 5, "deph"),
        ("height = 0", "{ biome = 'swamp' }", 5, "swamp"),
        ("height = 0", "{ tlie = 'a' }", 5, "`tile`"),
        ("height = 0", "3", 5, "not a table"),
    ] {
        let error = Recipe::parse(&format!("[steps]\n{steps}\n[layers]\na = [\n{rule}\n]")).unwrap_err();
        assert!(error.line == Some(line) && error.to_string().contains(words), "{error}");
    }
    assert!(
        Recipe::parse_with(PLANET.1, &[("land".to_owned(), 1.0)].into())
            .unwrap_err()
            .cause
            .contains("plain number")
    );
}

fn universe(seed: u64, values: &[&str]) -> Universe {
    let kind = |share: f64| PlanetKind {
        share,
        recipe: String::new(),
        around_m: [512.0, 2_048.0],
        gravity: [5.0, 30.0],
        skies: vec![Vec3::X, Vec3::Z],
        values: values.iter().map(|name| ((*name).to_owned(), [1.0, 2.0])).collect(),
    };
    let kinds = [("ice".to_owned(), kind(1.0)), ("rock".to_owned(), kind(3.0))].into();
    Universe {
        seed,
        spacing_m: 1e5,
        density: 0.5,
        planets: [2.0, 5.0],
        orbit_gap_m: [0.0, 500.0],
        home: vec!["ice".to_owned()],
        kinds,
    }
}

#[test]
fn a_universe_is_the_same_in_any_order_and_keeps_to_its_rules() {
    let (own, squares) =
        (universe(7, &["iron"]), places([IVec2::splat(-15), IVec2::splat(15)]).collect::<Vec<_>>());
    let systems: Vec<_> = squares.iter().filter_map(|square| own.system(*square)).collect();
    assert!(
        squares
            .iter()
            .rev()
            .filter_map(|square| universe(7, &["iron"]).system(*square))
            .zip(systems.iter().rev())
            .all(|(a, b)| a == *b)
    );
    assert!((systems.len() as f64 / squares.len() as f64 - 0.5).abs() < 0.06);
    assert_eq!(
        own.system(IVec2::ZERO).map(|home| (home.at, home.planets[0].kind.clone())),
        Some((DVec2::ZERO, "ice".to_owned()))
    );
    assert_ne!(own.system(IVec2::ZERO), universe(8, &["iron"]).system(IVec2::ZERO));

    let planets: Vec<_> = systems.iter().flat_map(|system| &system.planets).collect();
    assert!(
        (planets.iter().filter(|planet| planet.kind == "rock").count() as f64 / planets.len() as f64 - 0.75)
            .abs()
            < 0.05
    );
    for system in &systems {
        let richer = universe(7, &["gold", "iron"]).system(system.square).unwrap();
        assert!((2..=5).contains(&system.planets.len()) && own.square_at(system.at) == system.square);
        for (index, (planet, other)) in system.planets.iter().zip(&richer.planets).enumerate() {
            assert_eq!((planet.at, planet.values["iron"]), (other.at, other.values["iron"]));
            assert!(planet.around_m % 32.0 == 0.0 && (5.0..=30.0).contains(&planet.gravity));
            assert!(
                system.planets[..index].iter().all(|own| own.at.distance(planet.at)
                    > (own.around_m + planet.around_m) / std::f64::consts::PI)
            );
        }
    }
}
