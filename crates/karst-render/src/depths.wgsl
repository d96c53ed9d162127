// How water swallows light, for its own pass and for what is drawn over that.

const WATER_ABSORPTION_PER_M = vec3(0.55, 0.17, 0.14);
// An eye that is in the water has adapted to it.
const SWIMMER_ABSORPTION_PER_M = vec3(0.2, 0.065, 0.055);
const WATER_COLOR = vec3(0.002, 0.018, 0.028);

// For a pool's pixel: how far its surface is above the camera, and the share of the daylight that reaches it.
var<private> is_pool = false;
var<private> pool_rise_m = 0.0;
var<private> daylight_share = 1.0;

fn deep_water() -> vec3f {
    return exposed(daylight_share * WATER_COLOR * (daylight.sun_lux * max(view.sun.y, 0.0) / PI + ambient_nits(vec3(0.0, 1.0, 0.0))));
}

// Less than 0 above the water.
fn depth_below_m(offset: vec3f) -> f32 {
    return select(view.water_level_m - view.height_m, pool_rise_m, is_pool) - offset.y;
}

// The water between a camera under it and a place, lit from above.
fn murk_between(offset: vec3f) -> Air {
    let direction = normalize(offset);
    let eye_m = depth_below_m(vec3(0.0));
    let swum_m = min(length(offset), select(1e4, eye_m / direction.y, direction.y > 1e-4));
    let kept = exp(-SWIMMER_ABSORPTION_PER_M * swum_m);
    let halo = pow(saturate(dot(direction, normalize(view.sun + vec3(0.0, 0.8, 0.0)))), 6.0);
    let glow = deep_water() * (4.5 * exp(1.3 * direction.y) + 9.0 * halo) * exp(-SWIMMER_ABSORPTION_PER_M * eye_m);
    return Air(kept * exp(-SWIMMER_ABSORPTION_PER_M * max(depth_below_m(offset), 0.0)), glow * (1.0 - kept));
}

// Transparent things are drawn after the fog and the water, so they bring their own. Alpha is the
// share of their opacity that is left.
fn through_all(light: vec3f, offset: vec3f) -> vec4f {
    let air = air_between(offset);
    let hazed = light * air.kept + air.added;
    let depth_m = depth_below_m(offset);
    if UNDERWATER {
        let murk = murk_between(offset);
        // Only steep rays leave the water.
        return vec4(hazed * murk.kept + murk.added, select(smoothstep(0.6, 0.7, normalize(offset).y), 1.0, depth_m > 0.0));
    }
    if WATER && depth_m > 0.0 {
        let clarity = exp(-WATER_ABSORPTION_PER_M * (2.3 * depth_m));
        let mirrored = fresnel(vec3(0.05), saturate(toward_camera(offset).y)).x;
        return vec4(mix(deep_water(), hazed, clarity / max(clarity.b, 1e-9)), clarity.b * (1.0 - mirrored));
    }
    return vec4(hazed, 1.0);
}
