//! Paths inside a root, as text, so that they mean the same on every platform.

use unicode_normalization::UnicodeNormalization;

pub const SLASHES: [char; 2] = ['/', '\\'];

/// On any platform, not only this one.
pub fn is_absolute(path: &str) -> bool {
    path.starts_with(SLASHES) || matches!(path.as_bytes(), [drive, b':', ..] if drive.is_ascii_alphabetic())
}

/// The names along `path` once `.` and `..` are applied; `None` if it leaves the root.
pub fn names(path: &str) -> Option<Vec<&str>> {
    if is_absolute(path) {
        return None;
    }
    let mut names = Vec::new();
    for name in path.split(SLASHES) {
        match name {
            "" | "." => {}
            ".." => {
                names.pop()?;
            }
            _ => names.push(name),
        }
    }
    Some(names)
}

pub fn join(folder: &str, path: &str) -> String {
    if folder.is_empty() { path.to_owned() } else { format!("{folder}/{path}") }
}

pub fn folder_of(path: &str) -> &str {
    path.rsplit_once(SLASHES).map_or("", |(folder, _)| folder)
}

pub fn file_name(path: &str) -> &str {
    path.rsplit_once(SLASHES).map_or(path, |(_, name)| name)
}

/// In lower case, and empty if there is none.
pub fn extension(path: &str) -> String {
    file_name(path).rsplit_once('.').map_or(String::new(), |(_, extension)| extension.to_ascii_lowercase())
}

/// Equal for names that some system takes as one: in any letter case, and with accents joined or, as on macOS, apart.
pub fn folded(name: &str) -> String {
    name.to_lowercase().nfc().collect()
}
