//! `karst check`: finds faults in a game without running it.

use std::collections::BTreeSet;
use std::process::Command;

use karst_app::Subject;
use karst_assets::level::Level;
use karst_assets::scenes::{MAX_SCENE_BYTES, SceneFile};
use karst_assets::tiled::is_tiled_map;
use karst_assets::{Files, Gallery, MAX_SCRIPT_BYTES};
use karst_core::{Error, Result};
use karst_game::Settings;
use karst_game::settings::SETTINGS_FILE;
use karst_world::WORLD_FILE;

use super::opening::{is_sheet, open};

/// Prints each finding, and returns a summary. Warnings do not fail it.
pub fn check(Subject { files, model, .. }: &Subject) -> Result<String> {
    let mut findings = Findings::default();
    let counted = match model {
        Some(path) if is_tiled_map(files, path) => {
            format!("layers: {}", Gallery::new(files).map(path)?.layer_count)
        }
        Some(path) => format!("rooms: {}", findings.add_level(Level::load(files, path)?)),
        None => format!("scripts: {}", findings.add_game(files)?),
    };
    let Findings { errors, warnings } = findings;
    warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    errors.iter().for_each(|error| eprintln!("error: {error}"));
    let summary = format!("{counted}, errors: {}, warnings: {}", errors.len(), warnings.len());
    if errors.is_empty() {
        Ok(summary + "\n")
    } else {
        Err(Error::new(summary).in_file(files.display(model.as_deref().unwrap_or_default())))
    }
}

#[derive(Default)]
struct Findings {
    errors: Vec<String>,
    warnings: Vec<String>,
}

impl Findings {
    /// Returns the number of its rooms.
    fn add_level(&mut self, level: Level) -> usize {
        self.errors.extend(level.faults.iter().map(Error::to_string));
        self.warnings.extend(level.warnings.iter().map(Error::to_string));
        level.outline.room_count()
    }

    /// Returns the number of its scripts.
    fn add_game(&mut self, files: &Files) -> Result<usize> {
        let all = files.all()?;
        for path in all
            .iter()
            .filter(|path| [".glb", ".gltf"].iter().any(|ending| path.to_lowercase().ends_with(ending)))
        {
            match Level::load_if_marked(files, path) {
                Ok(level) => level.into_iter().for_each(|level| _ = self.add_level(level)),
                Err(error) => self.errors.push(error.to_string()),
            }
        }
        let Self { errors, warnings } = self;
        let mut gallery = Gallery::new(files);
        errors.extend(
            all.iter()
                .filter(|path| is_tiled_map(files, path))
                .filter_map(|path| Some(gallery.map(path).err()?.to_string())),
        );
        let faults =
            karst_assets::Translations::load(files).map_or_else(|error| vec![error], |own| own.faults());
        errors.extend(
            faults
                .into_iter()
                .map(|error| error.in_file(files.display(karst_assets::TRANSLATIONS_FILE)).to_string()),
        );
        errors.extend(Settings::of_game(files).err().map(|error| error.to_string()));
        if let Some(path) = files.place_for(WORLD_FILE).ok().filter(|path| path.exists()) {
            let faults = karst_world::store::check(&path)
                .map_or_else(|error| vec![error.cause], |findings| findings.faults);
            errors.extend(faults.iter().map(|fault| format!("{}: {fault}", files.display(WORLD_FILE))));
        }
        // A sheet that no plain string names may be named by one that is put together.
        let mut needed: BTreeSet<String> = all.iter().filter(|own| is_sheet(files, own)).cloned().collect();
        for path in files.below("scenes").iter().filter(|path| path.ends_with(".toml")) {
            let scene = files.read_text(path, MAX_SCENE_BYTES).and_then(|text| SceneFile::parse(&text));
            let scene = scene
                .map_err(|error| errors.push(error.in_file(files.display(path)).to_string()))
                .unwrap_or_default();
            for entry in scene.entries() {
                for named in entry.named_files() {
                    match files.find(&named) {
                        Ok(found) => _ = needed.insert(found),
                        Err(error) => {
                            let error = Error::new(format!("`{}`: `{named}`: {error}", entry.id));
                            errors.push(error.at_line(entry.line).in_file(files.display(path)).to_string());
                        }
                    }
                }
            }
        }
        let scripts: Vec<String> =
            all.into_iter().filter(|path| path.ends_with(".luau") && !path.ends_with(".d.luau")).collect();
        for path in &scripts {
            let source = files.read_text(path, MAX_SCRIPT_BYTES)?;
            let placed = |error: Error, line: usize| {
                Error { file: Some(files.display(path)), line: Some(line), ..error }.to_string()
            };
            for (line, named) in karst_script::named_files(&source, path) {
                let recipe = (named.ends_with(".toml")
                    && named != SETTINGS_FILE
                    && !named.starts_with("scenes/")
                    && files.exists(&named))
                .then(|| karst_game::check_recipe(files, &named));
                errors.extend(recipe.and_then(Result::err).map(|error| error.to_string()));
                match files.find(&named) {
                    Ok(found) => _ = needed.insert(found),
                    Err(error) => errors.push(placed(error.within(format_args!("`{named}`")), line)),
                }
            }
            for (line, node) in karst_script::stray_jumps(&source) {
                let warning = Error::new(format!("this conversation has no node `{node}` to jump to"));
                warnings.push(placed(warning.remedy("add it, or correct the name"), line));
            }
            for (line, name) in karst_script::module_writes(&source)
                .into_iter()
                .filter(|_| !karst_assets::is_author_s_own(path))
            {
                let warning = Error::new(format!(
                    "a function changes the module's variable `{name}`, which no save, reload or rewind keeps"
                ));
                warnings.push(placed(warning.remedy("keep it in `state`, unless it is only a cache"), line));
            }
        }
        let faults = needed.iter().filter_map(|path| open(files, path, &Default::default()).err());
        errors.extend(faults.map(|error| error.to_string()));
        for finding in analyse(files)? {
            match finding.strip_prefix("warning: ") {
                Some(warning) => warnings.push(warning.to_owned()),
                None => errors.push(finding),
            }
        }
        Ok(scripts.len())
    }
}

/// The type checker's findings.
fn analyse(files: &Files) -> Result<Vec<String>> {
    let analyzer = super::companion("karst-analyze");
    let folder = Some(files.display("")).filter(|folder| !folder.is_empty()).unwrap_or(".".to_owned());
    let output = Command::new(&analyzer)
        .arg("--api-of")
        .arg(std::env::current_exe().unwrap_or_default())
        .args(["--", &folder])
        .output()
        .ok()
        .filter(|output| matches!(output.status.code(), Some(0 | 1)));
    let error = || {
        Error::new("it could not be run")
            .in_file(analyzer.display())
            .remedy("keep `karst` and `karst-analyze` in one folder")
    };
    let output = output.ok_or_else(error)?;
    let mut findings: Vec<String> = Vec::new();
    for line in String::from_utf8_lossy(&output.stderr).lines() {
        // A finding's later lines are indented.
        match findings.last_mut() {
            Some(last) if line.starts_with(' ') => last.extend(["\n", line]),
            _ => findings.push(line.to_owned()),
        }
    }
    Ok(findings)
}
