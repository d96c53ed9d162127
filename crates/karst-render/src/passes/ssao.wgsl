// Darkens the sky's light in creases, from depth alone and at half size (McGuire et al., 2012).
//
// import passes/screen.wgsl

@group(2) @binding(1) var input_depth: texture_2d<f32>;
@group(2) @binding(2) var noisy: texture_2d<f32>;

const TAPS = 8.0;
// How far it looks, as a share of the picture's height, and at most.
const REACH = 0.06;
const MOST_REACH_M = 2.5;

fn place_at(pixel: vec2f) -> vec3f {
    let centre = clamp(floor(pixel), vec2(0.0), view.size_px - 1.0) + 0.5;
    return offset_at(centre, textureLoad(input_depth, vec2i(centre), 0).r);
}

// Toward whichever neighbour is on the same surface.
fn along_surface(pixel: vec2f, place: vec3f, step: vec2f) -> vec3f {
    let ahead = place_at(pixel + step) - place;
    let behind = place - place_at(pixel - step);
    let lengths = vec2(dot(ahead, ahead), dot(behind, behind));
    return select(behind, ahead, (lengths.x < lengths.y && lengths.x > 0.0) || lengths.y == 0.0);
}

@fragment
fn find(in: Covered) -> @location(0) vec4f {
    let cell = floor(in.clip.xy);
    let pixel = 2.0 * cell + 0.5;
    let place = place_at(pixel);
    let normal = normalize(cross(along_surface(pixel, place, vec2(0.0, 1.0)), along_surface(pixel, place, vec2(1.0, 0.0))));
    let height_m = 2.0 * view.half_height * select(1.0, dot(place, view.forward), view.far_m == 0.0);
    let reach_m = min(REACH * height_m, MOST_REACH_M);
    // Each pixel of a block of three by three looks its own way, and the blur adds them up.
    let own = (cell.x % 3.0 * 3.0 + (cell.y + cell.x) % 3.0 + 0.5) / 9.0;
    var hidden = 0.0;
    for (var tap = 0.0; tap < TAPS; tap += 1.0) {
        let angle = 2.39996 * tap + 2.0 * PI * own;
        let radius_px = 1.5 + (tap + fract(own * 4.0)) / TAPS * reach_m / height_m * view.size_px.y;
        let way = place_at(pixel + radius_px * vec2(cos(angle), sin(angle))) - place;
        let distance_m = length(way) + 1e-9;
        hidden += max(dot(way, normal) / distance_m - 0.1, 0.0) * fade(1.0, 2.5, distance_m / reach_m);
    }
    return vec4(select(1.0, saturate(1.0 - 2.4 * hidden / TAPS), height_m < 1e5 && hidden >= 0.0));
}

@fragment
fn blur(in: Covered) -> @location(0) vec4f {
    let cell = vec2i(in.clip.xy);
    let last = vec2i(view.size_px) - 1;
    let depth = textureLoad(input_depth, min(2 * cell, last), 0).r;
    var sum = vec2(0.0);
    for (var tap = 0; tap < 9; tap++) {
        let other = clamp(cell + vec2(tap % 3, tap / 3) - 1, vec2(0), last / 2);
        let apart = abs(textureLoad(input_depth, 2 * other, 0).r - depth) / (depth + 1e-20);
        sum += vec2(textureLoad(noisy, other, 0).r, 1.0) * fade(0.02, 0.08, apart);
    }
    return vec4(sum.x / sum.y);
}
