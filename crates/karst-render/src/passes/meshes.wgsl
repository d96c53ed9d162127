// Models.
//
// import lighting.wgsl
// import passes/material.wgsl
// import passes/bending.wgsl
// import passes/custom.wgsl
// import passes/parallax.wgsl
// import passes/lightmap.wgsl

// A bit for each texture slot that is used.
override TEXTURES: u32;
override CUTS_OUT: bool;
override BLENDS: bool;
override UNLIT: bool;
override MIRRORED: bool;
override BENDS: bool;
override PARALLAX: bool;
override WIRE: bool;
override PANORAMA: bool;
override BAKED: bool;
override SUN_IS_BAKED: bool;
override REPAINTS: bool;
override HEEDS_ALPHA: bool;

@group(2) @binding(0) var<storage> materials: array<Material>;
@group(3) @binding(0) var color_maps: texture_2d_array<f32>;
@group(3) @binding(1) var color_sampler: sampler;
@group(3) @binding(2) var finish_maps: texture_2d_array<f32>;
@group(3) @binding(3) var finish_sampler: sampler;
@group(3) @binding(4) var normal_maps: texture_2d_array<f32>;
@group(3) @binding(5) var normal_sampler: sampler;
@group(3) @binding(6) var occlusion_maps: texture_2d_array<f32>;
@group(3) @binding(7) var occlusion_sampler: sampler;
@group(3) @binding(8) var emissive_maps: texture_2d_array<f32>;
@group(3) @binding(9) var emissive_sampler: sampler;
@group(3) @binding(12) var shadow_color_sampler: sampler;

// As in place.wgsl, and the vertex's own position.
struct Placed {
    @location(0) x: vec4f,
    @location(1) y: vec4f,
    @location(7) z: vec4f,
    @location(8) factors_and_emission: vec4u,
    @location(9) color_and_lean: vec4u,
    @location(2) position: vec3f,
}

struct Attributes {
    @location(3) normal: vec4f,
    @location(4) tangent: vec4f,
    @location(5) uvs: vec4f,
    @location(6) color: vec4f,
    // Its record if it bends, or else its place in the lightmap.
    @location(10) word: u32,
}

// All that a material without textures passes on. Each more would slow small triangles.
struct Plain {
    @builtin(position) @invariant clip: vec4f,
    // Then 2 for foliage, plus 1 if it takes no decals.
    @location(0) normal: vec4f,
    @location(1) color: vec4f,
    @location(2) @interpolate(flat, either) factors_and_emission: vec4u,
}

struct Varyings {
    @builtin(position) @invariant clip: vec4f,
    @location(0) normal: vec4f,
    @location(1) color: vec4f,
    @location(2) @interpolate(flat, either) factors_and_emission: vec4u,
    @location(3) tangent: vec4f,
    @location(4) color_finish_uvs: vec4f,
    @location(5) normal_occlusion_uvs: vec4f,
    @location(6) emissive_uv: vec2f,
    @location(7) @interpolate(flat, either) layers: vec3u,
    // Its place in its mesh, or if it is baked, in the lightmap.
    @location(8) local: vec3f,
}

fn unhalved(words: vec2u) -> vec4f {
    return vec4(unpack2x16float(words.x), unpack2x16float(words.y));
}

fn matrix_of(placed: Placed) -> mat3x3f {
    return mat3x3(placed.x.xyz, placed.y.xyz, placed.z.xyz);
}

// They turn a normal as the inverse transpose does, and exist even when a scale is 0.
fn cofactors(rows: mat3x3f) -> mat3x3f {
    return mat3x3(cross(rows[1], rows[2]), cross(rows[2], rows[0]), cross(rows[0], rows[1]));
}

@vertex
fn outline_vertex(placed: Placed) -> @builtin(position) @invariant vec4f {
    return placed_clip(placed, placed.position);
}

fn placed_clip(placed: Placed, position: vec3f) -> vec4f {
    let local = position * matrix_of(placed);
    let lean = unpack2x16float(select(placed.color_and_lean.z, 0u, BENDS)) * max(local.y, 0.0);
    return clip_of((vec3(placed.x.w, placed.y.w, placed.z.w) + (local + vec3(lean.x, 0.0, lean.y))) * select(1.0, 0.99, WIRE));
}

fn shape_of(placed: Placed, attributes: Attributes) -> Shape {
    let shape = Shape(placed.position, attributes.normal.xyz, attributes.tangent);
    if BENDS {
        return bent(shape, attributes.word, placed.color_and_lean.z);
    }
    return shape;
}

fn plain(placed: Placed, shape: Shape, own_color: vec4f) -> Plain {
    let normal = unit(shape.normal * cofactors(matrix_of(placed)) * select(1.0, -1.0, MIRRORED));
    let color = own_color * unhalved(placed.color_and_lean.xy);
    let kind = select(0.0, 2.0, placed.color_and_lean.w >= FOLIAGE_BIT) + f32((placed.color_and_lean.w & BARE_BIT) != 0u);
    return Plain(placed_clip(placed, shape.position), vec4(normal, kind), color, placed.factors_and_emission);
}

fn widened(in: Plain) -> Varyings {
    return Varyings(in.clip, in.normal, in.color, in.factors_and_emission, vec4(0.0), vec4(0.0), vec4(0.0), vec2(0.0), vec3(0u), vec3(0.0));
}

fn uv_for(slot: u32, material: u32, sets: vec4f) -> vec2f {
    if !has(slot) && !(REPAINTS && slot == 0u) {
        return vec2(0.0);
    }
    let uv = select(sets.xy, sets.zw, (materials[material].layers.y & (256u << slot)) != 0u);
    let rows = mat2x4(materials[material].uv_rows[2u * slot], materials[material].uv_rows[2u * slot + 1u]);
    return vec4(uv, 1.0, 0.0) * rows + fract(vec2(rows[0].w, rows[1].w) * view.time_s);
}

fn unit(direction: vec3f) -> vec3f {
    let size = dot(direction, direction);
    return select(vec3(0.0, 1.0, 0.0), direction * inverseSqrt(size), size > 1e-36);
}

@vertex
fn plain_vertex(placed: Placed, attributes: Attributes) -> Plain {
    return plain(placed, shape_of(placed, attributes), attributes.color);
}

@vertex
fn slim_vertex(placed: Placed, @location(3) normal: vec4f) -> Plain {
    return plain(placed, Shape(placed.position, normal.xyz * (1023.0 / 511.0) - 1.0, vec4(0.0)), vec4(1.0));
}

@vertex
fn vertex(placed: Placed, attributes: Attributes) -> Varyings {
    let material = placed.color_and_lean.w & INDEX_BITS;
    let shape = shape_of(placed, attributes);
    var out = widened(plain(placed, shape, attributes.color));
    out.tangent = vec4(unit(shape.tangent.xyz * matrix_of(placed)), shape.tangent.w * select(1.0, -1.0, MIRRORED));
    out.color_finish_uvs = vec4(uv_for(0u, material, attributes.uvs), uv_for(1u, material, attributes.uvs));
    out.normal_occlusion_uvs = vec4(uv_for(2u, material, attributes.uvs), uv_for(3u, material, attributes.uvs));
    out.emissive_uv = uv_for(4u, material, attributes.uvs);
    out.local = select(placed.position, vec3(unpack2x16unorm(attributes.word), attributes.normal.w * 32767.0 + 0.5), BAKED);
    out.layers = materials[material].layers.xyz;
    return out;
}

fn has(slot: u32) -> bool {
    return (TEXTURES & (1u << slot)) != 0u;
}

fn layer_of(in: Varyings, slot: u32) -> u32 {
    return (select(in.layers.x, in.layers.y, slot == 4u) >> (8u * (slot % 4u))) & 255u;
}

fn color_of(in: Varyings) -> vec4f {
    if PANORAMA {
        let way = direction_through(in.clip.xy);
        return in.color * textureSampleLevel(color_maps, color_sampler, vec2(atan2(way.x, -way.z) / (2.0 * PI) + 0.5, clamp(acos(way.y) / PI, 0.001, 0.999)), layer_of(in, 0u), 0.0);
    }
    if has(0u) {
        return in.color * textureSample(color_maps, color_sampler, in.color_finish_uvs.xy, layer_of(in, 0u));
    }
    return in.color;
}

fn surface_of(in: Varyings, color: vec3f, is_front: bool) -> Surface {
    let offset = offset_at(in.clip.xy, in.clip.z);
    let factors = unhalved(in.factors_and_emission.xy);
    if UNLIT {
        return Surface(offset, vec3(0.0, 1.0, 0.0), color, 0.0, 0.0, 1.0, color, false, true, true, Baked());
    }
    // A leaf's normal stands for the whole plant, so it is the same from both sides.
    let is_foliage = in.normal.w > 1.5;
    let side = select(-1.0, 1.0, is_front || is_foliage);
    let smooth_normal = unit(in.normal.xyz);
    var surface = Surface(offset, smooth_normal * side, color, factors.x, factors.y, 1.0, unhalved(in.factors_and_emission.zw).rgb, is_foliage, false, abs(in.normal.w - 2.0) > 0.5 && in.normal.w > 0.5, Baked(vec3(0.0), BAKED, SUN_IS_BAKED));
    if has(1u) {
        let finish = textureSample(finish_maps, finish_sampler, in.color_finish_uvs.zw, layer_of(in, 1u));
        surface.metallic *= finish.b;
        surface.roughness *= finish.g;
    }
    if has(2u) {
        let bump = textureSample(normal_maps, normal_sampler, in.normal_occlusion_uvs.xy, layer_of(in, 2u)).xyz * 2.0 - 1.0;
        let bitangent = cross(smooth_normal, in.tangent.xyz) * in.tangent.w;
        surface.normal = side * unit((in.tangent.xyz * bump.x + bitangent * bump.y) * factors.z + smooth_normal * bump.z);
        if BAKED {
            surface.baked.nits = bumped_nits(lightmap_spot(in.local, 3, is_front), bump * vec3(factors.zz, 1.0));
        }
    } else if BAKED {
        surface.baked.nits = lightmap_nits(lightmap_spot(in.local, 1, is_front), 0);
    }
    if has(3u) {
        let open = textureSample(occlusion_maps, occlusion_sampler, in.normal_occlusion_uvs.zw, layer_of(in, 3u)).r;
        surface.occlusion = mix(1.0, open, factors.w);
    }
    if has(4u) {
        surface.emission *= textureSample(emissive_maps, emissive_sampler, in.emissive_uv, layer_of(in, 4u)).rgb;
    }
    return surface;
}

struct Painted {
    surface: Surface,
    alpha: f32,
}

// Discards what is cut away.
fn painted(flat: Varyings, is_front: bool) -> Painted {
    let in = sunken(flat);
    let color = color_of(in);
    var surface = surface_of(in, color.rgb, is_front);
    var alpha = select(1.0, color.a, HEEDS_ALPHA);
    if REPAINTS {
        alpha = repaint(in, alpha, &surface);
    }
    if CUTS_OUT && alpha < unpack2x16float(in.factors_and_emission.w).y {
        discard;
    }
    return Painted(surface, alpha);
}

fn stored(in: Varyings, is_front: bool) -> Packed {
    return packed(painted(in, is_front).surface);
}

fn lit(in: Varyings, is_front: bool) -> vec4f {
    let all = painted(in, is_front);
    let surface = all.surface;
    if BLENDS {
        return through_all(shaded_without_ssao(surface, in.clip.xy), surface.offset) * vec4(vec3(1.0), saturate(all.alpha));
    }
    return vec4(shaded(surface, in.clip.xy), metered(surface));
}

@fragment
fn g_buffer(in: Varyings, @builtin(front_facing) is_front: bool) -> Packed {
    return stored(in, is_front);
}

@fragment
fn plain_g_buffer(in: Plain, @builtin(front_facing) is_front: bool) -> Packed {
    return stored(widened(in), is_front);
}

@fragment
fn fragment(in: Varyings, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    return lit(in, is_front);
}

@fragment
fn plain_fragment(in: Plain, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    return lit(widened(in), is_front);
}

@fragment
fn cut_out(in: Varyings, @builtin(front_facing) is_front: bool) {
    _ = painted(in, is_front);
}

// Leaves overlap many times in a shadow map, whose blur would hide what anisotropy and relief add.
@fragment
fn cut_out_shadow(in: Varyings) {
    let alpha = textureSample(color_maps, shadow_color_sampler, in.color_finish_uvs.xy, layer_of(in, 0u)).a;
    if in.color.a * select(1.0, alpha, has(0u)) < unpack2x16float(in.factors_and_emission.w).y {
        discard;
    }
}
