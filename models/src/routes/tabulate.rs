//! From the rules of a walk to the tables of its [`Product`].
//!
//! Each entry is one move, played by the [`Stepper`] on a sample cell of its class. The modes are all that such moves
//! lead to, whether or not the board has a route to them. So a rule with no value proves nothing here, and like any
//! other obstacle it only means that the graph must be listed.

use rustc_hash::FxHashMap;

use super::classes::{Classes, features};
use super::ends::ends;
use super::hindrance::{Hindrance, NO_VALUE, SPARSE, TANGLED};
use super::open::Open;
use super::parts::{Part, Targets, parts};
use super::product::{BLOCKED, Entry, NOTHING, Product};
use super::tables::{Draft, Tables};
use crate::cell_set::CellSet;
use crate::expr::column::truths;
use crate::expr::{Before, Eval, Expr, Leaf, Op, Viewpoint, offsets};
use crate::grid::{Cell, Offset};
use crate::play::{Game, Stepper, Vars, standing};
use crate::rules::Walk;

/// There is a mode for each set of the watched cells.
const MOST_WATCHED: usize = 16;

/// The rules for entering a cell in some way, with all that the step alone decides worked out.
struct Arrival {
    rules: Walk,
    /// The step, if the rules read the cell left.
    step: Option<Offset>,
    partition: usize,
}

struct Builder<'a> {
    game: &'a Game<'a>,
    walk: &'a Walk,
    stepper: &'a Stepper<'a>,
    tables: Tables<'a>,
    arrivals: Vec<Arrival>,
    /// The arrival for a step and the parts that have it, and the first entry for a mode and an arrival.
    by_step: FxHashMap<(Option<Offset>, Vec<usize>), usize>,
    firsts: FxHashMap<(usize, usize), usize>,
    effects: u32,
}

/// The product of a walk, if it has one of at most `room` nodes.
pub(super) fn tabulate(game: &Game, stepper: &Stepper, room: usize) -> Result<Product, Hindrance> {
    let (size, eval, walk) = (game.board.size(), Eval::new(game.env()), &*stepper.walk);
    if walk.walkers.is_some() {
        return Err("there are several walkers");
    }
    if stepper.visits && game.watch.cells() > MOST_WATCHED {
        return Err(SPARSE);
    }
    let parts = parts(&walk.moves, game.env()).ok_or("the moves are no union of steps, rays and groups")?;
    let chains: Vec<usize> =
        (0..parts.len()).filter(|&part| !matches!(parts[part].targets, Targets::Steps(_))).collect();
    if !chains.is_empty() && (stepper.has_walls || walk.end.reads.moves) {
        return Err("a move of any distance meets walls, or `stuck`");
    }
    let mut builder = Builder::new(game, walk, stepper, chains.len() + 1);
    let starts = builder.starts()?;
    let slides = chains.iter().map(|&part| builder.chain(&parts[part].targets)).collect::<Result<Vec<_>, _>>()?;
    let leaving = builder.leaving(&parts)?;
    let samples =
        leaving.map_or(vec![Some(Cell::default())], |partition| builder.tables.partitions[partition].0.samples.clone());

    let (mut rows, mut repeats) = (vec![Vec::new(); samples.len()], false);
    for mode in 0.. {
        let Some(vars) = builder.tables.modes.get_index(mode).map(|values| stepper.unpack(values)) else { break };
        let nodes = builder.tables.modes.len().saturating_mul(builder.tables.lanes * size.area());
        if nodes > room
            || builder.tables.entries.len().max(mode * samples.len()) > 16 * size.area() + 4096
            || game.clock.tick(64).is_err()
        {
            return Err(SPARSE);
        }
        let mut helpers = Vec::new();
        for (lane, (&part, &[_, slide])) in chains.iter().zip(&slides).enumerate() {
            let stop = builder.arrive(mode, None, &[part], &parts)?;
            helpers.push(vec![slide, Draft { lanes: (chains.len() - lane) as isize, ..stop }]);
        }
        for (row, sample) in rows.iter_mut().zip(&samples) {
            let open = sample.map_or(Ok(Open::default()), |cell| Open::at(&eval, &parts, &standing(cell, &vars)))?;
            repeats |= open.overlaps(&parts);
            let steps = open.steps.iter().map(|(step, having)| builder.arrive(mode, Some(*step), having, &parts));
            let mut own = steps.collect::<Result<Vec<_>, _>>()?;
            let entered = chains.iter().zip(&slides).enumerate().filter(|(_, (part, _))| open.chains.contains(part));
            own.extend(
                entered.map(|(lane, (_, [enter, _]))| Draft { lanes: lane as isize - chains.len() as isize, ..*enter }),
            );
            row.extend(helpers.iter().cloned().chain([own]));
        }
    }
    let mut product = builder.tables.assemble(size, &rows.concat(), leaving, repeats, room)?;
    product.starts = starts.into_iter().map(|(cell, mode, effect)| (product.node(cell, mode), effect)).collect();
    product.ends = ends(game, walk, stepper, &product)?;
    Ok(product)
}

impl<'a> Builder<'a> {
    fn new(game: &'a Game, walk: &'a Walk, stepper: &'a Stepper, lanes: usize) -> Self {
        let (arrivals, by_step, firsts) = Default::default();
        Self {
            game,
            walk,
            stepper,
            tables: Tables { lanes, ..Tables::default() },
            arrivals,
            by_step,
            firsts,
            effects: 0,
        }
    }

    /// The mode after a move, or with `steps` 0 a start, and the place of what it brings.
    fn land(&mut self, after: &[i64], steps: i64) -> (usize, u32) {
        let values = self.stepper.pack(after);
        let known = if values.is_empty() {
            self.tables.modes.first().map(|_| 0)
        } else {
            self.tables.modes.get_index_of(&values[..])
        };
        let mode = known.unwrap_or_else(|| self.tables.modes.insert_full(values[..].into()).0);
        self.tables.brought.extend(self.stepper.brought(after, steps));
        self.effects += 1;
        (mode, self.effects - 1)
    }

    /// What a landing reads of its cell to note the visit.
    fn watched(&self) -> Option<Expr> {
        self.stepper.visits.then(|| Expr::leaf(Leaf::Watched, Default::default()))
    }

    /// Each start, with its mode and effect.
    fn starts(&mut self) -> Result<Vec<(Cell, usize, u32)>, Hindrance> {
        let (stepper, env) = (self.stepper, self.game.env());
        let cells = stepper.starts().map_err(|_| NO_VALUE)?;
        let watched = self.watched();
        let read =
            features(stepper.updated.iter().map(|&var| &self.walk.vars[var].start).chain(&watched)).ok_or(TANGLED)?;
        let mut open = |cell| stepper.open(cell).map(|vars| self.land(&vars, 0)).map_err(|_| NO_VALUE);
        if cells.len() * 32 < env.board.size().area() {
            return cells.iter().map(|cell| open(cell).map(|(mode, effect)| (cell, mode, effect))).collect();
        }
        let classes = Classes::of(env, &read, None, &cells).ok_or(NO_VALUE)?;
        let opened =
            classes.samples.iter().map(|sample| sample.map_or(Ok((0, 0)), &mut open)).collect::<Result<Vec<_>, _>>()?;
        Ok(cells
            .iter()
            .map(|cell| (cell, opened[classes.codes.get(cell.index())]))
            .map(|(cell, (mode, effect))| (cell, mode, effect))
            .collect())
    }

    /// The partition of the cells that may be entered, by `step` if that is given, by their `features`.
    fn partition(&mut self, features: Vec<Expr>, step: Option<Offset>) -> Result<usize, Hindrance> {
        if let Some(known) = self.tables.partitions.iter().position(|known| (&known.1, known.2) == (&features, step)) {
            return Ok(known);
        }
        let (env, on) = (self.game.env(), &self.stepper.on);
        let classes = Classes::by_face(env, &features, &self.walk.on).filter(|_| step.is_none());
        let classes = classes
            .or_else(|| Classes::of(env, &features, step, &step.map_or(on.clone(), |step| on.moved(step).and(on))));
        self.tables.partitions.push((classes.ok_or(NO_VALUE)?, features, step));
        Ok(self.tables.partitions.len() - 1)
    }

    /// The partition that decides which moves a cell has, unless all have the same.
    fn leaving(&mut self, parts: &[Part]) -> Result<Option<usize>, Hindrance> {
        let mut read: Vec<&Expr> = parts.iter().map(|part| &part.guard).collect();
        for set in
            parts.iter().filter_map(|part| if let Targets::Steps(set) = &part.targets { Some(set) } else { None })
        {
            set.visit(&mut |expr| {
                read.push(expr);
                false
            });
        }
        let features = features(read).ok_or(TANGLED)?;
        (!features.is_empty()).then(|| self.partition(features, None)).transpose()
    }

    /// The step onto a chain, and that from one of its helpers to the next.
    fn chain(&mut self, chain: &Targets) -> Result<[Draft; 2], Hindrance> {
        let Targets::Return(links, step, passes) = chain else { return self.slide(chain).map(|slide| [slide; 2]) };
        Ok([self.slide(&Targets::Links(links.clone()))?, self.slide(&Targets::Ray(*step, passes.clone()))?])
    }

    /// The step along a ray or a list.
    fn slide(&mut self, chain: &Targets) -> Result<Draft, Hindrance> {
        let (env, size, first) = (self.game.env(), self.game.board.size(), self.tables.entries.len());
        let (blocked, open) = (Entry { distance: BLOCKED, effect: NOTHING }, Entry { distance: 0, effect: NOTHING });
        // Unlike the others, these partitions tell apart cells that may not be stood on. `Fail` marks them as such.
        let mut key = vec![Expr::leaf(Leaf::Fail(crate::expr::Cause::OffBoard), Default::default())];
        let (offset, partition) = match chain {
            Targets::Ray(step, passes) => {
                key.push(passes.clone());
                let cells = truths(env, passes, &CellSet::full(size)).map_err(|_| NO_VALUE)?;
                let partition = self.tables.partitions.iter().position(|known| known.1 == key).unwrap_or_else(|| {
                    let (read, everywhere) = (std::slice::from_ref(passes), Expr::int(1));
                    let classes = Classes::by_face(env, read, &everywhere);
                    self.tables.partitions.push((
                        classes
                            .unwrap_or_else(|| Classes::by_key(size.area(), |cell| cells.contains(cell).then_some(0))),
                        key,
                        None,
                    ));
                    self.tables.partitions.len() - 1
                });
                let samples = self.tables.partitions[partition].0.samples.iter();
                self.tables.entries.extend(
                    samples.map(|sample| if sample.is_some_and(|cell| cells.contains(cell)) { open } else { blocked }),
                );
                (*step, partition)
            }
            Targets::Links(links) => {
                let jump = |cell: Cell| links[cell.index()].map(|next| size.offset(cell, next));
                let classes = Classes::by_key(size.area(), |cell| {
                    jump(cell).map(|step| (i64::from(step.rows) << 32) + i64::from(step.cols))
                });
                for step in classes.samples.iter().map(|sample| sample.and_then(jump)) {
                    self.tables.jumps.extend(step.map(|step| (self.tables.entries.len(), step)));
                    self.tables.entries.push(step.map_or(blocked, |_| open));
                }
                self.tables.lists.push(self.tables.partitions.len());
                self.tables.partitions.push((classes, key, None));
                (Offset::HERE, self.tables.partitions.len() - 1)
            }
            Targets::Steps(_) | Targets::Return(..) => unreachable!("only a ray or a list has one such step"),
        };
        self.tables.entries.push(blocked);
        Ok(Draft { offset, partition, first, lanes: 0 })
    }

    /// The step into a cell, from `mode`: by `step`, which the parts `having` have, or else off a chain.
    fn arrive(
        &mut self,
        mode: usize,
        step: Option<Offset>,
        having: &[usize],
        parts: &[Part],
    ) -> Result<Draft, Hindrance> {
        let key = (step, having.to_vec());
        if !self.by_step.contains_key(&key) {
            let arrival =
                self.arrival(step, having.iter().fold(Expr::int(0), |any, &part| any.or(parts[part].filter.clone())))?;
            self.by_step.insert(key.clone(), arrival);
        }
        let (arrival, size) = (self.by_step[&key], self.game.board.size());
        let (partition, next) = (self.arrivals[arrival].partition, self.tables.entries.len());
        let first = *self.firsts.entry((mode, arrival)).or_insert(next);
        let vars = self.stepper.unpack(&self.tables.modes[mode]);
        // The class after the last is that of the margin.
        for class in (0..=self.tables.partitions[partition].0.samples.len()).take_while(|_| first == next) {
            self.game.clock.tick(16).map_err(|_| SPARSE)?;
            let (Arrival { rules, step, .. }, mut after) = (&self.arrivals[arrival], Vars::from_slice(&vars));
            let mut enters = |to| {
                self.stepper.update(
                    rules,
                    step.and_then(|step| size.step(to, -step)).unwrap_or(to),
                    &vars,
                    to,
                    &mut after,
                )
            };
            let sample = self.tables.partitions[partition].0.samples.get(class).copied().flatten();
            let landed = sample.map_or(Ok(false), &mut enters).map_err(|_| NO_VALUE)?.then(|| self.land(&after, 1));
            let distance = |new: usize| (new as i32 - mode as i32) * self.tables.lanes as i32;
            self.tables.entries.push(Entry {
                distance: landed.map_or(BLOCKED, |landed| distance(landed.0)),
                effect: landed.map_or(NOTHING, |landed| landed.1),
            });
        }
        Ok(Draft { offset: step.unwrap_or(Offset::HERE), partition, first, lanes: 0 })
    }

    fn arrival(&mut self, step: Option<Offset>, filter: Expr) -> Result<usize, Hindrance> {
        if filter.reads.vars != 0 {
            return Err(TANGLED);
        }
        let mut rules = Walk { allow: filter.and(self.walk.allow.clone()), ..self.walk.clone() };
        let updates = rules
            .vars
            .iter_mut()
            .enumerate()
            .filter(|(var, _)| self.stepper.updated.iter().any(|kept| kept.index() == *var));
        let mut exprs: Vec<&mut Expr> = updates.map(|(_, var)| &mut var.next).chain([&mut rules.allow]).collect();
        exprs.extend(self.stepper.has_walls.then_some(&mut rules.cross));
        exprs.iter_mut().for_each(|expr| **expr = self.for_step(expr, step));
        let walled = self.stepper.has_walls.then(|| Expr::leaf(Leaf::Walled, Default::default()));
        let features =
            features(exprs.iter().map(|expr| &**expr).chain(&walled).chain(&self.watched())).ok_or(TANGLED)?;
        let step = match features.iter().any(|feature| feature.reads.moves) {
            true => Some(step.ok_or("a move of any distance reads the cell that it leaves")?),
            false => None,
        };
        let is_same = |known: &Arrival| {
            known.step == step && (&known.rules.allow, &known.rules.vars) == (&rules.allow, &rules.vars)
        };
        if let Some(known) = self.arrivals.iter().position(is_same).filter(|_| step.is_none()) {
            return Ok(known);
        }
        let partition = self.partition(features, step)?;
        self.arrivals.push(Arrival { rules, step, partition });
        Ok(self.arrivals.len() - 1)
    }

    /// `expr`, with a constant for each part that the step alone decides.
    fn for_step(&self, expr: &Expr, step: Option<Offset>) -> Expr {
        let size = self.game.board.size();
        let value = |step| {
            let from = size.first_with(step)?;
            let before = Before { from, vars: &[], walled: false };
            Eval::new(self.game.env())
                .int(expr, &Viewpoint { before: Some(&before), ..Viewpoint::at(size.step(from, step)?) })
                .ok()
        };
        match step.filter(|_| expr.reads.moves && offsets::reads_only_the_step(expr)).and_then(value) {
            Some(value) => Expr::int(value),
            None if *expr.op == Op::Leaf(Leaf::Walled) && !self.stepper.has_walls => Expr::int(0),
            None => expr.with_operands(|operand| self.for_step(operand, step)),
        }
    }
}
