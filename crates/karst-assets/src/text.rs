//! Text that reads the same whichever editor saved it.

use std::path::Path;

use karst_core::Result;

use crate::files::read_within;

/// UTF-8 or UTF-16. Bad bytes become U+FFFD and every line ends in LF.
pub fn decode_text(bytes: &[u8]) -> String {
    // A byte order mark overrides this. With none, UTF-16 shows in the zeros of its first ASCII letters.
    let encoding = match bytes {
        [1..=0x7f, 0] | [1..=0x7f, 0, _, 0, ..] => encoding_rs::UTF_16LE,
        [0, 1..=0x7f] | [0, 1..=0x7f, 0, _, ..] => encoding_rs::UTF_16BE,
        _ => encoding_rs::UTF_8,
    };
    let (text, _, _) = encoding.decode(bytes);
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.into_owned() }
}

/// Reads a file that the player named, so it may be anywhere, or be a pipe.
pub fn read_text_file(path: &Path, limit_bytes: u64) -> Result<String> {
    let bytes = read_within(path, limit_bytes).map_err(|error| error.in_file(path.display()))?;
    Ok(decode_text(&bytes))
}

/// Text from a file, made short and harmless enough to print on a terminal.
pub(crate) fn excerpt(text: &str) -> String {
    const LONGEST: usize = 160;
    let mut letters = text.chars().map(|c| if c.is_control() { char::REPLACEMENT_CHARACTER } else { c });
    let mut shown: String = letters.by_ref().take(LONGEST).collect();
    if letters.next().is_some() {
        shown.push('…');
    }
    shown
}
