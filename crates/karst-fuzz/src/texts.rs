//! What people write: settings, inputs, scenes, recipes, translations and scripts.

use std::sync::Arc;

use glam::IVec3;
use karst_assets::{TRANSLATIONS_FILE, Translations, decode_text};
use karst_game::{Inputs, Playback, Settings};
use karst_world::blocks::{Blocks, Source};
use karst_world::generator::{Generator, Recipe, SideView};

use crate::Reader;
use crate::editor::scene::Scene;
use crate::seeds::{ending, fitting, game};

pub const READERS: &[Reader] = &[
    Reader {
        name: "settings",
        seeds: || ending(&["/karst.toml"]),
        read: |own| Settings::parse(&decode_text(own)).map(|own| own.bindings_by_player()).is_ok(),
    },
    Reader { name: "input", seeds: || ending(&["/recording.txt", "/replay.txt", "/win.txt"]), read: input },
    Reader { name: "scene", seeds: || tomls_in(&["/scenes/"]), read: scene },
    Reader { name: "recipe", seeds: || tomls_in(&["/presets/", "/recipes/", "/planets/"]), read: recipe },
    Reader {
        name: "translations",
        seeds: || ending(&[TRANSLATIONS_FILE]),
        read: |own| Translations::load(&game(&[(TRANSLATIONS_FILE, own)])).map(|own| own.faults()).is_ok(),
    },
    Reader { name: "script", seeds: || ending(&[".luau"]), read: script },
];

fn tomls_in(folders: &[&str]) -> Vec<Vec<u8>> {
    fitting(|path| path.ends_with(".toml") && folders.iter().any(|own| path.contains(own)))
}

fn input(bytes: &[u8]) -> bool {
    let Ok(mut playback) = Playback::parse(&decode_text(bytes)) else { return false };
    let mut inputs: Inputs = playback.first_players().iter().map(|id| (*id, Default::default())).collect();
    [0, 1, playback.end().max(1)].into_iter().for_each(|tick| playback.play(tick, &mut inputs));
    true
}

fn scene(bytes: &[u8]) -> bool {
    let text = decode_text(bytes);
    Scene::parse(&text).map(|own| assert_eq!(own.text(), text, "the editor would lose some")).is_ok()
}

fn recipe(bytes: &[u8]) -> bool {
    let Ok(recipe) = Recipe::parse(&decode_text(bytes)) else { return false };
    let (generator, along) = (Generator { recipe: Arc::new(recipe), seed: 1 }, [0.0, 77.5, -1e9]);
    if let Some(blocks) = &generator.recipe.blocks {
        let stamps = vec![None; blocks.structures.len()];
        let source = Arc::new(Source::new("a", generator, stamps));
        Blocks { source, layers: Default::default() }.chunk(IVec3::ZERO);
    } else if generator.recipe.is_side_view() {
        let view = SideView { generator, around_m: Some(1_024.0) };
        view.generator.recipe.layers.iter().for_each(|layer| _ = view.rules(layer, &along, &along));
    } else {
        assert!(generator.samples(&along, &along).heights_m.iter().all(|own| own.is_finite()));
    }
    true
}

/// Luau compiles it. These are what Karst itself reads of a script.
fn script(bytes: &[u8]) -> bool {
    let text = decode_text(bytes);
    _ = (karst_script::module_writes(&text), karst_script::named_files(&text, "a/b.luau"));
    assert_eq!(karst_script::order_loops(&text).lines().count(), text.lines().count(), "lines have moved");
    true
}
