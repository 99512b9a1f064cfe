//! The search for a failing board, and its shrinking.

use std::collections::{BTreeMap, HashSet};
use std::sync::{Mutex, PoisonError};

use gridproof_models::error::Result;

use super::edit::edits;
use super::first::first;
use super::judge::Verdict;
use super::report::{Failure, FailureKind, StressReport};
use super::tiny;
use crate::lab::generate::{Dice, Draft, Generator};
use crate::puzzle::Board;

/// The most edits that shrinking tries.
const TRIES: usize = 5000;
/// What an edit that still times out counts as, in tries: it has taken the whole time limit.
const SLOW: usize = 250;

/// What a hunt is doing, for a progress bar.
pub(crate) enum Step<'a> {
    Judged,
    Shrinking(&'a Board),
}

pub(crate) struct Hunt<'a> {
    pub generator: Generator<'a>,
    pub judge: &'a (dyn Fn(&Board) -> Result<Verdict> + Sync),
    pub watch: &'a (dyn Fn(Step) + Sync),
}

/// The small boards that have passed. Different edits often lead to the same one, and a run of a program is slow.
#[derive(Default)]
struct Passed(Mutex<HashSet<String>>);

impl Passed {
    fn key(board: &Board) -> Option<String> {
        (board.board.size().area() <= 64).then(|| board.to_text())
    }

    fn has(&self, board: &Board) -> bool {
        Self::key(board).is_some_and(|key| self.0.lock().unwrap_or_else(PoisonError::into_inner).contains(&key))
    }

    fn add(&self, board: &Board) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).extend(Self::key(board));
    }
}

impl Hunt<'_> {
    fn verdict(&self, board: &Board, passed: &Passed) -> Result<Verdict> {
        let verdict = (self.judge)(board)?;
        if matches!(verdict, Verdict::Passed) {
            passed.add(board);
        }
        Ok(verdict)
    }

    /// Tries `runs` boards: up to three fifths of them the tiniest there are, and then random ones that grow.
    pub fn search(&self, seed: u64, runs: usize) -> Result<StressReport> {
        let tiny = tiny::boards(&self.generator, runs / 5 * 3, &mut Dice::new(seed, 0));
        let random = runs - tiny.len();
        self.among(runs, |run| match run.checked_sub(tiny.len()) {
            None => Ok(tiny[run].clone()),
            // The last quarter has the full range of sizes.
            Some(index) => {
                let ranges = self.generator.ranges.narrowed(index + 1, random - random / 4);
                let board = self.generator.random(&ranges, &mut Dice::new(seed, index as u64 + 1));
                board.or_else(|_| self.generator.random(&self.generator.ranges, &mut Dice::new(seed, index as u64 + 1)))
            }
        })
    }

    /// Tries `count` boards in order, and shrinks the first that fails.
    pub fn among(&self, count: usize, board: impl Fn(usize) -> Result<Board> + Sync) -> Result<StressReport> {
        let (skips, passed) = (Mutex::new(Vec::new()), Passed::default());
        let hit = first(count, |run| {
            let verdict = board(run).and_then(|board| self.verdict(&board, &passed));
            (self.watch)(Step::Judged);
            if let Ok(Verdict::Skipped(skip)) = verdict {
                skips.lock().unwrap_or_else(PoisonError::into_inner).push((run, skip));
            }
            failure(verdict)
        });
        // Other cores may have gone past the failure, and what they saw must not show.
        let before = hit.as_ref().map_or(count, |hit| hit.0);
        let mut reasons = BTreeMap::new();
        let skips = skips.into_inner().unwrap_or_else(PoisonError::into_inner);
        skips.iter().filter(|skip| skip.0 < before).for_each(|skip| *reasons.entry(skip.1).or_insert(0) += 1);
        let skipped = reasons.values().sum();
        let failure = hit.map(|(_, failure)| self.shrink(failure?, &passed)).transpose()?;
        Ok(StressReport { passed: before - skipped, skipped, failure, reasons })
    }

    /// Makes edits, while the board stays valid and fails in the same way, until none is left or the tries run out.
    fn shrink(&self, mut worst: Failure, passed: &Passed) -> Result<Failure> {
        let (generator, kind) = (&self.generator, worst.kind);
        let (mut tries, mut start) = (TRIES, 0);
        while tries > 0 {
            (self.watch)(Step::Shrinking(&worst.board));
            let draft = Draft::of(&generator.puzzle.rules, &worst.board.board);
            let mut edits = edits(generator, &draft);
            // Edits that have just been tried in vain are left for last.
            let skipped = if start < edits.len() { start } else { 0 };
            edits.rotate_left(skipped);
            let hit = first(edits.len().min(tries), |at| {
                let board = edits[at].apply(generator, &draft)?.board(&generator.puzzle.rules).ok()?;
                let board = generator.admit(board).ok().filter(|board| !passed.has(board))?;
                failure(self.verdict(&board, passed))
                    .filter(|found| found.as_ref().map_or(true, |found| found.kind == kind))
            });
            let Some((at, simpler)) = hit else { break };
            worst = simpler?;
            start = if worst.board.board.squares() == draft.size { (skipped + at) % edits.len() } else { 0 };
            tries = tries.saturating_sub(at + if kind == FailureKind::TimeOut { SLOW } else { 1 });
        }
        Ok(worst)
    }
}

/// What stops a search: a failure, or an error.
fn failure(verdict: Result<Verdict>) -> Option<Result<Failure>> {
    verdict.map(|verdict| if let Verdict::Failed(failure) = verdict { Some(*failure) } else { None }).transpose()
}
