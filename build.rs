//! `include_dir!` cannot tell Cargo what it reads.

fn main() {
    println!("cargo::rerun-if-changed=frontends/puzzles");
}
