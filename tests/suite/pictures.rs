//! Pictures: the defaults, each key of `[draw]`, and the gallery in the manual.

use crate::support::{Run, gridproof, gridproof_in};

/// Runs `command` on `rules`, with `board` as its input.
fn run(command: &[&str], rules: &str, board: &str) -> Run {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("rules.toml"), rules).unwrap();
    gridproof_in(folder.path(), &[&command[..1], &["rules.toml", "-"], &command[1..]].concat(), board)
}

/// Holds that `picture` has these lines, one after another.
fn assert_has(picture: &str, lines: &[&str]) {
    assert!(picture.contains(&lines.join("\n")), "expected\n{}\nin\n{picture}", lines.join("\n"));
}

fn shown(rules: &str, board: &str) -> String {
    let run = run(&["solve", "--show"], rules, board);
    run.out + &run.err
}

/// Rules whose one solution has a piece in each cell of the first row.
fn top_row(parts: &str, more: &str) -> String {
    let answer = "{grid(if(placed, 'x', '-'))}";
    format!("answer = \"{answer}\"\ninput.parts = {parts}\nplace.require = 'placed == (row == 1)'\n{more}")
}

#[test]
fn clues_stand_on_the_side_that_their_part_names() {
    let rules = top_row("['north: col lists', 'south: cols', 'left: rows', 'right: rows']", "");
    assert_has(
        &shown(&rules, "2 2\n1 2\n3\n- 4\n5 -\n6 7"),
        &[
            "      1",
            "      2   3",
            "    ┌───────┐",
            "1 5 │▒▒▒▒▒▒▒│ 6",
            "    │       │",
            "2   │ ·   · │ 7",
            "    └───────┘",
            "          4",
        ],
    );
}

#[test]
fn labels_are_rooms_and_inner_clues_are_on_points() {
    let rules = top_row("['room: labels', 'cage: labels', 'sum: inner']", "draw.shade = false");
    assert_has(
        &shown(&rules, "2 3\na a b\na a b\nc c c\nd d d\n7 -"),
        &["  ┌───────┬───┐", "1 │ ·   · │ · │", "  ├┄┄┄7┄┄┄┼┄┄┄┤", "2 │ ·   · │ · │", "  └───────┴───┘"],
    );
}

#[test]
fn each_key_has_its_mark_in_both_kinds_of_picture() {
    let svg = |rules: &str| run(&["solve", "--svg", "-"], rules, "2 2\n- -\n3 -").out;
    let plain = svg(&top_row("['value']", "draw.shade = false"));
    let mut pictures = vec![plain];
    for (key, lines) in [
        ("gap = 'row + col == 4'", &["2 │ 3 │", "  └───┘"][..]),
        ("black = 'has(value)'", &["2 │█3█  · │"]),
        ("circle = 'row == 2'", &["2 │(3)  ○ │"]),
        ("disc = 'placed'", &["1 │ ●   ● │"]),
        ("coin = 'row == 2'", &["2 │ 3   $ │"]),
        ("text = \"if(placed, '★', '')\"", &["1 │ ★   ★ │", "2 │[3]  · │"]),
        ("text = false", &["2 │ ·   · │"]),
        ("corner = 'value'", &["  │3      │", "2 │ ·   · │"]),
        ("arrow = 'if(has(value), up, false)'", &["2 │ 3↑    · │"]),
        ("line = 'placed'", &["1 │ ╺━━━╸ │"]),
        ("line = \"sides(if(placed, 'ns', ''))\"", &["1 │ ┃   ┃ │"]),
        ("bar = 'placed'", &["1 │▓▓▓▓▓▓▓│"]),
        ("dot = 'if(has(value), right, false)'", &["2 │ 3 o · │"]),
        ("rooms = 'col'", &["2 │ 3 │ · │"]),
        ("rooms = [false, 'same(col)']", &["2 │ 3 ┆ · │"]),
    ] {
        let rules = top_row("['value']", &format!("draw.shade = false\ndraw.{key}"));
        assert_has(&shown(&rules, "2 2\n- -\n3 -"), lines);
        let picture = svg(&rules);
        assert!(!pictures.contains(&picture), "{key}");
        pictures.push(picture);
    }
}

#[test]
fn links_are_lines_and_regions_have_borders() {
    let show = |puzzle, board| gridproof(&["solve", puzzle, "--show"], board).out;
    assert_has(&show("slitherlink", "1 2\n4 -"), &["1  ┏━━━┓   ·", "   ┃ 4 ┃", "2  ┗━━━┛   ·"]);
    assert_has(&show("masyu", "2 3\n- w -\n- - -"), &["1 │ ┏━━━○━━━┓ │", "  │ ┃       ┃ │", "2 │ ┗━━━━━━━┛ │"]);
    assert_has(&show("shikaku", "2 3\n2 4 -\n- - -"), &["  ┌───┬───────┐", "1 │ 2 │ 4   · │", "2 │ · │ ·   · │"]);
    let given = "extends = 'masyu'\ndraw.line = \"if(row == 1 && col == 1, right, false)\"";
    assert_has(&shown(given, "2 2\n- -\n- -"), &["1 │ ┏━━━┓ │"]);
    let bridges =
        "answer = '{grid(ways)}'\ninput.parts = ['n']\nplace = { links = 2, require = 'has(n) -> degree == n' }";
    assert_has(&shown(bridges, "1 3\n2 3 1"), &["1 │ 2═══3━━━1 │"]);
    assert_has(&shown(&format!("draw.line = false\n{bridges}"), "1 3\n2 3 1"), &["1 │ 2   3   1 │"]);
}

#[test]
fn a_second_solution_shows_where_its_borders_differ() {
    let run = gridproof(&["solve", "shikaku", "--unique", "--show"], "2 3\n2 - 1\n- 2 1");
    assert!((run.out + &run.err).contains("differs at A1 B1 A2 B2\n"));
}

#[test]
fn a_bare_board_has_only_what_is_given() {
    let rules = top_row("['value']", "draw.disc = 'has(value) || placed'");
    assert_has(&run(&["explain"], &rules, "2 2\n- -\n3 -").out, &["1 │  ·    · │", "2 │ ●3    · │"]);
}

#[test]
fn a_bare_board_loses_no_clue_to_a_key_that_reads_the_solution() {
    let more =
        "input.cells = { '-' = [], q = 'odd', o = [], x = [] }\ndraw.text = \"if(placed, '▲', if(odd, '×', ''))\"";
    let rules = top_row("['value']", more);
    assert_has(&run(&["explain"], &rules, "2 3\n- - -\nq o x").out, &["2 │ q   ○  ███│"]);
    assert_has(&shown(&rules, "2 3\n- - -\nq o x"), &["2 │ ×   ○  ███│"]);
}

#[test]
fn no_key_of_the_catalogue_has_a_fault_on_its_example() {
    let groups = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/frontends/puzzles")).unwrap();
    let (mut pending, mut drawn) = (groups.collect::<Vec<_>>(), 0);
    while let Some(path) = pending.pop().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            pending.extend(std::fs::read_dir(path).unwrap());
        } else if std::fs::read_to_string(&path)
            .unwrap()
            .lines()
            .any(|line| line.trim_start_matches('[').starts_with("draw"))
        {
            let run = gridproof(&["solve", path.to_str().unwrap(), "--example", "--show"], "");
            assert!(run.exit == 0 && !run.out.contains("[draw]"), "{path:?}\n{run:?}");
            drawn += 1;
        }
    }
    assert!(drawn >= 40);
}

#[test]
fn a_number_is_given_only_where_it_repeats_the_token() {
    let rules =
        "answer = '{grid(pick)}'\ninput = { parts = ['value'], cells = { '-' = [], numbers = [], '{value}+' = [] } }
        place = { picks = [1, 2], require = 'pick == 2' }";
    assert_has(&shown(rules, "1 4\n2 2+ 7 -"), &["  ┌────2+──7──────┐", "1 │[2]  2   2   2 │"]);
}

#[test]
fn a_wrong_key_is_refused_and_a_fault_spoils_only_its_mark() {
    for (key, message) in [("star = true", "star"), ("black = 'wall'", "wall"), ("arrow = 'placed'", "the step")] {
        let run = run(&["solve"], &top_row("['value']", &format!("draw.{key}")), "1 1\n-");
        assert!(run.exit == 2 && run.err.contains(message) && run.err.contains("line 4"), "{run:?}");
    }
    let picture = shown(&top_row("['value']", "draw.text = '6 / value'"), "2 2\n- -\n3 0");
    assert!(picture.contains("2 │ 2   0 │") && picture.contains("[draw] left a mark out"), "{picture}");
}

#[test]
fn an_inherited_key_gives_way_to_another_input_and_draw_is_still_a_name() {
    let rules = "extends = 'mine'\ninput.cells = { '.' = 'empty', g = 'gold' }";
    assert_has(&shown(rules, "1 2 1\n.g"), &["1 │*·* [$]│"]);
    let rules = "answer = '{draw}'\nparams.draw = 1\ninput.cells = 'numbers'";
    assert_eq!(run(&["solve", "--set", "draw=5"], rules, "1").out, "5\n");
}

#[test]
fn texts_stay_text_wherever_they_are_written() {
    let tokens = r#"input.tokens."north value sum" = { "<a>\u001b" = 1, "-" = [] }"#;
    let rules = top_row("['north: cols', 'value', 'sum: inner']", &format!("{tokens}\ndraw.corner = \"'<a>&'\""));
    let board = "2 2\n<a>\x1b -\n- -\n<a>\x1b -\n<a>\x1b";
    let svg = run(&["solve", "--svg", "-"], &rules, board).out;
    assert_eq!((svg.matches("&lt;a&gt;").count(), svg.contains("<a>")), (7, false), "{svg}");
    assert!(!(svg + &shown(&rules, board)).contains('\x1b'));
}

#[test]
fn the_gallery_shows_what_the_command_draws() {
    let pages = [include_str!("../../README.md"), include_str!("../../docs/pictures.md")].concat();
    let names: Vec<&str> =
        pages.split("pictures/gallery/").skip(1).filter_map(|rest| rest.split(".svg").next()).collect();
    let mut stale = Vec::new();
    for name in &names {
        let path = format!("{}/docs/pictures/gallery/{name}.svg", env!("CARGO_MANIFEST_DIR"));
        let svg = gridproof(&["solve", name, "--example", "--svg", "-"], "").out;
        assert!(svg.ends_with("</svg>\n"), "{name}");
        if std::fs::read_to_string(&path).map(|saved| saved.replace('\r', "")).ok().as_ref() != Some(&svg) {
            std::fs::write(path, svg).unwrap();
            stale.push(name);
        }
    }
    assert!(
        names.len() >= 4 && stale.is_empty(),
        "these pictures were out of date, and have been drawn anew: {stale:?}"
    );
}
