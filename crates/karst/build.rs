//! The samples are built in, so a change to one must be noticed.

fn main() {
    println!("cargo::rerun-if-changed=../../games");
    // Windows gives the main thread 1 or 2 MB of stack, and the limits on nesting count on Linux's 8.
    match std::env::var("TARGET").unwrap_or_default().split_once("-windows-") {
        Some((_, "msvc")) => println!("cargo::rustc-link-arg-bins=/STACK:8388608"),
        Some(_) => println!("cargo::rustc-link-arg-bins=-Wl,--stack,8388608"),
        None => {}
    }
}
