// A picture or a layer of tiles that is turned and curved. Each pixel finds its own place in the flat one.

// import flat/grids.wgsl

@group(2) @binding(0) var portrait: texture_2d<f32>;
@group(2) @binding(1) var portrait_sampler: sampler;

const PI = 3.14159265;
// As `DETAIL_PX` in `karst-sim`.
const DETAIL_PX = vec2(2.0, 4.0);

// As `BentLook` in `karst-core`.
struct Look {
    @location(0) color: vec4f,
    @location(1) bounds: vec4f,
    @location(2) origin_right: vec4f,
    @location(3) sizes: vec4f,
    @location(4) cells: vec4i,
    @location(5) within_curvature_detail: vec4f,
    @location(6) portrait: vec4f,
    @location(7) left_bottom: vec4f,
    @location(8) right_top: vec4f,
    @location(9) style_sides: vec2u,
}

struct BentVaryings {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat, either) color: vec4f,
    @location(1) @interpolate(flat, either) origin_right: vec4f,
    @location(2) @interpolate(flat, either) sizes: vec4f,
    @location(3) @interpolate(flat, either) cells: vec4i,
    @location(4) @interpolate(flat, either) within_curvature_detail: vec4f,
    @location(5) @interpolate(flat, either) portrait: vec4f,
    @location(6) @interpolate(flat, either) left_bottom: vec4f,
    @location(7) @interpolate(flat, either) right_top: vec4f,
    @location(8) @interpolate(flat, either) style_sides: vec2u,
}

@vertex
fn bent_vertex(@builtin(vertex_index) index: u32, own: Look) -> BentVaryings {
    let pixel = select(own.bounds.xy, own.bounds.zw, (vec2(index) & vec2(1u, 2u)) != vec2(0u));
    return BentVaryings(
        clip_of(pixel), ink(own.color, own.style_sides.x), own.origin_right, own.sizes, own.cells,
        own.within_curvature_detail, own.portrait, own.left_bottom, own.right_top, own.style_sides,
    );
}

// The arctangent over its argument, up to tan(π/8). The built-in one may be wrong by whole pixels on a large circle.
fn arc_share(t: f32) -> f32 {
    let s = t * t;
    return 1.0 - s * (1.0 / 3.0 - s * (1.0 / 5.0 - s * (1.0 / 7.0 - s * (1.0 / 9.0 - s * (1.0 / 11.0 - s / 15.0)))));
}

// How far along and above the curve a point is, and its radius over the curve's. Nothing is lost as the curve straightens.
fn unbend(point: vec2f, curvature: f32) -> vec3f {
    let way = vec2(curvature * point.x, 1.0 + curvature * point.y);
    let radius = max(length(way), 1e-6);
    let above = (curvature * dot(point, point) + 2.0 * point.y) / (radius + 1.0);
    // Halving the angle twice brings it within the series' reach.
    let half = radius + abs(way.y);
    let quarter = half + length(vec2(way.x, half));
    let near = 4.0 * point.x / quarter * arc_share(way.x / quarter);
    return vec3(select(near, select(-PI, PI, point.x >= 0.0) / max(curvature, 1e-12) - near, way.y < 0.0), above, radius);
}

fn from_afar(in: BentVaryings, place: vec2f, cell_px: vec2f) -> vec4f {
    let size = vec2f(textureDimensions(portrait));
    let share = (place - in.portrait.xy) / in.portrait.zw;
    let texel_px = cell_px * in.portrait.zw / size;
    var texel = vec2(share.x, 1.0 - share.y) * size;
    if FILTER != 1u {
        let seam = round(texel);
        texel = seam + clamp((texel - seam) * max(texel_px, vec2(1.0)), vec2(-0.5), vec2(0.5));
    }
    // Once it shrinks it is blurred by half a level more, since the grid of its texels is turned against the screen's.
    // Toward the hub, texels narrow to nothing, and four samples across make up for a level that keeps their height.
    let shrink = max(-log2(min(texel_px.y, max(4.0 * texel_px.x, texel_px.y / 2.0))), 0.0);
    let level = shrink + 0.5 * saturate(shrink);
    let margin = min(exp2(ceil(level)), size.x) / 2.0;
    let is_cut = (in.style_sides.x & HARD) != 0u;
    let spread = clamp(1.0 / texel_px.x - exp2(shrink), 0.0, size.x) / 4.0;
    var sum = vec4(0.0);
    for (var step = -1.5; step < 2.0; step += 1.0) {
        let x = texel.x + step * spread;
        sum += textureSampleLevel(portrait, portrait_sampler, vec2(select(x, clamp(x, margin, size.x - margin), is_cut), texel.y) / size, level);
    }
    return sum / 4.0;
}

@fragment
fn bent_fragment(in: BentVaryings) -> @location(0) vec4f {
    let offset = in.clip.xy - in.origin_right.xy;
    let right = in.origin_right.zw;
    let flat = unbend(vec2(dot(offset, right), dot(offset, vec2(right.y, -right.x))), in.within_curvature_detail.z);
    let place = in.within_curvature_detail.xy + flat.xy / in.sizes.xy;
    let cell_px = in.sizes.xy * vec2(flat.z, 1.0);

    // Two slices that meet test the same line, so each pixel goes to one. Rims fade outward, so rings that meet leave no gap.
    let pixel = vec3(in.clip.xy, 1.0);
    let is_within = select(dot(pixel, in.right_top.xyz) < 0.0, dot(pixel, in.left_bottom.xyz) >= 0.0, dot(offset, right) < 0.0);
    let inside = min(place.y - in.left_bottom.w, in.right_top.w - place.y) * in.sizes.y;
    let thickness = saturate((in.right_top.w - in.left_bottom.w) * in.sizes.y);
    let cover = saturate(inside + 1.0) * thickness * f32(is_within || in.style_sides.y == 0u);

    let has_portrait = in.portrait.z > 0.0;
    let detail = select(1.0, min(in.within_curvature_detail.w, smoothstep(DETAIL_PX.x, DETAIL_PX.y, min(cell_px.x, cell_px.y))), has_portrait);
    var own = vec4(0.0);
    if cover * detail > 0.0 {
        own = detail * tiles(Seen(place, vec4(cell_px, in.sizes.zw), in.cells, level_for(cell_px / in.sizes.zw)));
    }
    if cover * (1.0 - detail) > 0.0 {
        own += (1.0 - detail) * from_afar(in, place, cell_px);
    }
    return lit(own * cover * in.color, in.clip.xy, in.style_sides.x);
}
