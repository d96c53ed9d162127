use std::path::Path;

use karst_core::Result;
use karst_game::{SavePlace, SessionOptions};
use serde_json::json;

use crate::support::{Run, WORDS, cases, furnished};

/// Something of everything, with bodies that never stop colliding.
pub fn busy() -> String {
    format!(
        "{WORDS} function game.kick(s) s.kicks += 1 for _, body in world.find {{ tag = 'loose' }} do body.velocity = (P(0, s.y + 3, 0) - body.position) * math.random() * 2 end end
        function game.start(s)
            terrain.generate {{ preset = 'valley', seed = 7 }} s.y, s.kicks, s.hits = terrain.height(0, 0), 0, 0
            s.hero = world.spawn {{ model = 'hero.glb', at = P(3, s.y + 2, 0), character = true }} camera.follow(s.hero) animation.play(s.hero, {{ clip = 'walk' }})
            for i = 1, 30 do world.spawn {{ shape = if i % 3 > 0 then ({{ 'box', 'sphere' }})[i % 3] else nil, model = if i % 3 == 0 then 'crate.glb' else nil, tags = 'loose', body = 'dynamic', at = P(math.random(), s.y + i * 1.2, math.random()) }} end
            animation.set_ragdoll(world.spawn {{ model = 'hero.glb', at = P(0, s.y + 40, 0) }}, true)
            physics.joint {{ kind = 'rope', entity = world.find {{ tag = 'loose' }}[1], anchor = P(0, s.y + 5, 0) }}
            timer.every {{ ticks = 45, call = game.kick }} sound.play {{ file = 'thud.wav', loops = true }}
        end
        function game.tick(s) s.hero:walk(camera.heading(input.axis('right'), 0)) end
        function game.contact_begin(s, c) s.hits += c.impulse s.last = time.tick end
        return game"
    )
}

pub fn open(main: &str, input: &str, path: &Path) -> Result<Run> {
    Run::with(
        furnished(main, &[]),
        input,
        SessionOptions { saves: SavePlace::Continued(path.to_owned()), ..SessionOptions::default() },
    )
}

#[test]
fn six_hundred_ticks_straight_and_through_a_save_in_mid_collision_end_alike() {
    let (folder, main, input) =
        (tempfile::tempdir().unwrap(), busy(), "100 right -1\n280 look_yaw 40\n400 right 1");
    let path = folder.path().join("save.karst");
    let mut first = open(&main, input, &path).unwrap();
    assert!(first.step(300).unwrap().state()["last"].as_u64().unwrap() > 295, "bodies are colliding");
    first.finish(true).unwrap();
    std::fs::copy(&path, folder.path().join("copy.karst")).unwrap();
    let mut second = open(&main, input, &folder.path().join("copy.karst")).unwrap();
    assert_eq!(second.hash(), first.hash());
    assert_eq!(second.step(300).unwrap().hash(), first.step(300).unwrap().hash());
}

#[test]
fn a_damaged_or_newer_save_is_refused_and_left_as_it_is() {
    let (folder, main) = (
        tempfile::tempdir().unwrap(),
        "return { start = function(s) s.box = world.spawn { shape = 'box', body = 'dynamic' } end }",
    );
    let path = folder.path().join("save.karst");
    let mut run = open(main, "", &path).unwrap();
    run.step(9).unwrap().finish(true).unwrap();
    let hash = run.hash();
    drop(run);
    let (good, mut refused) = (std::fs::read(&path).unwrap(), 0);
    let used: Vec<usize> = (0..good.len()).filter(|at| good[*at] != 0).collect();
    for seed in 0..cases(150) {
        let (mut random, mut bytes) = (fastrand::Rng::with_seed(seed), good.clone());
        match seed % 5 {
            0 => bytes.truncate(random.usize(1..good.len())),
            _ => bytes[used[random.usize(..used.len())]] ^= random.u8(1..),
        }
        std::fs::write(&path, &bytes).unwrap();
        match open(main, "", &path) {
            Ok(opened) => assert_eq!(opened.hash(), hash, "seed {seed}"),
            Err(error) => {
                refused += u64::from(error.file == Some(path.display().to_string()) && error.remedy.is_some())
            }
        }
        assert_eq!(
            (std::fs::read(&path).unwrap(), folder.path().read_dir().unwrap().count()),
            (bytes, 1),
            "seed {seed}"
        );
    }
    assert!(refused > cases(80), "{refused}");
    std::fs::write(&path, [&good[..63], &[2], &good[64..]].concat()).unwrap();
    assert!(open(main, "", &path).err().unwrap().to_string().contains("newer Karst"));
}

#[test]
fn an_old_save_is_upgraded_once_and_its_original_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("save.karst");
    let old = "return { start = function(s) s.coins = 3 end }";
    let new = "return { version = 2, defaults = { lives = 5 }, start = error, upgrade = function(s, from) s.gold, s.coins = s.coins * 10 + from, nil end }";
    open(old, "", &path).unwrap().finish(true).unwrap();
    let original = std::fs::read(&path).unwrap();
    for _ in 0..3 {
        let mut run = open(new, "", &path).unwrap();
        assert_eq!(run.state(), json!({ "gold": 31, "lives": 5 }));
        run.finish(true).unwrap();
    }
    assert_eq!(std::fs::read(folder.path().join("save.karst.version-1")).unwrap(), original);
    assert!(folder.path().join("save.karst.previous").exists());
    assert!(open(old, "", &path).err().unwrap().to_string().contains("version 2 of the game"));
}

#[test]
fn slots_load_and_the_profile_outlives_them_and_new_games() {
    let main = "return { start = function(s) s.n = 0 profile.games = (profile.games or 0) + 1 end, tick = function(s)
        s.n += 1 s.games, s.saves = profile.games, #app.saves()
        if input.pressed('save') then app.save { slot = 'a', label = 'A' } elseif input.pressed('load') then s.found = app.load('a') elseif input.pressed('new') then app.new_game() end end }";
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("save.karst");
    for on_disk in [false, true] {
        let input = "4 save 1\n5 save 0\n9 new 1\n10 new 0\n19 load 1\n20 load 0";
        let mut run =
            if on_disk { open(main, input, &path) } else { Run::of(furnished(main, &[]), input) }.unwrap();
        assert_eq!(run.step(12).unwrap().state(), json!({ "n": 2, "games": 2, "saves": 1 }));
        assert_eq!(run.step(9).unwrap().state(), json!({ "n": 6, "games": 2, "saves": 1 }));
        run.finish(true).unwrap();
    }
    std::fs::remove_file(&path).unwrap();
    assert_eq!(
        open(main, "", &path).unwrap().step(1).unwrap().state(),
        json!({ "n": 1, "games": 3, "saves": 1 })
    );

    let mut run = open(main, "1 load 1", &path).unwrap();
    std::fs::write(folder.path().join("save.slot-a.karst"), "damaged").unwrap();
    assert_eq!(run.step(3).unwrap().state()["n"], 3, "a damaged slot changes nothing");
}

#[test]
fn verifying_names_the_first_tick_and_field_that_a_snapshot_misses() {
    let verified = |main: &str, ticks| {
        Run::with(
            furnished(main, &[]),
            "",
            SessionOptions { verifies_state: true, ..SessionOptions::default() },
        )
        .unwrap()
        .step(ticks)
        .map(drop)
    };
    verified(&busy(), 70).unwrap();
    for (effect, expected) in [
        ("s.deep = { n = count }", "`state.deep.n` is 1 instead of 2"),
        ("s.box.position = position(count, 0, 0)", "`world.entities[id 1].pose.position[1]`"),
    ] {
        let main = format!(
            "local count = 0 return {{ start = function(s) s.box = world.spawn {{}} end, tick = function(s) if time.tick >= 7 then count += 1 {effect} end end }}"
        );
        let error = verified(&main, 20).unwrap_err().to_string();
        assert!(error.contains("in tick 8") && error.contains(expected), "{error}");
    }
}
