// Everything here is sRGB multiplied by alpha, and blends as such.

// As the filter of a 2D game.
override IS_CRISP: bool = false;

@group(0) @binding(0) var<uniform> size_px: vec4f;
@group(0) @binding(1) var atlas: texture_2d<f32>;
@group(0) @binding(2) var atlas_sampler: sampler;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) color: vec4f,
}

@vertex
fn vertex(@location(0) position_px: vec2f, @location(1) uv: vec2f, @location(2) color: vec4f) -> Varyings {
    return Varyings(vec4((position_px / size_px.xy - 0.5) * vec2(2.0, -2.0), 0.0, 1.0), uv, color);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    var uv = in.uv;
    if IS_CRISP {
        let size = vec2f(textureDimensions(atlas));
        let seam = round(uv * size);
        let px_per_texel = max(1.0 / max(fwidth(uv * size), vec2(0.01)), vec2(1.0));
        uv = (seam + clamp((uv * size - seam) * px_per_texel, vec2(-0.5), vec2(0.5))) / size;
    }
    return in.color * textureSample(atlas, atlas_sampler, uv);
}
