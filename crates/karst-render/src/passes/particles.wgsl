// A particle is a soft disc that faces the camera, drawn out along its streak.
//
// import lighting.wgsl

@group(2) @binding(0) var scene_depth: texture_2d<f32>;

struct Varyings {
    @builtin(position) clip: vec4f,
    // From −1 to 1 across it; then its size and its glow.
    @location(0) shape: vec4f,
    @location(1) color: vec4f,
}

@vertex
fn vertex(
    @builtin(vertex_index) index: u32,
    @location(0) offset_and_size: vec4f,
    @location(1) streak_and_glow: vec4f,
    @location(2) color: vec4f,
) -> Varyings {
    let corner = vec2(f32(index & 1u), f32(index >> 1u)) * 2.0 - 1.0;
    let to_camera = toward_camera(offset_and_size.xyz);
    let streak = streak_and_glow.xyz - to_camera * dot(streak_and_glow.xyz, to_camera);
    let across = normalize(cross(streak + view.up * 1e-6, to_camera));
    // One that is thinner than a pixel is drawn wider and fainter, so that it does not flicker.
    let pixel_m = 2.0 * view.half_height / view.size_px.y * select(1.0, length(offset_and_size.xyz), view.far_m == 0.0);
    let own_m = offset_and_size.w + vec2(0.0, length(streak));
    let drawn_m = max(own_m, vec2(2.0 * pixel_m));
    let reach = 0.5 * drawn_m * corner;
    let clip = clip_of(offset_and_size.xyz + across * reach.x + cross(to_camera, across) * reach.y);
    return Varyings(clip, vec4(corner, offset_and_size.w, streak_and_glow.w), vec4(color.rgb, color.a * own_m.x * own_m.y / (drawn_m.x * drawn_m.y)));
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let offset = offset_at(in.clip.xy, in.clip.z);
    let behind = offset_at(in.clip.xy, textureLoad(scene_depth, vec2i(in.clip.xy), 0).r);
    let clearance = saturate(dot(behind - offset, view.forward) / (0.5 * in.shape.z + 1e-6));
    let cover = in.color.a * fade(0.0, 1.0, dot(in.shape.xy, in.shape.xy)) * clearance;
    // Lit as a cloud of grains: from above, with light coming through.
    let normal = normalize(vec3(0.0, 1.2, 0.0) + toward_camera(offset));
    let lit = shaded_without_ssao(Surface(offset, normal, in.color.rgb, 0.0, 1.0, 1.0, vec3(0.0), true, false, true, Baked()), in.clip.xy);
    let seen = through_all(lit, offset);
    let shine = through_all(in.color.rgb * in.shape.w, offset).rgb - through_all(vec3(0.0), offset).rgb;
    return select(vec4(seen.rgb, 1.0), vec4(shine, 0.0), in.shape.w > 0.0) * (cover * seen.a);
}
