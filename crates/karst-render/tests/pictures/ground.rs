use std::sync::Arc;

use glam::DVec3;
use karst_core::frame::{Change, Sky};
use karst_core::material::Image;
use karst_core::terrain::GroundLayer;
use karst_core::view::Look;
use karst_world::{Eye, Pace, Terrain, TerrainStream, Workers};

use crate::support::{Stage, green};

/// Terrain painted black, so that any sky seen through it stands out.
fn black_ground(
    stage: &mut Stage,
    preset: &str,
    view_distance_m: f64,
    horizon_m: f32,
) -> impl FnMut(&mut Stage, DVec3, f64, f64) -> Image + use<> {
    let image = |texel| Image { name: String::new(), width: 1, height: 1, pixels: vec![texel] };
    let layer = GroundLayer { color: image([0, 0, 0, 255]), relief: image([128; 4]) };
    stage.frame.changes.push(Change::SetGround(vec![layer; 4]));
    let terrain = Arc::new(Terrain::preset(preset, 7).unwrap());
    stage.frame.climate = Some(terrain.climate());
    let mut stream = TerrainStream::new(Arc::clone(&terrain), view_distance_m, Arc::new(Workers::new(2)));
    move |stage, above, yaw_deg, pitch_deg| {
        let position = above + DVec3::Y * terrain.height_m(glam::dvec2(above.x, above.z));
        stage.aim(position, yaw_deg, pitch_deg);
        stage.frame.views[0].terrain = stream
            .update(&[Eye::new(position, &terrain)], Pace::Complete, &mut stage.frame.changes)
            .remove(0);
        stage.frame.views[0].terrain.horizon_m = horizon_m;
        stage.draw().0
    }
}

#[test]
fn no_sky_shows_through_the_ground() {
    let mut stage = Stage::new(|options| options.shadows = false);
    // Just after sunset nothing glints, and with this horizon nothing fades.
    stage.frame.sky = Sky {
        sun: Look { yaw_deg: 0.0, pitch_deg: -1.5 },
        cloud_cover: 0.0,
        visibility_m: f32::INFINITY,
        exposure_ev100: 10.0,
        ..Sky::default()
    };
    let mut look = black_ground(&mut stage, "mountains", 8_000.0, 1e20);
    let mut sky_pixels = 0;
    for step in 0..24 {
        let above = DVec3::new(1e6 + f64::from(step) * 37.3, 3.0 + f64::from(step % 4).powi(4) * 4.0, -5e5);
        let image = look(&mut stage, above, f64::from(step) * 47.0, -12.0);
        // Going up a column, ground never follows sky.
        for x in 0..192 {
            let is_ground = |y: &u32| green(&image, x, *y) < 112;
            let skyline = (0..128).find(is_ground).unwrap_or(128);
            assert!(skyline < 127, "step {step}");
            sky_pixels += skyline;
            assert!((skyline..128).all(|y| is_ground(&y)), "step {step}, column {x}");
        }
    }
    assert!(sky_pixels > 10_000);
}

#[test]
fn the_edge_of_the_world_cannot_be_seen() {
    let mut stage = Stage::new(|options| options.shadows = false);
    let image =
        black_ground(&mut stage, "flat", 4_000.0, 4_000.0)(&mut stage, DVec3::Y * 1_500.0, 0.0, -25.0);
    let steps = (30..127)
        .flat_map(|y| (0..192).map(move |x| (x, y)))
        .map(|(x, y)| green(&image, x, y).abs_diff(green(&image, x, y + 1)));
    assert!(steps.max().unwrap() < 12);
    assert!(green(&image, 96, 30) > green(&image, 96, 127) + 60);
}
