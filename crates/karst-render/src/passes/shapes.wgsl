// Triangles and lines that come as offsets from the camera.
//
// import view.wgsl

struct Shaped {
    @builtin(position) clip: vec4f,
    @location(0) offset: vec3f,
    @location(1) color: vec4f,
}

@vertex
fn shape_vertex(@location(0) offset: vec4f, @location(1) color: vec4f) -> Shaped {
    return Shaped(clip_of(offset.xyz), offset.xyz, color);
}

@fragment
fn hull(in: Shaped) -> @location(0) vec4f {
    return in.color;
}
