//! A board in parts that was typed on one line, as after `echo`.

use gridproof_models::grid::Size;
use gridproof_models::rules::layout::Layout;
use gridproof_models::rules::part::Part;

use super::fields::File;
use super::part_lines::words;

/// The lines that `line` stands for, if its words are just those of a header and its parts, in one way only.
pub(super) fn unfolded<'a>(layout: &Layout, file: File<'a>, line: &'a str) -> Option<Vec<&'a str>> {
    let words: Vec<&str> = words(line).collect();
    let side =
        |param: Option<usize>| words.get(layout.header.iter().position(|&own| Some(own) == param)?)?.parse().ok();
    let size = Size::checked(side(layout.rows)?, side(layout.cols)?).ok()?;
    if layout.parts.iter().any(|part| part.form.is_lists()) {
        return None;
    }
    // Each way is the height and the width of the header and of each part that is there.
    let way = |header: usize, is_there: fn(&&Part) -> bool| {
        let parts = layout.parts.iter().filter(is_there).map(|part| part.form.lines(size));
        Vec::from_iter([(1, header)].into_iter().chain(parts))
    };
    let headers = layout.header.len() - usize::from(layout.has_short_header)..=layout.header.len();
    let mut ways =
        Vec::from_iter(headers.flat_map(|header| [way(header, |_| true), way(header, |part| !part.is_optional)]));
    ways.retain(|way| way.iter().map(|(height, width)| height * width).sum::<usize>() == words.len());
    ways.dedup();
    let ([way], mut rest) = (&ways[..], &words[..]) else { return None };
    let widths = way.iter().flat_map(|&(height, width)| std::iter::repeat_n(width, height));
    let line = |width: usize| {
        let own = rest.split_off(..width)?;
        Some(&file.text[file.offset(own.first()?)..file.offset(own.last()?) + own.last()?.len()])
    };
    widths.map(line).collect()
}
