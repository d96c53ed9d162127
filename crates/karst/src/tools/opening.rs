//! Opens a picture, a sheet, a sound, a font or a shader as a game would, to find what is wrong with it beforehand.

use karst_assets::{Files, Gallery, SheetSource, Stamps, load_image, read_sound};
use karst_core::Result;

const MAX_TEXT_BYTES: u64 = 256 << 20;

pub fn kind_of(path: &str) -> String {
    path.rsplit_once('.').map(|own| own.1.to_ascii_lowercase()).unwrap_or_default()
}

pub fn is_sheet(files: &Files, path: &str) -> bool {
    let is_aseprite_s = |text: String| ["\"frames\"", "\"meta\""].iter().all(|key| text.contains(key));
    kind_of(path) == "json" && files.read_text(path, MAX_TEXT_BYTES).is_ok_and(is_aseprite_s)
}

/// Any other kind of file passes. `stamps` gets a sheet's picture.
pub fn open(files: &Files, path: &str, stamps: &Stamps) -> Result<()> {
    let opened = match &*kind_of(path) {
        "png" | "jpg" | "jpeg" | "tga" | "bmp" | "webp" => load_image(files, path).map(drop),
        "wav" | "ogg" | "mp3" | "flac" => read_sound(files, path).map(drop),
        "ttf" | "otf" => karst_game::ui::check_font(files, path),
        "wgsl" => files.read_text(path, MAX_TEXT_BYTES).and_then(|own| karst_render::check_shader(&own)),
        _ if is_sheet(files, path) => {
            let source = SheetSource { path: path.to_owned(), ..SheetSource::default() };
            Gallery::noting(files, stamps.clone()).sheet(&source).map(drop)
        }
        _ => Ok(()),
    };
    opened.map_err(|error| error.in_file(files.display(path)))
}
