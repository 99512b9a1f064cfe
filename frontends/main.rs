//! The `gridproof` command.

#[cfg(target_os = "linux")]
mod huge_pages;

fn main() -> std::process::ExitCode {
    gridproof::cli::main()
}
