//! Grids whose rows differ in length. No width can tell where a row ends, so each is a line.

use gridproof_models::error::{Error, Result, counted};
use gridproof_models::grid::Size;

use super::digits::Verdict;
use super::fields::is_space;
use super::grid::{Grid, GridReader};

impl<'a> GridReader<'a, '_> {
    /// The ragged grid at the start of `text`, if its `size` is known, and else the one that is all of it.
    pub fn ragged(self, text: &'a str, size: Option<Size>) -> Result<Grid<'a>> {
        let (punctuation, keeps_blanks) = (self.punctuation(), self.tokens.is_listed(""));
        let lines: Vec<&str> = punctuation.lines(text).take(size.map_or(usize::MAX, |size| size.rows)).collect();
        let rest = self.file.after(lines.last().copied().unwrap_or(&text[..0]));
        if let Some(size) = size.filter(|size| size.rows != lines.len()) {
            let (found, due) = (counted(lines.len(), "row"), size.rows);
            return Err(self.file.error(&rest[..0], format!("the grid has {found}; expected {due}, each on a line")));
        }
        self.refuse_gaps(&lines)?;
        let fields = |line| punctuation.split(line, punctuation.separator(line));
        // A spreadsheet fills short rows with blanks, and a table in it need not begin in the first column.
        let is_spare = |field: &&str| field.is_empty() && !keeps_blanks;
        let margin = lines.iter().map(|line| fields(line).take_while(is_spare).count()).min().unwrap_or(0);
        let mut rows = self.rows(size.map(|size| size.cols), Verdict::Cells);
        for line in lines {
            let mut words: Vec<&str> = fields(line).skip(margin).collect();
            words.truncate(words.len() - words.iter().rev().copied().take_while(is_spare).count());
            words.into_iter().try_for_each(|word| rows.push_word(word, word))?;
            rows.end_row(line)?;
        }
        rows.finish(text).map(|(size, faces)| Grid { size, faces, is_csv: false, verdict: Verdict::Cells, rest })
    }

    /// Where cells are run together, a space looks like a cell, and closing it up would move those after it.
    fn refuse_gaps(self, lines: &[&'a str]) -> Result<()> {
        let words = |line| self.punctuation().words(line);
        let is_run = |word: &str| word.chars().nth(1).is_some() && !self.tokens.is_cell(word);
        if !self.tokens.alphabet.is_compact() || !lines.iter().flat_map(|line| words(line)).any(is_run) {
            return Ok(());
        }
        let indent = |line: &str| line.chars().take_while(|&c| is_space(c)).count();
        match lines.iter().find(|line| indent(line) != indent(lines[0]) || words(line).nth(1).is_some()) {
            Some(line) => {
                let error = Error::input("this row has spaces where others have cells");
                Err(self
                    .file
                    .point(line, error.help("short rows are padded only on the right: write a token for a gap")))
            }
            None => Ok(()),
        }
    }
}
