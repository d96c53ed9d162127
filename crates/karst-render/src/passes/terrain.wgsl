// The ground. The sizes and the morph are those of karst-core's `terrain.rs`.

@group(2) @binding(0) var<storage> heights_m: array<f32>;
@group(2) @binding(1) var normal_atlas: texture_2d_array<f32>;
@group(2) @binding(2) var mask_atlas: texture_2d_array<f32>;
@group(2) @binding(3) var atlas_sampler: sampler;
@group(2) @binding(4) var layer_colors: texture_2d_array<f32>;
@group(2) @binding(5) var layer_reliefs: texture_2d_array<f32>;
@group(2) @binding(6) var layer_sampler: sampler;

const PATCH_CELLS = 16u;
const CHUNK_VERTICES = 33u;
const CHUNK_TEXELS = 65u;
const PAGE_SIDE = 16u;
const MORPH_BAND_CELLS = 40.0;

const GRASS = 0;
const ROCK = 1;
const SAND = 2;
const SNOW = 3;

struct Patch {
    @location(0) corner_cell_end: vec4f,
    @location(1) slot_and_quarter: vec2u,
}

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) offset_and_morph: vec4f,
    @location(1) atlas_uv: vec2f,
    @location(2) @interpolate(flat, either) page: u32,
}

fn varyings(quarter: Patch, index: u32) -> Varyings {
    let slot = quarter.slot_and_quarter.x;
    let corner = quarter.corner_cell_end.xy;
    let cell_m = quarter.corner_cell_end.z;
    let own = vec2(index % (PATCH_CELLS + 1u), index / (PATCH_CELLS + 1u))
        + PATCH_CELLS * vec2(quarter.slot_and_quarter.y & 1u, quarter.slot_and_quarter.y >> 1u);
    // An odd vertex slides along the cells' diagonal, so that it ends on the next level's triangles.
    let even = vec2(own.x + (own.x & 1u), own.y - (own.y & 1u));
    let level = corner + vec2f(own) * cell_m - view.fraction.xz;
    let distance_m = length(vec3(level, view.eye_height_m));
    // It keeps a cell inside its band, so that rounding cannot open a crack where levels meet.
    let morph = saturate(1.0 - ((quarter.corner_cell_end.w - distance_m) / cell_m - 1.0) / (MORPH_BAND_CELLS - 2.0));

    let first = slot * CHUNK_VERTICES * CHUNK_VERTICES;
    let start = vec3(vec2f(own), heights_m[first + own.y * CHUNK_VERTICES + own.x]);
    let end = vec3(vec2f(even), heights_m[first + even.y * CHUNK_VERTICES + even.x]);
    let point = select(start + (end - start) * morph, end, morph >= 1.0);
    let place = corner + point.xy * cell_m;
    let offset = vec3(place.x, point.z - f32(view.cell.y), place.y) - view.fraction;

    let texel = vec2f(vec2(slot % PAGE_SIDE, slot / PAGE_SIDE % PAGE_SIDE) * CHUNK_TEXELS) + 2.0 * point.xy + 0.5;
    let clip = view.clip_from_offset * vec4(offset, 1.0);
    return Varyings(clip, vec4(offset, morph), texel / f32(PAGE_SIDE * CHUNK_TEXELS), slot / (PAGE_SIDE * PAGE_SIDE));
}

@vertex
fn vertex(quarter: Patch, @builtin(vertex_index) index: u32) -> Varyings {
    return varyings(quarter, index);
}

@vertex
fn shadow_vertex(quarter: Patch, @builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return shadow_clip(varyings(quarter, index).offset_and_morph.xyz);
}

// A place on a plane, and how it changes from pixel to pixel.
struct Footprint {
    place: vec2f,
    right: vec2f,
    down: vec2f,
}

struct Paint {
    color: vec3f,
    // Added to the normal.
    tilt: vec3f,
}

fn layer_color(layer: i32, at: Footprint, tile_m: f32) -> vec3f {
    return textureSampleGrad(layer_colors, layer_sampler, at.place / tile_m, layer, at.right / tile_m, at.down / tile_m).rgb;
}

fn layer_tilt(layer: i32, at: Footprint, tile_m: f32) -> vec2f {
    return textureSampleGrad(layer_reliefs, layer_sampler, at.place / tile_m, layer, at.right / tile_m, at.down / tile_m).rg * 2.0 - 1.0;
}

fn mean_color(layer: i32) -> vec3f {
    return textureSampleLevel(layer_colors, atlas_sampler, vec2(0.5), layer, 20.0).rgb;
}

// A layer laid from above. Far away, where it would only show its tiling, it is its mean colour.
fn level_paint(layer: i32, at: Footprint, detail: f32) -> Paint {
    var paint = Paint(mean_color(layer), vec3(0.0));
    if detail > 0.0 {
        let tilt = layer_tilt(layer, at, 4.0) * detail;
        paint = Paint(mix(paint.color, layer_color(layer, at, 4.0), detail), vec3(tilt.x, 0.0, tilt.y));
    }
    return paint;
}

// Rock is laid from each of the three sides that it faces, so that cliffs do not stretch it.
fn rock_paint(place: vec3f, right: vec3f, down: vec3f, normal: vec3f, tile_m: f32) -> Paint {
    var weights = max(abs(normal) - 0.45, vec3(0.0));
    weights /= weights.x + weights.y + weights.z;
    var paint = Paint(vec3(0.0), vec3(0.0));
    for (var side = 0; side < 3; side++) {
        let weight = select(select(weights.z, weights.y, side == 1), weights.x, side == 0);
        if weight > 0.0 {
            let u = select(vec3(1.0, 0.0, 0.0), vec3(0.0, 0.0, 1.0), side == 0);
            let v = select(vec3(0.0, -1.0, 0.0), vec3(0.0, 0.0, 1.0), side == 1);
            let axes = mat2x3(u, v);
            let at = Footprint(place * axes, right * axes, down * axes);
            paint.color += weight * layer_color(ROCK, at, tile_m);
            paint.tilt += weight * (axes * layer_tilt(ROCK, at, tile_m));
        }
    }
    return paint;
}

fn painted_over(under: Paint, over: Paint, share: f32) -> Paint {
    return Paint(mix(under.color, over.color, share), mix(under.tilt, over.tilt, share));
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let offset = in.offset_and_morph.xyz;
    let right = dpdx(offset);
    let down = dpdy(offset);
    let normals = textureSampleLevel(normal_atlas, atlas_sampler, in.atlas_uv, in.page, 0.0);
    let masks = textureSampleLevel(mask_atlas, atlas_sampler, in.atlas_uv, in.page, 0.0);
    let lean = mix(normals.xy, normals.zw, in.offset_and_morph.w);
    let normal = normalize(vec3(lean.x, sqrt(max(1.0 - dot(lean, lean), 0.002)), lean.y));
    let moisture = mix(masks.x, masks.z, in.offset_and_morph.w);
    let hollowness = mix(masks.y, masks.w, in.offset_and_morph.w);

    let height_m = view.height_m + offset.y;
    let distance_m = length(offset);
    let broad = textureSample(noise_map, repeating, (view.coarse_place + offset.xz) / 1024.0).rg - 0.5;
    let fine = textureSample(noise_map, repeating, (view.fine_place + offset.xz) / 64.0).rg - 0.5;
    let steepness = 1.0 - normal.y;
    let above_water_m = height_m - view.water_level_m;
    let above_snow_m = height_m - view.snow_line_m + 260.0 * broad.x + 40.0 * fine.x + 330.0 * hollowness;
    let alpine = smoothstep(-420.0, 0.0, above_snow_m);

    let snow = smoothstep(-12.0, 12.0, above_snow_m - 1100.0 * max(steepness - 0.17, 0.0));
    let rock = smoothstep(0.2, 0.26, steepness + 0.19 * alpine + 0.1 * broad.y + 0.12 * fine.y - 0.16 * hollowness);
    let sand = fade(0.6, 1.1, above_water_m + 1.6 * broad.y + 1.0 * fine.x);

    let at = Footprint(view.fine_place + offset.xz, right.xz, down.xz);
    let detail = fade(40.0, 160.0, distance_m);
    var paint = Paint(vec3(0.0), vec3(0.0));
    if max(snow, max(rock, sand)) < 1.0 {
        paint = level_paint(GRASS, at, detail);
        let dryness = saturate(0.4 - 1.1 * moisture + 0.7 * broad.x + 0.45 * fine.y + 0.5 * alpine);
        // Damp ground is where woods grow, so from afar it takes on their darkness.
        let wooded = smoothstep(0.0, 0.14, moisture + 0.12 * fine.x) * smoothstep(250.0, 900.0, distance_m) * fade(0.2, 0.6, alpine);
        paint.color *= mix(vec3(0.62, 0.82, 0.7), vec3(1.5, 1.22, 0.95), dryness) * mix(vec3(1.0), vec3(0.3, 0.36, 0.52) * (1.0 + 1.6 * fine.y), wooded);
    }
    if sand > 0.0 {
        paint = painted_over(paint, level_paint(SAND, at, detail), sand);
    }
    if rock > 0.0 && snow < 1.0 {
        let place = vec3(at.place.x, height_m, at.place.y);
        let near = fade(60.0, 260.0, distance_m);
        var stone = rock_paint(place, right, down, normal, 128.0);
        if near > 0.0 {
            stone = painted_over(stone, rock_paint(place, right, down, normal, 16.0), 0.65 * near);
        }
        stone.color *= 0.85 + broad.y * vec3(0.75, 0.6, 0.45);
        paint = painted_over(paint, stone, rock);
    }
    if snow > 0.0 {
        paint = painted_over(paint, level_paint(SNOW, at, detail), snow);
    }

    let wetness = fade(0.05, 0.3, above_water_m);
    let roughness = mix(mix(0.95, 0.7, snow), 0.45, wetness * step(0.0, above_water_m));
    let occlusion = saturate(1.0 - 0.6 * hollowness);
    let surface = Surface(offset, normalize(normal + paint.tilt), normal, paint.color * (1.0 - 0.4 * wetness), 0.0, roughness, occlusion, 0.0);
    return vec4(exposed(lit_nits(surface)), 1.0);
}
