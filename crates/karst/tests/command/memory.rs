use std::hint::black_box;
use std::process::Command;

use karst_core::render::Backend;
use karst_mem::log;
use karst_render::{Gpu, Picture};
use serde_json::Value;

use crate::support::{Desk, texts};

#[global_allocator]
static ALLOCATOR: karst_mem::Allocator = karst_mem::Allocator;

const LEAKY: &str = "local game = {}
function game.start(state)
	state.trail = {}
end
function game.tick(state)
	local litter = buffer.create(3000)
	table.insert(state.trail, buffer.create(10000))
end
return game
";

fn rows(desk: &Desk, words: &str) -> Vec<Value> {
    serde_json::from_str(&desk.run(&format!("mem report {words} --json")).0).unwrap()
}

fn place(row: &Value) -> (&str, u64) {
    (row["file"].as_str().unwrap(), row["line"].as_u64().unwrap())
}

fn refusal(desk: &Desk, words: &str) -> String {
    texts(desk.command(words).output().unwrap(), 1).1
}

#[test]
fn a_leak_in_a_script_comes_first_in_every_view_and_logging_changes_nothing() {
    let desk = Desk::with(LEAKY);
    let logged = desk.stats("run game --ticks 600 --memory-log log");
    assert_eq!(logged["state_hash"], desk.stats("run game --ticks 600")["state_hash"]);
    for (view, count) in
        [("", 600), ("--leaks", 600), ("--at 500", 500), ("--growth 100..400", 300), ("--at peak", 600)]
    {
        let all = rows(&desk, &format!("log {view}"));
        let first = all.iter().find(|own| view.is_empty() || own["kind"] == "script").unwrap();
        assert_eq!(place(first), ("main.luau", 7), "{view}");
        let share = first["bytes"].as_f64().unwrap() / f64::from(count * 10_000);
        assert!((0.9..1.01).contains(&share), "{view}: {first}");
        assert!(all.iter().all(|own| !place(own).0.contains("/alloc/")), "{view}");
    }
    let churn = rows(&desk, "log --churn 100..500");
    assert_eq!(churn.iter().find(|own| place(own) == ("main.luau", 6)).unwrap()["count"], 1);
    assert!(desk.run("mem report log").0.contains("unexplained"));
    assert!(refusal(&desk, "mem report log --at 601").contains("from 1 to 600"));
    desk.write("game/karst.toml", desk.run("mem report log --suggest").0);
    assert!(!desk.run("run game --headless --ticks 600").1.contains("budget"));
}

/// It runs again as a process of its own, in which it leaks.
#[test]
fn leaks_in_rust_and_on_the_gpu_come_first_with_their_lines() {
    let line = u64::from(line!());
    let leak_memory = || std::mem::forget(black_box(vec![1u8; 30_000_000]));
    let leak_texture = |gpu: &Gpu| std::mem::forget(Picture::new(gpu, [2_000, 1_000], Picture::FORMAT));
    if let Some(path) = std::env::var_os("KARST_TEST_LEAKS_TO") {
        let gpu = Gpu::headless(Backend::Auto).unwrap();
        log::start(path.as_ref(), "leaks", 1 << 30).unwrap();
        leak_memory();
        leak_texture(&gpu);
        drop((black_box(vec![1u8; 50_000_000]), Picture::new(&gpu, [4_000, 1_000], Picture::FORMAT)));
        gpu.take_stock();
        log::exit();
        log::close();
        gpu.name_leaks();
        return assert_eq!(karst_mem::take_leaks().len(), 1);
    }
    let (desk, program) = (Desk::with(LEAKY), std::env::current_exe().unwrap());
    let mut again = Command::new(&program);
    again.arg("leaks_in_rust_and_on_the_gpu").env("KARST_TEST_LEAKS_TO", desk.path("log"));
    texts(again.output().unwrap(), 0);
    assert!(refusal(&desk, "mem report log").contains("another build"));
    let report = desk.command("mem report log --leaks --json --program").arg(program).output().unwrap();
    let all: Vec<Value> = serde_json::from_str(&texts(report, 0).0).unwrap();
    assert_eq!((place(&all[0]), &all[0]["bytes"]), ((file!(), line + 1), &30_000_000.into()));
    assert_eq!((&all[1]["kind"], &all[1]["bytes"]), (&"gpu".into(), &8_000_000.into()));
    assert_eq!(all[1]["function"], format!("{}:{}", file!(), line + 2));
}

#[test]
fn a_large_texture_is_named_by_its_file() {
    let desk = Desk::with(
        "return { start = function() world.spawn { shape = 'box', material = { color_map = 'big.png' } } end }",
    );
    image::RgbImage::new(2_048, 2_048).save(desk.path("game/big.png")).unwrap();
    desk.picture("run game --ticks 2 --memory-log log");
    let first = rows(&desk, "log").into_iter().find(|own| own["kind"] == "gpu").unwrap();
    assert!(place(&first).0.contains("big.png"), "{first}");
    assert!((first["bytes"].as_f64().unwrap() / (2_048.0 * 2_048.0 * 4.0 * 4.0 / 3.0) - 1.0).abs() < 0.01);
}

#[test]
fn bad_logs_and_full_disks_are_told_plainly() {
    let desk = Desk::with(LEAKY);
    desk.run("run game --headless --ticks 60 --set memory.log=log");
    let whole = std::fs::read(desk.path("log")).unwrap();
    desk.write("cut", &whole[..whole.len() - 5]);
    assert!(desk.run("mem report cut").1.contains("cut off"));
    assert!(refusal(&desk, "mem report game/main.luau").contains("not a memory log"));
    desk.write("game/karst.toml", "memory.log = 'elsewhere'");
    assert!(refusal(&desk, "run game --headless --ticks 1").contains("only the player"));
    desk.write("game/karst.toml", "");
    let script = "trap '' XFSZ; ulimit -f 2; exec \"$0\" run game --headless --ticks 300 --memory-log full";
    let mut limited = Command::new("sh");
    limited.args(["-c", script, env!("CARGO_BIN_EXE_karst")]).current_dir(desk.path(""));
    assert!(texts(limited.output().unwrap(), 0).1.contains("the memory log has stopped"));
    assert!(desk.run("mem report full").1.contains("cut off"));
}

#[test]
fn names_stay_text_in_the_page_and_the_trace_is_json() {
    let desk = Desk::with("return require('./<!--<script>&')");
    desk.write("game/<!--<script>&.luau", LEAKY);
    desk.run("run game --headless --ticks 30 --memory-log log --trace trace.json");
    desk.run("mem report log --html page.html");
    let page = desk.read("page.html");
    assert!(page.contains(r"\u003c!--\u003cscript>&.luau") && !page.contains("<!--<script>"));
    assert!(!page.contains("innerHTML") && !page.contains("src="));
    let events: Vec<Value> = serde_json::from_str(&desk.read("trace.json")).unwrap();
    assert_eq!(events.iter().filter(|own| own["ph"] == "C").count(), 30);
    assert!(events.iter().any(|own| own["name"] == "physics" && own["dur"].is_number()));
}

#[test]
fn a_passed_budget_fails_a_test_and_growth_is_pointed_out() {
    let desk = Desk::with(LEAKY);
    desk.write("game/tests/long.luau", "return { long = function() test.step(900) end }");
    assert!(desk.run("test game").1.contains("`state.trail` only grows"));
    assert!(
        refusal(&desk, "test game --set memory.budget_mb=5").contains("over its `memory.budget_mb` of 5")
    );
}

#[test]
fn a_script_whose_stack_grows_and_overflows_can_be_logged() {
    let desk = Desk::with(
        "local function deep(n) local own = { n } return if n == 0 then 0 else deep(n - 1) + own[1] end
        return { tick = function(state)
            state.sum = deep(5000) + coroutine.wrap(deep)(3000)
            state.overflows = not pcall(deep, 1e6)
        end }",
    );
    let state = &desk.stats("run game --ticks 5 --memory-log log")["state"];
    assert_eq!((&state["sum"], &state["overflows"]), (&17_004_000.into(), &true.into()));
}

#[test]
fn one_array_that_only_grows_is_a_leak_and_a_still_game_has_none() {
    let desk = Desk::with(
        "return { defaults = { all = {} }, tick = function(state)\nfor index = 1, 100 do table.insert(state.all, index) end end }",
    );
    desk.run("run game --headless --ticks 600 --memory-log log");
    assert_eq!(place(&rows(&desk, "log --leaks")[0]), ("main.luau", 2));
    desk.write("game/main.luau", "return {}");
    desk.run("run game --headless --ticks 600 --memory-log log");
    assert_eq!(rows(&desk, "log --leaks"), [] as [Value; 0]);
    assert!(refusal(&desk, "mem report log --html log").contains("would replace"));
    assert!(
        refusal(&desk, "run game --headless --ticks 1 --memory-log game/main.luau").contains("would replace")
    );
}

#[test]
fn a_steady_frame_allocates_nothing_in_karst_s_own_code() {
    for template in ["starter", "valley"] {
        let desk = Desk::with("");
        desk.run(&format!("new own --template {template}"));
        desk.run("bench game own --size 48x27 --frames 115 --set render.shadows=false --set render.view_distance_m=250 --memory-log log");
        let mut own = rows(&desk, "log --churn 70..110");
        own.retain(|row| row["kind"] == "rust" && row["through"].is_null() && row["line"] != 0);
        assert_eq!(own, [] as [Value; 0], "{template}");
    }
}
