//! What the board's own text puts in a picture: a token in each square, and clues on the points and outside the frame.

use gridproof_models::error::printable;
use gridproof_models::grid::{Cell, Offset, Size};
use gridproof_models::play::Game;
use gridproof_models::rules::part::{Part, PartForm};

/// The most characters of a text, and the most clues outside one end of a line.
const LONGEST: usize = 24;
const DEEPEST: usize = 75;

/// A user's text on one line, with no control character, and cut short if it is long.
pub(super) fn tidy(text: &str) -> String {
    let text = printable(text).replace(['\n', '\t'], " ");
    text.char_indices().nth(LONGEST).map_or_else(|| text.clone(), |(cut, _)| format!("{}…", &text[..cut]))
}

/// The token of a cell.
#[derive(Default)]
pub(super) struct Token {
    pub text: String,
    /// Its value, or its first field.
    pub value: Option<i64>,
}

impl Token {
    /// That of the usual grid, or else of the first part that is a grid.
    pub fn at(game: &Game, cell: Cell) -> Self {
        let (layout, face) = (&game.rules.layout, game.board.face(cell));
        let grids = layout.parts.iter().filter(|part| part.form == PartForm::Grid);
        if let Some(part) = grids.min_by_key(|part| !part.is_main()) {
            return Self::of(game, part, cell);
        }
        let text = match (layout.token(face), layout.lists.iter().find(|list| face.is(list.kind))) {
            // A listed cell with no token shows the initial of its kind.
            (text, Some(list)) if text.is_empty() => {
                game.rules.kinds[usize::from(list.kind.0)].chars().take(1).collect()
            }
            (text, _) => text,
        };
        Self { text, value: face.value() }
    }

    fn of(game: &Game, part: &Part, cell: Cell) -> Self {
        let layers = std::iter::once(&part.name).chain(&part.fields).filter_map(|name| part.layer_of(name));
        let value = layers.filter_map(|layer| game.board.face_at(layer.id, cell.into()).value()).next();
        Self { text: game.board.token(part.layer.id, cell).unwrap_or_default().into(), value }
    }

    /// Whether it is one of `texts`, and has no value.
    pub fn is(&self, texts: &[&str]) -> bool {
        self.value.is_none() && texts.contains(&self.text.as_str())
    }

    /// Whether it is what a pencil puzzle writes for no clue.
    pub fn is_blank(&self) -> bool {
        self.is(&["", "-", ".", "_", "0"])
    }

    /// Whether `text` is this token, or its number.
    pub fn is_shown_by(&self, text: &str) -> bool {
        !text.is_empty() && (text == self.text || text == self.number())
    }

    /// All of it. Two sums with a comma between them are written as they are in print.
    pub fn whole(&self) -> String {
        if self.value.is_some() { self.text.replace(',', "\\") } else { self.text.clone() }
    }

    /// What is left to write of it where a mark stands for the rest.
    pub fn number(&self) -> String {
        match self.value {
            None if self.text == "?" => self.whole(),
            None => String::new(),
            Some(_) if self.text.contains(',') => self.whole(),
            Some(value) if self.text.contains(|c: char| c.is_ascii_digit()) => value.to_string(),
            Some(_) => self.whole(),
        }
    }
}

/// Whether a part of labels leaves a cell out of every room.
pub(super) fn is_hole(game: &Game, cell: Cell) -> bool {
    let mut labels = game.rules.layout.parts.iter().filter(|part| part.form == PartForm::Labels);
    labels.any(|part| matches!(game.board.token(part.layer.id, cell), Some("#" | "@")))
}

/// The cells in the top-left `size` of the board, each with its offset from the first.
fn cells(game: &Game, size: Size) -> impl Iterator<Item = (Offset, Cell)> + use<> {
    let whole = game.board.size();
    let positions = size.cells().map(move |cell| size.position(cell));
    positions.map(move |(row, col)| (Offset::new(row as i32, col as i32), whole.cell(row, col)))
}

/// The clues on the points of the top-left `size` of the board, each by the square at whose top left it is.
pub(super) fn on_points(game: &Game, size: Size) -> Vec<(Offset, String)> {
    let mut clues = Vec::new();
    for part in &game.rules.layout.parts {
        let shift = match part.form {
            PartForm::Points => Offset::HERE,
            PartForm::Inner => Offset::new(1, 1),
            _ => continue,
        };
        let tokens = cells(game, size).map(|(at, cell)| (at + shift, Token::of(game, part, cell)));
        clues.extend(tokens.filter(|(_, token)| !token.is_blank()).map(|(at, token)| (at, tidy(&token.text))));
    }
    clues
}

/// The side of the frame on which a part is written, if it gives clues to lines.
fn side(part: &Part) -> Option<Offset> {
    let is_named = |words: [&str; 2]| part.name.split('_').any(|word| words.contains(&word));
    match part.form {
        PartForm::Cols | PartForm::ColLists if is_named(["south", "bottom"]) => Some(Offset::DOWN),
        PartForm::Cols | PartForm::ColLists => Some(Offset::UP),
        PartForm::Rows | PartForm::RowLists if is_named(["east", "right"]) => Some(Offset::RIGHT),
        PartForm::Rows | PartForm::RowLists => Some(Offset::LEFT),
        PartForm::Grid | PartForm::Labels | PartForm::Inner | PartForm::Points => None,
    }
}

/// What `part` writes beside the line of `cell`, in reading order. An empty text keeps the place of a missing clue.
fn beside(game: &Game, part: &Part, cell: Cell) -> Vec<String> {
    if let Some(numbers) = game.board.numbers(part.layer.id, cell) {
        let more = (numbers.len() > DEEPEST).then(|| "…".into());
        return numbers.iter().take(DEEPEST).map(i64::to_string).chain(more).collect();
    }
    let token = Token::of(game, part, cell);
    vec![if token.is_blank() { String::new() } else { tidy(&token.text) }]
}

/// The clues outside the frame of the top-left `size` of the board, each in the square that it would have.
pub(super) fn outside(game: &Game, size: Size) -> Vec<(Offset, String)> {
    let (squares, mut clues) = (game.board.squares(), Vec::new());
    let is_square = |at: Offset| squares.step(Cell::new(0), at).is_some();
    for way in Offset::SIDES {
        let parts: Vec<&Part> = game.rules.layout.parts.iter().filter(|part| side(part) == Some(way)).collect();
        for (mut at, cell) in cells(game, size).filter(|&(at, _)| is_square(at) && !is_square(at + way)) {
            let mut texts: Vec<String> = parts.iter().flat_map(|part| beside(game, part, cell)).collect();
            if way.rows + way.cols < 0 {
                texts.reverse();
            }
            for text in texts {
                at = at + way;
                clues.extend((!text.is_empty()).then_some((at, text)));
            }
        }
    }
    clues
}
