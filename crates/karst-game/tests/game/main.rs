mod animation;
mod characters;
mod determinism;
mod faults;
mod kernel;
mod recordings;
mod settings;
mod support;
