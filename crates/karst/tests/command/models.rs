use serde_json::{Value, json};

use crate::support::{Desk, difference};

fn square(desk: &Desk, side: f32, material: &str) {
    let corners = [[0.0, 0.0], [side, 0.0], [side, side], [0.0, side]]
        .map(|[x, y]| format!("v {x} {y} 0\nvt {} {}\n", x / side, y / side));
    desk.write(
        "game/a square.obj",
        format!("mtllib paint.mtl\nusemtl paint\n{}f 1/1 2/2 3/3 4/4\n", corners.concat()),
    );
    desk.write("game/paint.mtl", format!("newmtl paint\n{material}\n"));
    std::fs::copy(desk.path("game/a square.obj"), desk.path("game/square.obj")).unwrap();
}

fn is_red(pixel: &image::Rgb<u8>) -> bool {
    pixel[0] > 120 && pixel[1] < 70 && pixel[2] < 70
}

#[test]
fn info_counts_triangles_and_measures_bounds() {
    let desk = Desk::with("");
    square(&desk, 0.1, "");
    let facts: Value = serde_json::from_str(&desk.run("info game/square.obj --json").0).unwrap();
    assert_eq!(
        (&facts["triangles"], &facts["bounds"]),
        (&json!(2), &json!([[0.0, 0.0, 0.0], [0.1, 0.1, 0.0]]))
    );
}

#[test]
fn the_view_frames_the_whole_model_at_any_size() {
    let desk = Desk::with("");
    let [small, large] = [0.002, 50_000.0].map(|side| {
        square(&desk, side, "Kd 0.8 0 0");
        desk.picture("run game/square.obj")
    });
    assert!(difference(&small, &large) < 0.005);
    assert!(small.pixels().filter(|pixel| is_red(pixel)).count() > 160 * 90 / 5);
    assert!(
        small
            .enumerate_pixels()
            .all(|(x, y, pixel)| !is_red(pixel) || ((1..159).contains(&x) && (1..89).contains(&y)))
    );
}

#[test]
fn a_script_spawns_a_model_and_the_camera_flag_looks_where_it_says() {
    let desk = Desk::with(
        "return { start = function() world.spawn { model = 'a square.obj', at = position(-6, -0.5, -5) } end }",
    );
    square(&desk, 1.0, "Kd 0.8 0 0");
    let sees_it =
        |camera: &str| is_red(desk.picture(&format!("run game --camera {camera}")).get_pixel(80, 45));
    assert_eq!(
        ["-5.5,0,0,0,0", "-0.5,0,0,45,0", "-0.5,0,0,-45,0", "-5.5,-5,0,0,45"].map(sees_it),
        [true, true, false, true]
    );
}

#[test]
fn a_missing_texture_warns_and_shows_a_placeholder() {
    let desk = Desk::with("");
    square(&desk, 1.0, "map_Kd C:\\art\\gone.png");
    assert!(desk.run("run game/square.obj --headless").1.contains("gone.png"));
    let magenta = desk
        .picture("run game/square.obj")
        .pixels()
        .filter(|pixel| pixel[0] > 150 && pixel[1] < 90 && pixel[2] > 150)
        .count();
    assert!(magenta > 500, "{magenta}");
}

#[test]
fn a_game_s_own_shader_is_lit_by_the_engine_and_a_mistake_in_it_names_its_line() {
    let desk = Desk::with(
        "return { start = function() world.spawn { shape = 'box', size_m = 3, shader = 'own.wgsl' } end }",
    );
    let write = |body: &str| {
        desk.write("game/own.wgsl", format!("fn paint(point: Point, material: Paint) -> Paint {{\nvar out = material;\n{body}\nreturn out;\n}}"))
    };
    write("out.color = vec3(0.8, 0.0, 0.0); out.alpha = step(point.position.x, 0.0);");
    for path in ["deferred", "forward"] {
        let picture = desk.picture(&format!("run game --camera 0,0,5,0,0 --set render.path={path}"));
        assert!(is_red(picture.get_pixel(70, 45)) && !is_red(picture.get_pixel(90, 45)), "{path}");
    }
    for (body, expected) in [
        ("out.colour = vec3(1.0);", "own.wgsl:3: "),
        ("out.color = 1.0;", "own.wgsl:3: "),
        ("out.color = ;", "own.wgsl:3: "),
        ("out.color = daylight.ambient;", "own.wgsl:1: a surface shader cannot read"),
        (
            "return out; } @group(0) @binding(9) var<uniform> u: vec4f; fn f(out: Paint) -> Paint {",
            "own.wgsl:3: a surface shader cannot have bindings",
        ),
    ] {
        write(body);
        let (_, error) = crate::support::texts(
            desk.command("run game --headless --size 16x9 --screenshot a.png").output().unwrap(),
            1,
        );
        assert!(error.contains(expected), "{body}: {error}");
    }
}
