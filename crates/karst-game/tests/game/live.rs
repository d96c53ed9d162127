//! Rewind, reloads, errors and breakpoints in a development run.

use karst_assets::Files;
use karst_game::settings::RewindSettings;
use karst_game::{Resume, SavePlace, SessionOptions, Settings};
use serde_json::json;
use tempfile::TempDir;

use crate::saves::busy;
use crate::support::{Run, furnished};

fn developing() -> SessionOptions {
    SessionOptions {
        history: Some(Settings::default().rewind),
        is_attended: true,
        ..SessionOptions::default()
    }
}

/// Replaces the file, as many editors do.
fn write(folder: &TempDir, tick: &str) {
    let text = format!("return {{ defaults = {{ n = 0 }}, tick = function(state)\n{tick}\nend }}");
    std::fs::write(folder.path().join("new"), text).unwrap();
    std::fs::rename(folder.path().join("new"), folder.path().join("main.luau")).unwrap();
}

fn begin(tick: &str, input: &str) -> (TempDir, Run) {
    let folder = tempfile::tempdir().unwrap();
    write(&folder, tick);
    let options = SessionOptions { saves: SavePlace::Continued(folder.path().join("save")), ..developing() };
    let run = Run::with(Files::game(folder.path()).unwrap(), input, options).unwrap();
    (folder, run)
}

#[test]
fn any_tick_of_the_history_comes_back_exactly_and_plays_on_as_it_did() {
    let mut run = Run::with(furnished(&busy(), &[]), "20 right 1\n130 right -1", developing()).unwrap();
    let hashes: Vec<String> = (0..200).map(|_| run.step(1).unwrap().hash()).collect();
    for tick in [199, 1, 120, 61, 200, 7] {
        run.seek(tick).unwrap();
        assert_eq!((run.hash(), run.clock), (hashes[tick as usize - 1].clone(), tick));
    }
    assert_eq!(run.step(193).unwrap().hash(), hashes[199]);
}

#[test]
fn history_reaches_as_far_as_it_is_set_to_within_its_budget() {
    let main = "return { start = function(s) s.big = buffer.create(1e6) end }";
    let history = Some(RewindSettings { seconds: 30, memory_mb: 16 });
    let mut run = Run::with(furnished(main, &[]), "", SessionOptions { history, ..developing() }).unwrap();
    for second in 1..=90 {
        let [first, last] = run.step(60).unwrap().span().unwrap();
        assert!(
            run.history_bytes() <= 16 << 20 && (60 * second.min(30)..60 * 40).contains(&(last - first)),
            "{first}..{last}"
        );
    }
}

#[test]
fn changed_code_replays_the_same_inputs_and_writes_no_save() {
    let (folder, mut run) = begin("state.n += input.axis('right')", "50 right 1\n60 right 0");
    run.step(100).unwrap().seek(55).unwrap();
    write(&folder, "state.n += 100 * input.axis('right') app.save { wait = true }");
    run.reload().unwrap();
    assert_eq!(run.step(45).unwrap().state()["n"], 505);
    run.finish(true).unwrap();
    assert!(!folder.path().join("save").exists());
}

#[test]
fn an_error_shows_its_locals_undoes_its_tick_and_goes_on_after_the_fix() {
    let (folder, mut run) = begin(
        "local function hurt(by) local left = 5 - by\nreturn state.none.hp end\nstate.n += 1 world.spawn {} if input.pressed('jump') then hurt(2) end",
        "70 jump 1\n71 jump 0",
    );
    let fault = run.step(80).unwrap().fault.as_ref().unwrap();
    assert_eq!((fault.error.as_ref().unwrap().line, fault.frames.len()), (Some(3), 2));
    assert_eq!(
        fault.frames[0].locals,
        [("by", "2"), ("left", "3")].map(|(name, value)| (name.to_owned(), value.to_owned()))
    );
    let hash = run.hash();
    assert_eq!((run.state(), run.game.world().entity_count()), (json!({ "n": 70 }), 70));

    write(&folder, "if");
    run.reload().unwrap();
    assert!(run.fault.is_some() && run.hash() == hash);
    write(&folder, "state.jumped = input.pressed('jump')");
    run.reload().unwrap();
    assert_eq!(run.step(1).unwrap().state(), json!({ "n": 70, "jumped": true }));
}

#[test]
fn runaway_scripts_and_unsavable_state_wait_for_a_fix_too() {
    for code in [
        "while true do end",
        "local function f() return 1 + f() end f()",
        "local t = {} while true do table.insert(t, buffer.create(1e8)) end",
        "state.f = print",
    ] {
        let (folder, mut run) = begin(&format!("state.n += 1 if time.tick == 9 then {code} end"), "");
        assert!(run.step(60).unwrap().fault.as_ref().is_some_and(|fault| fault.error.is_some()), "{code}");
        write(&folder, "state.n += 1");
        run.reload().unwrap();
        assert_eq!(run.step(70).unwrap().state(), json!({ "n": run.game.ticks() }), "{code}");
        assert!(run.fault.is_none());
    }
}

#[test]
fn a_breakpoint_steps_by_lines_and_its_prompt_reads_and_writes() {
    let (_folder, mut run) = begin(
        "local function twice(x)\nreturn 2 * x end\nlocal add = 1\nif time.tick == 3 then breakpoint() end\nlocal a = twice(add)\nlocal b = twice(a)\nstate.n += b",
        "",
    );
    run.step(9).unwrap();
    let mut lines = vec![run.fault.as_ref().unwrap().frames[0].line];
    for resume in [
        Resume::Evaluate("add = 10".to_owned()),
        Resume::StepOver,
        Resume::StepOver,
        Resume::StepInto,
        Resume::Evaluate("x + state.n".to_owned()),
    ] {
        run.resume(resume).unwrap();
        lines.push(run.fault.as_ref().unwrap().frames[0].line);
    }
    assert_eq!((lines, &*run.fault.as_ref().unwrap().dialogue[1].1), (vec![5, 5, 6, 7, 3, 3], "32"));
    run.resume(Resume::Continue).unwrap();
    assert_eq!(run.step(1).unwrap().state()["n"], 12 + 40 + 4);
}
