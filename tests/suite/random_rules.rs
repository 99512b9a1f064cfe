//! Random rules on random boards: the compiler, the planner and the lowerings against brute force.

use gridproof::{Backend, Board, Error, ErrorKind, Puzzle};
use serde_json::Value;

use crate::grammar::{draw, expand};
use crate::support::{Dice, cross_check, limits, seeds};

/// Checks rules made from `template`, and that brute force, or at least a second back end, usually took part. Returns
/// each board with its story.
fn hold_equal(template: &str, usual: u64, sizes: &[(usize, usize)]) -> Vec<(Board, String)> {
    let (mut boards, mut compared) = (Vec::new(), 0);
    for seed in seeds(usual) {
        let (rules, text) = draw(seed, template, usize::MAX, sizes);
        let board = Puzzle::from_toml(&rules)
            .and_then(|puzzle| puzzle.board(&text))
            .unwrap_or_else(|error| panic!("{rules}\n{error}"));
        let story = format!("seed {seed}\n{rules}\n{text}");
        compared += u64::from(cross_check(&board, &story) >= 2);
        boards.push((board, story));
    }
    assert!(compared * 10 >= seeds(usual).end * 8, "only {compared} boards were compared");
    boards
}

/// Has the referee pass what the kernels save for `boards`, and holds that a tenth or more show the method under test.
fn assert_exercised(boards: &[(Board, String)], shows: impl Fn(&Value) -> bool) {
    let mut shown = 0;
    for (board, story) in boards {
        let Ok(outcome) = board.solve(&limits().backend(Backend::Kernel)) else { continue };
        let saved = outcome.to_json();
        assert_eq!(board.verify(&saved).map_err(|error| error.to_string()), Ok(outcome.status()), "{story}");
        shown += usize::from(shows(&serde_json::from_str(&saved).unwrap()));
    }
    assert!(shown * 10 >= boards.len(), "only {shown} of {} boards exercise the method", boards.len());
}

fn ran(result: &Value, algorithm: &str) -> bool {
    result["algorithm"].as_str().unwrap().contains(algorithm)
}

fn queries(result: &Value) -> impl Iterator<Item = &Value> {
    result["queries"].as_array().unwrap().iter()
}

#[test]
fn walks() {
    let template = r#"answer = "{«walk»} {«walk»}"
        [walk]
        start = "«test»"
        moves = "«moves»"
        on = "value != 5 || «test»"
        cross = "red && «test»"
        state.s = { start = "0 + red", next = "«next»" }
        gain = "«gain»"
        allow = "«allow»"
        end = "«end»""#;
    hold_equal(template, 1200, &[(1, 1), (1, 4), (2, 2), (2, 3), (3, 2), (3, 3)]);
}

#[test]
fn walks_that_remember_cells() {
    let template = r#"answer = "{«trodden»}"
        [walk]
        start = "«test»"
        moves = "if(«seen», «forward», «moves»)"
        on = "value != 5 || «seen»"
        state.s = { start = "0 + («seen»)", next = "max(s, 0 + («seen»))" }
        gain = "«loot»"
        allow = "steps <= 3 && (value > 0 || «seen»)"
        end = "«end» || «seen»""#;
    hold_equal(template, 200, &[(1, 1), (1, 4), (2, 2), (2, 3)]);

    let template = r#"answer = "{«trodden»}"
        [walk]
        start = "«test»"
        moves = "«moves»"
        state.s = { start = "0 + red", next = "max(s, «test»)" }
        gain = "if(red && visited, 7, abs(value) + 1)"
        allow = "steps <= 3 && (value < 2 || «seen»)"
        end = "«end»""#;
    let boards = hold_equal(template, 200, &[(1, 4), (2, 2), (2, 3)]);
    // Only a graph that is written out has its edges counted.
    assert_exercised(&boards, |result| {
        let variables = |query: &Value| query["certificate"]["state_labels"]["variables"].to_string();
        result["sizes"]["edges"].is_null() && queries(result).any(|query| variables(query).contains("visited"))
    });
}

#[test]
fn walks_on_no_cell_twice() {
    let template = r#"answer = "{«trodden»} {«walk»}"
        [walk]
        start = "«test»"
        moves = "«moves»"
        on = "«fresh»"
        state.s = { start = "0 + red", next = "«next»" }
        gain = "«gain»"
        allow = "«allow»"
        end = "«end»""#;
    let boards = hold_equal(template, 200, &[(1, 1), (1, 6), (2, 3), (2, 4), (3, 3)]);
    assert_exercised(&boards, |result| ran(result, "backtracking"));
}

#[test]
fn several_walkers() {
    let template = r#"answer = "{«team»} {«team»}"
        [walk]
        walkers = «walkers»
        start = "«test» && (walkers == 1 || «seen»)"
        moves = "if(first, «forward», right | down) & (row + col > here.row + here.col)"
        on = "«fresh» || «test»"
        state.s = { start = "red + walkers + steps + total % 2", next = "«next»" }
        gain = "«loot»"
        allow = "«allow»"
        end = "«end»""#;
    let boards = hold_equal(template, 300, &[(1, 1), (1, 3), (2, 2), (2, 3)]);
    assert_exercised(&boards, |result| queries(result).any(|query| query["solution"]["routes"][1].is_array()));
}

#[test]
fn routes_that_meet_cells() {
    let template = r#"answer = "{«meeting»}"
        [walk]
        start = "«test»"
        moves = "«moves»"
        state.s = { start = "0 + red", next = "«next»" }
        gain = "«gain»"
        allow = "«allow»"
        end = "«end»""#;
    let boards = hold_equal(template, 400, &[(1, 1), (1, 4), (2, 2), (2, 3)]);
    assert_exercised(&boards, |result| {
        queries(result).any(|query| query["query"].to_string().contains("(passing") && query["value"].is_array())
    });
}

#[test]
fn state_of_which_more_or_less_is_never_worse() {
    let template = r#"answer = "{«optimum»}"
        [walk]
        start = "«test»"
        moves = "«forward»"
        state.s = { start = "value", next = "«drift»" }
        gain = "«number» + if(red, max(s, 0), 0)"
        allow = "«budget»"
        end = "«end»""#;
    let boards = hold_equal(template, 300, &[(1, 4), (2, 3), (3, 3), (3, 4)]);
    assert_exercised(&boards, |result| ran(result, "fronts"));
}

#[test]
fn conflicts() {
    let template = "answer = '{«sense»}'\nplace = { on = 'value != 5', gain = '«number»', conflict = '«shape»' }";
    hold_equal(template, 500, &[(1, 5), (3, 3), (3, 4), (4, 3)]);
}

#[test]
fn placements() {
    for picks in [1, 2] {
        let place = format!(
            "on = 'value != 5', picks = [1, {picks}], gain = '«number»', conflict = 'if(here.(«test»), «shape», false)'"
        );
        hold_equal(
            &format!("answer = '{{«place»}}'\nplace = {{ {place}, require = ['«require»', '«require»'] }}"),
            200,
            &[(1, 1), (1, 4), (2, 2), (2, 3)],
        );
    }
}

fn has(result: &Value, certificate: &str) -> bool {
    queries(result).any(|query| !query["certificate"][certificate].is_null())
}

#[test]
fn pieces() {
    let template = r#"answer = "{«place»} {«sense»(solutions, «haul»)}"
        [place]
        piece = [«pieces»]
        turns = «maybe»
        flips = «maybe»
        on = "value != 5"
        gain = "«bounty»"
        require = ["«tiling»", "«tiling»"]"#;
    let boards = hold_equal(template, 300, &[(1, 4), (2, 2), (2, 3), (3, 3)]);
    assert_exercised(&boards, |result| has(result, "table"));
    assert_exercised(&boards, |result| has(result, "prices"));
}

#[test]
fn pair_costs() {
    let template = r#"answer = "{«goal»}"
        place = { on = "value != 5", picks = [1, «one or two»], gain = "«number» + «pair cost»", require = ["«pair rule»", "«pair rule»"] }"#;
    let boards = hold_equal(template, 400, &[(1, 4), (2, 2), (2, 3)]);
    assert_exercised(&boards, |result| result["queries"][0]["certificate"]["prices"]["products"][0].is_number());
}

#[test]
fn quotas() {
    let template = r#"answer = "{«goal»}"
        place = { on = "value != 5", picks = [1, «one or two»], gain = "«number» * pick", require = ["«quota»", "«quota»", "«quota»"] }"#;
    let boards = hold_equal(template, 400, &[(1, 4), (2, 2), (2, 3), (3, 2)]);
    assert_exercised(&boards, |result| {
        ran(result, "primal_dual") && queries(result).any(|query| !query["solution"].is_null())
    });
}

#[test]
fn walkers_as_a_flow() {
    let template = r#"answer = "{«convoy»}"
        [walk]
        walkers = «walkers»
        start = "«test»"
        moves = "«moves»"
        on = "«apart»"
        gain = "«once»"
        cross = "red"
        end = "«test»""#;
    let boards = hold_equal(template, 400, &[(1, 1), (1, 3), (2, 2), (2, 3)]);
    assert_exercised(&boards, |result| {
        has(result, "potentials") && result["queries"][0]["solution"]["routes"][1].is_array()
    });
}

#[test]
fn routes_by_their_frontier() {
    let template = r#"answer = "{«rambles»}"
        [walk]
        start = "«test»"
        moves = "«moves»"
        on = "value != 5 && !visited"
        gain = "«toll»"
        allow = "value >= prev.value || «test» || «maybe»"
        end = "«finish»""#;
    let boards = hold_equal(template, 400, &[(1, 1), (1, 5), (2, 3), (2, 4), (3, 3)]);
    assert_exercised(&boards, |result| {
        has(result, "table") && result["queries"][0]["solution"]["route"][2].is_string()
    });
}

#[test]
fn blasts() {
    let rest = "from = '«test»', breaks = 'value != 5', gain = 'max(0, «number»)'";
    for shapes in
        ["clears = 'square(1) | «figure»(2)', wastes = '«figure»(1)'", "clears = 'inner | «shape»', wastes = 'inner'"]
    {
        hold_equal(
            &format!("answer = '{{max}}'\nlet.inner = '«shape»'\nblast = {{ {rest}, {shapes} }}"),
            100,
            &[(1, 6), (2, 3), (2, 4)],
        );
    }
}

/// The boards are generated, and must read back from their text.
#[test]
fn lists_in_any_layout() {
    let input = "generate = { rows = [1, 3], cols = [1, 3], toll = [1, 3], opens = [1, 3], depth = [1, 2] }
        input = { «size», list = [{ kind = 'door', count = 'm', fields = 'row col row2 col2 toll', edge = true },
            { kind = 'key', fields = 'opens,col,row' }, { kind = 'lake', fields = 'row row2 col col2 depth', «cases» }";
    let verbs = [
        r#"answer = "{«printed»} {«printed»}""#,
        r#"answer = "{«sense»} {any(solutions, s > 2)} {all(solutions, «listed»)}"
        [walk]
        start = "top_left || key"
        moves = "«ahead»"
        state.s = { start = "0 + «tally»", next = "max(s, «tally»)" }
        gain = "if(door, toll, «tally»)"
        allow = "«crossing»"
        end = "stuck || «listed»""#,
        r#"answer = "{min}"
        let.s = "2"
        walk = { start = "top_left", moves = ["«ahead»", "left | up"], gain = "1 + door", allow = "«crossing»", end = "bottom_right" }"#,
        r#"answer = "{max} {count(solutions)} {all(solutions, any(each(key), placed))}"
        place = { on = "«listed»", gain = "«tally»", require = ["«demand»", "«demand»"] }"#,
    ];
    let mut compared = 0;
    for (seed, verb) in seeds(400).zip(verbs.iter().cycle()) {
        let rules = expand(&mut Dice::new(seed), &format!("{input}\n{verb}"), usize::MAX, &mut |_, part| part);
        let puzzle = Puzzle::from_toml(&rules).unwrap_or_else(|error| panic!("{rules}\n{error}"));
        let text = puzzle.generate(seed).unwrap_or_else(|error| panic!("{rules}\n{error}")).to_text();
        let story = format!("seed {seed}\n{rules}\n{text}");
        let board = puzzle.board(&text).unwrap_or_else(|error| panic!("{story}\n{error}"));
        assert_eq!(board.to_text(), text, "{story}");
        compared += u64::from(cross_check(&board, &story) >= 2);
    }
    assert!(compared * 10 >= seeds(400).end * 8, "only {compared} boards were compared");
}

/// Most of these rules are refused, and many have no value on their board. Back ends may differ on whether
/// a part with no value is ever evaluated, but never on an answer.
#[test]
fn any_expression_in_any_key() {
    let walk = "extends = 'robot'\nlet = { own = 's', mine = 'first', been = 'visited' }\n\
        walk.state.s = { start = 0, next = 's + red' }";
    let place = "let = { own = 'pick', mine = 'placed', been = 'placed' }\nplace.picks = [1, 2]";
    let blast = "let = { own = '1', mine = 'red', been = 'red' }\nanswer = '{max}'";
    let templates = [
        format!("{walk}\nwalk.gain = '«N»'"),
        format!("{walk}\nwalk.allow = '«T»'\nwalk.end = '«T»'"),
        format!("{walk}\nwalk.moves = '«S»'\nwalk.allow = 'steps < 3'"),
        format!("{walk}\nwalk.start = '«S»'\nwalk.state.t = {{ start = 0, next = '«N»' }}\nwalk.gain = 't'"),
        format!("{walk}\nanswer = '{{«sense»(where(solutions, «T»), «N»)}}'"),
        format!("{walk}\nanswer = '{{grid(count(ending, «T») + «N»)}}'"),
        format!("{walk}\nwalk.on = '«T» || «T»'\nwalk.walkers = [0, 2]\nwalk.gain = '«N»'\nanswer = '{{max}}'"),
        format!("{walk}\nanswer = '{{grid(count(where(passing, «T») «combine» argmax(«far», «N»)))}}'"),
        format!("{place}\nanswer = '{{count(solutions «combine» argmax(solutions, sum(«S», «N»)))}}'"),
        format!("{place}\nanswer = '{{count(solutions)}}'\nplace.require = '«T»'"),
        format!("{place}\nanswer = '{{«sense»(solutions, sum(«S», «N»))}}'"),
        format!("{place}\nanswer = '{{max}}'\nplace.conflict = '«S»'\nplace.gain = '«N»'"),
        format!("{blast}\nblast = {{ from = '«S»', clears = '«S»', gain = 'abs(«N»)' }}"),
    ];
    let mut compared = 0;
    for (seed, template) in seeds(2000).zip(templates.iter().cycle()) {
        let (rules, text) = draw(seed, template, 3, &[(1, 1), (1, 3), (2, 2)]);
        let Ok(board) = Puzzle::from_toml(&rules).and_then(|puzzle| puzzle.board(&text)) else { continue };
        let comparison = board.cross_check(&limits());
        let verdicts: Vec<_> = comparison.verdicts().collect();
        let story = format!("seed {seed}\n{rules}\n{text}\n{verdicts:#?}");
        let rejected = |error: &Error| error.kind() == ErrorKind::Rejected;
        assert!(!verdicts.iter().any(|verdict| verdict.1.is_err_and(rejected)), "{story}");
        let answers: Vec<&str> = verdicts.iter().filter_map(|verdict| verdict.1.ok()).collect();
        assert!(answers.iter().all(|answer| *answer == answers[0]), "{story}");
        compared += u64::from(answers.len() >= 2);
    }
    assert!(compared * 10 >= seeds(2000).end, "only {compared} boards were compared");
}
