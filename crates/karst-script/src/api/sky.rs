//! The sky.

use std::f64::consts::FRAC_1_SQRT_2;

use glam::{DVec3, Vec3};
use karst_core::frame::PlainSky;
use karst_core::view::Look;

use crate::convert::{Angle, Brightness, Color, Exposure, Fraction, Pitch, Visibility};
use crate::declare::{declare, options};

options! {
    struct SkyOptions {
        /// Places the sun as on a spring day, with north along −Z: it rises at 6 and sets at 18.
        hour: Option<Angle>,
        /// The yaw that faces the sun. 125 at first.
        sun_yaw_deg: Option<Angle>,
        /// Above the horizon. 35 at first.
        sun_pitch_deg: Option<Pitch>,
        /// From 0 to 1. 0.4 at first.
        cloud_cover: Option<Fraction>,
        /// How far one can see through the haze at height 0. 30,000 at first.
        visibility_m: Option<Visibility>,
        /// Lower is brighter. 14 at first, which suits daylight.
        exposure_ev100: Option<Exposure>,
        /// Lets exposure go on from there to follow the picture, as an eye does. `false` at first.
        auto_exposure: Option<bool>,
    }
}

options! {
    struct PlainSkyOptions {
        /// What is seen where nothing is drawn. Black by default.
        color: Option<Color>,
        /// White light from every direction. 0 by default; a lit room has about 50.
        ambient_nits: Option<Brightness>,
        /// 0 by default; the real sun gives 100,000. `sky.set` places it.
        sun_lux: Option<Brightness>,
        /// Fades all into `color`, so that one sees about this far. There is no haze by default.
        visibility_m: Option<Visibility>,
    }
}

/// The sun at the equinox, 45° north.
fn sun_at(hour: f64) -> Look {
    let (west, south) = ((hour - 12.0) * 15.0).to_radians().sin_cos();
    Look::along(DVec3::new(-west, south * FRAC_1_SQRT_2, south * FRAC_1_SQRT_2))
}

declare! {
    /// The sun, the clouds and the haze.
    sky = "sky";

    /// Changes what is named and keeps the rest.
    Changes set(call, options: SkyOptions) -> () {
        let sky = &mut call.space().sky;
        sky.sun = options.hour.map_or(sky.sun, |hour| sun_at(hour.0));
        sky.auto_exposure = options.auto_exposure.unwrap_or(sky.auto_exposure);
        sky.sun.yaw_deg = options.sun_yaw_deg.map_or(sky.sun.yaw_deg, |yaw| yaw.0);
        sky.sun.pitch_deg = options.sun_pitch_deg.map_or(sky.sun.pitch_deg, |pitch| pitch.0);
        sky.cloud_cover = options.cloud_cover.map_or(sky.cloud_cover, |cover| cover.0 as f32);
        sky.visibility_m = options.visibility_m.map_or(sky.visibility_m, |visibility| visibility.0 as f32);
        sky.exposure_ev100 = options.exposure_ev100.map_or(sky.exposure_ev100, |exposure| exposure.0 as f32);
        Ok(())
    }

    /// Replaces the atmosphere with one colour and even light, for rooms and caves. `nil` brings it back.
    Changes set_plain(call, options: Option<PlainSkyOptions>) -> () {
        let white = |amount: Option<Brightness>| Vec3::splat(amount.map_or(0.0, |amount| amount.0 as f32));
        call.space().sky.plain = options.map(|options| PlainSky {
            color: options.color.map_or(Vec3::ZERO, |color| color.0),
            ambient_nits: white(options.ambient_nits),
            sun_lux: white(options.sun_lux),
            visibility_m: options.visibility_m.map(|own| own.0 as f32),
        });
        Ok(())
    }
}
