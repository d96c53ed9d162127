//! Which of a game's files go to players, and the faults that only an export looks for.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use karst_assets::level::Level;
use karst_assets::scenes::{Entry, MAX_SCENE_BYTES, SceneFile};
use karst_assets::tiled::is_tiled_map;
use karst_assets::{Files, Gallery, MAX_SCRIPT_BYTES, Stamps, is_author_s_own};
use karst_core::{Error, Result};
use karst_world::WORLD_FILE;

use super::prepare::{Piece, Preparer};
use crate::tools::opening::{is_sheet, kind_of, open};

/// The kinds that a game can read. Any other goes only if one of these names it.
const KINDS: &str = "luau toml csv wgsl json glb gltf fbx obj mtl vox bsp pk3 shader bake png jpg jpeg tga bmp webp \
    tmx tmj tsx tsj tx tj wav ogg mp3 flac ttf otf";
/// The author's own notices, at the top of the folder, go beside the program.
const NOTICES: [&str; 4] = ["licence", "license", "credits", "copying"];

pub struct Contents {
    pub files: BTreeSet<String>,
    pub prepared: BTreeMap<u128, Piece>,
    /// By their names there. A world is one, since SQLite needs a file of its own.
    pub beside: Vec<(String, PathBuf)>,
}

impl Contents {
    pub fn of(files: &Files, has_plain_textures: bool) -> Result<Self> {
        let all: Vec<String> = files.all()?.into_iter().filter(|path| !is_author_s_own(path)).collect();
        let is_beside = |path: &&String| {
            *path == WORLD_FILE
                || (!path.contains('/') && NOTICES.iter().any(|own| path.to_lowercase().starts_with(own)))
        };
        let is_known = |path: &&String| KINDS.split_whitespace().any(|own| own == kind_of(path));
        let beside = all
            .iter()
            .filter(is_beside)
            .filter(|path| !is_known(path))
            .map(|path| Ok((path.clone(), files.place_for(path)?)));
        let (beside, mut preparer) = (beside.collect::<Result<_>>()?, Preparer::new(has_plain_textures)?);
        let (mut shipped, mut needed, mut faults) = (BTreeSet::new(), BTreeSet::new(), Vec::new());
        for path in all.iter().filter(is_known) {
            shipped.insert(path.clone());
            let stamps = Stamps::default();
            let named =
                read(files, &stamps, path, &mut preparer).map_err(|own| faults.push(own)).unwrap_or_default();
            let miscased =
                stamps.miscased().into_keys().filter(|own| named.iter().all(|(_, other)| other != own));
            let asked = stamps.paths().into_iter().chain(miscased).map(|own| (None, own));
            for (line, asked) in named.iter().cloned().chain(asked).collect::<BTreeSet<_>>() {
                let placed = |error: Error| Error { file: Some(files.display(path)), line, ..error };
                match files
                    .find(&asked)
                    .map_err(|error| error.within(format_args!("`{asked}`")))
                    .and_then(|found| as_written(&asked, found, line.is_some()))
                {
                    Ok(found) => _ = needed.insert(found),
                    Err(error) => faults.push(placed(error)),
                }
            }
        }
        faults.iter().for_each(|fault| eprintln!("error: {fault}"));
        if !faults.is_empty() {
            return Err(Error::new(format!("it was not exported; errors: {}", faults.len()))
                .in_file(files.display("")));
        }
        // Those that are needed have been opened. The rest may be unused, or have their paths put together.
        let unopened = shipped.difference(&needed);
        for fault in unopened.filter_map(|path| open(files, path, &Stamps::default()).err()) {
            eprintln!("warning: {fault}");
        }
        shipped.append(&mut needed);
        shipped.remove(WORLD_FILE);
        Ok(Self { files: shipped, prepared: preparer.pieces, beside })
    }
}

/// Of a path that Karst has guessed at, such as a model's texture, only the last part is the author's.
fn as_written(asked: &str, found: String, is_whole: bool) -> Result<String> {
    let pairs = asked.rsplit(['/', '\\']).zip(found.rsplit('/')).take(if is_whole { usize::MAX } else { 1 });
    if pairs.into_iter().any(|(own, other)| own != other && own.to_lowercase() == other.to_lowercase()) {
        return Err(Error::new(format!("`{asked}` is in another letter case than the file `{found}`"))
            .remedy("make them the same"));
    }
    Ok(found)
}

/// Loads a file, so that those which it needs are asked for. Returns those that it only names, with their lines.
fn read(
    files: &Files,
    stamps: &Stamps,
    path: &str,
    preparer: &mut Preparer,
) -> Result<Vec<(Option<usize>, String)>> {
    let kind = kind_of(path);
    if kind == "luau" {
        let named = karst_script::named_files(&files.read_text(path, MAX_SCRIPT_BYTES)?, path);
        return Ok(named.into_iter().map(|(line, own)| (Some(line), own)).collect());
    } else if kind == "toml" && path.starts_with("scenes/") {
        let scene = SceneFile::parse(&files.read_text(path, MAX_SCENE_BYTES)?)?;
        let named = |entry: &Entry| {
            let line = Some(entry.line);
            entry.named_files().into_iter().map(move |own| (line, own))
        };
        return Ok(scene.entries().flat_map(named).collect());
    } else if karst_assets::is_model(path) {
        let model = karst_assets::load_model(&files.noting(stamps), path)?.model;
        // A level is cut into pieces of its own as it loads.
        let is_level = kind.starts_with("gl") && Level::load_if_marked(files, path)?.is_some();
        preparer.add(&model, is_level)?;
    } else if is_tiled_map(files, path) {
        Gallery::noting(files, stamps.clone()).map(path)?;
    } else if is_sheet(files, path) {
        open(files, path, stamps)?;
    }
    Ok(Vec::new())
}
