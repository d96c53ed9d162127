// The probes that light what has no lightmap. Each is two texels, as `ProbeSide` in karst-core.
//
// import view.wgsl

@group(1) @binding(13) var light_probes: texture_2d<u32>;

// The nits that a white, matt surface gives back for each unit of stored light, as `Lux::UNIT`.
const BAKED_NITS = 64.0 / PI;
const REACH_CELLS = 3.0;

fn shared_exponent(word: u32) -> vec3f {
    return vec3f(vec3i(vec3(word, word >> 9u, word >> 18u) & vec3(511u))) * bitcast<f32>(((word >> 27u) + 103u) << 23u);
}

// What a white, matt surface gives back there, and how much of a say the probes have.
fn volume_nits(offset: vec3f, normal: vec3f) -> vec4f {
    let place = vec4(offset + 0.03 * normal, 1.0) * view.cells_from_offset;
    let last = vec3f(view.probe_counts - 1u);
    let margins = min(place, last - place);
    let share = saturate(min(min(margins.x, margins.y), margins.z) + 1.0);
    if !LIGHT_VOLUME || share <= 0.0 {
        return vec4(0.0);
    }
    let inside = clamp(place, vec3(0.0), last);
    let corner = min(floor(inside), last - 1.0);
    let facing = vec4(normal, 0.0) * mat3x4(normalize(vec4(view.cells_from_offset[0].xyz, 0.0)), normalize(vec4(view.cells_from_offset[1].xyz, 0.0)), normalize(vec4(view.cells_from_offset[2].xyz, 0.0)));
    var sum = vec4(0.0, 0.0, 0.0, 1e-30);
    for (var index = 0u; index < 8u; index++) {
        let cell = vec3u(corner) + (vec3(index, index >> 1u, index >> 2u) & vec3(1u));
        let first = 2u * ((cell.z * view.probe_counts.y + cell.y) * view.probe_counts.x + cell.x);
        let forth = textureLoad(light_probes, vec2(first & 2047u, first >> 11u), 0);
        let back = textureLoad(light_probes, vec2((first & 2047u) + 1u, first >> 11u), 0);
        let away = inside - vec3f(cell);
        // A flat wall is the plane through the places where the probe's axes meet it. Past that, this is over 1.
        let clear = select(unpack4x8unorm(back.w).xyz, unpack4x8unorm(forth.w).xyz, away >= vec3(0.0));
        let blocked = dot(abs(away), select(1.0 / (REACH_CELLS * clear + 1e-3), vec3(0.0), clear >= vec3(1.0)));
        let near = 1.001 - abs(away);
        let weight = near.x * near.y * near.z * (unpack4x8unorm(forth.w).w + 1e-9) * (fade(0.8, 1.05, blocked) + 1e-7 / (1.0 + pow(blocked, 4.0)));
        let words = select(back.xyz, forth.xyz, facing >= vec3(0.0));
        sum += vec4(mat3x3(shared_exponent(words.x), shared_exponent(words.y), shared_exponent(words.z)) * (facing * facing), 1.0) * weight;
    }
    return vec4(sum.rgb * (BAKED_NITS / sum.a), share);
}
