//! From rules, a board and a placement to a sheet: the marks that `[draw]` asks for, and the defaults for all the rest.

use std::time::Duration;

use gridproof_models::clock::Clock;
use gridproof_models::error::printable;
use gridproof_models::expr::{Env, Eval, Fault, Leaf, Op, Viewpoint};
use gridproof_models::grid::{Cell, Offset, Size};
use gridproof_models::id::LayerId;
use gridproof_models::layer::{Layer, Placement, Site};
use gridproof_models::play::{Drawn, Game};
use gridproof_models::rules::Verb;
use gridproof_models::rules::drawing::{Drawing, Mark, Motif};
use gridproof_models::rules::query::Print;

use super::clues::{self, Token, tidy};
use super::rooms;
use super::sheet::{Lattice, Sheet, Square};

/// How long the expressions of `[draw]` may take for one sheet.
const PATIENCE: Duration = Duration::from_secs(5);
/// The most lines that fit side by side between two cells.
const MOST_STRANDS: i64 = 5;

/// What the pieces of a placement are to its board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pieces {
    /// They are put on it.
    Added,
    /// It shows them already, and the placement chooses among them.
    Chosen,
}

/// What all sheets of one board have in common.
pub(super) struct Composer {
    /// Whether this is a puzzle for the pencil, whose solution is filled in.
    pub is_pencil: bool,
    /// The keys of `[draw]`, and the usual rooms if it names none, bound to the board.
    drawings: Vec<Drawing>,
    /// What the answer's grid prints for a cell.
    printed: Option<Drawing>,
    /// Whether the tokens are left out, as they are where they name rooms.
    hides_tokens: bool,
}

impl Composer {
    pub fn new(game: &Game) -> Self {
        let (clock, keys) = (Clock::start(Some(PATIENCE), None), &game.rules.drawings);
        let bound = |drawing: &Drawing| drawing.bound(Env { clock: &clock, ..game.env() });
        let printed = game.rules.answer.iter().find_map(placed_grid);
        let printed = printed.map(|each| bound(&Drawing { mark: Mark::Text, motif: Motif::Words(each.clone()) }));
        let mut drawings: Vec<Drawing> = keys.iter().map(bound).collect();
        if keys.iter().all(|key| key.mark != Mark::Rooms) {
            drawings.extend(rooms::usual(game));
        }
        let hides_tokens = keys.iter().any(|key| match &key.motif {
            Motif::Changes(room) => *room.op == Op::Leaf(Leaf::Value(Layer::GRID)),
            motif => key.mark == Mark::Text && matches!(motif, Motif::Nothing),
        });
        Self { is_pencil: printed.is_some(), drawings, printed, hides_tokens }
    }

    /// The top-left cells of the board, at most `most` of them.
    pub fn sheet(&self, game: &Game, placement: Option<&(Placement, Pieces)>, most: Size) -> Sheet {
        let (whole, clock) = (game.board.size(), Clock::start(Some(PATIENCE), None));
        let size = Size { rows: whole.rows.min(most.rows), cols: whole.cols.min(most.cols) };
        let bare = Eval::new(Env::new(game.board, &clock));
        let placing = placement.map(|(placement, _)| bare.placing(placement));
        let laid = placement.filter(|_| !game.poses.0.is_empty());
        let origins = laid.map_or(Vec::new(), |(placement, _)| game.poses.origins(placement));
        let mut pen =
            Pen { composer: self, game, eval: placing.as_ref().unwrap_or(&bare), placement, origins, fault: None };
        let cells = size.cells().map(|cell| size.position(cell)).map(|(row, col)| whole.cell(row, col));
        let squares = cells.map(|cell| pen.square(cell)).collect();
        Sheet {
            whole,
            size,
            lattice: match &game.verb {
                _ if game.rules.layout.beyond.is_none() => Lattice::Squares,
                Verb::Place(place) if place.links().is_some() && !self.is_off(Mark::Line) => Lattice::Linked,
                _ => Lattice::Points,
            },
            is_pencil: self.is_pencil,
            squares,
            points: clues::on_points(game, size),
            outside: clues::outside(game, size),
            remark: pen
                .fault
                .map(|fault| format!("[draw] left a mark out: {}", printable(game.error(&fault).message()))),
        }
    }

    fn has_key(&self, mark: Mark) -> bool {
        self.drawings.iter().any(|drawing| drawing.mark == mark)
    }

    /// Whether the key of `mark` is `false`.
    fn is_off(&self, mark: Mark) -> bool {
        self.drawings.iter().any(|drawing| drawing.mark == mark && matches!(drawing.motif, Motif::Nothing))
    }
}

/// What `piece` prints for a cell, if it holds the grid of a placement.
fn placed_grid(piece: &Print) -> Option<&Print> {
    match piece {
        Print::Placing(_, piece) if let Print::Grid(each, _) = &**piece => Some(each),
        Print::If(_, a, b) => placed_grid(a).or(placed_grid(b)),
        _ => None,
    }
}

/// Fills in the squares of one sheet.
struct Pen<'a> {
    composer: &'a Composer,
    game: &'a Game<'a>,
    eval: &'a Eval<'a>,
    placement: Option<&'a (Placement, Pieces)>,
    /// For each cell, the one from which the piece on it is laid. Empty unless pieces have several cells.
    origins: Vec<Option<Cell>>,
    /// The first expression that had no value.
    fault: Option<Fault>,
}

impl Pen<'_> {
    fn square(&mut self, cell: Cell) -> Square {
        let (board, layout) = (self.game.board, &self.game.rules.layout);
        let fill = layout.fills.iter().find(|&&(_, kind)| board.face(cell).is(kind));
        let is_listed = |&side: &Offset| {
            let mut lists = layout.lists.iter().filter(|list| list.is_edge());
            let link = Site::link(board.size(), cell, side);
            link.is_some_and(|link| lists.any(|list| board.face_at(list.layer.id, link).is(list.kind)))
        };
        let mut square = Square {
            marks: Vec::new(),
            fill: fill.map(|fill| fill.0.unwrap_or(0xC0_C0C0)),
            listed: Offset::SIDES.into_iter().filter(is_listed).collect(),
        };
        let token = self.token(cell);
        let shows_piece = self.ask_rules(cell, &mut square);
        let clue = self.clue(cell, &token, &mut square);
        let [lines, cuts] = self.decided(cell);
        square.marks.extend(self.piece(cell, &token).filter(|_| !shows_piece && lines.is_none()));
        square.marks.splice(..0, [lines, cuts].into_iter().flatten());
        write(clue, &token, &mut square);
        square.marks.iter_mut().for_each(|drawn| drawn.text = tidy(&drawn.text));
        square.marks.extend(along(Mark::Rooms, true, |side| board.closed(cell, side).into()));
        if square.has(Mark::Gap) || layout.beyond.is_some_and(|beyond| board.face(cell).is(beyond)) {
            square.marks.retain(|drawn| matches!(drawn.mark, Mark::Line | Mark::Dot));
            square.marks.push(Drawn::new(Mark::Gap, true));
        }
        square
    }

    /// The token of a cell, unless it says nothing.
    fn token(&self, cell: Cell) -> Token {
        let token = Token::at(self.game, cell);
        let is_blank = if self.composer.is_pencil { token.is_blank() } else { token.is(&["."]) };
        if is_blank || self.composer.hides_tokens { Token::default() } else { token }
    }

    /// Whether a key has nothing to say of a cell until there is a solution.
    fn waits(&self, drawing: &Drawing, cell: Cell) -> bool {
        self.placement.is_none() && !drawing.is_given(self.eval, cell)
    }

    /// Adds the marks of `[draw]`. Returns whether one of them stands for the piece in the cell.
    fn ask_rules(&mut self, cell: Cell, square: &mut Square) -> bool {
        let mut shows_piece = false;
        for drawing in &self.composer.drawings {
            if self.waits(drawing, cell) {
                continue;
            }
            match drawing.at(self.eval, cell) {
                Ok(drawn) => {
                    shows_piece |= drawn.is_some() && !is_border(drawing.mark) && drawing.reads_placement();
                    square.marks.extend(drawn);
                }
                Err(fault) => drop(self.fault.get_or_insert(fault)),
            }
        }
        shows_piece
    }

    /// As much of a token as no mark stands for. A token that has no mark yet gets its usual one.
    fn clue(&self, cell: Cell, token: &Token, square: &mut Square) -> String {
        let is_marked = square.marks.iter().any(|drawn| !is_border(drawn.mark) && drawn.mark != Mark::Corner);
        let is_drawn = if self.composer.is_pencil { is_marked } else { square.ground().is_some() };
        let usual = self.usual(cell, token).filter(|&mark| !is_drawn && !self.composer.has_key(mark));
        square.marks.extend(usual.map(|mark| Drawn::new(mark, true)));
        // A bare board must not lose a clue that only the solution's marks would stand for.
        let is_left_out =
            self.composer.has_key(Mark::Text) && !self.composer.drawings.iter().any(|key| self.waits(key, cell));
        if square.has(Mark::Text) || token.is_shown_by(square.text(Mark::Corner)) {
            String::new()
        } else if is_marked || is_left_out || usual.is_some_and(|mark| mark != Mark::Shade) {
            token.number()
        } else {
            token.whole()
        }
    }

    /// The mark of a token that is a picture of one, or of a cell that nothing can stand on.
    fn usual(&self, cell: Cell, token: &Token) -> Option<Mark> {
        let on = match &self.game.rules.verb {
            _ if self.composer.is_pencil && token.is(&["o"]) => return Some(Mark::Circle),
            _ if self.composer.has_key(Mark::Black) => return None,
            _ if clues::is_hole(self.game, cell) => return Some(Mark::Black),
            // Here `on` also leaves out the clues, which are seldom black.
            _ if self.composer.is_pencil => return token.is(&["x", "#", "@"]).then_some(Mark::Black),
            // Where it names the pieces to choose among, the other cells are merely empty.
            Verb::Place(place)
                if place.require.is_empty() && matches!(*place.pieces().on.op, Op::Leaf(Leaf::Is(..))) =>
            {
                return token.is(&["#"]).then_some(Mark::Black);
            }
            Verb::Place(place) => &place.pieces().on,
            Verb::Walk(walk) => &walk.on,
            Verb::Blast(blast) => &blast.breaks,
        };
        let is_ruled_out = self.eval.holds(on, &Viewpoint::at(cell)).is_ok_and(|on| !on);
        is_ruled_out.then(|| if token.is(&["#", ""]) { Mark::Black } else { Mark::Shade })
    }

    /// The lines that the solution draws from a cell, and the borders of the region or the piece that it puts the cell in.
    fn decided(&self, cell: Cell) -> [Option<Drawn>; 2] {
        let (Some((placement, _)), Verb::Place(place)) = (self.placement, &self.game.verb) else { return [None, None] };
        let beside = |layer: LayerId, side| placement.layers[layer].beside(cell, side);
        let origin = |side| *self.origins.get(self.game.board.size().step(cell, side)?.index())?;
        let links = place.links().filter(|_| !self.composer.is_off(Mark::Line));
        [
            links.and_then(|links| along(Mark::Line, false, |side| beside(links, side).min(MOST_STRANDS) as usize)),
            match place.joins() {
                Some(joins) => along(Mark::Rooms, false, |side| (beside(joins, side) == 0).into()),
                None => along(Mark::Rooms, false, |side| (origin(Offset::HERE) != origin(side)).into()),
            },
        ]
    }

    /// The piece in a cell, as it is drawn by default.
    fn piece(&self, cell: Cell, token: &Token) -> Option<Drawn> {
        let (Some((placement, Pieces::Added)), Verb::Place(place)) = (self.placement, &self.game.verb) else {
            return None;
        };
        // A piece of several cells has its outline.
        if !self.origins.is_empty() {
            return None;
        }
        let pick = placement.pick(cell);
        let printed = self.composer.printed.as_ref().and_then(|printed| printed.at(self.eval, cell).ok()?);
        let is_numbered = place.pieces().range[1].constant() != Some(1);
        let words = |text: String| Drawn::words(Mark::Text, false, text);
        let piece = match printed.map(|printed| printed.text) {
            Some(text) if is_numbered && text == "x" && token.text.is_empty() && pick == 0 => {
                Drawn::new(Mark::Shade, false)
            }
            _ if pick == 0 => return None,
            Some(text) if text == "*" => words("★".into()),
            Some(text) if is_numbered || text.parse::<u64>().is_ok_and(|number| number > 1) => words(text),
            Some(text) if text == "o" => Drawn::new(Mark::Circle, false),
            Some(_) => Drawn::new(Mark::Shade, false),
            None if is_numbered => words(pick.to_string()),
            None if token.value.is_some() => return None,
            None => Drawn::new(Mark::Disc, false),
        };
        let is_replaced =
            if piece.mark == Mark::Text { self.composer.is_off(Mark::Text) } else { self.composer.has_key(piece.mark) };
        (!is_replaced).then_some(piece)
    }
}

/// Writes the `clue` that is left of a token. What the solution merely repeats of that token is given.
fn write(clue: String, token: &Token, square: &mut Square) {
    let found = square.text(Mark::Text);
    if !clue.is_empty() && found != clue {
        // A clue makes way for what the solution writes.
        let mark = if found.is_empty() { Mark::Text } else { Mark::Corner };
        square.marks.push(Drawn::words(mark, true, clue));
    } else if !token.is_shown_by(square.text(Mark::Corner)) {
        square.marks.iter_mut().for_each(|drawn| drawn.is_given |= token.is_shown_by(&drawn.text));
    }
}

/// A mark that has each side as often as `count` says, if it has any.
fn along(mark: Mark, is_given: bool, count: impl Fn(Offset) -> usize) -> Option<Drawn> {
    let steps: Vec<Offset> =
        Offset::SIDES.into_iter().flat_map(|side| std::iter::repeat_n(side, count(side))).collect();
    (!steps.is_empty()).then(|| Drawn { steps, ..Drawn::new(mark, is_given) })
}

fn is_border(mark: Mark) -> bool {
    matches!(mark, Mark::Rooms | Mark::Cages)
}
