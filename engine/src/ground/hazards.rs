//! Placements at which an expression has no value, such as those where `value % pick` meets an empty cell.
//!
//! A *hazard* is the condition for that. A rule is lifted where one of its hazards holds, so that having no value
//! never passes for being false. If the model then admits any hazard, the rules are in error.

use gridproof_models::expr::Cause;
use gridproof_models::generic::Literal;

use super::formula::{Formula, Term};
use super::grounder::Grounder;
use super::model::Meaning;
use crate::context::Stop;

impl Grounder<'_> {
    pub(super) fn hazard(&mut self, when: Formula) {
        self.hazards.extend((when != Formula::Known(false)).then_some(when));
    }

    /// The number that has these cases. Those with no value are hazards.
    pub(super) fn defined(&mut self, cases: impl Iterator<Item = (Option<i64>, Formula)>) -> Term {
        let cases = Vec::from_iter(cases);
        let stand_in = cases.iter().find_map(|case| case.0).unwrap_or(0);
        cases.iter().filter(|case| case.0.is_none()).for_each(|case| self.hazard(case.1.clone()));
        Term::of_cases(cases.into_iter().map(|(value, when)| (value.unwrap_or(stand_in), when)).collect())
    }

    /// Lowers both branches of an `if`.
    pub(super) fn branches<B, T: Default>(
        &mut self,
        condition: &Formula,
        [then, otherwise]: [B; 2],
        lower: impl Fn(&mut Self, B) -> Result<T, Stop>,
    ) -> Result<(T, T), Stop> {
        let then = self.under(condition, true, |this| lower(this, then))?;
        Ok((then, self.under(condition, false, |this| lower(this, otherwise))?))
    }

    /// Lowers a part that is evaluated only where `guard` is `wanted`. If it never has a value, the default stands in.
    pub(super) fn under<T: Default>(
        &mut self,
        guard: &Formula,
        wanted: bool,
        lower: impl FnOnce(&mut Self) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        if let Formula::Known(holds) = *guard {
            return if holds == wanted { lower(self) } else { Ok(T::default()) };
        }
        let before = self.hazards.len();
        let part = match lower(self) {
            // An overflow may be that of a range, which no placement need reach.
            Err(Stop::Fault(fault)) if !matches!(fault.cause(), Cause::Unanswered(_) | Cause::Overflow) => {
                self.hazard(Formula::Known(true));
                T::default()
            }
            part => part?,
        };
        for when in &mut self.hazards[before..] {
            *when = Formula::all([if wanted { guard.clone() } else { !guard.clone() }, std::mem::take(when)]);
        }
        Ok(part)
    }

    /// A literal that can hold only where what was just lowered has no value, if there may be such a placement.
    pub(super) fn alarm(&mut self) -> Option<Literal> {
        let hazards = Some(std::mem::take(&mut self.hazards)).filter(|hazards| !hazards.is_empty())?;
        let hazard = Formula::any(hazards);
        let alarm = self.model.variable(Meaning::Formula(hazard.clone()));
        self.define(hazard, !alarm);
        self.alarms.push(alarm);
        Some(alarm)
    }
}
