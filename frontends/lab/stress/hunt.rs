//! The search for a failing input.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use gridproof_models::clock::Clock;
use gridproof_models::error::Result;

use super::examiner::{Examiner, Verdict};
use super::first::first;
use super::report::{Failure, FailureKind, Skip, StressReport};
use super::sampler::Sampler;
use super::shrink::Shrinker;
use super::supply::{Run, Supply};
use crate::lab::generate::Generator;

/// How many runs are made before their supply learns from them.
const WAVE: usize = 32;
/// A board of no more cells is not worth a search for a smaller one.
const PLAIN: usize = 4;

/// What a hunt is doing, for a progress bar.
pub(crate) enum Step<'a> {
    Judged(usize),
    Shrinking(&'a Failure),
}

pub(crate) struct Hunt<'a> {
    pub sampler: &'a Sampler<'a>,
    pub examiner: &'a dyn Examiner,
    /// How long the search may take, and how long shrinking.
    pub times: [Option<Duration>; 2],
    pub watch: &'a (dyn Fn(Step) + Sync),
}

/// A run that has not failed, and what became of each board that it was to have.
struct Tried {
    run: Run,
    skips: Vec<Option<Skip>>,
}

impl Hunt<'_> {
    /// Tries the runs of `supply` in order, and shrinks the first that fails.
    pub fn run(&self, supply: &mut dyn Supply) -> Result<StressReport> {
        let mut report = self.search(supply)?;
        if let Some(failure) = report.failure.take() {
            self.shrink(failure, supply, &mut report)?;
        }
        Ok(report)
    }

    fn clock(&self, time: Option<Duration>) -> Clock {
        self.sampler.options.clone().time_limit(time.unwrap_or(Duration::MAX)).clock()
    }

    /// The same, but the failure is as it was found.
    pub fn search(&self, supply: &mut dyn Supply) -> Result<StressReport> {
        let report = self.among(supply, &self.clock(self.times[0]), self.watch)?;
        if report.passed == 0 && report.failure.is_none() && report.reasons.keys().eq([&Skip::Unpromised]) {
            // If no board is valid at all, this says why.
            Generator::new(self.sampler.generator.puzzle)?.seeded(0)?;
        }
        Ok(report)
    }

    /// Puts a failure in `report`, as small as edits and a second search can make it.
    pub fn shrink(&self, failure: Failure, supply: &dyn Supply, report: &mut StressReport) -> Result<()> {
        let (clock, watch) = (&self.clock(self.times[1]), &|failure: &Failure| (self.watch)(Step::Shrinking(failure)));
        let shrinker = Shrinker { sampler: self.sampler, examiner: self.examiner, watch };
        // Edits get stuck where a mistake needs much of its board, and so they leave some time for another start.
        let share = |part: u32| self.clock(clock.remaining().map(|left| left / 4 * part));
        let edits = &share(3);
        let mut worst = shrinker.shrink(failure, edits)?;
        report.is_cut_short = edits.check().is_err();
        while worst.area() > PLAIN && worst.kind != FailureKind::TimeOut && clock.check().is_ok() {
            let Some(mut smaller) = supply.smaller(worst.area()) else { break };
            let Some(other) = self.among(&mut *smaller, &share(2), &|_| ())?.failure else { break };
            worst = shrinker.shrink(other, clock)?;
            report.is_cut_short = clock.check().is_err();
        }
        report.failure = Some(worst);
        Ok(())
    }

    fn among(&self, supply: &mut dyn Supply, clock: &Clock, watch: &(dyn Fn(Step) + Sync)) -> Result<StressReport> {
        let (mut report, runs) = (StressReport::default(), supply.runs());
        for start in (0..runs).step_by(WAVE) {
            let (tried, shared) = (Mutex::new(Vec::new()), &*supply);
            let hit = first(WAVE.min(runs - start), |number| {
                clock.check().ok()?;
                let own = match shared.run(start + number).and_then(|run| self.examine(run)) {
                    Ok(Ok(own)) => own,
                    Ok(Err(failure)) => return Some(Ok(*failure)),
                    Err(error) => return Some(Err(error)),
                };
                watch(Step::Judged(own.skips.len()));
                tried.lock().unwrap_or_else(PoisonError::into_inner).push((number, own));
                None
            });
            // Other cores may have gone past the failure, and what they saw must not show.
            let mut tried = tried.into_inner().unwrap_or_else(PoisonError::into_inner);
            tried.retain(|own| hit.as_ref().is_none_or(|hit| own.0 < hit.0));
            tried.sort_by_key(|own| own.0);
            for (_, Tried { run, skips }) in tried {
                supply.learn(&run);
                let passed = run.samples.iter().zip(&skips).filter(|(_, skip)| skip.is_none());
                report.passed += passed.map(|(sample, _)| report.coverage.add(sample)).count();
                skips.into_iter().flatten().for_each(|skip| *report.reasons.entry(skip).or_insert(0) += 1);
            }
            report.failure = hit.map(|hit| hit.1).transpose()?;
            report.is_cut_short = clock.check().is_err();
            if report.failure.is_some() || report.is_cut_short {
                break;
            }
        }
        report.reasons.remove(&Skip::Interrupted);
        report.skipped = report.reasons.values().sum();
        Ok(report)
    }

    fn examine(&self, run: Run) -> Result<Result<Tried, Box<Failure>>> {
        let mut skips = run.samples.iter().map(|sample| self.examiner.excuse(sample)).collect::<Result<Vec<_>>>()?;
        let samples = run.samples.iter().zip(&skips).filter(|(_, skip)| skip.is_none()).map(|own| own.0.clone());
        let kept = Run { text: run.text.clone(), ..Run::of(samples.collect()) };
        let verdict = match skips.iter().flatten().next() {
            // No board can be left out of somebody else's text.
            Some(&skip) if run.text.is_some() => Verdict::Skipped(skip),
            _ if kept.samples.is_empty() => Verdict::Passed,
            _ => match self.examiner.examine(&kept)? {
                Verdict::Failed(failure) => self.examiner.confirm(*failure)?,
                verdict => verdict,
            },
        };
        match verdict {
            Verdict::Failed(failure) => return Ok(Err(failure)),
            Verdict::Skipped(skip) => skips.iter_mut().for_each(|own| *own = own.or(Some(skip))),
            Verdict::Passed => {}
        }
        skips.extend(std::iter::repeat_n(Some(Skip::Unpromised), run.missing));
        Ok(Ok(Tried { run, skips }))
    }
}
