//! Pictures, sheets, tile maps, heightmaps, sounds and fonts.

use std::io::Cursor;

use glam::UVec2;
use image::{DynamicImage, ImageFormat};
use karst_assets::{Gallery, Heightmap, SheetSource, decode_image, read_guide, read_sound};
use karst_game::ui::GameUi;
use karst_sim::flat::Letterer;
use kira::sound::static_sound::StaticSoundData;

use crate::Reader;
use crate::seeds::{divided, ending, fitting, game, on_disk};

pub const READERS: &[Reader] = &[
    Reader { name: "image", seeds: image_seeds, read: picture },
    Reader { name: "aseprite", seeds: || ending(&[".aseprite.json"]), read: aseprite },
    Reader { name: "tiled", seeds: tiled_seeds, read: tiled },
    Reader { name: "heightmap", seeds: heightmap_seeds, read: heightmap },
    Reader { name: "sound", seeds: || ending(&[".wav", ".ogg", ".mp3", ".flac"]), read: sound },
    Reader { name: "font", seeds: || ending(&[".ttf", ".otf"]), read: font },
];

fn encoded(image: &DynamicImage, format: ImageFormat) -> Option<Vec<u8>> {
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, format).ok().map(|()| bytes.into_inner())
}

fn gradient() -> DynamicImage {
    image::RgbaImage::from_fn(16, 16, |x, y| [16 * x as u8, 16 * y as u8, (x * y) as u8, 255].into()).into()
}

fn image_seeds() -> Vec<Vec<u8>> {
    let formats =
        [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::Tga, ImageFormat::Bmp, ImageFormat::WebP];
    let kinds = [gradient(), gradient().to_rgb8().into(), gradient().to_luma8().into()];
    let made = kinds.iter().flat_map(|own| formats.iter().filter_map(|format| encoded(own, *format)));
    made.chain(ending(&[".png", ".jpg"])).collect()
}

fn picture(bytes: &[u8]) -> bool {
    decode_image("a.tga", bytes).map(|own| _ = read_guide(Some(&own), UVec2::splat(4))).is_ok()
}

fn aseprite(bytes: &[u8]) -> bool {
    let source = SheetSource { path: "a.json".to_owned(), ..SheetSource::default() };
    Gallery::new(&game(&[("a.json", bytes)])).sheet(&source).is_ok()
}

fn tiled_seeds() -> Vec<Vec<u8>> {
    fitting(|path| path.ends_with("/cave.tmx") || path.contains("/seeds/map."))
}

fn tiled(bytes: &[u8]) -> bool {
    let [map, tileset, template] = divided(bytes);
    let path = if map.starts_with(b"{") { "a.tmj" } else { "a.tmx" };
    Gallery::new(&game(&[(path, map), ("a.tsx", tileset), ("a.tx", template)])).map(path).is_ok()
}

fn heightmap_seeds() -> Vec<Vec<u8>> {
    use tiff::encoder::{Compression, TiffEncoder, colortype::Gray32Float};
    let tiff = |compression| {
        let (mut bytes, heights) = (Cursor::new(Vec::new()), [0.0, 1.5, -32_768.0, 9.0].repeat(4));
        let mut encoder = TiffEncoder::new(&mut bytes).ok()?.with_compression(compression);
        encoder.write_image::<Gray32Float>(4, 4, &heights).ok().map(|()| bytes.into_inner())
    };
    let pngs = [gradient().to_luma16().into(), gradient()].map(|own| encoded(&own, ImageFormat::Png));
    let tiffs = [Compression::Uncompressed, Compression::Lzw, Compression::Packbits].map(tiff);
    pngs.into_iter().chain(tiffs).flatten().chain([[0, 9, 128, 0].repeat(8)]).collect()
}

fn heightmap(bytes: &[u8]) -> bool {
    let read = |name| Heightmap::open(&on_disk(name, bytes), None).and_then(|mut own| own.read_rows(64));
    ["a.png", "a.hgt"].into_iter().any(|name| read(name).is_ok())
}

fn sound(bytes: &[u8]) -> bool {
    read_sound(&game(&[("a.wav", bytes)]), "a.wav")
        .is_ok_and(|own| StaticSoundData::from_cursor(Cursor::new(own)).is_ok())
}

fn font(bytes: &[u8]) -> bool {
    let mut ui = GameUi::new(&game(&[("a.ttf", bytes)]));
    ui.letter("Karst, 2 fjords", Some(&"a.ttf".to_owned()), 16.0, None, 0.0).is_ok()
}
