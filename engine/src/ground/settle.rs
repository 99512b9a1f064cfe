//! Gives the questions about [floods](super::flood) their meaning.
//!
//! Water that spreads along the arcs from some sources gives each cell a variable, *wet*. Clauses make it spread, and
//! cuts keep it from appearing where it has no source. "Does a cell reach any weight?" takes one such flood for all
//! cells. "Does this cell reach that one?" takes one from each *anchor*, over the cells that the bounds on its totals
//! let it reach. Other totals are a [census](super::census), which solves published boards far sooner than sums over
//! anchors.

use gridproof_models::generic::{Condition, Connection, Lazy};
use gridproof_models::grid::Cell;

use super::flood::{Asked, Map, Question, Total};
use super::formula::{Formula, Sum};
use super::grounder::Grounder;
use super::model::Meaning;
use crate::context::Stop;

impl Grounder<'_> {
    pub(super) fn settle(&mut self) -> Result<(), Stop> {
        let floods = &mut self.floods;
        let first = std::mem::replace(&mut floods.settled, floods.questions.len());
        if first == floods.settled {
            return Ok(());
        }
        let (mut tallies, mut pairs) = (Map::<usize, Asked>::default(), Vec::new());
        for (&question, &literal) in &floods.questions[first..] {
            match question {
                Question::Reaches(flood, from, to) => pairs.push((flood, from, to, literal)),
                Question::AtLeast(Total { tally, cell }, level) => {
                    tallies.entry(tally).or_default().levels.push((cell, level, literal))
                }
                Question::Less(Total { tally, cell }, other) => {
                    tallies.entry(tally).or_default().less.push((cell, other, literal))
                }
            }
        }
        self.cover(&mut tallies)?;
        for (flood, from, to, literal) in pairs {
            let graph = &self.floods.graphs[flood];
            let is_mirrored =
                graph.is_symmetric && graph.anchors.contains_key(&to) && !graph.anchors.contains_key(&from);
            let (anchor, other) = if is_mirrored { (to, from) } else { (from, to) };
            self.anchor(flood, anchor)?;
            match self.floods.graphs[flood].anchors[&anchor].get(&other) {
                Some(&wet) if wet == Some(literal) => {}
                wet => self.equate(literal, wet.map_or(Formula::Known(false), |&wet| Formula::of(wet))),
            }
        }
        for (tally, asked) in tallies {
            match () {
                () if !asked.less.is_empty() => self.census(tally, &asked)?,
                () if self.anchored(tally, &asked) => {}
                () if asked.levels.iter().all(|level| level.1 == 1) => self.rooted(tally, &asked)?,
                () => self.census(tally, &asked)?,
            }
        }
        self.fits()
    }

    /// Settles the levels as sums over anchors, if the cells that ask are anchors anyway. Where every arc has a twin,
    /// those that have weight will do as well.
    fn anchored(&mut self, tally: usize, asked: &Asked) -> bool {
        let (own, size) = (&self.floods.tallies[tally], self.eval.board().size());
        let (graph, mut sums) = (&self.floods.graphs[own.flood], vec![Sum::default(); size.area()]);
        let is_whole = |cell: &Cell| graph.anchors[cell].len() == size.area();
        let are_anchors = |cells: &[Cell]| {
            cells.iter().all(|cell| graph.anchors.contains_key(cell))
                && (cells.iter().all(is_whole) || self.takes_shortcut())
        };
        let askers = Vec::from_iter(Map::from_iter(asked.levels.iter().map(|level| (level.0, ()))).into_keys());
        let weighty = Vec::from_iter(size.cells().filter(|&cell| own.least(cell) > 0));
        let (anchors, is_mirrored) = match own.is_fixed() {
            true if graph.is_symmetric && are_anchors(&weighty) => (weighty, true),
            true if are_anchors(&askers) => (askers, false),
            _ => return false,
        };
        for anchor in anchors {
            for (&cell, &wet) in &graph.anchors[&anchor] {
                let (asker, member) = if is_mirrored { (cell, anchor) } else { (anchor, cell) };
                match wet {
                    Some(wet) => sums[asker.index()].terms.push((own.least(member), wet)),
                    None => sums[asker.index()].constant += own.least(member),
                }
            }
        }
        for &(cell, level, literal) in &asked.levels {
            let at_least = sums[cell.index()].at_most(-1, -level).expect("a tally fits in 32 bits");
            self.equate(literal, Formula::at_most(at_least));
        }
        true
    }

    /// Settles whether cells reach any weight, by one flood that runs against the arcs from all weights.
    fn rooted(&mut self, tally: usize, asked: &Asked) -> Result<(), Stop> {
        let (cells, flood) = (self.eval.board().size().cells(), self.floods.tallies[tally].flood);
        let mut wet: Vec<Condition> = vec![None; 1 + cells.len()];
        asked.levels.iter().for_each(|&(cell, _, literal)| wet[1 + cell.index()] = Some(literal));
        let mut arcs = Vec::new();
        for (cell, node) in cells.zip(1..) {
            let own = &self.floods.tallies[tally];
            if own.least(cell) == 0 {
                wet[node as usize].get_or_insert_with(|| self.model.variable(Meaning::Weighs(tally, cell, 1)));
            }
            arcs.extend(own.weights[cell.index()].iter().map(|weight| (0, node, weight.1)));
            arcs.extend(self.floods.graphs[flood].from(cell).map(|(seen, when)| (1 + seen.index() as u32, node, when)));
        }
        self.spread(Connection::new(wet, &arcs, true))
    }

    /// Makes the nodes that are in just those that the root reaches.
    fn spread(&mut self, connection: Connection) -> Result<(), Stop> {
        let not = |condition: Condition| condition.map(|literal| !literal);
        for (&wet, arcs) in connection.nodes.iter().zip(connection.into.iter()).filter(|node| node.0.is_some()) {
            let tails = arcs.iter().map(|&(tail, when)| (connection.nodes[tail as usize], when));
            tails.clone().for_each(|(is_wet, when)| self.rule([not(is_wet), not(when), wet]));
            // Some arc must come from a wet node. Each half of that is a clause, and the cuts see to the whole.
            for half in [Vec::from_iter(tails.clone().map(|(a, b)| a.or(b))), tails.map(|(a, b)| b.or(a)).collect()] {
                if half.iter().all(Option::is_some) {
                    self.rule(half.into_iter().chain([not(wet)]));
                }
            }
        }
        self.defer(Lazy::Connected(connection));
        self.fits()
    }

    /// Gives the cells that `anchor` may reach a variable each, unless they have one.
    fn anchor(&mut self, flood: usize, anchor: Cell) -> Result<(), Stop> {
        if self.floods.graphs[flood].anchors.contains_key(&anchor) {
            return Ok(());
        }
        let ball = self.ball(flood, anchor).into_iter();
        let asked = |cell| self.floods.questions.get(&Question::Reaches(flood, anchor, cell)).copied();
        let wet: Map<Cell, Condition> = ball
            .map(|cell| {
                (
                    cell,
                    (cell != anchor).then(|| {
                        asked(cell).unwrap_or_else(|| self.model.variable(Meaning::Reaches(flood, anchor, cell)))
                    }),
                )
            })
            .collect();
        let (not, mut arcs) = (|condition: Condition| condition.map(|literal| !literal), Vec::new());
        let keys = std::mem::take(&mut self.floods.graphs[flood].keys);
        for ((&cell, &is_wet), tail) in wet.iter().zip(0..) {
            for (seen, when) in Vec::from_iter(self.floods.graphs[flood].from(cell)) {
                let Some((head, _, &is_too)) = wet.get_full(&seen) else {
                    self.rule([not(is_wet), not(when)]);
                    continue;
                };
                arcs.push((tail, head as u32, when));
                if self.floods.graphs[flood].joins.is_some() && cell < seen && when.is_some() {
                    self.rule([not(is_wet), not(is_too), when]);
                }
            }
            if let Some(is_wet) = is_wet.filter(|_| !keys.is_empty() && self.takes_shortcut()) {
                let are_alike = self.are_alike(&keys, cell, anchor);
                self.define(are_alike, !is_wet);
            }
        }
        let connection = Connection::new(wet.values().copied().collect(), &arcs, true);
        let graph = &mut self.floods.graphs[flood];
        graph.keys = keys;
        graph.anchors.insert(anchor, wet);
        self.spread(connection)
    }
}
