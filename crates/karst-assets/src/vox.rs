//! MagicaVoxel's files: their scene as one set of voxels, and that as a model.

use std::collections::BTreeMap;

use dot_vox::{Dict, DotVoxData, SceneNode};
use glam::{Affine3A, DAffine3, DMat3, DVec3, IVec3, Vec3};
use karst_core::color::linear_from_srgb;
use karst_core::material::{Alpha, Material};
use karst_core::model::{Mesh, Part, Vertex};
use karst_core::{Error, Result};

use crate::Files;
use crate::builder::Builder;
use crate::limits::{self, Budget};

/// As MagicaVoxel's own exports have it.
const VOXEL_M: f32 = 0.1;
const FURTHEST: f64 = 1e6;

pub struct Voxels {
    /// With Y up, in cubes of 32 a side. A colour is numbered from 1, and 0 is empty.
    cubes: BTreeMap<[i32; 3], Vec<u8>>,
    /// The first and the last.
    pub bounds: [IVec3; 2],
    /// sRGB, by number.
    pub colors: [[u8; 3]; 256],
    materials: Vec<dot_vox::Material>,
}

fn damaged(cause: &str) -> Error {
    Error::new(cause).remedy("save it again from MagicaVoxel")
}

/// The parser passes over what it cannot read, and follows any depth of nesting. Returns the number of models.
fn check_chunks(bytes: &[u8]) -> Result<usize> {
    let (mut rest, mut models) = (
        bytes
            .strip_prefix(b"VOX ")
            .ok_or_else(|| damaged("this is not a MagicaVoxel file"))?
            .get(4..)
            .unwrap_or_default(),
        0,
    );
    let short = || damaged("the file is cut short");
    let word = |header: &[u8], index: usize| u32::from_le_bytes(header.as_chunks().0[index]) as usize;
    let main = rest.split_off(..12).ok_or_else(short)?;
    rest = rest.get(word(main, 1)..).and_then(|own| own.get(..word(main, 2))).ok_or_else(short)?;
    while !rest.is_empty() {
        let header = rest.split_off(..12).ok_or_else(short)?;
        rest.split_off(..word(header, 1))
            .filter(|_| word(header, 2) == 0)
            .ok_or_else(|| damaged("one of its chunks has a wrong size"))?;
        models += usize::from(header.starts_with(b"XYZI"));
    }
    Ok(models)
}

fn is_hidden(attributes: &Dict) -> bool {
    attributes.get("_hidden").is_some_and(|own| own == "1")
}

/// A turn is a byte: which column of the first two rows is not 0, and then the sign of each row.
fn transform(frame: &dot_vox::Frame) -> Result<DAffine3> {
    let byte: usize = frame.attributes.get("_r").and_then(|own| own.parse().ok()).unwrap_or(4);
    let (first, second) = (byte & 3, byte >> 2 & 3);
    if first == second || first.max(second) > 2 {
        return Err(damaged("an object has an impossible rotation"));
    }
    let columns = [first, second, 3 - first - second];
    let [x, y, z] =
        [0, 1, 2].map(|row| DVec3::AXES[columns[row]] * if byte >> (4 + row) & 1 == 1 { -1.0 } else { 1.0 });
    let shift = frame.position().map_or(IVec3::ZERO, |own| IVec3::new(own.x, own.y, own.z));
    Ok(DAffine3::from_mat3_translation(DMat3::from_cols(x, y, z).transpose(), shift.as_dvec3()))
}

/// Each model that shows in the first frame, with its place.
fn placed(data: &DotVoxData) -> Result<Vec<(u32, DAffine3)>> {
    if data.scenes.is_empty() {
        return Ok(vec![(0, DAffine3::IDENTITY)]);
    }
    let (mut open, mut found, visits) =
        (vec![(0u32, DAffine3::IDENTITY, 0)], Vec::new(), Budget::new(limits::NODES));
    while let Some((node, above, depth)) = open.pop() {
        limits::VOX_DEPTH.check(depth)?;
        match data
            .scenes
            .get(node as usize)
            .ok_or_else(|| damaged("its scene names an object that is not there"))?
        {
            SceneNode::Transform { attributes, layer_id, .. }
                if is_hidden(attributes)
                    || data.layers.get(*layer_id as usize).is_some_and(|own| own.hidden()) => {}
            SceneNode::Transform { frames, child, .. } => open.push((
                *child,
                above * frames.first().map_or(Ok(DAffine3::IDENTITY), transform)?,
                depth + 1,
            )),
            SceneNode::Group { children, .. } => {
                visits.spend(children.len())?;
                open.extend(children.iter().rev().map(|child| (*child, above, depth + 1)));
            }
            SceneNode::Shape { models, .. } => found.extend(models.first().map(|own| (own.model_id, above))),
        }
    }
    Ok(found)
}

fn index_of(place: IVec3) -> usize {
    (place & 31).dot(IVec3::new(1, 1_024, 32)) as usize
}

impl Voxels {
    pub fn load(files: &Files, path: &str) -> Result<Self> {
        Self::parse(&files.read(path, limits::VOX_FILE_BYTES)?)
            .map_err(|error| error.in_file(files.display(path)))
    }

    fn parse(bytes: &[u8]) -> Result<Self> {
        let models = check_chunks(bytes)?;
        let data = dot_vox::load_bytes(bytes)
            .ok()
            .filter(|own| own.models.len() == models)
            .ok_or_else(|| damaged("one of its models is damaged"))?;
        let (mut cubes, mut bounds, count) =
            (BTreeMap::new(), [IVec3::MAX, IVec3::MIN], Budget::new(limits::VOXELS));
        for (model, scene_from_model) in placed(&data)? {
            let model = data
                .models
                .get(model as usize)
                .ok_or_else(|| damaged("it has no model where its scene names one"))?;
            count.spend(model.voxels.len())?;
            let middle =
                glam::UVec3::new(model.size.x, model.size.y, model.size.z).map(|own| own / 2).as_dvec3();
            for voxel in &model.voxels {
                let point = scene_from_model.transform_point3(
                    DVec3::new(voxel.x.into(), voxel.y.into(), voxel.z.into()) + 0.5 - middle,
                );
                if point.abs().max_element() > FURTHEST {
                    return Err(damaged("an object is over a million voxels from the origin"));
                }
                let place = DVec3::new(point.x, point.z, -point.y).floor().as_ivec3();
                cubes.entry((place >> 5i32).to_array()).or_insert_with(|| vec![0; 1 << 15])
                    [index_of(place)] = voxel.i + 1;
                limits::VOX_CHUNKS.check(cubes.len())?;
                bounds = [bounds[0].min(place), bounds[1].max(place)];
            }
        }
        let color = |number: usize| {
            data.palette.get(number.wrapping_sub(1)).map_or([0; 3], |own| [own.r, own.g, own.b])
        };
        Ok(Self {
            bounds: if cubes.is_empty() { [IVec3::ZERO; 2] } else { bounds },
            cubes,
            colors: std::array::from_fn(color),
            materials: data.materials,
        })
    }

    pub fn get(&self, place: IVec3) -> u8 {
        self.cubes.get(&(place >> 5i32).to_array()).map_or(0, |own| own[index_of(place)])
    }

    /// `None` for a colour that is plain and matt.
    fn material(&self, number: u8) -> Option<Material> {
        let own = self.materials.iter().find(|own| own.id == u32::from(number))?;
        let share = |value: Option<f32>| {
            value.or(own.weight()).filter(|own| own.is_finite()).unwrap_or(0.0).clamp(0.0, 1.0)
        };
        let plain = Material {
            name: format!("colour {number}"),
            roughness: own.roughness().filter(|own| own.is_finite()).unwrap_or(0.5),
            ..Material::default()
        };
        match own.material_type()? {
            "_metal" => Some(Material { metallic: share(own.metalness()), ..plain }),
            "_emit" => Some(Material {
                emissive: self.linear(number) * (1.0 + 3.0 * share(own.emission())),
                ..plain
            }),
            "_glass" | "_blend" => {
                let opacity = (1.0 - share(own.transparency().or(own.opacity()))).max(0.15);
                Some(Material {
                    base_color: Vec3::ONE.extend(opacity),
                    alpha: if opacity < 1.0 { Alpha::Blend } else { Alpha::Opaque },
                    ..plain
                })
            }
            _ => None,
        }
    }

    fn linear(&self, number: u8) -> Vec3 {
        self.colors[usize::from(number)].map(|own| linear_from_srgb(f32::from(own) / 255.0)).into()
    }
}

/// It stands on its origin, which is under its middle.
pub(crate) fn read(bytes: &[u8], builder: &mut Builder) -> Result<()> {
    let voxels = Voxels::parse(bytes)?;
    let materials: Vec<Option<Material>> = (0..=255).map(|number| voxels.material(number)).collect();
    let is_clear = |number: u8| {
        number == 0 || materials[usize::from(number)].as_ref().is_some_and(|own| own.alpha.blends())
    };
    let [first, last] = voxels.bounds;
    let (foot, mut meshes) =
        (((first + last + 1).as_vec3() / 2.0).with_y(first.y as f32), BTreeMap::<u8, Mesh>::new());
    for (corner, cells) in voxels.cubes.iter().map(|(cube, cells)| (IVec3::from(*cube) * 32, cells)) {
        let color = |cell: IVec3, next: IVec3| {
            let own = Some(cells[index_of(cell)]).filter(|own| *own != 0)?;
            let other =
                if next >> 5i32 == IVec3::ZERO { cells[index_of(next)] } else { voxels.get(corner + next) };
            (other != own && is_clear(other)).then_some(own)
        };
        let mut sheets = Vec::new();
        karst_core::greedy::surface(IVec3::splat(32), color, |number, sheet| sheets.push((number, sheet)));
        builder.triangles.spend(2 * sheets.len())?;
        for (number, sheet @ [a, b, c, _]) in sheets {
            let mesh =
                meshes.entry(if materials[usize::from(number)].is_some() { number } else { 0 }).or_default();
            mesh.indices.extend([0, 1, 2, 0, 2, 3].map(|own| mesh.vertices.len() as u32 + own));
            mesh.vertices.extend(sheet.map(|own| Vertex {
                position: (((corner + own).as_vec3() - foot) * VOXEL_M).into(),
                normal: (b - a).cross(c - a).signum().as_vec3().into(),
                tangent: (b - a).signum().as_vec3().extend(1.0).into(),
                color: voxels.linear(number).extend(1.0).into(),
                ..Vertex::default()
            }));
        }
    }
    for (number, mesh) in meshes {
        let own = materials[usize::from(number)].clone().filter(|_| number != 0);
        let material =
            builder.add_material(own.unwrap_or(Material { roughness: 0.9, ..Material::default() }))?;
        let mesh = builder.add_mesh(mesh, material)?;
        builder.add_part(Part { mesh, material, model_from_mesh: Affine3A::IDENTITY })?;
    }
    Ok(())
}
