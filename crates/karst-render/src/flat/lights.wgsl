// One 2D light. Its shadow is the distance that it reaches in each direction, as a share of its range.

@group(0) @binding(0) var<uniform> size_px: vec4f;
@group(0) @binding(1) var shadows: texture_2d<f32>;

const TAU = 6.2831853;
const RAYS = 1024;
// Taps to each side, one ray apart, which gives the edge of a shadow some width.
const BLUR = 2;

struct Varyings {
    @builtin(position) clip: vec4f,
    // From its centre, in ranges.
    @location(0) way: vec2f,
    @location(1) @interpolate(flat, either) color_soak: vec4f,
    @location(2) @interpolate(flat, either) direction_cone: vec4f,
    @location(3) @interpolate(flat, either) shadow: i32,
}

@vertex
fn vertex(@builtin(vertex_index) corner: u32, @location(0) place: vec4f, @location(1) color_soak: vec4f, @location(2) direction_cone: vec4f) -> Varyings {
    let way = vec2(f32(corner & 1u), f32(corner >> 1u)) * 2.0 - 1.0;
    let clip = ((place.xy + way * place.z) / size_px.xy - 0.5) * vec2(2.0, -2.0);
    return Varyings(vec4(clip, 0.0, 1.0), way, color_soak, direction_cone, i32(place.w));
}

fn unshadowed(way: vec2f, share: f32, row: i32, soak: f32) -> f32 {
    let ray = (atan2(-way.y, way.x) / TAU + 1.0) * f32(RAYS) - 0.5;
    var sum = vec2(0.0);
    for (var step = -BLUR; step <= BLUR + 1; step++) {
        let reach = textureLoad(shadows, vec2((i32(ray) + step) & (RAYS - 1), row), 0).r;
        let weight = max(f32(BLUR + 1) - abs(f32(step) - fract(ray)), 0.0);
        sum += weight * vec2(1.0 - smoothstep(0.0, soak, share - reach), 1.0);
    }
    return sum.x / sum.y;
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let share = length(in.way);
    let fall = saturate(1.0 - share * share);
    let facing = dot(in.way, in.direction_cone.xy) / max(share, 1e-6);
    var strength = fall * fall * smoothstep(in.direction_cone.w, in.direction_cone.z, facing);
    if in.shadow >= 0 && strength > 0.0 {
        strength *= unshadowed(in.way, share, in.shadow, in.color_soak.w);
    }
    return vec4(in.color_soak.rgb * strength, 0.0);
}
