//! A stress test as the flags ask for it.

use std::path::Path;
use std::time::Duration;

use gridproof_engine::Options;
use gridproof_models::error::{Error, Result, quoted};
use gridproof_models::limits;
use indicatif::{ProgressBar, ProgressStyle};

use super::Stress;
use crate::cli::common::tell;
use crate::cli::generate;
use crate::lab::ending::Ending;
use crate::lab::program::{self, Allowance};
use crate::lab::stress::examiner::{Backends, Examiner, Output};
use crate::lab::stress::hunt::{Hunt, Step};
use crate::lab::stress::sampler::Sampler;
use crate::lab::stress::schedule::Schedule;
use crate::lab::stress::supply::{Given, Run, Supply};
use crate::lab::stress::{FailureKind, PATIENCE, StressReport};
use crate::puzzle::{Board, Puzzle};
use crate::read::Reading;
use crate::write::style::{Form, Style};
use crate::{files, signals};

/// How many boards are tried, and for how long, unless the user says.
const BOARDS: usize = 4000;
const SEARCH: Duration = Duration::from_secs(15);
/// How long gridproof works on one of them.
const HASTE: Duration = Duration::from_secs(3);
/// How long shrinking takes at most, unless four runs may take longer.
const SHRINKING: Duration = Duration::from_secs(8);
/// The same, where that is all that the user came for.
const LONG_SHRINKING: Duration = Duration::from_secs(60);
/// A program that fails within so many boards may be reading them in another layout.
const EARLY: usize = 48;

pub(super) struct Trial<'a> {
    flags: &'a Stress,
    sampler: Sampler<'a>,
    given: Option<Vec<Board>>,
    generator: Option<Vec<String>>,
}

impl<'a> Trial<'a> {
    pub fn of(flags: &'a Stress, puzzle: &'a Puzzle) -> Result<Self> {
        let file = flags
            .from
            .as_deref()
            .map(|path| Ok::<_, Error>((files::name(path), files::read(path, limits::INPUT_BYTES)?)));
        let file = file.transpose()?;
        let patience = if flags.from.is_some() || flags.runs.is_some() { PATIENCE } else { HASTE };
        let options = Options::default().time_limit(patience.max(flags.limit())).interrupt(signals::interrupt());
        let sampler = Sampler::new(generate::plain(puzzle)?, &flags.promise, &options)?;
        let words = |line: &String| {
            let words = shlex::split(line).filter(|words| !words.is_empty());
            words.ok_or_else(|| Error::input(format!("--generator {} is not a command", quoted(line))))
        };
        let mut trial =
            Self { flags, sampler, given: None, generator: flags.generator.as_ref().map(words).transpose()? };
        trial.generator.iter().for_each(|command| program::protect(command, Path::new(".")));
        trial.given = file.map(|(name, bytes)| trial.given(&name, &bytes)).transpose()?;
        Ok(trial)
    }

    fn read(&self, name: &str, bytes: &[u8]) -> Result<(Vec<Board>, Vec<String>)> {
        self.sampler.generator.puzzle.read(name, bytes, &Reading { cases: self.flags.cases, ..Reading::default() })
    }

    fn given(&self, name: &str, bytes: &[u8]) -> Result<Vec<Board>> {
        let (boards, notes) = self.read(name, bytes)?;
        notes.iter().for_each(|note| tell("note", note));
        if self.flags.command.is_empty() {
            return Ok(boards);
        }
        // A program sees only the text, and so it is the text that must be solved.
        let as_text = |board: Board| {
            let board =
                self.sampler.generator.writable((*board.board).clone()).map_err(|error| error.about("--from"))?;
            self.sampler.generator.puzzle.board(board.to_text())
        };
        boards.into_iter().map(as_text).collect()
    }

    /// The report, and what might explain its failure.
    pub fn run(&self) -> Result<(StressReport, Vec<String>)> {
        let (flags, sampler) = (self.flags, &self.sampler);
        let boards = self.given.as_ref().map_or(flags.runs.map_or(BOARDS, |runs| runs as usize), Vec::len);
        let style = ProgressStyle::with_template("{bar:30} {pos}/{len} boards {wide_msg}")
            .expect("the template is well formed");
        let bar = ProgressBar::new(boards as u64).with_style(style);
        let watch = |step: Step| match step {
            Step::Judged(boards) => bar.inc(boards as u64),
            Step::Shrinking(failure) => bar.set_message(format!(
                "· shrinking a failure, now {}; Ctrl-C keeps that",
                failure.board.board.squares()
            )),
        };
        let mut supply: Box<dyn Supply> = match (&self.given, &self.generator) {
            (Some(given), _) => Box::new(Given { sampler, boards: given.clone(), together: !flags.command.is_empty() }),
            (_, Some(command)) => Box::new(Generated { trial: self, command, runs: boards }),
            _ => Box::new(self.schedule(boards)),
        };
        let mut report = self.hunting(flags.form(), &watch, |hunt| hunt.search(&mut *supply))?;
        let Some(failure) = report.failure.take() else { return Ok((report, Vec::new())) };
        let mut hints = Vec::from_iter(self.misreading(failure.kind, report.passed)?);
        // Somebody else's input is edited only if we can write it as they do.
        match if failure.run.text.is_some() { Output::form_of(&failure.run, flags.form()) } else { Some(flags.form()) }
        {
            Some(form) => self.hunting(form, &watch, |hunt| hunt.shrink(failure, &*supply, &mut report))?,
            None => {
                hints.push(
                    "the input was not shrunk, since gridproof cannot write a board as the generator does".into(),
                );
                (report.failure, report.is_cut_short) = (Some(failure), false);
            }
        }
        hints.extend(
            report.is_cut_short.then(|| "shrinking was cut short; --from with this input takes it further".into()),
        );
        bar.finish_and_clear();
        Ok((report, hints))
    }

    fn schedule(&self, boards: usize) -> Schedule<'_> {
        let (flags, layout) = (self.flags, &self.sampler.generator.puzzle.rules.layout);
        // Without a size before it, a plain grid runs on into the next.
        let is_bounded = layout.rows.is_some() || flags.layout == Some(Style::Json);
        Schedule::new(
            &self.sampler,
            flags.seed,
            boards,
            (flags.cases || layout.has_cases()) && is_bounded && !flags.command.is_empty(),
        )
    }

    /// Does `work` with the hunt that gives the program its input in this `form`.
    fn hunting<T>(&self, form: Form, watch: &(dyn Fn(Step) + Sync), work: impl FnOnce(Hunt) -> T) -> T {
        let (flags, options) = (self.flags, &self.sampler.options);
        let call = |input: &str, _: &Run, times: usize| {
            let memory = flags.memory_limit.map(|megabytes| u64::from(megabytes) << 20);
            let allowance = &Allowance { memory, ..Allowance::of(flags.limit().saturating_mul(times as u32), options) };
            let ran = match flags.files.as_deref() {
                Some([given, made]) => program::run_on_files(&flags.command, [given, made], input, allowance),
                _ => program::run(&flags.command, None, input, allowance),
            };
            ran.map(|ran| ran.ending)
        };
        let (output, backends) =
            (Output::new(&call, form, options), Backends(options.clone().proving(true).time_limit(flags.limit())));
        let examiner: &dyn Examiner = if flags.command.is_empty() { &backends } else { &output };
        let search = (flags.runs.is_none() && flags.from.is_none()).then_some(SEARCH);
        let shrinking =
            if flags.from.is_some() { LONG_SHRINKING } else { SHRINKING }.max(flags.limit().saturating_mul(4));
        work(Hunt { sampler: &self.sampler, examiner, times: [search, Some(shrinking)], watch })
    }

    /// Advice for a program that fails so early that it may not be reading its input as it is written.
    fn misreading(&self, kind: FailureKind, passed: usize) -> Result<Option<String>> {
        let flags = self.flags;
        if passed >= EARLY || flags.command.is_empty() || flags.from.is_some() || flags.generator.is_some() {
            return Ok(None);
        }
        let passes = |form: &Form| {
            let report = self.hunting(*form, &|_| (), |hunt| {
                Hunt { times: [Some(HASTE), None], ..hunt }.search(&mut self.schedule(EARLY))
            });
            report.is_ok_and(|report| report.failure.is_none() && report.passed > passed)
        };
        let styles =
            Style::ALL.map(|style| (format!("--layout {}", style.name()), Form { style: Some(style), ..flags.form() }));
        let forms = styles.into_iter().chain([("--cases".to_owned(), Form { cases: true, ..flags.form() })]);
        // Each try of a program that hangs would take its whole time.
        Ok(match forms.filter(|_| kind != FailureKind::TimeOut).find(|own| passes(&own.1)) {
            Some((flag, _)) => Some(format!("with {flag} the program passes the first boards: does it read them so?")),
            None => (passed == 0)
                .then(|| "it fails on the very first board: does it need --layout, --cases or --files?".into()),
        })
    }
}

/// The inputs that the user's own generator prints.
struct Generated<'a> {
    trial: &'a Trial<'a>,
    command: &'a [String],
    runs: usize,
}

impl Supply for Generated<'_> {
    fn runs(&self) -> usize {
        self.runs
    }

    fn run(&self, number: usize) -> Result<Run> {
        let (seed, sampler) = (self.trial.flags.seed.wrapping_add(number as u64 + 1), &self.trial.sampler);
        let name = format!("the generator's output for seed {seed}");
        let text = match program::run(
            &[self.command, &[seed.to_string()]].concat(),
            None,
            "",
            &Allowance::of(PATIENCE, &sampler.options),
        )?
        .ending
        {
            Ending::Printed(text) => text,
            Ending::Interrupted => return Ok(Run::default()),
            Ending::Crashed(how) => return Err(Error::input(format!("the generator failed for seed {seed}: {how}"))),
            _ => {
                return Err(Error::input(format!("the generator took too long, or printed too much, for seed {seed}")));
            }
        };
        let boards = self.trial.read(&name, text.as_bytes())?.0;
        let (count, keep) = (boards.len(), |board: Board| sampler.sample(sampler.generator.promised(board).ok()?));
        Ok(match boards.into_iter().map(keep).collect() {
            Some(samples) if self.trial.flags.command.is_empty() => Run::of(samples),
            Some(samples) => Run { text: Some(text), ..Run::of(samples) },
            None => Run { missing: count, ..Run::default() },
        })
    }
}
