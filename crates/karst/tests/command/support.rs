use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;

pub const WALKER: &str = r#"local game = {}
function game.start(state)
	terrain.generate { preset = "valley", seed = 7 }
	state.player = world.spawn { name = "player", at = position(0, terrain.height(0, 0) + 2, 0), shape = "capsule", character = true }
	state.jumps = 0
	camera.follow(state.player)
end
function game.tick(state, dt)
	state.player:walk(camera.heading(input.axis("right"), input.axis("forward")) * 5)
	if input.pressed("jump") and state.player:jump(6) then
		state.jumps += 1
	end
end
function game.draw(state)
	ui.label(`Jumps: {state.jumps}`)
end
return game
"#;

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// A scratch folder in which commands run. It holds a game named `game`.
pub struct Desk(tempfile::TempDir);

impl Desk {
    pub fn with(script: &str) -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        desk.write("game/main.luau", script);
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn command(&self, words: &str) -> Command {
        self.command_of(Path::new(env!("CARGO_BIN_EXE_karst")), words)
    }

    pub fn command_of(&self, program: &Path, words: &str) -> Command {
        let mut command = Command::new(program);
        command.env("XDG_CONFIG_HOME", self.0.path()).env("XDG_STATE_HOME", self.0.path());
        command.args(words.split_whitespace()).current_dir(self.0.path());
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env("XDG_RUNTIME_DIR", self.0.path());
        command.env("XDG_DATA_HOME", self.0.path()).env("XDG_CACHE_HOME", self.0.path());
        command
    }

    /// Returns standard output and standard error.
    pub fn run(&self, words: &str) -> (String, String) {
        texts(self.command(words).output().unwrap(), 0)
    }

    pub fn stats(&self, words: &str) -> Value {
        self.run(&format!("{words} --headless --stats stats.json"));
        serde_json::from_str(&self.read("stats.json")).unwrap()
    }

    pub fn picture(&self, words: &str) -> image::RgbImage {
        self.run(&format!(
            "{words} --headless --size 160x90 --set render.shadow_size=512 --screenshot picture.png"
        ));
        image::open(self.path("picture.png")).unwrap().into_rgb8()
    }
}

pub fn texts(output: Output, status: i32) -> (String, String) {
    let [out, error] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(output.status.code(), Some(status), "{error}");
    (out, error)
}

/// The share of pixels that differ by more than 16 of 255.
pub fn difference(a: &image::RgbImage, b: &image::RgbImage) -> f64 {
    let differs = |(a, b): &(&image::Rgb<u8>, &image::Rgb<u8>)| {
        (0..3).any(|channel| a[channel].abs_diff(b[channel]) > 16)
    };
    a.pixels().zip(b.pixels()).filter(differs).count() as f64 / f64::from(a.width() * a.height())
}
