//! The C library's transcendental functions differ between platforms in their last bit, which is
//! enough to make a replay drift. Defining their names here makes Luau, and Rust's own `f64`
//! methods, link to the `libm` crate instead.
#![allow(unsafe_code)]

macro_rules! export {
    ($($name:ident($($argument:ident),+)),+ $(,)?) => {$(
        // SAFETY: the signature is that of the C function which this replaces.
        #[unsafe(no_mangle)]
        extern "C" fn $name($($argument: f64),+) -> f64 {
            libm::$name($($argument),+)
        }
    )+};
}

export! {
    sin(x), cos(x), tan(x), asin(x), acos(x), atan(x), atan2(y, x),
    sinh(x), cosh(x), tanh(x), exp(x), exp2(x), log(x), log2(x), log10(x), pow(x, y),
}

/// Compilers merge a sine and a cosine of one angle into this.
// SAFETY: the signature is that of the C function, whose pointers are never null.
#[unsafe(no_mangle)]
extern "C" fn sincos(
    angle: f64,
    sine: &mut std::mem::MaybeUninit<f64>,
    cosine: &mut std::mem::MaybeUninit<f64>,
) {
    sine.write(libm::sin(angle));
    cosine.write(libm::cos(angle));
}

/// MinGW's own would bring a second `sincos` with it.
#[cfg(windows)]
// SAFETY: as for `sincos`.
#[unsafe(no_mangle)]
extern "C" fn sincosf(
    angle: f32,
    sine: &mut std::mem::MaybeUninit<f32>,
    cosine: &mut std::mem::MaybeUninit<f32>,
) {
    sine.write(libm::sinf(angle));
    cosine.write(libm::cosf(angle));
}
