//! From the bytes of a file to boards.

mod decode;
mod fields;
mod grid;
mod json;
mod margins;
mod quick;
mod sheet;
mod text;
mod tokens;
mod walls;

use gridproof_models::board::Board;
use gridproof_models::error::{Error, Result};
use gridproof_models::grid::{Area, Size};
use gridproof_models::rules::{Param, Rules};

pub(crate) use self::decode::decode;
use crate::workbook::{self, Borders};

/// How to read a file, beyond what the rules say.
#[derive(Clone, Debug, Default)]
pub(crate) struct Reading {
    /// A count of boards comes first, even if the rules do not say so.
    pub cases: bool,
    /// Walls to add, such as `right L2:L11`.
    pub walls: Vec<String>,
    pub sheet: Option<String>,
    pub range: Option<Area>,
    pub borders: Borders,
}

/// The boards in the file called `name`, and what its reader should be told.
pub(crate) fn boards(rules: &Rules, name: &str, bytes: &[u8], reading: &Reading) -> Result<(Vec<Board>, Vec<String>)> {
    let (mut boards, notes) = if workbook::is_workbook(bytes) {
        sheet::read(rules, bytes, reading)
            .map(|(board, notes)| (vec![board], notes))
            .map_err(|error| error.about(name))?
    } else {
        text::read(rules, name, &decode(name, bytes)?, reading)?
    };
    let several = boards.len() > 1;
    for (board, case) in boards.iter_mut().zip(1..) {
        reading.walls.iter().try_for_each(|wall| walls::add(board, wall).map_err(|error| error.about("--wall")))?;
        rules
            .admit(board)
            .map_err(|error| error.about(&if several { format!("{name}, board {case}") } else { name.into() }))?;
    }
    Ok((boards, notes))
}

/// The parameters of one board, as far as they are known.
#[derive(Clone)]
struct Params<'a> {
    rules: &'a Rules,
    /// What the file says.
    given: Vec<Option<i64>>,
}

impl<'a> Params<'a> {
    fn new(rules: &'a Rules) -> Self {
        Self { rules, given: vec![None; rules.params.len()] }
    }

    fn is_size(&self, param: usize) -> bool {
        [self.rules.layout.rows, self.rules.layout.cols].contains(&Some(param))
    }

    /// The value that says how much of the file to read. `--set` overrides what a board means, not how it is written.
    fn written(&self, param: usize) -> Option<i64> {
        let own = &self.rules.params[param];
        if self.rules.layout.alphabet.is_none() && self.is_size(param) {
            own.pinned.or(self.given[param]).or(own.default)
        } else {
            self.given[param].or(own.pinned).or(own.default)
        }
    }

    /// Whether `params` can do without the file: each is set, has a default, or is a size that a grid shows.
    fn can_spare(&self, params: &[usize]) -> bool {
        let is_shown = |param| self.is_size(param) && self.rules.layout.alphabet.is_some();
        params.iter().all(|&param| is_shown(param) || self.written(param).is_some())
    }

    /// The size, if the parameters give it.
    fn size(&self) -> Option<Result<Size>> {
        let side = |param: Option<usize>| {
            param.and_then(
                |param| if self.rules.layout.alphabet.is_some() { self.given[param] } else { self.written(param) },
            )
        };
        Some(Size::checked(side(self.rules.layout.rows)?, side(self.rules.layout.cols)?))
    }

    /// Every value, for a board of `size`.
    fn finish(mut self, size: Size) -> Result<Vec<i64>> {
        let (layout, params) = (&self.rules.layout, &self.rules.params);
        for (param, extent) in [(layout.rows, size.rows), (layout.cols, size.cols)]
            .into_iter()
            .filter_map(|(param, extent)| Some((param?, extent as i64)))
        {
            let name = &params[param].name;
            match params[param].pinned.or(self.given[param]) {
                Some(_) if layout.rows == layout.cols && size.rows != size.cols => {
                    return Err(Error::input(format!("the grid is {size}; expected a square")));
                }
                Some(stated) if stated != extent => {
                    return Err(Error::input(format!("the grid is {size}, but `{name}` is {stated}")));
                }
                _ => self.given[param] = Some(extent),
            }
        }
        let value = |(param, given): (&Param, Option<i64>)| {
            let missing = || {
                Error::input(format!("nothing gives `{}` a value", param.name))
                    .help(format!("add --set {}=…", param.name))
            };
            param.pinned.or(given).or(param.default).ok_or_else(missing)
        };
        params.iter().zip(self.given).map(value).collect()
    }
}
