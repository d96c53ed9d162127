//! Where each node is: the hierarchy, and instances.

use glam::{Affine3A, Mat4, Quat, Vec3, Vec4};
use karst_core::{Error, Result};

use super::accessors::Accessor;
use super::buffers::Source;
use super::document::{Document, Node};
use super::{item, place};
use crate::limits::{self, Budget};

const NO_ROTATION: [f32; 4] = [0.0, 0.0, 0.0, 1.0];

pub struct PlacedNode {
    pub index: usize,
    /// Among those that are placed.
    pub parent: Option<u32>,
    pub model_from_node: Affine3A,
}

/// The nodes of the default scene, else of the first, else all; parents come before their children.
pub fn in_default_scene(document: &Document) -> Result<Vec<PlacedNode>> {
    if document.scenes.is_empty() {
        return walk(document, &roots(document));
    }
    walk(document, &item(&document.scenes, "scene", document.scene.unwrap_or(0))?.nodes)
}

/// In a scene or not, with parents before their children.
pub fn all(document: &Document) -> Result<Vec<PlacedNode>> {
    walk(document, &roots(document))
}

/// The transform of each node by its index. A skin's joints need not be in the scene.
pub fn rest_pose(document: &Document) -> Result<Vec<Option<Affine3A>>> {
    let mut pose = vec![None; document.nodes.len()];
    for node in all(document)? {
        pose[node.index] = Some(node.model_from_node);
    }
    Ok(pose)
}

fn roots(document: &Document) -> Vec<usize> {
    let mut is_root = vec![true; document.nodes.len()];
    for child in document.nodes.iter().flat_map(|node| &node.children) {
        if let Some(is_root) = is_root.get_mut(*child) {
            *is_root = false;
        }
    }
    (0..is_root.len()).filter(|node| is_root[*node]).collect()
}

/// Depth first, without recursion. A node with two parents is placed under each, as exporters that
/// break this rule intend.
fn walk(document: &Document, roots: &[usize]) -> Result<Vec<PlacedNode>> {
    let visits = Budget::new(limits::NODES);
    let mut placed = Vec::new();
    let mut is_ancestor = vec![false; document.nodes.len()];
    let mut path = vec![(None::<(usize, u32)>, Affine3A::IDENTITY, roots.iter())];
    while let Some((parent, model_from_parent, children)) = path.last_mut() {
        let Some(&index) = children.next() else {
            if let Some((parent, _)) = *parent {
                is_ancestor[parent] = false;
            }
            path.pop();
            continue;
        };
        visits.spend(1)?;
        let node = item(&document.nodes, "node", index)?;
        let fault = |cause: &str| Error::new(cause).within(place("node", index, node.name.as_deref()));
        if is_ancestor[index] {
            return Err(fault("is its own ancestor, so the nodes form a cycle"));
        }
        let model_from_node = *model_from_parent * parent_from_node(node);
        if !model_from_node.is_finite() {
            return Err(fault("its transform is NaN or infinite"));
        }
        is_ancestor[index] = true;
        placed.push(PlacedNode { index, parent: parent.map(|(_, number)| number), model_from_node });
        path.push((Some((index, placed.len() as u32 - 1)), model_from_node, node.children.iter()));
    }
    Ok(placed)
}

pub fn parent_from_node(node: &Node) -> Affine3A {
    match &node.matrix {
        Some(matrix) => Affine3A::from_mat4(Mat4::from_cols_array(matrix)),
        None => {
            compose(node.translation, node.rotation.unwrap_or(NO_ROTATION), node.scale.unwrap_or([1.0; 3]))
        }
    }
}

fn compose(translation: [f32; 3], rotation: [f32; 4], scale: [f32; 3]) -> Affine3A {
    // Files round their quaternions. One that is not finite stays so, for the caller to report.
    let rotation = Vec4::from(rotation);
    let rotation = if rotation == Vec4::ZERO { Vec4::W } else { rotation / rotation.length() };
    Affine3A::from_scale_rotation_translation(
        Vec3::from(scale),
        Quat::from_vec4(rotation),
        Vec3::from(translation),
    )
}

/// `node_from_instance` for each copy of the node's mesh: just one, without `EXT_mesh_gpu_instancing`.
pub fn instances(source: &Source<'_>, node: &Node) -> Result<Vec<Affine3A>> {
    let open = |name: &str, kind: &str| {
        let index = node.extensions.instancing.attributes.get(name);
        index.map(|index| Accessor::open(source, *index, &[kind])).transpose()
    };
    let (translations, rotations, scales) =
        (open("TRANSLATION", "VEC3")?, open("ROTATION", "VEC4")?, open("SCALE", "VEC3")?);
    let counts = [&translations, &rotations, &scales].into_iter().flatten().map(|accessor| accessor.count);
    let Some(count) = counts.max() else { return Ok(vec![Affine3A::IDENTITY]) };
    limits::PARTS.check(count)?;

    let all: Vec<u32> = (0..count as u32).collect();
    let translations = values_or(translations, &all, [0.0; 3])?;
    let rotations = values_or(rotations, &all, NO_ROTATION)?;
    let scales = values_or(scales, &all, [1.0; 3])?;
    Ok((0..count).map(|i| compose(translations[i], rotations[i], scales[i])).collect())
}

fn values_or<const N: usize>(
    accessor: Option<Accessor<'_>>,
    all: &[u32],
    default: [f32; N],
) -> Result<Vec<[f32; N]>> {
    match accessor {
        Some(accessor) => accessor.finite_floats::<N>(all),
        None => Ok(vec![default; all.len()]),
    }
}
