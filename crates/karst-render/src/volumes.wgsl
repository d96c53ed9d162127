// Decals and reflection probes. The first three texels of each take an offset into its box, from −1 to 1.
//
// import lists.wgsl

@group(1) @binding(11) var decal_images: texture_2d_array<f32>;
@group(1) @binding(12) var probe_maps: texture_cube_array<f32>;

// As `DECAL_TEXELS` in karst-core, and `LEVELS` in passes/probes.rs, less one.
const DECAL_TEXELS = 512.0;
const LAST_PROBE_LEVEL = 5.0;

fn box_rows(first: u32) -> mat3x4f {
    return mat3x4(table_texel(first), table_texel(first + 1u), table_texel(first + 2u));
}

// A decal's other texels are its colour, and its image, roughness and glow.
fn with_decals(plain: Surface, pixel: vec2f) -> Surface {
    if !DECALS {
        return plain;
    }
    var surface = plain;
    let lists = lists_at(view.volume_grid, pixel, plain.offset);
    // A loop has no derivatives, so the level comes from the size of a pixel there.
    let slant = sqrt(max(abs(dot(plain.normal, toward_camera(plain.offset))), 0.05));
    let pixel_m = 2.0 * view.half_height * select(1.0, dot(plain.offset, view.forward), view.far_m == 0.0) / (view.size_px.y * slant);
    for (var entry = select(lists.x, lists.y, plain.is_bare); entry < lists.y; entry++) {
        let first = list_word(entry);
        let rows = box_rows(first);
        let inside = vec4(plain.offset, 1.0) * rows;
        if any(abs(inside) > vec3(1.0)) {
            continue;
        }
        let finish = table_texel(first + 4u);
        let level = log2(pixel_m * 0.5 * DECAL_TEXELS * max(length(rows[0].xyz), length(rows[1].xyz)));
        let image = textureSampleLevel(decal_images, clamping, vec2(0.5, -0.5) * inside.xy + 0.5, max(i32(finish.x), 0), level);
        let paint = table_texel(first + 3u) * select(image, vec4(vec3(1.0), fade(0.4, 1.0, length(inside.xy))), finish.x < 0.0);
        let cover = paint.a * smoothstep(0.1, 0.35, dot(plain.normal, normalize(rows[2].xyz))) * fade(0.8, 1.0, abs(inside.z));
        surface.color = mix(surface.color, paint.rgb, cover);
        surface.metallic *= 1.0 - cover;
        surface.roughness = mix(surface.roughness, finish.y, cover * step(0.0, finish.y));
        surface.emission = mix(surface.emission, paint.rgb * finish.z, cover);
    }
    return surface;
}

// What the probes round a place mirror, smallest first, and the share that is left to the sky. A probe's
// other texels are its centre and slot, and how fast it fades beyond each side.
fn probed_nits(offset: vec3f, pixel: vec2f, direction: vec3f, roughness: f32) -> vec4f {
    var sum = vec4(0.0, 0.0, 0.0, 1.0);
    if !PROBES {
        return sum;
    }
    let lists = lists_at(view.volume_grid, pixel, offset);
    for (var entry = lists.y; entry < lists.z && sum.a > 0.0; entry++) {
        let first = list_word(entry);
        let rows = box_rows(first);
        let inside = vec4(offset, 1.0) * rows;
        let beyond = (abs(inside) - 1.0) * table_texel(first + 4u).xyz;
        let share = sum.a * fade(0.0, 1.0, max(max(beyond.x, beyond.y), beyond.z));
        // The ray is taken to end on the box, which keeps a room's reflection in place (Lagarde, 2012).
        let heading = vec4(direction, 0.0) * rows;
        let exits_m = (1.0 - clamp(inside, vec3(-1.0), vec3(1.0)) * sign(heading)) / max(abs(heading), vec3(1e-12));
        let centre = table_texel(first + 3u);
        let seen = normalize(offset + direction * (min(min(exits_m.x, exits_m.y), exits_m.z) + 1e-4) - centre.xyz);
        let level = LAST_PROBE_LEVEL * pow(max(roughness - 0.06, 0.0) / 0.94, 2.0 / 3.0);
        let nits = textureSampleLevel(probe_maps, clamping, mix(seen, direction, roughness * roughness), i32(centre.w), level).rgb;
        sum += vec4(nits, -1.0) * share;
    }
    return sum;
}
