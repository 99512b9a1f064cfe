//! The kernels for walks against petgraph's algorithms, and the referee against the labels that they find.

use gridproof_models::board::{Board, Face};
use gridproof_models::clock::Clock;
use gridproof_models::expr::arithmetic::{Fold, Sense};
use gridproof_models::generic::Arc;
use gridproof_models::grid::Size;
use gridproof_models::id::Node;
use gridproof_models::labels::Label;
use gridproof_models::lists::Lists;
use gridproof_models::outcome::{Certificate, Replies, Status};
use gridproof_models::play::Game;
use gridproof_models::referee::judge_findings;
use gridproof_models::rules::{Rules, Source};
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::labels::{Objective, label};
use crate::testing::seeded;
use crate::{Backend, Options, solve};

#[test]
fn each_search_labels_as_petgraph_does_and_finds_its_path() {
    let mut algorithms = std::collections::BTreeSet::new();
    for (seed, mut rng) in seeded(3000) {
        let (nodes, sense) = (rng.random_range(1..9), *[Sense::Min, Sense::Max].choose(&mut rng).unwrap());
        let costs = [1..=1, 0..=3, 0..=5000, -2..=9, 1 << 31..=1 << 32].choose(&mut rng).unwrap().clone();
        let mut arc = |_| {
            let (tail, head) = (rng.random_range(0..nodes), Node::new(rng.random_range(0..nodes)));
            (tail, Arc { head, length: -sense.sign() * rng.random_range(costs.clone()) })
        };
        let arcs = Lists::grouped(nodes, Vec::from_iter((0..seed % 14).map(&mut arc)).into_iter());
        let (starts, goal) = ([(Node(0), 3), (Node::new(nodes - 1), -1)], Objective { sense, fold: Fold::Sum });
        let tuned = label(&arcs, &starts, goal, true, Clock::NEVER).unwrap();
        let Ok(plain) = super::petgraph::label(&arcs, &starts, goal, Clock::NEVER) else {
            assert!(!tuned.loops.is_empty(), "seed {seed}");
            continue;
        };
        assert_eq!(tuned.labels, plain.labels, "seed {seed}");
        algorithms.insert(tuned.algorithm.0);
        for end in Node::all(nodes).filter(|&end| tuned.labels.get(end) != Label::Unreached) {
            let path = tuned.path(&arcs, &starts, Fold::Sum, end);
            let best = |&[tail, head]: &[Node; 2]| {
                sense.best(arcs[tail.index()].iter().filter(|arc| arc.head == head).map(|arc| arc.length))
            };
            let opening = sense.best(starts.iter().filter(|start| start.0 == path[0]).map(|start| start.1));
            let length = path.array_windows().map(best).chain([opening]).sum::<Option<i64>>();
            assert_eq!((path.last(), length), (Some(&end), tuned.labels.get(end).length()), "seed {seed}");
        }
    }
    assert_eq!(algorithms.len(), 5, "{algorithms:?}");
}

const MOVES: [&str; 12] = [
    "rook(value != 0) & cross(4)",
    "square(3) & ray(corners | right | step(0, -2), value != 2)",
    "ray(right | down, value != 0) & diamond(2)",
    "sides",
    "square(2) - here",
    "leap(1, 2) | right",
    "rook(value != 0) | bishop(value > 1)",
    "sides | same(value)",
    "right | down | down_left | step(2, -3)",
    "ray(left | up | up_left, value != 0)",
    "ray(right, value != 1) | down_right | down",
    "if(value == 2, corners, sides)",
];

/// A walk with one of the moves, some state and a gain, and a board for it. Some boards have hundreds of faces.
fn walk(rng: &mut ChaCha8Rng, answer: &str) -> (Rules, Board) {
    let next = ["0", "if(value == 3, 1, s)", "(s + value) % 3", "if(value == 2, 1 - s, s)"].choose(rng).unwrap();
    let gain = ["1", "value % 7", "value == 1", "s + 2 * (value % 2)"].choose(rng).unwrap();
    let text = format!(
        "answer = '{answer}'\ninput.cells = 'numbers'\n[walk]\nstart = 'row + col == 9 || top_left'\nmoves = '{}'\n\
         on = 'value != 0'\nstate.s = {{ start = 0, next = '{next}' }}\nallow = 'value != 4 || s == 1'\n\
         gain = '{gain}'\nend = 'value == 1 && row > 2'",
        MOVES.choose(rng).unwrap()
    );
    let (size, most) =
        (Size { rows: rng.random_range(1..24), cols: rng.random_range(1..24) }, *[5, 5, 900].choose(rng).unwrap());
    let mut value = || if rng.random_bool(0.3) { rng.random_range(0..most) } else { rng.random_range(0..5) };
    let board = Board::new(size, size.cells().map(|_| Face::BLANK.with_value(value())).collect(), Vec::new());
    (Rules::load(Source { name: "test".into(), text }, &[], &|_, _| unreachable!()).unwrap(), board)
}

#[test]
fn a_product_gives_the_answers_of_the_listed_graph() {
    let answers = [
        "{min} {max(solutions, 0 - total)} {count(argmin(solutions, steps))}",
        "{grid(if(count(ending) > 0, min(ending, total), -1))}",
        "{count(solutions) % 1000003} {sum(board, count(ending) % 7)} {count(solutions)}",
        "{min(solutions, steps)} {max}",
    ];
    let mut products = 0;
    for (seed, mut rng) in seeded(500) {
        let (rules, board) = walk(&mut rng, answers[seed as usize % answers.len()]);
        let [tuned, plain] = [Backend::Kernel, Backend::Petgraph]
            .map(|backend| solve(&rules, &board, &Options::default().backend(backend)));
        match (tuned, plain) {
            (Ok(tuned), Ok(plain)) => {
                assert_eq!(
                    (tuned.claim.answer.ok(), tuned.status),
                    (plain.claim.answer.ok(), Status::Certified),
                    "seed {seed}"
                );
                products +=
                    usize::from(tuned.notes.remarks.iter().any(|remark| remark.1.contains("left implicit: a table")));
            }
            (tuned, plain) => {
                assert!(plain.is_err() && tuned.is_err_and(|error| error.message().contains("infinite")), "seed {seed}")
            }
        }
    }
    assert!(products > 250, "{products}");
}

#[test]
fn the_referee_rejects_any_one_label_of_a_product_changed() {
    let mut rejected = 0;
    for (seed, mut rng) in seeded(300) {
        let (rules, board) = walk(&mut rng, "{sum(count(ending) > 0, min(ending, steps) + max(ending, 0 - total))}");
        let report = solve(&rules, &board, &Options::default().backend(Backend::Kernel)).unwrap();
        for mut finding in report.claim.replies.findings().iter().skip(1).cloned() {
            let Some(Certificate::Labels(proof)) = &mut finding.certificate else { panic!("seed {seed}") };
            let labels = &mut proof.stages[0];
            let reached: Vec<_> =
                Node::all(labels.nodes()).filter_map(|node| Some((node, labels.get(node).length()?))).collect();
            let &(node, length) = reached.choose(&mut rng).unwrap();
            labels.set(
                node,
                *[Label::Length(length - 1), Label::Length(length + 1), Label::Unreached].choose(&mut rng).unwrap(),
            );
            let ruling = judge_findings(&Game::new(&rules, &board, Clock::default()), &Replies::from_iter([finding]));
            assert!(ruling.is_err_and(|error| error.message().contains("label")), "seed {seed}");
            rejected += 1;
        }
    }
    assert!(rejected > 200, "{rejected}");
}
