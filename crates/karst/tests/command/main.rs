mod headless;
mod making;
mod models;
mod support;
#[cfg(target_os = "linux")]
mod window;
mod worlds;
