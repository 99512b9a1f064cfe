//! Boards that are hard on purpose, for rules of which nothing is known.
//!
//! A design has a shape, which parts the cells into floor and rock; an ink for each; and a few rare faces, such as a
//! start or keys. Which face is floor is a guess, and a wrong one makes a board like any other.

use std::ops::RangeInclusive;

use gridproof_models::board::Face;
use gridproof_models::grid::{Offset, Size};
use gridproof_models::rules::Rules;

use super::carve::{Dig, carve};
use super::dice::{CERTAIN, Dice};
use super::draft::Draft;
use super::repertoire::{Repertoire, plainest};

/// Shares of rock, in percent. Searches are hardest near where the floor falls apart, and counts where there is none.
const ROCK: [u64; 16] = [0, 0, 1, 3, 10, 20, 25, 30, 35, 40, 50, 60, 65, 70, 80, 90];

/// Which faces of a family are drawn.
#[derive(Clone, Copy)]
enum Ink {
    Any,
    Least,
    Most,
    /// One of the three least, which makes ties.
    Low,
    /// Any from the top tenth.
    High,
    /// The greater, the further along the floor.
    Rising,
    Falling,
}

/// The inks of floor and rock.
const INKS: [(Ink, Ink); 14] = {
    use Ink::*;
    [
        (Any, Any),
        (Least, Most),
        (Least, Most),
        (Low, High),
        (Low, High),
        (Least, Any),
        (Most, Least),
        (Most, Most),
        (High, High),
        (High, Low),
        (Low, Low),
        (Rising, Most),
        (Rising, Least),
        (Falling, Any),
    ]
};

/// A number of `range` that is likely to be at an edge of it, or to matter on a board of `size`.
pub(super) fn edgy(range: &RangeInclusive<i64>, size: Size, dice: &mut Dice) -> i64 {
    let (low, high, side) = (*range.start(), *range.end(), size.rows.max(size.cols) as i64);
    match dice.below(10) {
        0 => low,
        1 => high,
        2 => dice.within(range),
        3..=5 => dice.within(&(plainest(range)..=plainest(range).saturating_add(side).min(high))),
        6 => (dice.pick(&[size.rows, size.cols]) as i64 - dice.pick(&[0, 1])).clamp(low, high),
        _ => dice.spread(range),
    }
}

/// Paints the cells of `draft` anew, with faces of these `families`. Padding and marks stay. The `look` is rolled
/// as often on any size, and the `dice` for each cell.
pub(super) fn paint(
    rules: &Rules,
    repertoire: &Repertoire,
    families: &[usize],
    draft: &mut Draft,
    look: &mut Dice,
    dice: &mut Dice,
) {
    let (size, mut rare) = (draft.size, families.to_vec());
    let mut take = |dice: &mut Dice| {
        (!rare.is_empty()).then(|| rare.remove(if dice.one_in(4) { dice.below(rare.len()) } else { 0 }))
    };
    let Some(floor) = take(look) else { return };
    let (rock, inks, depths) = (take(look).unwrap_or(floor), look.pick(&INKS), shape(size, look, dice));
    let deepest = depths.iter().flatten().max().map_or(1, |&depth| depth.max(1)) as u64;
    let mut faces: Vec<Face> = Vec::from_iter(depths.iter().map(|depth| {
        let (family, ink) = if depth.is_some() { (floor, inks.0) } else { (rock, inks.1) };
        let top = repertoire.top(family);
        let risen = depth.unwrap_or(0) as u64 * top.min(deepest) / deepest;
        let mut upto = |most: u64| dice.within(&(0..=most.min(i64::MAX as u64) as i64)) as u64;
        let rank = match ink {
            Ink::Any => upto(top),
            Ink::Least => 0,
            Ink::Most => top,
            Ink::Low => upto(top.min(2)),
            Ink::High => top - upto(top / 10),
            Ink::Rising => risen,
            Ink::Falling => top - risen,
        };
        repertoire.ranked(family, rank)
    }));
    scatter(repertoire, &rare, size, &depths, &mut faces, look, dice);
    let mark = rules.layout.marking.map(|marking| marking.0);
    for (old, new) in draft.faces.iter_mut().zip(faces).filter(|(old, _)| !rules.layout.is_padding(**old)) {
        *old = mark.filter(|&kind| old.is(kind)).map_or(new, |kind| new.with(kind));
    }
    if rules.generate.walls.is_some_and(|share| share > 0.0) && dice.one_in(3) {
        for (cell, walls) in size.cells().zip(&mut draft.walls) {
            let parts = |side| {
                size.step(cell, side)
                    .is_some_and(|other| depths[other.index()].is_some() != depths[cell.index()].is_some())
            };
            *walls = [Offset::RIGHT, Offset::DOWN].map(parts);
        }
    }
}

/// For each cell of the floor, how far along it is.
fn shape(size: Size, look: &mut Dice, dice: &mut Dice) -> Vec<Option<usize>> {
    let (rock, is_framed) = (look.pick(&ROCK) * CERTAIN / 100, look.one_in(8) && size.rows.min(size.cols) >= 3);
    let inner = if is_framed { Size { rows: size.rows - 2, cols: size.cols - 2 } } else { size };
    let far = |at: usize| at / inner.cols + at % inner.cols;
    let mut depths: Vec<Option<usize>> = match look.below(16) {
        0 => (0..inner.area()).map(|at| (far(at) % 2 == 0).then_some(far(at))).collect(),
        1..=8 => (0..inner.area()).map(|at| (!dice.happens(rock)).then_some(far(at))).collect(),
        _ => carve(inner, look.pick(&[Dig::Maze, Dig::Maze, Dig::Halls, Dig::Snake, Dig::Comb, Dig::Spiral]), dice),
    };
    // Holes in the rock make loops and short cuts, and leave a corridor as a planted route.
    let holes = look.pick(&[0, 0, 0, 0, 2, 10, 40]) * CERTAIN / 100;
    depths
        .iter_mut()
        .enumerate()
        .filter(|_| dice.happens(holes))
        .for_each(|(at, depth)| *depth = depth.or(Some(far(at))));
    if !look.one_in(4) {
        [0, inner.area() - 1].into_iter().for_each(|at| depths[at] = depths[at].or(Some(far(at))));
    }
    if look.one_in(3) {
        depths.reverse();
    }
    if look.one_in(8) {
        depths.chunks_mut(inner.cols).for_each(<[_]>::reverse);
    }
    let rim = usize::from(is_framed);
    let within = |(row, col): (usize, usize)| {
        (row.checked_sub(rim)? < inner.rows && col.checked_sub(rim)? < inner.cols)
            .then(|| depths[(row - rim) * inner.cols + col - rim])?
    };
    size.cells().map(|cell| within(size.position(cell))).collect()
}

/// Puts faces of the `rare` families on the floor: the first few of each once, or else many.
fn scatter(
    repertoire: &Repertoire,
    rare: &[usize],
    size: Size,
    depths: &[Option<usize>],
    faces: &mut [Face],
    look: &mut Dice,
    dice: &mut Dice,
) {
    if rare.is_empty() || look.one_in(8) {
        return;
    }
    let mut floor: Vec<usize> = dice.shuffled((0..faces.len()).filter(|&at| depths[at].is_some()));
    let (count, each) = (look.pick(&[1, 1, 2, 2, 3, 4, 6]), look.pick(&[1, 1, 1, 1, 2, 1 + floor.len() / 16]));
    let mut wanted = Vec::new();
    for &family in rare {
        let ranks = 0..=repertoire.top(family).min(count - 1);
        let copies = if each > 1 && dice.one_in(2) { dice.below(each + 1) } else { 1 };
        wanted.extend(ranks.flat_map(|rank| std::iter::repeat_n(repertoire.ranked(family, rank), copies)));
    }
    // The first two places are as far apart as the floor goes, or side by side, or anywhere.
    let ends = match (look.below(4), floor.first()) {
        (0 | 1, _) => [floor.iter().min_by_key(|&&at| depths[at]), floor.iter().max_by_key(|&&at| depths[at])]
            .map(Option::<&_>::copied),
        (2, Some(&first)) => {
            [Some(first), floor.iter().copied().find(|&at| at.abs_diff(first) == 1 || at.abs_diff(first) == size.cols)]
        }
        _ => [None; 2],
    };
    floor.sort_by_key(|&at| !ends.contains(&Some(at)));
    floor.into_iter().zip(wanted).for_each(|(at, face)| faces[at] = face);
}
