//! What `visited`, several walkers and the routes that meet a cell mean, on boards small enough to work out.

use crate::support::{answers, assert_refuses};

/// Rules on digits, where `walk` adds to or replaces the keys of a route that goes right and down between corners.
fn rules(answer: &str, walk: &[&str]) -> String {
    let plain = ["start = 'top_left'", "moves = 'right | down'", "end = 'bottom_right'"];
    let is_kept = |line: &&str| walk.iter().all(|own| own.split(' ').next() != line.split(' ').next());
    let keys: Vec<&str> = plain.into_iter().filter(is_kept).chain(walk.iter().copied()).collect();
    format!("answer = \"{answer}\"\ninput.cells = 'digits'\n[walk]\n{}", keys.join("\n"))
}

#[track_caller]
fn assert_gives(answer: &str, walk: &[&str], input: &str, expected: &str) {
    let rules = rules(answer, walk);
    assert_eq!(answers(&rules, input).as_deref(), Ok(expected), "{rules}");
}

const SIDES: &str = "moves = 'sides'";
const ANYWHERE: &str = "end = 'true'";
const COUNT: &str = "{count(solutions)}";

#[test]
fn the_landing_in_hand_is_not_yet_visited() {
    let three_steps = [SIDES, "gain = 'visited'", "allow = 'steps <= 3'", "end = 'steps == 3'"];
    assert_gives("{min} {max}", &three_steps, "123", "1 2");
    assert_gives("{max}", &["gain = 'count(visited)'"], "1234", "6");
    assert_gives("{max}", &["gain = 'if(first, 0, prev.visited)'"], "1234", "3");
    assert_gives(COUNT, &["moves = 'sides | here'", "allow = '!visited'", ANYWHERE], "123", "3");
}

#[test]
fn nothing_is_visited_before_the_start() {
    assert_gives(COUNT, &["start = '!visited'", ANYWHERE], "123", "6");
    assert_gives(COUNT, &["start = 'any(board, visited)'", ANYWHERE], "123", "0");
    assert_gives("{max(solutions, s)}", &["state.s = { start = 'count(visited)', next = 's' }"], "123", "0");
}

#[test]
fn the_cell_stood_on_is_visited() {
    assert_gives(COUNT, &["end = 'visited'"], "123", "3");
    assert_gives("{max(solutions, steps)}", &["end = 'count(visited) == 2'"], "123", "1");
    assert_gives(COUNT, &["moves = 'if(visited, right, false)'", ANYWHERE], "123", "3");
    assert_gives("{max(solutions, sum(visited, value))}", &[], "12\n34", "8");
}

#[test]
fn a_detour_fetches_what_must_be_visited() {
    assert_gives("{min(solutions, steps)}", &[SIDES, "start = 'B1'", "end = 'D1 && any(A1, visited)'"], "1111", "4");
}

#[test]
fn routes_on_no_cell_twice_are_counted() {
    for (side, count) in [(2, "2"), (3, "12"), (4, "184"), (5, "8512")] {
        assert_gives(COUNT, &[SIDES, "on = '!visited'"], &("1".repeat(side) + "\n").repeat(side), count);
    }
    let tours = [SIDES, "on = '!visited'", "end = 'bottom_left && steps == 15'"];
    assert_gives(COUNT, &tours, &"1111\n".repeat(4), "8");
}

#[test]
fn a_snake_never_touches_itself() {
    let snake = [SIDES, "on = '!visited && count(sides, visited) <= 1'", ANYWHERE];
    assert_gives(COUNT, &snake, "11\n11", "5");
    assert_gives("{max(solutions, steps)}", &snake, "111\n111\n111", "6");
}

#[test]
fn more_cells_are_remembered_than_one_word_holds() {
    let there_and_back = ["moves = 'if(s, left, right)'", "state.s = { start = 'false', next = 's || top_right' }"];
    let walk = [&there_and_back[..], &["gain = 'visited'", "end = 'stuck'"]].concat();
    assert_gives("{max} {max(solutions, count(visited))}", &walk, &"1".repeat(70), "69 70");
}

#[test]
fn walkers_share_the_total_the_steps_and_the_cells_visited() {
    let once = ["walkers = 2", "gain = 'if(visited, 0, value)'"];
    assert_gives("{min} {max} {count(solutions)} {max(solutions, steps)}", &once, "12\n34", "7 10 4 4");
    assert_gives("{min} {max}", &["walkers = 2", "gain = 'value'"], "12\n34", "14 16");
    assert_gives("{count(solutions, count(visited) == 4)}", &["walkers = 2"], "12\n34", "2");
    assert_gives("{moves(solutions, 'UDLR')}", &["walkers = 2"], "123", "RR\nRR");
}

#[test]
fn each_walker_starts_anew() {
    assert_gives("{max}", &["walkers = 3", "gain = 'first'"], "12\n34", "3");
    assert_gives("{max}", &["walkers = 2", "gain = 'walkers'"], "12\n34", "9");
    assert_gives(COUNT, &["walkers = 2", "state.s = { start = 0, next = 's + 1' }", "end = 's == 2'"], "12\n34", "4");
    assert_gives(COUNT, &["walkers = 2", "end = 'first'"], "12\n34", "1");
    assert_gives("{max}", &["walkers = 2", "gain = 'steps'"], "123", "12");
    assert_gives("{max}", &["walkers = 2", "start = 'col == walkers'", "gain = 'value'"], "123", "11");
}

#[test]
fn a_range_of_walkers_may_hold_none() {
    let answer = "{count(solutions)} {min} {max(solutions, walkers)}";
    assert_gives(answer, &["walkers = [0, 2]", "gain = 'value'"], "12\n34", "7 0 2");
    let apart = ["walkers = [0, 9]", "start = 'row == 1'", "moves = 'down'", "on = '!visited'", "end = 'row == rows'"];
    assert_gives(answer, &apart, "12\n34", "5 0 2");
    assert_gives(answer, &["walkers = [0, 2]", "end = 'false'"], "12\n34", "1 0 0");
    assert_gives("{max}", &["walkers = [2, 1]"], "12\n34", "no solution");
}

#[test]
fn routes_through_each_cell() {
    let board = "123\n456";
    assert_gives("{grid(count(passing))}", &[], board, "3 2 1\n1 2 3");
    assert_gives("{grid(max(passing, total))}", &["gain = 'value'"], board, "16 14 12\n16 16 16");
    assert_gives("{grid(count(passing & argmin(solutions, total)))}", &["gain = 'value'"], board, "1 1 1\n0 0 1");
    assert_gives("{grid(count(solutions - passing))}", &[], board, "0 1 2\n2 1 0");
    assert_gives("{grid(count(starting | ending))}", &[], board, "3 0 0\n0 0 3");
    assert_gives("{grid(sum(B2, count(here.passing & passing)))}", &[], board, "2 1 0\n1 2 2");
}

#[test]
fn a_route_may_need_a_loop_to_pass_a_cell() {
    let home_again = [SIDES, "end = 'top_left'"];
    assert_gives("{grid(min(passing, steps))}", &home_again, "123", "0 2 4");
    assert_gives("{grid(count(passing) > 0)}", &home_again, "123", "1 1 1");
    assert_gives("{grid(count(passing & argmin(solutions, steps)))}", &home_again, "123", "1 0 0");
    assert_refuses(&rules("{grid(count(passing))}", &home_again), "123", &["infinite"]);
    // A route that passes a cell twice is one route.
    assert_gives("{grid(count(passing))}", &[SIDES, "allow = 'steps <= 2'", ANYWHERE], "12", "3 2");
}

#[test]
fn a_loop_spoils_only_the_cells_of_routes_that_can_go_round_it() {
    let lingering = ["moves = 'right | down | if(value == 0, here, false)'", "gain = '1'"];
    assert_gives("{sum(A2, count(passing))} {sum(A2, max(passing, total))}", &lingering, "10\n11", "1 3");
    assert_refuses(&rules("{sum(B1, max(passing, total))}", &lingering), "10\n11", &["infinite", "B1"]);
}

#[test]
fn pairs_of_a_start_and_an_end() {
    let anywhere = ["start = 'true'", ANYWHERE];
    assert_gives("{grid(sum(board, count(here.starting & ending)))}", &anywhere, "12\n34", "5 2\n2 1");
    assert_gives("{grid(sum(board, count(starting & here.ending)))}", &anywhere, "12\n34", "1 2\n2 5");
}

#[test]
fn steps_that_a_rule_compares_are_still_optimised_in_full() {
    let walk = ["state.s = { start = 0, next = 's + value' }", "end = 'steps >= 1 && s > 0'"];
    assert_gives("{grid(if(count(ending) > 0, min(ending, steps), 0))}", &walk, "1111111", "0 1 2 3 4 5 6");
}

#[test]
fn misuse_is_refused() {
    for (answer, walk, why) in [
        ("{count(visited)}", "", "it describes one route"),
        ("{walkers}", "walkers = 2", "it describes one route"),
        ("{count(passing)}", "", "no cell is at hand"),
        ("{count(here.passing)}", "", "no cell is at hand"),
        ("{max}", "gain = 'count(passing)'", "only `answer` can ask"),
        ("{grid(count(here.solutions))}", "", "follow `here.`"),
        ("{grid(count(prev.passing))}", "", "follow `here.`"),
        ("{count(solutions & sides)}", "", "expected a set of solutions"),
        ("{grid(count(passing))}", "walkers = 2", "no one start, route or end"),
        ("{max(solutions, value)}", "walkers = 2", "no one last cell"),
        ("{max(solutions, s)}", "walkers = 2\nstate.s = { start = 0, next = 's' }", "each walker has its own"),
        ("{max}", "walkers = 'value'", "no cell is at hand"),
        ("{max}", "walkers = [1, 2, 3]", "walkers"),
        ("{moves(solutions, 'UD')}", "", "a letter each"),
        ("{moves(solutions, 'UDLR')}", "moves = 'down_right'", "no side step"),
    ] {
        assert_refuses(&rules(answer, &[walk]), "12\n34", &[why]);
    }
    assert_refuses("answer = '{max}'\ninput.cells = 'digits'\nplace.on = '!visited'", "1", &["no [walk]"]);
}
