//! A game with script calls of its own, in Rust. From this folder:
//!
//!     cargo run --release --example primes -- run .
//!
//! `test .`, `check .` and `api` know the calls too. Once it has been exported, it plays its pack.

use std::process::ExitCode;

use karst::{Engine, Library};

#[global_allocator]
static ALLOCATOR: karst::Allocator = karst::Allocator;

fn primes_below(end: f64) -> Result<Vec<f64>, String> {
    if end > 1e7 {
        return Err("`end_at` is over ten million".to_owned());
    }
    let (mut is_struck, mut found) = (vec![false; end as usize], Vec::new());
    for number in 2..is_struck.len() {
        if !is_struck[number] {
            found.push(number as f64);
            is_struck.iter_mut().step_by(number).for_each(|own| *own = true);
        }
    }
    Ok(found)
}

fn announce(text: String) -> Result<(), String> {
    println!("Achievement: {text}");
    Ok(())
}

fn main() -> ExitCode {
    let primes = Library::new("primes", "Prime numbers.")
        .function("below", ["end_at"], "All that are less than a number, in order.", primes_below)
        .effect("announce", ["text"], "Tells the world outside the game.", announce);
    Engine::new().with(primes).command_line()
}
