//! A grid of sums, whose first row and column the site keeps apart: after the other cells, a sum for each blank one
//! that they touch.

use gridproof_models::error::Result;
use gridproof_models::grid::Size;
use gridproof_models::rules::url::Code;

use super::codes;
use super::cursor::{BLANK, Cursor};

fn inner(size: Size) -> impl Iterator<Item = usize> {
    (size.cols..size.area()).filter(move |at| at % size.cols > 0)
}

/// The places in the first row and column that have a sum, each with what stands before and after it in its symbol.
fn heads(size: Size, symbols: &[String]) -> Vec<(usize, &'static str, &'static str)> {
    let top = (1..size.cols).filter(|at| symbols[at + size.cols] == BLANK).map(|at| (at, "", ","));
    let left = (1..size.rows).map(|row| row * size.cols).filter(|at| symbols[at + 1] == BLANK).map(|at| (at, ",", ""));
    top.chain(left).collect()
}

pub(super) fn read(cursor: &mut Cursor, size: Size) -> Result<Vec<String>> {
    let read = codes::read(Code::Sums, cursor, (size.rows - 1) * (size.cols - 1))?;
    let mut symbols = vec![",".to_owned(); size.area()];
    inner(size).zip(read).for_each(|(at, symbol)| symbols[at] = symbol);
    for (at, before, after) in heads(size, &symbols) {
        symbols[at] = format!("{before}{}{after}", codes::sum(cursor)?);
    }
    Ok(symbols)
}

/// Fails with the place of a symbol that the first row or column cannot have.
pub(super) fn write(mut symbols: Vec<String>, size: Size, text: &mut String) -> Result<(), usize> {
    codes::write(Code::Sums, &Vec::from_iter(inner(size).map(|at| symbols[at].clone())), text);
    for (at, before, after) in heads(size, &symbols) {
        let sum = symbols[at].strip_prefix(before).and_then(|rest| rest.strip_suffix(after));
        text.push(sum.and_then(codes::spell_sum).ok_or(at)?);
        symbols[at] = ",".into();
    }
    (0..size.cols).chain((0..size.area()).step_by(size.cols)).find(|&at| symbols[at] != ",").map_or(Ok(()), Err)
}
