#[path = "../../../karst-assets/tests/shared/blockout.rs"]
mod blockout;
mod effects;
mod ground;
mod levels;
mod light;
mod scenes;
mod support;
mod surfaces;
