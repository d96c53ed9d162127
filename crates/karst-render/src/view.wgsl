// What every pass knows of the view. An `offset` is a place less the camera's, in metres.
//
// Never branch on a uniform alone: some drivers then compile the shader again for each new value.

const PI = 3.14159265;

// As `Features`.
override ATMOSPHERE = false;
override SUN = false;
override SUN_SHADOWS = false;
override POINT_LIGHTS = false;
override SHAPED_LIGHTS = false;
override LIGHT_SHADOWS = false;
override DECALS = false;
override PROBES = false;
override LIGHT_VOLUME = false;
override BLOCK_LIGHT = false;
override WATER = false;
override UNDERWATER = false;
override SSAO = false;
override BLOOM = false;
override TONEMAPPER = 0u;
override INSPECTION = 0u;

const SHOW_PICTURE = 0u;
const SHOW_COLOR = 1u;
const SHOW_NORMAL = 2u;
const SHOW_ROUGHNESS = 3u;
const SHOW_METALLIC = 4u;
const SHOW_OCCLUSION = 5u;
const SHOW_EMISSION = 6u;
const SHOW_DEPTH = 7u;
const SHOW_LIGHTS = 8u;
const SHOW_OVERDRAW = 10u;
const SHOW_ROOMS = 11u;

// The world has the lower half of the range of depth, and the first-person layer the upper. That layer
// is drawn larger, to clear the near plane, and lit as if drawn in to the eye, where no wall shades it.
const HELD_GROWTH = 4.0;
const HELD_PULL = 0.0625;

// As in clusters.rs.
struct Grid {
    cells: vec3u,
    tiles_per_px: f32,
    slicing: vec2f,
    first_word: u32,
}

struct View {
    clip_from_offset: mat4x4f,
    right: vec3f,
    half_width: f32,
    up: vec3f,
    half_height: f32,
    forward: vec3f,
    near_m: f32,
    // The camera's place, as whole metres and a fraction.
    cell: vec3i,
    // 0 in perspective.
    far_m: f32,
    fraction: vec3f,
    height_m: f32,
    // Toward the sun.
    sun: vec3f,
    exposure: f32,
    sun_right: vec3f,
    cloud_cover: f32,
    sun_up: vec3f,
    haze_per_m: f32,
    // Each cascade's centre, along the sun's axes, and its radius.
    cascades: array<vec4f, 4>,
    cascade_ends_m: vec4f,
    // The camera's x and z, within 256 m and within 32,768 m. A pattern must repeat within that.
    fine_place: vec2f,
    coarse_place: vec2f,
    cloud_place: vec2f,
    size_px: vec2f,
    // Within 1,000 s, so any motion must repeat within that.
    time_s: f32,
    horizon_m: f32,
    eye_height_m: f32,
    water_level_m: f32,
    snow_line_m: f32,
    shadow_texel: f32,
    cloud_shade: f32,
    most_depth: f32,
    // The colour of a plain sky.
    backdrop: vec3f,
    light_grid: Grid,
    volume_grid: Grid,
    focus_m: f32,
    far_blur: f32,
    // Into the grid of baked probes.
    cells_from_offset: mat3x4f,
    probe_counts: vec3u,
}

// What automatic exposure multiplies the view's own by, and what it has just multiplied that by.
struct Adaptation {
    scale: f32,
    change: f32,
    unused: vec2f,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<uniform> adaptation: Adaptation;

// From the middle of the picture to a pixel: one metre away in perspective, and anywhere if not.
fn across_picture(pixel: vec2f) -> vec3f {
    let clip = pixel / view.size_px * 2.0 - 1.0;
    return view.right * (clip.x * view.half_width) - view.up * (clip.y * view.half_height);
}

fn direction_through(pixel: vec2f) -> vec3f {
    let spread = select(0.5 / view.half_height, 1.0, view.far_m == 0.0);
    return normalize(view.forward + across_picture(pixel) * spread);
}

fn is_held(stored_depth: f32) -> bool {
    return stored_depth > 0.5;
}

// Depth 0 is the sky, and comes out as very far.
fn offset_at(pixel: vec2f, stored_depth: f32) -> vec3f {
    let depth = 2.0 * stored_depth - f32(is_held(stored_depth));
    let near_m = view.near_m * select(1.0, HELD_PULL / HELD_GROWTH, is_held(stored_depth));
    let in_perspective = (view.forward + across_picture(pixel)) * min(near_m / max(depth, 1e-30), 1e15);
    return select(across_picture(pixel) + view.forward * mix(view.far_m, view.near_m, depth), in_perspective, view.far_m == 0.0);
}

fn toward_camera(offset: vec3f) -> vec3f {
    return select(-view.forward, -normalize(offset), view.far_m == 0.0);
}

fn clip_of(offset: vec3f) -> vec4f {
    let clip = view.clip_from_offset * vec4(offset, 1.0);
    return vec4(clip.xy, min(clip.z, view.most_depth), clip.w);
}

fn exposure() -> f32 {
    return view.exposure * adaptation.scale;
}

// Keeps a highlight within what a half float holds.
fn exposed(nits: vec3f) -> vec3f {
    return min(nits * exposure(), vec3(1000.0));
}

// From 1 at `start` to 0 at `end`.
fn fade(start: f32, end: f32, value: f32) -> f32 {
    return 1.0 - smoothstep(start, end, value);
}

// Black in place of NaN, infinity or less than nothing, so that one bad pixel cannot spread. It
// tests the bits, since a compiler may assume that there are no NaNs.
fn finite(light: vec3f) -> vec3f {
    return select(vec3(0.0), light, bitcast<vec3u>(light) < vec3(0x7f800000u));
}

// From black through blue, green and yellow to red.
fn heat(share: f32) -> vec3f {
    let ramp = saturate(1.5 - abs(4.0 * saturate(share) - vec3(3.5, 2.2, 1.0))) * saturate(8.0 * share);
    return ramp * ramp;
}
