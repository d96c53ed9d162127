//! Files that the player asked for. Each appears whole or not at all.

use std::io::Write;
use std::path::{Path, PathBuf};

use karst_core::{Error, Result};
use tempfile::NamedTempFile;

const STDOUT: &str = "/dev/stdout";

/// Fails now, rather than after a long run, if `path` cannot be written.
pub fn check_writable(path: &Path) -> Result<()> {
    if path.is_dir() {
        return Err(Error::new("this is a folder").in_file(path.display()).remedy("name a file"));
    }
    if is_stream(path) {
        Ok(())
    } else {
        beside(&destination(path)).map(drop).map_err(|error| unwritable(path, &error))
    }
}

pub fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    let replace = || {
        let destination = destination(path);
        let mut file = beside(&destination)?;
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        // On Windows `persist` cannot replace a file that is being read, and this can.
        let whole = file.into_temp_path();
        std::fs::rename(&whole, &destination)?;
        // The new name is safe only once its folder is. Not every system can sync one.
        _ = std::fs::File::open(folder_of(&destination)).and_then(|folder| folder.sync_all());
        Ok(())
    };
    let stream = || match path.to_str() {
        Some(STDOUT) => std::io::stdout().write_all(bytes),
        _ => std::fs::File::options().append(true).open(path)?.write_all(bytes),
    };
    (if is_stream(path) { stream() } else { replace() }).map_err(|error| unwritable(path, &error))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A pipe or a device, which renaming would replace instead of feed.
fn is_stream(path: &Path) -> bool {
    path.metadata().is_ok_and(|metadata| !metadata.is_file()) || path == Path::new(STDOUT)
}

/// A link stays a link.
fn destination(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

fn beside(path: &Path) -> std::io::Result<NamedTempFile> {
    let folder = folder_of(path);
    std::fs::create_dir_all(folder)?;
    // Made like any other file, since a temporary one would stay readable by its owner alone.
    tempfile::Builder::new().prefix(".karst-").make_in(folder, |path| std::fs::File::create_new(path))
}

fn unwritable(path: &Path, error: &std::io::Error) -> Error {
    Error::new(format!("cannot be written: {error}"))
        .in_file(path.display())
        .remedy("choose a place that you can write in, with room")
}
