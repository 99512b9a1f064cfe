//! The rules language: what its constructs mean, and what it refuses.

use gridproof::{Options, Puzzle, Status};

use crate::support::{answer, cross_check};

fn robot(settings: &[&str], input: &str) -> Result<String, String> {
    answer(&Puzzle::load("robot-exit", settings).map_err(|error| error.to_string())?, input)
}

#[test]
fn expressions() {
    for (expression, value) in [
        ("{-7 / 2} {-7 % 2} {sqrt(15)} {pow(2, 10)} {abs(-3)} {min(3, 1, 2)}", "-4 1 3 1024 3 1"),
        ("{false && 1 / 0 == 1} {if(true, 1, 1 / 0)} {!1 == 2} {false -> false -> false}", "0 1 1 1"),
        ("{sum(B1, sum(sides, value))} {count(board - top_left)} {sum(argmax(board, value % 2), value)}", "9 5 9"),
        ("{sum(A1, count(rook(value < 4)))} {sum(C2, count(value < here.value))} {{x}}", "2 5 {x}"),
        ("{count(board, count(ending) == here.0)} {count(board, count(here.board) == here.cols + 3)}", "5 6"),
        ("{sum(A1, sum(right, if(value > 0, 7, 1 + here.if(rows > 1, 1 / 0, value))))}", "7"),
        ("{if(max > 15, 'yes', 'no')} {grid(max(ending, total) + 0 * row)}", "no solution"),
        ("{count(solutions)} {count(solutions, total == max)} {max(argmin(solutions, total), steps)}", "3 1 3"),
    ] {
        assert_eq!(robot(&[&format!("answer=\"{expression}\"")], "1 2 3\n4 5 6").as_deref(), Ok(value), "{expression}");
    }
}

#[test]
fn blocks_and_floods_are_read_by_every_evaluator() {
    let cells = "input.cells = { numbers = 'plain', x = 'hole' }";
    for (rules, expected) in [
        ("answer = '{grid(count(group(value)))}'\nplace = {}", "3 3 0\n3 1 1"),
        ("answer = '{grid(count(block(2, col - 1)))}'\nplace = {}", "0 2 2\n0 1 1"),
        ("answer = '{grid(count(reach((right | down) - hole)))}'\nplace = {}", "5 3 2\n3 2 1"),
        ("answer = '{max}'\nplace.conflict = 'group(value)'", "4"),
        (
            "answer = '{min(solutions, steps)}'
            walk = { start = 'A2', moves = ['group(value)', 'block(2, 2)'], end = 'hole' }",
            "2",
        ),
    ] {
        let puzzle = Puzzle::from_toml(&format!("{cells}\n{rules}")).unwrap();
        assert!(cross_check(&puzzle.board("1 1 x\n1 2 1").unwrap(), rules) >= 2, "{rules}");
        assert_eq!(answer(&puzzle, "1 1 x\n1 2 1").as_deref(), Ok(expected), "{rules}");
    }
}

#[test]
fn a_flood_may_read_the_placement() {
    let rules = "answer = '{max}'\ninput.cells = 'digits'\nplace.require = 'placed -> count(group(placed)) <= 2'";
    let comparison = Puzzle::from_toml(rules).unwrap().board("111\n111").unwrap().cross_check(&Options::default());
    let answers = Vec::from_iter(comparison.verdicts().filter_map(|verdict| verdict.1.ok()));
    assert!(answers.len() >= 3 && answers.iter().all(|&answer| answer == "4"), "{answers:?}");
}

#[test]
fn gcd_is_read_by_every_evaluator() {
    assert_eq!(
        robot(&["answer='{gcd(12, -18)} {gcd(0, 0)} {gcd(count(solutions), 6)}'"], "1 2 3\n4 5 6").as_deref(),
        Ok("6 0 3")
    );
    assert!(robot(&["answer={gcd(-9223372036854775807 - 1, 0)}"], "1").unwrap_err().contains("64 bits"));
    for (verb, expected) in [
        (
            "walk = { start = 'top_left', moves = 'right | down', end = 'bottom_right', gain = 'gcd(value, col + 3)' }",
            "14",
        ),
        ("place = { picks = [1, 4], gain = 'value', require = 'gcd(pick, value) == 2 || !placed' }", "20"),
    ] {
        let puzzle = Puzzle::from_toml(&format!("answer = '{{max}}'\ninput.cells = 'numbers'\n{verb}")).unwrap();
        assert!(cross_check(&puzzle.board("4 5\n6 10").unwrap(), verb) >= 3);
        assert_eq!(answer(&puzzle, "4 5\n6 10").as_deref(), Ok(expected), "{verb}");
    }
}

#[test]
fn counts_are_exact_at_any_size() {
    let board = ("1 ".repeat(101) + "\n").repeat(101);
    let all = "90548514656103281165404177077484163874504589675413336841320";
    let asked = "answer='{count(solutions)} {count(solutions) % 1000} {(count(solutions) + 1) % 1000}'";
    assert_eq!(robot(&[asked], &board), Ok(format!("{all} 320 321")));
    assert_eq!(robot(&["answer={count(solutions) > 9223372036854775807}"], &board).as_deref(), Ok("1"));
}

#[test]
fn counts_are_exact_wherever_they_stand() {
    let board = ("1 ".repeat(41) + "\n").repeat(41);
    for (expression, value) in [
        ("if(2 * all > all + 1, 'YES', 'NO')", "YES"),
        ("abs(1 - all) - all", "-1"),
        ("sqrt(pow(all, 2)) == all && !(all < all)", "1"),
        ("sum(board, all) / all", "1681"),
        ("count(board & 2 * count(ending) > all)", "1"),
        ("sum(argmax(board, count(ending)), row)", "41"),
        ("min(where(solutions, steps < all / 2), steps)", "80"),
    ] {
        let settings = ["let.all=count(solutions)", &format!("answer=\"{{{expression}}}\"")];
        assert_eq!(robot(&settings, &board).as_deref(), Ok(value), "{expression}");
    }
    assert_eq!(
        robot(&["answer={count(solutions) * 9000000000000000000}"], "1 2\n3 4").as_deref(),
        Ok("18000000000000000000")
    );
    assert!(robot(&["answer={max * 9000000000000000000}"], "1 2\n3 4").unwrap_err().contains("64 bits"));
}

#[test]
fn here_goes_out_of_a_query_level_by_level() {
    let farthest = "answer={max(board, max(board, min(where(starting, value == here.here.value), steps)))}";
    let settings = [farthest, "walk.start=true", "walk.end=true", "walk.moves=sides"];
    let board = Puzzle::load("robot", &settings).unwrap().board("1 2 3\n4 5 6").unwrap();
    assert!(cross_check(&board, farthest) >= 3);
    assert_eq!(robot(&settings, "1 2 3\n4 5 6").as_deref(), Ok("3"));
    let heavier = "answer = '{grid(sum(right, count(solutions, total > here.value - here.here.value)))}'";
    let puzzle = Puzzle::from_toml(&format!("{heavier}\ninput.cells = 'numbers'\nplace.gain = 1")).unwrap();
    assert_eq!(answer(&puzzle, "1 3 3").as_deref(), Ok("1 7 0"));
}

#[test]
fn a_form_with_two_readings_is_refused() {
    for (rules, why) in [
        ("walk.state.s = { start = 0, next = 'max(value > 1, s)' }", "could be a set of cells, or a number"),
        ("walk.state.s = { start = 0, next = 'min(value > 1, s * value)' }", "could be a set"),
        ("walk.gain = 'max(walled, value)'", "put `here.` before it"),
        ("walk.gain = 'max(first, value)'", "could be a set"),
        ("walk.gain = 'max(top_left, top_right)'", "could be a set"),
        ("walk.gain = 'max(top_left - top_right, value)'", "could be a set"),
        ("answer = '{max(rows > 1, 2)}'", "could be a set"),
        ("walk.gain = 'value - here.value'", "write `prev.value`"),
        ("walk.allow = 'count(sides, value > here.here.value) > 0'", "write `prev.value`"),
        ("walk.on = 'value >= here.value'", "reads one cell alone"),
        ("walk.end = 'count(sides, stuck) > 0'", "put `here.` before it"),
        ("walk.gain = 'count(sides, !walled)'", "put `here.` before it"),
        ("answer = '{max(top_left - top_right, value)}'", "write `max(board & a & !b, e)`"),
        ("walk.gain = 'wall(up & left)'", "no side is in both"),
        ("walk.moves = 'right | if(value == 0, row > here.row, false)'", "`if(here.test, a, b)`"),
    ] {
        let error = Puzzle::from_toml(&format!("extends = 'robot'\n{rules}")).expect_err(rules).to_string();
        assert!(error.contains(why), "{rules} gave\n{error}");
    }
    for (setting, value) in [
        ("answer={max(value < 3, value)} {max(top_left, 7)} {min(true, value)}", "2 7 1"),
        ("walk.gain=max(0 + top_left, 0) + min(value > 2, abs(row - here.row) + 0 * steps)", "3 2"),
        ("walk.moves=if(here.top_left, bottom_right, false)", "5 5"),
    ] {
        assert_eq!(robot(&[setting], "1 2\n3 4").as_deref(), Ok(value), "{setting}");
    }
}

#[test]
fn only_loops_between_a_start_and_an_end_matter() {
    let error = robot(&["walk.moves=sides"], "1 2\n3 4").unwrap_err();
    assert!(error.contains("`max` is infinite") && error.contains(" → "), "{error}");
    assert_eq!(
        robot(&["walk.moves=if(row == 1, right | down, left | right)", "walk.end=top_right"], "1 2\n3 4").as_deref(),
        Ok("3 3")
    );
    assert_eq!(robot(&["walk.moves=sides", "answer='{min}'"], "5 -3 5").as_deref(), Ok("7"));
    assert_eq!(
        robot(&["walk.moves=sides", "walk.end=steps == 9", "answer='{count(solutions)}'"], "1 2\n3 4").as_deref(),
        Ok("512")
    );
}

#[test]
fn state_that_only_accumulates_does_not_multiply_the_search() {
    let board: String = (0..30)
        .map(|row| (0..30).map(|col| format!("{} ", (row * 31 + col) * 7919 % 10007)).collect::<String>() + "\n")
        .collect();
    for (next, query) in [
        ("s + value", "min(solutions, 2 * s + steps)"),
        ("max(s, value)", "min(argmin(solutions, s), total)"),
        ("max(s, value)", "max(solutions, s)"),
    ] {
        let settings = [
            format!("walk.state.s={{ start = 0, next = '{next}' }}"),
            format!("answer='{{{query}}}'"),
            "walk.moves=sides".into(),
        ];
        let puzzle = Puzzle::load("robot-exit", &settings.each_ref().map(String::as_str)).unwrap();
        assert_eq!(
            puzzle.board(&board).unwrap().solve(&Options::default().state_limit(1)).unwrap().status(),
            Status::Certified,
            "{query}"
        );
    }
}

#[test]
fn a_remainder_is_all_the_state_that_it_needs() {
    let puzzle = Puzzle::load("robot", &["answer='{max(where(solutions, (total + steps) % 2 == 1), total)}'"]).unwrap();
    let board: String =
        (1..=20).map(|row| (1..=20).map(|col| format!("{} ", row * col)).collect::<String>() + "\n").collect();
    let solve = |limit| puzzle.board(&board).unwrap().solve(&Options::default().state_limit(limit)).unwrap().status();
    assert_eq!([solve(800), solve(400)], [Status::Certified, Status::Bounded]);
    assert_eq!(robot(&["walk.moves=sides", "walk.gain=steps % 2", "answer='{min}'"], "0 0 0 0").as_deref(), Ok("2"));
    assert_eq!(
        robot(&["answer={max(solutions, total * total * total % 1000000007)}"], "-2").as_deref(),
        Ok("999999999")
    );
    assert_eq!(robot(&["params.k=0", "walk.allow=k == 0 || total % k == 0"], "1 2").as_deref(), Ok("3 3"));
}

#[test]
fn an_inner_query_with_no_value_matters_only_if_it_is_read() {
    let asked = "answer='{sum(board, count(ending, total == max))}'";
    let board = Puzzle::load("robot", &[asked, "walk.end=false"]).unwrap().board("1 2").unwrap();
    assert!(cross_check(&board, asked) >= 3);
    // No evidence shows that it is read, so leaving the outer query out proves nothing.
    let asked = "answer={count(solutions, total == max(where(solutions, steps > 5), total))}";
    let outcome = Puzzle::load("robot", &[asked]).unwrap().board("1 2").unwrap().solve(&Options::default()).unwrap();
    assert_eq!((outcome.answer(), outcome.status()), (Some("no solution"), Status::Solved));
}

#[test]
fn a_rule_with_no_value_is_an_error_only_at_a_placement_that_nothing_else_forbids() {
    for (require, expected) in [
        ("'value % pick == 0'", Err("division by zero")),
        ("'value % pick != 0'", Err("division by zero")),
        ("'pick > max(right, pick)'", Err("nothing to range over at B1")),
        ("'placed -> sum(right, 6 / (value - 6)) == 0'", Err("division by zero")),
        ("'placed -> value % pick == 0'", Ok("12")),
        ("'connected(placed) && (placed -> value % pick == 0)'", Ok("12")),
        ("'count(sides & placed, value % pick == 0) == 1'", Ok("6")),
        ("['value % pick == 0', 'placed']", Ok("6")),
        ("['placed -> sum(right, 6 / (value - 6)) == 0', 'top_left -> !placed']", Ok("4")),
    ] {
        let rules = "answer = '{count(solutions)}'\ninput.cells = 'numbers'\nplace.picks = [1, 3]\nplace.require = ";
        let puzzle = Puzzle::from_toml(&format!("{rules}{require}")).unwrap();
        match (answer(&puzzle, "4 6"), expected) {
            (Err(error), Err(cause)) => assert!(error.contains(cause) && !error.contains("referee"), "{error}"),
            (found, expected) => assert_eq!(found.as_deref().ok(), expected.ok(), "{require}: {found:?}"),
        }
        assert!(cross_check(&puzzle.board("4 6").unwrap(), require) >= 3);
    }
}

#[test]
fn sums_need_no_case_for_each_value() {
    for (rules, board, expected) in [
        ("answer = '{min(solutions, abs(2 * total - 30011))}'\nplace.gain = 'value'", "9000 7000 6002 8009", "7"),
        ("answer = '{max(solutions, min(total, 24000 - total))}'\nplace.gain = 'value'", "9000 7000 4500", "11500"),
        (
            "answer = '{count(solutions)}'\nplace.picks = [1, 200]\n\
                place.require = ['placed', 'value > 0 -> pick == value', 'count(right, abs(pick - here.pick) > 2) == 0']",
            "100 0 103",
            "2",
        ),
    ] {
        let puzzle = Puzzle::from_toml(&format!("input.cells = 'numbers'\n{rules}")).unwrap();
        assert_eq!(answer(&puzzle, board).as_deref(), Ok(expected), "{rules}");
    }
}

/// Pair by pair, these would be past the limits on a model, or take hours.
#[test]
fn groups_are_read_once() {
    let side = 400;
    let board: String =
        (0..side).map(|row| (0..side).map(|col| ((row + col) % 2).to_string()).collect::<String>() + "\n").collect();
    for (rules, expected) in [
        ("answer = '{sum(board, count(same(value)))}'", 2 * (side * side / 2usize).pow(2)),
        ("answer = '{sum(board, count(board, row == 1 && value == here.value))}'", side.pow(3) / 2),
        ("answer = '{max}'\nplace.conflict = 'rook(true) & value == here.value'", 2 * side),
        ("answer = '{max}'\nplace.conflict = 'same(value) & (same(row) | same(col))'", 2 * side),
        (
            "answer = '{max}'\nplace.require = 'count(same(row), placed) <= 1 && count(same(col), !placed) >= rows - 1'",
            side,
        ),
    ] {
        let board = Puzzle::from_toml(&format!("input.cells = 'digits'\n{rules}")).unwrap().board(&board).unwrap();
        let outcome = board.solve(&Options::default()).unwrap();
        assert_eq!((outcome.answer(), outcome.status()), (Some(&*expected.to_string()), Status::Certified), "{rules}");
    }
}

#[test]
fn own_names_hide_built_in_ones() {
    let rules = "answer = '{max} {total}'\nlet.total = '7'\ninput.cells = { w = 'wall', '.' = 'first' }\n\
        walk = { start = 'first', moves = ['right'], end = 'wall && wall(right)', gain = '1' }";
    assert_eq!(answer(&Puzzle::from_toml(rules).unwrap(), ".ww").as_deref(), Ok("3 7"));
}

#[test]
fn mistakes_point_at_their_place() {
    let doubling: String = (0..40).map(|n| format!("let.a{n} = 'a{0} + a{0}'\n", n + 1)).collect();
    for (rules, why) in [
        ("[walk]\ngain = 'valeu'", "line 3, column 9: unknown name `valeu`"),
        ("[walk]\ngain = 'valeu'", "did you mean `value`?"),
        ("[walk]\ngian = '1'", "did you mean `gain`?"),
        ("walk.gain = 'lep(1, 2)'", "did you mean `leap`?"),
        ("walk.on = 'value'", "a number is never truth"),
        ("walk.on = 'total > 0'", "`total` cannot be read here, in `on`"),
        ("walk.allow = 'stuck'", "only `end` can read it"),
        ("walk.gain = 'max'", "only `answer` can ask"),
        ("walk.gain = 'if(down, 1, 2)'", "`!first && prev.down`"),
        ("walk.gain = 'right.value'", "`sum(right, value)`"),
        ("[walk]\nlet.x = '1'", "above the first [table]"),
        ("answer = 'max'", "stands in braces"),
        ("walk.gain = '1 +'", "found the end"),
        ("answer = '{value}'", "no cell is at hand"),
        ("answer = '{sum(solutions, total)}'", "cannot range over solutions"),
        ("answer = '{count(solutions | board)}'", "expected a set of solutions"),
        ("let = { a = 'b', b = 'a' }", "a → b → a"),
        ("let.k = '1'\nparams.k = 1", "is taken"),
        ("format = 2\nnovelty = 1", "format 2"),
        ("place.on = 'true'", "expected one verb"),
        ("about = “robot”", "straight quotes"),
        (&format!("answer = '{{a0}}'\nlet.a40 = '1'\n{doubling}"), "over 100000 parts"),
    ] {
        let error = Puzzle::from_toml(&format!("extends = 'robot'\n{rules}")).expect_err(rules).to_string();
        assert!(error.contains(why), "{rules} gave\n{error}");
    }
    for (name, setting, why) in [
        ("mine", "answer={min}", "only for `max`"),
        ("mine", "kk=2", "did you mean `k`?"),
        ("hitori", "place.require=!connected(placed)", "not forbidden"),
    ] {
        assert!(Puzzle::load(name, &[setting]).unwrap_err().to_string().contains(why), "{setting}");
    }
    assert!(robot(&["walk.gain=prev.value"], "1 2").unwrap_err().contains("before any move"));
    assert!(robot(&["walk.gain=6 / value"], "1 0").unwrap_err().contains("division by zero at B1"));
}
