//! A flow between cells at fixed offsets, with no edge written out.

use gridproof_models::grid::{Offset, Size};

use super::residual::{Heading, Residual, Way};

/// Edges of no limit, from each cell with an excess to each cell with a lack that is one step away.
pub(super) struct Lattice {
    /// How far each way leads in the order of the cells. Way `2 i` leads to a later cell, and `2 i + 1` back.
    strides: [isize; 32],
    /// The number of edges to later cells that a cell can have.
    edges: usize,
    /// For each cell and heading, a bit for each open way.
    open: Vec<[u32; 2]>,
    /// What flows to the later cell of each edge, or if negative from it.
    flow: Vec<i64>,
}

impl Lattice {
    /// There are at most 32 `steps`, each with its reverse. None may join two excesses or two lacks.
    pub fn new(size: Size, steps: &[Offset], excess: &[i64]) -> Self {
        let ways: Vec<Offset> = steps.iter().filter(|&&step| step > -step).flat_map(|&step| [step, -step]).collect();
        let (mut strides, mut open) = ([0; 32], Vec::with_capacity(size.area()));
        ways.iter()
            .zip(&mut strides)
            .for_each(|(way, stride)| *stride = way.rows as isize * size.cols as isize + way.cols as isize);
        for row in 0..size.rows {
            let line = |row: usize| &excess[row * size.cols..][..size.cols];
            let mut masks = vec![0u32; size.cols];
            for (id, way) in ways.iter().enumerate() {
                let Some(other) = row.checked_add_signed(way.rows as isize).filter(|&row| row < size.rows) else {
                    continue;
                };
                let [own, theirs] = [-way.cols, way.cols].map(|skipped| (skipped.max(0) as usize).min(size.cols));
                let facing = masks[own..].iter_mut().zip(&line(other)[theirs..]);
                facing.for_each(|(mask, &excess)| *mask |= u32::from(excess != 0) << id);
            }
            let both =
                |(&mask, &excess): (&u32, &i64)| [excess > 0, excess < 0].map(|is_open| mask * u32::from(is_open));
            open.extend(masks.iter().zip(line(row)).map(both));
        }
        Self { strides, edges: ways.len() / 2, open, flow: vec![0; size.area() * (ways.len() / 2)] }
    }

    /// The two cells of each edge that has flow, in order, and how much it has.
    pub fn flows(&self) -> impl Iterator<Item = ([usize; 2], i64)> {
        (0..self.open.len()).flat_map(move |cell| {
            let edges = self.flow[cell * self.edges..][..self.edges].iter().zip(self.strides.iter().step_by(2));
            edges.filter(|edge| *edge.0 != 0).map(move |(flow, &stride)| ([cell, cell + stride as usize], flow.abs()))
        })
    }

    /// Where the flow of a way is kept, and the sign that it has there.
    #[inline(always)]
    fn edge(&self, way: Way) -> (usize, i64) {
        (way.tail.min(way.head) * self.edges + way.id as usize / 2, 1 - 2 * i64::from(way.id % 2))
    }
}

impl Residual for Lattice {
    #[inline(always)]
    fn next(&self, node: usize, heading: Heading, cursor: &mut usize) -> Option<Way> {
        let ahead = u64::from(self.open[node][heading as usize]) >> *cursor;
        (ahead != 0).then(|| {
            let id = *cursor + ahead.trailing_zeros() as usize;
            *cursor = id + 1;
            Way { tail: node, head: node.wrapping_add_signed(self.strides[id % 32]), id: id as u32 }
        })
    }

    #[inline(always)]
    fn room(&self, way: Way) -> i64 {
        let (edge, sign) = self.edge(way);
        let against = -sign * self.flow[edge];
        if against > 0 { against } else { i64::MAX }
    }

    #[inline(always)]
    fn push(&mut self, way: Way, amount: i64) -> bool {
        let (edge, sign) = self.edge(way);
        self.flow[edge] += sign * amount;
        let is_full = self.flow[edge] == 0;
        for (node, id, heading) in [(way.tail, way.id, Heading::With), (way.head, way.id ^ 1, Heading::Against)] {
            self.open[node][heading as usize] &= !(u32::from(is_full) << id);
            self.open[node][heading.opposite() as usize] |= 1 << id;
        }
        is_full
    }

    #[inline(always)]
    fn cost(&self, _: usize) -> usize {
        1
    }
}

#[cfg(test)]
mod tests {
    use gridproof_models::generic::Network;
    use gridproof_models::grid::Cell;
    use gridproof_models::id::Node;
    use rand::RngExt;

    use super::*;
    use crate::graph::{min_cut, petgraph};
    use crate::testing::{seeded, unlimited};

    fn written_out(size: Size, steps: &[Offset], excess: &[i64]) -> Network {
        let (source, sink, mut arcs) = (Node::new(size.area()), Node::new(size.area() + 1), Vec::new());
        for (cell, node) in size.cells().zip(Node::all(size.area())) {
            arcs.extend([(source, node, excess[node].max(0)), (node, sink, -excess[node].min(0))]);
            let heads = steps.iter().filter_map(|&step| size.step(cell, step)).map(|head| Node::new(head.index()));
            arcs.extend(heads.filter(|&head| excess[node] > 0 && excess[head] < 0).map(|head| (node, head, 1 << 50)));
        }
        Network { nodes: size.area() + 2, arcs }
    }

    #[test]
    fn the_cut_is_that_of_the_network_written_out() {
        for (seed, mut rng) in seeded(600) {
            let size = Size { rows: rng.random_range(1..10), cols: rng.random_range(1..10) };
            let forward = (0..4).flat_map(|rows| (-4..=4).map(move |cols| Offset::new(rows, cols)));
            let odd = forward.filter(|&step| step > Offset::HERE && (step.rows + step.cols) % 2 != 0);
            let share = rng.random_range(0.1..1.2f64).min(1.0);
            let steps: Vec<_> = odd.filter(|_| rng.random_bool(share)).flat_map(|step| [step, -step]).collect();
            let most = [3, 1000, 1 << 40][seed as usize / 2 % 3];
            let signed = |(row, col): (usize, usize)| rng.random_range(0..most) * [1, -1][(row + col) % 2];
            let given: Vec<i64> = size.cells().map(|cell| size.position(cell)).map(signed).collect();

            let (mut lattice, mut excess) = (Lattice::new(size, &steps, &given), given.clone());
            let near = min_cut::saturate_switching(&mut lattice, &mut excess, |_, _| seed % 2 == 0, &unlimited());
            let plain = petgraph::flow(&written_out(size, &steps, &given), &unlimited()).unwrap();
            assert_eq!(near.unwrap(), plain.near[..size.area()], "seed {seed}");
            for ([a, b], amount) in lattice.flows() {
                assert!(steps.contains(&size.offset(Cell::new(a), Cell::new(b))), "seed {seed}");
                [a, b].into_iter().for_each(|cell| excess[cell] += amount * given[cell].signum());
            }
            assert_eq!(excess, given, "seed {seed}");
        }
    }
}
