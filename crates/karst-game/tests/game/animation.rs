use base64::Engine;
use glam::DVec3;
use serde_json::json;

use crate::support::{Run, files};

/// A hip with an arm a metre above it, and a hand a metre along that. Every clip lasts a second.
fn figure(names: [&str; 3]) -> String {
    let half = std::f32::consts::FRAC_1_SQRT_2;
    let numbers: [&[f32]; 4] = [
        &[0.0, 1.0],
        &[0.0, 0.0, 0.0, 0.0, 0.5, -2.0],
        &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, half, half],
        &[0.0, 0.0, half, half, 0.0, 0.0, half, half],
    ];
    let bytes: Vec<u8> = numbers.concat().iter().flat_map(|number| number.to_le_bytes()).collect();
    let accessor = |(offset, kind)| json!({ "bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": 2, "type": kind });
    let clip = |name, tracks: &[(u8, &str, u8)]| {
        let channels = tracks.iter().zip(0..).map(|((node, path, _), sampler)| json!({ "sampler": sampler, "target": { "node": node, "path": path } }));
        let samplers = tracks.iter().map(|(.., output)| json!({ "input": 0, "output": output }));
        json!({ "name": name, "channels": channels.collect::<Vec<_>>(), "samplers": samplers.collect::<Vec<_>>() })
    };
    json!({
        "asset": { "version": "2.0" },
        "nodes": [{ "name": names[0], "children": [1] }, { "name": names[1], "translation": [0, 1, 0], "children": [2] }, { "name": names[2], "translation": [1, 0, 0] }],
        "buffers": [{ "byteLength": bytes.len(), "uri": format!("data:;base64,{}", base64::prelude::BASE64_STANDARD.encode(&bytes)) }],
        "bufferViews": [{ "buffer": 0, "byteLength": bytes.len() }],
        "accessors": ([(0, "SCALAR"), (8, "VEC3"), (32, "VEC4"), (64, "VEC4")].map(accessor)),
        "animations": [
            clip("stride", &[(0, "translation", 1)]),
            clip("raise", &[(1, "rotation", 2)]),
            clip("raised", &[(1, "rotation", 3)]),
            clip("leap", &[(0, "translation", 1), (1, "rotation", 3)]),
        ],
    })
    .to_string()
}

/// The first named entity is attached to the hand.
fn try_playing(start: &str, tick: &str) -> karst_core::Result<Run> {
    let script = format!(
        "return {{ start = function(state)
            state.it = world.spawn {{ model = 'a.gltf' }} state.log = {{}}
            world.spawn({{ name = 'ring' }}):attach({{ to = state.it, bone = 'hand' }})
            local it = state.it {start}
        end, tick = function(state) local it = state.it {tick} end }}"
    );
    let [own, alike, other] = [["hip", "arm", "hand"], ["pelvis", "arm", "paw"], ["x", "y", "z"]].map(figure);
    Run::of(files(&[("main.luau", &script), ("a.gltf", &own), ("b.gltf", &alike), ("c.gltf", &other)]), "")
}

#[track_caller]
fn assert_hand(start: &str, tick: &str, ticks: u64, raised_deg: f64, hip: DVec3) {
    let hand = try_playing(start, tick).unwrap().step(ticks).unwrap().position();
    let expected =
        hip + DVec3::Y + DVec3::new(raised_deg.to_radians().cos(), raised_deg.to_radians().sin(), 0.0);
    assert!(hand.distance(expected) < 1e-4, "{hand} should be {expected}");
}

#[test]
fn a_clip_plays_loops_holds_and_runs_backward() {
    assert_hand("", "animation.play(it, { clip = 'raise' })", 20, 30.0, DVec3::ZERO);
    assert_hand("animation.play(it, { clip = 'raise', speed = 2 })", "", 40, 30.0, DVec3::ZERO);
    assert_hand("animation.play(it, { clip = 'raise', loops = false })", "", 200, 90.0, DVec3::ZERO);
    assert_hand("animation.play(it, { clip = 'raise', speed = -1 })", "", 20, 60.0, DVec3::ZERO);
    assert_hand("animation.play(it, { clip = 'raise', file = 'b.gltf' })", "", 20, 30.0, DVec3::ZERO);
}

#[test]
fn clips_cross_fade_blend_and_keep_to_their_mask() {
    let (raised, halfway) = ("animation.play(it, { clip = 'raised' })", DVec3::new(0.0, 0.25, -1.0));
    assert_hand(raised, "animation.play(it, { clip = 'stride', fade_s = 1 })", 30, 45.0, halfway / 2.0);
    assert_hand(raised, "animation.stop(it, { fade_s = 0.5 })", 10, 60.0, DVec3::ZERO);
    assert_hand(raised, "animation.play(it, { clip = 'stride', blend = true })", 30, 90.0, halfway);
    assert_hand(raised, "animation.play(it, { clip = 'raise', blend = true })", 20, 60.0, DVec3::ZERO);
    assert_hand(
        "animation.play(it, { clip = 'raise' }) animation.play(it, { clip = 'leap', bone = 'arm' })",
        "",
        30,
        90.0,
        DVec3::ZERO,
    );
}

#[test]
fn root_motion_moves_the_entity_without_a_jump_at_the_loop() {
    let start = "animation.play(it, { clip = 'stride', root_motion = true })";
    assert_hand(start, "", 150, 0.0, DVec3::new(0.0, 0.25, -5.0));
    let state =
        try_playing(&format!("it.rotation = rotation {{ yaw_deg = 90 }} {start}"), "state.x = it.position.x")
            .unwrap()
            .step(151)
            .unwrap()
            .state();
    assert!((state["x"].as_f64().unwrap() + 5.0).abs() < 1e-4);
}

#[test]
fn a_moment_is_passed_once_in_each_loop_at_any_speed() {
    for (speed, moment_s, loops, count) in [
        (1.0, 0.0, true, 4),
        (1.0, 0.5, true, 4),
        (2.7, 0.99, true, 10),
        (-1.0, 0.3, true, 4),
        (1.0, 0.0, false, 1),
        (1.0, 1.0, false, 1),
    ] {
        let start = format!("animation.play(it, {{ clip = 'raise', speed = {speed}, loops = {loops} }})");
        let tick = format!(
            "if animation.passed(it, 'raise', {moment_s}) then table.insert(state.log, time.tick) end state.done = animation.is_finished(it, 'raise')"
        );
        let state = try_playing(&start, &tick).unwrap().step(240).unwrap().state();
        assert_eq!(
            (state["log"].as_array().unwrap().len(), &state["done"]),
            (count, &json!(!loops)),
            "{start} {state}"
        );
    }
}

#[test]
fn mistakes_say_what_was_meant() {
    for (start, expected) in [
        ("animation.play(it, { clip = 'strid' })", "did you mean `stride`"),
        ("animation.bone_position(it, 'hnad')", "did you mean `hand`"),
        ("animation.play(it, { clip = 'raise', file = 'c.gltf' })", "same names"),
        ("animation.play(world.spawn { shape = 'box' }, { clip = 'a' })", "no bones or clips"),
        (
            "local other = world.spawn {} other:attach({ to = it }) it:attach({ to = other })",
            "hang from itself",
        ),
    ] {
        let error = try_playing(start, "").err().unwrap().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn a_clip_keeps_time_at_no_weight_and_fades_in_from_rest_after_a_stop() {
    assert_hand(
        "",
        "animation.play(it, { clip = 'raise', fade_s = 0, weight = if time.tick < 25 then 0 else 1 })",
        30,
        45.0,
        DVec3::ZERO,
    );
    let start = "animation.play(it, { clip = 'raise' }) animation.stop(it, { fade_s = 0 })";
    assert_hand(
        start,
        "if time.tick == 10 then animation.play(it, { clip = 'raised', fade_s = 1 }) end",
        40,
        45.0,
        DVec3::ZERO,
    );
}
