//! A level as its file has it. Its meshes are packed as they are read, since a whole town must fit.

use std::ops::Range;

use glam::{Affine3A, Mat3A, Vec3};
use karst_core::baked::LightVolume;
use karst_core::level::{Attributes, Normal};
use karst_core::material::{Alpha, Material};
use karst_core::model::{Mesh, Model, Part, Vertex};
use karst_core::{Error, Result};
use serde_json::Value;

use super::{Bake, Node, Role, baking};
use crate::text::excerpt;
use crate::{Files, limits, load};

#[derive(Default)]
pub struct Source {
    /// As messages name it.
    pub file: String,
    /// Only its meshes that bend are here; the rest are empty.
    pub model: Model,
    pub meshes: Meshes,
    pub nodes: Vec<Node>,
    /// The node of each of the model's parts.
    pub part_nodes: Vec<u32>,
    pub sun_node: Option<usize>,
    pub extras: Value,
    pub material_extras: Vec<(String, Value)>,
    pub volume: Option<LightVolume>,
    pub warnings: Vec<Error>,
    /// Its kind of file is always a level.
    pub(crate) is_map: bool,
    /// Until one is put on.
    pub(crate) bakes: Vec<Bake>,
}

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

/// Takes a mesh's vertices into another space.
pub struct Mover {
    pub transform: Affine3A,
    normals: Mat3A,
    pub is_mirrored: bool,
}

impl Mover {
    pub fn new(transform: Affine3A) -> Self {
        // Scaled to about 1 first, so that no size of unit makes its products overflow.
        let size = transform.matrix3.abs().to_cols_array().into_iter().fold(f32::MIN_POSITIVE, f32::max);
        let Mat3A { x_axis: x, y_axis: y, z_axis: z } = transform.matrix3 / size;
        let is_mirrored = x.cross(y).dot(z) < 0.0;
        let normals =
            Mat3A::from_cols(y.cross(z), z.cross(x), x.cross(y)) * if is_mirrored { -1.0 } else { 1.0 };
        Self { transform, normals, is_mirrored }
    }

    #[inline]
    pub fn normal(&self, normal: Vec3) -> Vec3 {
        (self.normals * normal).normalize_or(Vec3::Y)
    }

    pub fn attributes(&self, mut attributes: Attributes) -> Attributes {
        let (normal, tangent) = attributes.axes();
        let along = self.transform.transform_vector3(tangent.truncate()).normalize_or(Vec3::X);
        attributes.set_axes(
            self.normal(normal),
            along.extend(if self.is_mirrored { -tangent.w } else { tangent.w }),
        );
        attributes
    }

    /// Still anticlockwise from the front.
    pub fn corners<T>(&self, [a, b, c]: [T; 3]) -> [T; 3] {
        if self.is_mirrored { [a, c, b] } else { [a, b, c] }
    }
}

impl Source {
    pub fn load(files: &Files, path: &str) -> Result<Self> {
        let mut source = load::read(files, path, true)?.finish_level();
        if !source.is_map {
            source.bakes = baking::read_beside(files, path, &mut source.warnings);
        }
        Ok(source)
    }

    pub fn is_level(&self) -> bool {
        self.is_map || !self.bakes.is_empty() || self.nodes.iter().any(Node::makes_a_level)
    }

    /// Gives each node its role, and passes on what children inherit.
    pub fn mark(&mut self, heeds_marks: bool) {
        for index in 0..self.nodes.len() {
            let (before, [node, ..]) = self.nodes.split_at_mut(index) else { unreachable!() };
            let plain = match node {
                Node { light: Some(_), .. } => Role::Light,
                Node { camera: Some(_), .. } => Role::Camera,
                _ if node.has_mesh() => Role::Mesh,
                _ => Role::Empty,
            };
            node.role = node.mark().filter(|_| heeds_marks).unwrap_or(plain);
            if !heeds_marks {
                continue;
            }
            if let Some(word) =
                node.text("karst").filter(|word| Role::marks().all(|(known, _)| known != *word))
                && self.warnings.len() < limits::WARNINGS
            {
                let error =
                    Error::unknown("`karst` property", &excerpt(word), Role::marks().map(|(word, _)| word));
                self.warnings
                    .push(error.within(format_args!("node `{}`", excerpt(&node.name))).in_file(&self.file));
            }
            let parent = node.parent.map(|parent| &before[parent as usize]);
            let [solid, visible, moves] = parent
                .map_or([true, true, false], |parent| [parent.is_solid, parent.is_visible, parent.moves]);
            node.is_solid = node
                .flag("solid")
                .unwrap_or(node.role == Role::Collision || (solid && node.role != Role::NoCollision));
            // A collision box is often the parent of what it stands for, so only a stated property is inherited.
            node.is_visible = node.flag("visible").unwrap_or(visible);
            node.moves = moves
                || node.blueprint().is_some()
                || matches!(node.text("body"), Some("kinematic" | "dynamic"));
        }
        for node in &mut self.nodes {
            let is_volume =
                matches!(node.role, Role::Room | Role::Water | Role::Spawn | Role::Trigger | Role::Probe);
            node.is_solid &= !is_volume;
            node.is_visible &= !is_volume && node.role != Role::Collision;
            if let Some(own) = node.light.map(|light| &mut self.model.lights[light as usize].light) {
                let range_m = node.extra("range_m").as_f64().filter(|range_m| (1e-3..=1e6).contains(range_m));
                own.range_m = range_m.map_or(own.range_m, |range_m| range_m as f32);
                own.casts_shadow = node.flag("casts_shadow").unwrap_or(own.casts_shadow);
            }
        }
    }

    pub fn parts(&self) -> impl Iterator<Item = (&Part, &Node)> {
        self.model.parts.iter().zip(self.part_nodes.iter().map(|node| &self.nodes[*node as usize]))
    }

    /// In the level: those of a node's meshes, or else of its cube.
    pub(super) fn shape_of(&self, node: u32) -> Vec<[Vec3; 3]> {
        let own = &self.nodes[node as usize];
        if !own.has_mesh() {
            return cube(own.level_from_node);
        }
        let parts = self.part_nodes.partition_point(|other| *other < node)
            ..self.part_nodes.partition_point(|other| *other <= node);
        let triangles = self.model.parts[parts].iter().flat_map(|part| {
            let (mesh, mover) = (self.meshes.get(part.mesh), Mover::new(part.model_from_mesh));
            mesh.triangles.iter().map(move |corners| {
                mover
                    .corners(*corners)
                    .map(|corner| mover.transform.transform_point3(mesh.positions[corner as usize]))
            })
        });
        triangles.collect()
    }
}

/// The triangles of the cube from −1 to 1.
pub(super) fn cube(transform: Affine3A) -> Vec<[Vec3; 3]> {
    let corners = karst_core::Bounds { min: Vec3::NEG_ONE, max: Vec3::ONE }
        .corners()
        .map(|corner| transform.transform_point3(corner));
    let faces = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    let mover = Mover::new(transform);
    faces
        .into_iter()
        .flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]])
        .map(|own| mover.corners(own).map(|corner: usize| corners[corner]))
        .collect()
}
