use fastrand::Rng;
use serde_json::json;

use crate::support::{cases, hooks};

#[test]
fn tables_are_visited_in_one_order_whatever_their_history() {
    let mut keys = ["1", "2", "false", "true", "-3", "0.5", "10", "'a'", "'ab'", "'b'", "first", "second"];
    let expected = "1,2,false,true,-3,0.5,10,a,ab,b,entity 1,entity 2,";
    for seed in 0..cases(10) {
        Rng::with_seed(seed).shuffle(&mut keys);
        let start = format!(
            "local first, second, t = world.spawn {{}}, world.spawn {{}}, {{}}
            for i = 1, {seed} % 40 do t['gone' .. i] = 1 end
            for _, key in {{ {} }} do t[key] = 1 end
            for i = 1, {seed} % 40 do t['gone' .. i] = nil end
            state.plain, state.pairs, state.next = '', '', ''
            for key in t do state.plain ..= `{{key}},` end
            for key in pairs(t) do state.pairs ..= `{{key}},` end
            local key = next(t) while key ~= nil do state.next ..= `{{key}},` key = next(t, key) end",
            keys.join(", ")
        );
        assert_eq!(
            hooks(&start, "", "").state(),
            json!({ "plain": expected, "pairs": expected, "next": expected })
        );
    }
}

#[test]
fn children_are_spawned_in_that_order_too() {
    let start = "local all = {} for _, key in { 'c', 90, 'a', 7, 'd', 1, 'b', 33 } do all[key] = { name = tostring(key) } end
        state.order = '' for _, child in world.spawn { children = all }.children do state.order ..= `{child.name},` end";
    assert_eq!(hooks(start, "", "").state()["order"], "1,7,33,90,a,b,c,d,");
}

#[test]
fn the_hash_covers_all_that_a_game_can_change() {
    let hash = |change: &str| {
        let start = format!(
            "local box = world.spawn {{ shape = 'box', body = 'dynamic' }} state.a, state.b = {{}}, {{}} {change}"
        );
        hooks(&start, "", "").game.state_hash().unwrap()
    };
    let changes = [
        "",
        "state.a.n = 1",
        "state.b = state.a",
        "box.data.n = 1",
        "box.position = position(0, 1e-9)",
        "box.velocity = vector.one",
        "box.scale = 2",
        "math.random()",
        "camera.follow(box)",
        "terrain.generate { seed = 1 }",
        "terrain.generate { seed = 2 }",
        "sky.set { cloud_cover = 0 }",
    ];
    assert_eq!(changes.map(hash).into_iter().collect::<std::collections::BTreeSet<_>>().len(), changes.len());
    assert_eq!(hash("state.x = 1 state.y = 2"), hash("state.y = 2 state.z = 3 state.x = 1 state.z = nil"));
}

#[test]
fn a_heap_of_bodies_settles_the_same_way_twice() {
    let tick = "if time.tick < 60 then
            local at = position(math.random() * 3, terrain.height(0, 0) + 4, math.random() * 3)
            table.insert(state, world.spawn { shape = ({ 'box', 'sphere', 'capsule' })[math.random(3)], body = 'dynamic', at = at })
        elseif time.tick % 9 == 0 then table.remove(state, math.random(#state)):despawn() end";
    let [mut first, mut second] = [(); 2].map(|()| hooks("terrain.generate { seed = 7 }", tick, ""));
    for _ in 0..20 {
        assert_eq!(first.step(10).unwrap().game.state_hash(), second.step(10).unwrap().game.state_hash());
    }
}

#[test]
fn maths_is_the_portable_library_s_and_is_never_fused() {
    let start = "for i = 1, 3000 do local x = i * 0.0137
        table.insert(state, { math.sin(x), math.cos(x), math.exp(x), math.log(x), x ^ 1.37, math.atan2(x, 3), math.lerp(0.1, x, 0.3) }) end";
    for (row, i) in hooks(start, "", "").state().as_array().unwrap().iter().zip(1..) {
        let x = f64::from(i) * 0.0137;
        let expected = [
            libm::sin(x),
            libm::cos(x),
            libm::exp(x),
            libm::log(x),
            libm::pow(x, 1.37),
            libm::atan2(x, 3.0),
            0.1 + (x - 0.1) * 0.3,
        ];
        assert_eq!(
            row.as_array().unwrap().iter().map(|value| value.as_f64().unwrap()).collect::<Vec<_>>(),
            expected
        );
    }
}

#[test]
fn next_goes_through_a_large_table_and_through_one_that_is_being_cleared() {
    let start = "local big, small = {}, { 1, 2, 3, [0] = 1, [false] = 1, x = 1 }
        for i = 1, 50000 do big['k' .. i] = i end
        state.sum, state.order = 0, ''
        local key, value = next(big) while key do state.sum += value key, value = next(big, key) end
        key = next(small) while key ~= nil do small[key] = nil state.order ..= `{key} ` key = next(small, key) end
        state.empty = next(small) == nil";
    assert_eq!(
        hooks(start, "", "").state(),
        json!({ "sum": 1_250_025_000, "order": "1 2 3 false 0 x ", "empty": true })
    );
}

#[test]
fn text_never_shows_an_address() {
    let start = "local t, named = {}, setmetatable({}, { __tostring = function() return 'named' end })
        state.text = table.concat({ tostring(t), `{print} {t} {named} {nil}`, ('%*'):format(buffer.create(1)) }, ' ')";
    assert_eq!(hooks(start, "", "").state()["text"], "table: 1 function: 2 table: 1 named nil buffer: 3");
}
