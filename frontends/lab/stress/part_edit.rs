//! The ways to make the parts of a board simpler.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use gridproof_models::grid::Size;
use gridproof_models::rules::Rules;
use gridproof_models::rules::part::PartForm;

use crate::lab::generate::{Draft, Vocabulary};
use crate::rooms;

#[derive(Clone, Debug)]
pub(super) enum PartEdit {
    /// Leaves out an optional part.
    Omit,
    /// Gives each of these places the plainest token that is plainer than its own.
    Clear(Range<usize>),
    Token(usize, String),
    /// Gives the room at the first place the label of the one at the second.
    Merge(usize, usize),
}

/// The edits to try on one part, the boldest first. `pieces` are the stretches of its tokens to try them on.
pub(super) fn edits(
    rules: &Rules,
    draft: &Draft,
    part: usize,
    pieces: impl Iterator<Item = Range<usize>>,
) -> Vec<PartEdit> {
    let (own, tokens, size) = (&rules.layout.parts[part], &draft.parts[part], draft.size);
    let (vocabulary, mut edits) =
        (Vocabulary::of(rules, own, size), Vec::from_iter(own.is_optional.then_some(PartEdit::Omit)));
    if own.form == PartForm::Labels {
        let pairs = size.cells().flat_map(|cell| size.sides(cell).map(move |side| (cell.index(), side.index())));
        let mut tried = BTreeSet::new();
        let pairs = pairs.filter(|&(a, b)| a > b && tokens[a] != tokens[b] && tried.insert((&tokens[a], &tokens[b])));
        // A merged room might be larger than `[generate]` allows.
        let most = if vocabulary.hint(&own.name).is_some() { 0 } else { pieces.count() };
        edits.extend(pairs.take(most).map(|(a, b)| PartEdit::Merge(a, b)));
        return edits;
    }
    for places in pieces {
        match &tokens[places.clone()] {
            [token] => edits.extend(vocabulary.plainer(token).into_iter().map(|to| PartEdit::Token(places.start, to))),
            some if some.iter().any(|token| !vocabulary.plainer(token).is_empty()) => {
                edits.push(PartEdit::Clear(places))
            }
            _ => {}
        }
    }
    edits
}

impl PartEdit {
    pub fn apply(&self, vocabulary: &Vocabulary, tokens: &mut Vec<String>) {
        match self {
            Self::Omit => tokens.clear(),
            Self::Clear(places) => {
                let mut known = HashMap::new();
                for token in &mut tokens[places.clone()] {
                    let plainest =
                        |token: &String| vocabulary.plainer(token).into_iter().next().unwrap_or(token.clone());
                    *token = known.entry(token.clone()).or_insert_with_key(plainest).clone();
                }
            }
            Self::Token(at, token) => tokens[*at] = token.clone(),
            Self::Merge(from, to) => {
                let (from, to) = (tokens[*from].clone(), tokens[*to].clone());
                tokens.iter_mut().filter(|label| **label == from).for_each(|label| *label = to.clone());
            }
        }
    }
}

/// The tokens of a part on a board that loses these rows and columns, and so goes from one size to the other.
///
/// `None` if that cuts a room in two, as the solver may count on rooms being whole.
pub(super) fn cut(
    form: PartForm,
    tokens: &[String],
    lost: [&Range<usize>; 2],
    sizes: [Size; 2],
) -> Option<Vec<String>> {
    let [old, new] = sizes.map(|size| form.extent(size));
    let lost = [(lost[0], old.rows, new.rows), (lost[1], old.cols, new.cols)];
    let [rows, cols] = lost.map(|(lost, old, new)| lost.start.min(new)..lost.start.min(new) + old - new);
    let is_kept = |at: &usize| !rows.contains(&(at / old.cols)) && !cols.contains(&(at % old.cols));
    let kept: Vec<String> = (0..tokens.len()).filter(is_kept).map(|at| tokens[at].clone()).collect();
    let is_whole = |size, labels| rooms::labelled(size, labels).is_ok();
    let is_torn = form == PartForm::Labels && !kept.is_empty() && !is_whole(new, &kept) && is_whole(old, tokens);
    (!is_torn).then_some(kept)
}
