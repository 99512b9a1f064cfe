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
    /// The bundles.
    pub bundles: Vec<Bundle<'a>>,
}

impl Bundles<'_> {
    /// The plane that holds one of a bundle's tails at every place that counts.
    pub fn plane_of(&self, tail: isize) -> usize {
        (self.plane / 2).wrapping_add_signed(tail) / self.plane
    }
}
