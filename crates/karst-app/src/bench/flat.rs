//! Games as workloads: any game, and those of the 2D peers in `bench/`.

use karst_assets::{Files, MAIN_SCRIPT};
use karst_core::Result;
use karst_game::Settings;
use serde_json::Value;

use super::{BenchOptions, Driven, Workload, measure};
use crate::run::DEFAULT_PICTURE;
use crate::{Play, PlayOptions, Show, Subject};

const FRAMES: u64 = 100;
const GAME_FRAMES: u64 = 600;
const SIDE: u32 = 16;
const MAP_SIDE: u32 = 1_024;
const KINDS: u32 = 16;

struct Game<F>(Driven<Play, F>);

impl<F: FnMut(&mut Play, u64) -> Result<()>> Workload for Game<F> {
    fn show(&mut self) -> &mut dyn Show {
        self.0.show()
    }

    fn advance(&mut self, index: u64, frame: &mut karst_core::frame::FrameData) -> Result<()> {
        self.0.advance(index, frame)
    }

    fn worker_time(&self) -> std::time::Duration {
        self.0.0.workers.cpu_time()
    }
}

fn png(width: u32, height: u32, pixel: impl Fn(u32, u32) -> [u8; 4]) -> Vec<u8> {
    crate::png_bytes(
        width,
        &(0..width * height).map(|index| pixel(index % width, index / width)).collect::<Vec<_>>(),
    )
}

/// The script ends by returning a function, which is given the picture's size and `count`.
fn play(
    script: &str,
    count: u32,
    art: impl FnOnce() -> Vec<(&'static str, Vec<u8>)>,
    settings: &Settings,
    options: &BenchOptions,
) -> Result<Value> {
    let [width, height] = options.size.unwrap_or(DEFAULT_PICTURE);
    measure(settings, options, FRAMES, || {
        let mut entries = art();
        entries
            .push((MAIN_SCRIPT, format!("{}({width}, {height}, {count})", script.trim_end()).into_bytes()));
        let subject = Subject {
            name: "bench".to_owned(),
            files: Files::embedded("bench", Vec::new()).with(&entries),
            model: None,
        };
        let mut play = Play::new(&subject, settings, PlayOptions::default())?;
        play.start()?;
        Ok(Game(Driven(play, |play: &mut Play, index| if index > 0 { play.tick() } else { Ok(()) })))
    })
}

/// Plays a game, with one frame for each tick, until it quits or its frames are done.
pub fn bench_game(
    subject: &Subject,
    settings: &Settings,
    input: Option<&std::path::Path>,
    options: &BenchOptions,
) -> Result<Value> {
    let playback = input.map(crate::run::read_playback).transpose()?.unwrap_or_default();
    measure(settings, options, GAME_FRAMES, || {
        let mut play = Play::new(subject, settings, PlayOptions { playback, ..PlayOptions::default() })?;
        play.start().map(|()| Game(Driven(play, |play: &mut Play, _| play.tick())))
    })
}

pub fn bench_sprites(count: u32, settings: &Settings, options: &BenchOptions) -> Result<Value> {
    let texel = |x: u32, y: u32| {
        let alpha = ((8.0 - (x as f32 - 7.5).hypot(y as f32 - 7.5)) / 4.0).clamp(0.0, 1.0);
        [x as u8 * 17, y as u8 * 17, 160, (alpha * 255.0) as u8]
    };
    play(
        include_str!("sprites.luau"),
        count,
        || vec![("ball.png", png(SIDE, SIDE, texel))],
        settings,
        options,
    )
}

pub fn bench_tiles(settings: &Settings, options: &BenchOptions) -> Result<Value> {
    let texel = |x: u32, y: u32| {
        let (value, hue) = (
            if (x % SIDE / 4 + y / 4).is_multiple_of(2) { 0.9 } else { 0.7 },
            6.0 * (x / SIDE) as f32 / KINDS as f32,
        );
        let [red, green, blue] = [5.0, 3.0, 1.0]
            .map(|start: f32| (start + hue) % 6.0)
            .map(|own| value * (1.0 - 0.6 * own.min(4.0 - own).clamp(0.0, 1.0)));
        [red, green, blue, 1.0].map(|own| (own * 255.0).round() as u8)
    };
    let art = || {
        // Park-Miller, in rows from the bottom, as the peer has them.
        let randoms = std::iter::successors(Some(48_271u64), |last| Some(last * 48_271 % 2_147_483_647));
        let jitters: Vec<u8> = randoms
            .take((MAP_SIDE * MAP_SIDE) as usize)
            .map(|own| (((own as f64 / 2_147_483_647.0 * 2.0 - 1.0) as f32).abs() * 3.0) as u8)
            .collect();
        let kind =
            |x: u32, y: u32| (x / 32 + y / 32 * 3 + u32::from(jitters[(y * MAP_SIDE + x) as usize])) % KINDS;
        let map = png(MAP_SIDE, MAP_SIDE, |x, y| [0, 0, kind(x, MAP_SIDE - 1 - y) as u8, 255]);
        vec![("tiles.png", png(SIDE * KINDS, SIDE, texel)), ("map.png", map)]
    };
    play(include_str!("tiles.luau"), KINDS, art, settings, options)
}
