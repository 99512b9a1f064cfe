//! Any board as tokens, and the board that tokens make.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::compiled::Rules;
use super::part::{self, Part, PartForm, VALUE};
use crate::board::{Board, Codes, Face, Faces, Word};
use crate::error::{Error, Result, counted};
use crate::grid::Size;
use crate::layer::Domain;
use crate::{limits, text};

/// A board as it is written, less its walls, fills and `input.list`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Spelling<S = String> {
    /// The size that the header gives. With `points`, the board has a row and a column more.
    pub size: Size,
    /// The value of each parameter of the rules, if it has one.
    pub params: Vec<Option<i64>>,
    /// The rules' parts, in order. Rules with none have one grid, `value`, if they have `input.cells`.
    pub parts: Vec<Spelled<S>>,
}

/// The tokens of one part.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Spelled<S = String> {
    /// The part's name.
    pub name: String,
    /// How it is laid out.
    pub form: PartForm,
    /// In reading order over the form's [extent](PartForm::extent); none, if an optional part is missing. A list is
    /// one token, with a space between its integers.
    pub tokens: Vec<S>,
}

impl<S> Spelled<S> {
    /// These tokens of `part`.
    pub fn new(part: &Part, tokens: Vec<S>) -> Self {
        Self { name: part.name.clone(), form: part.form, tokens }
    }
}

impl Spelling {
    /// How `board` is written. Where rules with no parts give two tokens one meaning, it has the first.
    pub fn of(rules: &Rules, board: &Board) -> Self {
        let (layout, size) = (&rules.layout, board.squares());
        let spelled = |part: &Part| {
            let extent = part.form.extent(size);
            let cells = (0..extent.area()).map(|at| board.size().cell(at / extent.cols, at % extent.cols));
            Spelled::new(part, cells.filter_map(|cell| board.token(part.layer.id, cell)).map(String::from).collect())
        };
        let grid = layout.alphabet.iter().map(|_| {
            let words: Vec<String> = board.faces().palette.iter().map(|&face| layout.token(face)).collect();
            let tokens = size.cells().map(|cell| words[board.faces().code(cell)].clone()).collect();
            Spelled { name: VALUE.into(), form: PartForm::Grid, tokens }
        });
        let params = (0..rules.params.len()).map(|param| board.param(param)).collect();
        Self { size, params, parts: grid.chain(layout.parts.iter().map(spelled)).collect() }
    }
}

impl<S: AsRef<str>> Spelling<S> {
    /// The board, which has not been tested against `valid`. The parameters that give its size are made to agree.
    pub fn board(&self, rules: &Rules) -> Result<Board> {
        let (layout, mut params) = (&rules.layout, self.params.clone());
        assert_eq!(self.parts.len(), layout.parts.len() + layout.alphabet.iter().len(), "tokens for every part");
        layout.rows.into_iter().for_each(|param| params[param] = Some(self.size.rows as i64));
        layout.cols.into_iter().for_each(|param| params[param] = Some(self.size.cols as i64));
        let size = rules.cells_for(self.size)?;
        let board = match &layout.alphabet {
            Some(alphabet) => {
                let face = |token: &S| {
                    let blank = layout.padding.or(alphabet.blank()).filter(|_| token.as_ref().is_empty());
                    let face = alphabet.sense(token.as_ref())?.map(|sense| sense.face);
                    face.or(blank).ok_or_else(|| alphabet.unknown(token.as_ref()))
                };
                self.check_count(&self.parts[0])?;
                let placed = |(at, token)| {
                    let (row, col) = (at / self.size.cols + 1, at % self.size.cols + 1);
                    face(token).map_err(|error| error.about(&format!("row {row}, column {col}")))
                };
                Board::new(
                    size,
                    self.parts[0].tokens.iter().enumerate().map(placed).collect::<Result<_>>()?,
                    Vec::new(),
                )
            }
            None => self.layered(rules, size)?,
        };
        Ok(layout.with_lists(board.with_header(self.size, &params), Vec::new()))
    }

    fn check_count(&self, spelled: &Spelled<S>) -> Result<()> {
        let (found, due) = (spelled.tokens.len(), spelled.form.extent(self.size).area());
        let wrong = || Error::input(format!("`{}` has {}; expected {due}", spelled.name, counted(found, "token")));
        if found == due { Ok(()) } else { Err(wrong()) }
    }

    /// A board with the layers of each part. The kinds of all parts are in its own faces.
    fn layered(&self, rules: &Rules, size: Size) -> Result<Board> {
        let mut laid = Vec::new();
        for (part, spelled) in rules.layout.parts.iter().zip(&self.parts) {
            if !(part.is_optional && spelled.tokens.is_empty()) {
                self.check_count(spelled)?;
            }
            let about = |error: Error| error.about(&format!("part `{}`", part.name));
            laid.push((part, layers(part, &spelled.tokens, self.size, size).map_err(about)?));
        }
        let face = |cell| {
            let is_beyond = PartForm::Grid.index(self.size, size.position(cell)).is_none();
            let first = rules.layout.beyond.filter(|_| is_beyond).map_or(Face::BLANK, |kind| Face::BLANK.with(kind));
            laid.iter().fold(first, |face, (part, (_, layers))| {
                let own = layers[0].palette[layers[0].code(cell)];
                if part.is_main() { own.with_kinds_of(face) } else { face.with_kinds_of(own) }
            })
        };
        let board = Board::new(size, size.cells().map(face).collect(), Vec::new());
        Ok(laid.into_iter().fold(board, |board, (part, (words, layers))| {
            let board = layers.into_iter().fold(board, |board, faces| board.with_layer(Domain::Cells, faces));
            board.with_words(part.layer.id, words)
        }))
    }
}

impl Rules {
    /// The size of a board of so many `squares`, unless its layers would be past the limit.
    pub fn cells_for(&self, squares: Size) -> Result<Size> {
        let size = if self.layout.beyond.is_some() { PartForm::Points.extent(squares) } else { squares };
        let layers = 1 + self.layout.parts.iter().map(Part::layers).sum::<usize>();
        let what = "cells, counted once more for each field and twice more for each part";
        limits::within(size.area().saturating_mul(layers), limits::CELLS, what).map(|()| size)
    }
}

/// The different tokens of a part, and its layers on a board of `size`, whose palettes begin with those tokens.
fn layers(part: &Part, tokens: &[impl AsRef<str>], squares: Size, size: Size) -> Result<(Vec<Word>, Vec<Faces>)> {
    let mut texts = IndexSet::with_hasher(FxBuildHasher);
    let places: Vec<u32> = tokens.iter().map(|token| texts.insert_full(token.as_ref()).0 as u32).collect();
    let none = texts.len() as u32;
    let code = |cell| part.form.index(squares, size.position(cell)).and_then(|at| places.get(at).copied());
    let codes: Vec<u32> = size.cells().map(|cell| code(cell).unwrap_or(none)).collect();

    let valued = |value: Option<i64>| value.map_or(Face::BLANK, |value| Face::BLANK.with_value(value));
    let (mut words, mut palettes, mut labels) = (Vec::new(), vec![Vec::new(); part.layers()], IndexSet::new());
    for &token in &texts {
        let sense = part.sense(token)?;
        // `07` and `7` are one label.
        let mut label = || labels.insert_full(token.parse::<i64>().map_err(|_| token)).0 as i64;
        let face = if part.form == PartForm::Labels { sense.face.with_value(label()) } else { sense.face };
        let field = |name: &String| valued(sense.fields.iter().find(|own| own.0 == name).map(|own| own.1));
        let faces = [face, valued(text::pack(token))].into_iter().chain(part.fields.iter().map(field));
        palettes.iter_mut().zip(faces).for_each(|(palette, face)| palette.push(face));
        let numbers = if part.form.is_lists() { part::numbers(token)? } else { None };
        words.push(Word { text: token.into(), numbers });
    }
    // A face with no value keeps the binder from making a table, so there is one only if some cell shows it.
    if codes.contains(&none) {
        palettes.iter_mut().for_each(|palette| palette.push(Face::BLANK));
    }
    let codes =
        if none < 256 { Codes::Narrow(codes.iter().map(|&code| code as u8).collect()) } else { Codes::Wide(codes) };
    Ok((words, palettes.into_iter().map(|palette| Faces { palette, codes: codes.clone() }).collect()))
}
