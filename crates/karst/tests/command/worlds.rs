//! `karst world`, and real faults while the real binary saves.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::support::{Desk, repository, texts};

/// Digs and lays a block in two far places in every tick, and saves. It tells of each save once that has finished.
const DIGGER: &str = "return { start = function(state) terrain.generate { preset = 'flat' } blocks.generate {} state.n = 0 end, tick = function(state)
    print(state.n)
    for _, x in { 0, 5000 } do
        assert(math.abs(terrain.height(x, 0) + state.n / 64) < 1e-3 and math.abs(terrain.height(x + 40, 0) - terrain.height(-40, 0)) < 1e-3, 'torn')
        for at = 0, state.n do
            assert(blocks.get(position(x, 900 + at, 0)) == if at < state.n then 'brick' else 'air', 'torn blocks')
        end
        blocks.set(position(x, 900 + state.n, 0), 'brick')
    end
    for _, x in { 0, 5000 } do
        terrain.dig { at = position(x, 0, 0), radius_m = 70, depth_m = 1 / 64 }
    end
    state.n += 1 app.save { wait = true }
end }";

#[test]
fn a_game_killed_at_any_moment_keeps_every_save_that_had_finished() {
    let (desk, kills) =
        (Desk::with(DIGGER), if std::env::var_os("KARST_SOAK").is_some() { 1_000 } else { 12 });
    let (mut random, mut finished) = (fastrand::Rng::with_seed(1), 0);
    for kill in 0..kills {
        if kill % 10 == 0 {
            finished = 0;
            ["s.karst", "s.karst.previous"].iter().for_each(|name| _ = std::fs::remove_file(desk.path(name)));
        }
        let mut game = desk
            .command("run game --headless --ticks 9999 --save s.karst")
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut counts = BufReader::new(game.stdout.take().unwrap())
            .lines()
            .map(|line| line.unwrap().parse::<u32>().unwrap());
        let first = counts.next().expect("the save opens");
        assert!(first >= finished, "kill {kill}: {first} of {finished}");
        std::thread::sleep(Duration::from_micros(random.u64(..80_000)));
        assert!(game.try_wait().unwrap().is_none(), "kill {kill}");
        game.kill().and_then(|()| game.wait()).unwrap();
        finished = counts.last().unwrap_or(first);
        ["s.karst", "s.karst.previous"]
            .iter()
            .filter(|name| kill % 2 == 0 && desk.path(name).exists())
            .for_each(|name| _ = desk.run(&format!("world check {name}")));
    }
}

#[test]
#[cfg(unix)]
fn a_full_disk_keeps_the_old_save_and_the_game_goes_on_and_saves_again() {
    let desk = Desk::with(
        "return { start = function() terrain.generate { preset = 'valley' } end, tick = function(state)
            local area = { at = position(0, 0, 0), radius_m = 300 }
            if time.tick == 2 then area.depth_m = 1 terrain.dig(area) elseif time.tick == 4 then terrain.revert(area) end
            app.save { wait = true } print(time.tick)
        end }",
    );
    // A write past the limit fails as it does on a full disk.
    let limited = |ticks: u32, status| {
        let script = format!("ulimit -f 200; exec \"$0\" run game --headless --ticks {ticks} --save s.karst");
        texts(
            Command::new("sh")
                .args(["-c", &script, env!("CARGO_BIN_EXE_karst")])
                .current_dir(desk.path(""))
                .output()
                .unwrap(),
            status,
        )
    };
    let (out, errors) = limited(4, 1);
    assert!(out.ends_with("3\n") && errors.contains("s.karst: cannot be written"), "{errors}");
    desk.run("world check s.karst");
    assert_eq!(limited(5, 0).0, "2\n3\n4\n5\n6\n");
    assert_eq!(desk.stats("run game --ticks 0 --save s.karst")["ticks"], 7);
}

#[test]
fn a_damaged_chunk_stops_the_game_by_name_until_it_is_repaired() {
    let desk = Desk::with(DIGGER);
    desk.run("run game --headless --ticks 1 --save s.karst");
    let mut bytes = std::fs::read(desk.path("s.karst")).unwrap();
    (bytes.len() / 3..bytes.len()).step_by(5_000).for_each(|at| bytes[at] ^= 0x55);
    desk.write("s.karst", &bytes);
    for words in ["run game --headless --ticks 1 --save s.karst", "world check s.karst"] {
        let errors = texts(desk.command(words).output().unwrap(), 1).1;
        assert!(errors.contains("chunk") && errors.contains("--repair"), "{errors}");
        assert_eq!(std::fs::read(desk.path("s.karst")).unwrap(), bytes);
    }
    desk.run("world check s.karst --repair");
    desk.run("world check s.karst");
}

const PROBE: &str = "return { start = function(state) for i, at in { { 0, 0 }, { 8, 0 }, { 0, 6 }, { 160, 99 } } do state[`h{i}`] = terrain.height(at[1], at[2]) end end }";

#[test]
fn every_kind_of_heightmap_comes_in_as_it_is_and_goes_out_again() {
    let desk = Desk::with(PROBE);
    let value = |x: u32, z: u32| (x * 2 + z) as u16;
    let deep = image::ImageBuffer::from_fn(70, 40, |x, z| image::Luma([value(x, z)]));
    deep.save(desk.path("deep.png")).unwrap();
    image::GrayImage::from_fn(70, 40, |x, z| image::Luma([value(x, z) as u8]))
        .save(desk.path("grey.png"))
        .unwrap();
    desk.write("raw.r16", deep.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<_>>());
    let srtm =
        (0..70 * 70).map(|at| if at == 33 * 70 + 40 { i16::MIN } else { value(at % 70, at / 70) as i16 });
    desk.write("void.hgt", srtm.flat_map(i16::to_be_bytes).collect::<Vec<_>>());
    let heights = || {
        [1, 2, 3, 4]
            .map(|index| desk.stats("run game --ticks 0")["state"][format!("h{index}")].as_f64().unwrap())
    };
    for file in ["deep.png", "grey.png", "void.hgt", "raw.r16 --size 70x40"] {
        desk.run(&format!(
            "world import {file} game --metres-per-sample 4,3 --metres-per-value 0.5 --replace"
        ));
        assert_eq!(heights(), [0.0, 2.0, 1.0, 56.5], "{file}");
    }
    desk.run("world export game --out out.r16 --metres-per-value 0.5");
    assert_eq!(std::fs::read(desk.path("out.r16")).unwrap(), std::fs::read(desk.path("raw.r16")).unwrap());
    desk.run("world export game --out out.tif");
    let again = "world import out.tif game --metres-per-sample 4,3 --metres-per-value 2";
    assert!(texts(desk.command(again).output().unwrap(), 1).1.contains("--replace"));
    desk.run(&format!("{again} --replace"));
    assert_eq!(heights(), [0.0, 4.0, 2.0, 113.0]);
    for model in ["out.glb", "out.gltf"] {
        desk.run(&format!("world export game --out {model} --region 8,6,40,30"));
        let info: serde_json::Value =
            serde_json::from_str(&desk.run(&format!("info {model} --json")).0).unwrap();
        assert_eq!(
            (&info["triangles"], &info["bounds"]),
            (&200.into(), &serde_json::json!([[8.0, 6.0, 6.0], [48.0, 36.0, 36.0]]))
        );
    }
}

#[test]
fn a_region_that_is_all_holes_is_not_exported_as_a_model() {
    let desk = Desk::with(
        "return { start = function()
            terrain.generate { preset = 'flat' } terrain.cut_hole { at = position(0, 0, 0), radius_m = 9 }
        end }",
    );
    desk.run("run game --headless --ticks 1 --save s.karst");
    let export = "world export game --save s.karst --region -2,-2,4,4 --out out.glb";
    assert!(texts(desk.command(export).output().unwrap(), 1).1.contains("all holes"));
}

#[test]
fn real_heightmaps_have_their_known_samples() {
    let corpus = repository().join("../shared/corpus/heightmaps");
    let Ok(text) = std::fs::read_to_string(corpus.join("expected.json")) else {
        return eprintln!("skipped: there is no corpus");
    };
    for (name, expected) in serde_json::from_str::<serde_json::Value>(&text).unwrap().as_object().unwrap() {
        let samples = expected["samples_x_y_value"].as_array().unwrap().iter();
        let checks: String = samples
            .map(|it| format!("assert(terrain.height({} * 60, {} * 90) * 64 == {}) ", it[0], it[1], it[2]))
            .collect();
        let desk = Desk::with(&format!("return {{ start = function() {checks} end }}"));
        desk.run(&format!(
            "world import {} game --metres-per-sample 60,90 --metres-per-value 0.015625",
            corpus.join(name).display()
        ));
        desk.run("run game --headless --ticks 1");
    }
}

#[test]
fn an_author_ships_edits_and_a_changed_recipe_and_old_saves_still_open() {
    let desk = Desk::with(
        "return { start = function() terrain.generate { recipe = 'land.toml' } end, tick = function(state)
            if input.pressed('dig') then terrain.dig { at = position(16, 0, 16), radius_m = 4, depth_m = 2 } end
            state.heights = { terrain.height(16, 16), terrain.height(500, 0) }
        end }",
    );
    desk.write("dig.txt", "0 dig 1");
    desk.write("game/land.toml", "steps.height = 5");
    desk.stats("run game --ticks 2 --input dig.txt --save s.karst");
    desk.write("game/land.toml", "steps.height = 30");
    assert_eq!(
        desk.stats("run game --ticks 1 --save s.karst")["state"]["heights"],
        serde_json::json!([3, 30])
    );
    desk.run("world adopt s.karst game");
    assert_eq!(desk.stats("run game --ticks 1")["state"]["heights"], serde_json::json!([3, 30]));
    assert!(
        desk.run("world preview game --out p.png --size 64x64 --width-m 64 --at 16,16").0.contains("from 3.")
    );
}
