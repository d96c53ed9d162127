//! Conversions between sRGB, which files and people use, and linear colour.

/// Works in `f64`, whose `powf` is the same on every platform here: snapshots hold the result.
pub fn linear_from_srgb(srgb: f32) -> f32 {
    if srgb <= 0.04045 { srgb / 12.92 } else { f64::from((srgb + 0.055) / 1.055).powf(2.4) as f32 }
}

pub fn srgb_from_linear(linear: f32) -> f32 {
    if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}

pub fn srgb_bytes(linear: glam::Vec3) -> [u8; 3] {
    linear.to_array().map(|own| (srgb_from_linear(own) * 255.0).round() as u8)
}
