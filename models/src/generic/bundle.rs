//! Arcs that repeat along a graph, so that a whole stretch of them can be followed in one tight loop.

use std::ops::Range;

use crate::board::Codes;

/// What a step does at one class of places.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Passage {
    /// How much further along the nodes it leads.
    pub distance: i32,
    /// Whether it is a move at all. If not, the rest is 0.
    pub is_open: bool,
    /// Its length.
    pub length: i64,
}

/// At each *place*, arcs from several tails to one head, all of one length.
#[derive(Debug)]
pub struct Bundle<'a> {
    /// The tails, as they would be at place 0.
    pub tails: Vec<isize>,
    /// The head there, before the passage's own part.
    pub head: isize,
    /// The passage for each class.
    pub passages: &'a [Passage],
    /// The class of each place, from `first` on.
    pub(crate) classes: &'a Codes,
    pub(crate) first: usize,
}

impl Bundle<'_> {
    /// The passages that are moves.
    pub fn open(&self) -> impl Iterator<Item = &Passage> + Clone {
        self.passages.iter().filter(|passage| passage.is_open)
    }

    /// Whether the head is equally far from the tails at every place.
    pub fn is_straight(&self) -> bool {
        self.open().zip(self.open().skip(1)).all(|(a, b)| a.distance == b.distance)
    }

    /// Whether it is known to be open at just the places where `other` is.
    pub fn opens_like(&self, other: &Self) -> bool {
        self.first == other.first && self.passages.iter().zip(other.passages).all(|(a, b)| a.is_open == b.is_open)
    }

    /// The head and the passage at one place.
    #[inline(always)]
    pub fn at(&self, place: usize) -> (usize, Passage) {
        let passage = self.passages[self.classes.get(self.first + place)];
        (place.wrapping_add_signed(self.head + passage.distance as isize), passage)
    }

    /// Folds the place, the head and the passage at each of `places`.
    #[inline(always)]
    pub fn fold<T>(&self, places: Range<usize>, start: T, mut visit: impl FnMut(T, usize, usize, Passage) -> T) -> T {
        let (head, passages, classes) = (self.head, self.passages, self.first + places.start..self.first + places.end);
        let mut visit = |so_far, place: usize, class: usize| {
            visit(so_far, place, place.wrapping_add_signed(head + passages[class].distance as isize), passages[class])
        };
        match self.classes {
            Codes::Narrow(all) => {
                places.zip(&all[classes]).fold(start, |so_far, (place, &class)| visit(so_far, place, class.into()))
            }
            Codes::Wide(all) => {
                places.zip(&all[classes]).fold(start, |so_far, (place, &class)| visit(so_far, place, class as usize))
            }
        }
    }
}

/// All arcs of a graph whose nodes lie in *planes*, each with a node for every place.
#[derive(Debug)]
pub struct Bundles<'a> {
    /// The nodes in a plane.
    pub plane: usize,
    /// The places that have any arcs.
    pub places: Range<usize>,
    /// Whether any passage leads to another place, and not just to another plane.
    pub has_jumps: bool,
    /// The bundles.
    pub bundles: Vec<Bundle<'a>>,
}

impl Bundles<'_> {
    /// The plane that a tail or a head lies in at every place that counts, given where it would be at place 0.
    pub fn plane_of(&self, node: isize) -> usize {
        (self.plane / 2).wrapping_add_signed(node) / self.plane
    }
}
