//! A queue of nodes by cost, for costs that lie close together.

use gridproof_models::id::Node;

/// A list of nodes for each cost and plane. The costs go round a ring.
pub(super) struct Buckets {
    planes: usize,
    lists: Vec<Vec<Node>>,
    /// For each cost, the planes whose lists hold any.
    filled: Vec<Vec<usize>>,
    /// How many lists hold any.
    held: usize,
}

impl Buckets {
    /// For costs that are never more than `longest` apart.
    pub fn new(planes: usize, longest: usize) -> Self {
        let ring = (longest + 1).next_power_of_two();
        Self { planes, lists: vec![Vec::new(); ring * planes], filled: vec![Vec::new(); ring], held: 0 }
    }

    pub fn is_empty(&self) -> bool {
        self.held == 0
    }

    fn bucket(&self, cost: i32) -> usize {
        cost as usize & (self.filled.len() - 1)
    }

    /// The list for `cost` and `plane`, to which the caller must add a node.
    #[inline(always)]
    pub fn list(&mut self, cost: i32, plane: usize) -> &mut Vec<Node> {
        let bucket = self.bucket(cost);
        let list = &mut self.lists[bucket * self.planes + plane];
        if list.is_empty() {
            self.filled[bucket].push(plane);
            self.held += 1;
        }
        list
    }

    /// Moves the nodes of `cost` in some plane to `batch`, and returns that plane.
    pub fn take(&mut self, cost: i32, batch: &mut Vec<Node>) -> Option<usize> {
        let bucket = self.bucket(cost);
        let plane = self.filled[bucket].pop()?;
        batch.clear();
        std::mem::swap(batch, &mut self.lists[bucket * self.planes + plane]);
        self.held -= 1;
        Some(plane)
    }
}
