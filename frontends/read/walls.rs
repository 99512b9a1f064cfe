//! Walls, written as `wall right L2:L11`.

use gridproof_models::board::Board;
use gridproof_models::error::{Error, Result, quoted};
use gridproof_models::grid::{Area, Offset};

use super::tokens::plainly;

const SIDES: [(&str, Offset); 6] = [
    ("right", Offset::RIGHT),
    ("below", Offset::DOWN),
    ("left", Offset::LEFT),
    ("above", Offset::UP),
    ("down", Offset::DOWN),
    ("up", Offset::UP),
];

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| c.is_whitespace() || matches!(c, ',' | ';' | '"')).filter(|word| !word.is_empty())
}

/// Whether a line of a board is about a wall.
pub(super) fn is_wall(line: &str) -> bool {
    let mut words = words(line);
    words.next().is_some_and(|word| word.eq_ignore_ascii_case("wall")) && words.next().is_some()
}

/// Whether a line is about a wall, or may be one with a slip in it: a few words that end in a cell's name.
pub(super) fn resembles(line: &str) -> bool {
    let words: Vec<&str> = words(line).take(6).collect();
    is_wall(line) || (2..6).contains(&words.len()) && plainly(words[words.len() - 1]).parse::<Area>().is_ok()
}

/// Adds the walls of one line. The word `wall` may be left out.
pub(super) fn add(board: &mut Board, line: &str) -> Result<()> {
    let mut words = words(line).skip_while(|word| word.eq_ignore_ascii_case("wall")).peekable();
    let (Some(name), Some(_)) = (words.next(), words.peek()) else {
        return Err(Error::input(format!(
            "{} is no wall; expected a side and cells, as in `wall right L2:L11`",
            quoted(line.trim())
        )));
    };
    let Some(&(_, side)) = SIDES.iter().find(|side| side.0.eq_ignore_ascii_case(name)) else {
        return Err(
            Error::input(format!("{} is not a side", quoted(name))).suggest(name, SIDES[..4].iter().map(|side| side.0))
        );
    };
    for word in words {
        let area: Area = word.parse().or_else(|_| plainly(word).parse())?;
        if board.cell_at(area.first).and(board.cell_at(area.last)).is_none() {
            return Err(Error::input(format!("the wall at {area} is off the board, which is {}", board.area())));
        }
        for address in area.addresses() {
            board.cell_at(address).into_iter().for_each(|cell| board.add_wall(cell, side));
        }
    }
    Ok(())
}
