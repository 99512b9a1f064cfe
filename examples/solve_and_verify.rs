//! Loads rules, reads a board, solves it, verifies the saved result, and cross-checks the back ends.
//!
//! Run it with `cargo run --example solve_and_verify`.

use std::time::Duration;

use gridproof::{Options, Puzzle};

const RULES: &str = r#"
about  = "Place the most knights on the free cells so that no two attack each other."
answer = "{max}"
input  = { header = ["n"], cells = { "." = "free", x = "hole" } }
place  = { on = "free", conflict = "leap(1, 2)" }
"#;

const BOARD: &str = "3\n...\n.x.\n...\n";

fn main() -> gridproof::Result<()> {
    let puzzle = Puzzle::from_toml(RULES)?;
    let board = puzzle.board(BOARD)?;
    let options = Options::default().time_limit(Duration::from_secs(10));

    let outcome = board.solve(&options)?;
    println!("{}\n{} ({})", puzzle.about(), outcome.answer().unwrap_or("no answer in time"), outcome.status());
    // The eight free cells form one ring of knight's moves.
    assert_eq!(outcome.answer(), Some("4"));

    // The referee needs no solver: the rules, the board and the saved result are enough.
    let saved = outcome.to_json();
    println!("the saved result is {}", board.verify(&saved)?);

    let comparison = board.cross_check(&options);
    for (backend, verdict) in comparison.verdicts() {
        println!("{backend:8}  {}", verdict.unwrap_or_else(|error| error.message()));
    }
    assert!(comparison.agree());
    Ok(())
}
