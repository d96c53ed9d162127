//! Where valid inputs come from, and how a reader is given bytes as a file.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use karst_assets::Files;

/// A fuzzer gets further with small inputs.
const MOST_BYTES: u64 = 48 << 10;
const MOST_FILES: usize = 40;
/// Between the files of an input that has several.
pub const DIVIDER: &[u8] = b"\n--8<--\n";

pub const STORED: &str = "crates/karst/tests/stored/1";

pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

pub fn file(path: &str) -> Vec<u8> {
    std::fs::read(repository(path)).expect(path)
}

fn below(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten().map(|own| own.path());
    entries.flat_map(|own| if own.is_dir() { below(&own) } else { vec![own] }).collect()
}

/// The smallest files of the project's, and of the corpus, whose paths fit.
pub fn paths(fits: impl Fn(&str) -> bool) -> Vec<PathBuf> {
    let corpus = std::env::var_os("KARST_CORPUS").map(PathBuf::from);
    let folders = ["games", "crates"].map(repository).into_iter().chain(corpus);
    let mut all: Vec<(u64, PathBuf)> = folders
        .flat_map(|own| below(&own))
        .filter(|own| fits(&own.to_string_lossy().replace('\\', "/")))
        .filter_map(|own| Some((own.metadata().ok()?.len(), own)))
        .filter(|(bytes, _)| *bytes <= MOST_BYTES)
        .collect();
    all.sort();
    all.into_iter().take(MOST_FILES).map(|own| own.1).collect()
}

pub fn fitting(fits: impl Fn(&str) -> bool) -> Vec<Vec<u8>> {
    paths(fits).iter().flat_map(std::fs::read).collect()
}

pub fn ending(endings: &[&str]) -> Vec<Vec<u8>> {
    fitting(|path| endings.iter().any(|own| path.ends_with(own)))
}

/// Those that it lacks are empty.
pub fn divided<const COUNT: usize>(mut bytes: &[u8]) -> [&[u8]; COUNT] {
    std::array::from_fn(|_| {
        let end = bytes.windows(DIVIDER.len()).position(|own| own == DIVIDER);
        let (own, rest) = end.map_or((bytes, &[][..]), |end| (&bytes[..end], &bytes[end + DIVIDER.len()..]));
        bytes = rest;
        own
    })
}

/// These files, with one small picture for them to name.
pub fn game(entries: &[(&str, &[u8])]) -> Files {
    const ROCK: &[u8] = include_bytes!("../../karst/tests/stored/1/game/assets/rock.png");
    let files = Files::embedded("game", vec![("rock.png".to_owned(), ROCK)]);
    entries.iter().fold(files, |files, (path, bytes)| files.and(path, bytes.to_vec()))
}

/// For readers that need a real file. Each name has a folder to itself.
pub fn on_disk(name: &str, bytes: &[u8]) -> PathBuf {
    static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| tempfile::tempdir().expect("a folder").keep());
    let folder = FOLDER.join(name);
    std::fs::create_dir_all(&folder).and_then(|()| std::fs::write(folder.join(name), bytes)).expect(name);
    folder.join(name)
}
