//! What a message or a problem's statement puts round a board: quoting, fences, and the answer.

use gridproof_models::error::{Result, quoted};

use super::page::Page;
use crate::read::fields::is_space;
use crate::read::literal::{OPEN, QUOTES};
use crate::read::named::unindented;
use crate::read::walls;

const QUESTIONS: [&str; 2] = ["input", "ввод"];
const ANSWERS: [&str; 9] =
    ["output", "expected", "explanation", "answer", "solution", "result", "constraints", "вывод", "ответ"];

/// The `>` of a reply, and the prompts of an interpreter.
pub(super) fn quoting(page: &mut Page) -> Result<()> {
    for line in page.lines() {
        let mut rest = line.trim_start_matches(|c| is_space(c) || c == '>' && page.is_free(c));
        if let Some(code) = rest.strip_prefix("... ").or(rest.strip_prefix(">>> "))
            && unindented(code)
                .starts_with(|c| (OPEN.contains(&c) || QUOTES.contains(&c) || c == ']') && page.is_free(c))
        {
            rest = code;
        }
        let marks = &line[..line.len() - rest.len()];
        // A tab may stand after a blank cell.
        marks.split('\t').for_each(|marks| page.erase(marks));
    }
    Ok(())
}

/// The first of `labels` in `line`, as in `Output:` or `**Sample Output 1**`: the text from it on, and after it.
fn label<'a>(page: &Page<'a>, line: &'a str, labels: &[&str]) -> Option<(&'a str, &'a str)> {
    let mut words = line.split(|c: char| !c.is_alphabetic());
    let word = words.find(|word| word.len() < 24 && labels.contains(&word.to_lowercase().as_str()))?;
    let (before, from) = line.split_at(page.file.offset(word) - page.file.offset(line));
    let rest = from[word.len()..].trim_start_matches(|c: char| is_space(c) || c.is_numeric() || "*#".contains(c));
    let is_heading = rest.is_empty() && before.split_whitespace().count() <= 2 && !page.is_data_line(line);
    let after = rest.strip_prefix(':').filter(|_| page.is_free(':')).or(is_heading.then_some(rest))?;
    Some((from, after.strip_prefix("**").filter(|_| before.contains("**")).unwrap_or(after)))
}

/// `Input:` before a board, and the answer and all else after it.
pub(super) fn answers(page: &mut Page) -> Result<()> {
    let (mut has_begun, mut has_ended) = (false, false);
    for mut line in page.lines() {
        let is_label =
            |from: &str| !line[..line.len() - from.len()].contains(|c: char| c.is_numeric() || "[]=".contains(c));
        let answer = label(page, line, &ANSWERS).map(|(from, _)| (from, is_label(from)));
        if let Some((from, after)) = label(page, line, &QUESTIONS).filter(|(from, _)| is_label(from)) {
            if has_ended {
                return Err(page.file.error(from, "this is a second example; expected one board"));
            }
            page.erase(&line[..line.len() - after.len()]);
            line = after;
        }
        match answer.filter(|(from, _)| from.len() <= line.len()) {
            _ if has_ended => page.erase(if walls::is_wall(line) { &line[..0] } else { line }),
            Some((from, is_own_line)) if has_begun || !is_own_line => {
                page.note(format!("skipped the answer, from {} on", quoted(from.trim_end())));
                page.erase(if is_own_line { line } else { from });
                (has_begun, has_ended) = (true, is_own_line);
            }
            _ => {
                has_begun |= line.contains(['[', '=']) || page.words(line).next().is_some_and(|word| page.is_data(word))
            }
        }
    }
    Ok(())
}

/// Backquotes, the fences of Markdown and of Python's long strings, and the sentences outside them.
pub(super) fn fences(page: &mut Page) -> Result<()> {
    let marks = ["```", "~~~", "\"\"\"", "'''"].into_iter().filter(|mark| mark.starts_with(|c| page.is_free(c)));
    let marks: Vec<&str> = marks.filter(|mark| page.file.text.matches(mark).nth(1).is_some()).collect();
    let (lines, mut is_inside) = (page.lines(), false);
    for (at, &line) in lines.iter().enumerate() {
        let fences: Vec<&str> = marks.iter().flat_map(|mark| line.matches(mark)).collect();
        match fences[..] {
            [fence] if !is_inside => opening(page, line, fence, lines.get(at + 1).copied().unwrap_or_default())?,
            [] if !is_inside && !marks.is_empty() && is_sentence(page, line) => page.skip(line)?,
            _ => fences.iter().for_each(|fence| page.erase(fence)),
        }
        is_inside ^= fences.len() % 2 == 1;
    }
    let is_paired = |line: &&str| line.matches('`').count() > 1;
    if page.is_free('`') {
        lines.into_iter().filter(is_paired).flat_map(|line| line.matches('`')).for_each(|mark| page.erase(mark));
    }
    Ok(())
}

/// Erases the `fence` that opens a block, with what stands before it in `line` and the language after it.
fn opening<'a>(page: &mut Page<'a>, line: &'a str, fence: &'a str, next: &str) -> Result<()> {
    let (before, from) = line.split_at(page.file.offset(fence) - page.file.offset(line));
    let after = from.trim_start_matches(|c| fence.contains(c));
    let info = after.trim();
    let is_language = fence.starts_with(['`', '~'])
        && info.starts_with(|c: char| c.is_ascii_lowercase())
        && info.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '+');
    if is_language && page.is_data(info) && next.trim().len() == info.len() {
        return Err(page.file.error(info, format!("{} may be a row, or the language of the block", quoted(info))));
    }
    page.erase(if is_language || info == "\\" { from } else { &from[..from.len() - after.len()] });
    if page.is_data_line(before) { Ok(()) } else { page.skip(before) }
}

/// Whether `line`, outside the fences, is a sentence. Where every letter is a token, its words differ in length.
fn is_sentence<'a>(page: &Page<'a>, line: &'a str) -> bool {
    let lengths: Vec<usize> =
        line.split_whitespace().filter(|word| word.contains(char::is_alphabetic)).map(str::len).collect();
    let is_row = page.is_data_line(line) && lengths.windows(2).all(|pair| pair[0] == pair[1]);
    lengths.len() > 1 && !is_row && !line.contains('[') && !walls::resembles(line)
}
