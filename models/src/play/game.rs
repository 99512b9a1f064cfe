//! Rules bound to a board.

use super::watched::watched;
use crate::board::Board;
use crate::clock::Clock;
use crate::error::{Error, ErrorKind, Result, quoted};
use crate::expr::arithmetic::Sense;
use crate::expr::bind::Binder;
use crate::expr::{Cause, Env, Eval, Expr, Fault, Poses, Viewpoint, Watch};
use crate::grid::Cell;
use crate::id::QueryId;
use crate::outcome::Ask;
use crate::rules::query::{Pool, Query, Space, Stage};
use crate::rules::{Blast, Decided, Param, Place, Rules, Var, Verb, Walk, Walkers};

/// Rules bound to a board.
#[derive(Debug)]
pub struct Game<'a> {
    /// The rules.
    pub rules: &'a Rules,
    /// The board.
    pub board: &'a Board,
    /// The clock that all work on the game runs against.
    pub clock: Clock,
    /// The verb, bound to the board.
    pub verb: Verb,
    /// The queries, bound to the board.
    pub queries: Vec<Query>,
    /// The cells at which it matters whether a route has visited them.
    pub watch: Watch,
    /// What each pick lays, if the pieces have several cells.
    pub poses: Poses,
}

impl<'a> Game<'a> {
    /// Binds the rules to a board that was read for them.
    pub fn new(rules: &'a Rules, board: &'a Board, clock: Clock) -> Self {
        let shapes = if let Verb::Place(place) = &rules.verb { place.shapes.as_ref() } else { None };
        let poses = shapes.map_or(Ok(Poses::default()), |shapes| shapes.poses(Env::new(board, &clock)));
        let (fault, poses) = (poses.as_ref().err().cloned(), poses.unwrap_or_default());
        let binder = Binder(Env { poses: &poses, ..Env::new(board, &clock) });
        let bind = |expr: &Expr| Expr { span: expr.span, ..binder.expr(expr) };
        let var = |var: &Var| Var { name: var.name.clone(), start: bind(&var.start), next: bind(&var.next), ..*var };
        let layer =
            |layer: &Decided| Decided { on: bind(&layer.on), range: layer.range.each_ref().map(bind), ..*layer };
        let verb = match &rules.verb {
            Verb::Walk(walk) => Verb::Walk(Walk {
                start: bind(&walk.start),
                moves: binder.set(&walk.moves),
                on: bind(&walk.on),
                cross: bind(&walk.cross),
                allow: bind(&walk.allow),
                end: bind(&walk.end),
                gain: bind(&walk.gain),
                vars: walk.vars.iter().map(var).collect(),
                walkers: walk
                    .walkers
                    .as_ref()
                    .map(|walkers| Walkers { range: walkers.range.each_ref().map(bind), ..*walkers }),
                contacts: walk.contacts.clone(),
            }),
            Verb::Place(place) => {
                let mut place = Place {
                    decided: place.decided.iter().map(layer).collect(),
                    shapes: place.shapes.clone(),
                    conflict: binder.set(&place.conflict),
                    require: place.require.iter().map(bind).collect(),
                };
                place.lay(binder, fault);
                Verb::Place(place)
            }
            Verb::Blast(blast) => Verb::Blast(Blast {
                from: bind(&blast.from),
                clears: binder.set(&blast.clears),
                wastes: binder.set(&blast.wastes),
                breaks: bind(&blast.breaks),
                gain: bind(&blast.gain),
            }),
        };
        let queries: Vec<Query> = rules.queries.iter().map(|query| query.bound(binder)).collect();
        let watch = match &verb {
            Verb::Walk(walk) if rules.spaces.iter().any(|space| space.visits) => {
                let asked = queries.iter().flat_map(|query| &query.stages).map(Stage::expr);
                Watch::new(&watched(binder.0, &walk.on, walk.exprs().chain(asked), &walk.moves), walk.vars.len())
            }
            _ => Watch::default(),
        };
        Self { rules, board, clock, verb, queries, watch, poses }
    }

    /// The same game, but content with any placement where a gain that the rules do not state would pick one.
    pub fn indifferent(mut self) -> Self {
        let ties =
            self.queries.iter_mut().filter(|query| query.breaks_ties).filter_map(|query| query.stages.last_mut());
        ties.for_each(|stage| *stage = Stage::Best(Sense::Max, Expr::int(0)));
        self
    }

    /// The board and the clock.
    pub fn env(&self) -> Env<'_> {
        Env { board: self.board, clock: &self.clock, watch: &self.watch, poses: &self.poses }
    }

    /// The query that somebody's own solution is taken to answer: the first, which reads no other.
    pub fn first_ask(&self) -> Result<Ask> {
        match self.queries.first() {
            Some(query) if query.pool == Pool::Solutions && query.askers == 0 => Ok(Ask::of(QueryId::new(0))),
            _ => Err(Error::unsupported("the answer does not begin with a question about all the solutions")),
        }
    }

    /// The space that a query about routes is answered in.
    pub fn space(&self, ask: Ask) -> &'a Space {
        &self.rules.spaces[self.queries[ask.query].plan.space]
    }

    /// What decides the graph of the states that `ask` is answered on: its space, and the asking cells that those read.
    pub fn graph_key(&self, ask: Ask) -> (usize, [Option<Cell>; Ask::LEVELS]) {
        let contacts = if let Verb::Walk(walk) = &self.verb { &walk.contacts[..] } else { &[] };
        let is_read = |level| {
            contacts.iter().any(|contact| contact.level == level && self.space(ask).tracked.contains(&contact.var))
        };
        (self.queries[ask.query].plan.space, std::array::from_fn(|level| ask.cell(level).filter(|_| is_read(level))))
    }

    /// The name of each value that a state of `space` holds.
    pub fn variables(&self, space: &Space) -> Vec<&str> {
        let Verb::Walk(walk) = &self.verb else { return Vec::new() };
        let words = self.watch.words().filter(|_| space.visits).map(|_| "visited");
        space.tracked.iter().map(|&var| &*walk.vars[var].name).chain(words).collect()
    }

    /// The value of an expression that the board alone fixes.
    pub fn constant(&self, expr: &Expr) -> Result<i64, Fault> {
        Eval::new(self.env()).int(expr, &Viewpoint::default())
    }

    /// A query as it was written, with the cells that ask.
    pub fn describe(&self, ask: Ask) -> String {
        self.rules.describe(self.board, ask)
    }

    /// A fault, as an error for the user.
    pub fn error(&self, fault: &Fault) -> Error {
        self.rules.fault(self.board, fault)
    }
}

impl Rules {
    /// A query as it was written, with the cells of `board` that ask.
    pub fn describe(&self, board: &Board, ask: Ask) -> String {
        let askers =
            ask.at.map(|cell| ("at", cell)).into_iter().chain(ask.outer.iter().flatten().map(|&cell| ("for", cell)));
        let text = self.text(self.queries[ask.query].syntax.span).to_owned();
        askers.fold(text, |text, (word, cell)| format!("{text} {word} {}", board.name(cell)))
    }

    /// A fault on `board`, as an error for the user.
    pub fn fault(&self, board: &Board, fault: &Fault) -> Error {
        let place = fault.cell().map_or(String::new(), |cell| format!(" at {}", board.name(cell)));
        let (what, help) = match fault.cause() {
            Cause::Expired(expired) => return expired.into(),
            Cause::Overflow => ("a result does not fit in 64 bits", None),
            Cause::DivisionByZero => ("division by zero", None),
            Cause::NegativePower => ("`pow` with a negative exponent", None),
            Cause::NegativeRoot => ("`sqrt` of a negative number", None),
            Cause::NoSuchChoice => ("`nth` has no choice of that number", Some("its choices count from 1")),
            Cause::NoValue => (
                "the rules read a value that is not there",
                Some(
                    "the cell is blank, or its token or its list gives it no value: fill it in, or guard the reading with `has`",
                ),
            ),
            Cause::NoPrevious => {
                ("`prev` is read before any move,", Some("guard it, as in `if(first, value, prev.value)`"))
            }
            Cause::OffBoard => ("this cell is not on the board", None),
            Cause::Spoiled => ("a variable that has no value is read", None),
            Cause::NoSideStep => (
                "`moves` has no letter for a move that is no side step, as is the one",
                Some("`list(R, '{row} {col}')` prints the cells of any route"),
            ),
            Cause::LargePiece => (
                "this piece is too large",
                Some(
                    "all pieces together, with their turns and flips, may have 1000 cells, and no number in one may be larger",
                ),
            ),
            Cause::HollowPiece => ("this piece lacks `here`, the cell that it is laid from", Some("add `| here`")),
            Cause::Empty => ("`min` or `max` has nothing to range over", None),
            Cause::Unanswered(_) => ("this query has no reply", None),
            Cause::Endless(_) => ("a loop makes this query infinite", None),
        };
        let error = self.error(ErrorKind::Evaluation, fault.span(), format!("{what}{place}"));
        help.into_iter().fold(error, Error::help)
    }

    /// Refuses a board that fails one of the `valid` conditions.
    pub fn admit(&self, board: &Board, clock: &Clock) -> Result<()> {
        let env = Env::new(board, clock);
        for condition in &self.layout.valid {
            let bound = Binder(env).expr(condition);
            if !Eval::new(env).holds(&bound, &Viewpoint::default()).map_err(|fault| self.fault(board, &fault))? {
                let value = |(at, param): (_, &Param)| Some(format!("{} = {}", param.name, board.param(at)?));
                let values: Vec<String> = self.params.iter().enumerate().filter_map(value).collect();
                let values = if values.is_empty() { board.size().to_string() } else { values.join(", ") };
                let text = quoted(self.text(condition.span));
                return Err(Error::input(format!("the rules require {text}, and this board ({values}) fails that")));
            }
        }
        Ok(())
    }
}
