#[path = "../../../karst-assets/tests/shared/blockout.rs"]
mod blockout;
mod clean;
mod files;
mod laws;
mod support;
