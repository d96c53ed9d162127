//! The editor in a real window, driven by the mouse and the keys.

use karst_world::Authored;

use crate::screen::{Playing, Screen};
use crate::support::{Desk, repository};

const SURVEY: &str = "local tick = game.tick
    function game.tick(state: State)
        tick(state)
        if time.tick ~= 5 then return end
        local low, high = 0, 0
        for x = -40, 40 do
            for z = -60, 20 do
                low, high = math.min(low, terrain.height(x, z)), math.max(high, terrain.height(x, z))
            end
        end
        print(`hill {high > 1}, basin {low < -1}`)
        terrain.dig { at = position(0, 0, 0), radius_m = 5, depth_m = 2 }
    end
    return game";

struct Author<'a> {
    desk: &'a Desk,
    screen: &'a Screen,
    editor: Playing,
}

impl<'a> Author<'a> {
    fn start(desk: &'a Desk, screen: &'a Screen) -> Self {
        let editor = Playing::start(desk, screen, "edit game --size 800x600 --camera 0,22,14,0,-40");
        editor.wait_for("editing");
        Self { desk, screen, editor }
    }

    fn keys(&self, keys: &str) {
        self.screen.xdotool(&format!("key {keys}"));
    }

    fn drag(&self, [from, to]: [[i32; 2]; 2]) {
        let at = |step: i32| {
            let [x, y] = [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * step / 6);
            format!("mousemove --window {} {x} {y} sleep 0.05", self.editor.window)
        };
        let rest: Vec<_> = (1..=6).map(at).collect();
        self.screen.xdotool(&format!("{} mousedown 1 {} mouseup 1", at(0), rest.join(" ")));
    }

    /// Saves, and returns what the files hold.
    fn saved(&self) -> (String, String) {
        self.keys("ctrl+s");
        self.editor.wait_for("saved the game's files");
        let ground = Authored::open(&self.desk.path("game/world.karst")).unwrap_or_default().layer;
        let scene = std::fs::read_to_string(self.desk.path("game/scenes/main.toml")).unwrap_or_default();
        (format!("{:?}", ground.summary.digest), scene)
    }
}

#[test]
fn a_place_is_built_played_saved_and_opened_again() {
    let (desk, screen) = (Desk::with(""), Screen::of_size("1100x850x24"));
    std::fs::remove_dir_all(desk.path("game")).unwrap();
    desk.run("new game");
    desk.write("game/main.luau", desk.read("game/main.luau").replace("return game", SURVEY));
    for name in ["cabin.glb", "fir.glb"] {
        let model = std::fs::read(repository().join("games/valley/assets").join(name)).unwrap();
        desk.write(&format!("game/assets/{name}"), model);
    }
    let author = Author::start(&desk, &screen);
    let mut states = vec![author.saved()];
    let hill = [[150, 150], [230, 170]];
    // Raise three times, paint, water, and plants.
    for (tool, way) in [
        ("1", hill),
        ("1", hill),
        ("1", hill),
        ("7", hill),
        ("0", [[430, 160], [470, 160]]),
        ("9", [[130, 330], [200, 370]]),
    ] {
        author.keys(tool);
        author.drag(way);
        let state = author.saved();
        assert_ne!(state.0, states.last().unwrap().0, "tool {tool}");
        states.push(state);
    }
    // The first asset is the cabin.
    author.drag([[47, 500], [400, 350]]);
    let built = author.saved();
    for line in ["water = true", "model = \"assets/cabin.glb\"", "model = \"assets/fir.glb\""] {
        assert!(built.1.contains(line), "{line} in {}", built.1);
    }

    for state in states[4..].iter().rev() {
        author.keys("ctrl+z");
        let undone = author.saved();
        assert_eq!(
            (&undone.0, undone.1.replace("format = 1\n", "")),
            (&state.0, state.1.replace("format = 1\n", ""))
        );
    }
    author.keys("ctrl+y ctrl+shift+z ctrl+y");
    assert_eq!(author.saved(), built);

    author.keys("F5");
    author.editor.wait_for("hill true, basin true");
    author.keys("F12");
    author.editor.wait_for("editing");
    assert_eq!(author.saved(), built, "what was dug in play is gone");

    // The journal has the next stroke before the kill.
    author.keys("1");
    author.drag([[300, 250], [320, 250]]);
    author.keys("F5");
    author.editor.wait_for("playing");
    drop(author);
    let author = Author::start(&desk, &screen);
    author.keys("Return");
    let restored = author.saved();
    assert!(restored.0 != built.0 && restored.1 == built.1);
    author.keys("ctrl+z");
    assert_eq!(author.saved(), built);
    assert_eq!(author.editor.close(&screen), Some(0));

    let (printed, logged) = desk.run("run game --headless --ticks 6");
    assert!((printed + &logged).contains("hill true, basin true"));
}

#[test]
fn tiles_are_brushed_boxed_filled_and_undone_and_the_game_then_has_them() {
    let desk = Desk::with(
        "return { start = function(state)
            canvas.set { size_px = vector.create(320, 320) }
            tiles.add_layer { name = 'ground', kinds = { rock = {} } }
            local all = tiles.find { layer = 'ground', x = -50, y = -50, columns = 100, rows = 100 }
            local first, last = all[1] or { x = 0, y = 0 }, all[#all] or { x = 0, y = 0 }
            state.count, state.box = #all, (last.x - first.x + 1) * (last.y - first.y + 1)
        end }",
    );
    let screen = Screen::of_size("800x600x24");
    let editor = Playing::start(&desk, &screen, "edit game --size 800x600");
    editor.wait_for("editing");
    let author = Author { desk: &desk, screen: &screen, editor };
    let saved = || {
        let before = std::fs::read(desk.path("game/world.karst")).ok();
        author.keys("ctrl+s");
        crate::baking::wait_for(|| std::fs::read(desk.path("game/world.karst")).ok() != before);
        let state = &desk.stats("run game --ticks 1")["state"];
        ["count", "box"].map(|key| state[key].as_f64().unwrap())
    };
    author.keys("b");
    let corners = [[200, 150], [400, 150], [400, 300], [200, 300], [200, 150]];
    corners.windows(2).for_each(|side| author.drag([side[0], side[1]]));
    let [ring, area] = saved();
    assert!(ring > 20.0 && ring < area);
    author.keys("3");
    author.drag([[300, 220]; 2]);
    assert_eq!(saved(), [area; 2]);
    author.keys("ctrl+z");
    assert_eq!(saved(), [ring, area]);
    author.keys("2");
    author.drag([corners[0], corners[2]]);
    assert_eq!(saved(), [area; 2]);
}

#[test]
fn blocks_are_brushed_boxed_and_undone_and_the_game_then_has_them() {
    let desk = Desk::with(
        "return { start = function(state)
            blocks.generate { recipe = 'land.toml', view_distance_m = 40 }
            state.laid = 0
            for x = -20, 20 do for z = -20, 20 do
                state.laid += if blocks.is_solid(position(x, 0, z)) then 1 else 0
            end end
        end }",
    );
    desk.write("game/land.toml", "blocks.stone = {}\nsteps.height = 0\nlayers.blocks = [{ below = { depth = 0 } }, { block = 'stone' }]");
    desk.write("game/karst.toml", "format = 1\nrender = { shadows = false, ssao = false, bloom = false }");
    let screen = Screen::of_size("800x600x24");
    let editor = Playing::start(&desk, &screen, "edit game --size 800x600 --camera 0,14,0,0,-80");
    editor.wait_for("editing");
    let author = Author { desk: &desk, screen: &screen, editor };
    let saved = || {
        let before = std::fs::read(desk.path("game/world.karst")).ok();
        author.keys("ctrl+s");
        crate::baking::wait_for(|| std::fs::read(desk.path("game/world.karst")).ok() != before);
        desk.stats("run game --ticks 1")["state"]["laid"].as_f64().unwrap()
    };
    author.keys("b");
    author.drag([[250, 150], [450, 150]]);
    let line = saved();
    assert!((4.0..20.0).contains(&line), "{line}");
    author.keys("2");
    author.drag([[250, 250], [450, 350]]);
    assert!(saved() > 3.0 * line);
    author.keys("ctrl+z");
    assert_eq!(saved(), line);
}
