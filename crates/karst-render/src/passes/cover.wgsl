// One triangle over the whole target.

struct Covered {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn cover_target(@builtin(vertex_index) index: u32) -> Covered {
    let uv = vec2(f32(index & 1u), f32(index >> 1u)) * 2.0;
    return Covered(vec4(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.0, 1.0), uv);
}
