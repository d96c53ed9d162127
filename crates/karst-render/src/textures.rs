//! Images to texture arrays with mipmaps.

use std::borrow::Cow;
use std::sync::LazyLock;

use karst_core::color::{linear_from_srgb, srgb_from_linear};
use karst_core::material::Image;
use wgpu::{TextureFormat, TextureUsages};

use crate::{Gpu, setup};

/// A shader finds its layer in one byte, and `array_layers` may add one.
pub const MAX_LAYERS: usize = 255;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Encoding {
    Srgb,
    /// sRGB, drawn where alpha is at least this.
    Cutout(u8),
    Linear,
}

/// OpenGL guesses a texture's kind from its layers: one is no array, and sixes are cubes.
pub fn array_layers(gpu: &Gpu, wanted: u32) -> u32 {
    wanted
        + u32::from(
            gpu.adapter.get_info().backend == wgpu::Backend::Gl && (wanted == 1 || wanted.is_multiple_of(6)),
        )
}

/// `images` all have one size. If that is beyond the GPU, they are scaled down with a warning.
pub fn upload_array(gpu: &Gpu, images: &[&Image], encoding: Encoding) -> wgpu::TextureView {
    setup::array_view(&upload(gpu, images, array_layers(gpu, images.len() as u32), encoding))
}

pub fn upload(gpu: &Gpu, images: &[&Image], layers: u32, encoding: Encoding) -> wgpu::Texture {
    if let Some(compressed) = crate::preparing::upload(gpu, images, layers, encoding) {
        return compressed;
    }
    let Image { name, width, height, .. } = images[0];
    let most = gpu.device.limits().max_texture_dimension_2d;
    let longest = *width.max(height);
    let skipped = (0..).find(|halvings| longest >> halvings <= most).unwrap_or(0);
    if skipped > 0 {
        tracing::warn!(
            "{name}: {width}x{height} is beyond this GPU's {most} texels a side, so it is scaled down"
        );
    }
    let levels = longest.ilog2() + 1;
    let size = [(width >> skipped).max(1), (height >> skipped).max(1), layers];
    let format =
        if encoding == Encoding::Linear { TextureFormat::Rgba8Unorm } else { TextureFormat::Rgba8UnormSrgb };
    let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
    let texture = setup::texture(gpu, name, size, levels - skipped, format, usage);
    for (image, layer) in images.iter().zip(0..) {
        for_each_level(image, encoding, |level, width, texels| {
            level
                .checked_sub(skipped)
                .into_iter()
                .for_each(|own| write(gpu, &texture, own, [0, 0, layer], width, texels));
        });
    }
    texture
}

/// Gives each mipmap's number, width and texels.
pub fn for_each_level(original: &Image, encoding: Encoding, mut take: impl FnMut(u32, u32, &[[u8; 4]])) {
    let cutoff = if let Encoding::Cutout(cutoff) = encoding { Some(cutoff) } else { None };
    let coverage = cutoff.map(|cutoff| {
        let passing = original.pixels.iter().filter(|texel| texel[3] >= cutoff);
        (cutoff, passing.count() as f64 / original.pixels.len() as f64)
    });
    let mut image = Cow::Borrowed(original);
    for level in 0..=original.width.max(original.height).ilog2() {
        let kept =
            coverage.filter(|_| level > 0).map(|(cutoff, share)| with_coverage(&image.pixels, cutoff, share));
        take(level, image.width, kept.as_ref().unwrap_or(&image.pixels));
        image = Cow::Owned(halved(&image, encoding));
    }
}

/// Writes rows of `width` texels.
pub fn write<T: bytemuck::Pod>(
    gpu: &Gpu,
    texture: &wgpu::Texture,
    mip_level: u32,
    [x, y, z]: [u32; 3],
    width: u32,
    texels: &[T],
) {
    gpu.queue.write_texture(
        wgpu::TexelCopyTextureInfo {
            mip_level,
            origin: wgpu::Origin3d { x, y, z },
            ..texture.as_image_copy()
        },
        bytemuck::cast_slice(texels),
        wgpu::TexelCopyBufferLayout {
            offset: 0,
            bytes_per_row: Some(size_of::<T>() as u32 * width),
            rows_per_image: None,
        },
        wgpu::Extent3d { width, height: texels.len() as u32 / width, depth_or_array_layers: 1 },
    );
}

const LINEAR_STEPS: f32 = 4095.0;
static LINEAR: LazyLock<[u32; 256]> = LazyLock::new(|| {
    std::array::from_fn(|byte| (linear_from_srgb(byte as f32 / 255.0) * LINEAR_STEPS).round() as u32)
});
static SRGB: LazyLock<[u8; 4096]> = LazyLock::new(|| {
    std::array::from_fn(|step| (srgb_from_linear(step as f32 / LINEAR_STEPS) * 255.0).round() as u8)
});

/// Colours are averaged as light, and by their alpha, so that clear texels leave no fringe.
fn halved(image: &Image, encoding: Encoding) -> Image {
    let (width, height) = ((image.width / 2).max(1), (image.height / 2).max(1));
    let (linear, srgb) = (&*LINEAR, &*SRGB);
    let row =
        |y: u32| &image.pixels[(y.min(image.height - 1) * image.width) as usize..][..image.width as usize];
    let mut pixels = Vec::with_capacity((width * height) as usize);
    for (upper, lower) in (0..height).map(|y| (row(2 * y), row(2 * y + 1))) {
        pixels.extend((0..width as usize).map(|x| {
            let (left, right) = (2 * x, (2 * x + 1).min(upper.len() - 1));
            let four = [upper[left], upper[right], lower[left], lower[right]];
            let sum = |value: &dyn Fn(&[u8; 4]) -> u32| four.iter().map(value).sum::<u32>();
            let weight = |texel: &[u8; 4]| u32::from(texel[3]) + 1;
            std::array::from_fn(|channel| {
                if encoding == Encoding::Linear || channel == 3 {
                    ((sum(&|texel| texel[channel].into()) + 2) / 4) as u8
                } else {
                    srgb[(sum(&|texel| linear[usize::from(texel[channel])] * weight(texel)) / sum(&weight))
                        as usize]
                }
            })
        }));
    }
    Image { name: String::new(), width, height, pixels }
}

/// Scales alpha so that `share` of the texels pass the cutoff, or thin leaves would vanish with
/// distance (Castaño, 2010).
fn with_coverage(texels: &[[u8; 4]], cutoff: u8, share: f64) -> Vec<[u8; 4]> {
    let mut alphas: Vec<u8> = texels.iter().map(|texel| texel[3]).collect();
    let wanted = ((share * texels.len() as f64).round() as usize).max(1);
    let least = *alphas.select_nth_unstable(texels.len() - wanted).1;
    let scale = if least == 0 || share == 0.0 || share == 1.0 {
        1.0
    } else {
        (f32::from(cutoff) + 1.0) / f32::from(least)
    };
    texels
        .iter()
        .map(|&[red, green, blue, alpha]| {
            [red, green, blue, (f32::from(alpha) * scale.max(1.0)).round() as u8]
        })
        .collect()
}
