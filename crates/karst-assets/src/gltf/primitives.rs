//! One primitive's triangles and vertices.

use karst_core::model::{Mesh, Vertex};
use karst_core::{Error, Result};
use rustc_hash::FxHashMap;

use super::accessors::Accessor;
use super::buffers::Source;
use super::document::Primitive;
use super::extensions;
use super::pose::Pose;
use crate::builder::Builder;
use crate::geometry::{self, normals};
use crate::limits;

#[derive(Clone, Copy)]
enum Topology {
    List,
    Strip,
    Fan,
}

/// `None` if the primitive has no triangles. With the mesh comes the file's number for each corner's vertex.
pub fn read(
    source: &Source<'_>,
    primitive: &Primitive,
    pose: &Pose<'_>,
    builder: &mut Builder,
) -> Result<Option<(Mesh, Vec<u32>)>> {
    let topology = match primitive.mode {
        None | Some(4) => Topology::List,
        Some(5) => Topology::Strip,
        Some(6) => Topology::Fan,
        Some(0..=3) => {
            builder.warn(Error::new("points and lines are not drawn").remedy("convert them to faces"));
            return Ok(None);
        }
        Some(mode) => return Err(Error::new(format!("{mode} is not a primitive mode"))),
    };
    let Some(&position_index) = primitive.attributes.get("POSITION") else { return Ok(None) };
    let positions = Accessor::open(source, position_index, &["VEC3"])?;
    if primitive.extensions.draco.is_some() && source.document.accessors[position_index].buffer_view.is_none()
    {
        return Err(extensions::required(extensions::DRACO));
    }

    let mut indices = triangle_list(source, primitive, topology, positions.count, builder)?;
    if indices.is_empty() {
        return Ok(None);
    }
    let used = renumber(&mut indices)?;
    let mut mesh = Mesh {
        vertices: vertices(source, primitive, &positions, &used)?,
        indices,
        has_second_uvs: primitive.attributes.contains_key("TEXCOORD_1"),
        ..Mesh::default()
    };
    pose.apply(source, primitive, &used, &mut mesh)?;
    mesh.positions().try_for_each(geometry::check_position).map_err(|error| positions.blame(error))?;
    let corners = mesh.indices.iter().map(|index| used[*index as usize]).collect();
    if !primitive.attributes.contains_key("NORMAL") {
        normals::make_flat(&mut mesh)?;
    }
    Ok(Some((mesh, corners)))
}

fn triangle_list(
    source: &Source<'_>,
    primitive: &Primitive,
    topology: Topology,
    vertex_count: usize,
    builder: &Builder,
) -> Result<Vec<u32>> {
    let accessor = primitive.indices.map(|index| Accessor::open(source, index, &["SCALAR"])).transpose()?;
    let count = accessor.as_ref().map_or(vertex_count, |accessor| accessor.count);
    let triangles = match topology {
        Topology::List => count / 3,
        Topology::Strip | Topology::Fan => count.saturating_sub(2),
    };
    builder.triangles.spend(triangles)?;
    let corners: Vec<u32> = match accessor {
        Some(accessor) => accessor.indices()?,
        None => (0..count as u32).collect(),
    };
    let triangle = |i: usize| match topology {
        Topology::List => [3 * i, 3 * i + 1, 3 * i + 2],
        // Every other triangle of a strip is turned round, so that all face the same way.
        Topology::Strip => [i, i + 1 + i % 2, i + 2 - i % 2],
        Topology::Fan => [i + 1, i + 2, 0],
    };
    Ok((0..triangles).flat_map(triangle).map(|corner| corners[corner]).collect())
}

/// Numbers the vertices in order of first use, and returns the numbers that they had in the file.
fn renumber(indices: &mut [u32]) -> Result<Vec<u32>> {
    let mut used = Vec::new();
    let mut new_from_old: FxHashMap<u32, u32> = FxHashMap::default();
    for index in indices {
        let old = *index;
        *index = *new_from_old.entry(old).or_insert_with(|| {
            used.push(old);
            used.len() as u32 - 1
        });
        limits::VERTICES.check(used.len())?;
    }
    Ok(used)
}

fn vertices(
    source: &Source<'_>,
    primitive: &Primitive,
    positions: &Accessor<'_>,
    used: &[u32],
) -> Result<Vec<Vertex>> {
    let open = |name: &str, kinds: &[&str]| {
        primitive.attributes.get(name).map(|index| Accessor::open(source, *index, kinds)).transpose()
    };
    let mut vertices: Vec<Vertex> =
        positions.finite_floats::<3>(used)?.into_iter().map(geometry::bare_vertex).collect();
    if let Some(normals) = open("NORMAL", &["VEC3"])? {
        fill(&mut vertices, normals.floats::<3>(used)?, |vertex, normal| vertex.normal = normal);
        // The specification has tangents ignored when there are no normals.
        if let Some(tangents) = open("TANGENT", &["VEC4", "VEC3"])? {
            fill(&mut vertices, tangents.floats::<4>(used)?, |vertex, tangent| vertex.tangent = tangent);
        }
    }
    if let Some(uvs) = open("TEXCOORD_0", &["VEC2"])? {
        fill(&mut vertices, uvs.floats::<2>(used)?, |vertex, uv| vertex.uvs = [uv; 2]);
    }
    if let Some(uvs) = open("TEXCOORD_1", &["VEC2"])? {
        fill(&mut vertices, uvs.floats::<2>(used)?, |vertex, uv| vertex.uvs[1] = uv);
    }
    if let Some(mut colors) = open("COLOR_0", &["VEC3", "VEC4"])? {
        // Integer colours are always fractions, though some exporters forget to say so.
        colors.normalized = true;
        fill(&mut vertices, colors.floats::<4>(used)?, |vertex, color| vertex.color = color);
    }
    Ok(vertices)
}

fn fill<T>(vertices: &mut [Vertex], values: Vec<T>, set: impl Fn(&mut Vertex, T)) {
    for (vertex, value) in vertices.iter_mut().zip(values) {
        set(vertex, value);
    }
}
