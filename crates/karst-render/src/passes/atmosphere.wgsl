// Sunlight scattered by air, dust and ozone, with the Earth's figures from Hillaire (2020).
// Lengths are in kilometres.
//
// import daylight.wgsl
// import passes/cover.wgsl

@group(1) @binding(0) var<storage, read_write> gathered: Daylight;
@group(1) @binding(1) var sky_map: texture_2d<f32>;
@group(1) @binding(2) var clamping: sampler;

const SUN_LUX_IN_SPACE = 128000.0;
const PLANET_RADIUS = 6360.0;
const AIR_RADIUS = 6430.0;
const EYE = vec3(0.0, PLANET_RADIUS + 0.3, 0.0);
const AIR_SCATTERING = vec3(5.802e-3, 13.558e-3, 33.1e-3);
const DUST_SCATTERING = 8.0e-3;
const OZONE_ABSORPTION = vec3(0.650e-3, 1.881e-3, 0.085e-3);
const DUST_ANISOTROPY = 0.75;
// Stands in for light that has been scattered more than once, as a share of the sun for each steradian.
const SCATTERED_AGAIN = vec3(0.010, 0.026, 0.060);
const OVERCAST_SHARE = vec3(0.07, 0.075, 0.083);
const GROUND_ALBEDO = vec3(0.17, 0.17, 0.14);
// So that a night is dark blue, not black.
const NIGHT_NITS = vec3(0.22, 0.4, 1.0);

// Of air, dust and ozone.
fn densities(place: vec3f) -> vec3f {
    let height = max(length(place) - PLANET_RADIUS, 0.0);
    return vec3(exp(-height / 8.0), exp(-height / 1.2), saturate(1.0 - abs(height - 25.0) / 15.0));
}

fn extinction(density: vec3f) -> vec3f {
    return AIR_SCATTERING * density.x + 1.1 * DUST_SCATTERING * density.y + OZONE_ABSORPTION * density.z;
}

fn way_out(place: vec3f, direction: vec3f) -> f32 {
    let along = dot(place, direction);
    return sqrt(max(along * along + (AIR_RADIUS - length(place)) * (AIR_RADIUS + length(place)), 0.0)) - along;
}

// The share of the sun that reaches a place. Steps lengthen as the air thins.
fn sun_share(place: vec3f) -> vec3f {
    let way = way_out(place, view.sun);
    var depth = vec3(0.0);
    for (var step = 0.5; step < 12.0; step += 1.0) {
        depth += densities(place + view.sun * (way * step * step / 144.0)) * (way * 2.0 * step / 144.0);
    }
    let dip = sqrt(max(1.0 - PLANET_RADIUS * PLANET_RADIUS / dot(place, place), 0.0));
    return exp(-extinction(depth)) * smoothstep(-0.01, 0.01, dot(normalize(place), view.sun) + dip);
}

@fragment
fn fragment(in: Covered) -> @location(0) vec4f {
    let rise = in.uv.y * in.uv.y;
    let turn = atan2(view.sun.z + 1e-6, view.sun.x + 1e-6) + 2.0 * asin(in.uv.x);
    let level = sqrt(1.0 - rise * rise);
    let direction = vec3(cos(turn) * level, rise, sin(turn) * level);

    let cosine = dot(direction, view.sun);
    let g = DUST_ANISOTROPY;
    let air_phase = 3.0 / (16.0 * PI) * (1.0 + cosine * cosine);
    let dust_phase = (1.0 - g * g) / (4.0 * PI * pow(1.0 + g * g - 2.0 * g * cosine, 1.5));
    let again = SCATTERED_AGAIN * smoothstep(-0.15, 0.45, view.sun.y);

    // The real horizon turns yellow over its last few degrees; as the colour of haze, that would tint the land.
    let way = min(way_out(EYE, direction), mix(400.0, 95.0, smoothstep(0.0, 0.3, view.sun.y)));
    var light = vec3(0.0);
    var kept = vec3(1.0);
    for (var step = 0.5; step < 24.0; step += 1.0) {
        let place = EYE + direction * (way * step * step / 576.0);
        let density = densities(place);
        let air = AIR_SCATTERING * density.x;
        let dust = DUST_SCATTERING * density.y;
        let source = sun_share(place) * (air * air_phase + dust * dust_phase) + again * (air + dust);
        let loss = extinction(density);
        let passed = exp(-loss * (way * 2.0 * step / 576.0));
        light += kept * source * (1.0 - passed) / loss;
        kept *= passed;
    }
    // Under a closed layer the air is lit by grey cloud, not by the sun.
    let overcast = OVERCAST_SHARE * dot(sun_share(EYE + vec3(0.0, 2.3, 0.0)), vec3(1.0 / 3.0)) * (0.08 + max(view.sun.y, 0.0));
    light = mix(light, overcast, smoothstep(0.55, 1.0, view.cloud_cover));
    return vec4((light * SUN_LUX_IN_SPACE + NIGHT_NITS) / SKY_MAP_NITS, 1.0);
}

// Projects the sky and the ground onto the first two bands of spherical harmonics.
@compute @workgroup_size(1)
fn gather_light() {
    const SAMPLES = 128.0;
    let cloud_nits = SUN_LUX_IN_SPACE * sun_share(EYE + vec3(0.0, 2.3, 0.0)) * (0.5 / PI);
    var mean = vec3(0.0);
    var x = vec3(0.0);
    var y = vec3(0.0);
    var z = vec3(0.0);
    for (var index = 0.5; index < SAMPLES; index += 1.0) {
        let rise = index / SAMPLES;
        let level = sqrt(1.0 - rise * rise);
        let direction = vec3(cos(2.39996 * index) * level, rise, sin(2.39996 * index) * level);
        let clear = textureSampleLevel(sky_map, clamping, sky_map_uv(direction), 0.0).rgb * SKY_MAP_NITS;
        let nits = mix(clear, cloud_nits * 0.55, 0.15 + 0.4 * view.cloud_cover) / SAMPLES;
        mean += nits;
        x += nits * direction.x;
        y += nits * direction.y;
        z += nits * direction.z;
    }
    let sun_lux = SUN_LUX_IN_SPACE * sun_share(EYE);
    let ground_nits = GROUND_ALBEDO * (sun_lux * max(view.sun.y, 0.0) / PI + 2.0 * y);
    gathered = Daylight(sun_lux, 0.5 * (mean + ground_nits), x, y - 0.5 * ground_nits, z, ground_nits, cloud_nits);
}
