//! Screenshots as files.

use std::path::Path;

use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder, ImageFormat};
use karst_core::Result;
use karst_core::material::Image;
use karst_game::output::write_file;

const JPEG_QUALITY: u8 = 92;

/// As PNG, unless the name asks for JPEG.
pub fn write_picture(path: &Path, image: &Image) -> Result<()> {
    let rgb: Vec<u8> = image.pixels.iter().flat_map(|[red, green, blue, _]| [*red, *green, *blue]).collect();
    let mut bytes = Vec::new();
    let (width, height, color) = (image.width, image.height, ExtendedColorType::Rgb8);
    match ImageFormat::from_path(path) {
        Ok(ImageFormat::Jpeg) => {
            JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY).write_image(&rgb, width, height, color)
        }
        _ => PngEncoder::new(&mut bytes).write_image(&rgb, width, height, color),
    }
    .expect("the pixels match the size");
    write_file(path, &bytes)
}

/// With its alpha.
pub fn png_bytes(width: u32, pixels: &[[u8; 4]]) -> Vec<u8> {
    let mut bytes = Vec::new();
    PngEncoder::new(&mut bytes)
        .write_image(pixels.as_flattened(), width, pixels.len() as u32 / width, ExtendedColorType::Rgba8)
        .expect("the pixels match the size");
    bytes
}
