//! The samples are compiled in, so a change to one must build the program again.

fn main() {
    println!("cargo::rerun-if-changed=../../games");
}
