// The glow that a lens spreads round what is bright: a chain of ever smaller pictures, added up on
// the way back (Bjørge, 2015).
//
// import passes/screen.wgsl

@group(2) @binding(1) var input_color: texture_2d<f32>;

fn tap(uv: vec2f) -> vec3f {
    // A single glint is kept from flashing over the whole picture.
    return min(finite(textureSampleLevel(input_color, input_sampler, uv, 0.0).rgb), vec3(60.0));
}

fn four_round(uv: vec2f, texels: f32) -> vec4f {
    let step = texels / vec2f(textureDimensions(input_color));
    let other = step * vec2(1.0, -1.0);
    return vec4(0.25 * (tap(uv + step) + tap(uv - step) + tap(uv + other) + tap(uv - other)), 0.0);
}

@fragment
fn shrink(in: Covered) -> @location(0) vec4f {
    return four_round(in.uv, 0.85);
}

@fragment
fn spread(in: Covered) -> @location(0) vec4f {
    return four_round(in.uv, 0.65);
}
