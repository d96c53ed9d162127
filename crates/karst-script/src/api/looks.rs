//! Lights, decals, probes and materials, as scripts describe them.

use glam::{Vec3, Vec3Swizzles};
use karst_assets::Finish;
use karst_core::fixture::{Decal, Probe};
use karst_core::light::Light;

use crate::convert::{Brightness, Color, Cone, Distance, Extent, Fraction, Length, Scale, Speed};
use crate::declare::options;

options! {
    struct LightOptions {
        /// 800 by default, as from a household bulb. A spot is as bright within its cone as a point light is all round.
        lumens: Option<Brightness>,
        /// White by default.
        color: Option<Color>,
        /// It fades to nothing here, and a shorter range is faster. By default, where it gives 0.1 lux.
        range_m: Option<Length>,
        /// Makes it a spot this wide, which shines along the entity's −Z, or its +X in 2D.
        cone_deg: Option<Cone>,
        /// The share of a spot's cone over which it fades. 0.25 by default.
        softness: Option<Fraction>,
        /// `false` by default. The nearest few that ask for shadows have them.
        casts_shadow: Option<bool>,
    }
}

impl From<LightOptions> for Light {
    fn from(options: LightOptions) -> Self {
        let lumens = options.lumens.map_or(800.0, |lumens| lumens.0 as f32);
        let candela = options.color.map_or(Vec3::ONE, |color| color.0) * lumens * Self::CANDELA_PER_LUMEN;
        let inner_share = 1.0 - options.softness.map_or(0.25, |softness| softness.0);
        Self {
            candela,
            range_m: options.range_m.map_or(Self::natural_range_m(candela), |range| range.0 as f32),
            cone_rad: options
                .cone_deg
                .map(|cone| [inner_share, 1.0].map(|share| (cone.0 / 2.0 * share).to_radians() as f32)),
            casts_shadow: options.casts_shadow.unwrap_or(false),
        }
    }
}

options! {
    struct DecalOptions {
        /// An image file, as a path from the game's folder. Without one it is a soft disc.
        image: Option<String>,
        /// The width, height and depth of its box, round the entity. One number is half as deep. 1 by default.
        size_m: Option<Extent>,
        /// It multiplies the image.
        color: Option<Color>,
        /// 1 by default.
        opacity: Option<Fraction>,
        /// That of the surface by default. 0.1 is wet.
        roughness: Option<Fraction>,
        /// Makes it shine. 1 is about white.
        glow: Option<Speed>,
    }
}

impl DecalOptions {
    /// The decal, and its image's path.
    pub fn parts(self) -> (Decal, Option<String>) {
        let size_m = self.size_m.map_or(Vec3::ONE, |size| size.0);
        let decal = Decal {
            image: None,
            size_m: if size_m == Vec3::splat(size_m.x) { size_m.with_z(size_m.z / 2.0) } else { size_m },
            color: self
                .color
                .map_or(Vec3::ONE, |color| color.0)
                .extend(self.opacity.map_or(1.0, |opacity| opacity.0 as f32)),
            roughness: self.roughness.map(|roughness| roughness.0 as f32),
            glow: self.glow.map_or(0.0, |glow| glow.0 as f32),
        };
        (decal, self.image)
    }
}

options! {
    struct ProbeOptions {
        /// The box round the entity whose surfaces reflect it. Fit it to a room's walls. 10 by default.
        size_m: Option<Extent>,
        /// `false` keeps its first picture. By default it follows the sky, and what changes within 20 m of its box.
        renews: Option<bool>,
    }
}

impl From<ProbeOptions> for Probe {
    fn from(options: ProbeOptions) -> Self {
        Self {
            size_m: options.size_m.map_or(Vec3::splat(10.0), |size| size.0),
            renews: options.renews.unwrap_or(true),
        }
    }
}

options! {
    struct MaterialOptions {
        /// 0 for a shape by default.
        metallic: Option<Fraction>,
        /// From 0, a mirror, to 1. It is 0.7 for a shape by default.
        roughness: Option<Fraction>,
        /// Makes it shine in its own colour. 1 is about white.
        glow: Option<Speed>,
        /// Below 1 it is transparent.
        opacity: Option<Fraction>,
        /// An image file, as a path from the game's folder. Its clear parts are cut away.
        color_map: Option<String>,
        /// In tangent space, with green pointing up the image.
        normal_map: Option<String>,
        /// Gives it depth by parallax. White is on the surface, and black is `height_m` below.
        height_map: Option<String>,
        /// 0.03 by default.
        height_m: Option<Distance>,
        /// How often its maps repeat: one number, or a vector's `x` across and `y` down.
        repeats: Option<Scale>,
    }
}

impl From<MaterialOptions> for Finish {
    fn from(options: MaterialOptions) -> Self {
        Self {
            metallic: options.metallic.map(|share| share.0 as f32),
            roughness: options.roughness.map(|share| share.0 as f32),
            glow: options.glow.map(|glow| glow.0 as f32),
            opacity: options.opacity.map(|share| share.0 as f32),
            color_map: options.color_map,
            normal_map: options.normal_map,
            height_map: options.height_map,
            height_m: options.height_m.map(|height| height.0 as f32),
            repeats: options.repeats.map(|repeats| repeats.0.xy()),
        }
    }
}
