//! The rules of a placement, parted by whether a change of tokens can make them hold; and where those fail.
//!
//! They are evaluated as they were compiled. A board that is asked about once does not repay binding them to it.

use std::sync::Arc;

use gridproof_models::board::Board;
use gridproof_models::clock::Clock;
use gridproof_models::expr::{Env, Eval, Expr, Fault, Leaf, Op, Viewpoint};
use gridproof_models::grid::Cell;
use gridproof_models::id::LayerId;
use gridproof_models::outcome::Placement;
use gridproof_models::play::Game;
use gridproof_models::rules::{Place, Rules, Verb};

use crate::options::Meter;

/// What the rules ask of a board and a placement together.
pub struct Demands<'a> {
    /// The rules.
    pub place: &'a Place,
    /// The requirements that read no token.
    pub(super) firm: Vec<Expr>,
    /// Those that read some.
    pub(super) soft: Vec<Expr>,
    pub(super) is_conflict_soft: bool,
    rules: &'a Rules,
    /// How many layers a board has.
    layers: usize,
    clock: Clock,
    meter: Arc<Meter>,
}

fn reads_tokens(expr: &Expr) -> bool {
    expr.mentions(|op| matches!(op, Op::Leaf(Leaf::Value(_) | Leaf::Is(..) | Leaf::Lookup(_)) | Op::Runs(..)))
}

fn range(eval: &Eval, ends: &[Expr; 2]) -> [i64; 2] {
    ends.each_ref().map(|end| eval.int(end, &Viewpoint::default()).unwrap_or(1))
}

/// The truths that `&&` joins.
fn conjuncts(truth: &Expr) -> Vec<Expr> {
    match &*truth.op {
        Op::If(a, b, otherwise) if otherwise.constant() == Some(0) => [conjuncts(a), conjuncts(b)].concat(),
        _ => vec![truth.clone()],
    }
}

impl<'a> Demands<'a> {
    pub(super) fn of(rules: &'a Rules, place: &'a Place, clock: Clock, meter: Arc<Meter>) -> Self {
        let (soft, firm) = place.require.iter().flat_map(conjuncts).partition(reads_tokens);
        let is_conflict_soft = reads_tokens(&Expr::new(Op::In(place.conflict.clone()), Default::default()));
        Self {
            place,
            firm,
            soft,
            is_conflict_soft,
            rules,
            layers: 1 + rules.layout.parts.iter().map(|part| 2 + part.fields.len()).sum::<usize>(),
            clock,
            meter,
        }
    }

    /// What `ask` finds of the demands as they are on `board`, if they are about pieces of several cells. Only binding
    /// gives those a meaning.
    fn with_pieces<T>(&self, board: &Board, ask: impl FnOnce(&Demands) -> T) -> Option<T> {
        self.place.shapes.as_ref()?;
        self.meter.spend(10 * board.size().area() as u64);
        let Verb::Place(bound) = Game::new(self.rules, board, self.clock.clone()).verb else { return None };
        let (soft, place) = (bound.require.clone(), &Place { shapes: None, ..bound });
        Some(ask(&Demands {
            place,
            firm: Vec::new(),
            soft,
            clock: self.clock.clone(),
            meter: self.meter.clone(),
            ..*self
        }))
    }

    fn eval<'b>(&'b self, board: &'b Board) -> Eval<'b> {
        // The board was made for this question, which is much of its cost.
        self.meter.spend(((3 + board.size().area() / 16) * self.layers) as u64);
        Eval::new(Env::new(board, &self.clock))
    }

    /// Whether the size and the parameters of `board` are `valid`, whatever its tokens are.
    pub fn admit_size(&self, board: &Board) -> bool {
        let holds = |truth: &Expr| self.eval(board).holds(truth, &Viewpoint::default()).unwrap_or(false);
        self.rules.layout.valid.iter().flat_map(conjuncts).all(|truth| reads_tokens(&truth) || holds(&truth))
    }

    /// The least and the greatest number of each decided layer, where the board gives them.
    pub fn ranges(&self, board: &Board) -> Vec<[i64; 2]> {
        let own = || self.place.decided.iter().map(|layer| range(&self.eval(board), &layer.range)).collect();
        self.with_pieces(board, |bound| bound.ranges(board)).unwrap_or_else(own)
    }

    /// Whether a piece may stand in `cell`.
    pub fn is_open(&self, board: &Board, cell: Cell) -> bool {
        self.eval(board).holds(&self.place.pieces().on, &Viewpoint::at(cell)).unwrap_or(false)
    }

    /// The lengths of the runs that the rules compare with the list that a given `layer` has at `cell`.
    pub fn runs(&self, board: &Board, placement: &Placement, layer: LayerId, cell: Cell) -> Option<Vec<usize>> {
        if let Some(runs) = self.with_pieces(board, |bound| bound.runs(board, placement, layer, cell)) {
            return runs;
        }
        let mut found = None;
        for rule in &self.soft {
            rule.visit(&mut |part| {
                match &*part.op {
                    Op::Runs(line, test, list) if *list == layer && part.reads.cells <= 1 => found = Some((line, test)),
                    _ => {}
                }
                found.is_none()
            });
        }
        let ((line, test), eval, view) = (found?, self.eval(board), Viewpoint::at(cell));
        let eval = eval.placing(placement);
        let passes = eval.members(line, &view).ok()?.into_iter().map(|cell| eval.holds(test, &view.member(cell)).ok());
        let passes: Vec<bool> = passes.collect::<Option<_>>()?;
        Some(passes.split(|passes| !passes).map(<[bool]>::len).filter(|&length| length > 0).collect())
    }

    /// How many demands fail at `cells`, counted up to `most`. The placement is taken to satisfy the firm ones.
    pub fn breaches_at(&self, board: &Board, placement: &Placement, cells: &[Cell], most: usize) -> usize {
        if let Some(breaches) = self.with_pieces(board, |bound| bound.breaches_at(board, placement, cells, most)) {
            return breaches;
        }
        let eval = self.eval(board);
        let (picks, eval) = (range(&eval, &self.place.pieces().range), eval.placing(placement));
        cells.iter().flat_map(|&cell| self.failing(&eval, placement, picks, cell)).take(most).count()
    }

    /// Whether a demand that reads no number fails at `cells`, so that it would with any other numbers there.
    pub fn rules_out_kinds(&self, board: &Board, placement: &Placement, cells: &[Cell]) -> bool {
        if self.place.shapes.is_some() {
            return false;
        }
        let eval = self.eval(board);
        let (picks, eval) = (range(&eval, &self.place.pieces().range), eval.placing(placement));
        let reads_numbers = |op: &Op| matches!(op, Op::Leaf(Leaf::Value(_) | Leaf::Lookup(_)));
        let rules = Vec::from_iter(self.soft.iter().filter(|rule| !rule.mentions(reads_numbers)));
        cells.iter().any(|&cell| {
            !self.may_stand(&eval, placement, picks, cell).unwrap_or(false)
                || rules.iter().any(|rule| !eval.holds(rule, &Viewpoint::at(cell)).unwrap_or(false))
        })
    }

    /// The first `most` failures on the whole board, each with its cell. One of the board as a whole has none.
    pub fn breaches(&self, board: &Board, placement: &Placement, most: usize) -> Vec<Option<Cell>> {
        if let Some(breaches) = self.with_pieces(board, |bound| bound.breaches(board, placement, most)) {
            return breaches;
        }
        let eval = self.eval(board);
        let (picks, eval) = (range(&eval, &self.place.pieces().range), eval.placing(placement));
        let local = board.size().cells().flat_map(|cell| self.failing(&eval, placement, picks, cell)).map(Some);
        let global = self.soft.iter().filter(|rule| rule.reads.is_global()).chain(&self.rules.layout.valid);
        let global = global.filter(|rule| !eval.holds(rule, &Viewpoint::default()).unwrap_or(false)).map(|_| None);
        global.chain(local).take(most).collect()
    }

    /// The cell, once for each demand that fails there or has no value.
    fn failing<'e>(
        &'e self,
        eval: &'e Eval,
        placement: &Placement,
        picks: [i64; 2],
        cell: Cell,
    ) -> impl Iterator<Item = Cell> + use<'e, 'a> {
        self.meter.spend(self.soft.len() as u64);
        let is_misplaced = !self.may_stand(eval, placement, picks, cell).unwrap_or(false);
        let rules = self.soft.iter().filter(|rule| !rule.reads.is_global());
        let failed = rules.filter(move |rule| !eval.holds(rule, &Viewpoint::at(cell)).unwrap_or(false));
        is_misplaced.then_some(cell).into_iter().chain(failed.map(move |_| cell))
    }

    /// Whether the piece in `cell`, if there is one, may be there.
    fn may_stand(&self, eval: &Eval, placement: &Placement, [low, high]: [i64; 2], cell: Cell) -> Result<bool, Fault> {
        let (pick, view) = (placement.pick(cell), Viewpoint::at(cell));
        if pick == 0 {
            return Ok(true);
        }
        let seen = if self.is_conflict_soft { eval.members(&self.place.conflict, &view)? } else { Default::default() };
        self.meter.spend(seen.len() as u64 / 2);
        let is_alone = seen.iter().all(|&other| other == cell || placement.pick(other) != pick);
        Ok(is_alone && (low..=high).contains(&pick) && eval.holds(&self.place.pieces().on, &view)?)
    }
}
