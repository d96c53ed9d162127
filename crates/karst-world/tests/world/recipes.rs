use std::sync::Arc;

use glam::DVec2;
use karst_world::generator::{Generator, PRESETS, Recipe};
use karst_world::{Terrain, grid};

use crate::cases;

pub fn generator(text: &str) -> Generator {
    Generator { recipe: Arc::new(Recipe::parse(text).unwrap()), seed: 3 }
}

#[test]
fn released_generators_keep_their_output_bit_for_bit() {
    let (x, z) = grid(DVec2::new(-9_000.0, 1e6), 377.0, 48);
    let digests = PRESETS.map(|(name, _)| {
        let generator = Terrain::preset(name, 7).unwrap().generator;
        let samples = [generator.samples(&x, &z), generator.samples(&x, &x)];
        samples
            .iter()
            .flat_map(|samples| samples.heights_m.iter().chain(&samples.moisture))
            .fold(0u32, |digest, value| digest.wrapping_mul(31) ^ value.to_bits())
    });
    let kinds = ["perlin", "simplex", "ridged", "absolute", "cellular"].map(|kind| {
        let heights =
            generator(&format!("steps.height = {{ noise = '{kind}', wavelength_m = 90, octaves = 3 }}"))
                .heights_m(&x, &z);
        heights.iter().fold(0u32, |digest, value| digest.wrapping_mul(31) ^ value.to_bits())
    });
    assert_eq!(
        (digests, kinds),
        (
            [220408955, 656383420, 558624596, 3889545375],
            [1104598708, 422943003, 3504024503, 1217919856, 451972704]
        )
    );
}

#[test]
fn every_noise_is_continuous_in_range_and_alike_in_any_batch_however_far() {
    for (kind, low) in
        [("perlin", -1.3), ("simplex", -1.3), ("ridged", 0.0), ("absolute", 0.0), ("cellular", 0.0)]
    {
        let generator = generator(&format!(
            "[steps]\nw = {{ noise = 'perlin', wavelength_m = 99, amplitude = 5 }}\nheight = {{ noise = '{kind}', wavelength_m = 20, warp_m = ['w', 2] }}"
        ));
        for origin in [0.0, 9e8] {
            let (x, z) = grid(DVec2::splat(origin), 0.25, 300);
            let values = generator.heights_m(&x, &z);
            let [least, most] = [f32::min, f32::max].map(|pick| values.iter().copied().reduce(pick).unwrap());
            assert!(least >= low && most < 1.3 && most - least > 0.5, "{kind}: {least}..{most}");
            assert!(
                values.chunks(300).all(|row| row.windows(2).all(|pair| (pair[0] - pair[1]).abs() < 0.1)),
                "{kind}"
            );
            assert!(
                (0..x.len())
                    .step_by(997)
                    .all(|at| generator.heights_m(&x[at..=at], &z[at..=at]) == [values[at]]),
                "{kind}"
            );
        }
    }
}

#[test]
fn steps_and_biomes_compute_what_they_say() {
    let at = |text: &str, x: f64| {
        generator(&format!("[steps]\nx = {{ gradient = [1, 0] }}\n{text}")).samples(&[x], &[0.0])
    };
    for (step, expected) in [
        ("{ add = ['x', 1, 2] }", -1.0),
        ("{ multiply = ['x', 'x'] }", 16.0),
        ("{ min = ['x', 0] }", -4.0),
        ("{ max = ['x', 0] }", 0.0),
        ("{ abs = 'x' }", 4.0),
        ("{ mask = 'x', range = [0, -8] }", 0.5),
        ("{ mix = [10, 20], by = 0.25 }", 12.5),
        ("{ spot = 3, at = [-4, 0] }", 1.0),
        ("{ curve = 'x', mirrored = true, points = [[0, 0], [4, 9]] }", 9.0),
    ] {
        assert_eq!(at(&format!("height = {step}"), -4.0).heights_m, [expected], "{step}");
    }
    let biomes = "heat = 'x'\nheight = 10\n[biomes]\nhot = { heat = [[0, 0], [2, 1]], ground = 'sand', relief = 4 }\ncold = { heat = [[-2, 1], [0, 0]], shape = [[0, 0], [10, 50]] }";
    assert_eq!(
        [-9.0, 0.0, 1.0, 9.0].map(|x| at(biomes, x)).map(|it| (it.heights_m[0], it.coats[0].0[2])),
        [(50.0, 0), (10.0, 0), (12.0, 128), (14.0, 255)]
    );
}

#[test]
fn a_faulty_recipe_names_its_line_and_never_panics() {
    for (line, expected) in [
        ("a = { noise = 'perlinn', wavelength_m = 1 }", "did you mean `perlin`"),
        ("a = { noise = 'perlin', wavelength_m = 1, octave = 2 }", "did you mean `octaves`"),
        ("a = { add = ['hieght'] }", "did you mean `height`"),
        ("a = { abs = 'a' }", "made from itself"),
        ("a = { curve = 1, points = [[1, 0], [1, 2]] }", "rise"),
    ] {
        let error = Recipe::parse(&format!("[steps]\nheight = 0\n{line}")).unwrap_err();
        assert!(error.line == Some(3) && error.to_string().contains(expected), "{error}");
    }
    for seed in 0..cases(500) {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut words: Vec<&str> = PRESETS[0].1.split_inclusive([' ', '[', ',']).collect();
        let (to, from) = (random.usize(..words.len()), random.usize(..words.len()));
        words[to] = if random.bool() { words[from] } else { ["1e9,", "-1e9 ", "0,", "nan,", ""][from % 5] };
        if let Ok(recipe) = Recipe::parse(&words.concat()) {
            assert!(
                Generator { recipe: Arc::new(recipe), seed }
                    .heights_m(&[0.0, 1e9], &[5.0, -1e9])
                    .iter()
                    .all(|height| height.is_finite())
            );
        }
    }
}

#[test]
fn a_dragged_curve_changes_only_its_own_text() {
    let recipe = Recipe::preset("valley").unwrap();
    for index in 0..recipe.curves.len() {
        let text = recipe.with_curve(index, &[(0.0, 1.5), (2.0, -3.0)]);
        assert_eq!(text.lines().zip(recipe.text.lines()).filter(|(new, old)| new != old).count(), 1);
        assert_eq!(Recipe::parse(&text).unwrap().curves[index].points, [(0.0, 1.5), (2.0, -3.0)]);
    }
}
