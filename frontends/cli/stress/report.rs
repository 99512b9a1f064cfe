//! What `stress` prints.

use gridproof_models::error::{counted, printable};

use super::Stress;
use crate::cli::common::quote;
use crate::draw::Scene;
use crate::files;
use crate::lab::program;
use crate::lab::stress::{Failure, FailureKind, StressReport};
use crate::puzzle::Puzzle;

/// The most of an output or a board that a report shows.
const SHOWN_LINES: usize = 60;
const SHOWN_WIDTH: usize = 400;

pub(super) fn passed(flags: &Stress, puzzle: &Puzzle, report: &StressReport) -> String {
    let verdict = if flags.command.is_empty() { "the back ends agree on" } else { "passed" };
    let further = match (flags.limits || puzzle.rules.statement.limits.is_empty(), report.is_cut_short) {
        _ if flags.from.is_some() || flags.generator.is_some() => "",
        (false, _) => "; --limits goes up to the judge's",
        (true, true) => "; time ran out, and --runs tries more boards",
        (true, false) => "; --set widens a range",
    };
    let (count, coverage) = (counted(report.passed, "board"), printable(&report.coverage.text()));
    format!("{verdict} {count}\n{coverage}nothing outside these ranges was tried{further}\n")
}

pub(super) fn failed(flags: &Stress, failure: &Failure, passed: usize, hints: &[String]) -> String {
    let (kind, size, boards) = (failure.kind, failure.board.board.squares(), failure.run.samples.len());
    let among = if boards > 1 { format!(", case {} of {boards}", failure.place + 1) } else { String::new() };
    let mut text = format!("{kind} on a board of {size}{among}, after {} passed\n", counted(passed, "board"));
    text += &section("input", &failure.input);
    let outcome =
        failure.run.samples[failure.place].outcome.as_ref().ok().filter(|_| kind != FailureKind::Disagreement);
    text.extend(outcome.map(|_| section("expected", &failure.expected)));
    let stopped = |limit: String| format!("\nthe program was stopped {limit}\n");
    text += &match kind {
        FailureKind::WrongAnswer => {
            section("the program printed", &failure.found) + &section("that is wrong", &failure.why)
        }
        FailureKind::Crash => section("the program crashed", &failure.found),
        FailureKind::TimeOut => stopped(format!("after {} s", flags.limit().as_secs_f64())),
        FailureKind::Flood => stopped(format!("after {} MiB", program::MOST_OUTPUT >> 20)),
        FailureKind::Memory => stopped(format!("past {} MB of memory", flags.memory_limit.unwrap_or(0))),
        FailureKind::Disagreement => section("the back ends say", &failure.found),
    };
    if size.rows.max(size.cols) <= SHOWN_LINES {
        let scene = outcome.map_or_else(|| Scene::bare(&failure.board), |outcome| Scene::of(outcome, None));
        text += &format!("\n{}\n", scene.to_text().trim_end());
    }
    text.extend(hints.iter().map(|hint| format!("\nnote: {hint}\n")));
    text + &format!("\nreplay:\n  {}\n", printable(&replay(flags, &failure.input)))
}

/// A command for a POSIX shell that fails on the same input.
fn replay(flags: &Stress, input: &str) -> String {
    let mut words: Vec<String> = ["gridproof", "stress", &flags.puzzle.puzzle].map(String::from).into();
    let mut option =
        |name: &str, values: &[String]| words.extend([name.to_owned()].into_iter().chain(values.iter().cloned()));
    flags.puzzle.set.iter().for_each(|setting| option("--set", std::slice::from_ref(setting)));
    flags.promise.iter().for_each(|promise| option("--promise", std::slice::from_ref(promise)));
    flags.layout.iter().for_each(|style| option("--layout", &[style.name()]));
    flags.files.iter().for_each(|files| option("--files", files));
    flags.time_limit.iter().for_each(|limit| option("--time-limit", &[limit.as_secs_f64().to_string()]));
    flags.memory_limit.iter().for_each(|limit| option("--memory-limit", &[limit.to_string()]));
    let mut pipe = String::new();
    let saved = flags.out.as_ref().filter(|out| !files::is_standard(out));
    match saved.or(flags.from.as_ref().filter(|from| is_long(input) && from.is_file())) {
        Some(path) => option("--from", &[path.display().to_string()]),
        None if is_long(input) && flags.from.is_none() => {
            option("--seed", &[flags.seed.to_string()]);
            flags.runs.iter().for_each(|runs| option("--runs", &[runs.to_string()]));
            flags.generator.iter().for_each(|generator| option("--generator", std::slice::from_ref(generator)));
        }
        None => {
            option("--from", &["-".into()]);
            pipe = format!("printf '%s\\n' {} | ", quote(input.lines()));
        }
    }
    let switches = [("--limits", flags.limits), ("--cases", flags.cases), ("--", !flags.command.is_empty())];
    words.extend(switches.into_iter().filter(|switch| switch.1).map(|switch| switch.0.into()));
    pipe + &quote(words.iter().chain(&flags.command).map(String::as_str))
}

fn is_long(text: &str) -> bool {
    text.lines().nth(SHOWN_LINES).is_some() || text.lines().any(|line| line.chars().nth(SHOWN_WIDTH).is_some())
}

/// A heading, and under it as much of `body` as is worth showing.
fn section(heading: &str, body: &str) -> String {
    let shown = |line: &str| format!("  {}\n", printable(&line.chars().take(SHOWN_WIDTH).collect::<String>()));
    let lines: String = body.lines().take(SHOWN_LINES).map(shown).collect();
    let remark = match body {
        "" => "  (nothing)\n",
        _ if is_long(body) => "  (cut short)\n",
        _ => "",
    };
    format!("\n{heading}:\n{lines}{remark}")
}
