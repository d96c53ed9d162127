use std::sync::Arc;

use glam::{DVec3, Vec3};
use karst_assets::Files;
use karst_core::frame::{Change, FrameData};
use karst_core::view::Camera;
use karst_game::ui::GameUi;
use karst_sim::flat::Shot;
use karst_sim::{PlayerId, Presenter, Viewpoint};
use karst_world::{Pace, Workers};
use serde_json::json;

use crate::blockout::{Blockout, block};
use crate::support::{Run, law_among};

const COIN: &str =
    "return { shape = 'sphere', sensor = true, tags = 'coin', data = { worth = 1, kind = 'gold' } }";

fn keep() -> Blockout {
    let mut level = Blockout::new();
    level.mesh("floor", &block([-20.0, -1.0, -20.0], [20.0, 0.0, 20.0]), 0);
    level.cube("room_keep", [-10.0, 0.0, -20.0], [10.0, 8.0, -2.0]);
    level.cube("room_vault", [-5.0, 0.0, -20.0], [5.0, 4.0, -10.0]);
    level.mesh("door", &block([-2.0, 0.0, -6.2], [2.0, 3.0, -6.0]), 0)["children"] = json!([4]);
    level.light("point", 100.0, [0.0, 2.0, -5.0]);
    level.cube("trigger_alarm", [-2.0, 0.0, -13.0], [2.0, 2.0, -12.0])["extras"] =
        json!({ "loudness": [3, { "deep": true }] });
    level.node(json!({ "name": "blueprint_coin.001", "translation": [8, 1, 8], "extras": { "worth": 5 } }));
    level.node(json!({ "name": "Spawn", "translation": [0, 0, 2], "rotation": [0, 1, 0, 1] }));
    level.mesh("nocollision_curtain", &block([-2.0, 0.0, -3.1], [2.0, 3.0, -3.0]), 0);
    level.mesh("collision_fence", &block([-9.0, 0.0, -16.0], [9.0, 3.0, -15.0]), 0);
    level.cube("water_tank", [12.0, 0.0, 12.0], [20.0, 4.0, 20.0]);
    level.json["extras"] = json!({ "title": "Keep" });
    level
}

#[track_caller]
fn law(level: &Blockout, hooks: [&str; 3], ticks: u64) {
    law_among(&[("level.glb", level.glb()), ("blueprints/coin.luau", COIN.into())], "", hooks, ticks);
}

#[test]
fn a_walker_meets_what_the_marks_say_and_changes_rooms_on_the_way() {
    let start = "s.level = world.spawn { model = 'level.glb', at = P(1e6, 0, 0) }
        local spawn = s.level:nodes({ role = 'spawn' })[1] near(spawn.yaw_deg, 90, 1e-3)
        s.hero = world.spawn { character = true, at = spawn.position } s.rooms = { 'outside' } camera.follow(s.hero)
        local coin = world.find({ tag = 'coin' })[1]
        assert(coin.data.worth == 5 and coin.data.kind == 'gold' and coin.position == P(1e6 + 8, 1, 8) and s.level.extras.title == 'Keep')
        s.count = world.count";
    let tick = "s.hero:walk(V(0, 0, -5))
        if (s.hero.room or 'outside') ~= s.rooms[#s.rooms] then table.insert(s.rooms, s.hero.room) end
        if t == 120 then near(s.hero.position.z, -5.7, 0.05) s.level:node('door').position += V(0, 4, 0) end
        local alarm = s.level:node('trigger_alarm')
        s.heard = s.heard or (table.find(alarm.touching, s.hero) and alarm.data.loudness[2].deep and alarm:has_tag('trigger'))";
    let check = "near(s.hero.position.z, -14.7, 0.05) assert(s.heard and table.concat(s.rooms, ' ') == 'outside room_keep room_vault')
        local lamp = s.level:node('point') near(lamp.position.y, 6, 1e-3) assert(lamp.room == 'room_keep' and world.count == s.count + 2)
        s.level:despawn() assert(world.count == 1)";
    law(&keep(), [start, tick, check], 270);
}

#[test]
fn things_float_and_swim_in_a_level_s_water_and_not_beside_it() {
    let start = "world.spawn { model = 'level.glb' }
        s.wet = world.spawn { shape = 'box', body = 'dynamic', at = P(15, 1, 15) } s.dry = world.spawn { shape = 'box', body = 'dynamic', at = P(10, 1, 15) }
        s.hero = world.spawn { character = true, at = P(18, 0, 18) }";
    law(
        &keep(),
        [
            start,
            "",
            "near(s.wet.position.y, 4.25, 0.25) near(s.dry.position.y, 0.5, 0.01) near(s.hero.position.y, 2.7, 0.1)",
        ],
        300,
    );
}

#[test]
fn nothing_snags_on_tiles_that_share_no_vertex_but_a_kerb_still_stops_it() {
    let (mut level, mut random) = (Blockout::new(), fastrand::Rng::with_seed(1));
    for row in -12..12 {
        let mut x = -3.0;
        while x < 40.0 {
            let (z, end) = (row as f32 * 0.7, x + 0.3 + random.f32());
            level.mesh("tile", &block([std::mem::replace(&mut x, end), -0.2, z], [end, 0.0, z + 0.7]), 0);
        }
    }
    level.mesh("kerb", &block([30.0, 0.0, -9.0], [31.0, 0.3, 9.0]), 0);
    for speed in [1.5, 6.0, 20.0] {
        let start = "world.spawn { model = 'level.glb', level = true } s.all = {}
            for index, shape in { 'box', 'box', 'sphere', 'capsule' } do
                s.all[index] = world.spawn { shape = shape, size_m = if index == 4 then V(0.5, 1, 0.5) else 0.5, body = 'dynamic', friction = 0, at = P(0, 0.25, index * 2 - 6), rotation = rotation { yaw_deg = (index - 1) * 25, pitch_deg = if index == 4 then 90 else 0 } }
            end
            s.all[5] = world.spawn { character = { step_m = 0.1 }, at = P(0, 0, 6) }";
        let tick = format!(
            "for index, body in s.all do
                if index == 5 and t >= 20 then body:walk(V({speed}, 0, 0)) elseif t == 20 then body.velocity = V({speed}, 0, 0) end
                s[index] = s[index] or body.position.x > 29
                if t > 21 and not s[index] then near(body.velocity.x, {speed}, 0.01) near(body.velocity.y, 0, 0.06) near(body.velocity.z, 0, 0.02) end
            end"
        );
        law(
            &level,
            [
                start,
                &tick,
                if speed == 6.0 {
                    "assert(s[1] and s.all[1].position.x < 30 and s.all[5].position.x < 30)"
                } else {
                    ""
                },
            ],
            330,
        );
    }
}

#[test]
fn a_level_is_solid_and_drawn_only_while_someone_is_near() {
    let main = "return { start = function(s) s.level = world.spawn { model = 'level.glb', at = position(5000, 0, 0) } end, tick = function(s)
        if time.tick == 5 then s.hero = world.spawn { character = true, at = position(5000, 0.5, 0) } end
        if time.tick == 60 then s.height = s.hero.position.y s.hero:despawn() end
        if time.tick == 1300 then s.hit = physics.raycast({ from = position(5000, 9, 0), direction = vector.create(0, -1, 0) }).entity == s.level end end }";
    let entries =
        [("main.luau", main.as_bytes().to_vec()), ("level.glb", keep().glb()), ("coin.luau", COIN.into())];
    let mut run = Run::of(
        Files::embedded("game", entries.map(|(name, bytes)| (name.to_owned(), &*bytes.leak())).into()),
        "",
    )
    .unwrap();
    let mut presenter = Presenter::new(Arc::new(Workers::new(1)), 1_000.0);
    let mut seen_from = |run: &mut Run, x: f64| {
        let (mut frame, camera) =
            (FrameData::default(), Camera { position: DVec3::X * x, ..Camera::default() });
        let view = Viewpoint {
            camera,
            area: [0.0, 0.0, 1.0, 1.0],
            player: PlayerId::FIRST,
            hidden: None,
            space: Default::default(),
            bend: 0.0,
        };
        let shot = Shot { viewpoints: &[view], size: [64; 2], progress: 1.0, pace: Pace::Complete };
        let mut ui = GameUi::new(&run.game.host().files);
        presenter.fill(&mut frame, &mut run.game.world_mut(), &shot, &mut ui).unwrap();
        let still = frame.changes.iter().find_map(|change| {
            if let Change::AddStill(_, still) = change { Some(Arc::downgrade(still)) } else { None }
        });
        (still, frame.changes.iter().any(|change| matches!(change, Change::RemoveModel(_))))
    };
    assert!(seen_from(&mut run, 0.0).0.is_none());
    let geometry = seen_from(&mut run, 4_000.0).0.unwrap();
    assert!(run.step(61).unwrap().state()["height"].as_f64().unwrap().abs() < 0.02);
    assert!(seen_from(&mut run, 0.0).1);
    run.step(1_200).unwrap();
    assert!(geometry.upgrade().is_none(), "nothing holds it any more");
    assert!(seen_from(&mut run, 4_000.0).0.is_some());
    assert_eq!(run.step(50).unwrap().state()["hit"], true);
}

#[test]
fn exporting_again_changes_the_running_level_and_a_save_goes_on_exactly() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, bytes: &[u8], age_s: u64| {
        std::fs::write(folder.path().join(name), bytes).unwrap();
        let file = std::fs::File::options().write(true).open(folder.path().join(name)).unwrap();
        file.set_modified(std::time::UNIX_EPOCH + std::time::Duration::from_secs(age_s)).unwrap();
    };
    let main = "return { start = function(s) world.spawn { model = 'level.glb' }:node('door')
        s.box = world.spawn { shape = 'box', body = 'dynamic', at = position(0, 2, 5), spin = vector.create(90, 0, 40) } end,
        tick = function(s) s.y = s.box.position.y s.coins = {} for index, coin in world.find { tag = 'coin' } do s.coins[index] = coin.position.x end end }";
    let mut level = keep();
    [("main.luau", main.as_bytes()), ("coin.luau", COIN.as_bytes()), ("level.glb", &level.glb())]
        .into_iter()
        .for_each(|(name, bytes)| write(name, bytes, 1));
    let files = Files::game(folder.path()).unwrap();
    let saving = || karst_game::SessionOptions {
        saves: karst_game::SavePlace::Continued(folder.path().join("save")),
        ..Default::default()
    };
    Run::with(files.clone(), "", saving()).unwrap().step(35).unwrap().finish(true).unwrap();
    let mut run = Run::of(files.clone(), "").unwrap();
    assert_eq!(
        Run::with(files, "", saving()).unwrap().step(35).unwrap().hash(),
        run.step(70).unwrap().hash()
    );

    write("level.glb", &level.glb()[..500], 2);
    run.reload_changed().unwrap();
    assert!(
        run.setback.is_some() && run.step(60).unwrap().state()["y"].as_f64().unwrap() > 0.4,
        "the old one stays"
    );
    level.json["nodes"][0]["translation"] = json!((Vec3::NEG_Y * 2.0).to_array());
    level.json["nodes"][6]["translation"][0] = json!(3);
    level.json["nodes"][3]["name"] = json!("gate");
    level.node(json!({ "extras": { "blueprint": "coin" } }));
    write("level.glb", &level.glb(), 3);
    run.reload_changed().unwrap();
    let state = run.step(120).unwrap().state();
    assert!((state["y"].as_f64().unwrap() + 1.5).abs() < 0.02 && state["coins"] == json!([3, 0]), "{state}");
    assert!(run.game.world().named_entities().all(|(name, _)| name != "door"));
}
