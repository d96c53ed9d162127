// Finds where each jagged edge steps, and blends across it by how near the step is (Lottes, 2009).
//
// import passes/screen.wgsl

@group(2) @binding(1) var input_color: texture_2d<f32>;

const LEAST_CONTRAST = 0.04;
const RELATIVE_CONTRAST = 0.125;

fn brightness(uv: vec2f) -> f32 {
    return textureSampleLevel(input_color, input_sampler, uv, 0.0).a;
}

// Walks along an edge. Returns how many pixels it runs on, and how the brightness changes at its end.
fn edge_end(start: vec2f, along: vec2f, level: f32, tolerance: f32) -> vec2f {
    var end = vec2(0.0);
    for (var step = 0.0; step < 6.0 && abs(end.y) < tolerance; step += 1.0) {
        end.x += 1.0 + 0.25 * step * step;
        end.y = brightness(start + along * end.x) - level;
    }
    return end;
}

@fragment
fn fragment(in: Covered) -> @location(0) vec4f {
    let texel = 1.0 / view.size_px;
    let own = textureSampleLevel(input_color, input_sampler, in.uv, 0.0);
    let x = vec2(texel.x, 0.0);
    let y = vec2(0.0, texel.y);
    let sides = vec4(brightness(in.uv - x), brightness(in.uv + x), brightness(in.uv - y), brightness(in.uv + y));
    let brightest = max(own.a, max(max(sides.x, sides.y), max(sides.z, sides.w)));
    let contrast = brightest - min(own.a, min(min(sides.x, sides.y), min(sides.z, sides.w)));
    if contrast < max(LEAST_CONTRAST, RELATIVE_CONTRAST * brightest) {
        return vec4(own.rgb, 1.0);
    }

    let corners = vec4(brightness(in.uv - x - y), brightness(in.uv + x - y), brightness(in.uv - x + y), brightness(in.uv + x + y));
    let weights = vec3(1.0, 2.0, 1.0);
    let bend_down = dot(weights, abs(vec3(corners.x, sides.z, corners.y) + vec3(corners.z, sides.w, corners.w) - 2.0 * vec3(sides.x, own.a, sides.y)));
    let bend_across = dot(weights, abs(vec3(corners.x, sides.x, corners.z) + vec3(corners.y, sides.y, corners.w) - 2.0 * vec3(sides.z, own.a, sides.w)));
    let is_level = bend_down >= bend_across;
    let changes = select(sides.xy, sides.zw, is_level) - own.a;
    let is_first = abs(changes.x) >= abs(changes.y);
    let change = select(changes.y, changes.x, is_first);
    let across = select(x, y, is_level) * select(1.0, -1.0, is_first);
    let along = select(y, x, is_level);

    let back = edge_end(in.uv + 0.5 * across, -along, own.a + 0.5 * change, 0.25 * abs(change));
    let ahead = edge_end(in.uv + 0.5 * across, along, own.a + 0.5 * change, 0.25 * abs(change));
    let nearest = select(ahead, back, back.x < ahead.x);
    let step_blend = select(0.0, 0.5 - nearest.x / (back.x + ahead.x), (nearest.y < 0.0) != (change > 0.0));
    let speck = smoothstep(0.0, 1.0, abs(dot(2.0 * sides + corners, vec4(1.0 / 12.0)) - own.a) / contrast);
    return vec4(textureSampleLevel(input_color, input_sampler, in.uv + across * max(step_blend, 0.6 * speck * speck), 0.0).rgb, 1.0);
}
