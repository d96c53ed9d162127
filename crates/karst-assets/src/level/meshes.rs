//! A level's meshes, packed as they are read, since a whole town must fit.

use std::ops::Range;

use glam::Vec3;
use karst_core::level::{Attributes, Normal};
use karst_core::material::{Alpha, Material};
use karst_core::model::{Mesh, Vertex};

/// In a few long lists, whose memory goes back to the system when they do.
#[derive(Default)]
pub struct Meshes {
    positions: Vec<Vec3>,
    normals: Vec<Normal>,
    attributes: Vec<Attributes>,
    indices: Vec<u32>,
    all: Vec<Stored>,
}

#[derive(Clone)]
struct Stored {
    positions: Range<usize>,
    /// In `attributes` if it is full, and else in `normals`.
    first: usize,
    is_full: bool,
    indices: Range<usize>,
    is_lightmapped: bool,
    has_second_uvs: bool,
}

/// One of `Meshes`. It has normals or attributes.
#[derive(Clone, Copy)]
pub struct PackedMesh<'a> {
    pub positions: &'a [Vec3],
    normals: &'a [Normal],
    attributes: &'a [Attributes],
    pub triangles: &'a [[u32; 3]],
    pub is_lightmapped: bool,
    pub has_second_uvs: bool,
}

impl Meshes {
    pub fn add(&mut self, mesh: &Mesh, material: &Material) -> usize {
        let is_tinted = mesh.vertices.iter().any(|vertex| vertex.color != [1.0; 4]);
        let is_full =
            is_tinted || mesh.has_second_uvs || !mesh.lightmap.is_empty() || needs_attributes(material);
        self.all.push(Stored {
            positions: self.positions.len()..self.positions.len() + mesh.vertices.len(),
            first: if is_full { self.attributes.len() } else { self.normals.len() },
            is_full,
            indices: self.indices.len()..self.indices.len() + mesh.indices.len(),
            is_lightmapped: !mesh.lightmap.is_empty(),
            has_second_uvs: mesh.has_second_uvs,
        });
        self.positions.extend(mesh.positions());
        self.indices.extend_from_slice(&mesh.indices);
        if is_full {
            self.attributes.extend(mesh.attributes());
        } else {
            self.normals.extend(mesh.vertices.iter().map(|vertex| Normal::new(vertex.normal.into())));
        }
        self.all.len() - 1
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub fn get(&self, index: usize) -> PackedMesh<'_> {
        let Stored { positions, first, is_full, indices, is_lightmapped, has_second_uvs } =
            self.all[index].clone();
        let own = first..first + positions.len();
        let (normals, attributes) =
            if is_full { (&[][..], &self.attributes[own]) } else { (&self.normals[own], &[][..]) };
        let (positions, triangles) = (&self.positions[positions], self.indices[indices].as_chunks().0);
        PackedMesh { positions, normals, attributes, triangles, is_lightmapped, has_second_uvs }
    }
}

pub(super) fn needs_attributes(material: &Material) -> bool {
    material.textures().iter().any(Option::is_some)
        || material.alpha != Alpha::Opaque
        || material.baking.is_some()
}

impl PackedMesh<'_> {
    pub fn is_full(&self) -> bool {
        self.normals.is_empty()
    }

    #[inline]
    pub fn normal(&self, vertex: usize) -> Vec3 {
        self.normals.get(vertex).map_or_else(|| self.attributes[vertex].axes().0, |normal| normal.get())
    }

    pub fn attributes(&self, vertex: usize) -> Attributes {
        self.attributes.get(vertex).copied().unwrap_or_else(|| {
            let normal = self.normal(vertex).normalize_or(Vec3::Y);
            let tangent = normal.any_orthonormal_vector().extend(1.0).into();
            Attributes::of(&Vertex { normal: normal.into(), tangent, ..Vertex::default() })
        })
    }

    pub fn vertex(&self, vertex: usize) -> Vertex {
        self.attributes(vertex).vertex(self.positions[vertex])
    }

    pub(super) fn attribute_bytes(&self) -> &[u8] {
        if self.is_full() {
            bytemuck::cast_slice(self.attributes)
        } else {
            bytemuck::cast_slice(self.normals)
        }
    }

    pub fn unpacked(&self) -> Mesh {
        Mesh {
            vertices: (0..self.positions.len()).map(|index| self.vertex(index)).collect(),
            indices: self.triangles.as_flattened().to_vec(),
            lightmap: self
                .attributes
                .iter()
                .filter(|_| self.is_lightmapped)
                .map(Attributes::lightmap_place)
                .collect(),
            has_second_uvs: self.has_second_uvs,
            ..Mesh::default()
        }
    }
}
