//! FBX, binary or text, through ufbx. It converts every file to metres with +Y up.

mod clips;
mod materials;
mod meshes;

use glam::{Affine3A, DQuat, DVec3, Quat, Vec3, Vec4};
use karst_core::model::Part;
use karst_core::rig::{Binding, Node, Rig, Transform};
use karst_core::view::Projection;
use karst_core::{Error, Result};
use rustc_hash::FxHashMap;

use crate::builder::Builder;
use crate::files::References;
use crate::limits::{self, Budget};
use crate::text::excerpt;

const SCALE_NODE: &str = " (scale)";

pub fn read(bytes: &[u8], references: &References<'_>, builder: &mut Builder) -> Result<()> {
    let scene = open(bytes)?;
    limits::NODES.check(scene.nodes.len())?;
    let mut rig = skeleton(&scene)?;
    rig.clips = clips::read(&scene, &rig, builder);
    let moves = !rig.clips.is_empty() || !scene.skin_deformers.is_empty();
    let rest = rig.resolve(rig.rest_pose()).model_from_node;

    let (mut materials, mut known, parts) =
        (materials::Materials::new(references), FxHashMap::default(), Budget::new(limits::PARTS));
    for (index, node) in scene.nodes.iter().enumerate() {
        let name = &node.element.name;
        builder.begin_node(Some(name), rig.nodes[index].parent.map(|parent| parent as u32), rest[index], []);
        // MotionBuilder stores its own viewports as cameras.
        if let Some(camera) = node.camera.as_ref().filter(|_| !name.starts_with("Producer ")) {
            builder.add_camera(rest[index], projection(camera))?;
        }
        let Some(mesh) = node.mesh.as_ref().filter(|_| node.visible) else { continue };
        let within = |error: Error| error.within(format!("node `{}`", excerpt(name)));
        let node_from_mesh = matrix(&node.geometry_to_node).map_err(within)?;
        let mut skin = meshes::skin(mesh, index, node_from_mesh).map_err(within)?;
        for (bone, _) in skin.iter_mut().flat_map(|skin| &mut skin.joints) {
            let added = rig.nodes[scene.nodes.len()..].binary_search_by_key(&Some(*bone), |node| node.parent);
            *bone = added.map_or(*bone, |added| scene.nodes.len() + added);
        }
        let weights = rig.node_weights[index].clone();
        let shape = meshes::Shape::new(mesh, skin.as_ref(), &rest, &rig.rest_weights[weights.clone()]);
        let skin = skin.map(|skin| {
            rig.skins.push(skin);
            rig.skins.len() - 1
        });
        let (node_from_mesh, model_from_mesh) =
            if skin.is_some() { Default::default() } else { (node_from_mesh, rest[index] * node_from_mesh) };
        for (slot, part) in mesh.material_parts.iter().enumerate().filter(|(_, part)| part.num_triangles > 0)
        {
            parts.spend(1)?;
            let material = materials
                .add(node.materials.get(slot).map(|material| &**material), mesh, builder)
                .map_err(within)?;
            let key = (mesh.element.typed_id, slot, material, skin);
            let mesh = match known.get(&key) {
                Some(mesh) => *mesh,
                None => shape.add(part, material, moves, builder).map_err(within)?,
            };
            known.insert(key, mesh);
            builder.add_part(Part { mesh, material, model_from_mesh }).map_err(within)?;
            rig.bindings.push(Binding { node: index, node_from_mesh, skin, weights: weights.clone() });
        }
    }
    if !scene.nurbs_surfaces.is_empty() {
        builder.warn(Error::new("NURBS surfaces are left out").remedy("convert them to meshes"));
    }
    if moves {
        builder.set_rig(rig);
    }
    Ok(())
}

fn allocator() -> ufbx::AllocatorOpts {
    ufbx::AllocatorOpts { memory_limit: limits::FBX_BYTES as usize, ..Default::default() }
}

fn open(bytes: &[u8]) -> Result<ufbx::SceneRoot> {
    let axes = ufbx::CoordinateAxes::right_handed_y_up();
    let options = ufbx::LoadOpts {
        temp_allocator: allocator(),
        result_allocator: allocator(),
        file_format: ufbx::FileFormat::Fbx,
        target_axes: axes,
        target_camera_axes: axes,
        target_unit_meters: 1.0,
        space_conversion: ufbx::SpaceConversion::ModifyGeometry,
        inherit_mode_handling: ufbx::InheritModeHandling::HelperNodes,
        generate_missing_normals: true,
        clean_skin_weights: true,
        use_blender_pbr_material: true,
        node_depth_limit: limits::FBX_DEPTH,
        ..Default::default()
    };
    let scene = ufbx::load_memory(bytes, options).map_err(fault)?;
    // The text format has no signature, so any prose would pass for an empty scene.
    if scene.nodes.len() <= 1
        && !bytes.starts_with(b"Kaydara")
        && !scene.metadata.creator.contains("FBX")
        && !bytes.starts_with(b"; FBX")
    {
        return Err(Error::new("this is not an FBX file"));
    }
    Ok(scene)
}

fn fault(error: ufbx::Error) -> Error {
    match error.type_ {
        ufbx::ErrorType::MemoryLimit => {
            Error::new(format!("over the limit of {} bytes once unpacked", limits::FBX_BYTES))
                .remedy("split the model into several files")
        }
        ufbx::ErrorType::NodeDepthLimit => {
            Error::new(format!("its nodes are nested more than {} deep", limits::FBX_DEPTH))
        }
        _ => Error::new(format!(
            "the FBX data is damaged or of an unknown version ({})",
            error.description.to_lowercase()
        )),
    }
}

/// The rig's nodes begin with the scene's, which ufbx sorts with parents first.
fn skeleton(scene: &ufbx::Scene) -> Result<Rig> {
    let mut rig = Rig::default();
    for (index, node) in scene.nodes.iter().enumerate() {
        let local = &node.local_transform;
        let within = |error: Error| error.within(format!("node `{}`", excerpt(&node.element.name)));
        let rest = Transform {
            translation: vector(local.translation).map_err(within)?,
            rotation: rotation(local.rotation),
            scale: vector(local.scale).map_err(within)?,
        };
        let parent = node
            .parent
            .as_ref()
            .map(|parent| parent.element.typed_id as usize)
            .filter(|parent| *parent < index);
        let helped = parent
            .filter(|_| node.is_scale_helper)
            .map(|parent| format!("{}{SCALE_NODE}", rig.nodes[parent].name));
        let name = helped.or(Some(node.element.name.to_string())).filter(|name| !name.is_empty());
        rig.nodes.push(Node { name: name.unwrap_or_else(|| format!("node {index}")), parent, rest });
        let first = rig.rest_weights.len();
        for (channel, key) in node.mesh.iter().flat_map(|mesh| meshes::targets(mesh)) {
            limits::MORPH_WEIGHTS.check(rig.rest_weights.len() + 1)?;
            rig.rest_weights.push(meshes::target_weight(channel, key, channel.weight));
        }
        rig.node_weights.push(first..rig.rest_weights.len());
    }
    // ufbx adds a node for the scale that a bone's children do not inherit, but only if this file scales
    // it. A clip from another file may, so such a bone always gets one.
    let keeps_scale = |node: &ufbx::Node| {
        node.children.iter().any(|child| child.original_inherit_mode != ufbx::InheritMode::Normal)
    };
    for (index, _) in scene
        .nodes
        .iter()
        .enumerate()
        .filter(|(_, node)| node.scale_helper.is_none() && node.bone.is_some() && keeps_scale(node))
    {
        let rest = Transform { translation: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE };
        rig.nodes.push(Node {
            name: format!("{}{SCALE_NODE}", rig.nodes[index].name),
            parent: Some(index),
            rest,
        });
        rig.node_weights.push(0..0);
    }
    Ok(rig)
}

fn projection(camera: &ufbx::Camera) -> Projection {
    let (fov_y_rad, half_height_m) =
        (camera.field_of_view_deg.y.to_radians() as f32, camera.orthographic_size.y as f32 / 2.0);
    let (near_m, far_m) = ((camera.near_plane as f32).max(1e-4), camera.far_plane as f32);
    match camera.projection_mode {
        ufbx::ProjectionMode::Perspective if (1e-3..3.1).contains(&fov_y_rad) => {
            Projection::Perspective { fov_y_rad, near_m: near_m.min(0.1) }
        }
        ufbx::ProjectionMode::Orthographic
            if half_height_m.is_normal() && near_m < far_m && far_m.is_finite() =>
        {
            Projection::Orthographic { half_height_m: half_height_m.abs(), near_m, far_m }
        }
        _ => Projection::default(),
    }
}

fn plain_vector(vector: ufbx::Vec3) -> Vec3 {
    DVec3::new(vector.x, vector.y, vector.z).as_vec3()
}

fn vector(vector: ufbx::Vec3) -> Result<Vec3> {
    crate::geometry::check_position(plain_vector(vector)).map(|()| plain_vector(vector))
}

fn rotation(turn: ufbx::Quat) -> Quat {
    Quat::from_vec4(
        Vec4::from(DQuat::from_xyzw(turn.x, turn.y, turn.z, turn.w).as_quat()).normalize_or(Vec4::W),
    )
}

fn matrix(m: &ufbx::Matrix) -> Result<Affine3A> {
    let column = |x, y, z| vector(ufbx::Vec3 { x, y, z }).map(Into::into);
    Ok(Affine3A::from_cols(
        column(m.m00, m.m10, m.m20)?,
        column(m.m01, m.m11, m.m21)?,
        column(m.m02, m.m12, m.m22)?,
        column(m.m03, m.m13, m.m23)?,
    ))
}
