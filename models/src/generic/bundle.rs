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
    /// Whether a passage leads to another place in the same plane. If not, it leads to another plane.
    pub jumps: bool,
    /// The class of each place, from `first` on.
    pub(crate) classes: &'a Codes,
    pub(crate) first: usize,
}

impl Bundle<'_> {
    /// The passages that are moves.
    pub fn open(&self) -> impl Iterator<Item = &Passage> + Clone {
        self.passages.iter().filter(|passage| passage.is_open)
    }

    /// The head at place 0, if it is equally far from the tails at every place.
    pub fn straight(&self) -> Option<isize> {
        let distance = self.open().next().map_or(0, |passage| passage.distance);
        (!self.jumps && self.open().all(|passage| passage.distance == distance))
            .then_some(self.head + distance as isize)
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

    /// For each class, what `read` makes of its passage. It is padded, so that a byte can index it with no check.
    pub fn table(&self, read: impl Fn(&Passage) -> i32) -> Vec<i32> {
        let mut table: Vec<i32> = self.passages.iter().map(read).collect();
        table.resize(table.len().max(256), 0);
        table
    }

    /// Sets `out` to the entry of a [table](Self::table) for each of `places`.
    pub fn gather(&self, table: &[i32], places: Range<usize>, out: &mut Vec<i32>) {
        let places = self.first + places.start..self.first + places.end;
        out.clear();
        match (self.classes, table.first_chunk::<256>()) {
            (Codes::Narrow(classes), Some(table)) => {
                out.extend(classes[places].iter().map(|&class| table[usize::from(class)]))
            }
            (classes, _) => out.extend(places.map(|place| table[classes.get(place)])),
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
    /// The places, in stretches that fit in the cache.
    pub fn stretches(&self) -> impl Iterator<Item = Range<usize>> {
        self.places.clone().step_by(4096).map(|first| first..self.places.end.min(first + 4096))
    }

    /// The plane that a tail or a head lies in at every place that counts, given where it would be at place 0.
    pub fn plane_of(&self, node: isize) -> usize {
        (self.plane / 2).wrapping_add_signed(node) / self.plane
    }
}
