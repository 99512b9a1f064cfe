//! Rooms: cutting a grid into them, and moving a border.

use std::ops::RangeInclusive;
use std::rc::Rc;

use gridproof_models::cell_set::CellSet;
use gridproof_models::grid::{Cell, Size};

use super::vocabulary::Token;
use crate::lab::generate::Dice;

/// What the hints say of rooms.
pub(super) struct Plan {
    /// How many cells one has.
    pub sizes: Option<RangeInclusive<usize>>,
    /// Whether they are rectangles.
    pub is_boxy: bool,
}

/// How many styles of rooms there are.
pub(super) const STYLES: usize = 5;

/// A label for each cell. Unless the plan gives the sizes of the rooms, the `style` does.
pub(super) fn cut(size: Size, plan: &Plan, style: usize, dice: &mut Dice) -> Vec<Rc<Token>> {
    let usual: [_; STYLES] = [3..=6, 5..=9, size.cols..=size.cols, 2..=4, 2..=2];
    let sizes = plan.sizes.as_ref().unwrap_or(&usual[style % STYLES]);
    let rooms = if plan.is_boxy { boxes(size, sizes, dice) } else { stretches(size, sizes, dice) };
    rooms.into_iter().map(|room| Token::word(room.to_string())).collect()
}

/// Rectangles, seldom long and thin, each laid at the first free cell. Where none of these `sizes` fits, the largest that does.
fn boxes(size: Size, sizes: &RangeInclusive<usize>, dice: &mut Dice) -> Vec<usize> {
    let mut rooms = vec![None; size.area()];
    while let Some(first) = rooms.iter().position(Option::is_none) {
        let (top, left) = size.position(Cell::new(first));
        let free = (left..size.cols).take_while(|&col| rooms[size.cell(top, col).index()].is_none()).count();
        let shapes = (1..=size.rows - top).flat_map(|rows| (1..=free).map(move |cols| Size { rows, cols }));
        let mut shapes = dice.shuffled(shapes.filter(|shape| shape.area() <= *sizes.end()));
        shapes.sort_by_key(|shape| (sizes.start().saturating_sub(shape.area()), shape.rows.abs_diff(shape.cols) > 2));
        for (row, col) in shapes[0].cells().map(|cell| shapes[0].position(cell)) {
            rooms[size.cell(top + row, left + col).index()] = Some(first);
        }
    }
    rooms.into_iter().flatten().collect()
}

/// A random path through every cell: a zigzag, shuffled by backbite moves.
fn tour(size: Size, dice: &mut Dice) -> Vec<Cell> {
    let zigzag = |(row, col)| size.cell(row, if row % 2 == 0 { col } else { size.cols - 1 - col });
    let mut path: Vec<Cell> = size.cells().map(|cell| zigzag(size.position(cell))).collect();
    for _ in 0..(20 * size.area()).min(50_000) {
        if dice.pick(&[true, false]) {
            path.reverse();
        }
        let bitten = dice.sample(size.sides(path[0]).collect(), 1).pop();
        let at = path.iter().position(|&cell| Some(cell) == bitten).unwrap_or(0);
        path[..at].reverse();
    }
    path
}

/// Stretches of one path, so that they can have any sizes, even all the same.
fn stretches(size: Size, sizes: &RangeInclusive<usize>, dice: &mut Dice) -> Vec<usize> {
    let (path, mut rooms) = (tour(size, dice), vec![0; size.area()]);
    let mut rest = &path[..];
    while !rest.is_empty() {
        let most = rest.len().min(*sizes.end());
        let fills = |left: usize| left.div_ceil(*sizes.end()) * sizes.start() <= left;
        let lengths = (*sizes.start()..=most).filter(|length| fills(rest.len() - length)).collect();
        let (room, later) = rest.split_at(dice.sample(lengths, 1).pop().unwrap_or(most));
        room.iter().for_each(|cell| rooms[cell.index()] = rest.len());
        rest = later;
    }
    rooms
}

/// The labels of the neighbouring rooms that `cell` can join, with both rooms still in one piece and as planned.
/// A room of one cell may vanish.
pub(super) fn moves(size: Size, labels: &[Rc<Token>], cell: Cell, plan: &Plan) -> Vec<Rc<Token>> {
    let sizes = plan.sizes.clone().unwrap_or(1..=usize::MAX);
    let room =
        |of: Cell| CellSet::of(size, size.cells().filter(|cell| labels[cell.index()].text == labels[of.index()].text));
    let mut left = room(cell);
    let others: Vec<Cell> = size.sides(cell).filter(|&other| !left.contains(other)).collect();
    left.remove(cell);
    if plan.is_boxy || others.is_empty() || left.components().len() > 1 || (1..*sizes.start()).contains(&left.len()) {
        return Vec::new();
    }
    let mut joined: Vec<Rc<Token>> = others
        .into_iter()
        .filter(|&other| room(other).len() < *sizes.end())
        .map(|other| labels[other.index()].clone())
        .collect();
    joined.sort_by(|a, b| a.text.cmp(&b.text));
    joined.dedup_by(|a, b| a.text == b.text);
    joined
}

/// Numbers the rooms from 1, in reading order.
pub(super) fn renumber(labels: &mut [Rc<Token>]) {
    let mut seen = indexmap::IndexSet::new();
    for label in labels {
        *label = Token::word((seen.insert_full(label.text.clone()).0 + 1).to_string());
    }
}
