// Baked light on surfaces. `Lightmap::read` in karst-core does the same.
//
// import baked.wgsl

@group(3) @binding(10) var lightmap: texture_2d_array<f32>;
@group(3) @binding(11) var lightmap_sampler: sampler;

// As `BASIS` and the flags of `LightmapPlace` in karst-core.
const BASIS = mat3x3(0.8164966, 0.0, 0.5773503, -0.4082483, 0.7071068, 0.5773503, -0.4082483, -0.7071068, 0.5773503);
const LAYER_BITS = 0xfff;
const CUT = 0x2000;
const TWO_SIDED = 0x4000;
const DARK_BACK = 0x1000;

struct LightmapSpot {
    uv: vec2f,
    layer: i32,
    share: f32,
}

// Whether each corner of the square is on the same side of a cut as the point, and whether that is the dark side.
struct Sides {
    kept: vec4f,
    is_dark: bool,
}

fn sides_of(cut: u32, part: vec2f) -> Sides {
    let angle = f32(cut & 127u) * (PI / 64.0);
    let normal = vec2(cos(angle), sin(angle));
    let offset = select((f32(cut >> 7u) - 32.0) / 44.0, -9.0, cut == 0u);
    let is_dark = dot(normal, part - 0.5) > offset;
    let corners = normal.x * vec4(-0.5, 0.5, -0.5, 0.5) + normal.y * vec4(-0.5, -0.5, 0.5, 0.5);
    return Sides(vec4f((corners > vec4(offset)) == vec4(is_dark)), is_dark);
}

// Moves a point of a square of texels onto its edge that is most on the same side of the walls. Z is 0 in the dark.
fn steered(cuts: u32, part: vec2f) -> vec3f {
    let first = sides_of(cuts & 0x1fffu, part);
    let second = sides_of(cuts >> 13u, part);
    let kept = first.kept * second.kept;
    if all(kept == kept.xxxx) {
        return vec3(part, max(kept.x, f32(!first.is_dark || !second.is_dark)));
    }
    let weights = kept * (vec4(1.0 - part.x, part.x, 1.0 - part.x, part.x) * vec4(1.0 - part.yy, part.yy) + 1e-4);
    let edges = weights.xzxy + weights.ywzw;
    let along = weights.ywzw / max(edges, vec4(1e-9));
    let row = select(vec3(along.x, 0.0, edges.x), vec3(along.y, 1.0, edges.y), edges.y > edges.x);
    let column = select(vec3(0.0, along.z, edges.z), vec3(1.0, along.w, edges.w), edges.w > edges.z);
    return vec3(select(row.xy, column.xy, column.z > row.z), 1.0);
}

// `place` has a UV and a layer with its flags. Each side has `depth` layers of light.
fn lightmap_spot(place: vec3f, depth: i32, is_front: bool) -> LightmapSpot {
    let flags = i32(place.z);
    let is_back = !is_front && (flags & TWO_SIDED) != 0;
    var spot = LightmapSpot(place.xy, (flags & LAYER_BITS) + select(0, depth + 1, is_back), f32(is_front || (flags & DARK_BACK) == 0));
    if (flags & CUT) != 0 {
        let size = vec2f(textureDimensions(lightmap));
        let square = floor(place.xy * size - 0.5);
        let fields = vec3u(textureLoad(lightmap, vec2i(square), spot.layer + depth, 0).rgb);
        if any(fields != vec3(0u)) {
            let part = steered(fields.x | fields.y << 9u | fields.z << 18u, place.xy * size - 0.5 - square);
            spot.uv = (square + part.xy + 0.5) / size;
            spot.share *= part.z;
        }
    }
    return spot;
}

fn lightmap_nits(spot: LightmapSpot, basis: i32) -> vec3f {
    return textureSampleLevel(lightmap, lightmap_sampler, spot.uv, spot.layer + basis, 0.0).rgb * (BAKED_NITS * spot.share);
}

// For a normal in tangent space. A flat one gives the mean of the three, which is the irradiance.
fn bumped_nits(spot: LightmapSpot, normal: vec3f) -> vec3f {
    let facing = max(normal * BASIS, vec3(1e-4));
    return mat3x3(lightmap_nits(spot, 0), lightmap_nits(spot, 1), lightmap_nits(spot, 2)) * (facing * facing / dot(facing, facing));
}
