// What a game's own surface shader is given, and gives back. `fn paint` is the game's.

struct Point {
    // In the mesh's own space.
    position: vec3f,
    uv: vec2f,
    // Toward the camera, in the world.
    to_camera: vec3f,
    time_s: f32,
}

struct Paint {
    color: vec3f,
    alpha: f32,
    metallic: f32,
    roughness: f32,
    emission: vec3f,
    // In the world.
    normal: vec3f,
}

// Smooth, from 0 to 1, with about one bump in each unit.
fn noise(place: vec3f) -> f32 {
    let cell = bitcast<vec3u>(vec3i(floor(place)));
    let share = smoothstep(vec3(0.0), vec3(1.0), fract(place));
    let rows = vec4(dot(cell, vec3(0x9e3779b1u, 0x85ebca77u, 0xc2b2ae3du))) + vec4(0u, 0x85ebca77u, 0xc2b2ae3du, 0x489e78b4u);
    let along = mix(noise_corners(rows), noise_corners(rows + 0x9e3779b1u), share.x);
    return mix(mix(along.x, along.y, share.y), mix(along.z, along.w, share.y), share.z);
}

fn noise_corners(keys: vec4u) -> vec4f {
    let mixed = (keys ^ (keys >> vec4(15u))) * 0x2c1b3c6du;
    return vec4f(((mixed ^ (mixed >> vec4(13u))) * 0x297a2d39u) >> vec4(16u)) / 65535.0;
}

// Returns the alpha.
fn repaint(in: Varyings, alpha: f32, surface: ptr<function, Surface>) -> f32 {
    let own = *surface;
    let point = Point(in.local, in.color_finish_uvs.xy, toward_camera(own.offset), view.time_s);
    let painted = paint(point, Paint(own.color, alpha, own.metallic, own.roughness, own.emission, own.normal));
    (*surface).color = saturate(finite(painted.color));
    (*surface).metallic = saturate(painted.metallic);
    (*surface).roughness = saturate(painted.roughness);
    (*surface).emission = finite(painted.emission);
    (*surface).normal = unit(painted.normal);
    return painted.alpha;
}
