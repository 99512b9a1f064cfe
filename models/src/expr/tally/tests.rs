//! Tables against the plain evaluator, on random boards.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::board::{Board, Face, Kind};
use crate::expr::bind::Binder;
use crate::expr::memo::UNKNOWN;
use crate::expr::{Env, Eval, Expr, Op, Shape, Viewpoint};
use crate::grid::{Cell, Size};
use crate::rules::query::Print;
use crate::rules::{Rules, Source};

/// Sets over which a sum always has a table, unless a member has no value.
const SUMMED: &[&str] = &[
    "square(value)",
    "diamond(value)",
    "cross(value)",
    "diamond(3 * value) - here",
    "block(value, 2)",
    "block(row, value) & !red",
    "square(value) - sides",
    "diamond(3)",
    "square(5) - square(2)",
    "same(value) - here",
    "same(value) | same(row)",
    "same(row + col) & row < here.row",
    "rook(!red) | sides",
    "board - group(red)",
    "abs(row - here.row) <= col - here.col",
];

/// Sets over which a `min` or `max` has one too.
const RANKED: &[&str] = &[
    "same(value)",
    "same(row) | same(col)",
    "(same(row) | same(col)) - here",
    "group(value) & red",
    "rook(!red)",
    "(rook(value > 0) | bishop(true) | here) - red",
    "ray(leap(1, 2), true)",
    "square(2)",
    "square(4) - here",
    "cross(4) & red",
    "block(4, 5)",
    "row <= here.row && col <= here.col",
    "row == here.row && col < here.col && red",
    "red && row > here.row",
];

/// Sets that may have none.
const AWKWARD: &[&str] = &[
    "ray(right | step(0, 2), true)",
    "ray(step(0, 2) | down, !red)",
    "ray(sides, value < here.value)",
    "square(6 / value)",
    "step(0, 3) | step(2, 2) | here",
    "reach(sides & red)",
    "6 / value > 1",
    "value < here.value",
    "(row + here.col - col - here.row) % 2 == 0",
];

/// A number about one cell, checked but not bound.
fn checked(text: &str) -> Expr {
    let text = format!(
        "answer = '{{grid({text})}}'\ninput.cells = {{ r = 'red' }}\nwalk = {{ start = 'red', moves = 'sides', end = 'red' }}"
    );
    let rules = Rules::load(Source { name: "test".into(), text }, &[], &|_, _| unreachable!()).unwrap();
    let Some(Print::Grid(each, _)) = rules.answer.iter().find(|piece| matches!(piece, Print::Grid(..))) else {
        panic!()
    };
    let Print::Number(number) = &**each else { panic!() };
    number.clone()
}

fn board(rng: &mut ChaCha8Rng, values: &[Option<i64>]) -> Board {
    let size = Size { rows: rng.random_range(1..10), cols: rng.random_range(1..10) };
    let face = |_| {
        let face = values.choose(rng).unwrap().map_or(Face::BLANK, |value| Face::BLANK.with_value(value));
        if rng.random_bool(0.3) { face.with(Kind(0)) } else { face }
    };
    Board::new(size, size.cells().map(face).collect(), Vec::new())
}

/// Holds every entry of the table of `text` equal to the plain evaluator's value. Returns whether a table was made,
/// or was not needed. On a tame board, a table must have an entry wherever there is a value.
fn holds_equal(board: &Board, text: &str, is_tame: bool) -> bool {
    let env = Env::untimed(board);
    let plain = Expr { memo: None, ..Binder(env).expr(&checked(text)) };
    let Op::Over(how, set, each) = &*plain.op else { return true };
    let eval = Eval::new(env);
    let Some(table) = eval.tally(*how, set, each) else { return false };
    for (cell, entry) in board.size().cells().zip(table) {
        let value = eval.int(&plain, &Viewpoint::at(cell)).ok();
        let may_be_left = !is_tame || value.is_none();
        assert!(value == Some(entry) || entry == UNKNOWN && may_be_left, "{text} at {cell:?}: {entry} on {board:?}");
    }
    true
}

#[test]
fn the_usual_sets_have_tables() {
    let mut rng = ChaCha8Rng::seed_from_u64(4);
    for _ in 0..40 {
        let board = board(&mut rng, &[-2, 0, 1, 2, 3, 12].map(Some));
        let sums = SUMMED.iter().chain(RANKED).map(|set| format!("sum({set}, value * row)"));
        let bests =
            RANKED.iter().flat_map(|set| ["min", "max"].map(|how| format!("{how}(board & ({set}), value - col)")));
        let disguised = ["count(board, red && row <= here.row)", "sum(same(row), if(col < here.col, value, 0))"];
        for text in sums.chain(bests).chain(disguised.map(String::from)) {
            assert!(holds_equal(&board, &text, true), "{text} has no table on {board:?}");
        }
    }
}

#[test]
fn tables_of_any_sets_equal_the_plain_evaluator_faults_included() {
    let (mut rng, mut made) = (ChaCha8Rng::seed_from_u64(5), 0);
    let sets = [SUMMED, RANKED, AWKWARD].concat();
    for round in 0..6000 {
        let rare = [Some(0), None, Some(i64::MAX), Some(i64::MIN), Some(i64::MAX / 3)][round % 5];
        let board = board(&mut rng, &[Some(-1), Some(1), Some(1), Some(2), Some(2), Some(4), rare]);
        let mut pick = |choices: &[&'static str]| *choices.choose(&mut rng).unwrap();
        let mut set = format!("board & ({})", pick(&sets));
        for _ in 0..round % 3 {
            set = format!("({set}) {} ({})", pick(&["|", "&", "-"]), pick(&sets));
        }
        let (how, each) =
            (pick(&["sum", "sum", "min", "max"]), pick(&["value", "row", "6 / value", "value > here.value"]));
        made += usize::from(holds_equal(&board, &format!("{how}({set}, {each})"), false));
    }
    assert!(made > 1000, "only {made} tables were made");
}

#[test]
fn a_table_is_filled_only_when_many_cells_ask() {
    let size = Size { rows: 30, cols: 30 };
    let board = Board::new(size, size.cells().map(|_| Face::BLANK.with_value(1)).collect(), Vec::new());
    let (env, last) = (Env::untimed(&board), Cell::new(size.area() - 1));
    assert!(Binder(env).expr(&checked("sum(square(1), value)")).memo.is_none());
    let sum = Binder(env).expr(&checked("sum(rook(true), value)"));
    for (askers, entry) in [(10, None), (200, Some(58))] {
        for cell in size.cells().take(askers) {
            assert_eq!(Eval::new(env).int(&sum, &Viewpoint::at(cell)).unwrap(), 58);
        }
        assert_eq!(sum.memo.as_ref().unwrap().get(last), entry);
    }
}

#[test]
fn one_flood_finds_what_each_cell_reaches() {
    let mut rng = ChaCha8Rng::seed_from_u64(6);
    for (set, is_symmetric) in [
        ("group(value)", true),
        ("reach(sides & red & here.red)", true),
        ("reach(square(1) & same(value))", true),
        ("reach(leap(1, 2))", true),
        ("reach(sides & red)", false),
        ("reach(right | down)", false),
    ] {
        let plain = checked(&format!("sum({set}, row * row + 100 * col)"));
        for _ in 0..50 {
            let board = board(&mut rng, &[Some(1), Some(1), Some(2), None]);
            let env = Env::untimed(&board);
            let (bound, eval) = (Binder(env).expr(&plain), Eval::new(env));
            let is_grouped = matches!(&*bound.op, Op::Over(_, set, _) if matches!(*set.shape, Shape::Group(_)));
            assert!(is_grouped || !is_symmetric, "{set}");
            for view in board.size().cells().map(Viewpoint::at) {
                assert_eq!(eval.int(&bound, &view).unwrap(), eval.int(&plain, &view).unwrap(), "{set} on {board:?}");
            }
        }
    }
}
