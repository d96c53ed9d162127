//! Makes a scene of a level.

use glam::{Vec2, Vec3, Vec4};
use karst_assets::level::{LightBaking, Mover, Node, PartBaking, Source};
use karst_core::light::Light;
use karst_core::material::{Alpha, Material, Texture, Wrap};
use karst_core::model::ModelLight;
use karst_core::{Error, Result};
use rustc_hash::FxHashMap;

use super::{Cover, Lamp, Paint, Picture, Scene, Sky, Sun, Triangle};

/// Products of three lengths must stay finite.
pub const FARTHEST_M: f32 = 1e9;
const MOST_TRIANGLES: usize = 20_000_000;
/// The longest sides of a picture that only colours light, and of one that shapes it.
const SIDES: [u32; 2] = [128, 1_024];
const SUN_RADIUS_DEG: f64 = 0.5;

impl Scene {
    /// Returns where each part's triangles start, too. They keep their order, with no gaps.
    pub fn of(source: &Source, bakings: &[PartBaking], bounces: u32) -> Result<(Self, Vec<usize>)> {
        let (sky, sun) = daylight(source);
        let lamps = source.nodes.iter().filter(|node| node.light_baking() != LightBaking::Live);
        let lamps = lamps.filter_map(|node| Some(lamp(&source.model.lights[node.light? as usize], node)));
        let lamps =
            lamps.filter(|own| own.candela != Vec3::ZERO && own.position.abs().max_element() <= FARTHEST_M);
        let mut scene = Self {
            triangles: Vec::new(),
            paints: Vec::new(),
            pictures: Vec::new(),
            lamps: lamps.collect(),
            sun,
            sky,
            bounces,
            texel_m: 1.0,
        };
        let parts = || source.parts().zip(bakings).filter(|(_, baking)| **baking != PartBaking::Absent);
        let count: usize = parts().map(|((part, _), _)| source.meshes.get(part.mesh).triangles.len()).sum();
        if count > MOST_TRIANGLES {
            return Err(Error::new(format!(
                "its {count} triangles are over the limit of {MOST_TRIANGLES} in a bake"
            ))
            .remedy("set the property `bake` to `none` on grass and other small things"));
        }
        if let Some(((_, node), _)) = parts().find(|((_, node), _)| {
            node.has_mesh()
                && node.bounds.min.abs().max(node.bounds.max.abs()).max_element() > FARTHEST_M / 2.0
        }) {
            return Err(Error::new(format!("node `{}` is too far from the origin to bake", node.name))
                .remedy("move it nearer, or set its property `bake` to `none`"));
        }
        let mut known = FxHashMap::default();
        source.model.materials.iter().for_each(|material| scene.add_paint(source, material, &mut known));
        scene.triangles.reserve_exact(count);
        let firsts = bakings.iter().enumerate().map(|(part, baking)| {
            let first = scene.triangles.len();
            if *baking != PartBaking::Absent {
                scene.add_part(source, part);
            }
            first
        });
        let firsts = firsts.collect();
        Ok((scene, firsts))
    }

    fn add_paint(
        &mut self,
        source: &Source,
        material: &Material,
        known: &mut FxHashMap<(usize, [Wrap; 2], u32), u32>,
    ) {
        let cover = match material.alpha {
            Alpha::Opaque => Cover::Opaque,
            Alpha::Cutout(cutoff) => Cover::Cutout(cutoff),
            Alpha::Blend | Alpha::Add => Cover::Veil,
        };
        let mut picture = |texture: Option<Texture>, side: u32| {
            let Texture { image, sampler, .. } = texture?;
            Some(*known.entry((image, sampler.wrap, side)).or_insert_with(|| {
                self.pictures.push(Picture::new(&source.model.images[image], sampler.wrap, side));
                self.pictures.len() as u32 - 1
            }))
        };
        let paint = Paint {
            color_picture: picture(material.base_color_texture, SIDES[usize::from(cover != Cover::Opaque)]),
            glow_picture: picture(material.emissive_texture, SIDES[0]),
            cover,
            nits: material.emissive.min(Vec3::splat(1e12)),
            glows_behind: material.double_sided,
        };
        self.paints.push(paint);
    }

    fn add_part(&mut self, source: &Source, index: usize) {
        let part = source.model.parts[index];
        let (mesh, mover) = (source.meshes.get(part.mesh), Mover::new(part.model_from_mesh));
        let material = &source.model.materials[part.material];
        self.triangles.extend(mesh.triangles.iter().map(|corners| {
            let vertices = mover.corners(*corners).map(|own| mesh.vertex(own as usize));
            let uvs = [material.base_color_texture, material.emissive_texture].map(|texture| {
                let uv = |own: Texture, uvs: [[f32; 2]; 2]| {
                    own.uv_transform.transform_point2(uvs[usize::from(own.uv_set)].into())
                };
                vertices.map(|vertex| texture.map_or(Vec2::ZERO, |own| uv(own, vertex.uvs)))
            });
            let tint = vertices.iter().map(|vertex| Vec4::from(vertex.color)).sum::<Vec4>() / 3.0;
            Triangle {
                corners: vertices.map(|vertex| mover.transform.transform_point3(vertex.position.into())),
                uvs,
                color: (material.base_color * tint).clamp(Vec4::ZERO, Vec4::ONE),
                paint: part.material as u32,
                has_dark_back: false,
            }
        }));
    }
}

fn lamp(&ModelLight { light, position, direction }: &ModelLight, node: &Node) -> Lamp {
    // The range that a light is given when it has none only saves the renderer work.
    let has_range = light.range_m != Light::natural_range_m(light.candela);
    let cone = light.cone_rad.map_or(Vec4::W, |cone| {
        let [inner, outer] = cone.map(libm::cosf);
        direction.extend(-outer) / (inner - outer).max(1e-3)
    });
    Lamp {
        position,
        candela: light.candela.min(Vec3::splat(1e15)),
        radius_m: node.extra("radius_m").as_f64().unwrap_or(0.0).clamp(0.0, 1e6) as f32,
        per_range_squared: if has_range { 1.0 / (light.range_m * light.range_m) } else { 0.0 },
        cone,
        is_direct: node.light_baking() == LightBaking::Whole,
    }
}

fn daylight(source: &Source) -> (Sky, Option<Sun>) {
    let toward = source.model.sun.map_or_else(|| source.sun_look().forward().as_vec3(), |sun| -sun.direction);
    let (sky, lux) = if source.has_atmosphere() {
        Sky::atmosphere(toward, source.cloud_cover())
    } else {
        (Sky::even(source.sky_nits().unwrap_or_default()), source.model.sun.map_or(Vec3::ZERO, |sun| sun.lux))
    };
    let radius_deg = source.sun_node.and_then(|node| source.nodes[node].extra("radius_deg").as_f64());
    let sun = Sun {
        toward,
        lux: lux.min(Vec3::splat(1e15)),
        radius_rad: radius_deg.unwrap_or(SUN_RADIUS_DEG).clamp(0.0, 30.0).to_radians() as f32,
        is_direct: source.sun_baking() == LightBaking::Whole,
    };
    (sky, (lux != Vec3::ZERO && source.sun_baking() != LightBaking::Live).then_some(sun))
}
