//! The benchmarks of physics, scripts, history and reloads in `docs/performance.md`. Each ratio comes
//! from two things that take turns tick by tick, timed by this thread's CPU time.

use std::path::Path;

use cpu_time::ThreadTime;
use karst_assets::Files;
use karst_game::{Inputs, Session, SessionOptions, Settings};
use karst_sim::PlayerId;
use rapier3d_f64::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder, Vector};

const TICK_MS: f64 = 1_000.0 / 60.0;

/// Boxes and spheres that fall in a heap, each a little off the one below.
const HEAP: &str = "return { start = function()
    world.spawn { shape = 'box', size_m = vector.create(400, 2, 400), at = position(0, -1, 0) }
    for i = 0, 4999 do
        local at = position(i % 25 * 1.5 + i % 7 * 0.05, 1 + i // 625 * 1.5, i // 25 % 25 * 1.5 + i % 11 * 0.03)
        world.spawn { shape = if i % 2 == 0 then 'box' else 'sphere', at = at, body = 'dynamic' }
    end
end }";

fn bare_heap() -> PhysicsWorld {
    let mut world = PhysicsWorld::new();
    let floor = ColliderBuilder::cuboid(200.0, 1.0, 200.0).translation(Vector::NEG_Y).friction(0.7);
    world.insert_collider(floor, None);
    for i in 0..5_000 {
        let [x, y, z, a, b] = [i % 25, i / 625, i / 25 % 25, i % 7, i % 11].map(f64::from);
        let shape =
            if i % 2 == 0 { ColliderBuilder::cuboid(0.5, 0.5, 0.5) } else { ColliderBuilder::ball(0.5) };
        let at = Vector::new(x * 1.5 + a * 0.05, 1.0 + y * 1.5, z * 1.5 + b * 0.03);
        world.insert(RigidBodyBuilder::dynamic().translation(at), shape.density(200.0).friction(0.7));
    }
    world
}

fn movers(make: &str, tick: &str) -> Session {
    let main = format!(
        "local step = vector.create(0.01, 0.02, 0.03)
        return {{ start = function(state) state.all, state.places = {{}}, buffer.create(240000) for i = 1, 10000 do state.all[i] = {make} end end,
        tick = function(state) local all, places = state.all, state.places {tick} end }}"
    );
    session(script(&main), false)
}

fn script(main: &str) -> Files {
    Files::embedded("bench", vec![("main.luau".to_owned(), main.as_bytes().to_vec().leak())])
}

fn session(files: Files, has_history: bool) -> Session {
    let history = has_history.then_some(Settings::default().rewind);
    let options = SessionOptions { players: vec![PlayerId::FIRST], history, ..SessionOptions::default() };
    let mut session = Session::new(files, options).expect("there is no save");
    session.start().expect("the game starts");
    session
}

fn timed_ms(work: impl FnOnce()) -> f64 {
    let start = ThreadTime::now();
    work();
    start.elapsed().as_secs_f64() * 1_000.0
}

fn stepper(mut session: Session) -> impl FnMut() {
    let mut inputs = Inputs::from([(PlayerId::FIRST, Default::default())]);
    inputs.values_mut().for_each(|input| input.set("forward", 1.0));
    move || session.step(&inputs).expect("the game runs")
}

fn compare(name: &str, ticks: u32, mut own: impl FnMut(), mut peer: impl FnMut()) {
    let (own_ms, peer_ms) =
        (0..ticks).fold((0.0, 0.0), |(a, b), _| (a + timed_ms(&mut own), b + timed_ms(&mut peer)));
    println!(
        "{name}: {:.3} ms / {:.3} ms = {:.2}",
        own_ms / f64::from(ticks),
        peer_ms / f64::from(ticks),
        own_ms / peer_ms
    );
}

fn main() {
    let only = std::env::args().nth(1).unwrap_or_default();
    let wants = |part: &str| only.is_empty() || only == part;
    let sample = |name: &str| {
        Files::game(&Path::new("games").join(name)).expect("run this from the repository's root")
    };
    // First, since memory that others have freed would hide a leak.
    if wants("reloads") {
        for name in ["starter", "playground", "valley"] {
            let mut game = session(sample(name), true);
            let mut reloads = |count: u32| {
                timed_ms(|| (0..count).for_each(|_| game.reload().expect("it reloads"))) / f64::from(count)
            };
            let resident_mb =
                || memory_stats::memory_stats().map_or(0, |memory| memory.physical_mem) as f64 / 1e6;
            let (each_ms, before_mb, _, after_mb) =
                (reloads(50), resident_mb(), reloads(1_000), resident_mb());
            println!(
                "{name}: a reload takes {each_ms:.1} ms = {:.2} ticks; 1,000 more take memory from {before_mb:.1} to {after_mb:.1} MB",
                each_ms / TICK_MS
            );
        }
    }
    if wants("bodies") {
        let mut bare = bare_heap();
        compare("5,000 bodies, over bare Rapier", 240, stepper(session(script(HEAP), false)), || bare.step());
        println!(
            "  of which {} are still awake",
            bare.bodies.iter().filter(|(_, body)| !body.is_sleeping()).count()
        );
    }
    if wants("moves") {
        let tables = || {
            stepper(movers(
                "{ x = i, y = 0, z = 0 }",
                "for _, it in all do it.x += 0.01 it.y += 0.02 it.z += 0.03 end",
            ))
        };
        let entity = "world.spawn { shape = 'box', solid = false, at = position(i, 0, 0) }";
        let bulk = "for at = 0, 239999, 24 do
                buffer.writef64(places, at, buffer.readf64(places, at) + 0.01)
                buffer.writef64(places, at + 8, buffer.readf64(places, at + 8) + 0.02)
                buffer.writef64(places, at + 16, buffer.readf64(places, at + 16) + 0.03)
            end world.write_positions(all, places)";
        compare(
            "10,000 moves by `write_positions`, over tables",
            1_200,
            stepper(movers(entity, bulk)),
            tables(),
        );
        compare(
            "10,000 moves by `position +=`, over tables",
            300,
            stepper(movers(entity, "for _, it in all do it.position += step end")),
            tables(),
        );
    }
    if wants("history") {
        for (name, files, ticks) in [
            ("5,000 bodies", script(HEAP), 240),
            ("playground", sample("playground"), 3_600),
            ("valley", sample("valley"), 3_600),
        ] {
            compare(
                &format!("{name} with history, over without"),
                ticks,
                stepper(session(files.clone(), true)),
                stepper(session(files, false)),
            );
        }
    }
}
