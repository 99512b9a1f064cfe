//! The program round a board.

use gridproof_models::error::{Error, Result};

use super::page::Page;
use crate::read::literal::{self, CLOSE, Literal, OPEN, QUOTES};
use crate::read::named::{self, is_name, unindented};
use crate::read::tokens::Tokens;

/// Each bracket that opens no grid may cost a pass over the text.
const MOST_MISSES: usize = 500;
/// How the names begin of functions that rearrange a grid.
const TURNS: [&str; 7] = ["transpose", "flip", "rot", "revers", "zip", "sort", "column_stack"];

/// Where there are grids in brackets, erases all but them, the values of parameters, and lines of plain data.
pub(super) fn around_literals(page: &mut Page) -> Result<()> {
    let Some(tokens) = page.tokens else { return Ok(()) };
    let grids = grids(page, tokens)?;
    if grids.is_empty() {
        return Ok(());
    }
    refuse_strays(page, &grids)?;
    let mut rest = page.file.text;
    for (at, grid) in grids.iter().enumerate() {
        refuse_sequel(page, grid)?;
        between(page, &rest[..rest.len() - page.file.from(grid).len()], at > 0, true)?;
        rest = page.file.after(grid);
    }
    page.is_bare = true;
    between(page, rest, true, false)
}

/// The grids in brackets. If there is none, the flaw in the first thing that began like one.
fn grids<'a>(page: &Page<'a>, tokens: &Tokens) -> Result<Vec<&'a str>> {
    let (mut grids, mut rest, mut misses, mut first_flaw) = (Vec::new(), page.file.text, 0, None);
    while let Some(start) = rest.find(OPEN).map(|at| &rest[at..]).filter(|_| misses < MOST_MISSES) {
        rest = &start[1..];
        let before = page.file.before(start);
        let is_list =
            !start.starts_with('(') || literal::is_constructor(&before[before.trim_end_matches(is_name).len()..]);
        // What follows another list or string is a row, or is an argument beside one.
        let is_first = !before
            .trim_end()
            .strip_suffix(',')
            .is_some_and(|before| before.ends_with(CLOSE) || before.ends_with(QUOTES));
        if !(is_list && is_first && literal::opens(tokens, start)) {
            continue;
        }
        match literal::rows(tokens, start) {
            Ok((rows, after)) if is_grid(tokens, before, start, &rows) => {
                grids.push(&start[..start.len() - after.len()]);
                rest = after;
                continue;
            }
            Err(flaw)
                if !start.starts_with('(')
                    && rest.trim_start().starts_with(|c| OPEN.contains(&c) || QUOTES.contains(&c)) =>
            {
                first_flaw = first_flaw.or(Some(flaw));
            }
            _ => {}
        }
        misses += 1;
    }
    first_flaw.filter(|_| grids.is_empty()).map_or(Ok(grids), |flaw| Err(flaw.error(page.file)))
}

/// Whether `rows`, which stand at `start`, are a board and not some other list in a program.
fn is_grid(tokens: &Tokens, before: &str, start: &str, rows: &[Literal]) -> bool {
    let Some(first) = rows.first() else { return false };
    let cells = first.items().unwrap_or(std::slice::from_ref(first));
    let is_cell = |cell: &Literal| {
        let token = cell.token(tokens);
        tokens.is_token(&token) || token.starts_with(|c| tokens.is_character(c))
    };
    // `print("a")` holds no grid, and `array(["ab", "cd"])` only wraps one.
    let is_call =
        start.starts_with('(') && rows.len() == 1 && (first.is_string() || first.text.starts_with(['[', '{']));
    // `[0; 3]` is three zeros.
    let is_repeat = !first.is_string() && cells.len() == 1 && !first.text.ends_with(CLOSE);
    // Rows with no brackets of their own round them must not be a part of something else.
    let is_part = first.text.as_ptr() == start.as_ptr()
        && OPEN.iter().zip(CLOSE).any(|(&open, close)| before.matches(open).count() > before.matches(close).count());
    cells.iter().any(is_cell) && !is_call && !is_repeat && !is_part
}

/// Refuses a bracket without its partner outside the `grids`: rows may have been cut off with it.
fn refuse_strays(page: &Page, grids: &[&str]) -> Result<()> {
    let outside =
        |c| page.file.text.matches(c).count() - grids.iter().map(|grid| grid.matches(c).count()).sum::<usize>();
    // A program is often pasted without its last brace.
    if page.is_free('[') && page.is_free(']') && outside('[') != outside(']')
        || page.is_free('}') && outside('}') > outside('{')
    {
        return Err(page.file.error(grids[0], "the brackets round this grid do not pair up"));
    }
    Ok(())
}

/// Refuses a grid that the program goes on to change, as `.T` or `[::-1]` does, or that a row has strayed from.
fn refuse_sequel(page: &Page, grid: &str) -> Result<()> {
    let (before, after) = (page.file.before(grid), page.file.after(grid));
    let next = literal::past_conversions(after.trim_start_matches(')'));
    let callers = before
        .rsplit(['\n', '='])
        .next()
        .unwrap_or_default()
        .split_inclusive('(')
        .filter_map(|call| call.strip_suffix('('));
    let is_turned = callers
        .filter_map(|call| call.rsplit(|c| !is_name(c)).next())
        .any(|name| name == "t" || TURNS.iter().any(|turn| name.starts_with(turn)));
    let is_changed = is_turned
        || next.starts_with('[')
        || next.starts_with('\'') && !before.ends_with('\'')
        || next.strip_prefix('.').is_some_and(|call| call.starts_with(|c: char| c.is_alphabetic() || c == '\''))
        || unindented(next).starts_with(['*', '+', '@']) && !before.ends_with('*')
        || after.strip_prefix(';').is_some_and(|count| unindented(count).trim_start_matches(is_name).starts_with(']'));
    let is_row = |item: &str| {
        item.starts_with(OPEN)
            || item.starts_with(QUOTES) && !item.split([',', '\n']).next().is_some_and(|item| item.contains(':'))
    };
    if is_changed || after.strip_prefix(',').is_some_and(|item| is_row(item.trim_start())) {
        let error = Error::input("the grid is changed, or goes on, outside its brackets")
            .help("code is not run: paste the grid as it prints");
        return Err(page.file.point(&next[..0], error));
    }
    Ok(())
}

/// Erases the `text` that lies after a grid, before one, or both.
fn between<'a>(page: &mut Page<'a>, mut text: &'a str, is_after: bool, is_before: bool) -> Result<()> {
    if is_after {
        // The integers in `solve(grid, 2)`.
        let arguments = text.split([')', '\n', ';']).next().unwrap_or_default();
        let is_plain = arguments.starts_with(',') && page.is_data_line(arguments);
        text = &text[if is_plain { arguments.len() } else { 0 }..];
    }
    let lines: Vec<&str> = text.split('\n').collect();
    for (at, &line) in lines.iter().enumerate() {
        let is_beside = is_after && at == 0 || is_before && at + 1 == lines.len();
        if page.is_data_line(line) && (!is_beside || page.words(line).all(|word| word.parse::<i64>().is_ok())) {
            continue;
        }
        // A value in a comment is not the program's.
        let comment = ["//", "#", "%"].iter().filter_map(|mark| line.find(mark)).min().unwrap_or(line.len());
        let (code, comment) = line.split_at(comment);
        let has_value = |page: &Page, part| named::gives_a_parameter(&page.params, page.file, part);
        let is_declaration = is_beside && !has_value(page, code) && !code.contains('(');
        page.erase(line);
        if !is_declaration {
            page.skip(code)?;
        }
        if has_value(page, comment) {
            page.note("took no value from a comment; --set gives one");
        }
        // Beside a grid stand its other inputs, whatever they are called.
        let inputs = named::within(page.file, code).filter(|input| is_beside && input.is_number && input.is_certain());
        inputs.for_each(|input| page.keep(&input));
    }
    Ok(())
}

/// Where a grid is lines of text, erases its name and its quotes, and the code that gives parameters their values.
pub(super) fn around_lines(page: &mut Page) -> Result<()> {
    let mut has_begun = false;
    for line in page.lines() {
        let code = line.split("//").next().unwrap_or(line);
        let is_cells = |value: &str| value.trim().is_empty() || !has_begun && value.trim().parse::<i64>().is_err();
        let named =
            named::split(line.trim_start()).filter(|(name, value)| page.params.find(name).is_none() && is_cells(value));
        if let Some(quotes) = quotes_round_cells(page, line) {
            quotes.into_iter().for_each(|quote| page.erase(quote));
        } else if is_statement(page, code) {
            page.erase(line);
            page.skip(code)?;
        } else if let Some((_, value)) = named.filter(|_| page.is_free('='))
            && page.is_data_line(value.split('\\').next().unwrap_or(value))
        {
            page.erase(&line[..line.len() - value.len()]);
        }
        has_begun |= page.is_data_line(line);
    }
    if page.is_free('\\') {
        page.file.text.matches("\\n").for_each(|escape| page.replace(escape, "\n"));
    }
    Ok(())
}

/// The quotes of `line`, if it is nothing but strings of cells.
fn quotes_round_cells<'a>(page: &Page<'a>, line: &'a str) -> Option<Vec<&'a str>> {
    let is_quote = |c| QUOTES.contains(&c) && page.is_free(c);
    let quotes: Vec<&str> = line.matches(is_quote).collect();
    let mut parts = line.split(is_quote).zip([false, true].into_iter().cycle());
    let are_cells = parts
        .all(|(part, is_inside)| if is_inside { page.is_data_line(part) } else { page.words(part).next().is_none() });
    (are_cells && quotes.len().is_multiple_of(2)).then_some(quotes)
}

/// Whether `code` gives a parameter its value, and holds no cells that would be lost with it.
fn is_statement<'a>(page: &Page<'a>, code: &'a str) -> bool {
    let offset = |part| page.file.offset(part);
    let is_assigned =
        |word| named::within(page.file, code).any(|own| (offset(own.name)..=offset(own.value)).contains(&offset(word)));
    named::gives_a_parameter(&page.params, page.file, code)
        && page.words(code).filter(|word| page.is_data(word)).all(is_assigned)
}
