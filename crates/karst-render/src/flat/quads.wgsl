// Sprites, shapes and crowds.

// import flat/flat.wgsl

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
    let pixel = quad.corner + moved + quad.across * share.x + quad.down * share.y;
    let is_upright = quad.across.x * quad.across.y == 0.0 && kind != TRIANGLE;
    // Off any likely fraction, so that two quads never round their common edge differently.
    let placed = select(pixel, round(pixel + 0.0113), is_hard && is_upright && FILTER < 2u);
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

// With the nearest filter a copy needs far less, and a crowd's cost is in its pixels.
struct Bare {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(linear) place: vec2f,
    @location(1) @interpolate(flat, either) color: vec4f,
    @location(2) @interpolate(flat, either) style: u32,
}

@vertex
fn bare_vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) own: u32) -> Bare {
    let quad = quads[own];
    let share = vec2(f32(index & 1u), f32((index >> 1u) & 1u));
    let pixel = quad.corner + crowd_offset(quad, index) + quad.across * share.x + quad.down * share.y;
    // A hair inside its region, so that rounding reads no neighbour.
    let texel = region_of(quad).xy + mix(vec2(0.002), region_of(quad).zw - 0.002, share);
    return Bare(clip_of(pixel), texel * texel_size.xy, ink(unpack4x8unorm(quad.color), quad.style), quad.style);
}

@fragment
fn bare_fragment(in: Bare) -> @location(0) vec4f {
    return lit(textureSampleLevel(atlas, atlas_sampler, in.place, in.style & 255u, 0.0) * in.color, in.clip.xy, in.style);
}
