//! What `karst export` makes a game's program of.
#![windows_subsystem = "windows"]

#[global_allocator]
static ALLOCATOR: karst::Allocator = karst::Allocator;

fn main() -> std::process::ExitCode {
    karst::Engine::new().play(".")
}
