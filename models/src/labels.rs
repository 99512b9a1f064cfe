//! Labels: for each node of a graph, what is known of the paths that reach it.

use crate::expr::arithmetic::Fold;
use crate::id::Node;
use crate::parallel;

/// What is known of the paths that reach a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Label {
    /// There is none.
    Unreached,
    /// The length of the best.
    Length(i64),
    /// A loop on the way makes them as good as one likes.
    Endless,
}

impl Label {
    /// The label of paths that go on by `length`. `None` if that overflows.
    #[inline(always)]
    pub fn extended(self, fold: Fold, length: i64) -> Option<Self> {
        if let Self::Length(before) = self { fold.apply(before, length).map(Self::Length) } else { Some(self) }
    }

    /// The label of these paths, each followed by any of the `rest`. `None` if that overflows.
    #[inline]
    pub fn joined(self, fold: Fold, rest: Self) -> Option<Self> {
        match rest {
            Self::Length(length) => self.extended(fold, length),
            _ => Some(if self == Self::Unreached { self } else { rest }),
        }
    }
    /// The length of the best path, if there is a best.
    #[inline(always)]
    pub fn length(self) -> Option<i64> {
        if let Self::Length(length) = self { Some(length) } else { None }
    }
}

/// A label for each node, in four bytes for as long as all fit.
#[derive(Clone, Debug)]
pub struct Labels {
    /// Empty once `wide` is not.
    narrow: Vec<i32>,
    wide: Vec<Label>,
}

const UNREACHED: i32 = i32::MAX;
const ENDLESS: i32 = i32::MIN;

impl Labels {
    /// No node is reached.
    pub fn new(nodes: usize) -> Self {
        Self { narrow: vec![UNREACHED; nodes], wide: Vec::new() }
    }

    /// These lengths, where `i32::MAX` is unreached. None may be `i32::MIN`.
    pub fn narrow(narrow: Vec<i32>) -> Self {
        Self { narrow, wide: Vec::new() }
    }

    /// The labels as for [`narrow`](Self::narrow), if each is unreached or less than 2³⁰ from 0.
    pub fn as_small(&self) -> Option<&[i32]> {
        let is_small = |all, &label: &i32| all & ((label == UNREACHED) | (label.unsigned_abs() < 1 << 30));
        (self.wide.is_empty()
            && parallel::vectorised(
                #[inline(always)]
                || self.narrow.iter().fold(true, is_small),
            ))
        .then_some(&self.narrow)
    }

    /// The number of nodes.
    pub fn nodes(&self) -> usize {
        self.narrow.len().max(self.wide.len())
    }

    /// The label of a node.
    #[inline(always)]
    pub fn get(&self, node: Node) -> Label {
        match self.narrow.get(node.index()) {
            Some(&UNREACHED) => Label::Unreached,
            Some(&ENDLESS) => Label::Endless,
            Some(&length) => Label::Length(length.into()),
            None => self.wide[node],
        }
    }

    /// Whether a path of length `offer` would be the first to reach a node, or better than its best. `flip` is that
    /// of [the sense](crate::expr::arithmetic::Sense::flip).
    #[inline(always)]
    pub fn yields_to(&self, node: Node, offer: i64, flip: i64) -> bool {
        match self.narrow.get(node.index()) {
            // One branch, since a search cannot predict it.
            Some(&old) => (old == UNREACHED) | ((offer ^ flip) < (i64::from(old) ^ flip)) & (old != ENDLESS),
            None => self.wide[node]
                .length()
                .map_or(self.wide[node] == Label::Unreached, |old| (offer ^ flip) < (old ^ flip)),
        }
    }

    /// Whether an arc of `length` loses nothing against the labels at its ends.
    #[inline(always)]
    pub fn is_tight(&self, fold: Fold, tail: Node, length: i64, head: Node) -> bool {
        if let (Some(&before), Some(&after)) = (self.narrow.get(tail.index()), self.narrow.get(head.index())) {
            let is_length = |label| (label != UNREACHED) & (label != ENDLESS);
            return is_length(before) & is_length(after) & (fold.apply(before.into(), length) == Some(after.into()));
        }
        let offer = self.get(tail).length().and_then(|before| fold.apply(before, length));
        offer.is_some_and(|offer| self.get(head) == Label::Length(offer))
    }

    /// Sets the label of a node.
    #[inline(always)]
    pub fn set(&mut self, node: Node, label: Label) {
        let narrow = match label {
            Label::Unreached => Some(UNREACHED),
            Label::Endless => Some(ENDLESS),
            Label::Length(length) => i32::try_from(length).ok().filter(|length| ![UNREACHED, ENDLESS].contains(length)),
        };
        match (self.narrow.get_mut(node.index()), narrow) {
            (Some(slot), Some(narrow)) => *slot = narrow,
            _ => self.set_wide(node, label),
        }
    }

    /// Makes `blank` of every label that is not endless.
    pub fn reset(&mut self, blank: Label) {
        let mut narrow = Self::new(1);
        narrow.set(Node(0), blank);
        match narrow.narrow[..] {
            [blank] if self.wide.is_empty() => {
                self.narrow.iter_mut().for_each(|label| *label = if *label == ENDLESS { ENDLESS } else { blank })
            }
            _ => {
                *self = Node::all(self.nodes())
                    .map(|node| if self.get(node) == Label::Endless { Label::Endless } else { blank })
                    .collect()
            }
        }
    }

    #[inline(never)]
    fn set_wide(&mut self, node: Node, label: Label) {
        if self.wide.is_empty() {
            self.wide = Node::all(self.nodes()).map(|node| self.get(node)).collect();
            self.narrow = Vec::new();
        }
        self.wide[node] = label;
    }
}

impl FromIterator<Label> for Labels {
    fn from_iter<I: IntoIterator<Item = Label>>(labels: I) -> Self {
        Self { narrow: Vec::new(), wide: labels.into_iter().collect() }
    }
}

impl PartialEq for Labels {
    fn eq(&self, other: &Self) -> bool {
        if self.wide.is_empty() && other.wide.is_empty() {
            return self.narrow == other.narrow;
        }
        self.nodes() == other.nodes() && Node::all(self.nodes()).all(|node| self.get(node) == other.get(node))
    }
}

impl Eq for Labels {}
