// Parallax occlusion mapping (Tatarchuk, 2006). The ray is followed in pixels rather than in one
// texture's space, so that depth is in metres and every texture shifts alike, however it is laid.

// Moves a point's UVs to where the camera's ray meets the height map.
fn sunken(in: Varyings) -> Varyings {
    if !PARALLAX {
        return in;
    }
    let offset = offset_at(in.clip.xy, in.clip.z) / select(1.0, HELD_PULL, is_held(in.clip.z));
    let across = dpdx(offset);
    let down = dpdy(offset);
    let plane = cross(across, down);
    let to_camera = toward_camera(offset);
    let slant = abs(dot(unit(in.normal.xyz), to_camera));
    // At a grazing angle the ray would cross the whole texture.
    let way = -to_camera * (bitcast<f32>(in.layers.z) / max(slant, 0.2));
    let way_px = vec2(dot(cross(way, down), plane), dot(cross(across, way), plane)) / max(dot(plane, plane), 1e-36);

    let first = mat2x4(dpdx(in.color_finish_uvs), dpdy(in.color_finish_uvs)) * way_px;
    let slopes = mat2x4(dpdx(in.normal_occlusion_uvs), dpdy(in.normal_occlusion_uvs));
    let second = slopes * way_px;
    let third = mat2x2(dpdx(in.emissive_uv), dpdy(in.emissive_uv)) * way_px;
    let texels = vec2f(textureDimensions(normal_maps));
    let level = log2(min(length(slopes[0].xy * texels), length(slopes[1].xy * texels)) + 1e-9);

    // About one step for each two pixels, so that far surfaces cost next to nothing. Once the ray is
    // under the surface the steps are halved, which keeps the edges of sheer drops straight.
    var stride = 1.0 / clamp(ceil(0.5 * length(way_px)), 2.0, 48.0);
    var depth = 0.0;
    for (var halvings = 0; halvings < 6 && depth < 1.0;) {
        let height = textureSampleLevel(normal_maps, normal_sampler, in.normal_occlusion_uvs.xy + second.xy * (depth + stride), layer_of(in, 2u), level).a;
        let is_above = depth + stride <= 1.0 - height;
        depth += select(0.0, stride, is_above);
        halvings += i32(!is_above || halvings > 0);
        stride *= select(1.0, 0.5, halvings > 0);
    }
    depth += select(0.0, stride, depth > 0.0 && depth < 1.0);
    var out = in;
    out.color_finish_uvs += first * depth;
    out.normal_occlusion_uvs += second * depth;
    out.emissive_uv += third * depth;
    return out;
}
