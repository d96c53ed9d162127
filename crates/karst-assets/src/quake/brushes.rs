//! A brush is the space behind some planes. This finds its faces.

use glam::DVec3;
use karst_core::Result;
use karst_core::model::Mesh;

use super::bsp::{Brush, Bsp};
use super::{UNIT_M, from_quake};
use crate::builder::Builder;
use crate::{geometry, limits};

/// In Quake's units: beyond any map, and less than any detail.
const FAR: f64 = 262_144.0;
const NEAR: f64 = 0.01;

pub fn add(bsp: &Bsp, brush: &Brush, mesh: &mut Mesh, builder: &Builder) -> Result<()> {
    let sides = &bsp.sides[brush.sides.range()];
    limits::BRUSH_SIDES.check(sides.len())?;
    builder.triangles.spend(sides.len() * sides.len().div_ceil(8))?;
    let plane = |[plane, _]: &[u32; 2]| {
        let [x, y, z, distance] = bsp.planes[*plane as usize];
        (from_quake([x, y, z]).as_dvec3(), f64::from(distance))
    };
    for (index, (normal, distance)) in sides.iter().map(plane).enumerate() {
        let Some((across, _)) = normal.try_normalize().map(|normal| normal.any_orthonormal_pair()) else {
            continue;
        };
        let up = normal.cross(across);
        let mut polygon = [across + up, up - across, -across - up, across - up]
            .map(|way| normal * distance + way * FAR)
            .to_vec();
        for (_, other) in sides.iter().map(plane).enumerate().filter(|(other, _)| *other != index) {
            polygon = behind(&polygon, other);
        }
        if polygon.len() >= 3 && polygon.iter().all(|point| point.abs().max_element() < FAR / 2.0) {
            let first = mesh.vertices.len() as u32;
            // Rounding gives the faces that meet at a corner the very same point.
            let corner = |point: &DVec3| {
                geometry::bare_vertex((((point * 256.0).round() / 256.0).as_vec3() * UNIT_M).into())
            };
            mesh.vertices.extend(polygon.iter().map(corner));
            mesh.indices
                .extend((2..polygon.len() as u32).flat_map(|last| [first, first + last - 1, first + last]));
        }
    }
    Ok(())
}

fn behind(polygon: &[DVec3], (normal, distance): (DVec3, f64)) -> Vec<DVec3> {
    let mut kept = Vec::new();
    for (from, to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let [own, next] = [from, to].map(|point| normal.dot(*point) - distance);
        kept.extend((own <= NEAR).then_some(*from));
        kept.extend(
            (own.min(next) < -NEAR && own.max(next) > NEAR).then(|| from.lerp(*to, own / (own - next))),
        );
    }
    kept
}
