//! What the library gives a researcher: cells, solutions, models, a way to stop, and a place for one's own solver.

use gridproof::generic::petgraph::algo::dijkstra;
use gridproof::{Board, Cancel, ErrorKind, Experiment, Model, Options, Placement, Puzzle, Reply, Solution, Status};

fn example(name: &str) -> Board {
    let rules: toml::Table = crate::support::gridproof(&["rules", name], "").out.parse().unwrap();
    let input = rules["example"][0]["input"].as_str().unwrap();
    Puzzle::builtin(name).unwrap().boards(input).unwrap().remove(0)
}

#[test]
fn a_solution_of_each_sort_goes_out_and_comes_back() {
    for name in ["robot", "k-paths", "knights", "mine", "sudoku", "hashi", "slitherlink", "fillomino", "most-dominoes"]
    {
        let board = example(name);
        let outcome = board.solve(&Options::default()).unwrap();
        let solution = outcome.solution().unwrap();
        assert_eq!(board.score(&solution).unwrap(), outcome.best(), "{name}");
        let own = |_: &Board| Reply::Solution(solution.clone());
        assert!(board.cross_check_with(&[("own", &own)], &crate::support::limits()).unwrap().agree(), "{name}");
        assert_eq!(board.restore(&outcome.to_json()).unwrap().findings(), outcome.findings(), "{name}");
    }
}

#[test]
fn a_board_is_rebuilt_from_its_tokens() {
    for name in ["knights", "sudoku", "slitherlink", "triangle", "hill-climb"] {
        let board = example(name);
        assert_eq!(board.puzzle().board_from(board.tokens(), &[]).unwrap().to_text(), board.to_text(), "{name}");
    }
    let mine = Puzzle::builtin("mine").unwrap();
    for (params, message) in [
        (&[][..], "nothing gives `k`"),
        (&[("kk", 1)], "did you mean `k`"),
        (&[("k", 0)], "k >= 1"),
        (&[("rows", 1)], "size"),
    ] {
        assert!(mine.board_from([["."]], params).unwrap_err().to_string().contains(message), "{params:?}");
    }
}

#[test]
fn an_illegal_solution_has_no_score() {
    let board = example("knights");
    let twice = Placement::of([(0, 0).into(), (0, 0).into()]);
    let kinds =
        [Solution::Placement(twice), board.solution_of(vec![(0, 99).into()]), Solution::Route(vec![(0, 0).into()])];
    assert_eq!(
        kinds.map(|solution| board.score(&solution).unwrap_err().kind()),
        [ErrorKind::Input, ErrorKind::Input, ErrorKind::Rejected]
    );
}

#[test]
fn petgraph_solves_the_model_of_a_walk() {
    let board = Puzzle::load("four-ways", &["n=7"]).unwrap().generate(1).unwrap();
    let Model::Paths { graph, source, sink } = board.model(&Options::default()).unwrap() else {
        panic!("a walk is paths")
    };
    let best = board.solve(&Options::default()).unwrap().best();
    assert_eq!(dijkstra(&graph, source, None, |edge| *edge.weight()).get(&sink).copied(), best);
}

#[test]
fn a_cancelled_search_keeps_its_best_so_far() {
    let (board, cancel) = (Puzzle::builtin("queen-domination").unwrap().board("30").unwrap(), Cancel::default());
    let options = Options::default()
        .cancel(&cancel)
        .progress(move |progress| progress.best.into_iter().for_each(|_| cancel.cancel()));
    let outcome = board.solve(&options).unwrap();
    assert_eq!((outcome.status(), outcome.answer()), (Status::Bounded, None));
    assert!(outcome.bound() < outcome.best() && board.score(&outcome.solution().unwrap()).unwrap() == outcome.best());
}

#[test]
fn one_s_own_solver_is_stressed_and_put_in_experiments() {
    let greedy = |board: &Board| Reply::Solution(board.solution_of(board.cells_of("knight").unwrap()));
    let failure = Puzzle::builtin("knights")
        .unwrap()
        .stress_solver(0, 200, &greedy, &Options::default())
        .unwrap()
        .failure
        .unwrap();
    assert!(failure.why.contains("in conflict") && failure.board.cells_of("knight").unwrap().len() == 2);
    let (folder, gives_up) = (tempfile::tempdir().unwrap(), |_: &Board| Reply::Failed("tired".into()));
    let experiment = Experiment::from_toml("puzzle = 'knights'\nseeds = 2\nset = { n = 4, knight = 1.0 }").unwrap();
    let report = experiment
        .solver("all", &greedy)
        .unwrap()
        .solver("none", &gives_up)
        .unwrap()
        .run(&folder, &Options::default())
        .unwrap();
    assert!(
        report.disputes.is_empty()
            && report.summary.contains("all: rejected in 2 runs")
            && report.summary.contains("the first: tired")
    );
}
