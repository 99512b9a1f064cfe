//! The catalogue on random boards: every back end gives the same answer.

use gridproof::{Backend, Options, Puzzle, Status};

use crate::support::{Dice, cross_check, gridproof, seeds};

/// The back ends that can express a founding puzzle, `sat` aside.
const EXPECTED: usize = if cfg!(feature = "ilp") { 5 } else { 4 };

fn hold_equal(name: &str, usual: u64, certified: bool, text: impl Fn(&mut Dice) -> String) {
    let puzzle = Puzzle::builtin(name).unwrap();
    for seed in seeds(usual) {
        let text = text(&mut Dice::new(seed));
        let board = puzzle.board(&text).unwrap();
        assert!(cross_check(&board, &text) >= EXPECTED, "{name}: a back end abstains on\n{text}");
        assert!(!certified || board.solve(&Options::default()).unwrap().status() == Status::Certified, "{text}");
    }
}

fn mine(dice: &mut Dice, tokens: &[&str]) -> String {
    let (rows, cols) = dice.pick(&[(1, 1), (1, 7), (6, 1), (2, 4), (3, 3)]);
    let (mut grid, empty) = (dice.grid(rows, cols, tokens, ""), dice.roll(0..=rows * cols - 1));
    grid.replace_range(empty + empty / cols..=empty + empty / cols, ".");
    format!("{rows} {cols} {}\n{grid}", dice.roll(1..=3))
}

#[test]
fn mines() {
    for (name, certified) in [("mine", true), ("mine-diamond", true), ("mine-cross", false)] {
        hold_equal(name, 60, certified, |dice| mine(dice, &[".", "#", "g", "g"]));
    }
    hold_equal("mine-bedrock", 60, false, |dice| mine(dice, &[".", "X", "g", "g"]));
}

#[test]
fn knights() {
    hold_equal("knights", 150, true, |dice| {
        let side = dice.roll(1..=4);
        format!("{side}\n{}", dice.grid(side, side, &["K", "0"], ""))
    });
}

#[test]
fn robots() {
    for name in ["robot", "robot-exit"] {
        hold_equal(name, 150, true, |dice| {
            let (rows, cols) = (dice.roll(1..=5), dice.roll(1..=5));
            dice.grid(rows, cols, &["0", "1", "7", "-3", "100", "-100", "1000000"], " ") + &dice.walls(rows, cols)
        });
    }
}

/// A solver's tolerance of 10⁻⁶ is more than 1 in each of these weights.
#[test]
fn the_ilp_is_exact_past_its_tolerances() {
    let knapsack = "answer = '{max}'\ninput = { header = ['limit'], cells = 'numbers' }\n\
        place = { gain = 'value', require = 'total <= limit' }";
    for seed in seeds(40).filter(|_| cfg!(feature = "ilp")) {
        let mut dice = Dice::new(seed);
        let base = dice.pick(&[1_000_000, 1_500_000, 3_000_000_000]);
        let weights: Vec<usize> = (0..dice.roll(2..=9)).map(|_| base + dice.roll(0..=12)).collect();
        let limit = base * dice.roll(1..=weights.len()) + dice.roll(0..=20);
        let sums =
            weights.iter().fold(vec![0], |sums, weight| sums.iter().flat_map(|sum| [*sum, sum + weight]).collect());
        let best = sums.into_iter().filter(|&sum| sum <= limit).max().unwrap().to_string();
        let text = format!("{limit}\n{}", weights.iter().map(|weight| format!("{weight} ")).collect::<String>());
        let outcome =
            Puzzle::from_toml(knapsack).unwrap().board(&text).unwrap().solve(&Options::default().backend(Backend::Ilp));
        assert_eq!(outcome.unwrap().answer(), Some(&*best), "{text}");
    }
}

#[test]
fn petgraph_solves_the_judges_sizes_and_kernels_the_rest() {
    let algorithm = |name: &str, text: &str, backend| {
        let outcome =
            Puzzle::builtin(name).unwrap().board(text).unwrap().solve(&Options::default().backend(backend)).unwrap();
        let result: serde_json::Value = serde_json::from_str(&outcome.to_json()).unwrap();
        let kind = result["queries"][0]["certificate"].as_object().unwrap().keys().next().unwrap().clone();
        format!("{} {kind}", result["algorithm"].as_str().unwrap())
    };
    let knights = |side: usize| format!("{side}\n{}", ("K".repeat(side) + "\n").repeat(side));
    let robot = |side: usize| ("7 ".repeat(side) + "\n").repeat(side);
    let mine = |side: usize| format!("{side} {side} 2\n.{}", &("g".repeat(side) + "\n").repeat(side)[1..]);
    for (name, [small, large], plain, tuned) in [
        ("knights", [29, 200].map(knights), "petgraph::dinics cover", "kernel::push_relabel cover"),
        ("robot", [29, 200].map(robot), "petgraph::toposort cell_labels", "kernel::sweep cell_labels"),
        ("mine", [30, 200].map(mine), "petgraph::Bfs first_loss", "kernel::side_steps first_loss"),
    ] {
        assert_eq!(algorithm(name, &small, Backend::Auto), plain);
        assert_eq!([algorithm(name, &large, Backend::Auto), algorithm(name, &small, Backend::Kernel)], [tuned; 2]);
    }
}

/// The ILP works in floats, and may decline these. The SAT encoding must not grow with them.
#[test]
fn large_numbers_are_exact() {
    let knapsack = "answer = '{max}'\ninput.cells = 'numbers'\n\
        place = { gain = 'value', require = ['sum(board, placed * (3 * row + 2 * col)) <= 41'] }";
    let numbers = ["300000000", "300000001", "300000005", "300000009", "50000000003", "-70000000000"];
    for seed in seeds(20) {
        let text = Dice::new(seed).grid(3, 4, &numbers, " ");
        for puzzle in [Puzzle::from_toml(knapsack), Puzzle::builtin("robot")] {
            assert!(cross_check(&puzzle.unwrap().board(&text).unwrap(), &text) >= 3, "{text}");
        }
    }
}

/// Boards past brute force, and past the size at which passes are cut into bands.
#[test]
fn kernels_equal_their_plain_reference_on_larger_boards() {
    let mut dice = Dice::new(7);
    let mut cases = Vec::new();
    for side in [9, 20, 33, 64, 65] {
        let (square, oblong) = (format!("{side}\n"), format!("{side} {}\n", side + 3));
        cases.push(("knights", square + &dice.grid(side, side, &["K", "K", "0"], "")));
        cases.push(("rooks", oblong.clone() + &dice.grid(side, side + 3, &["*", "*", "x", "#"], "")));
        cases.push(("heavy-cells", oblong + &dice.grid(side, side + 3, &["1", "-5", "40", "977", "13"], " ")));
        for name in ["mine", "mine-diamond"] {
            cases.push((name, format!("4 {side} 3\n.{}", &dice.grid(4, side, &["g", "g", "#", "."], "")[1..])));
        }
    }
    for name in ["robot", "exam/diagonal", "exam/rising-coins", "exam/from-top-right", "exam/double-steps"] {
        cases.push((name, dice.grid(430, 470, &["3", "17", "250", "0", "99", "41"], " ") + &dice.walls(26, 26)));
    }
    for (name, text) in cases {
        let board = Puzzle::builtin(name).unwrap().board(&text).unwrap();
        let [tuned, plain] = [Backend::Kernel, Backend::Petgraph]
            .map(|backend| board.solve(&Options::default().backend(backend)).unwrap());
        assert_eq!((tuned.answer(), tuned.status()), (plain.answer(), Status::Certified), "{name}");
    }
}

#[test]
fn every_example_of_the_catalogue_has_its_answer_on_every_back_end() {
    let pencil = gridproof(&["list", "pencil"], "").out;
    let is_pencil = |name: &str| pencil.lines().any(|line| line.split_whitespace().next() == Some(name));
    assert!(is_pencil("masyu") && !is_pencil("robot"));
    for name in Puzzle::catalogue() {
        // Brute force and the ILP would spend the whole limit on many of the pencil puzzles.
        let run =
            gridproof(&["check", &name, "--examples", "--time-limit", if is_pencil(&name) { "0.1" } else { "3" }], "");
        assert!(run.exit == 0 || run.exit == 3 && is_pencil(&name), "{name}: {run:?}");
        if is_pencil(&name) {
            let rules: toml::Table = gridproof(&["rules", &name], "").out.parse().unwrap();
            let run = gridproof(&["solve", &name, "--example", "--unique"], "");
            let answer = rules["example"][0]["answer"].as_str().unwrap();
            assert_eq!((run.exit, run.out.trim()), (0, answer.trim()), "{name}");
        }
    }
}
