//! `input.url`: what puzz.link calls a genre, and the pieces in which it writes a board.

/// How a board is written as a URL.
#[derive(Debug)]
pub struct UrlForm {
    /// The site's names for the genre, of which the first is written.
    pub names: Vec<String>,
    /// The flags that change no rule.
    pub flags: String,
    /// What follows the size, in order.
    pub pieces: Vec<Piece>,
}

/// A stretch of a URL.
#[derive(Debug)]
pub enum Piece {
    /// A parameter, in decimal and closed by a slash.
    Count(usize),
    /// A parameter that is not written, as it is so much less than the number of rows.
    Side(usize, u8),
    /// The rooms of a part, as the borders between them.
    Borders(usize),
    /// The tokens of one or more parts.
    Clues(Clues),
}

/// Tokens in a URL, where each is one of the site's *symbols*: `-` for nothing, `?`, a number and so on.
#[derive(Debug)]
pub struct Clues {
    /// The parts, by their place in [`spelled`](super::layout::Layout::spelled), whose symbols follow each other with no break.
    pub parts: Vec<usize>,
    /// How the symbols are written.
    pub code: Code,
    /// Whether there is a symbol for each room of the borders, rather than for each token.
    pub is_by_room: bool,
    /// Whether it is left out where all its symbols are `-`.
    pub is_optional: bool,
    /// The symbols that stand for another token than themselves. Of two for one symbol, the first is read. One
    /// with an empty token is refused.
    pub renamed: Vec<(String, String)>,
}

/// A way to write symbols.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Code {
    /// Numbers in base 16.
    Number16,
    /// Numbers in base 36.
    Number36,
    /// The numbers 0 to 4, each with up to two blanks after it.
    FourCell,
    /// `1`, each with up to 17 blanks after it.
    OneCell,
    /// `1` or nothing, five to a character.
    Bits,
    /// `1`, `2` or nothing, three to a character.
    Circles,
    /// Numbers with a direction, such as `2n`.
    Arrows,
    /// Cells with a sum down and one across, such as `16,7`. The first row and column lie outside the site's grid.
    Sums,
    /// A character is its own symbol, up to this digit of base 36. From there on it is a run of blanks.
    Gaps(u32),
}

impl UrlForm {
    /// How many rows, and columns, a board has more than its URL says.
    pub fn margin(&self) -> usize {
        self.pieces.iter().any(|piece| matches!(piece, Piece::Clues(Clues { code: Code::Sums, .. }))).into()
    }
}
