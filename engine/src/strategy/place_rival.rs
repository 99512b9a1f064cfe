//! A second placement that is as good as the first.

use gridproof_models::expr::Viewpoint;
use gridproof_models::grid::Cell;
use gridproof_models::outcome::{Certificate, Cover, Finding, Placement};
use gridproof_models::rules::Place;

use crate::context::{Context, Stop};
use crate::encode;
use crate::ground::grounder::Grounder;
use crate::ground::model::{Constraint, ConstraintModel};
use crate::options::Backend;
use crate::prove::{Lead, Sought, claims};
use crate::search::alarms;
use crate::search::sat::Sat;

/// Looks for a second placement that the query of `finding` ends with.
pub(crate) fn rival(context: Context, place: &Place, finding: &Finding, first: &Placement) -> Result<Sought, Stop> {
    let budget = &context.budget.with(Backend::Auto);
    let grounder = rivals(Context { budget, ..context }, place, finding, first)?;
    let (model, origins) = (encode::linear::of(&grounder.model), encode::linear::origins(&grounder.model));
    let mut sat = Sat::proving(&model, grounder.is_provable().then_some(&origins), budget)?;
    let second = sat.solve(&[])?.map(|values| grounder.model.decisions.solution(&values));
    Ok(Sought { second, lead: Lead::of(Some(sat), None), glossary: grounder.into_glossary().into() })
}

/// The model of all such placements.
pub(crate) fn rivals<'a>(
    context: Context<'a>,
    place: &Place,
    finding: &Finding,
    first: &Placement,
) -> Result<Grounder<'a>, Stop> {
    let (query, eval) = (&context.game.queries[finding.ask.query], context.eval());
    let mut grounder = alarms::ground(context, place)?;
    let gain = query.plain_gain().filter(|_| !query.breaks_ties);
    if let (Some(Certificate::Cover(cover)), Some((sense, gain))) = (&finding.certificate, gain)
        && grounder.takes_shortcut()
    {
        let mut gains = vec![0; context.game.board.size().area()];
        for cell in grounder.model.decisions.pieces().sites.iter().map(|site| site.cell) {
            gains[cell.index()] = i128::from(sense.sign()) * i128::from(eval.int(gain, &Viewpoint::at(cell))?);
        }
        meeting(&grounder.model, cover, gains).into_iter().for_each(|clause| grounder.add(clause));
    } else {
        claims::pass(&mut grounder, finding.ask, query.demands(), Some(first), false)?;
    }
    claims::avoid(&mut grounder, [first], !query.counts_in_full());
    Ok(grounder)
}

/// Clauses that make a placement meet the bound of `cover`, without a sum, which SAT is poor at: it has a piece in
/// every clique and in every cell whose gain is not covered, and none in a cell that is covered more than enough.
fn meeting(model: &ConstraintModel, cover: &Cover, mut uncovered: Vec<i128>) -> Vec<Constraint> {
    let (placed, mut clauses) = (|&cell: &Cell| model.decisions.pieces().placed(cell), Vec::new());
    for (index, clique) in cover.cliques.iter().enumerate() {
        clique.iter().for_each(|cell| uncovered[cell.index()] -= i128::from(cover.multiplier(index)));
        clauses.push(Constraint::clause(clique.iter().filter_map(placed)));
    }
    cover.barred.iter().for_each(|(cell, _)| uncovered[cell.index()] = 0);
    for cell in model.decisions.pieces().sites.iter().map(|site| &site.cell).filter(|cell| uncovered[cell.index()] != 0)
    {
        let is_wanted = uncovered[cell.index()] > 0;
        clauses.push(Constraint::clause(placed(cell).map(|placed| if is_wanted { placed } else { !placed })));
    }
    clauses
}
