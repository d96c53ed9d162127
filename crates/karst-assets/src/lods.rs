//! Simpler versions of a mesh, for drawing it far away.
//!
//! No one simplifier suits every mesh: collapsing edges is best for a rock, but eats a tree leaf by
//! leaf. So each level tries several, and judges them by the silhouette that they leave.

use std::f32::consts::TAU;

use glam::Vec3;
use karst_core::Bounds;
use karst_core::model::{Mesh, MeshLod, Model, Vertex};
use meshopt::{SimplifyOptions, VertexDataAdapter};

/// A level this small needs no simpler one.
const FEW_TRIANGLES: usize = 12;

/// A level that changes the silhouette by less than this share is taken without trying the rest.
const FAITHFUL_CHANGE: f32 = 0.1;

/// Normal, colour and UV, against position. Low, so that the error stays close to a distance.
const ATTRIBUTE_WEIGHTS: [f32; 8] = [0.25, 0.25, 0.25, 0.5, 0.5, 0.5, 0.25, 0.25];

/// About how far a spindle strays from the mesh that it stands for, as a share of the mesh's size.
const SPINDLE_ERROR: f32 = 0.25;

#[derive(Clone, Copy)]
enum Method {
    CollapseEdges(SimplifyOptions),
    /// Merges vertices on a grid, which joins separate pieces. It counts duplicate triangles before
    /// it drops them, so it may need to be asked for several times too many.
    Cluster {
        oversize: usize,
    },
}

const METHODS: [Method; 5] = [
    Method::CollapseEdges(SimplifyOptions::Permissive.union(SimplifyOptions::Prune)),
    Method::CollapseEdges(SimplifyOptions::Permissive),
    Method::Cluster { oversize: 1 },
    Method::Cluster { oversize: 2 },
    Method::Cluster { oversize: 4 },
];

/// Fills each mesh's `lods`, down to about a dozen triangles.
pub fn add_lods(model: &mut Model) {
    // A model that has simpler versions stays at rest.
    model.rig = None;
    model.meshes.iter_mut().for_each(|mesh| mesh.deform = None);
    for mesh in &mut model.meshes {
        mesh.lods = Simplifier::new(mesh).map(|simplifier| simplifier.levels()).unwrap_or_default();
    }
}

struct Simplifier<'a> {
    mesh: &'a Mesh,
    positions: VertexDataAdapter<'a>,
    attributes: Vec<[f32; 8]>,
    /// The longest side of the mesh's bounds. Errors are shares of it until a level is chosen.
    size: f32,
    /// How much of the view the full mesh covers along each axis.
    coverage: Vec3,
}

impl<'a> Simplifier<'a> {
    fn new(mesh: &'a Mesh) -> Option<Self> {
        let bytes = bytemuck::cast_slice::<Vertex, u8>(&mesh.vertices);
        let positions = VertexDataAdapter::new(bytes, size_of::<Vertex>(), 0).ok()?;
        let size = meshopt::simplify_scale(&positions);
        if mesh.triangles() <= FEW_TRIANGLES || !size.is_normal() {
            return None;
        }
        let attributes = mesh.vertices.iter().map(|vertex| {
            let ([x, y, z], [r, g, b, _], [u, v]) = (vertex.normal, vertex.color, vertex.uvs[0]);
            [x, y, z, r, g, b, u, v]
        });
        let coverage = Vec3::from(meshopt::analyze_coverage(&mesh.indices, &positions).coverage);
        Some(Self { mesh, positions, attributes: attributes.collect(), size, coverage })
    }

    fn levels(&self) -> Vec<MeshLod> {
        let mut levels = Vec::new();
        let (mut triangles, mut error) = (self.mesh.triangles(), self.size * f32::EPSILON);
        while triangles > FEW_TRIANGLES
            && let Some(level) = self.level_after(triangles)
        {
            triangles = level.indices.len() / 3;
            error = (level.error * self.size).max(error * 1.1);
            let indices = meshopt::optimize_vertex_cache(&level.indices, self.mesh.vertices.len());
            levels.push(MeshLod { indices, error });
        }
        levels
    }

    fn level_after(&self, triangles: usize) -> Option<MeshLod> {
        // A level of barely more than a few triangles would leave the last one nothing to gain.
        let is_last = triangles * 3 / 10 < FEW_TRIANGLES;
        let target = if is_last { FEW_TRIANGLES } else { triangles * 2 / 5 };
        let most = if is_last { FEW_TRIANGLES } else { triangles * 3 / 5 };
        let mut candidates = Vec::new();
        for method in METHODS {
            let level = self.simplify(method, target);
            if (target / 2..=most).contains(&(level.indices.len() / 3)) {
                let change = self.silhouette_change(&level.indices);
                if change < FAITHFUL_CHANGE {
                    return Some(level);
                }
                candidates.push((change, level));
            }
        }
        if is_last || candidates.is_empty() {
            let indices = spindle(self.mesh);
            if !indices.is_empty() {
                candidates
                    .push((self.silhouette_change(&indices), MeshLod { indices, error: SPINDLE_ERROR }));
            }
        }
        candidates.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, level)| level)
    }

    /// Always starts from the full mesh, so that the error is measured against it.
    fn simplify(&self, method: Method, triangles: usize) -> MeshLod {
        const ANY_ERROR: f32 = 1.0;
        let full = &self.mesh.indices;
        let mut error = 0.0;
        let indices = match method {
            Method::CollapseEdges(options) => meshopt::simplify_with_attributes_and_locks(
                full,
                &self.positions,
                self.attributes.as_flattened(),
                &ATTRIBUTE_WEIGHTS,
                size_of_val(&ATTRIBUTE_WEIGHTS),
                vec![false; self.mesh.vertices.len()].as_slice(),
                triangles * 3,
                ANY_ERROR,
                options,
                Some(&mut error),
            ),
            Method::Cluster { oversize } => {
                let count = (triangles * oversize * 3).min(full.len());
                meshopt::simplify_sloppy(full, &self.positions, count, ANY_ERROR, Some(&mut error))
            }
        };
        MeshLod { indices, error }
    }

    fn silhouette_change(&self, indices: &[u32]) -> f32 {
        let coverage = Vec3::from(meshopt::analyze_coverage(indices, &self.positions).coverage);
        (coverage - self.coverage).abs().element_sum() / self.coverage.element_sum().max(f32::EPSILON)
    }
}

/// Two six-sided pyramids, base to base, through the outermost vertices: the last resort, because
/// it fits any mesh.
fn spindle(mesh: &Mesh) -> Vec<u32> {
    const SIDES: usize = FEW_TRIANGLES / 2;
    let size = Bounds::of(mesh.positions()).size().max(Vec3::splat(f32::EPSILON));
    let outermost = |direction: Vec3| {
        let reach = |index: &u32| Vec3::from(mesh.vertices[*index as usize].position).dot(direction / size);
        mesh.indices.iter().copied().max_by(|a, b| reach(a).total_cmp(&reach(b))).unwrap_or_default()
    };
    let (top, bottom) = (outermost(Vec3::Y), outermost(Vec3::NEG_Y));
    let waist: [u32; SIDES] = std::array::from_fn(|side| {
        let (sin, cos) = (TAU * side as f32 / SIDES as f32).sin_cos();
        outermost(Vec3::new(cos, 0.0, sin))
    });
    let edges = (0..SIDES).map(|side| (waist[side], waist[(side + 1) % SIDES]));
    edges
        .flat_map(|(this, next)| [[top, next, this], [bottom, this, next]])
        .filter(|[a, b, c]| a != b && b != c && c != a)
        .flatten()
        .collect()
}
