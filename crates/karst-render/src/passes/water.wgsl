// A level sheet of water without an edge. It mirrors what is on the screen, and the sky elsewhere.

@group(2) @binding(1) var input_color: texture_2d<f32>;
@group(2) @binding(2) var input_depth: texture_2d<f32>;

const WATER_ABSORPTION_PER_M = vec3(0.55, 0.17, 0.14);
const WATER_COLOR = vec3(0.002, 0.018, 0.028);

fn depth_at(pixel: vec2f) -> f32 {
    return textureLoad(input_depth, vec2i(clamp(pixel, vec2(0.0), view.size_px - 1.0)), 0).r;
}

fn color_at(pixel: vec2f) -> vec3f {
    return textureSampleLevel(input_color, input_sampler, pixel / view.size_px, 0.0).rgb;
}

fn deep_water() -> vec3f {
    return exposed(WATER_COLOR * (daylight.sun_lux * max(view.sun.y, 0.0) / PI + ambient_nits(vec3(0.0, 1.0, 0.0))));
}

fn ripples(place: vec2f, tile_m: f32, tiles_per_s: vec2f, pixel_m: f32) -> vec2f {
    let uv = place / tile_m + tiles_per_s * view.time_s;
    return textureSampleLevel(noise_map, repeating, uv, log2(pixel_m * 256.0 / tile_m)).ba - 0.5;
}

fn wave_normal(offset: vec3f, pixel_m: f32) -> vec3f {
    let place = view.fine_place + offset.xz;
    let breeze = textureSampleLevel(noise_map, repeating, (view.coarse_place + offset.xz) / 2048.0, 0.0).g;
    let slope = ripples(place, 64.0, vec2(0.004, 0.002), pixel_m) + ripples(place.yx, 16.0, vec2(0.007, -0.013), pixel_m).yx
        + 0.5 * ripples(place, 4.0, vec2(-0.031, 0.023), pixel_m);
    let tilt = slope * mix(0.02, 0.13, smoothstep(0.4, 0.7, breeze));
    return normalize(vec3(-tilt.x, 1.0, -tilt.y));
}

// The pixel that a place falls on, and its depth.
fn on_screen(offset: vec3f) -> vec3f {
    let clip = view.clip_from_offset * vec4(offset, 1.0);
    return vec3((clip.xy / clip.w * vec2(0.5, -0.5) + 0.5) * view.size_px, clip.z / clip.w);
}

fn mirrored(start: vec3f, direction: vec3f) -> vec3f {
    const GROWTH = 1.4;
    var before_m = 0.0;
    var reach_m = 0.3 + 0.02 * length(start);
    var seen = vec4(0.0);
    for (var step = 0; step < 30; step++) {
        let point = on_screen(start + direction * reach_m);
        if point.z <= 0.0 || any(point.xy < vec2(-0.2) * view.size_px) || any(point.xy > vec2(1.2) * view.size_px) || point.y < 0.0 || before_m > view.horizon_m {
            break;
        }
        let depth = depth_at(point.xy);
        // What is much nearer than the ray only hides it, and is not what it hits.
        if depth > point.z && depth < on_screen(start + direction * before_m).z * 1.25 {
            for (var halving = 0; halving < 5; halving++) {
                let middle_m = 0.5 * (before_m + reach_m);
                let middle = on_screen(start + direction * middle_m);
                if depth_at(middle.xy) > middle.z {
                    reach_m = middle_m;
                } else {
                    before_m = middle_m;
                }
            }
            let hit = on_screen(start + direction * reach_m).xy;
            seen = vec4(color_at(hit), smoothstep(0.0, 0.06, hit.y / view.size_px.y));
            break;
        }
        before_m = reach_m;
        reach_m *= GROWTH;
    }
    if seen.a >= 1.0 {
        return seen.rgb;
    }
    return mix(exposed(with_clouds(clear_sky_nits(direction), direction)), seen.rgb, seen.a);
}

@fragment
fn fragment(in: Covered) -> @location(0) vec4f {
    let pixel = in.clip.xy;
    let behind = textureLoad(input_color, vec2i(pixel), 0).rgb;
    let bed = offset_at(pixel, depth_at(pixel));
    let drop_m = view.height_m - view.water_level_m;
    // From under the water, or looking at something above it, there is no surface to draw.
    if min(drop_m, -drop_m - bed.y) <= 0.0 {
        let swum_m = (length(bed) * select(1.0, -drop_m / bed.y, bed.y > -drop_m) + 0.5);
        return vec4(select(behind, mix(deep_water(), behind, exp(-WATER_ABSORPTION_PER_M * swum_m)), drop_m < 0.0), 1.0);
    }

    let offset = bed * (drop_m / -bed.y);
    let distance_m = length(offset);
    let direction = normalize(bed);
    let normal = wave_normal(offset, distance_m / (view.size_px.y * sqrt(-direction.y)));
    let depth_m = -drop_m - bed.y;
    let air = air_between(offset);

    var through = behind;
    let bent = pixel + normal.xz * (view.size_px.y * min(depth_m, 1.0) / (1.0 + distance_m));
    if offset_at(bent, depth_at(bent)).y < -drop_m {
        through = color_at(bent);
    }
    // Light goes down to the bed and comes back along a ray that the surface has bent steeper.
    let clarity = exp(-WATER_ABSORPTION_PER_M * (depth_m * mix(2.6, 2.0, -direction.y)));
    let below = mix(deep_water() * air.kept + air.added, through, clarity);

    var bounce = reflect(direction, normal);
    bounce = normalize(vec3(bounce.x, max(bounce.y, -0.5 * direction.y), bounce.z));
    let n_v = saturate(dot(normal, -direction));
    let halfway = normalize(view.sun - direction);
    let roughness = mix(0.09, 0.26, saturate(distance_m / 400.0));
    let n_l = saturate(dot(normal, view.sun));
    let glint = highlight(saturate(dot(normal, halfway)), n_v + 1e-3, n_l + 1e-3, roughness) * n_l * fresnel(vec3(0.02), saturate(dot(halfway, view.sun)));
    var sparkle = vec3(0.0);
    if glint.x > 1e-3 {
        sparkle = exposed(daylight.sun_lux * glint * sunlight(offset, vec3(0.0, 1.0, 0.0)));
    }

    // A reflection has had its share of haze already, but must still vanish at the horizon.
    let gone = horizon_fade(offset);
    let mirror = fresnel(vec3(0.05), n_v) * (1.0 - gone);
    let water = mix(below, mirrored(offset, bounce), mirror) + sparkle * air.kept;
    return vec4(mix(behind, water, smoothstep(0.0, 0.06, depth_m)), 1.0);
}
