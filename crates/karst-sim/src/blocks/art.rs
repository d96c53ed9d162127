//! Reads the images and the stamps that a recipe of blocks names.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{IVec3, Vec3};
use karst_assets::{Files, Voxels};
use karst_core::blocks::{BlockLooks, FaceLook};
use karst_core::color::{linear_from_srgb, srgb_bytes};
use karst_core::material::Image;
use karst_core::random::Random;
use karst_core::{Error, Result};
use karst_world::blocks::{Stamp, check_area, places};
use karst_world::generator::{BlockRecipe, Catalog, Growth, Kind, KindSpec, Look, Picture};

/// What one array of textures holds on any GPU.
const MAX_IMAGES: usize = 255;
const LARGEST_SIDE: u32 = 512;
const PLAIN_SIDE: u32 = 8;

pub struct Palette {
    pub looks: Arc<BlockLooks>,
    /// The mean of each kind, in sRGB.
    pub colors: Vec<[u8; 3]>,
}

fn linear(color: [u8; 3]) -> Vec3 {
    color.map(|own| linear_from_srgb(f32::from(own) / 255.0)).into()
}

fn drawn(name: &str, side: u32, pixel: impl Fn(u32, u32) -> [u8; 4]) -> Image {
    Image {
        name: name.to_owned(),
        width: side,
        height: side,
        pixels: (0..side * side).map(|index| pixel(index % side, index / side)).collect(),
    }
}

fn image_of(files: &Files, picture: &Picture, atlas: Option<&(Image, u32)>) -> Result<Image> {
    match (picture, atlas) {
        (Picture::File(path), _) => karst_assets::load_image(files, path),
        (Picture::Cell(cell), Some((atlas, side))) => {
            let (columns, rows) = (atlas.width / side, atlas.height / side);
            if *cell >= columns * rows {
                let cause =
                    format!("there is no cell {} in an atlas of {columns} columns and {rows} rows", cell + 1);
                return Err(Error::new(cause).remedy("count them from 1, and check `cell_px`"));
            }
            Ok(drawn(&atlas.name, *side, |x, y| {
                atlas.pixels[((cell / columns * side + y) * atlas.width + cell % columns * side + x) as usize]
            }))
        }
        (Picture::Speckles, _) => Ok(drawn("speckles", PLAIN_SIDE, |x, y| {
            let grey = 255 - Random::keyed(&[x.into(), y.into()]).below(26) as u8;
            [grey, grey, grey, 255]
        })),
        _ => Ok(drawn("placeholder", 2, |x, y| if x == y { [255, 0, 255, 255] } else { [0, 0, 0, 255] })),
    }
}

/// Pixel art stays sharp. What is clear takes the mean colour, so that filtering leaves no dark fringe.
fn fitted(image: &Image, side: u32) -> Image {
    if !side.is_multiple_of(image.width) && image.width > PLAIN_SIDE || image.width != image.height {
        return karst_assets::squared(image, side);
    }
    let [red, green, blue] = srgb_bytes(mean(image));
    let pixel = |x: u32, y: u32| {
        image.pixels[(y * image.width / side * image.width + x * image.width / side) as usize]
    };
    drawn(&image.name, side, |x, y| {
        Some(pixel(x, y)).filter(|own| own[3] > 0).unwrap_or([red, green, blue, 0])
    })
}

fn mean(image: &Image) -> Vec3 {
    let weighted = |&[red, green, blue, alpha]: &[u8; 4]| {
        Vec3::new(red.into(), green.into(), blue.into()).extend(255.0).as_dvec4() * f64::from(alpha)
    };
    let sum: glam::DVec4 = image.pixels.iter().map(weighted).sum();
    (sum.truncate() / sum.w.max(1.0)).as_vec3().map(linear_from_srgb)
}

impl Palette {
    fn read(files: &Files, kinds: &Catalog) -> Result<Self> {
        let atlas = kinds
            .atlas
            .as_ref()
            .map(|(path, side)| Ok::<_, Error>((karst_assets::load_image(files, path)?, *side)))
            .transpose()?;
        let (mut numbers, mut images) = (BTreeMap::new(), Vec::new());
        for (kind, picture) in kinds.all.iter().flat_map(|kind| kind.faces.iter().map(move |own| (kind, own)))
        {
            if *numbers.entry(picture).or_insert(images.len()) == images.len() {
                let read = match images.len() {
                    MAX_IMAGES.. => {
                        Err(Error::new(format!("there are more than {} different images", MAX_IMAGES - 2))
                            .remedy("share them, and vary `color`"))
                    }
                    _ => image_of(files, picture, atlas.as_ref()),
                };
                let image = read.map_err(|error| Error {
                    line: kind.line,
                    ..Error::new(format!("`{}`: {error}", kind.name))
                })?;
                images.push(if image.width.max(image.height) > LARGEST_SIDE {
                    karst_assets::squared(&image, LARGEST_SIDE)
                } else {
                    image
                });
            }
        }
        let (side, means): (_, Vec<Vec3>) = (
            images.iter().map(|own| own.width.max(own.height)).max().unwrap_or(1),
            images.iter().map(mean).collect(),
        );
        let faces = |kind: &KindSpec| {
            kind.faces.each_ref().map(|picture| FaceLook {
                image: numbers[picture] as u32,
                color: linear(kind.color),
                opacity: kind.opacity,
                roughness: kind.roughness,
                shine: (f32::from(kind.glow.into_iter().max().unwrap_or(0)) / 15.0).powi(2),
                is_liquid: kind.look == Look::Liquid,
            })
        };
        let color = |kind: &KindSpec| {
            srgb_bytes(
                linear(kind.color) * (means[numbers[&kind.faces[0]]] + means[numbers[&kind.faces[2]]]) / 2.0,
            )
        };
        Ok(Self {
            colors: kinds.all.iter().map(color).collect(),
            looks: Arc::new(BlockLooks {
                faces: kinds.all.iter().map(faces).collect(),
                images: images.iter().map(|own| fitted(own, side)).collect(),
            }),
        })
    }

    /// Among the opaque kinds that give no light, if there are any.
    fn nearest(&self, kinds: &Catalog, color: [u8; 3]) -> Kind {
        let apart = |kind: &Kind| {
            let difference = IVec3::from(self.colors[usize::from(*kind)].map(i32::from))
                - IVec3::from(color.map(i32::from));
            (
                kinds[*kind].look != Look::Opaque || kinds[*kind].glow != [0; 3],
                (difference * difference).dot(IVec3::new(3, 4, 2)),
            )
        };
        (1..kinds.all.len() as Kind - 1).min_by_key(apart).unwrap_or(0)
    }
}

/// Each of a MagicaVoxel file's colours becomes its kind in `chosen`, or else the one that looks most like it.
pub fn stamp_of(
    files: &Files,
    path: &str,
    kinds: &Catalog,
    palette: &Palette,
    chosen: &[(u8, Kind)],
) -> Result<Stamp> {
    let voxels = Voxels::load(files, path)?;
    let [first, last] = voxels.bounds;
    check_area([IVec3::ZERO, last - first]).map_err(|error| error.in_file(files.display(path)))?;
    let mut by_color = voxels.colors.map(|color| palette.nearest(kinds, color));
    chosen.iter().chain(&[(0, 0)]).for_each(|(color, kind)| by_color[usize::from(*color)] = *kind);
    Ok(Stamp {
        size: last - first + 1,
        cells: places(voxels.bounds).map(|place| by_color[usize::from(voxels.get(place))]).collect(),
    })
}

/// With a stamp for each structure that is a file.
pub(crate) fn read_art(files: &Files, recipe: &BlockRecipe) -> Result<(Palette, Vec<Option<Stamp>>)> {
    let palette = Palette::read(files, &recipe.kinds)?;
    let stamps = recipe.structures.iter().map(|rule| {
        let Growth::Vox { path, kinds, .. } = &rule.growth else { return Ok(None) };
        let placed = |error: Error| Error {
            line: rule.condition.rules[0].line,
            ..Error::new(format!("`{}`: {error}", rule.condition.name))
        };
        stamp_of(files, path, &recipe.kinds, &palette, kinds).map(Some).map_err(placed)
    });
    stamps.collect::<Result<_>>().map(|stamps| (palette, stamps))
}
