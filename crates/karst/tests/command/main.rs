mod baking;
#[path = "../../../karst-assets/tests/shared/blockout.rs"]
mod blockout;
mod farm;
mod headless;
mod levels;
mod making;
mod models;
mod support;
#[cfg(target_os = "linux")]
mod window;
mod worlds;
