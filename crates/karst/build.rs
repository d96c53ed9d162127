//! The samples are built in, so a change to one must be noticed.

fn main() {
    println!("cargo::rerun-if-changed=../../games");
}
