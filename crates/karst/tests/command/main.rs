mod baking;
#[path = "../../../karst-assets/tests/shared/blockout.rs"]
mod blockout;
#[cfg(target_os = "linux")]
mod blocks;
mod editor;
#[cfg(target_os = "linux")]
mod endurance;
#[cfg(target_os = "linux")]
mod exporting;
mod farm;
mod flat;
mod headless;
mod levels;
mod making;
#[cfg(target_os = "linux")]
mod memory;
mod models;
#[cfg(target_os = "linux")]
mod network;
mod rings;
mod screen;
#[cfg(target_os = "linux")]
mod stored;
mod support;
#[cfg(target_os = "linux")]
mod window;
mod worlds;
