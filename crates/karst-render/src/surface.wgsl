// What a material says of a point, and the twelve bytes that the G-buffer keeps it in.
//
// import view.wgsl

struct Surface {
    offset: vec3f,
    normal: vec3f,
    color: vec3f,
    metallic: f32,
    roughness: f32,
    occlusion: f32,
    // Exposed, so that 1 is about white.
    emission: vec3f,
    // Light comes through it, as through a leaf.
    is_translucent: bool,
    // It shows its emission alone.
    is_unlit: bool,
    // It takes no decals.
    is_bare: bool,
    baked: Baked,
}

// What a lightmap says of it.
struct Baked {
    // What it would give back if it were white.
    nits: vec3f,
    is_known: bool,
    has_sun: bool,
}

struct Packed {
    // Colour at 8 bits each, metalness at 5, two flags of `Baked` and bareness. Then the normal at 12 and 12, roughness at 7 and translucency.
    @location(0) surface: vec2u,
    // Emission at 7 bits each with a shared exponent of 5, whether that is baked light instead, and occlusion at 5.
    @location(1) glow: u32,
}

fn bits(value: f32, most: f32) -> u32 {
    return u32(saturate(value) * most + 0.5);
}

fn packed(surface: Surface) -> Packed {
    // The normal is folded onto an octahedron (Meyer et al., 2010).
    let point = surface.normal / dot(abs(surface.normal), vec3(1.0));
    let flat = 0.5 + 0.5 * select(point.xz, (1.0 - abs(point.zx)) * select(vec2(-1.0), vec2(1.0), point.xz >= vec2(0.0)), point.y < 0.0);
    let roughness = select(max(bits(surface.roughness, 127.0), 1u), 0u, surface.is_unlit);
    let shape = bits(flat.x, 4094.0) | (bits(flat.y, 4094.0) << 12u) | (roughness << 24u) | (u32(surface.is_translucent) << 31u);

    // There is room for one colour of light. Where it has both, what it makes of the baked light joins its own.
    let holds_light = surface.baked.is_known && all(surface.emission <= vec3(0.0));
    let light = surface.baked.nits * exposure();
    let emission = clamp(select(surface.emission + light * surface.color * (0.96 - 0.96 * surface.metallic), light, holds_light), vec3(0.0), vec3(1000.0));
    let exponent = clamp((bitcast<u32>(max(max(emission.r, emission.g), emission.b)) >> 23u) + 1u, 107u, 138u);
    let share = sqrt(emission / bitcast<f32>(exponent << 23u));
    let glow = bits(share.r, 127.0) | (bits(share.g, 127.0) << 7u) | (bits(share.b, 127.0) << 14u) | ((exponent - 107u) << 21u);
    let paint = pack4x8unorm(vec4(sqrt(surface.color), 0.0)) | (bits(surface.metallic, 31.0) << 24u) | (u32(surface.baked.is_known) << 29u) | (u32(surface.baked.has_sun) << 30u) | (u32(surface.is_bare) << 31u);
    return Packed(vec2(paint, shape), glow | (u32(holds_light) << 26u) | (bits(surface.occlusion, 31.0) << 27u));
}

fn unpacked(words: Packed, offset: vec3f) -> Surface {
    let paint = unpack4x8unorm(words.surface.x & 0x1fffffffu);
    let shape = words.surface.y;
    let flat = vec2f(vec2i(vec2(shape, shape >> 12u) & vec2(4095u))) / 2047.0 - 1.0;
    let up = 1.0 - abs(flat.x) - abs(flat.y);
    let level = flat + select(vec2(1.0), vec2(-1.0), flat >= vec2(0.0)) * max(-up, 0.0);
    let roughness = f32(i32((shape >> 24u) & 127u)) / 127.0;
    let share = vec3f(vec3i(vec3(words.glow, words.glow >> 7u, words.glow >> 14u) & vec3(127u))) / 127.0;
    let emission = share * share * bitcast<f32>((((words.glow >> 21u) & 31u) + 107u) << 23u);
    let occlusion = f32(i32(words.glow >> 27u)) / 31.0;
    let light = emission * f32(i32((words.glow >> 26u) & 1u));
    let baked = Baked(light / exposure(), (words.surface.x & 0x20000000u) != 0u, (words.surface.x & 0x40000000u) != 0u);
    return Surface(offset, normalize(vec3(level.x, up, level.y)), paint.rgb * paint.rgb, paint.a * (255.0 / 31.0), roughness, occlusion, emission - light, shape >= 0x80000000u, roughness == 0.0, words.surface.x >= 0x80000000u, baked);
}

@fragment
fn overdraw() -> @location(0) vec4f {
    return vec4(1.0);
}
