//! `gridproof solve --all` and `gridproof solve --forced`.

use std::ffi::OsString;
use std::io::{self, Write};
use std::ops::ControlFlow;

use gridproof_engine::{Closing, Options, Report};
use gridproof_models::error::{ErrorKind, Result, counted, printable};
use gridproof_models::play::Existence;
use indicatif::ProgressBar;

use super::common::{self, Exit, tell};
use crate::draw::Scene;
use crate::files;
use crate::outcome::Outcome;
use crate::puzzle::Board;
use crate::saved::{self, Evidence, Told};
use crate::write::text;

/// Joins `--all 3` into `--all=3`. Any other word after `--all` is then the puzzle or its board, which clap would
/// take for the number.
pub(super) fn with_count_joined(arguments: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let mut arguments: Vec<OsString> = arguments.collect();
    let is_count = |word: &OsString| !word.is_empty() && word.as_encoded_bytes().iter().all(u8::is_ascii_digit);
    if arguments.get(1).is_some_and(|command| command == "solve")
        && let Some(at) = arguments.windows(2).position(|pair| pair[0] == "--all" && is_count(&pair[1]))
    {
        let count = arguments.remove(at + 1);
        arguments[at].extend([OsString::from("="), count]);
    }
    arguments
}

/// What is wanted of all the solutions.
#[derive(Clone, Copy)]
pub(super) enum Question {
    /// Their answers, up to so many.
    All(u64),
    Forced,
}

/// Puts a question to each board, and prints what is found as it comes: there may be no end of it.
pub(super) struct Survey<'a> {
    pub question: Question,
    pub json: bool,
    pub show: bool,
    pub proves: bool,
    pub options: &'a Options,
    pub spinner: &'a ProgressBar,
}

/// What became of one board. The outer error is that of standard output.
type Ending = io::Result<Result<Exit>>;

/// A board, and how it is told from the others of its file.
struct Case<'a> {
    board: &'a Board,
    /// Before each answer.
    prefix: String,
    /// Before each note.
    subject: String,
}

impl Survey<'_> {
    pub fn run(&self, boards: &[Board]) -> Result<Exit> {
        let mut exit = Ok(Exit::Done);
        files::print(|out| {
            for (index, board) in boards.iter().enumerate() {
                let name = Some(format!("board {}", index + 1)).filter(|_| boards.len() > 1);
                let subject = name.as_ref().map_or(String::new(), |name| format!("{name}: "));
                let case = Case { board, prefix: text::prefix(&board.rules, index), subject };
                exit = match self.question {
                    Question::All(most) => self.all(&case, most, if index > 0 { "\n\n" } else { "" }, out)?,
                    Question::Forced => self.forced(&case, out)?,
                }
                .map_err(|error| name.iter().fold(error, |error, name| error.about(name)));
                if !matches!(exit, Ok(Exit::Done)) {
                    break;
                }
            }
            Ok(())
        })?;
        self.spinner.finish_and_clear();
        exit
    }

    fn all(&self, case: &Case, most: u64, mut gap: &str, out: &mut dyn Write) -> Ending {
        let (mut count, mut has_more, mut answers, mut written) = (0, false, Vec::new(), Ok(()));
        let mut evidence = None::<Evidence>;
        let ending = gridproof_engine::each_answer(&case.board.rules, &case.board.board, self.options, &mut |report| {
            // One answer more than is wanted shows that those were not all.
            has_more = count as u64 == most;
            if has_more {
                return ControlFlow::Break(());
            }
            let (outcome, is_solved) = (case.outcome(report.clone()), case.is_solved(&report));
            let answer = format!("{}{}", case.prefix, outcome.answer().unwrap_or_default());
            count += usize::from(is_solved);
            if self.json {
                answers.extend(is_solved.then_some(answer));
                match &mut evidence {
                    Some(evidence) => evidence.add(&report),
                    None => evidence = Some(Evidence::of(outcome)),
                }
            } else {
                let picture = if self.show { format!("\n{}", Scene::of(&outcome, None).to_text()) } else { "".into() };
                let text = format!("{gap}{}\n{}", printable(&answer), common::as_wanted(&picture));
                written = self.spinner.suspend(|| out.write_all(text.as_bytes()).and_then(|()| out.flush()));
                gap = "\n";
            }
            if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        written?;
        let so_far = counted(count, "answer");
        let (exit, remark) = match &ending {
            Err(error) if error.kind() != ErrorKind::Limit => return Ok(ending.map(|_| Exit::Done)),
            Err(error) if count as u64 == most => {
                (Exit::Done, format!("{so_far}, and perhaps more: {}", error.message()))
            }
            Err(error) => (Exit::Bounded, format!("{}: {so_far} so far, and perhaps more", error.message())),
            Ok(_) if count == 0 => (Exit::Done, NO_SOLUTION.into()),
            Ok(_) if has_more => (Exit::Done, format!("{so_far}, and there are more")),
            Ok(None) => (Exit::Done, format!("{so_far}, and that is all: {NO_PLACEMENT}")),
            Ok(Some(_)) => (Exit::Done, format!("{so_far}, and that is all")),
        };
        let (complete, closing) = (ending.is_ok() && !has_more, ending.ok().flatten());
        if self.json {
            let told = Told::All { answers, complete };
            writeln!(out, "{}", saved::Survey::of(told, evidence.filter(|_| exit == Exit::Done), closing.as_ref()))?;
        }
        self.conclude(case, ("all", exit, &remark), closing.as_ref(), out)
    }

    fn forced(&self, case: &Case, out: &mut dyn Write) -> Ending {
        let found = gridproof_engine::forced(&case.board.rules, &case.board.board, self.options);
        let (exit, remark) = match &found {
            Err(error) if error.kind() != ErrorKind::Limit => return Ok(found.map(|_| Exit::Done)),
            Err(error) => (Exit::Bounded, format!("{} before every cell was decided", error.message())),
            Ok(forced) if !case.is_solved(&forced.first) => (Exit::Done, NO_SOLUTION.into()),
            Ok(forced) => match forced.open.as_ref().map(Vec::len) {
                None => (Exit::Done, NO_PLACEMENT.into()),
                Some(0) => (Exit::Done, "every cell is forced".into()),
                Some(open) => (Exit::Done, format!("solutions differ in {}", counted(open, "cell"))),
            },
        };
        let found = found.ok();
        let answer = found.as_ref().map(|forced| format!("{}{}", case.prefix, forced.text));
        let closing = found.as_ref().and_then(|forced| forced.closing.as_ref());
        if self.json {
            let told =
                Told::Forced { answer, open: found.as_ref().and_then(|forced| forced.open.as_ref().map(Vec::len)) };
            let evidence = found.as_ref().map(|forced| Evidence::of(case.outcome(forced.first.clone())));
            writeln!(out, "{}", saved::Survey::of(told, evidence, closing))?;
        } else if let Some(answer) = answer {
            writeln!(out, "{}", printable(&answer))?;
        }
        self.conclude(case, ("forced", exit, &remark), closing, out)
    }

    fn conclude(
        &self,
        case: &Case,
        (topic, exit, remark): (&str, Exit, &str),
        closing: Option<&Closing>,
        out: &mut dyn Write,
    ) -> Ending {
        self.spinner.suspend(|| {
            out.flush()?;
            tell(if exit == Exit::Bounded { "bounded" } else { topic }, format!("{}{remark}", case.subject));
            let why = closing.and_then(|closing| closing.proof.as_ref().err()).filter(|_| self.proves);
            why.into_iter().for_each(|why| tell("note", format!("{}that has no proof: {why}", case.subject)));
            Ok(Ok(exit))
        })
    }
}

const NO_SOLUTION: &str = "there is no solution";
const NO_PLACEMENT: &str =
    "the answer shows no placement, so all solutions print it alike; --set 'answer={grid(pick)}' tells them apart";

impl Case<'_> {
    fn outcome(&self, report: Report) -> Outcome {
        Outcome { board: self.board.clone(), report }
    }

    fn is_solved(&self, report: &Report) -> bool {
        Existence::of(&self.board.rules, &self.board.board, &report.claim.replies) != Existence::Absent
    }
}
