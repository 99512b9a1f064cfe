//! Whether some truths can hold together: by evaluating them on the partial board that they spell out, and then by
//! cases.
//!
//! Where some truths hold, each may be simplified by the others, and any may be forgotten. Where they hold, they also
//! hold with one of the numbers of any site. So if every case ends in a plain falsehood, no placement has them all.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::circuit::{Circuit, Form, Linear, Parts, TOO_LONG};
use super::terms::{FALSE, TRUE, Term};
use crate::referee::ruling::Ruling;

/// The most work that goes into the cases of one step.
const LONGEST: usize = 60_000_000;

/// What cases can be taken on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Open {
    Site(usize),
    /// A truth about a flood or a line, which is taken to be free of the sites.
    Opaque(Term),
}

impl Circuit<'_> {
    /// Whether no placement has all of `truths`. If it says no and they read no flood or line, there is one that has.
    /// Cases are taken on what totals are made of only if it `spells` them out.
    pub fn excludes(&mut self, truths: impl IntoIterator<Item = Term>, spells: bool) -> Ruling<bool> {
        let kept = (self.gates.len(), self.sums.len());
        let excluded = match self.settle(truths) {
            None => Ok(true),
            Some(truths) if self.break_a_flood(&truths) || self.break_a_line(&truths) => Ok(true),
            Some(truths) if spells => {
                let spelled = truths.iter().map(|&truth| self.spelled_out(truth)).collect::<Ruling<Parts>>();
                spelled.and_then(|spelled| self.settle(spelled).map_or(Ok(true), |truths| self.by_cases(truths)))
            }
            Some(truths) => self.by_cases(truths),
        };
        self.gates.truncate(kept.0);
        self.reduced.truncate(kept.0);
        self.sums.truncate(kept.1);
        self.tire().and(excluded)
    }

    /// Goes through all cases abreast, so that those which leave the same are one.
    fn by_cases(&mut self, truths: Parts) -> Ruling<bool> {
        let (mut states, until) = (vec![self.unsettled(truths)], self.allowance.saturating_sub(LONGEST));
        while let Some(first) = states.first() {
            let cases = match self.busiest(first) {
                None => return Ok(false),
                Some(Open::Opaque(truth)) => vec![truth, !truth],
                Some(Open::Site(site)) => self.domains[site].clone().iter().map(|&it| self.mark(site, it)).collect(),
            };
            let (mut seen, mut next) = (FxHashSet::default(), Vec::new());
            for (state, &case) in states.iter().flat_map(|state| cases.iter().map(move |case| (state, case))) {
                let left = self.settle(state.iter().copied().chain([case])).map(|left| self.unsettled(left));
                next.extend(left.filter(|left| seen.insert(left.clone())));
                self.tire()?;
                (self.allowance > until).then_some(()).ok_or(TOO_LONG)?;
            }
            states = next;
        }
        Ok(true)
    }

    /// The truths that still say something once they have been put into the others.
    fn unsettled(&self, mut truths: Parts) -> Parts {
        truths.retain(|truth| match *self.form(*truth) {
            Form::Mark(site, _) => !truth.is_plain() && self.domains[site].len() > 2,
            Form::All(_) | Form::AtLeast(..) => true,
            _ => false,
        });
        truths
    }

    /// What most gates of `truths` read.
    fn busiest(&mut self, truths: &[Term]) -> Option<Open> {
        let (mut seen, mut counts) = (FxHashSet::default(), FxHashMap::<Open, usize>::default());
        let mut pending = Vec::from_iter(truths.iter().map(|&truth| (truth, true)));
        while let Some((term, is_assumed)) = pending.pop() {
            let form = self.form(term);
            let open = match *form {
                Form::Mark(site, _) => Some(Open::Site(site)),
                Form::Total(..) => None,
                Form::All(_) | Form::AtLeast(..) if !self.operands(form).all(|operand| self.is_total(operand)) => {
                    let is_new = seen.insert(term.gate());
                    pending.extend(self.operands(form).filter(|_| is_new).map(|operand| (operand, false)));
                    None
                }
                _ => (!is_assumed).then_some(Open::Opaque(term.is(term.is_plain()))),
            };
            open.into_iter().for_each(|open| *counts.entry(open).or_default() += 1);
        }
        self.work += 4 * seen.len();
        counts.into_iter().max_by_key(|&(open, count)| (count, Reverse(open))).map(|busiest| busiest.0)
    }

    /// Simplifies each truth by the others until none changes, and leaves them assumed. `None` if one turns out false.
    fn settle(&mut self, truths: impl IntoIterator<Item = Term>) -> Option<Parts> {
        let mut truths = self.conjuncts(truths)?;
        loop {
            self.assume(&truths)?;
            let mut simpler = Parts::new();
            // The latest is the likeliest to be made of the others.
            for &truth in truths.iter().rev() {
                let is_chosen = truth.is_plain() && matches!(self.form(truth), Form::Mark(..));
                simpler.push(Some(if is_chosen { truth } else { self.rebuilt(truth) }).filter(|&it| it != FALSE)?);
            }
            let simpler = self.conjuncts(simpler)?;
            if std::mem::replace(&mut truths, simpler) == truths {
                return Some(truths);
            }
        }
    }

    fn assume(&mut self, truths: &[Term]) -> Option<()> {
        (self.round, self.touched) = (self.round + 1, 0);
        self.chosen.clear();
        self.bounds.clear();
        for &truth in truths {
            self.reduced[truth.gate()] = (self.round, TRUE.is(truth.is_plain()));
            // Whatever is made of this gate has all its bits, so one is enough.
            let reads = self.facts(truth).reads;
            self.touched |= reads & reads.wrapping_neg();
            match *self.form(truth) {
                Form::Mark(site, number) if truth.is_plain() => {
                    self.chosen.insert(site, number).is_none().then_some(())?
                }
                Form::AtLeast(sum, bound) => {
                    let (least, most) = self.bounds.entry(sum).or_insert((i128::MIN, i128::MAX));
                    if truth.is_plain() {
                        *least = bound.max(*least)
                    } else {
                        *most = (bound - 1).min(*most)
                    }
                    (least <= most).then_some(())?;
                }
                _ => {}
            }
        }
        Some(())
    }

    /// What is left of a term on the partial board that is assumed: true, false, or a truth that is still unknown.
    pub fn reduce(&mut self, term: Term) -> Term {
        let (gate, plain) = (term.gate(), term.is(term.is_plain()));
        self.work += 1;
        if self.facts(term).reads & self.touched == 0 {
            return term;
        } else if self.reduced[gate].0 != self.round {
            let left = match *self.form(term) {
                Form::AtLeast(sum, bound)
                    if let Some(&(least, most)) = self.bounds.get(&sum)
                        && (bound <= least || bound > most) =>
                {
                    TRUE.is(bound <= least)
                }
                _ => self.rebuilt(plain),
            };
            // What is left may be assumed itself.
            let (round, known) = self.reduced[left.gate()];
            self.reduced[gate] = (self.round, if round == self.round { known.is(left.is_plain()) } else { left });
        }
        self.reduced[gate].1.is(term.is_plain())
    }

    /// The same, from its operands alone.
    fn rebuilt(&mut self, term: Term) -> Term {
        let left = match self.form(term) {
            Form::Mark(site, number) if let Some(chosen) = self.chosen.get(site) => TRUE.is(chosen == number),
            Form::All(parts) => {
                let (mut parts, mut is_same) = (parts.clone(), true);
                for part in &mut parts {
                    is_same &= std::mem::replace(part, self.reduce(*part)) == *part;
                    if *part == FALSE {
                        return FALSE.is(term.is_plain());
                    }
                }
                if is_same { return term } else { self.all(parts) }
            }
            &Form::AtLeast(sum, bound) => {
                let before = self.sums[sum].clone();
                let terms = Vec::from_iter(before.iter().map(|&(weight, term)| (weight, self.reduce(term))));
                if terms[..] == before[..] { return term } else { self.at_least(Linear { terms, constant: 0 }, bound) }
            }
            _ => return term,
        };
        left.is(term.is_plain())
    }
}
