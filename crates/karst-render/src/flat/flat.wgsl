// What all 2D draws share. Colours are multiplied by alpha.

// 0 is crisp, 1 smooth and 2 nearest.
override FILTER: u32 = 0u;
override IS_LIT: bool = false;
override BLENDS_LINEAR: bool = false;

const ATLAS_STEP = 16.0;
const LAST_LEVEL = 4.0;
// Lights may overlap to this much more than white.
const BRIGHTEST = 1.5;

// As `Quad` in `karst-core`.
const KIND = 7u << 8u;
const ELLIPSE = 2u << 8u;
const TRIANGLE = 3u << 8u;
const PUFF = 4u << 8u;
const HARD = 1u << 11u;
const UNLIT = 1u << 12u;
const ADDS = 1u << 13u;

struct Quad {
    corner: vec2f,
    across: vec2f,
    down: vec2f,
    region: vec2u,
    color: u32,
    style: u32,
    shape: vec2f,
}

@group(0) @binding(0) var<uniform> size_px: vec4f;
@group(0) @binding(1) var<storage> quads: array<Quad>;
@group(0) @binding(2) var<storage> points: array<vec2f>;
@group(0) @binding(3) var atlas: texture_2d_array<f32>;
@group(0) @binding(4) var atlas_sampler: sampler;
@group(0) @binding(5) var light: texture_2d<f32>;
// As a share of the atlas's sides, in x and y.
@group(0) @binding(6) var<uniform> texel_size: vec4f;

fn linear_from_srgb(srgb: vec3f) -> vec3f {
    return select(pow((srgb + 0.055) / 1.055, vec3(2.4)), srgb / 12.92, srgb <= vec3(0.04045));
}

fn ink(color: vec4f, style: u32) -> vec4f {
    let own = select(color.rgb, linear_from_srgb(color.rgb), BLENDS_LINEAR);
    return vec4(own * color.a, select(color.a, 0.0, (style & ADDS) != 0u));
}

fn clip_of(pixel: vec2f) -> vec4f {
    return vec4((pixel * size_px.zw - 0.5) * vec2(2.0, -2.0), 0.0, 1.0);
}

fn lit(color: vec4f, pixel: vec2f, style: u32) -> vec4f {
    if !IS_LIT {
        return color;
    }
    let sum = min(textureLoad(light, vec2i(pixel), 0).rgb, vec3(BRIGHTEST));
    let own = select(sum, linear_from_srgb(sum), BLENDS_LINEAR);
    return vec4(color.rgb * select(own, vec3(1.0), (style & UNLIT) != 0u), color.a);
}

// In sixteenths, so that a hair under full size is as sharp as full size.
fn level_for(px_per_texel: vec2f) -> f32 {
    return clamp(floor(0.5 - 16.0 * log2(min(px_per_texel.x, px_per_texel.y))) / 16.0, 0.0, LAST_LEVEL);
}

// It never reads outside its region, at any level, so no neighbour bleeds in.
fn sample_region(region: vec4f, page: u32, place: vec2f, px_per_texel: vec2f, level: f32) -> vec4f {
    var texel = place;
    if FILTER == 2u {
        return textureSampleLevel(atlas, atlas_sampler, (region.xy + clamp(texel, vec2(0.5), region.zw - 0.5)) * texel_size.xy, page, 0.0);
    }
    if FILTER == 0u {
        // Two texels are mixed by how much of the pixel each one covers.
        let seam = round(texel);
        texel = seam + clamp((texel - seam) * max(px_per_texel, vec2(1.0)), vec2(-0.5), vec2(0.5));
    }
    let step = exp2(ceil(level));
    texel = clamp(texel, vec2(step / 2.0), ceil(region.zw / step) * step - step / 2.0);
    return textureSampleLevel(atlas, atlas_sampler, (region.xy + texel) * texel_size.xy, page, level);
}
