//! Lists in the input: how they are read, what the rules see of them, and how they are made, shrunk and drawn.

use gridproof::Puzzle;

use crate::support::{answer, answers, assert_refuses, gridproof_in};

/// Rules that read a side and then `lists`.
fn listing(answer: &str, lists: &str) -> String {
    format!("answer = \"{answer}\"\ninput.header = ['n']\ninput.list = {lists}\n")
}

const PAIRS: &str = "{list(each(pit), '{row}:{col}')}";

const DOORS: &str = r#"
answer = "{min}"
input.header = ["rows", "cols"]
input.list = [
  { kind = "door", count = "m", fields = "row col row2 col2 toll", edge = true },
  { kind = "key", count = "s", fields = "row col opens" },
]
[walk]
start = "top_left"
moves = ["right", "down"]
gain = "if(door, toll, 0)"
allow = "door -> any(each(key), opens == here.toll)"
end = "bottom_right"
"#;

#[test]
fn entries_are_written_as_judges_write_them() {
    let open = listing(PAIRS, "{ kind = 'pit', fields = 'col row', from = 0 }");
    let counted = listing(PAIRS, "{ kind = 'pit', fields = 'col row', from = 0, count = 'm' }");
    for list in [
        "2 0\n0 1\n",
        "2,0\r\n0,1",
        "(2, 0), (0, 1)",
        "[[2,0],[0,1]]",
        "pits = [\n [2, 0],\n [0, 1],\n]",
        "{{2,0},{0,1}}",
    ] {
        assert_eq!(answers(&open, &format!("3\n{list}")).as_deref(), Ok("1:3\n2:1"), "{list}");
        assert_eq!(answers(&counted, &format!("3\n2\n{list}")).as_deref(), Ok("1:3\n2:1"), "{list}");
    }
    assert_eq!(answers(&counted, "n = 3, pits = [[2,0],[0,1]]").as_deref(), Ok("1:3\n2:1"));
    let page = "Input: n = 3, pits = [[2,0],[0,1]]\nOutput: 2";
    assert_eq!(answers(&open, page).as_deref(), Ok("1:3\n2:1"));
    assert_refuses(&open, &page.replace("0,1", "0,7"), &["row 7 is off the board"]);
    for empty in ["3", "3\n[]"] {
        assert_eq!(answers(&open, empty).as_deref(), Ok(""));
    }
}

#[test]
fn a_bare_list_may_follow_a_comment_and_gets_a_note_if_it_is_empty() {
    let puzzle = Puzzle::load("falling-bytes", &["n=2", "fallen=1"]).unwrap();
    for above in ["", "sep=,\n", "# Exported 2026-01-05\n"] {
        assert_eq!(answer(&puzzle, format!("{above}1,0\n0,1\n")).as_deref(), Ok("2\n0,1"), "{above}");
    }
    assert!(puzzle.board("\n").unwrap().notes()[0].contains("the input is empty"));
}

#[test]
fn named_lists_come_in_order_among_named_values() {
    let rules = listing("{count(guard)} {count(wall)} {k}", "[{ kind = 'guard' }, { kind = 'wall' }]") + "params.k = 0";
    assert_eq!(answers(&rules, "n = 2, guards = [[1,1],[2,2]], walls = [[1,2]], k = 0").as_deref(), Ok("2 1 0"));
    assert_eq!(answer(&Puzzle::from_toml(&rules).unwrap(), "n = 2, a = [], b = [], k = 7").as_deref(), Ok("0 0 7"));
    let swapped = "n = 2, walls = [[1,2]], guards = [[1,1],[2,2]]";
    assert_refuses(&rules, swapped, &["found `walls`; expected the list of `guard`"]);
    assert_refuses(&rules, "2\n1 1\n1 2", &["nothing shows where the list of `guard` ends"]);
    let on_a_grid =
        "answer = '{count(guard)}'\ninput = { cells = 'numbers', list = [{ kind = 'guard' }, { kind = 'wall' }] }";
    assert_refuses(on_a_grid, "grid = [[1,2],[3,4]], walls = [[1,2]], guards = [[1,1],[2,2]]", &["found `walls`"]);
}

#[test]
fn a_list_follows_a_grid_of_unknown_size() {
    let rules = |cells, count| {
        format!(
            "answer = '{{rows}} {{sum(pit, value)}}'\ninput.cells = {cells}\ninput.list = {{ kind = 'pit'{count} }}"
        )
    };
    for (cells, count, input) in [
        ("'numbers'", "", "1 2\n3 4\n\n2 1\n1 2"),
        ("'numbers'", "", "1 2\n3 4\n[[2,1],[1,2]]"),
        ("'numbers'", "", "grid = [[1,2],[3,4]], pits = [[2,1],[1,2]]"),
        ("{ 'a..d' = 1 }", ", count = 'm'", "ab\ncd\n2\n2 1\n1 2"),
    ] {
        assert_eq!(answers(&rules(cells, count), input).as_deref(), Ok("2 5"), "{input}");
    }
}

#[test]
fn a_faulty_list_is_refused_with_its_line_and_cause() {
    for (input, parts) in [
        ("2 2\n1\n1 1 3 1 5\n0", ["line 3,", "row 3 is off the board; expected 1 to 2"]),
        ("2 2\n0\n1\n1 0 5", ["line 4,", "column 0 is off the board"]),
        ("2 2\n0\n1\n-9223372036854775808 1 5", ["line 4,", "is off the board"]),
        ("2 2\n1\n1 1 2 2 5\n0", ["line 3,", "share no side"]),
        ("2 2\n1\n1 1 1 1 5\n0", ["line 3,", "share no side"]),
        ("2 2\n0\n2\n1 1 5\n", ["line 4,", "should have 2 entries, and ends after 1"]),
        ("2 2\n0\n9000000000000000000\n1 1 5", ["line 4,", "ends after 1"]),
        ("2 2\n0\n1\n1 1", ["line 4,", "expected `opens` in the list of `key`, an integer, and found the end"]),
        ("2 2\n0\n", ["line 2,", "expected `s`"]),
        ("2 2\n-1\n0", ["line 2,", "cannot have -1 entries"]),
        ("2 2\n0\n1\n1 1 5\n2 2 6", ["line 5,", "expected the end"]),
        ("2 2\n0\n[[1,1,5,6]]", ["line 3,", "is 3 integers"]),
        ("2 2\n0\n[[1,1],[5]]", ["line 3,", "found `]`"]),
        ("2 2\n0\n[[1,1,5]", ["line 3,", "found the end"]),
    ] {
        assert_refuses(DOORS, input, &parts);
    }
    let open = listing(PAIRS, "{ kind = 'pit' }");
    assert_refuses(&open, "3\n1 2 3\n3 2 1", &["line 2,", "is 2 integers"]);
    assert_refuses(&open, "3\n1,2\nx,1\n2,2", &["line 3,", "`x`"]);
    let bare = "answer = '{count(pit)}'\nparams.n = 3\ninput.list = { kind = 'pit' }";
    assert_eq!(answers(bare, "row,col\n1,1\n2,2").as_deref(), Ok("2"));
    assert_refuses(bare, "l,1\n2,2", &["line 1,", "`l`"]);
}

#[test]
fn a_cell_reads_its_first_entry_and_each_reads_them_all() {
    let asked = "{grid(if(pit, 10 * entry + depth, 0))}\\n{count(pit)} {count(each(pit))} {sum(each(pit), depth * row)} \
                 {max(each(pit), entry)} {min(each(pit), sum(here, depth) - depth)}";
    let rules = listing(asked, "{ kind = 'pit', fields = 'depth row col' }");
    assert_eq!(answers(&rules, "2\n4 2 1\n5 1 2\n7 2 1").as_deref(), Ok("0 25\n14 0\n2 3 27 3 -3"));
    assert_refuses(&listing("{sum(board, entry)}", "{ kind = 'pit' }"), "2\n1 1", &["not there at B1"]);
}

#[test]
fn rectangles_cover_their_cells_whichever_corners_are_given() {
    let asked = "{grid(if(lake, entry, '.'), '')}\\n{list(each(lake), '{row2},{col2}')}";
    let rules = listing(asked, "{ kind = 'lake', count = 'm', fields = 'col row col2 row2', from = 0 }");
    assert_eq!(answers(&rules, "3\n2\n1 0 2 1\n1 2 0 1").as_deref(), Ok(".11\n211\n22.\n2,3\n2,1"));
}

#[test]
fn many_wide_rectangles_are_laid_and_too_many_tall_ones_refused() {
    let rules = "answer = '{count(lake)}'\ninput.header = ['rows', 'cols']\n\
                 input.list = { kind = 'lake', fields = 'row col row2 col2' }";
    let puzzle = Puzzle::from_toml(rules).unwrap();
    assert_eq!(answer(&puzzle, format!("10 100000\n{}", "1 1 10 99999\n".repeat(100_000))).as_deref(), Ok("999990"));
    let tall = answer(&puzzle, format!("1000000 1\n{}", "1 1 1000000 1\n".repeat(100_000))).unwrap_err();
    assert!(tall.contains("too many rows in all rectangles"), "{tall}");
}

#[test]
fn a_move_reads_the_edge_that_it_crosses() {
    let board = |keys| format!("2 2\n3\n1 2 1 1 7\n1 1 2 1 3\n1 1 1 2 1\n{keys}");
    assert_eq!(answers(DOORS, &board("2\n1 1 7\n1 1 3")).as_deref(), Ok("3"));
    assert_eq!(answers(DOORS, &board("2\n2 2 7\n2 2 1")).as_deref(), Ok("7"));
    assert_eq!(answers(DOORS, &board("0")).as_deref(), Ok("no solution"));
}

#[test]
fn a_placement_answers_to_each_entry() {
    let rules = listing("{min} {count(solutions)}", "{ kind = 'clue', fields = 'row col mines' }")
        + "place.require = 'all(each(clue), count(sides, placed) == mines)'";
    assert_eq!(answers(&rules, "2\n1 1 1\n1 2 2").as_deref(), Ok("3 2"));
    assert_eq!(answers(&rules, "2\n1 1 1\n1 1 2").as_deref(), Ok("no solution"));
}

#[test]
fn a_file_s_own_names_hide_those_of_entries() {
    let rules =
        listing("{entry} {sum(each(pit), value)}", "{ kind = 'pit', fields = 'row col value' }") + "params.entry = 9";
    assert_eq!(answers(&rules, "1\n1 1 4\n1 1 2").as_deref(), Ok("9 6"));
}

#[test]
fn mistaken_rules_say_what_to_write() {
    let both = "[{ kind = 'door', edge = true, count = 'm' }, { kind = 'key', fields = 'row col opens' }]";
    for (answer, lists, message) in [
        ("{m}", "{ kind = 'pit', count = 'm', fields = 'row' }", "the fields lack `col`"),
        ("{n}", "{ kind = 'pit', fields = 'row col row2' }", "the fields lack `col2`"),
        ("{n}", "{ kind = 'pit', fields = 'row col', edge = true }", "the fields lack `row2`"),
        ("{n}", "{ kind = 'pit', fields = 'row col row' }", "`row` is read twice"),
        ("{n}", "{ kind = 'pit', fields = 'row col n' }", "the name `n` is taken"),
        ("{n}", "[{ kind = 'pit' }, { kind = 'pit' }]", "this kind is taken"),
        ("{count(each(kye))}", both, "did you mean `key`"),
        ("{count(door)}", both, "it describes an edge"),
        ("{sum(key, entry)}", both, "there are several lists"),
        ("{sum(each(key), row2)}", both, "no second cell"),
        ("{count(each(key) | key)}", both, "cannot be combined"),
        ("{count(where(each(key), true))}", both, "found a list's entries"),
        ("{opens}", both, "no cell is at hand"),
    ] {
        assert_refuses(&listing(answer, lists), "", &[message]);
    }
    let asking = DOORS.replace("{min}", "{sum(each(key), count(solutions, total == here.opens))}");
    assert_refuses(&asking, "", &["none of its fields"]);
}

#[test]
fn generated_lists_follow_the_guide_and_the_layout() {
    let guided =
        Puzzle::from_toml(&format!("{DOORS}[generate]\nrows = 1\ncols = 2\nm = 1\nkey = 0\ntoll = 8")).unwrap();
    let text = guided.generate(3).unwrap().to_text();
    assert!(["1 2\n1\n1 1 1 2 8\n0\n", "1 2\n1\n1 2 1 1 8\n0\n"].contains(&text.as_str()), "{text}");
    let bytes = Puzzle::load("falling-bytes", &["n=1", "byte=1"]).unwrap();
    assert_eq!(bytes.generate(0).unwrap().to_text(), "0,0\n");
    let twins =
        listing("{count(each(a))} {count(each(b))}", "[{ kind = 'a', count = 'n' }, { kind = 'b', count = 'n' }]");
    let twins = Puzzle::from_toml(&(twins + "generate.n = 4")).unwrap();
    assert_eq!(answer(&twins, twins.generate(0).unwrap().to_text()).as_deref(), Ok("4 4"));
}

#[test]
fn a_failing_list_shrinks_to_the_entries_that_matter() {
    let rules = DOORS.replace("{min}", "{any(each(door), toll >= 4) && count(each(key)) > 1}");
    let failure = Puzzle::from_toml(&rules).unwrap().stress(0, 200, |_| "0".into()).unwrap().failure.unwrap();
    let text = failure.board.to_text();
    let ends: Vec<&str> = text.lines().skip(1).filter_map(|line| line.split(' ').next_back()).collect();
    assert_eq!((failure.board.rows() * failure.board.cols(), ends), (2, vec!["1", "4", "2", "1", "1"]), "{text}");
}

#[test]
fn listed_edges_are_drawn_dashed() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("doors.toml"), DOORS).unwrap();
    let board = "2 2\n2\n1 1 1 2 7\n2 2 1 2 7\n1\n2 1 7";
    let text = gridproof_in(folder.path(), &["explain", "doors.toml", "-"], board).out;
    assert!(["2 door", "│ · ┆ · │", "└┄┄┄┤", "│ k   · │"].iter().all(|part| text.contains(part)), "{text}");
    let svg = gridproof_in(folder.path(), &["explain", "doors.toml", "-", "--svg", "-"], board).out;
    assert_eq!(svg.matches("stroke-dasharray").count(), 1, "{svg}");
}
