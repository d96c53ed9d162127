//! What bent pictures, planets and other spaces look like.

use std::f64::consts::PI;

use image::{RgbImage, Rgba, RgbaImage};

use crate::support::{Desk, difference};

/// A planet of radius 40.7 m, with a red tower at x = 10.
const PLANET: &str = "spaces.add { name = 'p' } spaces.within('p', function() canvas.set { size_px = V(200, 200), pixels_per_m = 8, around_m = 256 }
    tiles.add_layer { name = 'g', recipe = 'p.toml', kinds = { a = { image = 'white.png' }, b = { image = 'checks.png' }, c = { image = 'red.png' } } }
    tiles.set { layer = 'g', tile = 'c', x = 8, y = 0, columns = 4, rows = 12 }
    world.spawn { shape = 'box', size_m = V(3, 6), at = P(-12, 8), color = '#00ff00' } end)";

fn desk() -> Desk {
    let desk = Desk::with("");
    let save = |name: &str, side: u32, pixel: &dyn Fn(u32, u32) -> [u8; 4]| {
        RgbaImage::from_fn(side, side, |x, y| Rgba(pixel(x, y))).save(desk.path(name)).unwrap()
    };
    save("game/white.png", 8, &|_, _| [255; 4]);
    save("game/red.png", 8, &|_, _| [255, 0, 0, 255]);
    save("game/checks.png", 8, &|x, y| [0, 0, 255 * ((x + y) % 2) as u8, 255]);
    save("game/quarters.png", 32, &|x, y| [255 * u8::from(x < 16), 255 * u8::from(y < 16), 128, 255]);
    let layers = "g = [{ below = { depth = 0 } }, { tile = 'a', chance = 0.5 }, { tile = 'b' }]";
    desk.write(
        "game/p.toml",
        format!(
            "[steps]\nheight = {{ noise = 'perlin', wavelength_m = 30, amplitude = 3 }}\n[layers]\n{layers}"
        ),
    );
    desk
}

/// It is 25 m across at a zoom of 1.
fn shot(desk: &Desk, start: &str, draw: &str, options: &str) -> RgbImage {
    let start = format!("canvas.set {{ size_px = V(200, 200), pixels_per_m = 8 }} {start}");
    desk.write("game/main.luau", format!("local V, P = vector.create, position return {{ start = function(s) {start} end, draw = function(s) {draw} end }}"));
    desk.run(&format!("run game --headless --screenshot picture.png --size 200x200 {options}"));
    image::open(desk.path("picture.png")).unwrap().into_rgb8()
}

fn radius_px(x: u32, y: u32) -> f64 {
    (f64::from(x) - 99.5).hypot(f64::from(y) - 99.5)
}

#[test]
fn slices_join_with_no_gap_and_no_overlap() {
    let desk = desk();
    for (cuts, options) in [
        ("0, 90, 180, 270, 360", ""),
        ("13.7, 14, 100.1, 320, 373.7", ""),
        ("0, 45, 225, 360", "--set render.backend=gl"),
    ] {
        let draw = format!(
            "local cuts = {{ {cuts} }} for at = 2, #cuts do
            ring.draw({{ at = P(1 / 16, 1 / 16), start_deg = cuts[at], angle_deg = cuts[at] - cuts[at - 1], inner_radius_m = 4, outer_radius_m = 11 }}, {{ sprite = 'white.png', opacity = 0.5 }}) end"
        );
        for (x, y, pixel) in shot(&desk, "", &draw, options).enumerate_pixels() {
            let radius = radius_px(x, y);
            assert!(
                !(34.0..86.0).contains(&radius) || pixel[0].abs_diff(128) <= 1,
                "{cuts}: {x}, {y} is {pixel:?}"
            );
            assert!((30.0..90.0).contains(&radius) || pixel[0] == 0, "{cuts}: {x}, {y} is {pixel:?}");
        }
    }
}

#[test]
fn a_picture_is_bent_alike_on_the_gpu_and_into_a_new_image() {
    let desk = desk();
    let drawn = shot(
        &desk,
        "",
        "ring.draw({ start_deg = 90, angle_deg = 180, inner_radius_m = 4, outer_radius_m = 12 }, { sprite = 'quarters.png' })",
        "",
    );
    assert_eq!(
        [(50, 30), (150, 30), (70, 70), (130, 70), (100, 150)].map(|own| drawn[own].0),
        [[255, 255, 128], [0, 255, 128], [255, 0, 128], [0, 0, 128], [0; 3]]
    );
    let start = "world.spawn { sprite = ring.bend_image('quarters.png', { start_deg = 90, angle_deg = 180, inner_radius_px = 32, outer_radius_px = 96 }) }";
    let made = shot(&desk, start, "", "");
    assert!(difference(&drawn, &made) < 0.02);
    assert!(
        (made.pixels().map(|own| f64::from(own[2]) / 128.0).sum::<f64>()
            / (PI / 2.0 * (96.0 * 96.0 - 32.0 * 32.0))
            - 1.0)
            .abs()
            < 0.005
    );
}

#[test]
fn the_picture_does_not_change_as_bending_begins_or_as_the_ship_leaves() {
    let desk = desk();
    let on = |camera: &str| shot(&desk, &format!("{PLANET} camera.space = 'p' {camera}"), "", "");
    let flat = on("camera.set { at = P(256 * 9, 3) }");
    assert!(difference(&flat, &on("camera.set { at = P(256 * 9, 3) } camera.bend = 2e-6")) < 0.002);
    assert!(
        difference(
            &image::imageops::rotate90(&flat),
            &on("camera.set { at = P(0, 3) } camera.roll_deg = 90")
        ) < 0.002
    );
    for (zoom, x, y) in [(0.8, 3.0, 5.0), (0.36, -9.0, 0.0), (0.15, 700.0, 10.0)] {
        let near = on(&format!("camera.set {{ at = P({x}, {y}) }} camera.zoom, camera.bend = {zoom}, 1"));
        let disc = "ring.of('p', { at = P(1e6, -3e5), start_deg = 70 })";
        let start = format!(
            "{PLANET} camera.set {{ at = ring.bend({disc}, P({x}, {y})) }} camera.zoom, camera.roll_deg = {zoom}, ring.rotation({disc}, P({x}, {y})).roll_deg"
        );
        let far = shot(&desk, &start, &format!("ring.draw({disc}, {{ space = 'p' }})"), "");
        assert!(difference(&near, &far) < 0.004, "{zoom}: {}", difference(&near, &far));
        assert!(
            [[255, 0, 0], [0, 255, 0]].iter().all(|color| far.pixels().any(|own| own.0 == *color)),
            "{zoom}"
        );
    }
}

#[test]
fn a_far_planet_does_not_sparkle_as_it_turns() {
    let desk = desk();
    for zoom in [0.02, 0.05] {
        // Its tiles are white or dark by chance, and this turns its ground by under a tenth of a pixel.
        let [a, b] = [0.0, 0.3].map(|turn| {
            shot(
                &desk,
                &format!("{PLANET} camera.zoom = {zoom}"),
                &format!(
                    "ring.draw(ring.of('p', {{ start_deg = {turn} }}), {{ space = 'p', layers = 'g' }})"
                ),
                "",
            )
        });
        let inside = || a.enumerate_pixels().filter(|(x, y, _)| radius_px(*x, *y) < 30.0 * 8.0 * zoom);
        assert!(
            inside().all(|(x, y, own)| own[0].abs_diff(b[(x, y)][0]) <= 8 && (50..205).contains(&own[0])),
            "{zoom}"
        );
    }
}

#[test]
fn only_the_space_that_the_camera_is_in_is_drawn() {
    let desk = Desk::with("");
    let script = |moves: &str| {
        format!(
            "local function ball(color) return world.spawn {{ shape = 'sphere', size_m = 4, at = position(0, 2, 0), color = color }} end
            return {{ start = function(s) spaces.add {{ name = 'other' }} s.red = ball('#ff0000') spaces.within('other', function() ball('#0000ff').scale = 0.5 end) {moves} end }}"
        )
    };
    for (moves, is_red) in [
        ("", true),
        ("camera.space = 'other'", false),
        ("camera.space = 'other' s.red:teleport { space = 'other' }", true),
    ] {
        desk.write("game/main.luau", script(moves));
        let middle = desk.picture("run game")[(80, 45)];
        assert_eq!(middle[0] > middle[2], is_red, "{moves}");
    }
}

#[test]
fn each_step_of_a_side_view_has_a_preview() {
    let desk = Desk::with("");
    desk.write("planet.toml", desk.run("world recipe planet").0);
    for (step, words) in [
        ("", "soil #68a040"),
        ("--step biome", "desert"),
        ("--step height", "y = 0"),
        ("--step land", "a graph"),
        ("--step cave", "the surface"),
    ] {
        assert!(
            desk.run(&format!("world preview planet.toml --around-m 512 --size 128x64 --out p.png {step}"))
                .0
                .contains(words),
            "{step}"
        );
        let picture = image::open(desk.path("p.png")).unwrap().into_rgb8();
        assert!(picture.pixels().any(|own| *own != picture[(0, 0)]), "{step}");
    }
}
