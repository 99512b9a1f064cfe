//! Making a draft satisfy `valid`.
//!
//! No amount of retrying gives a large board exactly one start. So where a failing condition names a kind, the number
//! of cells of that kind is set to each number that the condition mentions, and to its neighbours, until it holds.

use gridproof_models::board::{Board, Kind};
use gridproof_models::clock::Clock;
use gridproof_models::error::Result;
use gridproof_models::expr::bind::Binder;
use gridproof_models::expr::{Env, Eval, Expr, Leaf, Op, Viewpoint};
use gridproof_models::layer::Layer;
use gridproof_models::rules::Rules;
use gridproof_models::rules::part::PartForm;

use super::dice::Dice;
use super::draft::Draft;
use super::palette::Palette;
use super::repertoire::Repertoire;
use super::vocabulary::Vocabulary;

/// The most changes made to one draft for each condition.
const TURNS: usize = 6;

fn value(expr: &Expr, board: &Board, clock: &Clock) -> Option<i64> {
    let env = Env::new(board, clock);
    Eval::new(env).int(&Binder(env).expr(expr), &Viewpoint::default()).ok()
}

pub(super) fn holds(condition: &Expr, board: &Board, clock: &Clock) -> bool {
    value(condition, board, clock).is_some_and(|truth| truth != 0)
}

/// What `find` makes of each part of an expression.
fn gather<T>(expr: &Expr, find: impl Fn(&Expr) -> Option<T>) -> Vec<T> {
    let mut found = Vec::new();
    expr.visit(&mut |part| {
        found.extend(find(part));
        true
    });
    found
}

fn kinds(condition: &Expr) -> Vec<Kind> {
    gather(condition, |part| if let Op::Leaf(Leaf::Is(Layer::GRID, kind)) = *part.op { Some(kind) } else { None })
}

/// Whether a condition is about more than the size and the parameters.
pub(super) fn reads_cells(condition: &Expr) -> bool {
    !gather(condition, |part| {
        matches!(*part.op, Op::Over(..) | Op::Each(..) | Op::Connected(..) | Op::Runs(..) | Op::At(..)).then_some(())
    })
    .is_empty()
}

/// The board of the draft, after changes that may have made it valid.
pub(super) fn repair(
    rules: &Rules,
    valid: &[Expr],
    repertoire: &Repertoire,
    mut draft: Draft,
    dice: &mut Dice,
    clock: &Clock,
) -> Result<Board> {
    let mut board = draft.board(rules)?;
    let parts = rules.layout.parts.iter().enumerate().filter(|(_, part)| part.form != PartForm::Labels);
    let parts: Vec<_> = parts.map(|(at, part)| (at, Vocabulary::of(rules, part, draft.size))).collect();
    let part_with = |kind| parts.iter().find(|(_, own)| (0..own.len()).any(|family| own.is(family, kind)));
    let can_paint = |&kind: &Kind| repertoire.can_paint(kind) || part_with(kind).is_some();
    let named: Vec<Kind> = valid.iter().flat_map(kinds).collect();
    for _ in 0..TURNS * valid.len() {
        let Some(condition) = valid.iter().find(|condition| !holds(condition, &board, clock)) else { break };
        let own: Vec<Kind> = kinds(condition).into_iter().filter(can_paint).collect();
        if own.is_empty() {
            break;
        }
        let kind = dice.pick(&own);
        let is_goal = |part: &Expr| part.reads.is_constant() && part != condition && !kinds(part).contains(&kind);
        let mut goals = gather(condition, |part| is_goal(part).then(|| value(part, &board, clock)).flatten());
        goals.push(1);
        let goal = dice.pick(&goals).saturating_add(dice.pick(&[0, 0, 0, 0, 1, -1]));
        let goal = goal.clamp(0, i32::MAX.into()) as usize;
        match part_with(kind) {
            Some((part, vocabulary)) => recount(vocabulary, &mut draft.parts[*part], kind, goal, &named, dice),
            None => recount(repertoire, &mut draft.faces, kind, goal, &named, dice),
        }
        board = draft.board(rules)?;
    }
    Ok(board)
}

/// Makes `goal` of the items of `kind`, and leaves the other `named` kinds alone as far as it can.
fn recount<P: Palette>(palette: &P, items: &mut [P::Item], kind: Kind, goal: usize, named: &[Kind], dice: &mut Dice) {
    let (holders, others): (Vec<usize>, Vec<usize>) = (0..items.len()).partition(|&at| palette.shows(&items[at], kind));
    let (wanted, count) = (goal > holders.len(), goal.abs_diff(holders.len()));
    let is_free = |&at: &usize| named.iter().all(|&kind| !palette.shows(&items[at], kind));
    let cells = if wanted { preferring(others, count, is_free) } else { holders };
    let families = (0..palette.len()).filter(|&family| palette.is(family, kind) == wanted).collect();
    let families = preferring(families, 1, |&family| named.iter().all(|&kind| !palette.is(family, kind)));
    let is_token = (0..palette.len()).any(|family| palette.is(family, kind));
    for at in dice.sample(cells, count) {
        items[at] = match is_token {
            true if families.is_empty() => return,
            true => palette.draw(dice.pick(&families), dice),
            false => palette.marked(&items[at], kind, wanted),
        };
    }
}

/// The items that are preferred if there are `enough` of them, and else all.
fn preferring(items: Vec<usize>, enough: usize, is_preferred: impl Fn(&usize) -> bool) -> Vec<usize> {
    let preferred: Vec<usize> = items.iter().copied().filter(is_preferred).collect();
    if preferred.len() >= enough { preferred } else { items }
}
