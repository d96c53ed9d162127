mod animation;
#[path = "../../../karst-assets/tests/shared/blockout.rs"]
mod blockout;
mod characters;
mod determinism;
mod faults;
mod flow;
mod kernel;
mod land;
mod levels;
mod live;
mod movers;
mod physics;
mod recordings;
mod saves;
mod settings;
mod support;
mod widgets;
