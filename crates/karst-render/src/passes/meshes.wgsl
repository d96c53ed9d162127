// Models. Whatever is the same over a material is read once a vertex, not once a pixel.

// A bit for each texture slot that is used.
override TEXTURES: u32;
override CUTS_OUT: bool;
override BLENDS: bool;
override UNLIT: bool;
override MIRRORED: bool;

struct Instance {
    // The rows of the matrix, each followed by the fraction of a metre on that axis.
    x: vec4f,
    y: vec4f,
    z: vec4f,
    cell: vec3i,
    tint: u32,
}

struct Material {
    base_color: vec4f,
    // Metalness, roughness, and the strengths of the normal and occlusion maps.
    factors: vec4f,
    emissive_cutoff: vec4f,
    layers: vec4u,
    uv_rows: array<vec4f, 10>,
}

@group(2) @binding(0) var<storage> instances: array<Instance>;
@group(2) @binding(1) var<storage> materials: array<Material>;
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

struct Placed {
    @location(0) instance_and_material: vec2u,
    @location(1) size_and_sway: vec2f,
    @location(2) position: vec3f,
}

struct Attributes {
    @location(3) normal: vec4f,
    @location(4) tangent: vec4f,
    @location(5) uvs: vec4f,
    @location(6) color: vec4f,
}

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) offset: vec3f,
    @location(1) normal: vec3f,
    @location(2) tangent: vec4f,
    @location(3) color: vec4f,
    @location(4) color_finish_uvs: vec4f,
    @location(5) normal_occlusion_uvs: vec4f,
    @location(6) emissive_uv: vec2f,
    @location(7) @interpolate(flat, either) factors: vec4f,
    @location(8) @interpolate(flat, either) emissive_cutoff: vec4f,
    // Two words of layers, and whether this is foliage.
    @location(9) @interpolate(flat, either) indices: vec3u,
}

fn offset_of(placed: Placed, instance: Instance) -> vec3f {
    let origin = vec3f(instance.cell - view.cell) + (vec3(instance.x.w, instance.y.w, instance.z.w) - view.fraction);
    var local = placed.position * mat3x3(instance.x.xyz, instance.y.xyz, instance.z.xyz) * placed.size_and_sway.x;
    let sway = placed.size_and_sway.y;
    if sway > 0.0 {
        // Gusts roll across the land, and each plant flutters at its own moment.
        let place = view.fine_place + origin.xz;
        let gust = sin(2.0 * PI * (dot(place, vec2(7.0, 3.0)) / 256.0 - 0.23 * view.time_s));
        let flutter = sin(2.0 * PI * (0.61 * view.time_s + 7.0 * instance.x.w) + local.y);
        local += vec3(0.45 + 0.45 * gust + 0.2 * flutter, 0.0, 0.2 + 0.2 * gust - 0.25 * flutter) * (sway * max(local.y, 0.0));
    }
    return origin + local;
}

fn uv_for(slot: u32, material: u32, sets: vec4f) -> vec2f {
    if !has(slot) {
        return vec2(0.0);
    }
    let uv = select(sets.xy, sets.zw, (materials[material].layers.y & (256u << slot)) != 0u);
    return vec3(uv, 1.0) * mat2x3(materials[material].uv_rows[2u * slot].xyz, materials[material].uv_rows[2u * slot + 1u].xyz);
}

fn varyings(placed: Placed, attributes: Attributes) -> Varyings {
    let instance = instances[placed.instance_and_material.x];
    let index = placed.instance_and_material.y;
    let tint = unpack4x8unorm(instance.tint);
    let handedness = select(1.0, -1.0, MIRRORED);
    // The cofactors turn a normal as the inverse transpose does, and exist even when a scale is 0.
    let cofactors = mat3x3(cross(instance.y.xyz, instance.z.xyz), cross(instance.z.xyz, instance.x.xyz), cross(instance.x.xyz, instance.y.xyz));

    var out: Varyings;
    out.offset = offset_of(placed, instance);
    out.clip = view.clip_from_offset * vec4(out.offset, 1.0);
    out.normal = unit(attributes.normal.xyz * cofactors * handedness);
    if has(2u) {
        let tangent = attributes.tangent.xyz * mat3x3(instance.x.xyz, instance.y.xyz, instance.z.xyz);
        out.tangent = vec4(unit(tangent), attributes.tangent.w * handedness);
    }
    out.color_finish_uvs = vec4(uv_for(0u, index, attributes.uvs), uv_for(1u, index, attributes.uvs));
    out.normal_occlusion_uvs = vec4(uv_for(2u, index, attributes.uvs), uv_for(3u, index, attributes.uvs));
    out.emissive_uv = uv_for(4u, index, attributes.uvs);
    out.color = attributes.color * materials[index].base_color * tint * tint;
    out.factors = materials[index].factors;
    out.emissive_cutoff = materials[index].emissive_cutoff;
    out.indices = vec3(materials[index].layers.xy, u32(placed.size_and_sway.y > 0.0));
    return out;
}

fn unit(direction: vec3f) -> vec3f {
    let size = dot(direction, direction);
    return select(vec3(0.0, 1.0, 0.0), direction * inverseSqrt(size), size > 1e-36);
}

@vertex
fn vertex(placed: Placed, attributes: Attributes) -> Varyings {
    return varyings(placed, attributes);
}

fn has(slot: u32) -> bool {
    return (TEXTURES & (1u << slot)) != 0u;
}

fn layer_of(in: Varyings, slot: u32) -> u32 {
    return (select(in.indices.x, in.indices.y, slot == 4u) >> (8u * (slot % 4u))) & 255u;
}

fn color_of(in: Varyings) -> vec4f {
    if has(0u) {
        return in.color * textureSample(color_maps, color_sampler, in.color_finish_uvs.xy, layer_of(in, 0u));
    }
    return in.color;
}

fn surface_of(in: Varyings, color: vec3f, is_front: bool) -> Surface {
    // A leaf's normal stands for the whole plant, so it is the same from both sides.
    let is_foliage = in.indices.z != 0u;
    let side = select(-1.0, 1.0, is_front || is_foliage);
    let smooth_normal = unit(in.normal);
    var surface = Surface(in.offset, smooth_normal * side, smooth_normal * side, color, in.factors.x, in.factors.y, 1.0, 0.0);
    surface.translucency = select(0.0, 0.45, is_foliage);
    if has(1u) {
        let finish = textureSample(finish_maps, finish_sampler, in.color_finish_uvs.zw, layer_of(in, 1u));
        surface.metallic *= finish.b;
        surface.roughness *= finish.g;
    }
    if has(2u) {
        let bump = textureSample(normal_maps, normal_sampler, in.normal_occlusion_uvs.xy, layer_of(in, 2u)).xyz * 2.0 - 1.0;
        let bitangent = cross(smooth_normal, in.tangent.xyz) * in.tangent.w;
        surface.normal = side * unit((in.tangent.xyz * bump.x + bitangent * bump.y) * in.factors.z + smooth_normal * bump.z);
    }
    if has(3u) {
        let open = textureSample(occlusion_maps, occlusion_sampler, in.normal_occlusion_uvs.zw, layer_of(in, 3u)).r;
        surface.occlusion = mix(1.0, open, in.factors.w);
    }
    return surface;
}

@fragment
fn fragment(in: Varyings, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let color = color_of(in);
    let surface = surface_of(in, color.rgb, is_front);
    var glow = in.emissive_cutoff.rgb;
    if has(4u) {
        glow *= textureSample(emissive_maps, emissive_sampler, in.emissive_uv, layer_of(in, 4u)).rgb;
    }
    if CUTS_OUT && color.a < in.emissive_cutoff.w {
        discard;
    }
    var light = color.rgb;
    if !UNLIT {
        light = exposed(lit_nits(surface)) + min(glow, vec3(1000.0));
    }
    if BLENDS {
        // These are drawn after the fog, so they bring their own.
        let air = air_between(in.offset);
        return vec4(light * air.kept + air.added, saturate(color.a));
    }
    return vec4(light, 1.0);
}

@vertex
fn shadow_vertex(placed: Placed) -> @builtin(position) vec4f {
    return shadow_clip(offset_of(placed, instances[placed.instance_and_material.x]));
}

@vertex
fn cutout_shadow_vertex(placed: Placed, attributes: Attributes) -> Varyings {
    var out = varyings(placed, attributes);
    out.clip = shadow_clip(out.offset);
    return out;
}

@fragment
fn cutout_shadow(in: Varyings) {
    if color_of(in).a < in.emissive_cutoff.w {
        discard;
    }
}
