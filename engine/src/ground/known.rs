//! What has been grounded already. Many cells ask for the same, and each thing is best given variables only once.

use gridproof_models::expr::Signature;
use gridproof_models::generic::{Condition, Literal};
use gridproof_models::grid::Cell;
use rustc_hash::{FxHashMap, FxHashSet};

use super::flood::Map;
use super::forms::Forms;
use super::formula::{Formula, Term};

/// The cases of two numbers, and what each pair of them gives.
type Table = ([Vec<Literal>; 2], Vec<Option<i64>>);
/// For each cell of a line, whether it is a member, and whether it passes the test.
pub(super) type Line = Vec<(Condition, Literal)>;

#[derive(Default)]
pub(super) struct Known {
    /// The signatures of the truths that were demanded.
    pub demanded: FxHashSet<Signature>,
    /// What is asserted, with the literals that lift it.
    pub asserted: FxHashSet<(Formula, Vec<Literal>)>,
    pub named: FxHashMap<Formula, Literal>,
    pub forms: Forms,
    /// The truths and numbers that are shared, by their forms and the cells or groups that they are about.
    pub truths: FxHashMap<(usize, u32), Formula>,
    pub numbers: FxHashMap<(usize, u32), Term>,
    /// The [rungs](super::ladder) for the cases of a number.
    pub ladders: FxHashMap<Vec<Literal>, Vec<Literal>>,
    /// The results of each table.
    pub tables: FxHashMap<Table, Vec<(Option<i64>, Literal)>>,
    /// The literal of each `runs`, by its pattern and its line.
    pub lines: Map<(Vec<bool>, Line), Literal>,
    /// The literal of each `connected`, by its address and its members.
    pub connections: FxHashMap<(usize, Vec<(Cell, Formula)>), Literal>,
}
