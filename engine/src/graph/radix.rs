//! A radix heap: a priority queue for keys that do not fall below the last one taken out.
//!
//! The standard binary heap misses the cache at every level, which was half the time of a large search.

/// Items by key, least first. Each is moved at most 64 times, and always along a list.
pub(super) struct RadixHeap<T> {
    last: i64,
    /// List `i` holds the keys that differ from `last` in bit `i - 1` and none higher; list 0 those that are no greater.
    lists: [Vec<(i64, T)>; 65],
}

impl<T: Copy> RadixHeap<T> {
    pub fn new() -> Self {
        Self { last: i64::MIN, lists: std::array::from_fn(|_| Vec::new()) }
    }

    /// A key below the last one taken out comes next, in no order among its like.
    #[inline(always)]
    pub fn push(&mut self, key: i64, item: T) {
        self.lists[(i64::BITS - (key.max(self.last) ^ self.last).leading_zeros()) as usize].push((key, item));
    }

    #[inline]
    pub fn pop(&mut self) -> Option<(i64, T)> {
        if self.lists[0].is_empty() {
            let nearest = self.lists.iter().position(|list| !list.is_empty())?;
            let mut list = std::mem::take(&mut self.lists[nearest]);
            self.last = list.iter().map(|entry| entry.0).min()?;
            list.drain(..).for_each(|(key, item)| self.push(key, item));
            self.lists[nearest] = list;
        }
        self.lists[0].pop()
    }
}

#[cfg(test)]
mod tests {
    use std::cmp::Reverse;
    use std::collections::BinaryHeap;

    use rand::RngExt;

    use super::*;

    #[test]
    fn keys_come_out_as_from_a_binary_heap() {
        for (seed, mut rng) in crate::testing::seeded(100) {
            let (mut radix, mut plain, mut last) = (RadixHeap::new(), BinaryHeap::new(), -(1i64 << (seed % 60)));
            for _ in 0..200 {
                for key in (0..rng.random_range(0..4)).map(|_| last + (rng.random_range(0..1 << 50) >> (seed % 50))) {
                    radix.push(key, ());
                    plain.push(Reverse(key));
                }
                let least = plain.pop().map(|key| key.0);
                assert_eq!(radix.pop().map(|entry| entry.0), least, "seed {seed}");
                last = least.unwrap_or(last);
            }
        }
    }
}
