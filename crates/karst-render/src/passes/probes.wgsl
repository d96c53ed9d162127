// Stores a picture as a cubemap's face, in nits, and blurs cubemaps by GGX (Karis, 2013).
//
// import view.wgsl

@group(1) @binding(0) var picture_sampler: sampler;
@group(1) @binding(1) var picture: texture_2d<f32>;
@group(2) @binding(0) var cube_sampler: sampler;
@group(2) @binding(1) var whole: texture_cube_array<f32>;
@group(2) @binding(2) var small: texture_cube_array<f32>;

const LAST_LEVEL = 5.0;
// Times white. The sun has its own highlight, and anything brighter would speckle the blurs.
const BRIGHTEST = 12.0;

struct Face {
    @builtin(position) clip: vec4f,
    @location(0) direction: vec3f,
    @location(1) @interpolate(flat, either) level: u32,
}

@vertex
fn cover_face(@builtin(vertex_index) index: u32, @builtin(instance_index) number: u32) -> Face {
    let at = vec2(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0;
    let side = 1.0 - 2.0 * f32(number & 1u);
    let axis = number % 6u / 2u;
    let direction = select(select(vec3(side * at.x, -at.y, side), vec3(at.x, side, side * at.y), axis == 1u), vec3(side, -at.y, -side * at.x), axis == 0u);
    return Face(vec4(at.x, -at.y, 0.0, 1.0), direction, number / 6u);
}

// Level 1 is the small copy, each of whose texels is the mean of many.
@fragment
fn keep(in: Face) -> @location(0) vec4f {
    let clip = view.clip_from_offset * vec4(in.direction, 1.0);
    let uv = clip.xy / clip.w * vec2(0.5, -0.5) + 0.5;
    let texel = fwidth(uv);
    let side = 1u + 3u * in.level;
    var sum = vec3(0.0);
    for (var tap = 0u; tap < side * side; tap++) {
        let place = uv + texel * ((vec2f(vec2(tap % side, tap / side)) + 0.5) / f32(side) - 0.5);
        sum += min(finite(textureSampleLevel(picture, picture_sampler, place, 0.0).rgb), vec3(BRIGHTEST));
    }
    return vec4(min(sum / (f32(side * side) * view.exposure * adaptation.scale), vec3(65000.0)), 1.0);
}

@fragment
fn blur(in: Face) -> @location(0) vec4f {
    let roughness = 0.06 + 0.94 * pow(f32(in.level) / LAST_LEVEL, 1.5);
    let alpha = roughness * roughness * f32(in.level > 0u);
    let normal = normalize(in.direction);
    let right = normalize(cross(select(vec3(0.0, 1.0, 0.0), vec3(1.0, 0.0, 0.0), abs(normal.y) > 0.99), normal));
    let taps = min(1u + 24u * in.level * in.level, 256u);
    var sum = vec4(0.0);
    for (var tap = 0u; tap < taps; tap++) {
        let share = (f32(tap) + 0.5) / f32(taps);
        let cosine = sqrt((1.0 - share) / (1.0 + (alpha * alpha - 1.0) * share));
        let angle = 2.39996 * f32(tap);
        let halfway = normal * cosine + (right * cos(angle) + cross(normal, right) * sin(angle)) * sqrt(saturate(1.0 - cosine * cosine));
        let way = reflect(-normal, halfway);
        let nits = select(textureSampleLevel(small, cube_sampler, way, 0, 0.0).rgb, textureSampleLevel(whole, cube_sampler, way, 0, 0.0).rgb, in.level < 2u);
        sum += vec4(nits, 1.0) * saturate(dot(way, normal));
    }
    return vec4(sum.rgb / sum.a, 1.0);
}
