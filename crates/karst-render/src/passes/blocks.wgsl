// Blocks. Each vertex reads its quad, which is as `Quad` in karst-core.
//
// import lighting.wgsl

override CUTS_OUT: bool;
override BLENDS: bool;

@group(2) @binding(0) var<storage> quads: array<vec4u>;
// For each face of each kind: its image, its colour and opacity, and its roughness, shine and wetness.
@group(2) @binding(1) var<storage> faces: array<vec4u>;
@group(2) @binding(2) var images: texture_2d_array<f32>;
@group(2) @binding(3) var image_sampler: sampler;

// Merged quads meet at T-junctions, through which rounding would let the sky sparkle. Each laps its neighbours by this
// share of its distance, which is a small part of a pixel.
const LAP = 1.5e-4;
const LIQUID_SINKS_M = 0.1;

struct Varyings {
    @builtin(position) @invariant clip: vec4f,
    // Then how open it is.
    @location(0) uv: vec3f,
    @location(1) levels: vec4f,
    // As in `faces`, and then the face.
    @location(2) @interpolate(flat, either) look: vec4u,
}

fn normal_of(face: u32) -> vec3f {
    return vec3f(vec3(face / 2u) == vec3(0u, 1u, 2u)) * select(1.0, -1.0, (face & 1u) == 1u);
}

fn varyings(cube: vec4f, index: u32) -> Varyings {
    let quad = quads[index / 4u];
    let face = quad.x >> 25u;
    let is_plant = face > 5u;
    // The quad is cut along its darker diagonal or its lighter one alike all round a block, so that corners are round.
    let open = vec4(quad.y, quad.y >> 2u, quad.y >> 4u, quad.y >> 6u) & vec4(3u);
    let turn = index + u32(open.x + open.w < open.y + open.z);
    let step = select(turn, 0u - turn, face == 0u || face == 2u || face == 5u) & 3u;
    let corner = step ^ (step >> 1u);
    let ends = vec2f(vec2(corner & 1u, corner >> 1u));

    let cell = vec3f(vec3(quad.x, quad.x >> 5u, quad.x >> 10u) & vec3(31u));
    let size = vec2f(vec2(quad.x >> 15u, quad.x >> 20u) & vec2(31u)) + 1.0;
    let across = select(select(vec3(1.0, 0.0, 0.0), vec3(0.0, 0.0, 1.0), face < 2u), vec3(0.8, 0.0, select(0.8, -0.8, face == 7u)), is_plant);
    let up = select(vec3(0.0, 1.0, 0.0), vec3(0.0, 0.0, 1.0), face / 2u == 1u);
    let start = select(max(normal_of(face), vec3(0.0)), vec3(0.1, 0.0, select(0.1, 0.9, face == 7u)), is_plant);
    let point = cell + start + across * (ends.x * size.x) + up * (ends.y * size.y);
    var offset = cube.xyz + point * cube.w - view.fraction;
    var look = vec4(0u);
    if CUTS_OUT || BLENDS {
        look = faces[6u * (quad.y >> 16u) + select(face, 0u, is_plant)];
        offset.y -= LIQUID_SINKS_M * unpack4x8unorm(look.z).z;
    } else {
        offset += (across * (2.0 * ends.x - 1.0) + up * (2.0 * ends.y - 1.0)) * (LAP * length(offset));
        look = faces[6u * (quad.y >> 16u) + face];
    }

    // Seen from outside, every side has its image the right way round.
    let along = ends * size * select(cube.w, 1.0, CUTS_OUT);
    let uv = select(vec2(along.x * select(1.0, -1.0, face == 0u || face == 5u), along.y * select(-1.0, 1.0, face == 2u)), mix(vec2(0.002, 0.998), vec2(0.998, 0.002), ends), is_plant);
    let light = select(quad.z, quad.w, corner > 1u) >> (16u * (corner & 1u));
    return Varyings(clip_of(offset), vec3(uv, f32((quad.y >> (2u * corner)) & 3u) / 3.0), levels_of(light), vec4(look.xyz, face));
}

@vertex
fn vertex(@location(0) cube: vec4f, @builtin(vertex_index) index: u32) -> Varyings {
    return varyings(cube, index);
}

@vertex
fn outline_vertex(@location(0) cube: vec4f, @builtin(vertex_index) index: u32) -> @builtin(position) @invariant vec4f {
    return varyings(cube, index).clip;
}

// Discards what is cut away.
fn color_of(in: Varyings) -> vec4f {
    let tint = unpack4x8unorm(in.look.y);
    let color = textureSample(images, image_sampler, in.uv.xy, in.look.x);
    if CUTS_OUT && color.a < 0.5 {
        discard;
    }
    return color * vec4(tint.rgb * tint.rgb, tint.a);
}

fn surface_of(in: Varyings, color: vec3f, is_front: bool) -> Surface {
    let finish = unpack4x8unorm(in.look.z);
    let normal = select(normal_of(in.look.w) * select(-1.0, 1.0, is_front), vec3(0.0, 1.0, 0.0), in.look.w > 5u);
    // This pass may not know the kind of sky, and a plain one has no slope.
    let sky = max(daylight.ambient + daylight.ambient_x * normal.x + daylight.ambient_y * normal.y + daylight.ambient_z * normal.z, vec3(0.0));
    let nits = block_nits(in.levels, sky, normal) * mix(0.28, 1.0, in.uv.z);
    let baked = Baked(nits, true, in.levels.a < 0.02);
    // Only the bright parts of an image shine, so that a vein glows in dark rock.
    let emission = color * (3.0 * finish.y * max(max(color.r, color.g), color.b) * adaptation.scale);
    return Surface(offset_at(in.clip.xy, in.clip.z), normal, color, 0.0, finish.x, 1.0, emission, CUTS_OUT, false, false, baked);
}

@fragment
fn g_buffer(in: Varyings, @builtin(front_facing) is_front: bool) -> Packed {
    return packed(surface_of(in, color_of(in).rgb, is_front));
}

fn ripples(offset: vec3f) -> vec3f {
    let place = view.fine_place + offset.xz;
    let level = log2(length(offset) * 32.0 / view.size_px.y);
    let slope = textureSampleLevel(noise_map, repeating, place / 32.0 + vec2(0.007, 0.004) * view.time_s, level).ba
        + textureSampleLevel(noise_map, repeating, place.yx / 8.0 + vec2(-0.013, 0.019) * view.time_s, level + 2.0).ab - 1.0;
    return 0.1 * vec3(slope.x, 0.0, slope.y);
}

@fragment
fn fragment(in: Varyings, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let color = color_of(in);
    var surface = surface_of(in, color.rgb, is_front);
    if BLENDS {
        surface.normal = normalize(surface.normal + ripples(surface.offset) * unpack4x8unorm(in.look.z).z);
        let mirrored = fresnel(vec3(0.0), saturate(dot(surface.normal, toward_camera(surface.offset)))).x * (1.0 - surface.roughness);
        return through_all(shaded_without_ssao(surface, in.clip.xy), surface.offset) * vec4(vec3(1.0), mix(color.a, 1.0, mirrored));
    }
    return vec4(shaded(surface, in.clip.xy), metered(surface));
}

@fragment
fn cut_out(in: Varyings) {
    _ = color_of(in);
}
