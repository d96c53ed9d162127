//! `karst bench editor`: what picking, dragging and the panels add to the same view in the game.

use glam::{DVec3, Vec2};
use karst_app::{BenchOptions, Device, Event, Play, PlayOptions, Show, Subject, bench_show};
use karst_assets::scenes::MAIN_SCENE;
use karst_assets::{Files, MAIN_SCRIPT};
use karst_core::Result;
use karst_core::view::{Camera, Look};
use karst_game::Settings;
use karst_game::output::write_file;
use serde_json::{Value, json};

use crate::shell::Shell;

const GAME: &str = r#"return { start = function() terrain.generate { preset = "flat" } end }"#;
const SPACING_M: f64 = 3.0;
/// One click, drag and release.
const GESTURE_FRAMES: u64 = 30;

pub fn bench(objects: u32, settings: &Settings, options: &BenchOptions) -> Result<Value> {
    let folder = tempfile::tempdir()
        .map_err(|error| karst_core::Error::new(format!("no scratch folder can be made: {error}")))?;
    let side = f64::from(objects).sqrt().ceil() as u32;
    let place = |index: u32| {
        [index % side, index / side].map(|own| (f64::from(own) - f64::from(side / 2)) * SPACING_M)
    };
    let object = |index| {
        format!(
            "[objects.box-{index}]\nshape = \"box\"\nat = [{}, 0.5, {}]\n",
            place(index)[0],
            place(index)[1]
        )
    };
    write_file(&folder.path().join(MAIN_SCRIPT), GAME.as_bytes())?;
    write_file(&folder.path().join(MAIN_SCENE), (0..objects).map(object).collect::<String>().as_bytes())?;
    let subject = Subject { name: "bench".to_owned(), files: Files::game(folder.path())?, model: None };
    let rotation = Look { yaw_deg: 0.0, pitch_deg: -25.0 }.rotation().as_quat();
    let camera = Camera { position: DVec3::new(0.0, 15.0, 30.0), rotation, ..Camera::default() };

    let mut shell =
        Shell::new(Play::new(&subject, settings, PlayOptions::default())?, settings, Some(camera));
    shell.open().and_then(|()| shell.start())?;
    let (mut moved, mut area) = (0, egui::Rect::ZERO);
    let editor = bench_show(settings, options, shell, |shell, frame| {
        let editor = shell.editor.as_mut().expect("it was opened");
        let (step, target) = (
            frame % GESTURE_FRAMES,
            DVec3::new(((frame / GESTURE_FRAMES % 8) as f64 - 4.0) * SPACING_M, 0.9, 0.0),
        );
        let pixel = editor
            .shop
            .eye
            .lens()
            .project(target)
            .map_or(Vec2::ZERO, |own| Vec2::new(own.x, own.y + step.saturating_sub(2) as f32));
        editor.hear(&Event::Pointer(Some(pixel * editor.input.scale)));
        if step == 2 || step == GESTURE_FRAMES - 1 {
            editor.hear(&Event::Control(Device::Desk, "MouseLeft", (step == 2).into()));
            moved += u64::from(step > 2 && editor.shop.active.is_some() && !editor.shop.document.is_saved());
        }
        area = editor.shop.eye.area * editor.input.scale;
        shell.tick()
    })?;

    let mut play = Play::new(&subject, settings, PlayOptions::default())?;
    play.fixed_camera = Some(camera);
    play.start()?;
    let same_view = BenchOptions {
        size: Some([area.width() as u32, area.height() as u32]),
        screenshot: None,
        ..options.clone()
    };
    let game = bench_show(settings, &same_view, play, |play, _| play.tick())?;
    let ratio = editor["engine_cpu_ms"]
        .as_f64()
        .zip(game["engine_cpu_ms"].as_f64())
        .map(|(editor, game)| editor / game);
    Ok(json!({ "editor": editor, "game": game, "drags": moved, "engine_cpu_ratio": ratio }))
}
