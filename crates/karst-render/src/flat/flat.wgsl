// Sprites, shapes and grids of tiles. Colours are multiplied by alpha.

// 0 is crisp, 1 smooth, 2 nearest and 3 linear.
override FILTER: u32 = 0u;
override IS_LIT: bool = false;
override BLENDS_LINEAR: bool = false;

const PAGE_TEXELS = 2048.0;
const ATLAS_STEP = 16.0;
const LAST_LEVEL = 4.0;
// Lights may overlap to this much more than white.
const BRIGHTEST = 1.5;

// As `Quad` in `karst-core`.
const KIND = 7u << 8u;
const BOX = 1u << 8u;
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
@group(1) @binding(0) var grid: texture_2d<u32>;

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

fn level_for(px_per_texel: vec2f) -> f32 {
    return clamp(-log2(min(px_per_texel.x, px_per_texel.y)), 0.0, LAST_LEVEL);
}

// It never reads outside its region, at any level, so no neighbour bleeds in.
fn sample_region(region: vec4f, page: u32, place: vec2f, px_per_texel: vec2f, level: f32) -> vec4f {
    var texel = place;
    if FILTER >= 2u {
        return textureSampleLevel(atlas, atlas_sampler, (region.xy + clamp(texel, vec2(0.5), region.zw - 0.5)) / PAGE_TEXELS, page, 0.0);
    }
    if FILTER == 0u {
        // Two texels are mixed by how much of the pixel each one covers.
        let seam = round(texel);
        texel = seam + clamp((texel - seam) * max(px_per_texel, vec2(1.0)), vec2(-0.5), vec2(0.5));
    }
    let step = exp2(ceil(level));
    texel = clamp(texel, vec2(step / 2.0), ceil(region.zw / step) * step - step / 2.0);
    return textureSampleLevel(atlas, atlas_sampler, (region.xy + texel) / PAGE_TEXELS, page, level);
}

// Quads -------------------------------------------------------------------------------------------

struct Varyings {
    @builtin(position) clip: vec4f,
    // From 0 to 1 across it, and a little more where its edge is smoothed.
    @location(0) share: vec2f,
    @location(1) @interpolate(flat, either) region: vec4f,
    @location(2) @interpolate(flat, either) color: vec4f,
    // Its size in pixels; then for a picture its level, and for a shape its `shape`.
    @location(3) @interpolate(flat, either) measures: vec4f,
    @location(4) @interpolate(flat, either) style: u32,
}

fn region_of(quad: Quad) -> vec4f {
    return vec4f(vec4(quad.region.x & 0xffffu, quad.region.x >> 16u, quad.region.y & 0xffffu, quad.region.y >> 16u));
}

fn corner_of(quad: Quad, index: u32, moved: vec2f) -> Varyings {
    let size = max(vec2(length(quad.across), length(quad.down)), vec2(1e-6));
    let kind = quad.style & KIND;
    var share = vec2(f32(index & 1u), f32((index >> 1u) & 1u));
    share.y *= select(1.0, 1.0 - share.x, kind == TRIANGLE);
    let is_hard = (quad.style & HARD) != 0u;
    share += select((share - 0.5) / size, vec2(0.0), is_hard);
    // Off any likely fraction, so that two quads never round their common edge differently.
    let pixel = quad.corner + moved + quad.across * share.x + quad.down * share.y + select(0.0, 0.0113, is_hard && FILTER < 2u);
    let is_upright = quad.across.x * quad.across.y == 0.0 && kind != TRIANGLE;
    let placed = select(pixel, round(pixel), is_hard && is_upright && FILTER < 2u);
    share += vec2(dot(placed - pixel, quad.across), dot(placed - pixel, quad.down)) / (size * size);
    let region = region_of(quad);
    let more = select(quad.shape, vec2(level_for(size / max(region.zw, vec2(1.0)))), kind == 0u);
    return Varyings(clip_of(placed), share, region, ink(unpack4x8unorm(quad.color), quad.style), vec4(size, more), quad.style);
}

@vertex
fn quad_vertex(@builtin(vertex_index) index: u32) -> Varyings {
    return corner_of(quads[index >> 2u], index, vec2(0.0));
}

// The share of a pixel that is inside a shape.
fn coverage(in: Varyings) -> f32 {
    let half = in.measures.xy / 2.0;
    let offset = (in.share - 0.5) * in.measures.xy;
    let rim = length(offset / half);
    let corner = abs(offset) - half + in.measures.z;
    let to_box = length(max(corner, vec2(0.0))) + min(max(corner.x, corner.y), 0.0) - in.measures.z;
    let to_ellipse = (rim - 1.0) * max(rim, 1e-3) / max(length(offset / (half * half)), 1e-3 / max(half.x, half.y));
    let kind = in.style & KIND;
    let outside = select(to_box, to_ellipse, kind == ELLIPSE);
    let hollow = select(0.0, saturate(0.5 - outside - in.measures.w), in.measures.w > 0.0);
    let fall = saturate(1.0 - rim * rim);
    let edged = (saturate(0.5 - outside) - hollow) * saturate(2.0 * min(half.x, half.y));
    return select(select(edged, fall * fall, kind == PUFF), 1.0, (in.style & HARD) != 0u);
}

fn picture(in: Varyings) -> vec4f {
    let texel = sample_region(in.region, in.style & 255u, in.share * in.region.zw, in.measures.xy / in.region.zw, in.measures.z);
    let inside = saturate(in.share * in.measures.xy + 0.5) - saturate((in.share - 1.0) * in.measures.xy + 0.5);
    return texel * select(inside.x * inside.y, 1.0, (in.style & HARD) != 0u);
}

@fragment
fn quad_fragment(in: Varyings) -> @location(0) vec4f {
    var own: vec4f;
    if (in.style & KIND) == 0u {
        own = picture(in);
    } else {
        own = vec4(coverage(in));
    }
    return lit(own * in.color, in.clip.xy, in.style);
}

// Crowds ------------------------------------------------------------------------------------------

fn crowd_offset(quad: Quad, index: u32) -> vec2f {
    return points[index >> 2u] * vec2(quad.shape.x, -quad.shape.x);
}

@vertex
fn crowd_vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) own: u32) -> Varyings {
    return corner_of(quads[own], index, crowd_offset(quads[own], index));
}

@fragment
fn crowd_fragment(in: Varyings) -> @location(0) vec4f {
    return lit(picture(in) * in.color, in.clip.xy, in.style);
}

// Grids -------------------------------------------------------------------------------------------

struct GridVaryings {
    @builtin(position) clip: vec4f,
    // In cells, up and to the right of `cells.xy`.
    @location(0) place: vec2f,
    @location(1) @interpolate(flat, either) color: vec4f,
    // A cell's pixels, and its texels.
    @location(2) @interpolate(flat, either) sizes: vec4f,
    // The first, and the grid's sides less one.
    @location(3) @interpolate(flat, either) cells: vec4i,
    @location(4) @interpolate(flat, either) level: f32,
    @location(5) @interpolate(flat, either) style: u32,
}

@vertex
fn grid_vertex(
    @builtin(vertex_index) index: u32,
    @location(0) color: vec4f,
    @location(1) origin: vec2f,
    @location(2) first: vec2i,
    @location(3) sizes: vec4f,
    @location(4) wrap: vec2i,
    @location(5) style: u32,
) -> GridVaryings {
    let pixel = vec2(f32(index & 1u), f32(index >> 1u)) * 2.0 * size_px.xy;
    let place = (pixel - origin) / sizes.xy * vec2(1.0, -1.0);
    return GridVaryings(clip_of(pixel), place, ink(color, style), sizes, vec4(first, wrap), level_for(sizes.xy / sizes.zw), style);
}

// What one cell shows at a place, which may be a little outside it.
fn tile(in: GridVaryings, cell: vec2f) -> vec4f {
    let word = textureLoad(grid, (in.cells.xy + vec2i(cell)) & in.cells.zw, 0).r;
    let upright = vec2(in.place.x - cell.x, 1.0 - (in.place.y - cell.y));
    let flipped = select(upright, 1.0 - upright, (vec2(word) & vec2(1u << 31u, 1u << 30u)) != vec2(0u));
    let share = select(flipped, flipped.yx, (word & (1u << 29u)) != 0u);
    let region = vec4(vec2f(vec2(word, word >> 8u) & vec2(255u)) * ATLAS_STEP, in.sizes.zw);
    return sample_region(region, (word >> 16u) & 255u, share * in.sizes.zw, in.sizes.xy / in.sizes.zw, in.level) * f32(word != 0u);
}

@fragment
fn grid_fragment(in: GridVaryings) -> @location(0) vec4f {
    let cell = floor(in.place);
    var own = tile(in, cell);
    if FILTER < 2u {
        // A pixel on a border is shared among the cells that it lies across.
        let side = sign(in.place - cell - 0.5);
        let beyond = saturate(0.5 - (0.5 - abs(in.place - cell - 0.5)) * max(in.sizes.xy, vec2(1.0)));
        let shares = vec4((1.0 - beyond.x) * (1.0 - beyond.y), beyond.x * (1.0 - beyond.y), (1.0 - beyond.x) * beyond.y, beyond.x * beyond.y);
        var sum = own * shares.x;
        var weight = shares.x;
        for (var other = 1u; other < 4u && weight < 0.998; other++) {
            if shares[other] > 0.001 {
                sum += tile(in, cell + side * vec2(f32(other & 1u), f32(other >> 1u))) * shares[other];
                weight += shares[other];
            }
        }
        own = sum / weight;
    }
    return lit(own * in.color, in.clip.xy, in.style);
}
