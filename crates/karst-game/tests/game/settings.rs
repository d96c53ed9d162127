use fastrand::Rng;
use karst_game::Settings;
use karst_game::settings::keys;

use crate::support::cases;

const EVERYTHING: &str = r#"format = 1
seed = 5
threads = 3
players.local = 4
rewind = { history_s = 90, memory_mb = 64 }
sound.volume = 0.5
ui = { scale = 1.5, menu = false }
physics.show = true
look = { speed = 2.5, inverted = true }
[window]
size = "800x600"
fullscreen = true
title = "1984"
vsync = false
[render]
backend = "gl"
path = "forward"
shadowed_lights = 1
probes = 3
probe_size = 40
ssao = true
bloom = true
dof = true
tonemapper = "aces"
inspect = "normal"
quality = "low"
view_distance_m = 4000
shadows = false
shadow_size = 512
anisotropy = 2
fog = false
water = false
fxaa = false
culling = false
occlusion = false
merge = false
[memory]
log_mb = 5
budget_mb = 300
arena_kb = 64
[net]
password = "a"
identity = "b"
relay = "c"
max_players = 3
range_m = 40
lag_limit_ms = 50
autosave_s = 6
delay_ms = 70
jitter_ms = 8
loss = 0.5
graph = true
[log]
level = "debug"
to = "both"
append = true
[input]
jump = ["J", "-PadEast"]
"#;

#[test]
fn the_file_and_the_flag_set_every_key_alike() {
    let table = toml::Value::Table(EVERYTHING.parse().unwrap());
    let mut flagged = Settings::default();
    for key in keys()
        .filter(|key| !["log.folder", "memory.log", "net.search", "render.engine_shaders"].contains(key))
        .chain(["input.jump"])
    {
        let value = key.split('.').fold(&table, |table, name| &table[name]);
        let before = flagged.clone();
        flagged.override_with(key, &value.as_str().map_or(value.to_string(), str::to_owned)).unwrap();
        assert_ne!(flagged, before, "{key}");
    }
    assert_eq!(Settings::parse(EVERYTHING).unwrap(), flagged);
}

#[test]
fn the_manual_names_every_key() {
    let manual = include_str!("../../../../docs/settings.md");
    keys().for_each(|key| assert!(manual.contains(&format!("`{key}`")), "{key}"));
}

#[test]
fn mistakes_name_their_line_and_what_was_meant() {
    for (text, expected) in [
        ("[window]\nvsinc = true", "did you mean `window.vsync`"),
        ("\nfullscreen = true", "did you mean `window.fullscreen`"),
        ("[render]\nbackend = 'vulcan'", "did you mean `vulkan`"),
        ("[input]\njump = ['Spcae']", "did you mean `Space`"),
        ("\nthreads = 0", "from 1 to 256"),
        ("[window]\nsize = [0, 10]", "not a size"),
        ("[window]\ntitle = ", "`key = value`"),
        ("[log]\nfolder = '/etc'", "only the player"),
        ("[input]\nlag_ticks = 'Space'", "sends this action itself"),
        ("[a]\n'$__toml_private_datetime' = '1979-05-27'", "setting"),
        ("novel = 1\nformat = 2", "newer Karst"),
    ] {
        let error = Settings::parse(text).unwrap_err();
        assert!(error.line == Some(2) && error.to_string().contains(expected), "{text}: {error}");
    }
}

#[test]
fn a_damaged_file_is_read_or_refused_with_its_line() {
    for seed in 0..cases(500) {
        let (mut random, mut bytes) = (Rng::with_seed(seed), EVERYTHING.as_bytes().to_vec());
        let place = random.usize(..bytes.len());
        bytes
            .splice(place..(place + random.usize(..9)).min(bytes.len()), random.choice(*b"[]=\".\n{}-9\xff"));
        if let Err(error) = Settings::parse(&String::from_utf8_lossy(&bytes)) {
            assert!(error.line.is_some() && error.remedy.is_some(), "seed {seed}: {error}");
        }
    }
}
