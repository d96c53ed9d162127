//! The ground.

use glam::DVec2;
use karst_core::frame::ObjectStyle;
use karst_core::{Error, Result};
use karst_sim::{Origin, Scatter};
use karst_world::generator::PRESETS;
use karst_world::store::Cover;
use karst_world::{ScatterRule, Stroke, Terrain};

use super::shaping::{
    self, AreaOptions, DigOptions, FlattenOptions, PaintOptions, PlaceOptions, PlantOptions, RaiseOptions,
    SmoothOptions,
};
use crate::convert::{Coordinate, Distance, Fraction, Length, Seed, Slope, Span, named, within};
use crate::declare::{Call, declare, options};
use crate::watchdog::spend_steps;

#[derive(Clone, Copy, PartialEq)]
pub struct Preset(&'static str);

named!(Preset, "preset", PRESETS.map(|(name, _)| (name, Preset(name))));

/// Holds one rule to about a million candidates round each view.
const MAX_SPACINGS_IN_VIEW: f64 = 500.0;

options! {
    struct TerrainOptions {
        /// `"valley"` by default. `"flat"` has height 0; `"valley"` and `"islands"` have water there.
        preset: Option<Preset>,
        /// Instead of a preset: a [recipe](terrain.md#recipes), as the path of a `.toml` file from the game's folder.
        recipe: Option<String>,
        /// Any number. 0 by default.
        seed: Option<Seed>,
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
        /// Keeps it to one of the recipe's biomes. Other rules keep off what is painted rock, sand or snow.
        biome: Option<String>,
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

pub(super) fn recipe_path(call: &Call, path: &str) -> Result<String> {
    let error = || {
        Error::new("`recipe` is not a `.toml` file").remedy("`karst world recipe` prints one to start from")
    };
    path.to_ascii_lowercase().ends_with(".toml").then(|| call.host.files.find(path)).ok_or_else(error)?
}

fn ground<'a>(call: &'a mut Call) -> Result<&'a Terrain> {
    call.host.world.terrain(call.space_id())
}

declare! {
    /// [Ground without an edge](terrain.md). Edits work anywhere, loaded or not, and are saved with the game.
    terrain = "terrain";

    /// Makes the ground, replacing any that there was and all that was scattered on it. The same preset or recipe and seed come back with their edits.
    Changes generate(call, options: TerrainOptions) -> () {
        // What follows it has to build its ground anew.
        spend_steps(400_000);
        let seed = options.seed.map_or(0, |own| own.0);
        let name = match (&options.recipe, options.preset) {
            (Some(_), Some(_)) => return Err(Error::new("it has both a `preset` and a `recipe`").remedy("keep one")),
            (Some(path), None) => recipe_path(call, path)?,
            (None, preset) => preset.map_or("valley", |preset| preset.0).to_owned(),
        };
        let space = call.space_id();
        call.host.world.set_terrain(space, Some(Origin::new(&name, seed)))
    }

    /// Takes the ground away, with its water and all that was scattered on it.
    Changes clear(call) -> () {
        let space = call.space_id();
        call.host.world.set_terrain(space, None)
    }

    /// The height of the water, or `nil` if there is none.
    Get water_level_m(call) -> Option<f64> { Ok(call.space().water_level_m()) }

    /// The height of the ground anywhere, loaded or not, edits included.
    Reads height(call, x: Coordinate, z: Coordinate) -> f64 {
        spend_steps(300);
        Ok(ground(call)?.height_m(DVec2::new(x.0, z.0)))
    }

    /// The biome that has the most of a place, or `nil` if none has any.
    Reads biome(call, x: Coordinate, z: Coordinate) -> Option<String> {
        spend_steps(300);
        let generator = &ground(call)?.generator;
        let shares = generator.evaluate(&generator.recipe.biomes.iter().map(|biome| biome.share).collect::<Vec<_>>(), &[x.0], &[z.0]);
        let present = generator.recipe.biomes.iter().zip(shares).filter(|(_, share)| share[0] > 0.0);
        Ok(present.max_by(|a, b| a.1[0].total_cmp(&b.1[0])).map(|(biome, _)| biome.name.clone()))
    }

    /// Whether the ground is cut away there.
    Reads is_hole(call, x: Coordinate, z: Coordinate) -> bool { Ok(ground(call)?.is_hole(DVec2::new(x.0, z.0))) }

    /// Lowers the ground by `depth_m` at the centre, fading to nothing at the radius.
    Changes dig(call, options: DigOptions) -> () { shaping::dig(call, options) }

    /// Raises it in the same way.
    Changes raise(call, options: RaiseOptions) -> () { shaping::raise(call, options) }

    /// Evens out its bumps.
    Changes smooth(call, options: SmoothOptions) -> () { shaping::smooth(call, options) }

    /// Makes it level.
    Changes flatten(call, options: FlattenOptions) -> () { shaping::flatten(call, options) }

    /// Changes its look.
    Changes paint(call, options: PaintOptions) -> () { shaping::paint(call, options) }

    /// Cuts it away, for both the eye and physics, as for the mouth of a cave.
    Changes cut_hole(call, options: AreaOptions) -> () { shaping::area(call, options, Stroke::Cover(Cover::HOLE, 0)) }

    /// Closes holes.
    Changes fill_hole(call, options: AreaOptions) -> () { shaping::area(call, options, Stroke::Cover(0, Cover::HOLE)) }

    /// Makes a scattered model grow here, whether or not the ground suits it. It replaces any other that was planted.
    Changes add_plants(call, options: PlantOptions) -> () { shaping::plant(call, options) }

    /// Takes away all that is scattered or planted here.
    Changes clear_plants(call, options: AreaOptions) -> () { shaping::area(call, options, Stroke::Cover(Cover::CLEARED, Cover::PLANT)) }

    /// Puts down a piece of scenery. It is kept with its chunk, not as an entity, so any number cost nothing while they are far away.
    Changes place(call, options: PlaceOptions) -> () { shaping::place(call, options) }

    /// Takes away the scenery that was placed here.
    Changes remove_placed(call, options: AreaOptions) -> () { shaping::area(call, options, Stroke::Unplace) }

    /// Undoes all of the game's edits here. A chunk with none left is no longer stored.
    Changes revert(call, options: AreaOptions) -> () { shaping::area(call, options, Stroke::Reset) }

    /// Spreads copies of a model over all ground that suits them. They are scenery, not entities.
    Changes scatter(call, options: ScatterOptions) -> () {
        let check = |name: &str, value, least, most| within(value, least, most).map_err(|error| error.within(name));
        let water_level_m = ground(call)?.climate().water_level_m.map_or(f64::NEG_INFINITY, f64::from);
        let spacing_m = check("`spacing_m`", options.spacing_m.0, 0.1, 10_000.0)?;
        let view_distance_m = options.view_distance_m.map_or(150.0 * spacing_m, |distance| distance.0);
        let [least, most] = options.scale.map_or([0.8, 1.2], |span| span.0);
        let biomes: Vec<&str> = ground(call)?.generator.recipe.biomes.iter().map(|biome| biome.name.as_str()).collect();
        if let Some(name) = options.biome.as_deref().filter(|name| !biomes.contains(name)) {
            return Err(Error::unknown("biome", name, biomes));
        }
        let rule = ScatterRule {
            seed: 0,
            plant: 0,
            biome: options.biome,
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
