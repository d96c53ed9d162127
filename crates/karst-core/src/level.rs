//! A level's still geometry: merged, and sorted into zones that are culled together.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};

use crate::Bounds;
use crate::baked::{LightVolume, LightmapPlace};
use crate::model::Vertex;

/// All of a vertex but its position, as the GPU keeps it.
#[repr(C)]
#[derive(Debug, Clone, Copy, PartialEq, Pod, Zeroable)]
pub struct Attributes {
    /// Then its layer of the lightmap.
    pub normal: [i16; 4],
    pub tangent: [i8; 4],
    pub uvs: [[f32; 2]; 2],
    pub color: [u16; 4],
    /// Its place in the lightmap, or the number of its record if it bends.
    pub word: u32,
}

impl Attributes {
    pub fn of(vertex: &Vertex) -> Self {
        let mut packed = Self {
            uvs: vertex.uvs,
            color: vertex.color.map(|value| (value * 65_535.0 + 0.5) as u16),
            ..Self::zeroed()
        };
        packed.set_axes(vertex.normal.into(), vertex.tangent.into());
        packed
    }

    pub fn vertex(&self, position: Vec3) -> Vertex {
        let (normal, tangent) = self.axes();
        Vertex {
            position: position.into(),
            normal: normal.normalize_or(Vec3::Y).into(),
            tangent: tangent.truncate().normalize_or(Vec3::X).extend(tangent.w).into(),
            uvs: self.uvs,
            color: self.color.map(|value| f32::from(value) / 65_535.0),
        }
    }

    /// The normal and the tangent.
    pub fn axes(&self) -> (Vec3, Vec4) {
        (
            Vec4::from(self.normal.map(f32::from)).truncate() / 32_767.0,
            Vec4::from(self.tangent.map(f32::from)) / 127.0,
        )
    }

    pub fn set_axes(&mut self, normal: Vec3, tangent: Vec4) {
        self.normal[..3].copy_from_slice(&(normal * 32_767.0).round().to_array().map(|value| value as i16));
        self.tangent = (tangent * 127.0).round().to_array().map(|value| value as i8);
    }

    pub fn lightmap_place(&self) -> LightmapPlace {
        LightmapPlace { uv: [self.word as u16, (self.word >> 16) as u16], layer: self.normal[3] as u16 }
    }

    pub fn with_lightmap_place(mut self, LightmapPlace { uv: [u, v], layer }: LightmapPlace) -> Self {
        (self.word, self.normal[3]) = (u32::from(u) | u32::from(v) << 16, layer as i16);
        self
    }
}

/// Ten bits for each axis, where 511 is 0.
#[repr(C)]
#[derive(Debug, Clone, Copy, PartialEq, Pod, Zeroable)]
pub struct Normal(u32);

impl Normal {
    pub fn new(unit: Vec3) -> Self {
        let [x, y, z] = (unit * 511.0 + 511.5).as_uvec3().into();
        Self(x | y << 10 | z << 20)
    }

    pub fn get(self) -> Vec3 {
        Vec3::from([0, 10, 20].map(|shift| (self.0 >> shift & 1_023) as f32)) / 511.0 - 1.0
    }
}

/// Triangles in a level's own space. A vertex has a normal or attributes, and the other list is empty.
#[derive(Debug, Clone, Default)]
pub struct Soup {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Normal>,
    pub attributes: Vec<Attributes>,
    pub indices: Vec<u32>,
}

impl Soup {
    /// The one for materials of one colour, whose vertices take a third of the room, and the one for the rest.
    pub const SLIM: usize = 0;
    pub const FULL: usize = 1;
}

/// Neighbouring triangles of one node and one material.
#[derive(Debug, Clone)]
pub struct Span {
    pub node: u32,
    pub material: u32,
    pub zone: u32,
    pub soup: usize,
    pub indices: Range<u32>,
    pub bounds: Bounds,
    pub area_m2: f32,
}

/// A room, or an automatic group.
#[derive(Debug, Clone)]
pub struct Zone {
    /// It comes before this one.
    pub parent: Option<u32>,
    /// Round all that is in it, and in the zones inside it.
    pub bounds: Bounds,
    /// What the debug view shows of it. Only zones that have one count as rooms.
    pub hull: Vec<[Vec3; 3]>,
}

/// What a level draws beyond its model, which has the materials, the lights and whatever cannot be merged.
#[derive(Debug, Clone, Default)]
pub struct Still {
    pub soups: [Soup; 2],
    /// By material and then by zone, which is also the order of their indices.
    pub spans: Vec<Span>,
    pub zones: Vec<Zone>,
    /// The node of each of the model's parts, and of each of its lights.
    pub part_nodes: Vec<u32>,
    pub light_nodes: Vec<u32>,
    pub volume: Option<LightVolume>,
}
