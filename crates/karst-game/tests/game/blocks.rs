//! Blocks, as scripts and bodies meet them.

use karst_game::{SavePlace, SessionOptions};

use crate::support::{Run, WORDS, asset, files, law_among};

const KINDS: &str =
    "stone = {}\nbrick = { color = '#c04020' }\nwater = { look = 'liquid' }\nlamp = { glow = '#ff8800' }";
/// Its top is at y = 0.
const GROUND: &str =
    "[steps]\nheight = 0\n[layers]\nblocks = [{ below = { depth = 0 } }, { block = 'stone' }]";
const BUILDING: &str = "local function fill(block, x, y, z, x2, y2, z2) blocks.fill { block = block, from = P(x, y, z), to = P(x2 or x, y2 or y, z2 or z) } end
    local function ground() blocks.generate { recipe = 'land.toml' } end";

#[track_caller]
pub fn block_law(top: &str, start: &str, tick: &str, ticks: u64, check: &str) {
    let others = [
        ("land.toml", format!("[blocks]\n{KINDS}\n{GROUND}").into_bytes()),
        ("pencil.vox", asset("burrow/assets/stamps/pencil.vox").to_vec()),
    ];
    law_among(&others, &format!("{BUILDING} {top}"), [&format!("ground() {start}"), tick, check], ticks);
}

#[test]
fn blocks_are_set_filled_copied_pasted_and_reverted() {
    block_law(
        "",
        "fill('brick', -3, 0, -1, 2, 3, 1) blocks.set(P(-2.5, 4.9, -0.1), 'lamp') s.stamp = blocks.copy { from = P(2, 4, 1), to = P(-3, 0, -1) }
        blocks.fill { from = P(-9, -1, -9), to = P(9, 0, 9), block = 'water', replace = 'air' }",
        "if t == 20 then blocks.paste { stamp = s.stamp, at = P(5e8, -7e8, 0), turns = 1, clears = true } end",
        60,
        "assert(blocks.get(P(0, 0, 0)) == 'brick' and blocks.get(P(9, 0, 9)) == 'water' and blocks.get(P(9, -1, 9)) == 'stone' and blocks.get(P(10, 0, 9)) == 'air')
        assert(blocks.get(P(5e8, 4 - 7e8, 5)) == 'lamp' and blocks.get(P(5e8 + 2, 4 - 7e8, 5)) == 'air' and blocks.get(P(5e8 + 3, -7e8, 0)) == 'stone')
        local light = blocks.light(P(5e8, 4 - 7e8, 3)) assert(light.sky == 0 and light.glow.z == 0) near(light.glow.x, 13 / 15, 1e-6) near(light.glow.y, 6 / 15, 1e-6)
        local hit = blocks.raycast { from = P(8.5, 9, 0.5), direction = V(0, -1, 0) } assert(hit.at == P(8.5, -0.5, 0.5) and hit.normal == V(0, 1, 0))
        assert(blocks.raycast { from = P(8.5, 9, 0.5), direction = V(0, -1, 0), liquids = true }.block == 'water')
        near(physics.raycast { from = P(-40, 2.2, 0.3), direction = V(1, 0, 0) }.position.x, -3, 1e-6)
        local pencil = blocks.read_vox { file = 'pencil.vox' } assert(#pencil.kinds > 1 and pencil.size.x * pencil.size.y * pencil.size.z * 2 == buffer.len(pencil.cells))
        blocks.revert() assert(blocks.get(P(0, 0, 0)) == 'air' and blocks.get(P(5e8, 4 - 7e8, 5)) == 'stone')",
    );
}

#[test]
fn bodies_and_characters_cross_blocks_and_chunks_as_they_would_one_slab() {
    for (far, shape) in [(0, "box"), (0, "sphere"), (900_000_000, "box"), (-70, "capsule")] {
        block_law(
            "",
            &format!(
                "for x = 0, 60, 2 do fill('brick', {far} + x, -1, -60, {far} + x, -1, 60) end
                s.e = world.spawn {{ shape = '{shape}', size_m = 1, body = 'dynamic', at = P({far}, 0.5, 0), friction = 0, upright = '{shape}' == 'capsule', velocity = V(7, 0, 3) }}
                s.c = world.spawn {{ character = true, at = P({far}, 0, -3) }}"
            ),
            "near(s.e.velocity.x, 7, 0.01) near(s.e.position.y, 0.5, 0.02) s.c:walk(V(5, 0, -2)) assert(t < 3 or s.c.on_ground)",
            420,
            &format!("near(s.e.position.x, {far} + 49, 0.1) near(s.c.position.x, {far} + 35, 0.1)"),
        );
    }
    block_law(
        "",
        "fill('brick', -5, 0, 1, 80, 5, 1) s.c = world.spawn { character = true, at = P(0, 0, 0) }",
        "s.c:walk(V(5, 0, 2))",
        420,
        "near(s.c.position.x, 35, 0.2) assert(s.c.position.z < 1)",
    );
}

#[test]
fn what_rests_falls_when_its_block_goes_and_comes_out_on_top_of_one_that_is_set_in_it() {
    block_law(
        "",
        "s.e = world.spawn { shape = 'box', size_m = 0.8, body = 'dynamic', at = P(15.5, 0.6, 15.5) } s.c = world.spawn { character = true, at = P(-0.5, 0, 0.5) }",
        "if t == 300 then near(s.e.position.y, 0.4, 0.01) fill('air', 15, -2, 15, 15, -1, 15) fill('air', -1, -3, 0, -1, -1, 0) end
        if t == 400 then near(s.e.position.y, -1.6, 0.01) near(s.c.position.y, -3, 0.05) fill('brick', -5, -5, -5, 20, 2, 20) end",
        460,
        "near(s.e.position.y, 3.4, 0.02) near(s.c.position.y, 3, 0.05)",
    );
}

#[test]
fn characters_swim_in_a_liquid_and_bodies_float() {
    block_law(
        "",
        "fill('water', -9, -9, -9, 9, -1, 9) s.c = world.spawn { character = true, at = P(3, 1, 3) }
        s.e = world.spawn { shape = 'sphere', body = 'dynamic', mass_kg = 260, at = P(0, -5, 0) }",
        "",
        600,
        "assert(s.c.swimming and s.c.position.y > -2) near(s.e.position.y, 0, 0.15)",
    );
}

fn start(kinds: &str, hooks: &str, options: SessionOptions) -> karst_core::Result<Run> {
    let main = format!("{WORDS} {BUILDING} {hooks} return game").replace('\n', " ");
    Run::with(
        files(&[("main.luau", &main), ("land.toml", &format!("[blocks]\n{kinds}\n{GROUND}"))]),
        "",
        options,
    )
}

#[test]
fn a_save_keeps_every_block_when_kinds_are_reordered_added_and_removed() {
    let folder = tempfile::tempdir().unwrap();
    let run = |kinds: &str, tick: &str| {
        let hooks = format!(
            "game.start = ground function game.tick(s) {tick} s.seen = `{{blocks.get(P(0, 0, 0))}} {{blocks.get(P(1, 0, 0))}} {{blocks.is_solid(P(0, 0, 0))}}` end"
        );
        let saves = SavePlace::Continued(folder.path().join("save.karst"));
        let mut run = start(kinds, &hooks, SessionOptions { saves, ..SessionOptions::default() }).unwrap();
        run.step(1).unwrap().finish(true).unwrap();
        run.state()["seen"].clone()
    };
    assert_eq!(
        run("stone = {}\nb = { look = 'plant' }\nc = {}", "fill('b', 0, 0, 0) fill('c', 1, 0, 0)"),
        "b c false"
    );
    assert_eq!(run("a = {}\nc = {}\nstone = {}", "fill('a', 2, 0, 0)"), "? c true");
    assert_eq!(run("c = {}\nstone = {}\nb = { look = 'plant' }", ""), "b c false");
}

#[test]
fn mistakes_are_named_with_their_remedies() {
    for (kinds, code, wanted) in [
        (KINDS, "ground() fill('brik', 0, 0, 0)", "main.luau:1|did you mean `brick`?"),
        (
            KINDS,
            "ground() fill('brick', 0, 0, 0, 256, 255, 255)",
            "main.luau:1|257 × 256 × 256|at most 16777216",
        ),
        (KINDS, "ground() fill('brick', -1e9, 0, 0, 1e9, 0, 0)", "at a time"),
        (KINDS, "blocks.get(P(0, 0, 0))", "blocks.generate"),
        (
            KINDS,
            "ground() blocks.paste { at = P(0, 0, 0), stamp = { size = V(2, 2, 2), kinds = {}, cells = buffer.create(16) } }",
            "blocks.copy",
        ),
        (KINDS, "ground() blocks.read_vox { file = 'land.toml' }", "not a MagicaVoxel file"),
        (KINDS, "ground() blocks.dungeon('crypt')", "no dungeons"),
        ("stoen = {}", "ground()", "land.toml:6|did you mean `stoen`?"),
        ("stone = { image = 'lost.png' }", "ground()", "land.toml:2|lost.png"),
        ("stone = { look = 'glassy' }", "ground()", "land.toml:2|glassy"),
    ] {
        let hooks = format!("function game.start() {code} end");
        let error = start(kinds, &hooks, SessionOptions::default()).map(drop).unwrap_err().to_string();
        assert!(wanted.split('|').all(|part| error.contains(part)), "{error}");
    }
}
