//! The statements of MTL files.

use glam::{Vec2, Vec3};
use karst_core::{Error, Result};
use rustc_hash::FxHashMap;

use super::parse::Name;
use super::statements::{self, Statement, split_word};
use crate::builder::Builder;
use crate::files::{References, paths};
use crate::{decode_text, limits};

/// The materials of all the MTL files that a model names.
pub struct Library {
    pub materials: FxHashMap<String, Description>,
    /// Whether there were MTL files, and all could be read.
    pub is_complete: bool,
}

/// A material as written. Every number is finite.
#[derive(Default)]
pub struct Description {
    pub diffuse: Option<Vec3>,
    pub specular: Option<Vec3>,
    pub emissive: Option<Vec3>,
    pub shininess: Option<f32>,
    pub opacity: Option<f32>,
    pub transparency: Option<f32>,
    pub roughness: Option<f32>,
    pub metallic: Option<f32>,
    pub diffuse_map: Option<Map>,
    pub opacity_map: Option<Map>,
    pub emissive_map: Option<Map>,
    pub normal_map: Option<Map>,
    pub bump_map: Option<Map>,
    pub height_map: Option<Map>,
}

pub struct Map {
    pub image: ImageName,
    /// In OBJ's UVs, which start at the bottom left.
    pub scale: Vec2,
    pub offset: Vec2,
    pub bump_multiplier: f32,
    /// What white stands for, less black.
    pub gain: Option<f32>,
    pub clamp: bool,
    pub mtl_path: String,
    pub line: usize,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct ImageName {
    pub folder: String,
    pub written: String,
}

impl Library {
    /// Any fault is only a warning, since the shape is still worth showing.
    pub fn read(names: &[Name], references: &References<'_>, builder: &mut Builder) -> Self {
        let mut library = Self { materials: FxHashMap::default(), is_complete: !names.is_empty() };
        for name in names {
            if let Err(error) = library.add_file(&name.text, references, builder) {
                builder.warn(error.at_line(name.line));
                library.is_complete = false;
            }
        }
        library
    }

    fn add_file(&mut self, written: &str, references: &References<'_>, builder: &mut Builder) -> Result<()> {
        let (path, bytes) = references.read(references.model_folder, written, limits::MTL_FILE_BYTES)?;
        let file = references.files.display(&path);
        let mut current: Option<String> = None;
        let result = statements::for_each(&decode_text(&bytes), |statement| {
            if statement.keyword.eq_ignore_ascii_case("newmtl") {
                limits::MATERIALS.check(self.materials.len() + 1)?;
                limits::NAME_BYTES.check(statement.name().len())?;
                self.materials.insert(statement.name().to_owned(), Description::default());
                current = Some(statement.name().to_owned());
            } else if let Some(description) = current.as_ref().and_then(|name| self.materials.get_mut(name))
                && let Err(error) = description.read(statement, &path)
            {
                builder.warn(error.at_line(statement.line).in_file(&file));
            }
            Ok(())
        });
        result.map_err(|error| error.in_file(&file))
    }
}

impl Description {
    fn read(&mut self, statement: &Statement<'_>, mtl_path: &str) -> Result<()> {
        let number = || finite_numbers::<1>(statement).map(|([number], _)| Some(number));
        let color = || {
            let (rgb, count) = finite_numbers::<3>(statement)?;
            Ok::<_, Error>(Some(if count == 3 { Vec3::from(rgb) } else { Vec3::splat(rgb[0]) }))
        };
        let map = || Map::parse(statement, mtl_path);
        match statement.keyword.to_ascii_lowercase().as_str() {
            "kd" => self.diffuse = color()?,
            "ks" => self.specular = color()?,
            "ke" => self.emissive = color()?,
            "ns" => self.shininess = number()?,
            "d" => self.opacity = number()?,
            "tr" => self.transparency = number()?,
            "pr" => self.roughness = number()?,
            "pm" => self.metallic = number()?,
            "map_kd" => self.diffuse_map = map(),
            "map_d" => self.opacity_map = map(),
            "map_ke" => self.emissive_map = map(),
            "norm" | "map_kn" => self.normal_map = map(),
            "map_bump" | "bump" => self.bump_map = map(),
            "disp" | "map_disp" => self.height_map = map(),
            _ => {}
        }
        Ok(())
    }
}

fn finite_numbers<const N: usize>(statement: &Statement<'_>) -> Result<([f32; N], usize)> {
    let (numbers, count) = statement.numbers::<N>(1)?;
    if numbers.iter().all(|number| number.is_finite()) {
        return Ok((numbers, count));
    }
    Err(Error::new(format!("`{}` is NaN or infinite", statement.keyword))
        .remedy("give it an ordinary number"))
}

impl Map {
    /// Options, and then a file name that may hold spaces. `None` if there is no name.
    fn parse(statement: &Statement<'_>, mtl_path: &str) -> Option<Self> {
        let (mut scale, mut offset, mut bump_multiplier, mut clamp) = ([1.0; 3], [0.0; 3], [1.0], false);
        let mut levels = [f32::NAN; 2];
        let mut rest = statement.name();
        loop {
            let (option, arguments) = split_word(rest);
            rest = match option {
                "-s" => take_numbers(arguments, &mut scale),
                "-o" => take_numbers(arguments, &mut offset),
                "-bm" => take_numbers(arguments, &mut bump_multiplier),
                "-t" => take_numbers(arguments, &mut [0.0; 3]),
                "-mm" => take_numbers(arguments, &mut levels),
                "-clamp" => {
                    let (switch, after) = split_word(arguments);
                    clamp = switch == "on";
                    after
                }
                "-blendu" | "-blendv" | "-boost" | "-cc" | "-colorspace" | "-imfchan" | "-texres"
                | "-type" => split_word(arguments).1,
                _ => break,
            };
        }
        let written = rest.trim_matches('"').replace("\\ ", " ");
        // Old versions of Blender write a lone dot for a texture that has no image.
        (!written.is_empty() && written != ".").then(|| Self {
            image: ImageName { folder: paths::folder_of(mtl_path).to_owned(), written },
            scale: Vec2::from_slice(&scale),
            offset: Vec2::from_slice(&offset),
            bump_multiplier: bump_multiplier[0],
            gain: Some(levels[1]).filter(|gain| !gain.is_nan()),
            clamp,
            mtl_path: mtl_path.to_owned(),
            line: statement.line,
        })
    }
}

/// Fills `numbers` for as long as `text` starts with one, and returns the remaining text.
fn take_numbers<'a>(mut text: &'a str, numbers: &mut [f32]) -> &'a str {
    for number in numbers {
        let (word, rest) = split_word(text);
        match word.parse::<f32>() {
            Ok(value) if value.abs() <= limits::COORDINATE => (*number, text) = (value, rest),
            _ => break,
        }
    }
    text
}
