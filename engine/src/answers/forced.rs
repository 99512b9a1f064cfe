//! What every solution prints alike: the backbone of the answer.
//!
//! One solver is asked again and again for a solution that changes some cell which none has changed yet. Each that it
//! finds opens at least one cell, and once there is none the rest are forced.

use gridproof_models::board::Board;
use gridproof_models::error::{Error, ErrorKind, Result};
use gridproof_models::generic::{Constraint, Literal};
use gridproof_models::play::{Part, Printer, Spot};
use gridproof_models::rules::Rules;

use super::first::{First, Shown, any_change, changes};
use crate::context::Stop;
use crate::encode;
use crate::options::Options;
use crate::search::sat::Sat;
use crate::solve::Report;

/// What the solutions of a board have in common.
#[derive(Clone, Debug)]
pub struct Forced {
    /// The answer, with `?` in each cell that two solutions print differently.
    pub text: String,
    /// How many cells those are; `None` if the answer shows no placement, or is `otherwise`.
    pub open: Option<usize>,
    /// The first solution.
    pub first: Report,
}

/// Finds the cells of the answer that are the same in every solution. A limit that is reached is an error.
pub fn forced(rules: &Rules, board: &Board, options: &Options) -> Result<Forced> {
    let first = First::of(rules, board, options)?;
    let printer = Printer::new(&first.game);
    let found = first.shown(&printer).and_then(|shown| shown.as_ref().map(in_common).transpose());
    let (text, open) = found.map_err(|stop| stop.into_error(&first.game))?.unzip();
    Ok(Forced { text: text.unwrap_or(first.text), open, first: first.report })
}

fn in_common(shown: &Shown) -> Result<(String, usize), Stop> {
    let Some(spots) = shown.outline.spots() else {
        let error = Error::unsupported("the answer prints a list, which has no cell to put a `?` in");
        return Err(error.help("print a grid, as with --set 'answer={grid(pick)}'").into());
    };
    let texts = shown.texts(&spots, shown.placement)?;
    let is_open = open(shown, &spots, &texts)?;
    let mut cells = texts.iter().zip(&is_open).map(|(text, &is_open)| if is_open { "?" } else { text.as_str() });
    let parts = shown.outline.parts.iter().filter_map(|part| match part {
        Part::Text(text) => Some(text.as_str()),
        Part::Spot(_) | Part::List => cells.next(),
    });
    Ok((parts.collect(), is_open.iter().filter(|&&is_open| is_open).count()))
}

/// For each spot, whether some solution prints other than its text there.
fn open(shown: &Shown, spots: &[Spot], texts: &[String]) -> Result<Vec<bool>, Stop> {
    let (changes, mut grounder) = (changes(spots, texts), shown.rivals()?);
    let each = spots.chunks(1).zip(changes.chunks(1)).map(|(spot, change)| any_change(&mut grounder, spot, change));
    let each = each.collect::<Result<Vec<_>, _>>()?;

    // Each spot gets a switch, which makes it change when it is on.
    let mut linear = encode::linear::of(&grounder.model);
    let switches: Vec<Literal> = each.iter().map(|_| linear.variable(0)).collect();
    let switched = |(change, switch): (Constraint, &Literal)| Constraint { unless: vec![!*switch], ..change };
    linear.constraints.extend(each.into_iter().zip(&switches).map(switched));

    let (mut sat, mut is_open) = (Sat::new(&linear, shown.context.budget)?, vec![false; spots.len()]);
    loop {
        sat.add(&Constraint::clause(switches.iter().zip(&is_open).filter(|own| !own.1).map(|own| *own.0)));
        let Some(values) = sat.solve(&[])? else { return Ok(is_open) };
        let placement = grounder.model.decisions.placement(&values);
        shown.judge(&placement)?;
        let others = shown.texts(spots, &placement)?;
        let opened: Vec<usize> = (0..spots.len()).filter(|&at| !is_open[at] && others[at] != texts[at]).collect();
        if opened.is_empty() {
            return Err(Error::new(ErrorKind::Rejected, "a solution that was to change the answer does not").into());
        }
        opened.into_iter().for_each(|at| is_open[at] = true);
    }
}
