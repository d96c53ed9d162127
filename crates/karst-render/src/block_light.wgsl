// The light that spreads among blocks: how bright its levels are, and how much of it falls on entities.
//
// import baked.wgsl

// As in passes/blocks.rs. Where there are blocks, `light_probes` holds their light.
const LIT_SLOTS = 5;
const BURIED = 0xffffu;
// How white a white, matt surface is beside the brightest glow.
const FULL_GLOW = 1.5;

// Red, green, blue and sky, from 0 to 1.
fn levels_of(word: u32) -> vec4f {
    return vec4f(vec4i(vec4(word, word >> 4u, word >> 8u, word >> 12u) & vec4(15u))) / 15.0;
}

// `sky` is what the open sky would give. Glow has no direction, so sides differ a little, to keep their shape.
fn block_nits(levels: vec4f, sky: vec3f, normal: vec3f) -> vec3f {
    let shares = levels * levels * (0.35 + 0.65 * levels);
    return sky * shares.a + shares.rgb * (FULL_GLOW * (0.85 + dot(normal, vec3(0.05, 0.15, 0.1))) / view.exposure);
}

// The light of the 2 m cell that is so far from the camera's, and 1; or nothing in solid ground.
fn lit_cell(away: vec3i) -> array<vec4f, 2> {
    let cell = (view.cell >> vec3(1u)) + away;
    // Made positive first, by a multiple of the slots.
    let slot = vec3i(vec3u((cell >> vec3(4u)) + LIT_SLOTS * 16777216) % u32(LIT_SLOTS));
    let own = cell & vec3(15);
    let index = (own.y * 16 + own.z) * 16 + own.x;
    let word = textureLoad(light_probes, vec2(slot.x, slot.y * LIT_SLOTS + slot.z) * 64 + vec2(index & 63, index >> 6u), 0).x;
    return array(levels_of(word), vec4(f32(word != BURIED)));
}

// Beyond what is known, it is taken to be as far from the sky as the camera is.
fn levels_at(offset: vec3f) -> vec4f {
    let size = abs(offset);
    let known = fade(52.0, 60.0, max(max(size.x, size.y), size.z));
    let place = 0.5 * (clamp(offset, vec3(-60.0), vec3(60.0)) + view.fraction + vec3f(view.cell & vec3(1))) - 0.5;
    let first = floor(place);
    var sum = vec4(0.0);
    var weights = 1e-6;
    for (var index = 0u; index < 8u; index++) {
        let corner = first + vec3f(vec3(index, index >> 1u, index >> 2u) & vec3(1u));
        let near = 1.001 - abs(place - corner);
        let cell = lit_cell(vec3i(corner));
        let weight = near.x * near.y * near.z * cell[1].x;
        sum += cell[0] * weight;
        weights += weight;
    }
    return mix(vec4(0.0, 0.0, 0.0, lit_cell(vec3(0))[0].a), sum / weights, known);
}
