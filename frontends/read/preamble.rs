//! What stands above the boards of a plain file: titles, and the labels or the size of a bare table of numbers.

use gridproof_models::error::quoted;
use gridproof_models::grid::Size;
use gridproof_models::rules::Rules;

use super::digits::{self, Verdict};
use super::fields::{File, Punctuation};
use super::params::Params;
use super::rows::cells_of;
use super::tokens::{Tokens, integer};
use super::{margins, named, walls};

/// What is known of a file before its first board.
#[derive(Clone, Default)]
pub(super) struct Preamble<'a> {
    /// The text after it.
    pub rest: &'a str,
    /// Whether each row begins with its number.
    pub has_labels: bool,
    /// The size of a table of unspaced digits.
    pub digits: Option<Size>,
    pub notes: Vec<String>,
}

impl<'a> Preamble<'a> {
    pub fn read(rules: &Rules, file: File<'a>, tokens: Option<&Tokens>, has_cases: bool) -> Self {
        const MOST_TITLES: usize = 5;
        let (layout, punctuation) = (&rules.layout, Punctuation(tokens));
        let is_bare = layout.header.is_empty() && layout.footer.is_empty() && layout.is_table() && !has_cases;
        let mut preamble = Self { rest: file.text, ..Self::default() };
        for _ in 0..MOST_TITLES {
            let mut lines = punctuation.lines(preamble.rest);
            let (Some(line), Some(next)) = (lines.next(), lines.next()) else { break };
            if is_bare && tokens.is_some_and(|tokens| preamble.skip_margin(file, tokens, line)) {
                break;
            }
            let (words, is_number) = (|| punctuation.words(line), |word| integer(word).is_some());
            let is_title = match tokens {
                // Where rows differ in length, a line that is short or long is no sign of a title.
                Some(tokens) if layout.padding.is_some() => {
                    words().nth(1).is_some() && !words().any(|word| tokens.spells(word)) && is_title(tokens, line, next)
                }
                Some(tokens) => is_title(tokens, line, next),
                None if line.trim_start().starts_with('#') || line.starts_with("sep=") => true,
                // Nothing would miss the first entry of a list, if a slip made it look like a title.
                None if layout.header.is_empty() && layout.has_open_list() && words().any(is_number) => false,
                None => line.trim_start().starts_with(char::is_alphabetic) && !line.contains('='),
            };
            if !is_title || walls::is_wall(line) || named::gives_a_parameter(&Params::new(rules), file, line) {
                break;
            }
            preamble
                .notes
                .push(format!("skipped the title {}", quoted(line.trim_matches(|c| punctuation.is_filler(c)))));
            preamble.rest = file.after(line);
        }
        preamble
    }

    /// Skips `top` if it holds the column labels or the size of a table of numbers, and says whether it did.
    fn skip_margin(&mut self, file: File<'a>, tokens: &Tokens, top: &'a str) -> bool {
        let punctuation = Punctuation(Some(tokens));
        // Where a blank is a token, or the line has another, it may be a row as it stands.
        if tokens.alphabet.numbers.is_none()
            || tokens.is_listed("")
            || punctuation.words(top).any(|word| tokens.is_listed(word))
        {
            return false;
        }
        let rows = punctuation.lines(file.after(top)).take_while(|line| !walls::is_wall(line));
        let words = |line| punctuation.words(line).count();
        let width = rows.clone().next().map_or(0, words);
        let fits =
            |size: &Size| [1, size.cols].contains(&width) && rows.clone().take(size.rows + 1).count() == size.rows;
        let size = margins::size(punctuation, top).filter(fits);
        // 2, 10 and 20 are as likely a column as a side and two rows. A sign says that a number is a cell.
        let is_column = || {
            let is_short = words(top) == 1 && rows.clone().count() == 2;
            top.contains('+') || is_short && digits::judge(tokens, rows.clone()) != Verdict::Digits
        };
        let note = match size {
            _ if margins::are_labels(punctuation, top, rows.clone()) => {
                self.has_labels = true;
                "skipped the labels of the columns and the rows"
            }
            Some(size) if width == size.cols && width == words(top) => {
                self.notes.push("read the first line as a row; if it is the table's size, leave it out".into());
                return false;
            }
            Some(size) if width == size.cols => "skipped the first line, which is the table's size",
            Some(size) if width == 1 && digits::block(tokens, rows.clone()) == Some(size) && !is_column() => {
                self.digits = Some(size);
                "skipped the first line, which is the table's size"
            }
            _ => return false,
        };
        self.notes.push(note.into());
        self.rest = file.after(top);
        true
    }
}

/// Whether `line` is a title above the line `next`, and not a row with a mistake in it.
fn is_title(tokens: &Tokens, line: &str, next: &str) -> bool {
    let punctuation = Punctuation(Some(tokens));
    let cells = |line| {
        punctuation
            .words(line)
            .flat_map(|word| cells_of(tokens, word, tokens.alphabet.is_compact()))
            .map(|cell| tokens.is_token(cell.0))
            .collect::<Vec<_>>()
    };
    let is_prose = |word: &str| {
        word.contains(char::is_alphabetic) && !word.starts_with(|c: char| c.is_ascii_digit()) && !tokens.is_token(word)
    };
    if !punctuation.words(line).any(is_prose) || line.contains('[') || line.trim_end().ends_with(['{', '(']) {
        return false;
    }
    // A row may have a name before it, or tokens that hold punctuation.
    let unnamed = line.split_once([':', '=']).map_or(Vec::new(), |(_, rest)| cells(rest));
    let is_punctuated = |field: &str| tokens.is_listed(field) && punctuation.word(field) != field;
    if unnamed.len() > 2 && unnamed == cells(next) && !unnamed.contains(&false)
        || punctuation.split(line, punctuation.separator(line)).any(is_punctuated)
    {
        return false;
    }
    let own = cells(line);
    let known = own.iter().filter(|&&is_token| is_token).count();
    // One word as long as a row is more likely a row of the wrong tokens.
    if punctuation.words(line).nth(1).is_none() && own.len() == cells(next).len() {
        return margins::are_letters(punctuation, line) && !punctuation.word(line).chars().all(|c| tokens.lists(c));
    }
    known == 0 && own.len() > 1
        || 2 * known <= own.len() + usize::from(!own[0])
            && (own.len() != cells(next).len() || 3 * known < own.len() && own.len() > 1)
}
