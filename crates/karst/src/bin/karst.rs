//! The `karst` command.

#[global_allocator]
static ALLOCATOR: karst::Allocator = karst::Allocator;

fn main() -> std::process::ExitCode {
    karst::Engine::new().command_line()
}
