//! Quake III maps (IBSP 46), alone or in `.pk3` archives.

mod archives;
mod brushes;
mod bsp;
mod entities;
mod faces;
mod light;
mod scripts;
mod sky;
mod surfaces;

use glam::Vec3;
use karst_core::Result;
use serde_json::json;

use crate::Files;
use crate::builder::Builder;
use archives::Shelf;

const UNIT_M: f32 = 1.0 / 32.0;

/// The exposure at which a thousand nits are white, and the light that makes a white surface so.
const EXPOSURE_EV100: f32 = 9.702_75;
const WHITE_LUX: f32 = 1_000.0 * std::f32::consts::PI;

/// Quake has Z up.
fn from_quake([x, y, z]: [f32; 3]) -> Vec3 {
    Vec3::new(x, z, -y)
}

pub fn read(files: &Files, path: &str, map: Option<&str>, builder: &mut Builder) -> Result<()> {
    let (mut shelf, bytes) = Shelf::open(files, path, map, builder)?;
    let remedied = |error: karst_core::Error| {
        if error.remedy.is_some() { error } else { error.remedy("download or compile the map again") }
    };
    let bsp = bsp::Bsp::parse(&bytes).map_err(remedied)?;
    let mut surfaces = surfaces::Surfaces::new(&mut shelf, &bsp, builder);
    builder.source.is_map = true;
    builder.source.model.lightmap = light::lightmap(&bsp);
    let entities = entities::parse(bsp.entities);
    let is_world = |class: &String| class.eq_ignore_ascii_case("worldspawn");
    if !entities.iter().filter_map(|entity| entity.get("classname")).any(is_world) {
        return Err(remedied(karst_core::Error::new("its entities are damaged: there is no `worldspawn`")));
    }
    builder.source.volume = light::volume(&bsp, entities.first());
    entities::add(&entities, &bsp, &mut surfaces, builder).map_err(remedied)?;
    builder.source.extras = json!(entities.first().cloned().unwrap_or_default());
    for (key, value) in [
        ("exposure_ev100", json!(EXPOSURE_EV100)),
        ("sky_nits", json!(150)),
        ("sky_color", json!([0.7, 0.8, 1.0])),
        ("format", json!("quake3")),
    ] {
        builder.source.extras[key] = value;
    }
    surfaces.report(builder);
    Ok(())
}
