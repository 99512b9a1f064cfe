//! `connected`, as a literal that can hold only where the cells are joined. The checker admits it only where it is
//! wanted to hold, so nothing need make the literal true.

use std::collections::BTreeMap;

use gridproof_models::expr::{Expr, Op, Set, Viewpoint};
use gridproof_models::generic::{Connection, Lazy};
use gridproof_models::grid::Cell;

use super::formula::Formula;
use super::grounder::Grounder;
use super::model::{Meaning, Members};
use crate::context::Stop;

impl Grounder<'_> {
    /// `expr`, which is `connected(set, sight)`.
    pub(super) fn connected(&mut self, expr: &Expr, set: &Set, sight: &Set, view: &Viewpoint) -> Result<Formula, Stop> {
        let (address, hazards) = (std::ptr::from_ref::<Op>(&expr.op).addr(), self.hazards.len());
        let members = self.members(set, view)?;
        let key = (address, members.clone());
        let is_shared = sight.reads.cells <= 1;
        if let Some(&known) = self.known.connections.get(&key).filter(|_| is_shared) {
            return Ok(Formula::Literal(known));
        }
        let node = |cell: Cell| members.binary_search_by_key(&cell, |member| member.0).ok();
        let mut edges: BTreeMap<_, Vec<Formula>> = BTreeMap::new();
        for (own, (cell, is_member)) in members.iter().enumerate() {
            for (seen, sees) in self.under(is_member, true, |this| this.members(sight, &view.member(*cell)))? {
                if let Some(other) = node(seen).filter(|&other| other != own) {
                    edges.entry((own.min(other) as u32, own.max(other) as u32)).or_default().push(sees);
                }
            }
        }
        let edges = Vec::from_iter(edges.into_iter().map(|((a, b), ways)| (a, b, self.condition(Formula::any(ways)))));
        let arcs = Vec::from_iter(edges.iter().flat_map(|&(a, b, when)| [(a, b, when), (b, a, when)]));
        let cells = Vec::from_iter(members.into_iter().map(|(cell, when)| (cell, self.condition(when))));
        let nodes = cells.iter().map(|member| member.1).collect();
        let holds = self.model.variable(Meaning::Connected(Box::new(Members { cells, edges })));
        self.defer(Lazy::Connected(Connection { unless: vec![!holds], ..Connection::new(nodes, &arcs, false) }));
        // Each use needs the hazards under its own guards.
        if is_shared && self.hazards.len() == hazards {
            self.known.connections.insert(key, holds);
        }
        Ok(Formula::Literal(holds))
    }
}
