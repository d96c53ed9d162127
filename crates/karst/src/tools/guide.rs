//! `karst guide`.

use std::path::Path;

use karst_core::{Error, Result};

/// Returns what to tell the user.
pub fn write(file: &Path, has_corners: bool, tile_px: u32) -> Result<String> {
    // It may be the one that has been painted over.
    if file.exists() {
        return Err(Error::new("there is something here already")
            .in_file(file.display())
            .remedy("name a new file"));
    }
    let guide = karst_assets::blank_guide(has_corners, glam::UVec2::splat(tile_px));
    karst_game::output::write_file(file, &karst_app::png_bytes(guide.width, &guide.pixels))?;
    Ok(format!(
        "Wrote {}. Paint over it, and name it as the `image` of a tile with `autotile = true`.\n",
        file.display()
    ))
}
