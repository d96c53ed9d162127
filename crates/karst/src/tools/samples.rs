//! The games that are built in, and `karst new`, which copies one.

use std::path::Path;

use include_dir::{Dir, include_dir};
use karst_core::{Error, Result};
use karst_game::output::write_file;

pub const NAMES: [&str; 7] = ["starter", "burrow", "hopper", "orbit", "playground", "towers", "valley"];
static GAMES: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../games");

/// For the Luau language server, in Visual Studio Code and elsewhere.
const EDITOR_FILES: [(&str, &str); 4] = [
    (".luaurc", "{\n  \"languageMode\": \"strict\"\n}\n"),
    (".vscode/extensions.json", "{\n  \"recommendations\": [\"JohnnyMorganz.luau-lsp\"]\n}\n"),
    (
        ".vscode/settings.json",
        r#"{
  "luau-lsp.platform.type": "standard",
  "luau-lsp.sourcemap.enabled": false,
  "luau-lsp.types.definitionFiles": { "@karst": "karst.d.luau" }
}
"#,
    ),
    (".gitignore", "*.actual.png\n"),
];

pub fn files(name: &str) -> Vec<(String, &'static [u8])> {
    fn below(folder: &'static Dir) -> Vec<&'static include_dir::File<'static>> {
        folder.files().chain(folder.dirs().flat_map(below)).collect()
    }
    let path =
        |file: &include_dir::File| file.path().to_string_lossy().replace('\\', "/").split_off(name.len() + 1);
    let all = GAMES.get_dir(name).into_iter().flat_map(below).map(|file| (path(file), file.contents()));
    // Editing a sample leaves a journal in it.
    all.filter(|(path, _)| !path.starts_with(karst_game::joint_save::WORK_FOLDER)).collect()
}

/// Returns what to tell the user.
pub fn copy(name: &str, folder: &Path) -> Result<String> {
    let definitions = karst_script::definitions();
    let extras = EDITOR_FILES.into_iter().chain([("karst.d.luau", definitions.as_str())]);
    let all: Vec<(String, &[u8])> =
        extras.map(|(path, text)| (path.to_owned(), text.as_bytes())).chain(files(name)).collect();
    let has_work = folder.read_dir().is_ok_and(|entries| {
        entries.flatten().any(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."))
    });
    if has_work || folder.is_file() {
        return Err(Error::new("there is something here already")
            .in_file(folder.display())
            .remedy("name a folder that is empty, or not there yet"));
    }
    // A hidden file that is there already is the user's own.
    all.iter()
        .filter(|(path, _)| !folder.join(path).exists())
        .try_for_each(|(path, bytes)| write_file(&folder.join(path), bytes))?;
    let (name, script) = (folder.display().to_string(), folder.join("main.luau"));
    let is_plain = name.chars().all(|own| own.is_alphanumeric() || "/\\._-:".contains(own));
    let word = match (is_plain, cfg!(windows)) {
        (true, _) => name.clone(),
        (_, true) => format!("\"{name}\""),
        _ => format!("'{}'", name.replace('\'', "'\\''")),
    };
    Ok(format!(
        "Made {name}. Play it with `karst run {word}`, and edit {} while it runs.\n",
        script.display()
    ))
}
