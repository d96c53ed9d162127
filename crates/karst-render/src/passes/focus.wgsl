// Depth of field. Each pixel gathers those whose circle of confusion covers it.
//
// import passes/screen.wgsl

@group(2) @binding(1) var input_color: texture_2d<f32>;
@group(2) @binding(2) var input_depth: texture_2d<f32>;

const TAPS = 64.0;
// Of the picture's height.
const MOST_BLUR = 0.015;

// The radius in pixels; less than 0 in front of the focus.
fn blur_px(pixel: vec2f) -> f32 {
    let inside = clamp(pixel, vec2(0.5), view.size_px - 0.5);
    let depth = textureLoad(input_depth, vec2i(inside), 0).r;
    let depth_m = select(dot(offset_at(inside, depth), view.forward), view.focus_m, is_held(depth));
    return clamp(view.far_blur * (1.0 - view.focus_m / max(depth_m, 1e-6)), -MOST_BLUR, MOST_BLUR) * view.size_px.y;
}

@fragment
fn fragment(in: Covered) -> @location(0) vec4f {
    let own_px = blur_px(in.clip.xy);
    var mean = finite(textureLoad(input_color, vec2i(in.clip.xy), 0).rgb);
    for (var tap = 1.0; tap < TAPS; tap += 1.0) {
        // Closer together near the middle, where small blurs need them.
        let radius_px = pow(tap / TAPS, 0.75) * MOST_BLUR * view.size_px.y;
        let pixel = in.clip.xy + radius_px * vec2(cos(2.39996 * tap), sin(2.39996 * tap));
        let other_px = blur_px(pixel);
        // What is behind cannot spread over something sharper.
        let spread_px = select(abs(other_px), min(abs(other_px), 1.5 * abs(own_px)), other_px > own_px);
        let color = finite(textureLoad(input_color, vec2i(clamp(pixel, vec2(0.5), view.size_px - 0.5)), 0).rgb);
        mean = mix(mean, color, saturate(spread_px - radius_px) * 1.5 / (tap + 1.5));
    }
    return vec4(mean, textureLoad(input_color, vec2i(in.clip.xy), 0).a);
}
