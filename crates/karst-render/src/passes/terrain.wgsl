// The ground. The sizes and the morph are those of karst-core's `terrain.rs`.
//
// import lighting.wgsl

struct Vertex {
    // NaN in a hole. Every GPU drops the triangles of a vertex that is nowhere.
    height_m: f32,
    // The share of each layer that is painted on, and the colour that is taken away.
    paint: u32,
    stain: u32,
}

@group(2) @binding(0) var<storage> vertices: array<Vertex>;
@group(2) @binding(1) var normal_atlas: texture_2d_array<f32>;
@group(2) @binding(2) var mask_atlas: texture_2d_array<f32>;
@group(2) @binding(3) var layer_colors: texture_2d_array<f32>;
@group(2) @binding(4) var layer_reliefs: texture_2d_array<f32>;

override LAYER_TEXELS: f32;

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
    @builtin(position) @invariant clip: vec4f,
    @location(0) offset_and_morph: vec4f,
    @location(1) atlas_uv: vec2f,
    @location(2) @interpolate(flat, either) page: u32,
    @location(3) paint: vec4f,
    @location(4) tint: vec3f,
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
    let fine = vertices[first + own.y * CHUNK_VERTICES + own.x];
    let coarse = vertices[first + even.y * CHUNK_VERTICES + even.x];
    let start = vec3(vec2f(own), fine.height_m);
    let end = vec3(vec2f(even), coarse.height_m);
    let point = select(select(start, start + (end - start) * morph, morph > 0.0), end, morph >= 1.0);
    let paint = mix(unpack4x8unorm(fine.paint), unpack4x8unorm(coarse.paint), morph);
    let tint = 1.0 - mix(unpack4x8unorm(fine.stain), unpack4x8unorm(coarse.stain), morph).rgb;
    let place = corner + point.xy * cell_m;
    let offset = vec3(place.x, point.z - f32(view.cell.y), place.y) - view.fraction;

    let texel = vec2f(vec2(slot % PAGE_SIDE, slot / PAGE_SIDE % PAGE_SIDE) * CHUNK_TEXELS) + 2.0 * point.xy + 0.5;
    return Varyings(clip_of(offset), vec4(offset, morph), texel / f32(PAGE_SIDE * CHUNK_TEXELS), slot / (PAGE_SIDE * PAGE_SIDE), paint, tint * tint);
}

@vertex
fn vertex(quarter: Patch, @builtin(vertex_index) index: u32) -> Varyings {
    return varyings(quarter, index);
}

@vertex
fn outline_vertex(quarter: Patch, @builtin(vertex_index) index: u32) -> @builtin(position) @invariant vec4f {
    return varyings(quarter, index).clip;
}

struct Paint {
    color: vec3f,
    // Added to the normal.
    tilt: vec3f,
}

// How much of each layer there is at a place.
struct Coats {
    grass: f32,
    grass_tint: vec3f,
    // Sand or snow, whichever there is more of.
    drift: f32,
    drift_layer: i32,
    // Rock is laid from each of the three sides that it faces, so that cliffs do not stretch it.
    rock: vec3f,
    rock_tint: vec3f,
}

// Each coat is laid at two sizes, so that neither shows its tiling. Most places need only two or
// three of the ten, and the loop visits those alone.
fn paint_at(place: vec3f, pixel_m: f32, coats: Coats) -> Paint {
    let near = 0.7 * fade(0.05, 0.3, pixel_m);
    let far_bits = dot(select(vec3(0u), vec3(1u, 2u, 4u), coats.rock > vec3(0.0)), vec3(1u)) + 8u * u32(coats.grass > 0.0) + 16u * u32(coats.drift > 0.0);
    var bits = far_bits * select(1u, 33u, near > 0.0);
    var paint = Paint(vec3(0.0), vec3(0.0));
    loop {
        let bit = firstTrailingBit(bits);
        let coat = bit % 5u;
        let is_near = bit >= 5u;
        let is_rock = coat < 3u;
        let layer = select(select(coats.drift_layer, GRASS, coat == 3u), ROCK, is_rock);
        let rock_share = select(select(coats.rock.z, coats.rock.y, coat == 1u), coats.rock.x, coat == 0u);
        let share = select(select(coats.drift, coats.grass, coat == 3u), rock_share, is_rock) * select(1.0 - near, near, is_near);
        let tint = select(select(vec3(1.0), coats.grass_tint, coat == 3u), coats.rock_tint, is_rock);
        let tile_m = select(select(64.0, 4.0, is_near), select(256.0, 16.0, is_near), is_rock);

        let u = select(vec3(1.0, 0.0, 0.0), vec3(0.0, 0.0, 1.0), coat == 0u);
        let v = select(vec3(0.0, 0.0, 1.0), vec3(0.0, -1.0, 0.0), coat == 0u || coat == 2u);
        let uv = vec2(dot(place, u), dot(place, v)) / tile_m;
        let level = log2(pixel_m * LAYER_TEXELS / tile_m);
        let tilt = textureSampleLevel(layer_reliefs, repeating, uv, layer, level).rg * 2.0 - 1.0;
        paint.color += textureSampleLevel(layer_colors, repeating, uv, layer, level).rgb * tint * share;
        paint.tilt += (u * tilt.x + v * tilt.y) * (share * select(0.3, 1.3, is_near || is_rock));

        bits &= bits - 1u;
        continuing {
            break if bits == 0u;
        }
    }
    return paint;
}

fn surface_of(in: Varyings) -> Surface {
    let offset = in.offset_and_morph.xyz;
    // At a slant, between the short and the long side of the pixel's footprint.
    let sides_m = vec2(length(dpdx(offset)), length(dpdy(offset)));
    let pixel_m = max(min(sides_m.x, sides_m.y), 0.4 * max(sides_m.x, sides_m.y));
    let normals = textureSampleLevel(normal_atlas, clamping, in.atlas_uv, in.page, 0.0);
    let masks = textureSampleLevel(mask_atlas, clamping, in.atlas_uv, in.page, 0.0);
    let lean = mix(normals.xy, normals.zw, in.offset_and_morph.w);
    let normal = normalize(vec3(lean.x, sqrt(max(1.0 - dot(lean, lean), 0.002)), lean.y));
    let moisture = mix(masks.x, masks.z, in.offset_and_morph.w);
    let hollowness = mix(masks.y, masks.w, in.offset_and_morph.w);

    let place = vec3(view.fine_place.x, view.height_m, view.fine_place.y) + offset;
    let broad = textureSampleLevel(noise_map, repeating, (view.coarse_place + offset.xz) / 1024.0, log2(pixel_m / 4.0)).rg - 0.5;
    let fine = textureSampleLevel(noise_map, repeating, place.xz / 128.0, log2(pixel_m * 2.0)).rg - 0.5;
    let steepness = 1.0 - normal.y;
    let above_water_m = place.y - view.water_level_m;
    let above_snow_m = place.y - view.snow_line_m + 260.0 * broad.x + 60.0 * fine.x + 330.0 * hollowness;
    let alpine = smoothstep(-420.0, 0.0, above_snow_m);

    // The noise roughens a painted edge, which would otherwise follow the grid.
    let painted = dot(in.paint, vec4(1.0));
    let paint = in.paint * (smoothstep(0.15, 0.85, painted + 0.5 * fine.y * min(4.0 * painted, 1.0) * saturate(1.0 - painted)) / max(painted, 1e-4));
    let unpainted = saturate(1.0 - dot(paint, vec4(1.0)));
    let snow = paint[SNOW] + unpainted * smoothstep(-14.0, 14.0, above_snow_m - 900.0 * max(steepness - 0.2, 0.0));
    let rock = paint[ROCK] + unpainted * smoothstep(0.22, 0.27, steepness + 0.2 * alpine + 0.1 * broad.y + 0.14 * fine.y - 0.2 * hollowness);
    let sand = paint[SAND] + unpainted * fade(0.45, 0.8, above_water_m + 1.6 * broad.y + 0.7 * fine.x) * (1.0 - rock);
    let dryness = saturate(0.4 - 0.9 * moisture + 0.8 * broad.x + 0.9 * fine.y + 0.5 * alpine);
    // Damp ground is where woods grow, so from afar it takes on their darkness.
    let wooded = smoothstep(0.0, 0.14, moisture + 0.2 * fine.x) * smoothstep(250.0, 900.0, length(offset)) * fade(0.2, 0.6, alpine);
    let facing = max(abs(normal) - 0.45, vec3(0.0));

    var coats: Coats;
    coats.drift = max(snow, sand);
    coats.drift_layer = select(SAND, SNOW, snow > sand);
    coats.rock = facing * (rock * (1.0 - coats.drift) / (facing.x + facing.y + facing.z));
    coats.rock_tint = vec3(0.66, 0.72, 0.7) + broad.y * vec3(0.9, 0.75, 0.55) - 0.5 * hollowness;
    coats.grass = (1.0 - rock) * (1.0 - coats.drift);
    coats.grass_tint = mix(vec3(0.55, 0.78, 0.6), vec3(1.4, 1.15, 0.9), dryness) * mix(vec3(1.0), vec3(0.3, 0.36, 0.5) * (1.0 + 1.6 * fine.y), wooded);
    let laid = paint_at(place, pixel_m, coats);

    let wetness = fade(0.05, 0.25, above_water_m);
    let roughness = mix(mix(0.95, 0.7, snow), 0.45, wetness * step(0.0, above_water_m));
    let occlusion = saturate(1.0 - 0.6 * hollowness);
    let color = saturate(laid.color * in.tint * (1.0 - 0.4 * wetness));
    return Surface(offset, normalize(normal + laid.tilt), color, 0.0, roughness, occlusion, vec3(0.0), false, false, false, Baked());
}

@fragment
fn g_buffer(in: Varyings) -> Packed {
    return packed(surface_of(in));
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    return vec4(shaded(surface_of(in), in.clip.xy), 1.0);
}
