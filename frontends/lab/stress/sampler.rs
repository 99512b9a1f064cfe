//! Boards that keep a statement's promises, each with our own answer.

use gridproof_engine::Options;
use gridproof_models::error::{Error, Result, quoted};
use gridproof_models::rules::Rules;

use crate::lab::generate::Generator;
use crate::outcome::Outcome;
use crate::puzzle::Board;

/// A board, and what gridproof makes of it.
#[derive(Clone, Debug)]
pub(crate) struct Sample {
    pub board: Board,
    pub outcome: Result<Outcome>,
}

impl Sample {
    pub fn area(&self) -> usize {
        self.board.board.squares().area()
    }

    pub fn answer(&self) -> Option<&str> {
        self.outcome.as_ref().ok()?.answer()
    }
}

pub(crate) struct Sampler<'a> {
    /// It keeps the promises that are about the board alone.
    pub generator: Generator<'a>,
    /// Rules that answer 1 where a promise about the solutions is kept.
    promises: Vec<Rules>,
    pub options: Options,
}

impl<'a> Sampler<'a> {
    /// The sampler that keeps the rules' own promises, and `more`.
    pub fn new(generator: Generator<'a>, more: &[String], options: &Options) -> Result<Self> {
        let rules = generator.puzzle.rules.clone();
        let set = |key: &str, value: toml::Value| format!("{key}={value}");
        let valid = |texts: Vec<&String>| {
            rules.amended(&[set("input.valid", Vec::from_iter(texts.into_iter().cloned()).into())])
        };
        let (plain, asked): (Vec<_>, Vec<_>) =
            rules.statement.promises.iter().chain(more).partition(|text| valid(vec![text]).is_ok());
        let asking = |text: &String| {
            let asking =
                rules.amended(&[set("answer", format!("{{if({text}, 1, 0)}}").into()), set("otherwise", "0".into())]);
            asking
                .map_err(|error| Error::new(error.kind(), format!("the promise {}: {}", quoted(text), error.message())))
        };
        let promises = asked.into_iter().map(asking).collect::<Result<_>>()?;
        let generator = if plain.is_empty() { generator } else { generator.promising(valid(plain)?) };
        Ok(Self { generator, promises, options: options.clone().proving(false) })
    }

    /// The sample of a board that the generator has admitted, unless that is not known to keep every promise.
    pub fn sample(&self, board: Board) -> Option<Sample> {
        let is_promised = self.promises.iter().all(|promise| self.answer(promise, &board).as_deref() == Some("1"));
        is_promised.then(|| self.solved(board))
    }

    /// The sample of any board.
    pub fn solved(&self, board: Board) -> Sample {
        Sample { outcome: board.solve(&self.options), board }
    }

    /// The answer that other `rules` give for a board.
    pub fn answer(&self, rules: &Rules, board: &Board) -> Option<String> {
        gridproof_engine::solve(rules, &board.board, &self.options).ok()?.claim.answer.ok()
    }
}
