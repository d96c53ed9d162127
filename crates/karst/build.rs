//! Notices changes to the samples, which are built in, and sets how the programs are linked.

const FOLD: &str = "-Wl,--icf=all";

/// Whether the linker can fold identical functions, which takes about 2 MB off each exported game.
fn can_fold() -> Option<bool> {
    let folder = std::path::PathBuf::from(std::env::var_os("OUT_DIR")?);
    std::fs::write(folder.join("probe.rs"), "fn main() {}").ok()?;
    let mut probe = std::process::Command::new(std::env::var_os("RUSTC")?);
    probe.args(["probe.rs", "--target", &std::env::var("TARGET").ok()?, &format!("-Clink-arg={FOLD}")]);
    probe.args(std::env::var("CARGO_ENCODED_RUSTFLAGS").ok()?.split_terminator('\x1f'));
    probe.args(std::env::var("RUSTC_LINKER").map(|own| format!("-Clinker={own}")));
    Some(probe.current_dir(folder).output().ok()?.status.success())
}

fn main() {
    if can_fold() == Some(true) {
        println!("cargo::rustc-link-arg-bin=karst-player={FOLD}");
    }
    println!("cargo::rerun-if-changed=../../games");
    // Windows gives the main thread 1 or 2 MB of stack, and the limits on nesting count on Linux's 8.
    match std::env::var("TARGET").unwrap_or_default().split_once("-windows-") {
        Some((_, "msvc")) => println!("cargo::rustc-link-arg-bins=/STACK:8388608"),
        Some(_) => println!("cargo::rustc-link-arg-bins=-Wl,--stack,8388608"),
        None => {}
    }
}
