//! What must be joined, as part of a state.
//!
//! The nodes are visited in order. Each edge from a visited node to a later one is a *plug*, which holds 0 if it is not
//! there, and else a label that it shares with just those plugs that are joined to it so far. A part that has no plug
//! left is closed, and must be the only part.

use super::layout::Slot;

/// The most plugs at once, so that a word has a bit for each label.
pub(super) const MOST_PLUGS: usize = 62;
/// Stands for the part of the node in hand, until the labels are numbered anew.
const OWN: usize = 63;

/// The visit of one node.
#[derive(Clone, Debug)]
pub(super) struct Junction<S = Slot> {
    /// Whether the node is there; with none, it always is.
    pub node: Option<S>,
    /// The plugs that end here.
    pub incoming: Vec<S>,
    /// The older plugs that do not.
    pub passing: Vec<S>,
    /// Those that begin here, each with whether its edge is there.
    pub outgoing: Vec<(S, Option<S>)>,
    /// Whether a part has been closed.
    pub closed: S,
}

impl Junction<usize> {
    /// The same, with the slot in each of its places.
    pub fn laid_out(&self, slots: &[Slot]) -> Junction {
        let slot = |&place: &usize| slots[place];
        Junction {
            node: self.node.as_ref().map(slot),
            incoming: self.incoming.iter().map(slot).collect(),
            passing: self.passing.iter().map(slot).collect(),
            outgoing: self.outgoing.iter().map(|(plug, edge)| (slot(plug), edge.as_ref().map(slot))).collect(),
            closed: slot(&self.closed),
        }
    }
}

impl Junction {
    /// Visits the node. Returns whether all can still be joined.
    #[inline]
    pub fn visit<const N: usize>(&self, state: &mut [u64; N]) -> bool {
        let take = |state: &mut [u64; N], slot: Slot| {
            let value = slot.get(state);
            slot.set(state, 0);
            value
        };
        let holds = |state: &mut [u64; N], truth: Option<Slot>| truth.is_none_or(|truth| take(state, truth) != 0);
        let is_there = holds(state, self.node);
        let arriving = self.incoming.iter().fold(0u64, |labels, &plug| labels | 1 << take(state, plug)) & !1;
        let (merged, touched) = if is_there { (arriving, 1 << OWN) } else { (0, arriving) };

        let (mut names, mut named, mut open) = ([0u8; OWN + 1], 0, 0u64);
        let mut name = |label: usize| {
            let is_new = label != 0 && open >> label & 1 == 0;
            named += u8::from(is_new);
            names[label % (OWN + 1)] |= named * u8::from(is_new);
            open |= 1 << label;
            usize::from(names[label % (OWN + 1)])
        };
        for &plug in &self.passing {
            let label = plug.get(state);
            plug.set(state, name(if merged >> label & 1 != 0 { OWN } else { label }));
        }
        for &(plug, edge) in &self.outgoing {
            let label = if holds(state, edge) && is_there { OWN } else { 0 };
            plug.set(state, name(label));
        }

        let closed = self.closed.get(state) + (touched & !open).count_ones() as usize;
        self.closed.set(state, closed.min(1));
        closed + usize::from(named > 0) <= 1
    }
}
