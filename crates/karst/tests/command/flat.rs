//! What 2D games and Tiled maps look like.

use image::{Rgb, RgbImage, Rgba, RgbaImage};

use crate::support::{Desk, repository};

/// `checks.png` has squares of one pixel. In `sheet.png` a green tile lies between red ones.
fn desk() -> Desk {
    let desk = Desk::with("");
    RgbaImage::from_fn(8, 8, |x, y| Rgba([255 * ((x + y) % 2) as u8, 32 * x as u8, 32 * y as u8, 255]))
        .save(desk.path("game/checks.png"))
        .unwrap();
    let is_middle = |own: u32| (8..16).contains(&own);
    RgbaImage::from_fn(24, 24, |x, y| {
        Rgba(if is_middle(x) && is_middle(y) { [0, 200, 0, 255] } else { [255, 0, 0, 255] })
    })
    .save(desk.path("game/sheet.png"))
    .unwrap();
    desk
}

/// The canvas is 40 × 20, with 8 pixels to a metre.
fn shot(desk: &Desk, start: &str, draw: &str, options: &str) -> RgbImage {
    let start =
        format!("canvas.set {{ size_px = V(40, 20), pixels_per_m = 8, background = '#0000ff' }} {start}");
    desk.write("game/main.luau", format!("local V, P = vector.create, position return {{ start = function(s) {start} end, draw = function(s) {draw} end }}"));
    let size = if options.contains("--size") { "" } else { "--size 160x80" };
    desk.run(&format!("run game --headless --screenshot picture.png {size} {options}"));
    image::open(desk.path("picture.png")).unwrap().into_rgb8()
}

fn count(picture: &RgbImage, color: [u8; 3]) -> usize {
    picture.pixels().filter(|own| own.0 == color).count()
}

fn most_apart(a: &RgbImage, b: &RgbImage) -> u8 {
    a.iter().zip(b.iter()).map(|(a, b)| a.abs_diff(*b)).max().unwrap()
}

#[test]
fn a_canvas_is_fitted_filled_or_scaled_by_whole_pixels() {
    let desk = desk();
    for (scaling, blue) in
        [("fit", 150 * 75), ("whole", 120 * 60), ("fill", 150 * 100), ("expand", 150 * 100)]
    {
        assert_eq!(
            count(
                &shot(&desk, &format!("canvas.set {{ scaling = '{scaling}' }}"), "", "--size 150x100"),
                [0, 0, 255]
            ),
            blue,
            "{scaling}"
        );
    }
    let start = "canvas.set { scaling = 'whole' } world.spawn { sprite = 'checks.png', at = P(0.013, 0.007) } camera.set { at = P(0.31, 0.21) }";
    let picture = shot(&desk, start, "", "--size 151x101");
    assert!(
        image::open(desk.path("game/checks.png"))
            .unwrap()
            .into_rgb8()
            .pixels()
            .skip(1)
            .all(|own| count(&picture, own.0) == 9)
    );
}

#[test]
fn no_line_shows_between_tiles_at_any_zoom_or_offset() {
    let (desk, mut random) = (desk(), fastrand::Rng::with_seed(3));
    for case in 0..12 {
        // Sorting by Y draws them one by one.
        let (zoom, x, sorted) = (
            0.04 * 1.55f64.powi(case),
            random.f64() * 1e8 * f64::from(case % 3),
            if case % 2 == 0 { "-1" } else { "" },
        );
        let start = format!(
            "canvas.set {{ y_sort = {{ {sorted} }}, filter = '{}' }} tiles.add_layer {{ name = 'g', kinds = {{ a = {{ image = 'sheet.png', frame = 5 }} }}, fill = 'a', fill_below = 1000 }}
            camera.zoom = {zoom} camera.set {{ at = P({x}, {}) }}",
            ["crisp", "smooth"][case as usize / 2 % 2],
            random.f64()
        );
        assert_eq!(count(&shot(&desk, &start, "", "--size 146x73"), [0, 200, 0]), 146 * 73, "{start}");
    }
}

#[test]
fn moving_by_less_than_a_pixel_keeps_the_light_of_a_sprite_and_of_a_tile() {
    let desk = desk();
    let tile = "tiles.add_layer { name = 'g', kinds = { a = { image = 'checks.png' } } } tiles.set { layer = 'g', x = 0, y = 0, tile = 'a' }";
    for (thing, zoom) in [("world.spawn { sprite = 'checks.png' }", 0.37), (tile, 0.37), (tile, 0.125)] {
        for offset in [0.0, 0.021, 0.047] {
            let picture = shot(
                &desk,
                &format!("{thing} camera.zoom = {zoom} camera.set {{ at = P({offset}, {offset}) }}"),
                "",
                "",
            );
            let red = picture.pixels().map(|own| f64::from(own[0]) / 255.0).sum::<f64>();
            assert!(
                (red / (32.0 * (4.0 * zoom) * (4.0 * zoom)) - 1.0f64).abs() < 0.015,
                "{thing} {zoom} {offset}: {red}"
            );
        }
    }
}

#[test]
fn every_way_of_drawing_one_picture_gives_the_same_one() {
    let desk = desk();
    let layer =
        "tiles.add_layer { name = 'g', kinds = { a = { image = 'checks.png' } }, at = P(-0.5, -0.5) }";
    for (flips, fields) in [
        ("", ""),
        ("flip_x = true", "flip_x = true"),
        ("flip_x = true, flip_diagonal = true", "rotation = rotation { roll_deg = -90 }"),
    ] {
        let sprite = shot(&desk, &format!("world.spawn {{ sprite = 'checks.png', {fields} }}"), "", "");
        let tile = format!("{layer} tiles.set {{ layer = 'g', x = 0, y = 0, tile = 'a', {flips} }}");
        let copies = |columns: &str| {
            format!(
                "canvas.draw_many({{ sprite = 'checks.png', {fields} }}, {{ buffer = buffer.create(12), fields = {{ 'x', 'y', {columns} }} }})"
            )
        };
        for (start, draw, options) in [
            (tile.clone(), String::new(), ""),
            (tile.clone(), String::new(), "--set render.backend=gl"),
            (format!("canvas.set {{ y_sort = {{ -1 }} }} {tile}"), String::new(), ""),
            (String::new(), format!("canvas.draw {{ sprite = 'checks.png', {fields} }}"), ""),
            (String::new(), copies("'_'"), ""),
            ("canvas.set { blending = 'linear' }".to_owned(), copies("'roll_deg'"), ""),
        ] {
            assert!(
                most_apart(&sprite, &shot(&desk, &start, &draw, options)) <= 2,
                "{start} {draw} {options}"
            );
        }
    }
}

#[test]
fn things_are_in_front_by_order_then_by_height_then_by_age() {
    let desk = desk();
    let boxes = "world.spawn { shape = 'box', color = '#ff0000', at = P(0, -0.25) } world.spawn { shape = 'box', color = '#00ff00', at = P(0, 0.25), order = ORDER }";
    for (sorted, order, front) in
        [("", "0", [0, 255, 0]), ("", "-1", [255, 0, 0]), ("0", "0", [255, 0, 0]), ("0", "1", [0, 255, 0])]
    {
        let picture = shot(
            &desk,
            &format!("canvas.set {{ y_sort = {{ {sorted} }} }} {}", boxes.replace("ORDER", order)),
            "",
            "--stats stats.json",
        );
        assert_eq!((picture[(80, 40)], count(&picture, front)), (Rgb(front), 32 * 32));
        assert!(desk.read("stats.json").contains("\"draw_calls\": 1,"));
    }
}

#[test]
fn a_nine_slice_keeps_its_borders_and_shapes_have_their_areas() {
    let desk = desk();
    let picture = shot(
        &desk,
        "world.spawn { sprite = { image = 'sheet.png', slice_px = { 8 } }, size_m = V(4.5, 2.25) }",
        "",
        "",
    );
    assert_eq!((count(&picture, [0, 200, 0]), count(&picture, [255, 0, 0])), (80 * 8, 144 * 72 - 80 * 8));
    let pi = std::f64::consts::PI;
    for (fields, area_m2) in [
        ("shape = 'sphere', size_m = 2", pi),
        ("shape = 'sphere', size_m = 2, outline_m = 0.5", 0.75 * pi),
        ("shape = 'box', size_m = V(2, 1), rotation = rotation { roll_deg = 20 }", 2.0),
        ("shape = 'capsule', size_m = 2", 1.0 + pi / 4.0),
        ("polygon = { V(-1, -1), V(1.1, -1), V(0, 0), V(-1, 1.1) }", 2.1),
    ] {
        let red = shot(&desk, "", &format!("canvas.draw {{ {fields} }}"), "")
            .pixels()
            .map(|own| f64::from(own[0]) / 255.0)
            .sum::<f64>();
        assert!((red / 1024.0 / area_m2 - 1.0).abs() < 0.01, "{fields}: {red}");
    }
}

#[test]
fn a_wall_shades_what_is_behind_it_and_nothing_else() {
    let desk = desk();
    let [open, shaded] = [false, true].map(|casts| {
        let start = format!(
            "canvas.set {{ ambient = '#202020' }} world.spawn {{ shape = 'box', size_m = 9, solid = false }}
            tiles.add_layer {{ name = 'g', kinds = {{ a = {{ collides = 'solid' }} }}, at = P(0.25, -0.5) }} tiles.set {{ layer = 'g', x = 0, y = 0, tile = 'a' }}
            world.spawn {{ at = P(-2, 0), light = {{ range_m = 12, lumens = 400, casts_shadow = {casts} }} }}"
        );
        shot(&desk, &start, "", "")
    });
    assert_eq!((open[(16, 40)][0], shaded[(150, 40)][0]), (32 + 127, 32));
    assert!(
        open[(150, 40)][0] > 100 && open[(150, 2)] == shaded[(150, 2)] && open[(70, 40)] == shaded[(70, 40)]
    );
}

#[test]
fn the_corpus_s_maps_look_as_they_do_in_tiled() {
    let corpus = std::env::var_os("KARST_CORPUS")
        .map_or_else(|| repository().join("../shared/corpus"), Into::into)
        .join("tiled");
    if !corpus.is_dir() {
        return println!("skipped: there is no corpus at {}; set KARST_CORPUS", corpus.display());
    }
    // Those with objects differ where Tiled's picture has markers, or leaves objects out.
    for (map, most) in [
        ("walls/perspective_walls.tmx", 0.0),
        ("scifi/tiled_flipped.tmx", 0.0),
        ("scifi/tiled_base64_zlib_infinite.tmx", 0.0),
        ("outside/orthogonal-outside.tmx", 0.011),
        ("sticker-knight/sandbox.tmx", 0.008),
        ("arcade/tiled_maps/map_with_ladders.json", 0.006),
    ] {
        let (desk, wanted) =
            (desk(), image::open(corpus.join(map).with_extension("reference.png")).unwrap().into_rgba8());
        desk.run(&format!(
            "run {} --headless --size {}x{} --screenshot picture.png",
            corpus.join(map).display(),
            wanted.width(),
            wanted.height()
        ));
        let seen = image::open(desk.path("picture.png")).unwrap().into_rgb8();
        let opaque: Vec<bool> = seen
            .pixels()
            .zip(wanted.pixels())
            .filter(|(_, own)| own[3] == 255)
            .map(|(a, b)| (0..3).any(|at| a[at].abs_diff(b[at]) > 16))
            .collect();
        assert!(
            opaque.iter().filter(|differs| **differs).count() as f64 <= most * opaque.len() as f64,
            "{map}"
        );
    }
}

#[test]
fn a_blank_guide_is_a_tile_set_as_it_is_and_is_never_written_over() {
    let desk = desk();
    desk.run("guide game/guide.png --tile-px 8");
    crate::support::texts(desk.command("guide game/guide.png").output().unwrap(), 1);
    let start = "tiles.add_layer { name = 'g', kinds = { a = { image = 'guide.png', guide = 'guide.png' } }, fill = 'a', fill_below = 99 }";
    assert_eq!(count(&shot(&desk, start, "", ""), [46, 92, 150]), 160 * 80);
}
