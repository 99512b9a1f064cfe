//! The rooms that are drawn where `[draw]` has no word on them.

use gridproof_models::cell_set::CellSet;
use gridproof_models::expr::{Expr, Leaf, Op, Set, Shape, Span};
use gridproof_models::grid::Cell;
use gridproof_models::play::Game;
use gridproof_models::rules::Verb;
use gridproof_models::rules::drawing::{Drawing, Mark, Motif};
use gridproof_models::rules::part::PartForm;

/// The boxes of the rules, and then each part of labels. The first get thick borders, and the rest dashed ones.
pub(super) fn usual(game: &Game) -> Vec<Drawing> {
    let labels = game.rules.layout.parts.iter().filter(|part| part.form == PartForm::Labels);
    let labels = labels.map(|part| Motif::Changes(Expr::leaf(Leaf::Value(part.layer), Span::default())));
    let marks = std::iter::once(Mark::Rooms).chain(std::iter::repeat(Mark::Cages));
    let motifs = boxes(game).map(Motif::Outside).into_iter().chain(labels);
    marks.zip(motifs).map(|(mark, motif)| Drawing { mark, motif }).collect()
}

/// A `same(…)` in a placement's rules whose groups are connected patches, and neither just the lines nor labels.
fn boxes(game: &Game) -> Option<Set> {
    let (Verb::Place(place), size) = (&game.verb, game.board.size()) else { return None };
    let mut sets: Vec<&Set> = place.conflict.parts();
    for requirement in &place.require {
        requirement.visit(&mut |expr| {
            sets.extend(if let Op::Over(_, set, _) = &*expr.op { Some(set) } else { None });
            true
        });
    }
    let is_line = |cells: &[Cell]| size.offset(cells[0], cells[cells.len() - 1]).straight().is_some();
    let is_patch = |cells: &[Cell]| CellSet::of(size, cells.iter().copied()).components().len() == 1;
    let is_labelled = |cells: &[Cell]| {
        let mut labels = game.rules.layout.parts.iter().filter(|part| part.form == PartForm::Labels);
        labels.any(|part| {
            let label = |cell: &Cell| game.board.face_at(part.layer.id, (*cell).into()).value();
            cells.iter().all(|cell| label(cell) == label(&cells[0]))
        })
    };
    let is_boxes = |set: &&Set| match &*set.shape {
        Shape::Group(groups) => {
            let all = |test: &dyn Fn(&[Cell]) -> bool| groups.members.iter().all(test);
            groups.members.len() < 2000 && !all(&is_line) && !all(&is_labelled) && all(&is_patch)
        }
        _ => false,
    };
    sets.into_iter().find(is_boxes).cloned()
}
