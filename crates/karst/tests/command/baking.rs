use std::process::Stdio;
use std::time::{Duration, Instant};

use serde_json::json;

use crate::blockout::{Blockout, block, shell};
use crate::support::{Desk, difference, texts};

pub fn hall(candela: f32) -> Blockout {
    let mut level = Blockout::new();
    level.mesh("walls", &shell([-3.0, 0.0, -3.0], [3.0, 3.0, 3.0], 0.05), 0);
    level.mesh("ground", &block([-6.0, -1.0, -6.0], [6.1, 0.01, 6.1]), 0);
    level.light("point", candela, [0.0, 2.0, 0.0]);
    level
}

pub fn desk_with(level: &Blockout) -> Desk {
    let desk = Desk::with("return {}");
    desk.write("level.glb", level.glb());
    desk
}

#[track_caller]
pub fn wait_for(mut is_so: impl FnMut() -> bool) {
    let started = Instant::now();
    while !is_so() {
        assert!(started.elapsed() < Duration::from_secs(120));
        std::thread::sleep(Duration::from_millis(10));
    }
}

fn with_scene(mut level: Blockout, extras: serde_json::Value) -> Blockout {
    let nodes: Vec<usize> = (0..level.json["nodes"].as_array().unwrap().len()).collect();
    level.json["scenes"] = json!([{ "nodes": nodes, "extras": extras }]);
    level
}

#[test]
fn probes_are_printed_and_the_last_good_bake_outlasts_every_fault() {
    let desk = desk_with(&hall(40.0));
    let quick = "bake level.glb --density 4 --samples 4 --bounces 0";
    let (printed, _) = desk.run(&format!("{quick} --probe 0,0.01,0,0,1,0 --probe -3,2,0,1,0,0"));
    let lux: Vec<Vec<f32>> =
        printed.lines().map(|line| line.split(' ').map(|own| own.parse().unwrap()).collect()).collect();
    assert!(
        lux.len() == 2
            && lux[0].len() == 3
            && (lux[0][0] - 10.1).abs() < 0.2
            && (lux[1][2] - 4.44).abs() < 0.1,
        "{lux:?}"
    );
    assert!(desk.run(quick).1.contains("up to date"));
    let good = std::fs::read(desk.path("level.glb.bake")).unwrap();
    for (candela, options, said) in [
        (0.0, "", "no lights"),
        (50.0, "--density 9000", "cannot fit"),
        (50.0, "--probe 0,1.5,0,0,1,0", "no lightmapped surface"),
        (50.0, "--out level.glb", "not a bake"),
        (50.0, "--out level.glb/x.bake", "level.glb/x.bake"),
    ] {
        desk.write("level.glb", hall(candela).glb());
        let (_, error) = texts(desk.command(&format!("bake level.glb {options}")).output().unwrap(), 1);
        assert!(
            error.contains(said) && std::fs::read(desk.path("level.glb.bake")).unwrap() == good,
            "{error}"
        );
    }
    assert!(
        desk.run("check level.glb").1.contains("stale")
            && desk.run("run level.glb --headless").1.contains("stale")
    );
}

#[test]
fn a_killed_bake_leaves_a_rough_one_and_resumes_to_the_same_bytes() {
    let desk = desk_with(&hall(40.0));
    let words = "bake level.glb --density 2 --noise 0 --threads 1";
    let mut endless =
        desk.command(&format!("{words} --samples 65536")).stderr(Stdio::null()).spawn().unwrap();
    wait_for(|| desk.path("level.glb.bake.rough").exists());
    assert!(texts(desk.command(words).output().unwrap(), 1).1.contains("another `karst bake`"));
    endless.kill().and_then(|()| endless.wait()).unwrap();
    assert!(desk.run("check level.glb").1.contains("not finished"));
    assert!(desk.run(words).1.contains("reused") && !desk.path("level.glb.bake.rough").exists());
    desk.run(&format!("{words} --out whole.bake"));
    assert!(
        std::fs::read(desk.path("level.glb.bake")).unwrap()
            == std::fs::read(desk.path("whole.bake")).unwrap()
    );
}

#[test]
fn baked_light_is_as_bright_as_live_light_and_stays_out_of_a_sealed_room() {
    let mut open = Blockout::new();
    open.mesh("ground", &block([-20.0, -1.0, -20.0], [20.0, 0.0, 20.0]), 0);
    open.node(json!({ "name": "spawn" }));
    let mut lamplit = open.clone();
    lamplit.light("point", 400.0, [0.0, 4.0, 0.0]);
    let lamplit = with_scene(lamplit, json!({ "sky_nits": 0, "exposure_ev100": 3 }));
    for level in [lamplit, with_scene(open, json!({ "sky": "atmosphere", "exposure_ev100": 14 }))] {
        let desk = desk_with(&level);
        let picture = |path: &str| {
            desk.picture(&format!("run level.glb --camera 6,5,0,90,-60 --set render.path={path}"))
        };
        let live = picture("deferred");
        desk.run("bake level.glb --density 3 --samples 16");
        assert!(live.get_pixel(80, 20)[1] > 60 && difference(&live, &picture("deferred")) < 0.01);
        assert_eq!(difference(&picture("deferred"), &picture("forward")), 0.0);
    }
    let desk = desk_with(&with_scene(hall(0.0), json!({ "sky": "atmosphere", "exposure_ev100": 5 })));
    desk.run("bake level.glb --density 3 --samples 16");
    for backend in ["vulkan", "gl"] {
        let picture = desk.picture(&format!(
            "run level.glb --camera 0,1.5,0,45,-25 --set render.fog=false --set render.backend={backend}"
        ));
        assert!(picture.pixels().all(|pixel| pixel[1] < 8), "{backend}");
    }
}

#[test]
fn the_towers_bake_is_current() {
    let level = crate::support::repository().join("games/towers/assets/towers.glb");
    assert!(level.with_extension("glb.bake").exists());
    assert_eq!(
        Desk::with("").run(&format!("check {}", level.display())).0,
        "rooms: 6, errors: 0, warnings: 0\n"
    );
}
