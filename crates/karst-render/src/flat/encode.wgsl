// From the light that linear blending leaves, to sRGB.
// import passes/cover.wgsl

@group(0) @binding(0) var picture: texture_2d<f32>;

@fragment
fn fragment(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let own = saturate(textureLoad(picture, vec2i(pixel.xy), 0).rgb);
    return vec4(select(1.055 * pow(own, vec3(1.0 / 2.4)) - 0.055, own * 12.92, own <= vec3(0.0031308)), 1.0);
}
