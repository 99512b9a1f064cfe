//! Whether a solver fails on one input.

use std::collections::HashSet;
use std::sync::{Mutex, PoisonError};

use gridproof_engine::Options;
use gridproof_models::error::{ErrorKind, Result};

use super::report::{Failure, FailureKind, Skip};
use super::sampler::Sample;
use super::supply::Run;
use crate::judge::first_flaw;
use crate::lab::ending::Ending;
use crate::outcome::Outcome;
use crate::write::style::{Form, Style};
use crate::write::text;

pub(crate) enum Verdict {
    Passed,
    /// The input decides nothing, for this reason.
    Skipped(Skip),
    Failed(Box<Failure>),
}

pub(crate) trait Examiner: Sync {
    /// Why a sample is to be left out of its run.
    fn excuse(&self, sample: &Sample) -> Result<Option<Skip>> {
        match &sample.outcome {
            Ok(outcome) => Ok(outcome.answer().is_none().then_some(Skip::Bounded)),
            Err(error) => Skip::of(error).map(Some),
        }
    }

    /// The verdict on a run whose samples have no excuse.
    fn examine(&self, run: &Run) -> Result<Verdict>;

    /// The same, for a run that has just failed, where that might have been bad luck.
    fn confirm(&self, failure: Failure) -> Result<Verdict> {
        Ok(Verdict::Failed(Box::new(failure)))
    }
}

/// Judges what a solver prints for the text of an input.
pub(crate) struct Output<'a> {
    call: Call<'a>,
    form: Form,
    options: &'a Options,
    /// The short inputs that have passed. Those often come up again, and a run of a program is slow.
    passed: Mutex<HashSet<String>>,
}

/// Runs a solver on the text of a run, with so many times its usual time.
type Call<'a> = &'a (dyn Fn(&str, &Run, usize) -> Result<Ending> + Sync);

/// The most bytes of a short input.
const SHORT: usize = 256;

impl<'a> Output<'a> {
    pub fn new(call: Call<'a>, form: Form, options: &'a Options) -> Self {
        Self { call, form, options, passed: Mutex::default() }
    }
    /// The form in which we write the boards of somebody else's input as they did.
    pub fn form_of(run: &Run, form: Form) -> Option<Form> {
        let (boards, text) = (Vec::from_iter(run.samples.iter().map(|sample| &sample.board)), run.text.as_ref()?);
        let forms = [form.style].into_iter().chain(Style::ALL.map(Some)).map(|style| Form { style, ..form });
        forms.into_iter().find(|&form| {
            text::input(&boards, form).is_ok_and(|own| own.split_whitespace().eq(text.split_whitespace()))
        })
    }

    fn within(&self, run: &Run, times: usize) -> Result<Verdict> {
        let outcomes: Vec<&Outcome> = run.samples.iter().filter_map(|sample| sample.outcome.as_ref().ok()).collect();
        let boards: Vec<_> = outcomes.iter().map(|outcome| &outcome.board).collect();
        let input = run.text.clone().map_or_else(|| text::input(&boards, self.form), Ok)?;
        let passed = || self.passed.lock().unwrap_or_else(PoisonError::into_inner);
        if passed().contains(&input) {
            return Ok(Verdict::Passed);
        }
        let last = (outcomes.len() - 1, String::new());
        let (kind, found, (place, why)) = match (self.call)(&input, run, times)? {
            Ending::Printed(found) => match first_flaw(&outcomes, &found, self.options) {
                Ok(None) => {
                    passed().extend(Some(input).filter(|input| input.len() <= SHORT));
                    return Ok(Verdict::Passed);
                }
                Ok(Some(flaw)) => (FailureKind::WrongAnswer, found, flaw),
                Err(error) if error.kind() == ErrorKind::Unsupported => return Ok(Verdict::Skipped(Skip::Ambiguous)),
                Err(error) => return Skip::of(&error).map(Verdict::Skipped),
            },
            Ending::Crashed(how) => (FailureKind::Crash, how, last),
            Ending::Illegal(why) => (FailureKind::WrongAnswer, String::new(), (0, why)),
            Ending::TimedOut => (FailureKind::TimeOut, String::new(), last),
            Ending::Flooded => (FailureKind::Flood, String::new(), last),
            Ending::Swollen => (FailureKind::Memory, String::new(), last),
            Ending::Interrupted => return Ok(Verdict::Skipped(Skip::Interrupted)),
        };
        let answer =
            |(place, sample): (_, &Sample)| text::output(&sample.board, place, sample.answer().unwrap_or_default());
        let expected = run.samples.iter().enumerate().map(answer).collect::<String>().trim_end().to_owned();
        let failure =
            Failure { expected, found: found.trim_end().to_owned(), why, input, ..Failure::of(kind, run, place) };
        Ok(Verdict::Failed(Box::new(failure)))
    }
}

impl Examiner for Output<'_> {
    fn examine(&self, run: &Run) -> Result<Verdict> {
        self.within(run, 1)
    }

    /// A time-out may be a busy machine's, or come of having several boards where the limit is for one.
    fn confirm(&self, failure: Failure) -> Result<Verdict> {
        if failure.kind != FailureKind::TimeOut {
            return Ok(Verdict::Failed(Box::new(failure)));
        }
        let run = &failure.run;
        for sample in run.samples.iter().filter(|_| run.samples.len() > 1 && run.text.is_none()) {
            if let verdict @ Verdict::Failed(_) = self.within(&Run::of(vec![sample.clone()]), 1)? {
                return Ok(verdict);
            }
        }
        self.within(run, if run.text.is_none() { run.samples.len() } else { 1 })
    }
}

/// Plays the back ends against each other.
pub(crate) struct Backends(pub Options);

impl Examiner for Backends {
    fn excuse(&self, _: &Sample) -> Result<Option<Skip>> {
        Ok(None)
    }

    /// What they said is given without times, so that a report can be repeated.
    fn examine(&self, run: &Run) -> Result<Verdict> {
        let comparison = run.samples[0].board.cross_check(&self.0);
        if comparison.agree() {
            return Ok(match comparison.verdicts().map(|verdict| verdict.1.is_ok()).collect::<Vec<_>>()[..] {
                [] | [_] => Verdict::Skipped(Skip::Alone),
                [false, ..] => Verdict::Skipped(Skip::Undefined),
                _ => Verdict::Passed,
            });
        }
        let said = comparison.verdicts().map(|(backend, verdict)| match verdict {
            Ok(answer) => format!("{backend:8}  {}", answer.replace('\n', " / ")),
            Err(error) => format!("{backend:8}  error: {}", error.message()),
        });
        let found = said.collect::<Vec<_>>().join("\n");
        let input = run.samples[0].board.to_text();
        Ok(Verdict::Failed(Box::new(Failure { found, input, ..Failure::of(FailureKind::Disagreement, run, 0) })))
    }
}
