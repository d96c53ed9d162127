//! Sound files, before they are decoded.

use karst_core::{Error, Result};

use crate::{Files, limits};

/// Tells WAV, OGG, MP3 and FLAC from other things by their content.
pub fn read_sound(files: &Files, path: &str) -> Result<Vec<u8>> {
    let bytes = files.read(path, limits::SOUND_FILE_BYTES)?;
    let is_signed =
        [&b"RIFF"[..], b"OggS", b"fLaC", b"ID3"].iter().any(|signature| bytes.starts_with(signature));
    if is_signed || matches!(bytes[..], [0xff, second, ..] if second >= 0xe0) {
        return Ok(bytes);
    }
    Err(Error::new("not a WAV, OGG, MP3 or FLAC sound")
        .in_file(files.display(path))
        .remedy("save it in one of those formats"))
}
