//! Numbers that name things. Each has a type of its own, so that one cannot be taken for another.

/// Declares an id: the place of a thing in its list, which indexes slices and vectors.
macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u32);

        impl $name {
            /// The one at `index`.
            #[inline(always)]
            pub const fn new(index: usize) -> Self {
                Self(index as u32)
            }

            /// Its place in the list.
            #[inline(always)]
            pub const fn index(self) -> usize {
                self.0 as usize
            }

            /// The first `count`, in order.
            #[inline]
            pub fn all(count: usize) -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator + Clone {
                (0..count as u32).map(Self)
            }
        }

        id!(@index $name, [T]);
        id!(@index $name, Vec<T>);
    };
    (@index $name:ident, $list:ty) => {
        impl<T> std::ops::Index<$name> for $list {
            type Output = T;

            #[inline(always)]
            fn index(&self, id: $name) -> &T {
                &self[id.index()]
            }
        }

        impl<T> std::ops::IndexMut<$name> for $list {
            #[inline(always)]
            fn index_mut(&mut self, id: $name) -> &mut T {
                &mut self[id.index()]
            }
        }
    };
}

id! {
    /// A node of a generic model. In the graph of a walk, it stands for a state.
    Node
}

id! {
    /// A variable of a route: `total`, `steps`, or one of the rules' own.
    VarId
}

id! {
    /// A query, by its place among those of the rules.
    QueryId
}

id! {
    /// A layer, by its place among the given or the decided ones.
    LayerId
}

id! {
    /// A list, by its place among those that come with a board.
    ListId
}

impl VarId {
    /// The sum of the gains.
    pub const TOTAL: Self = Self(0);
    /// The number of moves. The rules' own state follows it.
    pub const STEPS: Self = Self(1);
    /// Stands for the cells that a route has landed on. It comes after all that the rules can have.
    pub const VISITED: Self = Self(64);
}

impl LayerId {
    /// The given layer that holds the grid's tokens.
    pub const GRID: Self = Self(0);
    /// The decided layer that holds the pieces.
    pub const PICKS: Self = Self(0);
    /// The decided layer that holds the lines between cells, if the rules draw any.
    pub const LINKS: Self = Self(1);
}
