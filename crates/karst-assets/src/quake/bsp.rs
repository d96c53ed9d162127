//! The lumps of a BSP file. After `parse`, every range in them is within its list.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use karst_core::{Error, Result};

pub const LIGHTMAP_SIDE: usize = 128;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Shader {
    name: [u8; 64],
    pub surface: u32,
    pub contents: u32,
}

impl Shader {
    pub const SOLID: u32 = 0x1 | 0x1_0000;
    /// Lava, slime and water.
    pub const LIQUID: u32 = 0x8 | 0x10 | 0x20;
    pub const FOG: u32 = 0x40;
    pub const SKY: u32 = 0x4;
    pub const NO_DRAW: u32 = 0x80;
    pub const NOT_SOLID: u32 = 0x4000;

    pub fn name(&self) -> String {
        String::from_utf8_lossy(self.name.split(|byte| *byte == 0).next().unwrap_or_default())
            .to_lowercase()
            .replace('\\', "/")
    }
}

/// The first, and how many.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Run([u32; 2]);

impl Run {
    pub fn range(self) -> Range<usize> {
        if self.0[1] == 0 { 0..0 } else { self.0[0] as usize..self.0[0] as usize + self.0[1] as usize }
    }
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Model {
    pub bounds: [[f32; 3]; 2],
    pub faces: Run,
    pub brushes: Run,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Brush {
    pub sides: Run,
    pub shader: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Vertex {
    pub position: [f32; 3],
    pub uv: [f32; 2],
    pub lightmap_uv: [f32; 2],
    pub normal: [f32; 3],
    pub color: [u8; 4],
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Face {
    pub shader: u32,
    fog: i32,
    pub kind: u32,
    pub vertices: Run,
    pub indices: Run,
    pub lightmap: i32,
    unused: [u32; 16],
    pub patch_size: [u32; 2],
}

impl Face {
    pub const PATCH: u32 = 2;
}

pub struct Bsp<'a> {
    pub entities: &'a [u8],
    pub shaders: Vec<Shader>,
    /// A normal, and the distance along it.
    pub planes: Vec<[f32; 4]>,
    pub models: Vec<Model>,
    pub brushes: Vec<Brush>,
    /// A plane, and a shader.
    pub sides: Vec<[u32; 2]>,
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
    pub faces: Vec<Face>,
    pub lightmaps: &'a [[u8; 3 * LIGHTMAP_SIDE * LIGHTMAP_SIDE]],
    /// Even light, directed light, and two angles.
    pub grid: &'a [[u8; 8]],
}

impl<'a> Bsp<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let header: [[u32; 2]; 18] = bytes
            .get(..144)
            .map(bytemuck::pod_read_unaligned)
            .ok_or_else(|| Error::new("the map is cut short"))?;
        // Quake Live's 47 is laid out the same.
        if !bytes.starts_with(b"IBSP") || ![46, 47].contains(&header[0][1]) {
            return Err(Error::new("this is not a Quake III map").remedy("only version 46 of IBSP is read"));
        }
        let lump = |index: usize, what: &str| {
            let range = Run(header[1 + index]).range();
            bytes.get(range).ok_or_else(|| Error::new(format!("the map is cut short in its {what}")))
        };
        fn list<T: Pod>(bytes: Result<&[u8]>) -> Result<Vec<T>> {
            let bytes = bytes.and_then(|bytes| match bytes.len() % size_of::<T>() {
                0 => Ok(bytes),
                _ => Err(Error::new("one of the map's lists ends in the middle of an item")),
            })?;
            Ok(bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect())
        }
        let bsp = Self {
            entities: lump(0, "entities")?,
            shaders: list(lump(1, "shaders"))?,
            planes: list(lump(2, "planes"))?,
            models: list(lump(7, "models"))?,
            brushes: list(lump(8, "brushes"))?,
            sides: list(lump(9, "brush sides"))?,
            vertices: list(lump(10, "vertices"))?,
            indices: list(lump(11, "triangles"))?,
            faces: list(lump(13, "faces"))?,
            lightmaps: lump(14, "lightmaps")?.as_chunks().0,
            grid: lump(15, "light grid")?.as_chunks().0,
        };
        lump(16, "visibility")?;
        bsp.check().map(|()| bsp)
    }

    fn check(&self) -> Result<()> {
        fn all<T>(what: &str, items: &[T], is_sound: impl Fn(&T) -> bool) -> Result<()> {
            let faulty = items.iter().position(|item| !is_sound(item));
            faulty.map_or(Ok(()), |index| {
                Err(Error::new(format!("{what} {index} refers to something that the map does not have")))
            })
        }
        let fits = |run: Run, count: usize| run.range().end <= count;
        crate::limits::LIGHTMAPS.check(self.lightmaps.len())?;
        all("model", &self.models, |model| {
            fits(model.faces, self.faces.len()) && fits(model.brushes, self.brushes.len())
        })?;
        all("brush", &self.brushes, |brush| {
            fits(brush.sides, self.sides.len()) && (brush.shader as usize) < self.shaders.len()
        })?;
        all("brush side", &self.sides, |[plane, _]| (*plane as usize) < self.planes.len())?;
        all("face", &self.faces, |face| {
            let [across, down] = face.patch_size.map(u64::from);
            let is_whole = face.kind != Face::PATCH
                || (across.min(down) >= 3 && across * down <= face.vertices.range().len() as u64);
            is_whole
                && (face.shader as usize) < self.shaders.len()
                && fits(face.vertices, self.vertices.len())
                && fits(face.indices, self.indices.len())
        })?;
        if self.models.is_empty() { Err(Error::new("the map has no world")) } else { Ok(()) }
    }
}
