//! Mutated rules, boards and results: whatever comes of them, it is no panic and no rejected solve.

use std::time::Duration;

use gridproof::{ErrorKind, Options, Puzzle};

use crate::support::{Dice, gridproof, seeds};

const SPLINTERS: [&str; 40] = [
    "0",
    "-1",
    "9223372036854775807",
    "-9223372036854775808",
    "4000000000",
    "70",
    "1.5",
    " ",
    "\n",
    "\r",
    "\t",
    ",",
    ";",
    "\"",
    "'",
    "[",
    "]",
    "{",
    "}",
    "(",
    ")",
    "…",
    "Ж",
    "\u{0}",
    "=",
    "here.",
    "prev.",
    " - ",
    " * ",
    " | ",
    "!",
    "total",
    "solutions",
    "placed",
    "value",
    "max",
    "sides",
    "null",
    "A1",
    "wall right ",
];

pub fn mutated(dice: &mut Dice, text: &str) -> String {
    let mut text = text.to_owned();
    for _ in 0..dice.roll(1..=2) {
        let start = text.floor_char_boundary(dice.roll(0..=text.len()));
        let word = text[start..].find(|c: char| !c.is_alphanumeric()).map_or(text.len(), |length| start + length);
        let start =
            if dice.roll(0..=1) == 0 { start } else { text[..start].trim_end_matches(char::is_alphanumeric).len() };
        let end = dice.pick(&[start, word, word, text.floor_char_boundary(start + 1)]);
        text.replace_range(start..end, if dice.roll(0..=5) == 0 { "" } else { dice.pick(&SPLINTERS) });
    }
    text
}

#[test]
fn mutations() {
    let options = Options::default().time_limit(Duration::from_millis(200)).state_limit(2000);
    let originals = Puzzle::catalogue().into_iter().map(|name| {
        let text = gridproof(&["rules", &name], "").out;
        let input = text.parse::<toml::Table>().unwrap()["example"][0]["input"].as_str().unwrap().to_owned();
        let rules: Vec<&str> = text
            .split("[[example]]")
            .next()
            .unwrap()
            .lines()
            .filter(|line| !line.starts_with('#') && !line.starts_with("about"))
            .collect();
        let puzzle = Puzzle::builtin(&name).unwrap();
        let board = puzzle.boards(&input).unwrap().remove(0);
        (rules.join("\n"), input, puzzle, board.solve(&options).unwrap().to_json(), board)
    });
    let (originals, mut solved): (Vec<_>, _) = (originals.collect(), 0);
    for seed in seeds(6000) {
        let mut dice = Dice::new(seed);
        let (rules, input, puzzle, result, board) = &originals[dice.roll(0..=originals.len() - 1)];
        let (rules, other_input, result) =
            (mutated(&mut dice, rules), mutated(&mut dice, input), mutated(&mut dice, result));
        let attempt = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
            let _ = board.verify(&result);
            let boards =
                [Puzzle::from_toml(&rules).and_then(|puzzle| puzzle.boards(input)), puzzle.boards(&other_input)];
            let small = boards.into_iter().flatten().flatten().filter(|board| board.rows() * board.cols() <= 400);
            small.map(|board| board.solve(&options).map(drop)).collect::<Vec<_>>()
        }));
        for outcome in attempt.unwrap_or_else(|_| panic!("seed {seed}:\n{rules}\n{other_input}\n{result}")) {
            assert!(
                outcome.as_ref().err().is_none_or(|error| error.kind() != ErrorKind::Rejected),
                "{rules}\n{other_input}\n{outcome:?}"
            );
            solved += usize::from(outcome.is_ok());
        }
    }
    assert!(solved > 300, "only {solved} mutants got as far as an answer");
}
