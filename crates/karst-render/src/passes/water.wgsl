// A level sheet of water, without an edge or as a pool. It mirrors what is on the screen, and the sky elsewhere.
//
// import lighting.wgsl
// import passes/screen.wgsl
// import passes/shapes.wgsl

@group(2) @binding(1) var input_color: texture_2d<f32>;
@group(2) @binding(2) var input_depth: texture_2d<f32>;

// The refractive index of water.
const BENDING = 1.333;

fn depth_at(pixel: vec2f) -> f32 {
    return textureLoad(input_depth, vec2i(clamp(pixel, vec2(0.0), view.size_px - 1.0)), 0).r;
}

fn color_at(pixel: vec2f) -> vec3f {
    return textureSampleLevel(input_color, input_sampler, pixel / view.size_px, 0.0).rgb;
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
    return vec3((clip.xy / clip.w * vec2(0.5, -0.5) + 0.5) * view.size_px, 0.5 * clip.z / clip.w);
}

// What a ray meets on the screen, and how sure that is.
fn met(start: vec3f, direction: vec3f) -> vec4f {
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
        if depth > point.z && !is_held(depth) && depth < on_screen(start + direction * before_m).z * 1.25 {
            for (var halving = 0; halving < 5; halving++) {
                let middle_m = 0.5 * (before_m + reach_m);
                let middle = on_screen(start + direction * middle_m);
                if depth_at(middle.xy) > middle.z && !is_held(depth_at(middle.xy)) {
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
    return seen;
}

fn mirrored(pixel: vec2f, start: vec3f, direction: vec3f) -> vec3f {
    let seen = met(start, direction);
    if seen.a >= 1.0 {
        return seen.rgb;
    }
    let probed = probed_nits(start, pixel, direction, 0.1);
    return mix(exposed(probed.rgb + probed.a * daylight_share * with_clouds(clear_sky_nits(direction), direction)), seen.rgb, seen.a);
}

// What the waves, as lenses, multiply the light on the bed by.
fn caustics(bed: vec3f) -> f32 {
    let depth_m = depth_below_m(bed);
    let strength = smoothstep(0.0, 0.4, depth_m) * fade(2.0, 14.0, depth_m) * fade(15.0, 60.0, length(bed)) * smoothstep(0.0, 0.3, view.sun.y) * (1.0 - view.cloud_cover * view.cloud_cover);
    if !SUN || strength <= 0.0 {
        return 1.0;
    }
    let place = view.fine_place + bed.xz + view.sun.xz * depth_m;
    let bent = place + 0.5 * ripples(place, 16.0, vec2(0.011, 0.006), 0.15);
    let webs = abs(vec4(ripples(bent, 8.0, vec2(0.013, -0.009), 0.09), ripples(bent.yx, 8.0, vec2(-0.008, 0.017), 0.09)));
    let lines = exp(-22.0 * min(webs.xy, webs.zw));
    return 1.0 + strength * sunlight(bed, vec3(0.0, 1.0, 0.0)) * (1.3 * lines.x * lines.x - 0.25);
}

// From below, the sky shows through a round window overhead, and beyond that the surface is a mirror.
fn from_below(pixel: vec2f) -> vec3f {
    let waver = sin(2.0 * PI * (pixel.yx / view.size_px.y * 3.0 + vec2(0.31, 0.27) * view.time_s));
    let wavered = select(pixel + waver * (0.002 * view.size_px.y), pixel, is_held(depth_at(pixel)));
    let bed = offset_at(wavered, depth_at(wavered));
    let murk = murk_between(bed);
    if depth_below_m(bed) > 0.0 {
        return color_at(wavered) * caustics(bed) * murk.kept + murk.added;
    }
    let direction = normalize(bed);
    let offset = direction * (depth_below_m(vec3(0.0)) / max(direction.y, 1e-4));
    let calm = wave_normal(offset, length(offset) / (view.size_px.y * sqrt(max(direction.y, 1e-4))));
    let normal = -normalize(calm * vec3(3.0, 1.0, 3.0));
    let bounce = normalize(reflect(direction, normal) * vec3(1.0, 0.0, 1.0) - vec3(0.0, abs(reflect(direction, normal).y) + 0.01, 0.0));
    let found = met(offset, bounce);
    let far = murk_between(bounce * 30.0);
    var seen = mix(far.added, found.rgb, 0.35 * found.a * murk_between(bounce * 8.0).kept);
    let out = refract(direction, normal, BENDING);
    if out.y > 0.0 {
        let sky = exposed(sky_nits(out, clear_sky_nits(out)));
        // What stands in the way on the screen is near enough to be seen unbent.
        let shifted = pixel + normal.xz * (0.1 * view.size_px.y);
        let is_open = depth_at(shifted) == 0.0 || is_held(depth_at(shifted)) || depth_below_m(offset_at(shifted, depth_at(shifted))) > 0.0;
        seen = mix(select(color_at(shifted), sky, is_open), seen, fresnel(vec3(0.02), saturate(-dot(out, normal))));
    }
    return seen * murk.kept + murk.added;
}

@fragment
fn fragment(in: Covered) -> @location(0) vec4f {
    if UNDERWATER {
        return vec4(from_below(in.clip.xy), textureLoad(input_color, vec2i(in.clip.xy), 0).a);
    }
    return from_above(in.clip.xy);
}

@fragment
fn copy(in: Covered) -> @location(0) vec4f {
    return textureLoad(input_color, vec2i(in.clip.xy), 0);
}

@fragment
fn pool(in: Shaped) -> @location(0) vec4f {
    is_pool = true;
    pool_rise_m = in.offset.y;
    if depth_below_m(offset_at(in.clip.xy, depth_at(in.clip.xy))) <= 0.0 || is_held(depth_at(in.clip.xy)) {
        discard;
    }
    daylight_share = saturate(2.0 * surrounding_nits(in.offset, vec3(0.0, 1.0, 0.0), Baked()).a);
    return from_above(in.clip.xy);
}

fn from_above(pixel: vec2f) -> vec4f {
    let metered = textureLoad(input_color, vec2i(pixel), 0).a;
    let behind = textureLoad(input_color, vec2i(pixel), 0).rgb;
    let bed = offset_at(pixel, depth_at(pixel));
    let drop_m = -depth_below_m(vec3(0.0));
    if depth_below_m(bed) <= 0.0 {
        return vec4(behind, metered);
    }

    let offset = bed * (drop_m / -bed.y);
    let distance_m = length(offset);
    let direction = normalize(bed);
    let normal = wave_normal(offset, distance_m / (view.size_px.y * sqrt(-direction.y)));
    let depth_m = depth_below_m(bed);
    let air = air_between(offset);

    var through = behind;
    let bent = pixel + normal.xz * (view.size_px.y * min(depth_m, 1.0) / (1.0 + distance_m));
    if offset_at(bent, depth_at(bent)).y < -drop_m {
        through = color_at(bent);
    }
    // Light goes down to the bed and comes back along a ray that the surface has bent steeper.
    let clarity = exp(-WATER_ABSORPTION_PER_M * (depth_m * mix(2.6, 2.0, -direction.y)));
    let below = mix(deep_water() * air.kept + air.added, through * caustics(bed), clarity);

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
    let water = mix(below, mirrored(pixel, offset, bounce), mirror) + sparkle * air.kept;
    return vec4(mix(behind, water, smoothstep(0.0, 0.06, depth_m)), 1.0);
}
