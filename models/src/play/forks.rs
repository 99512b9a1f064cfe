//! White space is free, so an output can sometimes be read in several ways: a list may end here or a line later, and
//! `11` may be one cell or two. It is right if any reading is.

/// The way that one reading takes at each fork.
#[derive(Debug, Default)]
pub struct Forks {
    /// Each way, with the number of ways at its fork.
    taken: Vec<(usize, usize)>,
    /// How many of those this reading has passed.
    passed: usize,
}

impl Forks {
    /// Which of some `ways` this reading takes. The first is the likeliest.
    pub fn choose<T: Copy>(&mut self, ways: &[T]) -> T {
        if self.passed == self.taken.len() {
            self.taken.push((0, ways.len()));
        }
        self.passed += 1;
        ways[self.taken[self.passed - 1].0]
    }

    /// Whether this is the likeliest reading.
    pub fn is_first(&self) -> bool {
        self.taken.iter().all(|fork| fork.0 == 0)
    }

    /// Goes on to the next reading, if there is one.
    pub fn turn(&mut self) -> bool {
        self.passed = 0;
        while let Some((way, ways)) = self.taken.pop() {
            if way + 1 < ways {
                self.taken.push((way + 1, ways));
                return true;
            }
        }
        false
    }
}
