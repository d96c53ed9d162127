// The sky, its clouds and the haze in front of it.
//
// import daylight.wgsl

@group(1) @binding(0) var<uniform> daylight: Daylight;
@group(1) @binding(1) var sky_map: texture_2d<f32>;
@group(1) @binding(2) var clamping: sampler;
@group(1) @binding(3) var noise_map: texture_2d<f32>;
@group(1) @binding(4) var repeating: sampler;

const CLOUD_HEIGHT_M = 2600.0;
const CLOUD_TILE_M = 32768.0;
const HAZE_SCALE_HEIGHT_M = 1400.0;
// Haze scatters blue more than red.
const HAZE_TINT = vec3(0.68, 1.0, 1.5);
// Twice the real one, which would be a speck.
const SUN_RADIUS_RAD = 0.009;

fn clear_sky_nits(direction: vec3f) -> vec3f {
    if !ATMOSPHERE {
        return daylight.ambient;
    }
    return textureSampleLevel(sky_map, clamping, sky_map_uv(direction), 0.0).rgb * SKY_MAP_NITS;
}

// Above 0 inside a cloud, and greater where it is thicker.
fn cloud_mass(uv: vec2f, level: f32) -> f32 {
    return textureSampleLevel(noise_map, repeating, uv, level).r - mix(0.86, 0.22, sqrt(view.cloud_cover) * 0.5 + view.cloud_cover * 0.5);
}

fn puffed_cloud_mass(uv: vec2f, level: f32) -> f32 {
    return cloud_mass(uv, level) + 0.2 * (textureSampleLevel(noise_map, repeating, uv * 5.0, level + 2.3).g - 0.5);
}

// The share of the sun that the clouds let through to a place.
fn cloud_light(offset: vec3f) -> f32 {
    let rise_m = CLOUD_HEIGHT_M - view.height_m - offset.y;
    let place = view.cloud_place + offset.xz + view.sun.xz * (rise_m / max(view.sun.y, 0.2));
    return 1.0 - view.cloud_shade * smoothstep(0.0, 0.09, cloud_mass(place / CLOUD_TILE_M, 0.0));
}

fn with_clouds(clear: vec3f, direction: vec3f) -> vec3f {
    if !ATMOSPHERE || direction.y * view.cloud_cover <= 0.0 {
        return clear;
    }
    // The layer bends down toward the horizon, and keeps above a camera that climbs.
    let distance_m = max(CLOUD_HEIGHT_M - view.height_m, 1000.0) / (direction.y + 0.08);
    let uv = (view.cloud_place + direction.xz * distance_m) / CLOUD_TILE_M;
    let pixel_m = distance_m / ((direction.y + 0.08) * view.size_px.y);
    let level = log2(pixel_m * 256.0 / CLOUD_TILE_M) - 1.0;
    var mass = puffed_cloud_mass(uv, level);
    if mass < -0.04 {
        return clear;
    }
    mass += 0.075 * (textureSampleLevel(noise_map, repeating, uv * 23.0, level + 4.5).r - 0.5);
    // More cloud toward the sun shades this place, and more overhead makes it a base.
    let toward_light = view.sun.xz * 260.0 - direction.xz * 420.0;
    let shade = 1.0 - exp(-max(puffed_cloud_mass(uv + toward_light / CLOUD_TILE_M, level) * 9.0 + mass * 7.0, 0.0));
    let lining = pow(saturate(dot(direction, view.sun)), 12.0) * exp(-mass * 18.0);
    let nits = daylight.cloud_nits * (mix(1.7, 0.16, shade) + lining) + clear * mix(1.2, 0.55, shade) + daylight.ambient * 0.8;
    let cover = smoothstep(0.0, 0.11, mass) * smoothstep(0.0, 0.2, direction.y);
    return mix(clear, nits, cover);
}

// Each cell of a grid round the sky holds a star, and most are too faint to see. By day they are lost in the blue.
fn star_nits(direction: vec3f) -> vec3f {
    let place = direction * 90.0;
    var hash = dot(bitcast<vec3u>(vec3i(floor(place))), vec3(0x9e3779b1u, 0x85ebca77u, 0xc2b2ae3du));
    hash = (hash ^ (hash >> 15u)) * 0x2c1b3c6du;
    let chance = unpack4x8unorm(hash ^ (hash >> 13u));
    let apart = distance(direction, normalize(floor(place) + 0.25 + 0.5 * chance.xyz));
    let size = max(1.3 * view.half_height / view.size_px.y, 4e-4);
    let brightness = 22.0 * pow(chance.w, 24.0) * smoothstep(0.0, 0.25, direction.y) * (4e-4 / size);
    return mix(vec3(1.0, 0.85, 0.7), vec3(0.75, 0.85, 1.0), chance.x) * brightness * fade(0.0, 2.0 * size, apart);
}

fn sky_nits(direction: vec3f, cloudless: vec3f) -> vec3f {
    // With no ground to fade into it, the lower half is the ground that lights things from below.
    let below = (1.0 - exp(9.0 * min(direction.y, 0.0))) * step(1e29, view.horizon_m);
    let clear = mix(cloudless, daylight.ground_nits * 0.6, below);
    let disc = fade(SUN_RADIUS_RAD * 0.8, SUN_RADIUS_RAD * 1.3, distance(direction, view.sun));
    return with_clouds(clear + (daylight.sun_lux * disc * 3.0 + star_nits(direction)) * step(0.0, direction.y), direction);
}

// Light that has come through the air: what is left of its own, and what the air has added, exposed.
struct Air {
    kept: vec3f,
    added: vec3f,
}

// The last of the ground gives way to exactly what is behind it, so no edge is ever seen.
fn horizon_fade(offset: vec3f) -> f32 {
    return smoothstep(0.6, 0.98, length(offset.xz) / view.horizon_m);
}

fn haze_kept(offset: vec3f) -> vec3f {
    // The exact integral of a density that falls exponentially with height.
    let heights = clamp(vec2(view.height_m, view.height_m + offset.y) / HAZE_SCALE_HEIGHT_M, vec2(-1.0), vec2(60.0));
    let density = exp(-heights);
    let climb = heights.y - heights.x;
    let mean_density = select((density.x - density.y) / climb, density.x, abs(climb) < 0.01);
    // Thick fog is drops of water, which scatter every colour alike.
    return exp(-mix(HAZE_TINT, vec3(1.0), smoothstep(1e-4, 1e-3, view.haze_per_m)) * (view.haze_per_m * mean_density * length(offset)));
}

// `gone` is how much of the place has given way to the sky, clouds and all.
fn air_toward(direction: vec3f, offset: vec3f, gone: f32) -> Air {
    let kept = haze_kept(offset);
    let clear = clear_sky_nits(direction);
    var added = clear * (1.0 - kept);
    if gone > 0.0 {
        added = mix(added, sky_nits(direction, clear), gone);
    }
    return Air(kept * (1.0 - gone), exposed(added));
}

// Under a plain sky, which is also the colour of its haze.
fn plain_fade(offset: vec3f) -> f32 {
    return 1.0 - (1.0 - horizon_fade(offset)) * exp(-view.haze_per_m * length(offset));
}

// For what is not seen against the clouds.
fn air_between(offset: vec3f) -> Air {
    if !ATMOSPHERE {
        let gone = plain_fade(offset);
        return Air(vec3(1.0 - gone), view.backdrop * gone);
    }
    let kept = haze_kept(offset) * (1.0 - horizon_fade(offset));
    return Air(kept, exposed(clear_sky_nits(-toward_camera(offset)) * (1.0 - kept)));
}

// Fades a pixel into the sky behind it, which is all that is left where nothing was drawn. Alpha
// is 0 on a plain backdrop, which the meter must not heed since it does not change with exposure.
fn through_air(light: vec4f, pixel: vec2f, offset: vec3f, is_sky: bool) -> vec4f {
    if INSPECTION != SHOW_PICTURE {
        return light;
    }
    let gone = select(select(plain_fade(offset), horizon_fade(offset), ATMOSPHERE), 1.0, is_sky);
    if !ATMOSPHERE {
        return vec4(mix(light.rgb, view.backdrop, gone), light.a * (1.0 - gone));
    }
    let air = air_toward(direction_through(pixel), offset, gone);
    return vec4(light.rgb * air.kept + air.added, max(light.a, gone));
}
