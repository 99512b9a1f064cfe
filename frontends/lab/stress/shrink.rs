//! Making a failing input smaller, while it stays valid, keeps the promises and fails in the same way.

use gridproof_models::clock::Clock;
use gridproof_models::error::Result;

use super::edit::{edits, pieces};
use super::examiner::{Examiner, Verdict};
use super::first::first;
use super::report::Failure;
use super::sampler::{Sample, Sampler};
use super::supply::Run;
use crate::lab::generate::Draft;

/// The most edits that are tried on one board.
const TRIES: usize = 5000;

pub(super) struct Shrinker<'a> {
    pub sampler: &'a Sampler<'a>,
    pub examiner: &'a dyn Examiner,
    pub watch: &'a (dyn Fn(&Failure) + Sync),
}

impl Shrinker<'_> {
    /// Leaves out boards, and then simplifies each, until nothing is left to try or the `clock` runs out.
    pub fn shrink(&self, mut worst: Failure, clock: &Clock) -> Result<Failure> {
        loop {
            (self.watch)(&worst);
            let all = &worst.run.samples;
            let cuts: Vec<_> = pieces(all.len()).skip(1).collect();
            let alone = (all.len() > 1).then(|| vec![all[worst.place].clone()]);
            let fewer = |at: usize| {
                at.checked_sub(1)
                    .map_or(alone.clone(), |at| Some([&all[..cuts[at].start], &all[cuts[at].end..]].concat()))
            };
            let Some((_, simpler)) = first(cuts.len() + 1, |at| self.failure(&worst, clock, || fewer(at))) else {
                break;
            };
            worst = simpler?;
        }
        (0..worst.run.samples.len()).rev().try_fold(worst, |worst, place| self.simplify(worst, place, clock))
    }

    /// Makes edits to one board of the input.
    fn simplify(&self, mut worst: Failure, place: usize, clock: &Clock) -> Result<Failure> {
        let (generator, rules) = (&self.sampler.generator, &self.sampler.generator.puzzle.rules);
        let (mut tries, mut start) = (TRIES, 0);
        while tries > 0 && clock.check().is_ok() {
            (self.watch)(&worst);
            let draft = Draft::of(rules, &worst.run.samples[place].board.board);
            let mut edits = edits(generator, &draft);
            // Edits that have just been tried in vain are left for last.
            let skipped = if start < edits.len() { start } else { 0 };
            edits.rotate_left(skipped);
            let edited = |at: usize| {
                let board = generator.admit(edits[at].apply(generator, &draft)?.board(rules).ok()?).ok()?;
                let mut samples = worst.run.samples.clone();
                samples[place] = self.sampler.sample(board)?;
                Some(samples)
            };
            let Some((at, simpler)) = first(edits.len().min(tries), |at| self.failure(&worst, clock, || edited(at)))
            else {
                break;
            };
            worst = simpler?;
            start = if worst.run.samples[place].board.board.squares() == draft.size {
                (skipped + at) % edits.len()
            } else {
                0
            };
            tries = tries.saturating_sub(at + 1);
        }
        Ok(worst)
    }

    /// How the solver fails on some samples, if it does so as on the `worst`.
    fn failure(
        &self,
        worst: &Failure,
        clock: &Clock,
        samples: impl FnOnce() -> Option<Vec<Sample>>,
    ) -> Option<Result<Failure>> {
        let samples = clock.check().ok().and_then(|()| samples())?;
        if samples.iter().any(|sample| !matches!(self.examiner.excuse(sample), Ok(None))) {
            return None;
        }
        match self.examiner.examine(&Run::of(samples)) {
            Ok(Verdict::Failed(failure)) if failure.kind == worst.kind => Some(Ok(*failure)),
            Ok(_) => None,
            Err(error) => Some(Err(error)),
        }
    }
}
