//! A part of `[input]`: how its tokens are written, which cell gets which, and what they mean.

use super::alphabet::{Alphabet, Sense};
use crate::board::Face;
use crate::error::{Error, Result, quoted};
use crate::grid::Size;
use crate::id::LayerId;
use crate::layer::{Domain, Layer};
use crate::text;

/// How a part is laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PartForm {
    /// A token for each square.
    Grid,
    /// The same, where equal tokens make a room.
    Labels,
    /// A token for each column.
    Cols,
    /// A token for each row.
    Rows,
    /// A list of integers for each column.
    ColLists,
    /// A list of integers for each row.
    RowLists,
    /// A token for each point where four squares meet.
    Inner,
    /// A token for each corner of a square.
    Points,
}

impl PartForm {
    /// Every form, with its name.
    pub const ALL: [(&str, Self); 8] = [
        ("grid", Self::Grid),
        ("labels", Self::Labels),
        ("cols", Self::Cols),
        ("rows", Self::Rows),
        ("col lists", Self::ColLists),
        ("row lists", Self::RowLists),
        ("inner", Self::Inner),
        ("points", Self::Points),
    ];

    /// Whether each token is a whole line of integers.
    pub fn is_lists(self) -> bool {
        matches!(self, Self::ColLists | Self::RowLists)
    }

    /// The rows and columns that the tokens stand in, on or beside a grid of so many `squares`. Either may be 0.
    pub fn extent(self, squares: Size) -> Size {
        let Size { rows, cols } = squares;
        match self {
            Self::Grid | Self::Labels => squares,
            Self::Cols | Self::ColLists => Size { rows: 1, cols },
            Self::Rows | Self::RowLists => Size { rows, cols: 1 },
            Self::Inner => Size { rows: rows - 1, cols: cols - 1 },
            Self::Points => Size { rows: rows + 1, cols: cols + 1 },
        }
    }

    /// The lines of its text, and the tokens in each.
    pub fn lines(self, squares: Size) -> (usize, usize) {
        let extent = self.extent(squares);
        match self {
            Self::Cols | Self::Rows => (1, extent.area()),
            Self::ColLists | Self::RowLists => (extent.area(), 1),
            Self::Grid | Self::Labels | Self::Inner | Self::Points => (extent.rows * extent.cols.min(1), extent.cols),
        }
    }

    /// The place among the tokens of the one that the cell at `row` and `col` gets, if any.
    pub fn index(self, squares: Size, (row, col): (usize, usize)) -> Option<usize> {
        let extent = self.extent(squares);
        let (within, index) = match self {
            Self::Cols | Self::ColLists => (squares, col),
            Self::Rows | Self::RowLists => (squares, row),
            Self::Grid | Self::Labels | Self::Inner | Self::Points => (extent, row * extent.cols + col),
        };
        (row < within.rows && col < within.cols).then_some(index)
    }
}

/// One of the things that follow the header.
#[derive(Clone, Debug)]
pub struct Part {
    /// The name that reads it.
    pub name: String,
    /// How it is laid out.
    pub form: PartForm,
    /// Whether a board may do without it.
    pub is_optional: bool,
    /// Its tokens. Labels may be any others too, and lists have none.
    pub alphabet: Alphabet,
    /// The names of the numbers in its patterns, other than its own value.
    pub fields: Vec<String>,
    /// The layer of its values. That of its tokens as text follows, and then one for each field.
    pub layer: Layer,
    /// Whether the rules read its tokens as text.
    pub is_quoted: bool,
}

/// The name of the usual grid, and in any pattern that of the token's own value.
pub const VALUE: &str = "value";

impl Part {
    /// A part with no table of tokens, and as yet no layers of its own.
    pub(super) fn new(name: &str, form: PartForm) -> Self {
        let alphabet =
            if form == PartForm::Labels || form.is_lists() { Alphabet::default() } else { Alphabet::plain() };
        let (name, fields) = (name.into(), Vec::new());
        Self { name, form, is_optional: false, alphabet, fields, layer: Layer::GRID, is_quoted: false }
    }

    /// The number of its layers.
    pub fn layers(&self) -> usize {
        2 + self.fields.len()
    }

    fn later(&self, by: usize) -> Layer {
        Layer { id: LayerId::new(self.layer.id.index() + by), domain: Domain::Cells }
    }

    /// The layer whose values are its tokens, [packed](text::pack).
    pub fn text_layer(&self) -> Layer {
        self.later(1)
    }

    /// The layer that `name` reads, if that is this part's name or one of its fields.
    pub fn layer_of(&self, name: &str) -> Option<Layer> {
        let field = self.fields.iter().position(|field| field == name);
        if name == self.name { Some(self.layer) } else { field.map(|field| self.later(2 + field)) }
    }

    /// Whether its values are also those of the board's own faces.
    pub fn is_main(&self) -> bool {
        self.name == VALUE && self.form != PartForm::Labels && !self.form.is_lists()
    }

    /// Whether a pattern's `{name}` is the token's own value.
    pub fn is_own(&self, name: &str) -> bool {
        name == VALUE || name == self.name
    }

    /// What a token means. The value of a list is its length, and that of a label is not yet known.
    pub fn sense(&self, token: &str) -> Result<Sense<'_>> {
        if self.form.is_lists() {
            let face = numbers(token)?.map_or(Face::BLANK, |numbers| Face::BLANK.with_value(numbers.len() as i64));
            return Ok(Sense { face, fields: Vec::new() });
        }
        let is_word = !token.is_empty() && !token.contains(char::is_whitespace);
        let label = (self.form == PartForm::Labels && is_word).then(Sense::default);
        let mut sense = self.alphabet.sense(token)?.or(label).ok_or_else(|| self.alphabet.unknown(token))?;
        if self.is_quoted && text::pack(token).is_none() {
            let message = format!("{} is too long for the rules to read as text", quoted(token));
            return Err(Error::input(message).help(format!("`token` reads at most {} bytes", text::LONGEST)));
        }
        let own = sense.fields.iter().find(|field| self.is_own(field.0));
        sense.face = own.map_or(sense.face, |own| sense.face.with_value(own.1));
        Ok(sense)
    }
}

/// The integers in a token of a part of lists; `None` for `-` or `.`, which stand for no list.
pub fn numbers(token: &str) -> Result<Option<Vec<i64>>> {
    let refuse = |found: &str| Error::input(format!("found {}; expected an integer", quoted(found)));
    match token {
        "-" | "." => Ok(None),
        _ => token.split(' ').map(|word| word.parse().map_err(|_| refuse(word))).collect::<Result<_>>().map(Some),
    }
}
