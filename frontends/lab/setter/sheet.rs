//! The sheet that a setter works on: a slot for each token of a board, and what may be written in it.

use std::rc::Rc;

use gridproof_models::board::Board;
use gridproof_models::error::Result;
use gridproof_models::expr::{Leaf, Op, Shape};
use gridproof_models::grid::{Cell, Size};
use gridproof_models::id::LayerId;
use gridproof_models::layer::Layer;
use gridproof_models::rules::alphabet::Alphabet;
use gridproof_models::rules::generate::Pattern;
use gridproof_models::rules::part::{Part, PartForm, VALUE};
use gridproof_models::rules::spelling::{Spelled, Spelling};
use gridproof_models::rules::{Place, Rules};

use super::rooms::Plan;
use super::vocabulary::{Scale, Token, Vocabulary};

/// The token in each slot.
pub(super) type Tokens = Vec<Rc<Token>>;

/// The same, but for one slot.
pub(super) fn edited(tokens: &Tokens, slot: usize, token: &Rc<Token>) -> Tokens {
    let mut tokens = tokens.clone();
    tokens[slot] = token.clone();
    tokens
}

/// One part of the input.
pub(super) struct Field<'a> {
    pub name: &'a str,
    pub form: PartForm,
    pub layer: LayerId,
    alphabet: &'a Alphabet,
    /// Whether the rules read its tokens as text.
    is_quoted: bool,
    pub vocabulary: Vocabulary,
    pub slots: std::ops::Range<usize>,
    /// If its tokens name rooms, what those may be like.
    pub rooms: Option<Plan>,
}

pub(super) struct Sheet<'a> {
    pub rules: &'a Rules,
    /// The size that the header gives, and that of the board.
    pub squares: Size,
    pub size: Size,
    params: Vec<Option<i64>>,
    pub fields: Vec<Field<'a>>,
    /// For each slot, the cells that get its token.
    pub cells: Vec<Vec<Cell>>,
}

impl<'a> Sheet<'a> {
    /// A sheet with no vocabulary yet.
    pub fn new(rules: &'a Rules, place: &Place, squares: Size, params: Vec<Option<i64>>) -> Result<Self> {
        let size = rules.cells_for(squares)?;
        let mut sheet = Self { rules, squares, size, params, fields: Vec::new(), cells: Vec::new() };
        if let Some(alphabet) = &rules.layout.alphabet {
            sheet.add(None, alphabet, alphabet.tokens.is_empty() && values_name_rooms(place));
        }
        for part in &rules.layout.parts {
            sheet.add(Some(part), &part.alphabet, part.form == PartForm::Labels);
        }
        Ok(sheet)
    }

    /// Adds a part, or the one grid of rules that have none.
    fn add(&mut self, part: Option<&'a Part>, alphabet: &'a Alphabet, has_rooms: bool) {
        let (name, form) = part.map_or((VALUE, PartForm::Grid), |part| (part.name.as_str(), part.form));
        let (layer, is_quoted) = part.map_or((Layer::GRID.id, false), |part| (part.layer.id, part.is_quoted));
        let slots = self.cells.len()..self.cells.len() + form.extent(self.squares).area();
        self.cells.resize(slots.end, Vec::new());
        for cell in self.size.cells() {
            let index = form.index(self.squares, self.size.position(cell));
            index.into_iter().for_each(|index| self.cells[slots.start + index].push(cell));
        }
        let hint = self.rules.generate.fields.iter().find(|field| field.0 == name);
        let end = |end: i64| usize::try_from(end).unwrap_or(0).max(1);
        let sizes = hint.map(|hint| end(*hint.1.start())..=end(*hint.1.end()));
        let rooms = has_rooms.then_some(Plan { sizes, is_boxy: self.rules.generate.pattern == Some(Pattern::Rooms) });
        let vocabulary = Vocabulary::default();
        self.fields.push(Field { name, form, layer, alphabet, is_quoted, vocabulary, slots, rooms });
    }

    /// Gives each part its vocabulary.
    pub fn stock(&mut self, scale: &Scale) {
        for field in self.fields.iter_mut().filter(|field| field.rooms.is_none()) {
            field.vocabulary = match field.form.is_lists() {
                true => Vocabulary::of_lists(),
                false => Vocabulary::of(self.rules, field.name, field.alphabet, field.is_quoted, scale),
            };
        }
    }

    pub fn field(&self, slot: usize) -> &Field<'a> {
        &self.fields[self.fields.partition_point(|field| field.slots.end <= slot)]
    }

    pub fn is_blank(&self, tokens: &Tokens, slot: usize) -> bool {
        self.field(slot).vocabulary.blank.as_ref().is_some_and(|blank| blank.text == tokens[slot].text)
    }

    /// Whether the hints give one of the kinds of `token` a share.
    pub fn has_share(&self, token: &Token) -> bool {
        self.rules.generate.densities.iter().any(|share| token.face.is(share.0))
    }

    pub fn board(&self, tokens: &Tokens) -> Result<Board> {
        let spelled = |field: &Field| Spelled {
            name: String::new(),
            form: field.form,
            tokens: tokens[field.slots.clone()].iter().map(|token| token.text.as_str()).collect(),
        };
        let parts = self.fields.iter().map(spelled).collect();
        Spelling { size: self.squares, params: self.params.clone(), parts }.board(self.rules)
    }

    /// How many side steps lie between two cells.
    pub fn distance(&self, a: Cell, b: Cell) -> usize {
        let offset = self.size.offset(a, b);
        (offset.rows.abs() + offset.cols.abs()) as usize
    }

    /// How far a slot is from the nearest of `cells`.
    pub fn reach(&self, slot: usize, cells: &[Cell]) -> usize {
        let distances =
            self.cells[slot].iter().flat_map(|&own| cells.iter().map(move |&cell| self.distance(own, cell)));
        distances.min().unwrap_or(0)
    }
}

/// Whether the rules count over `same(value)`, as those do whose grid holds the numbers of rooms.
fn values_name_rooms(place: &Place) -> bool {
    let is_room = |shape: &Shape| matches!(shape, Shape::Same(key) if *key.op == Op::Leaf(Leaf::Value(Layer::GRID)));
    let counts = |op: &Op| matches!(op, Op::Over(_, set, _) if is_room(&set.narrowed().map_or(set, |own| own.0).shape));
    place.require.iter().any(|rule| rule.mentions(counts))
}
