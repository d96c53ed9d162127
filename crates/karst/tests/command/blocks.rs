//! What blocks look like.

use image::{Rgba, RgbaImage};

use crate::support::{Desk, difference};

const HILLS: &str =
    "return { start = function() blocks.generate { seed = 7, view_distance_m = 200 } CODE end }";

#[test]
fn what_cannot_be_seen_is_not_drawn_and_the_picture_is_the_same() {
    let room = "blocks.dungeon('crypt').rooms[6].at + vector.create(0, 2, 0)";
    for (eye, most) in [("position(0, blocks.recipe_height(0, 0) + 15, 0)", 0.98), (room, 0.5)] {
        let desk = Desk::with(
            &HILLS.replace("CODE", &format!("camera.set {{ at = {eye}, yaw_deg = 40, pitch_deg = -15 }}")),
        );
        let [(culled, few), (whole, all)] = [true, false].map(|culls| {
            let picture = desk.picture(&format!(
                "run game --set render.occlusion={culls} --set render.shadows=false --stats s.json"
            ));
            (
                picture,
                serde_json::from_str::<serde_json::Value>(&desk.read("s.json")).unwrap()["triangles"]
                    .as_f64()
                    .unwrap(),
            )
        });
        assert!(
            culled == whole && few < most * all,
            "{eye}: {few} of {all}, {}",
            difference(&culled, &whole)
        );
    }
}

#[test]
fn each_face_has_its_own_image_upright_and_a_lamp_lights_blocks_and_entities_in_its_colour() {
    let desk = Desk::with("");
    let quarters = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [0, 0, 0, 255]];
    RgbaImage::from_fn(2, 2, |x, y| Rgba(quarters[(2 * y + x) as usize]))
        .save(desk.path("game/side.png"))
        .unwrap();
    let shot = |ambient: &str, start: &str, options: &str| {
        let kinds = "sign = { side = 'side.png' }\nwall = {}\nlamp = { glow = '#00ff00' }";
        desk.write("game/land.toml", format!("sky = false\nambient = '{ambient}'\n[blocks]\n{kinds}"));
        desk.write(
            "game/main.luau",
            format!("local P = position return {{ start = function() sky.set_plain {{ color = '#000000' }} blocks.generate {{ recipe = 'land.toml' }} {start} end }}"),
        );
        desk.picture(&format!("run game {options}"))
    };
    let brightest = |own: image::Rgb<u8>| (0..3).max_by_key(|at| own[*at]).filter(|at| own[*at] > 60);
    for (camera, options) in [
        ("0.5,0.5,2.2,0", ""),
        ("2.2,0.5,0.5,90", "--set render.path=forward"),
        ("0.5,0.5,-1.2,180", "--set render.backend=gl"),
        ("-1.2,0.5,0.5,270", ""),
    ] {
        let picture =
            shot("#ffffff", "blocks.set(P(0, 0, 0), 'sign')", &format!("--camera {camera},0 {options}"));
        let seen = [(65, 30), (95, 30), (65, 60), (95, 60)].map(|at| brightest(picture[at]));
        assert_eq!(seen, [Some(0), Some(1), Some(2), None], "{camera}");
    }
    for thing in ["blocks.set(P(0, 0, 0), 'wall')", "world.spawn { shape = 'box', at = P(0.5, 0.5, 0.5) }"] {
        for (lamp, wanted) in [("P(0, 2, 3)", Some(1)), ("P(0, 9, 9)", None)] {
            let picture =
                shot("#000000", &format!("{thing} blocks.set({lamp}, 'lamp')"), "--camera 0.5,0.5,2.2,0,0");
            assert_eq!(brightest(picture[(80, 45)]), wanted, "{thing} {lamp}");
        }
    }
}
