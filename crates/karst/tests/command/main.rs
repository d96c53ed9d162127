mod headless;
mod models;
mod support;
#[cfg(target_os = "linux")]
mod window;
