//! What every solution prints alike: the backbone of the answer.
//!
//! One solver is asked again and again for a solution that changes some cell which none has changed yet. Each that it
//! finds opens at least one cell, and once there is none the rest are forced.

use gridproof_models::board::Board;
use gridproof_models::error::{Error, ErrorKind, Result};
use gridproof_models::expr::Cause;
use gridproof_models::generic::{Constraint, Literal};
use gridproof_models::grid::Cell;
use gridproof_models::layer::Placement;
use gridproof_models::play::{Printer, Spot};
use gridproof_models::referee::Rest;
use gridproof_models::rules::Rules;

use super::first::{Closing, First, Shown, changes};
use crate::context::Stop;
use crate::encode;
use crate::options::Options;
use crate::prove::claims::any_change;
use crate::search::sat::Sat;
use crate::solve::Report;

/// What the solutions of a board have in common.
#[derive(Clone, Debug)]
pub struct Forced {
    /// The answer, with `?` in each cell that two solutions print differently.
    pub text: String,
    /// The cell of each `?`; `None` if the answer shows no placement, or is `otherwise`.
    pub open: Option<Vec<Cell>>,
    /// The first solution.
    pub first: Report,
    /// Solutions that differ in each open cell, and the proof that none differs in another.
    pub closing: Option<Closing>,
}

/// Finds the cells of the answer that are the same in every solution. A limit that is reached is an error.
pub fn forced(rules: &Rules, board: &Board, options: &Options) -> Result<Forced> {
    let (mut first, mut others) = (First::of(rules, board, options)?, Vec::new());
    let printer = Printer::new(&first.game);
    let common = |shown: Shown| Ok((shown.finding.ask, in_common(&shown, &mut others)?));
    let found = first.shown(&printer).and_then(|shown| shown.map(common).transpose());
    let refusal = |stop| match stop {
        Stop::Fault(fault) if matches!(fault.cause(), Cause::Unanswered(_)) => {
            Error::unsupported("the answer's grid holds a query that only some solutions ask")
        }
        stop => stop.into_error(&first.game),
    };
    let (ask, common) = found.map_err(refusal)?.unzip();
    let (closing, (text, open)) = (ask.map(|ask| first.close(ask, others, Rest::Agrees)).transpose()?, common.unzip());
    Ok(Forced { text: text.unwrap_or(first.text), open, first: first.report, closing })
}

fn in_common(shown: &Shown, others: &mut Vec<Placement>) -> Result<(String, Vec<Cell>), Stop> {
    let Some(spots) = shown.outline.spots() else {
        let error = Error::unsupported("the answer prints a list, which has no cell to put a `?` in");
        return Err(error.help("print a grid, as with --set 'answer={grid(pick)}'").into());
    };
    let texts = shown.texts(&spots, shown.placement)?;
    let is_open = open(shown, &spots, &texts, others)?;
    let cells = spots.iter().zip(&is_open).filter(|own| *own.1).map(|own| own.0.cell).collect();
    Ok((shown.outline.hiding(&texts, &is_open), cells))
}

/// For each spot, whether some solution prints other than its text there. Those that do are added to `found`.
fn open(shown: &Shown, spots: &[Spot], texts: &[String], found: &mut Vec<Placement>) -> Result<Vec<bool>, Stop> {
    let (changes, mut grounder) = (changes(spots, texts), shown.rivals()?);
    let each = changes.chunks(1).map(|change| any_change(&mut grounder, change));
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
        found.push(placement);
    }
}
