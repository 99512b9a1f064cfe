//! Numbers, truths and text, by a plain walk of the syntax.

use std::collections::BTreeSet;

use gridproof_models::board::{Board, Kind};
use gridproof_models::expr::arithmetic::{Binary, Sense, Unary};
use gridproof_models::expr::syntax::{Form, Infix, Syntax};
use gridproof_models::expr::{Cause, Fault};
use gridproof_models::grid::{Address, Cell, Offset};
use gridproof_models::id::ListId;
use gridproof_models::outcome::{Placement, Solution};

use gridproof_models::rules::{Rules, Verb};

use super::listing::{Landing, Listing};
use crate::context::{Context, Stop};

/// The built-in `total` and `solutions`, as a query that the checker wrote for `max` or `grid` names them.
pub(super) const BUILT_IN_TOTAL: &str = "the total";
const BUILT_IN_SOLUTIONS: &str = "the solutions";

/// Where an expression is read.
#[derive(Clone, Copy, Default)]
pub(super) struct Position<'a> {
    pub cell: Cell,
    /// The entry at hand, by its list and its place there.
    pub entry: Option<(ListId, usize)>,
    pub asker: Option<&'a Position<'a>>,
    /// The variables that are read by name.
    pub now: Option<&'a Landing>,
    /// The moment before the move in hand.
    pub before: Option<&'a Landing>,
    /// The last landing that `visited` counts.
    pub past: Option<&'a Landing>,
    pub steps: i64,
    pub moved: bool,
    pub walled: bool,
    pub stuck: bool,
    pub placement: Option<&'a Placement>,
}

impl<'a> Position<'a> {
    pub fn at(cell: Cell) -> Self {
        Self { cell, ..Self::default() }
    }

    pub fn standing(landing: &'a Landing) -> Self {
        Self {
            now: Some(landing),
            past: Some(landing),
            steps: landing.steps,
            moved: !landing.first,
            ..Self::at(landing.cell)
        }
    }

    pub fn member(&'a self, cell: Cell) -> Self {
        Self { cell, entry: None, asker: Some(self), ..*self }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Sort {
    Truth,
    Number,
    Cells,
    Solutions,
    Text,
}

/// The number of a piece, and its offsets in one pose.
pub(super) type Pose = (i64, BTreeSet<(i64, i64)>);

pub(super) struct Interpreter<'a> {
    pub context: Context<'a>,
    pub rules: &'a Rules,
    pub board: &'a Board,
    pub listing: &'a Listing,
    /// What each pick lays, once that is known.
    pub poses: std::cell::OnceCell<Vec<Pose>>,
    work: std::cell::Cell<usize>,
}

/// The most names that brute force reads, for the listing or for one query, before it gives up.
const MOST_WORK: usize = 20_000_000;

pub(super) fn too_large() -> Stop {
    Stop::unsupported("the solutions are too many or too long for brute force")
}

impl<'a> Interpreter<'a> {
    pub fn new(context: Context<'a>, listing: &'a Listing) -> Self {
        Self {
            context,
            rules: context.game.rules,
            board: context.game.board,
            listing,
            poses: Default::default(),
            work: 0.into(),
        }
    }

    pub fn work(&self, amount: usize) -> Result<(), Stop> {
        self.work.set(self.work.get() + amount);
        self.context.budget.tick(8 * amount)?;
        if self.work.get() > MOST_WORK { Err(too_large()) } else { Ok(()) }
    }

    /// `syntax`, or what it stands for if it is a `let`.
    pub fn resolved<'s>(&'s self, syntax: &'s Syntax) -> &'s Syntax {
        match &*syntax.form {
            Form::Name(name) if let Some(body) = self.rules.written.lets.get(name) => self.resolved(body),
            _ => syntax,
        }
    }

    pub fn is_declared(&self, name: &str) -> bool {
        self.rules.kinds.iter().any(|kind| kind == name)
            || self.rules.param(name).is_some()
            || self.rules.written.state.contains_key(name)
    }

    pub fn sort(&self, syntax: &Syntax) -> Sort {
        const SHAPES: &str =
            "board here up down left right up_left up_right down_left down_right sides corners linked region";
        const NUMBERS: &str = "value row col rows cols total steps walkers pick piece min max entry row2 col2 degree";
        let among = |words: &str, name: &str| words.split(' ').any(|word| word == name);
        match &*self.resolved(syntax).form {
            Form::Name(name) if let Some([start, _]) = self.rules.written.state.get(name) => self.sort(start),
            Form::Name(name) if self.rules.param(name).is_some() || self.list_with(name).is_some() => Sort::Number,
            Form::Name(name) if let Some(sort) = self.part_sort(name) => sort,
            Form::Name(name) if self.is_declared(name) => Sort::Truth,
            Form::Name(name) if among("solutions starting passing ending", name) || name == BUILT_IN_SOLUTIONS => {
                Sort::Solutions
            }
            Form::Name(name) if among(SHAPES, name) => Sort::Cells,
            form @ (Form::Name(_) | Form::Call(..)) if matches!(form.name(), Some("token" | "ways")) => Sort::Text,
            Form::Text(_) => Sort::Text,
            Form::Name(name) if !among(NUMBERS, name) => Sort::Truth,
            Form::Of(_, inner) => self.sort(inner),
            Form::Infix(Infix::Union | Infix::Intersection, a, b) => self.sort(a).max(self.sort(b)),
            Form::Infix(Infix::Binary(Binary::Subtract), a, b) => self.sort(a).max(self.sort(b)).max(Sort::Number),
            Form::Infix(Infix::Binary(op), ..) if !op.compares() => Sort::Number,
            Form::Not(_) | Form::Infix(..) => Sort::Truth,
            Form::Call(name, arguments) if among("if nth", name) => {
                arguments[1..].iter().map(|choice| self.sort(choice)).fold(Sort::Truth, Sort::max)
            }
            Form::Call(name, arguments) if among("where argmin argmax", name) => {
                self.sort(&arguments[0]).max(Sort::Cells)
            }
            Form::Call(name, _) if among("square diamond cross block step leap sides toward hit arm", name) => {
                Sort::Cells
            }
            Form::Call(name, _) if among("same ray rook bishop reach group each", name) => Sort::Cells,
            Form::Call(name, _) if among("wall connected any all has runs", name) => Sort::Truth,
            _ => Sort::Number,
        }
    }

    pub fn truth(&self, syntax: &Syntax, position: &Position) -> Result<bool, Stop> {
        Ok(match &*self.resolved(syntax).form {
            Form::Infix(Infix::Or | Infix::Union, a, b) => self.truth(a, position)? || self.truth(b, position)?,
            Form::Infix(Infix::And | Infix::Intersection, a, b) => {
                self.truth(a, position)? && self.truth(b, position)?
            }
            Form::Infix(Infix::Binary(Binary::Subtract), a, b) => {
                self.truth(a, position)? && !self.truth(b, position)?
            }
            Form::Infix(Infix::Implies, a, b) => !self.truth(a, position)? || self.truth(b, position)?,
            _ if self.sort(syntax) == Sort::Cells => self.cells(syntax, position)?.contains(&position.cell),
            _ => self.number(syntax, position)? != 0,
        })
    }

    /// The position that `here.` or `prev.` leads to.
    pub fn framed<'p>(&self, frame: &str, syntax: &Syntax, position: &Position<'p>) -> Result<Position<'p>, Stop> {
        if frame == "here" {
            return Ok(*position.asker.unwrap_or(position));
        }
        Ok(Position::standing(
            position.before.ok_or_else(|| Fault::new(Cause::NoPrevious, syntax.span, Some(position.cell)))?,
        ))
    }

    pub fn number(&self, syntax: &Syntax, position: &Position) -> Result<i64, Stop> {
        let syntax = self.resolved(syntax);
        let fault = |cause| Stop::Fault(Fault::new(cause, syntax.span, Some(position.cell)));
        match &*syntax.form {
            Form::Int(value) => Ok(*value),
            Form::Text(_) | Form::Template(_) => unreachable!("the checker admits text only where it is printed"),
            Form::Name(name) => self.name(name, position)?.map_err(fault),
            Form::Of(frame, inner) => self.number(inner, &self.framed(frame, syntax, position)?),
            Form::Negate(a) => Binary::Subtract.apply(0, self.number(a, position)?).map_err(fault),
            Form::Not(a) => Ok((!self.truth(a, position)?).into()),
            Form::Infix(Infix::Binary(op), a, b) if self.sort(a) == Sort::Text => {
                Ok(((self.text(a, position)? == self.text(b, position)?) == (*op == Binary::Equal)).into())
            }
            Form::Infix(Infix::Binary(op), a, b) => {
                op.apply(self.number(a, position)?, self.number(b, position)?).map_err(fault)
            }
            Form::Infix(..) => Ok(self.truth(syntax, position)?.into()),
            Form::Call(name, arguments) => self.call(name, arguments, position)?.map_err(fault),
        }
    }

    fn name(&self, name: &str, position: &Position) -> Result<Result<i64, Cause>, Stop> {
        self.work(1)?;
        let (rules, board, face) = (self.rules, self.board, self.board.face(position.cell));
        let (row, col) = board.size().position(position.cell);
        let (top, left, bottom, right) = (row == 0, col == 0, row + 1 == board.rows(), col + 1 == board.cols());
        Ok(Ok(match name {
            _ if let Some(crosses) = self.crosses(name, position)? => crosses.into(),
            _ if let Some(kind) = rules.kinds.iter().position(|kind| kind == name) => face.is(Kind(kind as u8)).into(),
            _ if let Some(param) = rules.param(name) => return Ok(board.param(param).ok_or(Cause::NoValue)),
            _ if let Some(value) = self.part_value(name, position.cell) => return Ok(value),
            _ if let Some(state) = rules.written.state.get_index_of(name) => {
                position.now.map_or(0, |now| now.state[state])
            }
            _ if self.list_with(name).is_some() => return self.field(name, position),
            "entry" | "row2" | "col2" => return self.field(name, position),
            "value" => return Ok(face.value().ok_or(Cause::NoValue)),
            "true" | "false" => (name == "true").into(),
            "row" => row as i64 + 1,
            "col" => col as i64 + 1,
            "rows" => board.rows() as i64,
            "cols" => board.cols() as i64,
            "top_left" => (top && left).into(),
            "top_right" => (top && right).into(),
            "bottom_left" => (bottom && left).into(),
            "bottom_right" => (bottom && right).into(),
            "rim" => (top || left || bottom || right).into(),
            "degree" | "turn" | "straight" | "loop" => self.of_links(name, position)?,
            "total" | BUILT_IN_TOTAL => match position.placement {
                Some(placement) => return self.placed_total(placement),
                None => position.now.map_or(0, |now| now.total),
            },
            "steps" => position.steps,
            "first" => (!position.moved).into(),
            "visited" => position.past.is_some_and(|past| past.visited.contains(&position.cell)).into(),
            "walkers" => position.now.map_or(1, |now| now.walkers),
            "walled" => position.walled.into(),
            "stuck" => position.stuck.into(),
            "pick" => position.placement.map_or(0, |placement| placement.pick(position.cell)),
            "placed" => position.placement.is_some_and(|placement| placement.pick(position.cell) != 0).into(),
            "piece" => self.lying(position.placement, position.cell)?.0,
            "covered" => (self.lying(position.placement, position.cell)?.0 != 0).into(),
            "min" | "max" => return Ok(self.best_total(name, None, position)?.0.ok_or(Cause::Empty)),
            _ => {
                return Ok(name
                    .parse::<Address>()
                    .ok()
                    .and_then(|address| board.cell_at(address))
                    .map(|cell| (cell == position.cell).into())
                    .ok_or(Cause::OffBoard));
            }
        }))
    }

    fn placed_total(&self, placement: &Placement) -> Result<Result<i64, Cause>, Stop> {
        let mut total = 0i128;
        for cell in placement.placed().iter() {
            let position = Position { placement: Some(placement), ..Position::at(cell) };
            total += i128::from(self.key("gain").map_or(Ok(1), |gain| self.number(gain, &position))?);
        }
        Ok(total.try_into().map_err(|_| Cause::Overflow))
    }

    /// A key of the verb, if it is given.
    pub fn key(&self, key: &str) -> Option<&'a Syntax> {
        self.rules.written.keys.get(key)?.first()
    }

    fn best_total(
        &self,
        sense: &str,
        pool: Option<&Syntax>,
        position: &Position,
    ) -> Result<(Option<i64>, Vec<usize>), Stop> {
        let name = |name: &str| Syntax::new(Form::Name(name.into()), Default::default());
        self.query(sense, &[pool.cloned().unwrap_or(name(BUILT_IN_SOLUTIONS)), name(BUILT_IN_TOTAL)], position)
    }

    fn call(&self, name: &str, arguments: &[Syntax], position: &Position) -> Result<Result<i64, Cause>, Stop> {
        let number = |index: usize| self.number(&arguments[index], position);
        let sense = if name == "min" { Sense::Min } else { Sense::Max };
        let each = |read: &dyn Fn(&Position) -> Result<i64, Stop>| -> Result<Vec<i64>, Stop> {
            self.members(&arguments[0], position)?.iter().map(read).collect()
        };
        let values = || each(&|member| self.number(&arguments[1], member));
        Ok(match (name, self.sort(&arguments[0])) {
            ("has", _) => Ok(self.has(&arguments[0], position)?.into()),
            ("abs", _) => Unary::Abs.apply(number(0)?),
            ("sqrt", _) => Unary::Sqrt.apply(number(0)?),
            ("pow", _) => Binary::Power.apply(number(0)?, number(1)?),
            ("gcd", _) => {
                let euclid =
                    std::iter::successors(Some((i128::from(number(0)?), i128::from(number(1)?))), |&(a, b)| {
                        Some((b, a.checked_rem(b)?))
                    });
                euclid.last().and_then(|(divisor, _)| divisor.abs().try_into().ok()).ok_or(Cause::Overflow)
            }
            ("if" | "nth", _) => Ok(self.number(self.chosen(name, arguments, position)?, position)?),
            ("link", _) => Ok(self
                .cells(&arguments[0], position)?
                .into_iter()
                .map(|other| self.lines(position, position.cell, other))
                .sum()),
            ("label", _) => {
                self.cells(&arguments[0], position)?.first().map(|first| first.index() as i64 + 1).ok_or(Cause::Empty)
            }
            ("runs", _) => self.runs(arguments, position)?.map(i64::from).ok_or(Cause::NoValue),
            ("product", _) => {
                let factors = values()?;
                let product = || factors.iter().try_fold(1i128, |product, &factor| product.checked_mul(factor.into()));
                (if factors.contains(&0) { Some(0) } else { product() })
                    .and_then(|product| product.try_into().ok())
                    .ok_or(Cause::Overflow)
            }
            ("wall", _) => Ok(self
                .offsets(&arguments[0], position)?
                .into_iter()
                .any(|(rows, cols)| self.board.closed(position.cell, Offset::new(rows as i32, cols as i32)))
                .into()),
            ("connected", _) => Ok(self.is_connected(&arguments[0], arguments.get(1), position)?.into()),
            ("any", _) => self.call("count", arguments, position)?.map(|count| (count > 0).into()),
            ("all", _) => {
                let fails = Syntax::new(Form::Not(arguments[1].clone()), arguments[1].span);
                self.call("count", &[arguments[0].clone(), fails], position)?.map(|count| (count == 0).into())
            }
            ("count", Sort::Solutions) => Ok(self.query(name, arguments, position)?.1.len() as i64),
            (_, Sort::Solutions) => self.query(name, arguments, position)?.0.ok_or(Cause::Empty),
            ("count", _) => {
                Ok(each(&|member| arguments.get(1).map_or(Ok(1), |test| Ok(self.truth(test, member)?.into())))?
                    .iter()
                    .sum())
            }
            ("sum", _) => values()?.into_iter().map(i128::from).sum::<i128>().try_into().map_err(|_| Cause::Overflow),
            ("min" | "max", Sort::Cells | Sort::Truth) if arguments.len() == 2 => {
                sense.best(values()?).ok_or(Cause::Empty)
            }
            ("min" | "max", _) => {
                sense.best((0..arguments.len()).map(number).collect::<Result<Vec<_>, _>>()?).ok_or(Cause::Empty)
            }
            _ => return Err(Stop::unsupported(format!("brute force does not know `{name}`"))),
        })
    }

    /// The argument that `if` or `nth` chooses.
    pub fn chosen<'s>(&self, name: &str, arguments: &'s [Syntax], position: &Position) -> Result<&'s Syntax, Stop> {
        let place = if name == "if" {
            2 - i64::from(self.truth(&arguments[0], position)?)
        } else {
            self.number(&arguments[0], position)?
        };
        let choice = usize::try_from(place).ok().filter(|&place| place > 0).and_then(|place| arguments.get(place));
        Ok(choice.ok_or_else(|| Fault::new(Cause::NoSuchChoice, arguments[0].span, Some(position.cell)))?)
    }

    pub fn text(&self, syntax: &Syntax, position: &Position) -> Result<String, Stop> {
        match &*self.resolved(syntax).form {
            Form::Text(text) => Ok(text.clone()),
            Form::Call(name, arguments) if name == "if" || name == "nth" => {
                self.text(self.chosen(name, arguments, position)?, position)
            }
            Form::Of(frame, inner) => self.text(inner, &self.framed(frame, syntax, position)?),
            Form::Name(name) if self.sort(syntax) == Sort::Text && name == "ways" => Ok(self.ways(position)),
            Form::Name(_) if self.sort(syntax) == Sort::Text => {
                self.token(&Syntax::new(Form::Name("the value".into()), syntax.span), position)
            }
            Form::Call(name, arguments) if name == "token" => self.token(&arguments[0], position),
            Form::Template(pieces) => pieces.iter().map(|piece| self.text(piece, position)).collect(),
            Form::Call(name, arguments) if name == "moves" => {
                let letters: Vec<char> = self.text(&arguments[1], position)?.chars().collect();
                let letter = |pair: &[Cell]| match self.board.size().offset(pair[0], pair[1]) {
                    Offset { rows: rows @ (-1 | 1), cols: 0 } => Ok(letters[usize::from(rows > 0)]),
                    Offset { rows: 0, cols: cols @ (-1 | 1) } => Ok(letters[2 + usize::from(cols > 0)]),
                    _ => Err(Fault::new(Cause::NoSideStep, syntax.span, Some(pair[0]))),
                };
                let lines = self
                    .any_routes(&arguments[0], position)?
                    .iter()
                    .map(|route| route.windows(2).map(letter).collect());
                Ok(lines.collect::<Result<Vec<String>, _>>()?.join("\n"))
            }
            Form::Call(name, arguments) if name == "list" && self.sort(&arguments[0]) == Sort::Solutions => {
                let cells = self.any_routes(&arguments[0], position)?.iter().flatten();
                let lines = cells.map(|&cell| self.text(&arguments[1], &position.member(cell)));
                Ok(lines.collect::<Result<Vec<_>, _>>()?.join("\n"))
            }
            Form::Call(name, arguments) if name == "list" => {
                let shown = self.showing(None, syntax, position)?;
                let lines =
                    self.members(&arguments[0], &shown)?.into_iter().map(|member| self.text(&arguments[1], &member));
                Ok(lines.collect::<Result<Vec<_>, _>>()?.join("\n"))
            }
            Form::Call(name, arguments) if name == "grid" => {
                let (pool, rest) = arguments.split_at((self.sort(&arguments[0]) == Sort::Solutions).into());
                let shown = self.showing(pool.first(), syntax, position)?;
                let gap = rest.get(1).map_or(Ok(" ".into()), |gap| self.text(gap, position))?;
                let cells = self.squares().map(|cell| self.text(&rest[0], &shown.member(cell)));
                let cells = cells.collect::<Result<Vec<_>, _>>()?;
                Ok(cells.chunks(self.board.squares().cols).map(|row| row.join(&gap)).collect::<Vec<_>>().join("\n"))
            }
            _ => Ok(self.number(syntax, position)?.to_string()),
        }
    }

    /// `position`; in a placement, with one of the best solutions in `pool`.
    fn showing<'p>(
        &'p self,
        pool: Option<&Syntax>,
        call: &Syntax,
        position: &Position<'p>,
    ) -> Result<Position<'p>, Stop> {
        let mut shown = *position;
        if matches!(self.rules.verb, Verb::Place(_)) && self.rules.written.has_verb {
            let best = self.best_total("max", pool, position)?.1;
            let first = best.first().ok_or_else(|| Fault::new(Cause::Empty, call.span, None))?;
            if let Solution::Placement(placement) = &self.listing.solutions[*first].solution {
                shown.placement = Some(placement);
            }
        }
        Ok(shown)
    }
}
