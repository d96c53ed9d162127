//! The lights of a 2D view, and how far each reaches in every direction.

use std::f64::consts::TAU;
use std::sync::Arc;

use glam::{DVec2, Vec2, Vec3Swizzles};
use karst_core::flat::{FlatFrame, FlatLight, SHADOW_RAYS};
use karst_core::light::Light;

use super::lens::Lens;
use super::painter::srgb;
use crate::entity::Motion;
use crate::flat::heading_of;
use crate::{EntityId, Fixtures, Identity, SpaceId, World};

const MAX_LIGHTS: usize = 4_096;
/// The nearest have them.
const MAX_SHADOWED: usize = 64;
const MAX_SHADOW_M: f64 = 128.0;
/// A light of this many shows art in its own colours.
const WHITE_LUMENS: f32 = 800.0;
/// How far light goes into what stops it, so that a wall's face is lit.
const SOAK_M: f32 = 0.9;

/// Light that is alike all over one view, for a view that has more than the frame's own.
pub fn add_ambient(frame: &mut FlatFrame, lens: &Lens, color: glam::Vec3) {
    let (centre, range_px) = (lens.middle().as_vec2(), 50.0 * lens.size.length());
    let light = FlatLight {
        centre,
        range_px,
        shadow: -1.0,
        color,
        soak: 0.0,
        direction: Vec2::X,
        cone: [-2.0, -3.0],
    };
    frame.lights.extend((color != glam::Vec3::ZERO).then_some(light));
}

pub fn add_lights(frame: &mut FlatFrame, world: &World, space: SpaceId, lens: &Lens, progress: f64) {
    let mut all = world.entities.query::<(&EntityId, &Arc<Identity>, &Motion, &Fixtures)>();
    let placed = all.iter().filter(|(id, own, ..)| own.space == space && !World::is_guess(**id)).filter_map(
        |(id, _, motion, fixtures)| {
            let (pose, light) = (motion.between_ticks(world.tick, progress), fixtures.light?);
            let own = lens.near(pose.position.xy())?;
            let offset = own.pixel(pose.position.xy()).as_dvec2() - lens.middle();
            let beyond_px = (offset.abs() - lens.size.as_dvec2() / 2.0).max(DVec2::ZERO).length();
            (beyond_px < f64::from(light.range_m) * lens.px_per_m).then_some((
                (offset.length().to_bits(), *id),
                own,
                pose,
                light,
            ))
        },
    );
    let mut lights: Vec<_> = placed.collect();
    lights.sort_by_key(|(key, ..)| *key);
    let mut shadowed = 0;
    for ((_, id), lens, pose, Light { candela, range_m, cone_rad, casts_shadow }) in
        lights.into_iter().take(MAX_LIGHTS)
    {
        let (centre, strength) = (pose.position.xy(), candela.max_element().max(f32::MIN_POSITIVE));
        let row = (casts_shadow && shadowed < MAX_SHADOWED).then_some(frame.shadows.len() / SHADOW_RAYS);
        if row.is_some() {
            shadowed += 1;
            let mut reach = [1.0; SHADOW_RAYS];
            world.shadow_edges(space, id, centre, f64::from(range_m).min(MAX_SHADOW_M), |ends| {
                shade(&mut reach, ends.map(|end| lens.right().rotate(end) / f64::from(range_m)))
            });
            frame.shadows.extend(reach);
        }
        frame.lights.push(FlatLight {
            centre: lens.pixel(centre),
            range_px: range_m * lens.px_per_m as f32,
            shadow: row.map_or(-1.0, |row| row as f32),
            color: srgb(candela / strength) * strength / (WHITE_LUMENS * Light::CANDELA_PER_LUMEN),
            soak: SOAK_M / range_m,
            direction: lens.right().rotate(heading_of(pose.rotation)).as_vec2() * Vec2::new(1.0, -1.0),
            cone: cone_rad.map_or([-2.0, -3.0], |[inner, outer]| [inner.cos(), outer.cos() - 1e-3]),
        });
    }
}

/// Shortens the rays that meet the face of an edge, whose ends are from the light.
fn shade(reach: &mut [f32; SHADOW_RAYS], [to, from]: [DVec2; 2]) {
    static RAYS: std::sync::LazyLock<Vec<DVec2>> = std::sync::LazyLock::new(|| {
        (0..SHADOW_RAYS).map(|ray| DVec2::from_angle((ray as f64 + 0.5) / SHADOW_RAYS as f64 * TAU)).collect()
    });
    let area = from.perp_dot(to);
    if area > 0.0 {
        let first = from.to_angle() / TAU * SHADOW_RAYS as f64 - 0.5;
        let last = first + from.angle_to(to) / TAU * SHADOW_RAYS as f64;
        for ray in
            (first.ceil() as i64..=last.floor() as i64).map(|ray| ray.rem_euclid(SHADOW_RAYS as i64) as usize)
        {
            reach[ray] = reach[ray].min((area / RAYS[ray].perp_dot(to - from)).abs() as f32);
        }
    }
}
