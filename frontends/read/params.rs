//! The parameters of a board while it is read.

use gridproof_models::error::{Error, Result};
use gridproof_models::grid::Size;
use gridproof_models::rules::{Param, Rules};

/// The parameters of one board, as far as they are known.
#[derive(Clone)]
pub(super) struct Params<'a> {
    pub rules: &'a Rules,
    /// What the file says.
    pub given: Vec<Option<i64>>,
}

impl<'a> Params<'a> {
    pub fn new(rules: &'a Rules) -> Self {
        Self { rules, given: vec![None; rules.params.len()] }
    }

    /// The parameter called `name`, in either case if none is called so exactly.
    pub fn find(&self, name: &str) -> Option<usize> {
        let names = || self.rules.params.iter().map(|param| &param.name);
        names().position(|own| own == name).or_else(|| names().position(|own| own.eq_ignore_ascii_case(name)))
    }

    pub fn is_size(&self, param: usize) -> bool {
        [self.rules.layout.rows, self.rules.layout.cols].contains(&Some(param))
    }

    /// The value that says how much of the file to read. `--set` overrides what a board means, not how it is written.
    pub fn written(&self, param: usize) -> Option<i64> {
        let own = &self.rules.params[param];
        if self.rules.layout.alphabet.is_none() && self.is_size(param) {
            own.pinned.or(self.given[param]).or(own.default)
        } else {
            self.given[param].or(own.pinned).or(own.default)
        }
    }

    /// Whether `params` can do without the file: each is set, has a default, or is a size that a grid shows.
    pub fn can_spare(&self, params: &[usize]) -> bool {
        let is_shown = |param| self.is_size(param) && self.rules.layout.alphabet.is_some();
        params.iter().all(|&param| is_shown(param) || self.written(param).is_some())
    }

    /// The size, if the parameters give it.
    pub fn size(&self) -> Option<Result<Size>> {
        let side = |param: Option<usize>| {
            param.and_then(
                |param| if self.rules.layout.alphabet.is_some() { self.given[param] } else { self.written(param) },
            )
        };
        Some(Size::checked(side(self.rules.layout.rows)?, side(self.rules.layout.cols)?))
    }

    /// Every value, for a board of `size`.
    pub fn finish(mut self, size: Size) -> Result<Vec<i64>> {
        let (layout, params) = (&self.rules.layout, &self.rules.params);
        // `rows` and `cols` may be parameters even where `n` gives the size.
        let named = |name| params.iter().position(|param| param.name == name);
        let sides = [layout.rows, layout.cols, named("rows"), named("cols")].into_iter();
        let extents = [size.rows as i64, size.cols as i64].into_iter().cycle();
        for (param, extent) in sides.zip(extents).filter_map(|(param, extent)| Some((param?, extent))) {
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
