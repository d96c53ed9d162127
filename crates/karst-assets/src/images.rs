//! Image files to RGBA pixels.

use std::io::Cursor;

use glam::Vec4;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader};
use karst_core::material::Image;
use karst_core::{Error, Result};

use crate::files::paths;
use crate::limits::{self, Budget};

/// Decodes PNG, JPEG, BMP and WebP by their content, and TGA, which has no signature, by `name`.
pub fn decode_image(name: &str, bytes: &[u8]) -> Result<Image> {
    decode_within(name, bytes, &Budget::new(limits::PIXELS)).map_err(|error| error.in_file(name))
}

pub fn load_image(files: &crate::Files, path: &str) -> Result<Image> {
    let _stage = karst_mem::stage("read files", karst_mem::Subsystem::Assets);
    let (path, ring) = crate::bent::split(path).map_or((path, None), |(path, ring)| (path, Some(ring)));
    let image = decode_image(&files.display(path), &files.read(path, limits::IMAGE_FILE_BYTES)?)?;
    match ring {
        Some(ring) => crate::bent::bend(&image, ring).map_err(|error| error.in_file(&image.name)),
        None => Ok(image),
    }
}

/// Scaled to a square. What is clear takes the mean colour of the rest, so that filtering leaves no dark fringe.
pub fn squared(image: &Image, side: u32) -> Image {
    let weighted = |pixel: [u8; 4]| {
        Vec4::from(pixel.map(f32::from)).with_w(255.0) * (f32::from(pixel[3]) / (255.0 * 255.0))
    };
    let texel = |x: u32, y: u32| {
        image::Rgba(
            weighted(image.pixels[(y * image.width + x) as usize])
                .to_array()
                .map(|share| (share * 65_535.0) as u16),
        )
    };
    let whole = image::ImageBuffer::from_fn(image.width, image.height, texel);
    let scaled = image::imageops::resize(&whole, side, side, image::imageops::FilterType::Triangle);
    let scaled: Vec<Vec4> =
        scaled.pixels().map(|pixel| Vec4::from(pixel.0.map(f32::from)) / 65_535.0).collect();
    let sum: Vec4 = scaled.iter().sum();
    let pixel = |own: &Vec4| {
        let color = if own.w > 0.004 { *own } else { sum };
        ((color / color.w).with_w(own.w) * 255.0).to_array().map(|channel| channel.round() as u8)
    };
    Image { name: image.name.clone(), width: side, height: side, pixels: scaled.iter().map(pixel).collect() }
}

pub(crate) fn decode_within(name: &str, bytes: &[u8], pixel_budget: &Budget) -> Result<Image> {
    let mut decoder_limits = image::Limits::default();
    decoder_limits.max_alloc = Some(limits::IMAGE_DECODER_BYTES);
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format_of(name, bytes)?);
    reader.limits(decoder_limits);
    let decoder = reader.into_decoder().map_err(undecodable)?;

    let (width, height) = decoder.dimensions();
    limits::IMAGE_SIDE.check(width.max(height) as usize)?;
    if width == 0 || height == 0 {
        return Err(Error::new("the image has no pixels").remedy("save it again as PNG or JPEG"));
    }
    pixel_budget.spend(width as usize * height as usize)?;

    let channels = DynamicImage::from_decoder(decoder).map_err(undecodable)?.into_rgba8().into_raw();
    let pixels = bytemuck::allocation::try_cast_vec::<u8, [u8; 4]>(channels)
        .unwrap_or_else(|(_, channels)| channels.as_chunks::<4>().0.to_vec());
    Ok(Image { name: name.to_owned(), width, height, pixels })
}

fn format_of(name: &str, bytes: &[u8]) -> Result<ImageFormat> {
    match image::guess_format(bytes) {
        Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg | ImageFormat::Bmp | ImageFormat::WebP)) => {
            Ok(format)
        }
        _ if paths::extension(name) == "tga" => Ok(ImageFormat::Tga),
        _ => {
            Err(Error::new("not a PNG, JPEG, TGA, BMP or WebP image")
                .remedy("save it in one of those formats"))
        }
    }
}

fn undecodable(error: ImageError) -> Error {
    Error::new(format!("the image cannot be decoded: {error}")).remedy("save it again as PNG or JPEG")
}

/// Magenta and black squares, which nobody mistakes for art.
pub fn placeholder() -> Image {
    const SIDE: u32 = 64;
    const SQUARE: u32 = 8;
    let pixel = |i: u32| {
        let is_magenta = (i % SIDE / SQUARE + i / SIDE / SQUARE).is_multiple_of(2);
        if is_magenta { [255, 0, 255, 255] } else { [0, 0, 0, 255] }
    };
    let pixels = (0..SIDE * SIDE).map(pixel).collect();
    Image { name: "missing texture".to_owned(), width: SIDE, height: SIDE, pixels }
}
