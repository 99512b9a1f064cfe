//! Pieces of several cells: what they mean, what is refused, and how they are drawn.

use crate::support::{answers, assert_refuses, gridproof};

fn rules(answer: &str, place: &str) -> String {
    format!("answer = \"{answer}\"\ninput.cells = {{ numbers = [], '#' = 'hole' }}\n[place]\non = '!hole'\n{place}")
}

#[test]
fn turns_and_flips_give_each_shape_once() {
    let board = "0 0 0\n0 0 0\n0 0 0";
    for (piece, ways) in [
        ("block(2, 2)", [4, 4, 4, 4]),
        ("here | right", [6, 12, 6, 12]),
        ("here | right | down", [4, 16, 8, 16]),
        ("here | left | down | down_right", [2, 4, 4, 8]),
        ("block(3, 1) | right", [2, 8, 4, 16]),
        ("here | leap(0, 2) & (right | step(0, 2))", [3, 6, 3, 6]),
        ("block(1, 4)", [0; 4]),
        ("here | step(0, 7)", [0; 4]),
    ] {
        for (way, ways) in ways.into_iter().enumerate() {
            let place = format!("piece = '{piece}'\nturns = {}\nflips = {}", way % 2 == 1, way > 1);
            assert_eq!(
                answers(&rules("{count(solutions, total == 1)}", &place), board),
                Ok(ways.to_string()),
                "{place}"
            );
        }
    }
}

#[test]
fn the_rules_read_what_lies_on_a_cell() {
    let place = "piece = ['here | right | down', 'block(1, 2)']\nturns = true\nrequire = ['hole || covered', 'A1 -> piece == 2', 'B1 -> piece == 1']";
    for (answer, printed) in [
        ("{grid(piece)}", "2 1 0\n2 1 1"),
        ("{grid(pick)}", "6 4 0\n0 0 0"),
        ("{grid(0 + covered)}", "1 1 0\n1 1 1"),
        ("{grid(sum(region, value))}", "5 13 0\n5 13 13"),
    ] {
        assert_eq!(answers(&rules(answer, place), "1 2 #\n4 5 6").as_deref(), Ok(printed));
    }
    let product = "piece = 'here | right'\nturns = true\ngain = 'product(region, value)'";
    assert_eq!(answers(&rules("{max}", product), "1 2 #\n4 5 6").as_deref(), Ok("34"));
    let bars = "piece = 'block(1, rows)'\nturns = 'cols > 3'\nrequire = 'covered'";
    assert_eq!(answers(&rules("{count(solutions)}", bars), "0 0 0 0\n0 0 0 0").as_deref(), Ok("5"));
}

#[test]
fn mistakes_are_refused_with_their_place() {
    for (place, parts) in [
        ("piece = 'right | down'", ["lacks `here`", "right | down"]),
        ("piece = 'block(40, 40)'", ["too large", "block(40, 40)"]),
        ("piece = 'here | step(0, 5000)'", ["too large", "step(0, 5000)"]),
        ("piece = 'block(1, 1 / 0)'", ["division by zero", "1 / 0"]),
        ("piece = 'block(1, value)'", ["the same at every cell", "block(1, value)"]),
        ("piece = 'same(row)'", ["expected offsets", "same(row)"]),
        ("piece = []", ["a list of shapes", "piece"]),
        ("piece = 'here'\npicks = [1, 2]", ["`picks` cannot stand beside `piece`", "picks = "]),
        ("turns = true", ["`turns` is about `piece`", "turns = true"]),
        ("require = 'covered'", ["give [place] a `piece`", "covered"]),
        ("gain = 'total'", ["none can read it", "total"]),
        ("gain = '0 + connected(placed)'", ["not forbidden or counted", "connected"]),
    ] {
        let error = gridproof::Puzzle::from_toml(&rules("{max}", place))
            .and_then(|puzzle| puzzle.board("1 2")?.solve(&Default::default()));
        let error = error.expect_err(place).to_string();
        assert!(parts.iter().all(|part| error.contains(part)), "{place}\n{error}");
    }
    assert_refuses(&rules("{grid(count(region))}", ""), "1", &["or a `piece`"]);
}

#[test]
fn a_picture_outlines_each_piece() {
    let shown = gridproof(&["solve", "counting-tilings", "--set", "place.turns=false", "--show"], "1 4");
    let text = shown.out + &shown.err;
    let row = text.lines().find(|line| line.starts_with("1 ") && line.len() > 8).unwrap_or_else(|| panic!("{text}"));
    assert_eq!(row.matches(['┃', '│']).count(), 3, "{text}");
}
