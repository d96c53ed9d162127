// Reads the shadow maps of the sun, and of point and spot lights.
//
// import sky.wgsl

@group(1) @binding(5) var shadow_maps: texture_depth_2d_array;
@group(1) @binding(6) var shadow_test: sampler_comparison;
@group(1) @binding(7) var light_shadow_maps: texture_depth_2d_array;

// As `BLEND_SHARE` in cascades.rs, and `NEAR_SHARE` and `SPREAD` in light_shadows.rs.
const CASCADE_BLEND = 0.15;
const LIGHT_NEAR_SHARE = 0.005;
const FACE_SPREAD = 1.03;

// Four filtered taps that make a tent three texels wide (Castaño, 2013).
fn tent(maps: texture_depth_2d_array, layer: i32, clip: vec3f, texel: f32) -> f32 {
    let texels = vec2(0.5 + 0.5 * clip.x, 0.5 - 0.5 * clip.y) / texel + 0.5;
    let within = fract(texels);
    let low_weight = 3.0 - 2.0 * within;
    let high_weight = 1.0 + 2.0 * within;
    let low = (floor(texels) - 1.5 + (2.0 - within) / low_weight) * texel;
    let high = (floor(texels) + 0.5 + within / high_weight) * texel;
    return (low_weight.x * low_weight.y * textureSampleCompareLevel(maps, shadow_test, low, layer, clip.z)
        + high_weight.x * low_weight.y * textureSampleCompareLevel(maps, shadow_test, vec2(high.x, low.y), layer, clip.z)
        + low_weight.x * high_weight.y * textureSampleCompareLevel(maps, shadow_test, vec2(low.x, high.y), layer, clip.z)
        + high_weight.x * high_weight.y * textureSampleCompareLevel(maps, shadow_test, high, layer, clip.z)) / 16.0;
}

fn cascade_at(offset: vec3f) -> i32 {
    return i32(dot(step(view.cascade_ends_m, vec4(dot(offset, view.forward))), vec4(1.0)));
}

fn cascade_light(index: i32, offset: vec3f, normal: vec3f) -> f32 {
    let cascade = select(select(view.cascades[0], view.cascades[1], index == 1), select(view.cascades[2], view.cascades[3], index == 3), index >= 2);
    let lifted = offset + normal * (3.2 * cascade.w * view.shadow_texel);
    let inside = (vec3(dot(lifted, view.sun_right), dot(lifted, view.sun_up), dot(lifted, view.sun)) - cascade.xyz) / cascade.w;
    return tent(shadow_maps, index, vec3(inside.xy, 0.25 + 0.25 * inside.z), view.shadow_texel);
}

// The share of the sun that reaches a place.
fn sunlight(offset: vec3f, normal: vec3f) -> f32 {
    if !SUN_SHADOWS {
        return 1.0;
    }
    let ends_m = view.cascade_ends_m;
    var index = cascade_at(offset);
    let end_m = select(select(ends_m.x, ends_m.y, index == 1), select(ends_m.z, ends_m.w, index == 3), index >= 2);
    var share = saturate((1.0 - dot(offset, view.forward) / end_m) / CASCADE_BLEND);
    // What no cascade has a say in is lit.
    var unclaimed = 1.0;
    var light = 0.0;
    while index < 4 && unclaimed > 0.0 {
        light += share * cascade_light(index, offset, normal);
        unclaimed -= share;
        share = unclaimed;
        index++;
    }
    return (light + unclaimed) * cloud_light(offset);
}

// The share of a lamp's light that reaches a place `way` from it.
fn lamplight(first_layer: i32, way: vec3f, normal: vec3f, range_m: f32) -> f32 {
    let texel = 4.0 * view.shadow_texel;
    let lifted = way + normal * (3.2 * texel * length(way));
    let size = abs(lifted);
    let axis = select(select(2, 1, size.y >= size.z), 0, size.x >= max(size.y, size.z));
    // Ahead, right and up, as that axis's faces have them.
    let seen = select(select(lifted.zyx, lifted.yxz, axis == 1), lifted.xzy, axis == 0);
    let clip = vec3(vec2(seen.y * sign(seen.x), seen.z) / FACE_SPREAD, LIGHT_NEAR_SHARE * range_m) / abs(seen.x);
    return tent(light_shadow_maps, first_layer + 2 * axis + i32(seen.x < 0.0), clip, texel);
}
