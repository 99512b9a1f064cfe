//! From the rules of a walk to the tables of its [`Product`].
//!
//! Each entry is one move, played by the [`Stepper`] on a sample cell of its class. The modes are all that such moves
//! lead to, whether or not the board has a route to them. So a rule with no value proves nothing here, and like any
//! other obstacle it only means that the graph must be listed.

use std::borrow::Cow;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::classes::{Classes, features};
use super::padding::Padding;
use super::parts::{Part, Targets, parts};
use super::product::{BLOCKED, Entry, NOTHING, Product, Step};
use crate::board::Codes;
use crate::cell_set::CellSet;
use crate::expr::column::truths;
use crate::expr::{Before, Eval, Expr, Leaf, Op, Viewpoint, offsets};
use crate::grid::{Cell, Offset};
use crate::play::{Game, Stepper, Vars, standing};
use crate::rules::Walk;

/// Why a walk has no product.
pub(super) type Obstacle = &'static str;

const NO_VALUE: Obstacle = "a rule has no value at some cell";
const TANGLED: Obstacle = "a rule reads the state inside a set of cells";
const SPARSE: Obstacle = "the states are too many to index densely";
/// With more steps than this from one cell, most lead off the board.
const MOST_STEPS: usize = 512;

/// There is a mode for each set of the watched cells.
const MOST_WATCHED: usize = 16;

/// The rules for entering a cell in some way, with all that the step alone decides worked out.
struct Arrival {
    rules: Walk,
    /// The step, if the rules read the cell left.
    step: Option<Offset>,
    partition: usize,
}

/// A step before the padding and the number of modes are known.
#[derive(Clone, Copy)]
struct Draft {
    offset: Offset,
    partition: usize,
    first: usize,
    /// The lanes that it moves by.
    lanes: isize,
}

struct Builder<'a> {
    game: &'a Game<'a>,
    walk: &'a Walk,
    stepper: &'a Stepper<'a>,
    lanes: usize,
    modes: IndexSet<Box<[i64]>, FxBuildHasher>,
    /// Each with the features and the step that it is by.
    partitions: Vec<(Classes<'a>, Vec<Expr>, Option<Offset>)>,
    arrivals: Vec<Arrival>,
    /// The arrival for a step and the parts that have it, and the first entry for a mode and an arrival.
    by_step: FxHashMap<(Option<Offset>, Vec<usize>), usize>,
    tables: FxHashMap<(usize, usize), usize>,
    entries: Vec<Entry>,
    /// The entries that lead along a list, each with its step.
    jumps: Vec<(usize, Offset)>,
    /// The partitions that decide those.
    lists: Vec<usize>,
    brought: Vec<i64>,
    effects: u32,
}

/// The product of a walk, if it has one of at most `room` nodes.
pub(super) fn tabulate(game: &Game, stepper: &Stepper, room: usize) -> Result<Product, Obstacle> {
    let (size, eval, walk) = (game.board.size(), Eval::new(game.env()), &*stepper.walk);
    if walk.walkers.is_some() {
        return Err("there are several walkers");
    }
    if stepper.visits && game.watch.cells() > MOST_WATCHED {
        return Err(SPARSE);
    }
    let parts = parts(&walk.moves, size).ok_or("the moves are no union of steps, rays and groups")?;
    let chains: Vec<usize> =
        (0..parts.len()).filter(|&part| !matches!(parts[part].targets, Targets::Steps(_))).collect();
    if !chains.is_empty() && (stepper.has_walls || walk.end.reads.moves) {
        return Err("a move of any distance meets walls, or `stuck`");
    }
    let mut builder = Builder::new(game, walk, stepper, chains.len() + 1);
    let starts = builder.starts()?;
    let slides = chains.iter().map(|&part| builder.slide(&parts[part].targets)).collect::<Result<Vec<_>, _>>()?;
    let leaving = builder.leaving(&parts)?;
    let samples =
        leaving.map_or(vec![Some(Cell::default())], |partition| builder.partitions[partition].0.samples.clone());

    let (mut rows, mut repeats) = (vec![Vec::new(); samples.len()], false);
    for mode in 0.. {
        let Some(vars) = builder.modes.get_index(mode).map(|values| stepper.unpack(values)) else { break };
        let nodes = builder.modes.len().saturating_mul(builder.lanes * size.area());
        if nodes > room
            || builder.entries.len().max(mode * samples.len()) > 16 * size.area() + 4096
            || game.clock.tick(64).is_err()
        {
            return Err(SPARSE);
        }
        let mut helpers = Vec::new();
        for (lane, (&part, &slide)) in chains.iter().zip(&slides).enumerate() {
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
                entered.map(|(lane, (_, slide))| Draft { lanes: lane as isize - chains.len() as isize, ..*slide }),
            );
            row.extend(helpers.iter().cloned().chain([own]));
        }
    }
    let mut product = builder.assemble(&rows.concat(), leaving, repeats, room)?;
    product.starts = starts.into_iter().map(|(cell, mode, effect)| (product.node(cell, mode), effect)).collect();
    product.ends = ends(game, walk, stepper, &product)?;
    Ok(product)
}

/// The moves that one cell has in one mode.
#[derive(Default)]
struct Open {
    /// Each step, and the parts that have it.
    steps: Vec<(Offset, Vec<usize>)>,
    /// The parts that are chains.
    chains: Vec<usize>,
}

impl Open {
    fn at(eval: &Eval, parts: &[Part], view: &Viewpoint) -> Result<Self, Obstacle> {
        let (mut steps, mut chains, size) = (Vec::new(), Vec::new(), eval.board().size());
        for (index, part) in parts.iter().enumerate() {
            match &part.targets {
                _ if !eval.holds(&part.guard, view).map_err(|_| NO_VALUE)? => {}
                Targets::Steps(set) => {
                    let stencil = eval.steps(set, view).map_err(|_| NO_VALUE)?;
                    let stencil = Some(stencil)
                        .filter(|stencil| stencil.len() <= MOST_STEPS)
                        .ok_or("a cell has too many steps")?;
                    steps.extend(
                        stencil.offsets().filter(|&step| size.first_with(step).is_some()).map(|step| (step, index)),
                    );
                }
                Targets::Ray(..) | Targets::Links(_) => chains.push(index),
            }
        }
        steps.sort_unstable();
        let steps = steps.chunk_by(|a, b| a.0 == b.0).map(|same| (same[0].0, same.iter().map(|step| step.1).collect()));
        Ok(Self { steps: steps.collect(), chains })
    }

    /// Whether two of them may lead to the same cell.
    fn overlaps(&self, parts: &[Part]) -> bool {
        let ray = |&part: &usize| if let Targets::Ray(step, _) = parts[part].targets { Some(step) } else { None };
        let rays: Vec<Offset> = self.chains.iter().filter_map(ray).collect();
        let steps = || self.steps.iter().map(|step| step.0).filter(|&step| step != Offset::HERE);
        let is_along = |a: Offset, b: Offset| {
            let [a, b] = [a, b].map(|step| (i64::from(step.rows), i64::from(step.cols)));
            a.0 * b.1 == a.1 * b.0 && a.0 * b.0 + a.1 * b.1 > 0
        };
        match self.chains.len() - rays.len() {
            0 => rays
                .iter()
                .enumerate()
                .any(|(index, &ray)| steps().chain(rays[..index].iter().copied()).any(|other| is_along(ray, other))),
            links => links > 2 || !rays.is_empty() || steps().next().is_some(),
        }
    }
}

impl<'a> Builder<'a> {
    fn new(game: &'a Game, walk: &'a Walk, stepper: &'a Stepper, lanes: usize) -> Self {
        let (modes, partitions, arrivals, by_step, tables, entries, jumps, brought) = Default::default();
        Self {
            game,
            walk,
            stepper,
            lanes,
            modes,
            partitions,
            arrivals,
            by_step,
            tables,
            entries,
            jumps,
            brought,
            effects: 0,
            lists: Vec::new(),
        }
    }

    /// The mode after a move, or with `steps` 0 a start, and the place of what it brings.
    fn land(&mut self, after: &[i64], steps: i64) -> (usize, u32) {
        let values = self.stepper.pack(after);
        let known =
            if values.is_empty() { self.modes.first().map(|_| 0) } else { self.modes.get_index_of(&values[..]) };
        let mode = known.unwrap_or_else(|| self.modes.insert_full(values[..].into()).0);
        self.brought.extend(self.stepper.brought(after, steps));
        self.effects += 1;
        (mode, self.effects - 1)
    }

    /// What a landing reads of its cell to note the visit.
    fn watched(&self) -> Option<Expr> {
        self.stepper.visits.then(|| Expr::leaf(Leaf::Watched, Default::default()))
    }

    /// Each start, with its mode and effect.
    fn starts(&mut self) -> Result<Vec<(Cell, usize, u32)>, Obstacle> {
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
    fn partition(&mut self, features: Vec<Expr>, step: Option<Offset>) -> Result<usize, Obstacle> {
        if let Some(known) = self.partitions.iter().position(|known| (&known.1, known.2) == (&features, step)) {
            return Ok(known);
        }
        let (env, on) = (self.game.env(), &self.stepper.on);
        let classes = Classes::by_face(env, &features, &self.walk.on).filter(|_| step.is_none());
        let classes = classes
            .or_else(|| Classes::of(env, &features, step, &step.map_or(on.clone(), |step| on.moved(step).and(on))));
        self.partitions.push((classes.ok_or(NO_VALUE)?, features, step));
        Ok(self.partitions.len() - 1)
    }

    /// The partition that decides which moves a cell has, unless all have the same.
    fn leaving(&mut self, parts: &[Part]) -> Result<Option<usize>, Obstacle> {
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

    /// The step from one helper of a chain to the next.
    fn slide(&mut self, chain: &Targets) -> Result<Draft, Obstacle> {
        let (env, size, first) = (self.game.env(), self.game.board.size(), self.entries.len());
        let (blocked, open) = (Entry { distance: BLOCKED, effect: NOTHING }, Entry { distance: 0, effect: NOTHING });
        // Unlike the others, these partitions tell apart cells that may not be stood on. `Fail` marks them as such.
        let mut key = vec![Expr::leaf(Leaf::Fail(crate::expr::Cause::OffBoard), Default::default())];
        let (offset, partition) = match chain {
            Targets::Ray(step, passes) => {
                key.push(passes.clone());
                let cells = truths(env, passes, &CellSet::full(size)).map_err(|_| NO_VALUE)?;
                let partition = self.partitions.iter().position(|known| known.1 == key).unwrap_or_else(|| {
                    let (read, everywhere) = (std::slice::from_ref(passes), Expr::int(1));
                    let classes = Classes::by_face(env, read, &everywhere);
                    self.partitions.push((
                        classes
                            .unwrap_or_else(|| Classes::by_key(size.area(), |cell| cells.contains(cell).then_some(0))),
                        key,
                        None,
                    ));
                    self.partitions.len() - 1
                });
                let samples = self.partitions[partition].0.samples.iter();
                self.entries.extend(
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
                    self.jumps.extend(step.map(|step| (self.entries.len(), step)));
                    self.entries.push(step.map_or(blocked, |_| open));
                }
                self.lists.push(self.partitions.len());
                self.partitions.push((classes, key, None));
                (Offset::HERE, self.partitions.len() - 1)
            }
            Targets::Steps(_) => unreachable!("single steps are no chain"),
        };
        self.entries.push(blocked);
        Ok(Draft { offset, partition, first, lanes: 0 })
    }

    /// The step into a cell, from `mode`: by `step`, which the parts `having` have, or else off a chain.
    fn arrive(
        &mut self,
        mode: usize,
        step: Option<Offset>,
        having: &[usize],
        parts: &[Part],
    ) -> Result<Draft, Obstacle> {
        let key = (step, having.to_vec());
        if !self.by_step.contains_key(&key) {
            let arrival =
                self.arrival(step, having.iter().fold(Expr::int(0), |any, &part| any.or(parts[part].filter.clone())))?;
            self.by_step.insert(key.clone(), arrival);
        }
        let (arrival, size) = (self.by_step[&key], self.game.board.size());
        let (partition, next) = (self.arrivals[arrival].partition, self.entries.len());
        let first = *self.tables.entry((mode, arrival)).or_insert(next);
        let vars = self.stepper.unpack(&self.modes[mode]);
        // The class after the last is that of the margin.
        for class in (0..=self.partitions[partition].0.samples.len()).take_while(|_| first == next) {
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
            let sample = self.partitions[partition].0.samples.get(class).copied().flatten();
            let landed = sample.map_or(Ok(false), &mut enters).map_err(|_| NO_VALUE)?.then(|| self.land(&after, 1));
            let distance = |new: usize| (new as i32 - mode as i32) * self.lanes as i32;
            self.entries.push(Entry {
                distance: landed.map_or(BLOCKED, |landed| distance(landed.0)),
                effect: landed.map_or(NOTHING, |landed| landed.1),
            });
        }
        Ok(Draft { offset: step.unwrap_or(Offset::HERE), partition, first, lanes: 0 })
    }

    fn arrival(&mut self, step: Option<Offset>, filter: Expr) -> Result<usize, Obstacle> {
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

    /// Lays the tables out over the padded board. The starts and ends are left for the caller.
    fn assemble(
        self,
        rows: &[Vec<Draft>],
        leaving: Option<usize>,
        repeats: bool,
        room: usize,
    ) -> Result<Product, Obstacle> {
        let padding = Padding::new(self.game.board.size(), rows.iter().flatten().map(|draft| draft.offset));
        let slots = (self.modes.len() * self.lanes).max(1);
        if padding.len().saturating_mul(slots) > room.saturating_mul(2).min(i32::MAX as usize / 2) {
            return Err(SPARSE);
        }
        let is_narrow = self.partitions.iter().all(|partition| partition.0.samples.len() < 256);
        let mut classes = if is_narrow { Codes::Narrow(Vec::new()) } else { Codes::Wide(Vec::new()) };
        // Partitions by the grid's own faces are all the same, and share one array.
        let (mut firsts, mut by_face) = (Vec::new(), None);
        for (Classes { codes, samples }, ..) in &self.partitions {
            let is_by_face = matches!(codes, Cow::Borrowed(_));
            firsts.push(if is_by_face { *by_face.get_or_insert(classes.len()) } else { classes.len() });
            if firsts.last() != Some(&classes.len()) {
                continue;
            }
            match (&mut classes, &**codes) {
                (Codes::Narrow(all), Codes::Narrow(codes)) => {
                    padding.extend(all, codes, samples.len() as u8, |code| code)
                }
                (Codes::Wide(all), Codes::Narrow(codes)) => padding.extend(all, codes, samples.len() as u32, u32::from),
                (Codes::Wide(all), Codes::Wide(codes)) => padding.extend(all, codes, samples.len() as u32, |code| code),
                (Codes::Narrow(_), Codes::Wide(_)) => unreachable!("few classes have narrow codes"),
            }
        }
        let lay = |product: &mut Product, pitch: usize, plane: usize| {
            let (along, across) =
                (|offset| (padding.distance(offset) * pitch as isize) as i32, |slots: i32| slots * plane as i32);
            let step = |draft: &Draft| Step {
                look: firsts[draft.partition].wrapping_add_signed(padding.distance(draft.offset)),
                first: draft.first as u32,
                classes: self.partitions[draft.partition].0.samples.len() as u32 + 1,
                offset: draft.offset,
                jumps: self.lists.contains(&draft.partition),
                distance: along(draft.offset) + across(draft.lanes as i32),
            };
            let entry = |&entry: &Entry| {
                if entry.distance == BLOCKED { entry } else { Entry { distance: across(entry.distance), ..entry } }
            };
            (product.pitch, product.plane) = (pitch, plane);
            product.steps = rows.iter().map(|row| row.iter().map(step)).collect();
            product.entries = self.entries.iter().map(entry).collect();
            self.jumps.iter().for_each(|&(entry, step)| product.entries[entry].distance = along(step));
        };
        let mut product = Product {
            padding,
            pitch: 0,
            plane: 0,
            is_forward: false,
            lanes: self.lanes,
            slots,
            modes: self.modes.into_iter().collect(),
            classes,
            leaving: leaving.map(|partition| firsts[partition]),
            steps: Default::default(),
            most_steps: rows.iter().map(Vec::len).max().unwrap_or(0),
            entries: Vec::new(),
            brought: self.brought,
            starts: Vec::new(),
            ends: Vec::new(),
            repeats,
        };
        lay(&mut product, slots, 1);
        product.is_forward = product.leads_forward();
        if !product.is_forward {
            lay(&mut product, 1, padding.len());
        }
        Ok(product)
    }
}

/// The states where a route may stop, whether or not any reaches them.
fn ends(game: &Game, walk: &Walk, stepper: &Stepper, product: &Product) -> Result<Vec<crate::id::Node>, Obstacle> {
    let (modes, mut ends) = (0..product.modes.len(), Vec::new());
    if walk.end.reads.is_static() {
        return Ok(product.states(&truths(game.env(), &walk.end, &stepper.on).map_err(|_| NO_VALUE)?));
    }
    let classes = Classes::of(game.env(), &features([&walk.end]).ok_or(TANGLED)?, None, &stepper.on).ok_or(NO_VALUE)?;
    // For each class, the modes that may end there: if a move is left, and if none is.
    let mut ending = vec![Vec::new(); classes.samples.len()];
    for (ending, cell) in
        ending.iter_mut().zip(&classes.samples).filter_map(|(ending, sample)| Some((ending, (*sample)?)))
    {
        for mode in modes.clone() {
            game.clock.tick(16).map_err(|_| SPARSE)?;
            let vars = stepper.unpack(&product.modes[mode]);
            let [free, stuck] =
                [false, true].map(|stuck| stepper.may_end(cell, &vars, || Ok(stuck)).map_err(|_| NO_VALUE));
            ending.extend(Some((mode, free?, stuck?)).filter(|&(_, free, stuck)| free || stuck));
        }
    }
    let entries: Vec<_> = product.entries.iter().map(|entry| entry.measured(0)).collect();
    for cell in stepper.on.iter() {
        for &(mode, free, stuck) in &ending[classes.codes.get(cell.index())] {
            let (node, mut may_end) = (product.node(cell, mode), stuck);
            if free != stuck {
                product.moves(&entries, node, |_, _| may_end = free);
            }
            ends.extend(may_end.then_some(node));
        }
    }
    Ok(ends)
}
