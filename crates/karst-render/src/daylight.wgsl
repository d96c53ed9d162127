// What the atmosphere pass works out and the others read.
//
// import view.wgsl

struct Daylight {
    sun_lux: vec3f,
    // What a white, matt surface gives back, in nits, is `ambient` plus these times its normal.
    ambient: vec3f,
    ambient_x: vec3f,
    ambient_y: vec3f,
    ambient_z: vec3f,
    ground_nits: vec3f,
    cloud_nits: vec3f,
}

// The sky map holds thousands of nits, to suit a half float.
const SKY_MAP_NITS = 1000.0;

// The sky is the same on both sides of the sun. Texels crowd toward the horizon, and all that is
// below it has the horizon's colour.
fn sky_map_uv(direction: vec3f) -> vec2f {
    let level = direction.xz + 1e-6;
    let sun = view.sun.xz + 1e-6;
    let cosine = dot(level, sun) * inverseSqrt(dot(level, level) * dot(sun, sun));
    return sqrt(saturate(vec2(0.5 - 0.5 * cosine, direction.y)));
}
