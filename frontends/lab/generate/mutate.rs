//! Small changes to a draft, which keep it within the ranges.

use gridproof_models::grid::Size;
use gridproof_models::rules::Rules;
use gridproof_models::rules::part::PartForm;

use super::design::edgy;
use super::dice::Dice;
use super::draft::Draft;
use super::entries::{self, Length};
use super::palette::Palette;
use super::ranges::Ranges;
use super::repertoire::Repertoire;
use super::vocabulary::Vocabulary;

/// Makes one change, in which new faces are of these `families`.
pub(super) fn mutate(
    rules: &Rules,
    ranges: &Ranges,
    repertoire: &Repertoire,
    families: &[usize],
    draft: &mut Draft,
    dice: &mut Dice,
) {
    let (layout, size) = (&rules.layout, draft.size);
    let (at, other) = (dice.below(size.area()), dice.below(size.area()));
    match dice.below(12) {
        0 if !draft.params.is_empty() => {
            let param = dice.below(draft.params.len());
            let range = ranges.params[param].as_ref().filter(|_| !layout.is_count(param));
            draft.params[param] = range.map_or(draft.params[param], |range| edgy(range, size, dice));
        }
        1..=4 if rules.generate.walls.is_some_and(|share| share > 0.0) => draft.walls[at][dice.below(2)] ^= true,
        _ if !layout.parts.is_empty() => token(rules, draft, dice),
        _ if !draft.lists.is_empty() && (layout.alphabet.is_none() || dice.one_in(2)) => {
            let list = dice.below(draft.lists.len());
            let (entries, new) = (
                &mut draft.lists[list],
                entries::draw(&layout.lists[list], size, Length::Exactly(1), &ranges.fields[list], dice),
            );
            // One entry more, one fewer, or one for another.
            let place = dice.below(entries.len() + 1);
            entries
                .splice(place..entries.len().min(place + dice.below(2)), new.into_iter().take(dice.pick(&[0, 1, 1])));
        }
        _ if let Some((kind, _)) = layout.marking.filter(|_| layout.alphabet.is_none() || dice.one_in(2)) => {
            draft.faces[at] = repertoire.marked(&draft.faces[at], kind, !draft.faces[at].is(kind));
        }
        5 if draft.lists.is_empty() => grow(ranges, draft, size.position(gridproof_models::grid::Cell::new(at))),
        1 | 6 => draft.faces.swap(at, other),
        2 | 7 => {
            let (face, stride) = (draft.faces[other], dice.pick(&[1, size.cols]));
            draft.faces.iter_mut().skip(at).step_by(stride).take(2 + dice.below(size.cols)).for_each(|own| *own = face);
        }
        3 | 8 | 9 => draft.faces[at] = draft.faces[other],
        _ => {
            let family = dice.pick(families);
            draft.faces[at] =
                if dice.one_in(2) { repertoire.draw(family, dice) } else { repertoire.ends(family)[dice.below(2)] };
        }
    }
}

/// Changes a token of a part: to a plainer one, which takes a clue away, or to any. Rooms are left whole.
fn token(rules: &Rules, draft: &mut Draft, dice: &mut Dice) {
    let place = dice.below(draft.parts.len());
    let (part, tokens) = (&rules.layout.parts[place], &mut draft.parts[place]);
    if tokens.is_empty() || part.form == PartForm::Labels {
        return;
    }
    let (vocabulary, at) = (Vocabulary::of(rules, part, draft.size), dice.below(tokens.len()));
    tokens[at] = match vocabulary.plainer(&tokens[at]).into_iter().next() {
        Some(plainer) if !dice.one_in(3) => plainer,
        _ if part.form.is_lists() => tokens[dice.below(tokens.len())].clone(),
        _ => vocabulary.draw(dice.below(vocabulary.len()), dice),
    };
}

/// Doubles this row and this column, as far as the ranges allow.
fn grow(ranges: &Ranges, draft: &mut Draft, (row, col): (usize, usize)) {
    let (old, new): (Size, _) = (draft.size, ranges.nearest(draft.size.rows as i64 + 1, draft.size.cols as i64 + 1));
    if new.rows < old.rows || new.cols < old.cols {
        return;
    }
    let before =
        |at: usize, doubled: usize, added: usize| if at > doubled { at.saturating_sub(added).max(doubled) } else { at };
    let source = |(r, c)| old.cell(before(r, row, new.rows - old.rows), before(c, col, new.cols - old.cols)).index();
    let sources = new.cells().map(|cell| source(new.position(cell)));
    (draft.faces, draft.walls) = sources.map(|at| (draft.faces[at], draft.walls[at])).unzip();
    draft.size = new;
}
