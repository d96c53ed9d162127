//! The ground.

use glam::DVec2;
use karst_core::frame::ObjectStyle;
use karst_core::{Error, Result};
use karst_sim::Scatter;
use karst_world::generator::Preset;
use karst_world::{ScatterRule, Terrain};

use crate::convert::{Coordinate, Distance, Fraction, Length, Slope, Span, named, within};
use crate::declare::{Call, declare, options};
use crate::watchdog::spend_steps;

named!(Preset, "preset", Preset::NAMED);

/// Holds one rule to about a million candidates round each view.
const MAX_SPACINGS_IN_VIEW: f64 = 500.0;

options! {
    struct TerrainOptions {
        /// `"valley"` by default. `"flat"` has height 0; `"valley"` and `"islands"` have water there.
        preset: Option<Preset>,
        /// Any number. 0 by default.
        seed: Option<f64>,
    }
}

options! {
    struct ScatterOptions {
        /// A model file, as a path from the game's folder. Simpler versions are made for the distance.
        model: String,
        /// There is at most one copy in each square of this size, which is 0.1 or more.
        spacing_m: Length,
        /// 150 spacings by default, and at most 500.
        view_distance_m: Option<Length>,
        /// The lowest and highest ground. Copies thin out toward the top. All dry land by default.
        height_m: Option<Span>,
        /// 35 by default.
        max_slope_deg: Option<Slope>,
        /// The least and most, from 0 to 1. Moisture comes in patches, and is 0.5 on average.
        moisture: Option<Span>,
        /// The least and greatest. `{ 0.8, 1.2 }` by default.
        scale: Option<Span>,
        /// Makes each copy a solid post, up to 2 m in radius, and needs a spacing of 1 m or more. 0, the default, can be walked through.
        solid_radius_m: Option<Distance>,
        /// How far the wind bends it, in metres for each metre of height. 0 by default.
        sway: Option<Fraction>,
        /// `true` by default.
        casts_shadow: Option<bool>,
    }
}

fn ground<'a>(call: &'a mut Call) -> Result<&'a Terrain> {
    call.space()
        .terrain()
        .ok_or_else(|| Error::new("there is no terrain").remedy("call `terrain.generate` first, in `start`"))
}

declare! {
    /// Ground without an edge.
    terrain = "terrain";

    /// Makes the ground, replacing any that there was and all that was scattered on it.
    Changes generate(call, options: TerrainOptions) -> () {
        // What follows it has to build its ground anew.
        spend_steps(400_000);
        let seed = options.seed.unwrap_or(0.0);
        let seed = if seed as i64 as f64 == seed { seed as i64 as u64 } else { seed.to_bits() };
        call.space().set_terrain(Some(Terrain::new(options.preset.unwrap_or(Preset::Valley), seed)));
        Ok(())
    }

    /// Takes the ground away, with its water and all that was scattered on it.
    Changes clear(call) -> () {
        call.space().set_terrain(None);
        Ok(())
    }

    /// The height of the water, or `nil` if there is none.
    Get water_level_m(call) -> Option<f64> { Ok(call.space().water_level_m()) }

    /// The height of the ground anywhere, loaded or not.
    Reads height(call, x: Coordinate, z: Coordinate) -> f64 {
        spend_steps(300);
        Ok(ground(call)?.height_m(DVec2::new(x.0, z.0)))
    }

    /// Spreads copies of a model over all ground that suits them. They are scenery, not entities.
    Changes scatter(call, options: ScatterOptions) -> () {
        let check = |name: &str, value, least, most| within(value, least, most).map_err(|error| error.within(name));
        let water_level_m = ground(call)?.climate.water_level_m.map_or(f64::NEG_INFINITY, f64::from);
        let spacing_m = check("`spacing_m`", options.spacing_m.0, 0.1, 10_000.0)?;
        let view_distance_m = options.view_distance_m.map_or(150.0 * spacing_m, |distance| distance.0);
        let [least, most] = options.scale.map_or([0.8, 1.2], |span| span.0);
        let rule = ScatterRule {
            seed: 0,
            spacing_m,
            height_m: options.height_m.map_or([water_level_m, f64::INFINITY], |span| span.0),
            max_slope: options.max_slope_deg.map_or(35.0, |slope| slope.0).to_radians().tan(),
            moisture: options.moisture.map_or([0.0, 1.0], |span| span.0),
            scale: [check("`scale`", least, 0.001, 1_000.0)?, check("`scale`", most, 0.001, 1_000.0)?],
        };
        let style = ObjectStyle {
            takes_decals: false,
            held_by: None,
            view_distance_m: check("`view_distance_m`", view_distance_m, 0.0, MAX_SPACINGS_IN_VIEW * spacing_m)? as f32,
            casts_shadow: options.casts_shadow.unwrap_or(true),
            sway: options.sway.map_or(0.0, |sway| sway.0 as f32),
        };
        let solid_radius_m = check("`solid_radius_m`", options.solid_radius_m.map_or(0.0, |radius| radius.0), 0.0, 2.0)?;
        if solid_radius_m > 0.0 && spacing_m < (solid_radius_m * most).max(1.0) {
            let error = Error::new("solid copies would crowd into each other");
            return Err(error.remedy("make `spacing_m` at least 1, and at least the radius of the largest copy"));
        }
        let space = call.space_id();
        call.host.world.scatter(space, Scatter { model: options.model, rule, style, solid_radius_m })
    }
}
