//! Every board of the tiniest sizes.

use gridproof_models::board::Face;
use gridproof_models::grid::Size;

use crate::lab::generate::{Dice, Draft, Generator};
use crate::puzzle::Board;

/// No size with more cells than this has few enough boards.
const MOST_CELLS: i64 = 64;

/// The valid boards of as many whole sizes as have at most `budget` together, the fewest cells first.
///
/// Each size is shuffled: in counting order, the nearly empty boards that break nothing would all come first.
/// A long range is stood for by its ends if it is of values, and by its two least numbers if it is of a parameter.
pub(super) fn boards(generator: &Generator, budget: usize, dice: &mut Dice) -> Vec<Board> {
    let (ranges, faces, mut boards) = (&generator.ranges, generator.repertoire.representatives(), Vec::new());
    // Parts, and entries in any order and number, are too many to count out, and random boards start small as well.
    let layout = &generator.puzzle.rules.layout;
    if !layout.parts.is_empty() || !layout.lists.is_empty() && layout.marking.is_none() {
        return boards;
    }
    let sides = || 1..=MOST_CELLS;
    let mut sizes: Vec<Size> = (sides().flat_map(|rows| sides().map(move |cols| (rows, cols))))
        .filter(|(rows, cols)| ranges.rows.contains(rows) && rows * cols <= MOST_CELLS)
        .filter(|(rows, cols)| ranges.cols.as_ref().map_or(rows == cols, |range| range.contains(cols)))
        .filter_map(|(rows, cols)| Size::checked(rows, cols).ok())
        .collect();
    sizes.sort_by_key(|size| size.area());
    for size in sizes {
        let Some(drafts) = drafts(generator, &faces, size, budget.min(1 << 16) * 4) else { break };
        let valid: Vec<Board> =
            drafts.filter_map(|draft| generator.admit(draft.board(&generator.puzzle.rules).ok()?).ok()).collect();
        if boards.len() + valid.len() > budget {
            break;
        }
        boards.extend(dice.sample(valid, budget));
    }
    boards
}

/// Every draft of one size, unless there are more than `most`. Each is a number, whose digits are its choices.
fn drafts(generator: &Generator, faces: &[Face], size: Size, most: usize) -> Option<impl Iterator<Item = Draft>> {
    let params: Vec<Vec<i64>> = (generator.ranges.params.iter().cloned())
        .map(|range| range.map_or(vec![0], |range| range.take(2).collect()))
        .collect();
    let has_walls = generator.puzzle.rules.generate.walls.is_some_and(|share| share > 0.0);
    let inner = |&(at, side): &(usize, usize)| {
        has_walls && if side == 0 { at % size.cols + 1 < size.cols } else { at / size.cols + 1 < size.rows }
    };
    let edges: Vec<(usize, usize)> = (0..size.area()).flat_map(|at| [(at, 0), (at, 1)]).filter(inner).collect();
    let bases = size.cells().map(|_| faces.len()).chain(edges.iter().map(|_| 2)).chain(params.iter().map(Vec::len));
    let count = bases.into_iter().try_fold(1, usize::checked_mul).filter(|&count| count <= most)?;
    Some((0..count).map(move |mut number| {
        let mut digit = |base: usize| {
            let rest = number / base;
            std::mem::replace(&mut number, rest) % base
        };
        let mut draft = Draft::filled(size, Face::BLANK, Vec::new());
        draft.faces.fill_with(|| faces[digit(faces.len())]);
        edges.iter().for_each(|&(at, side)| draft.walls[at][side] = digit(2) == 1);
        draft.params = params.iter().map(|values| values[digit(values.len())]).collect();
        draft
    }))
}
