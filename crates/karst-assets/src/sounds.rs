//! Sound files, before they are decoded.

use karst_core::{Error, Result};

use crate::{Files, limits};

/// Tells WAV, OGG, MP3 and FLAC from other things by their content.
pub fn read_sound(files: &Files, path: &str) -> Result<Vec<u8>> {
    let mut bytes = files.read(path, limits::SOUND_FILE_BYTES)?;
    mend_wav_lengths(&mut bytes);
    let is_signed =
        [&b"RIFF"[..], b"OggS", b"fLaC", b"ID3"].iter().any(|signature| bytes.starts_with(signature));
    if is_signed || matches!(bytes[..], [0xff, second, ..] if second >= 0xe0) {
        return Ok(bytes);
    }
    Err(Error::new("not a WAV, OGG, MP3 or FLAC sound")
        .in_file(files.display(path))
        .remedy("save it in one of those formats"))
}

/// A recorder that writes to a pipe cannot go back to fill them in.
fn mend_wav_lengths(bytes: &mut [u8]) {
    let (mut at, total) = (0, bytes.len());
    while let Some(header) = bytes.starts_with(b"RIFF").then(|| bytes.get_mut(at..at + 8)).flatten() {
        let length =
            (u32::from_le_bytes([header[4], header[5], header[6], header[7]]) as usize).min(total - at - 8);
        header[4..].copy_from_slice(&(length as u32).to_le_bytes());
        at += if at == 0 { 12 } else { 8 + length.next_multiple_of(2) };
    }
}
