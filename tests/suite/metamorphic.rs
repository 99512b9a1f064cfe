//! Two ways to write the same thing must give the same answer.
//!
//! All back ends share the checker, so comparing them cannot find a form that it takes for another. These tests need
//! no oracle.

use gridproof::{ErrorKind, Puzzle};

use crate::grammar::{CELLS, TOKENS, expand};
use crate::support::{Dice, limits, seeds};

const WALK: &str =
    "extends = 'robot'\nlet.own = 's'\nlet.mine = 'first'\nwalk.state.s = { start = 0, next = 's + red' }";
const PLACE: &str = "let.own = 'pick'\nlet.mine = 'placed'\nplace.picks = [1, 2]";
const BOARD: &str = "let.own = 'value'\nlet.mine = 'red'";

/// Rules with any expression in some key. No answer depends on which way the board lies.
fn templates() -> [String; 8] {
    [
        format!("{WALK}\nwalk.gain = '«N»'"),
        format!("{WALK}\nwalk.allow = '«T»'\nwalk.end = '«T»'"),
        format!("{WALK}\nwalk.moves = '«S»'\nwalk.allow = 'steps < 3'"),
        format!("{WALK}\nanswer = '{{«sense»(where(solutions, «T»), «N»)}}'"),
        format!("{WALK}\nanswer = '{{sum(board, sum(«S», count(ending, «T»)))}}'"),
        format!("{PLACE}\nanswer = '{{count(solutions)}}'\nplace.require = '«T»'"),
        format!("{PLACE}\nanswer = '{{max}}'\nplace.conflict = '«S»'"),
        format!("{BOARD}\nanswer = '{{sum(board, «N»)}}'"),
    ]
}

fn board(dice: &mut Dice) -> Vec<Vec<String>> {
    let (rows, cols) = dice.pick(&[(1, 3), (2, 2), (2, 3)]);
    dice.grid(rows, cols, &TOKENS, " ").lines().map(|row| row.split(' ').map(String::from).collect()).collect()
}

/// The answer, unless the rules are refused or a part has no value. Two forms may differ on whether they need it.
fn answer(rules: &str, board: &[Vec<String>]) -> Option<String> {
    let text: String = board.iter().map(|row| row.join(" ") + "\n").collect();
    let outcome = Puzzle::from_toml(&format!("{CELLS}\n{rules}")).ok()?.board(text).unwrap().solve(&limits());
    assert!(
        !outcome.as_ref().is_err_and(|error| error.kind() == ErrorKind::Rejected),
        "{rules}\n{board:?}\n{outcome:?}"
    );
    outcome.ok()?.answer().filter(|&answer| answer != "no solution").map(String::from)
}

/// Holds the answers of each drawn group equal, and requires that one group in `rarity` had two to compare.
fn hold_equal(usual: u64, rarity: u64, draw: impl Fn(u64, &mut Dice) -> Vec<(String, Vec<Vec<String>>)>) {
    let mut compared = 0;
    for seed in seeds(usual) {
        let group = draw(seed, &mut Dice::new(seed));
        let answers: Vec<String> = group.iter().filter_map(|(rules, board)| answer(rules, board)).collect();
        assert!(answers.iter().all(|answer| *answer == answers[0]), "seed {seed}: {answers:?}\n{group:#?}");
        compared += u64::from(answers.len() >= 2);
    }
    assert!(compared * rarity >= seeds(usual).end, "only {compared} groups were compared");
}

#[test]
fn naming_a_part() {
    hold_equal(2000, 6, |seed, dice| {
        let template = &templates()[seed as usize % 8];
        let plain = expand(&mut Dice::new(seed), template, 3, &mut |_, part| part);
        let mut lets = Vec::new();
        let named = expand(&mut Dice::new(seed), template, 3, &mut |sort, part| {
            if !["N", "T", "S"].contains(&sort) || dice.pick(&[true, false]) {
                return part;
            }
            lets.push(format!("let.part{} = '{part}'\n", lets.len()));
            format!("part{}", lets.len() - 1)
        });
        let board = board(dice);
        vec![(plain, board.clone()), (lets.concat() + &named, board)]
    });
}

#[test]
fn writing_a_set_as_a_truth() {
    let forms = [
        "count(set, test)",
        "sum(set, test)",
        "count(set & test)",
        "count(test & set)",
        "count(where(set, test))",
        "count(set - !test)",
        "count(set & where(board, test))",
        "count(set) - count(set, !test)",
    ];
    hold_equal(800, 4, |_, dice| {
        let parts = expand(dice, "let.set = 'board & «S»'\nlet.test = '«T»'", 3, &mut |_, part| part);
        let board = board(dice);
        forms.map(|form| (format!("answer = '{{grid({form})}}'\n{parts}\n{BOARD}"), board.clone())).into()
    });
}

/// `rules` with each word that is first in a pair replaced by the second.
fn reworded(rules: &str, pairs: &[(&str, &str)]) -> String {
    let is_letter = |c: char| c.is_alphanumeric() || c == '_';
    let words = rules.split_inclusive(|c| !is_letter(c)).map(|piece| {
        let (word, rest) = piece.split_at(piece.trim_end_matches(|c| !is_letter(c)).len());
        pairs.iter().find(|pair| pair.0 == word).map_or(word, |pair| pair.1).to_owned() + rest
    });
    words.collect()
}

#[test]
fn turning_the_board_with_its_rules() {
    let transposing =
        [("row", "col"), ("col", "row"), ("rows", "cols"), ("up", "left"), ("down", "right"), ("right", "down")];
    let mirroring = [("col", "(cols + 1 - col)"), ("right", "left"), ("top_left", "top_right"), ("A1", "top_right")];
    hold_equal(2000, 8, |seed, dice| {
        let mut rules = expand(dice, &templates()[seed as usize % 8], 3, &mut |_, part| {
            if part.starts_with("step(") || part.starts_with("block(") { "(right | down)".into() } else { part }
        });
        if rules.contains("robot") {
            rules += "\nwalk.start = 'top_left'";
            rules += if rules.contains("walk.moves") { "" } else { "\nwalk.moves = 'right | down'" };
        }
        let board = board(dice);
        let transposed = (0..board[0].len()).map(|col| board.iter().map(|row| row[col].clone()).collect()).collect();
        let mirrored = board.iter().map(|row| row.iter().rev().cloned().collect()).collect();
        vec![(reworded(&rules, &transposing), transposed), (reworded(&rules, &mirroring), mirrored), (rules, board)]
    });
}

#[test]
fn asking_about_one_cell_or_all() {
    let at = |frame: &str| format!("row == {frame}.row && col == {frame}.col");
    let ending = [
        "count(ending, test)".to_owned(),
        format!("count(where(solutions, {}), test)", at("here")),
        format!("sum(board, count(where(starting, {}), test))", at("here.here")),
        format!("sum(board, sum(here, count(where(starting, {}), test)))", at("here.here.here")),
        format!("sum(board, if({}, count(ending, test), 0))", at("here")),
    ];
    let walk = "walk = { start = '«test»', moves = '«moves»', gain = 'value', allow = 'steps < 4', end = '«end»', \
        state.s = { start = 0, next = '«next»' } }\nlet.test = '«filter»'";
    hold_equal(150, 2, |_, dice| {
        let (rules, board) = (expand(dice, walk, 9, &mut |_, part| part), board(dice));
        ending.iter().map(|query| (format!("answer = '{{grid({query})}}'\n{rules}"), board.clone())).collect()
    });
}
