//! The yardstick of `walks.py`: each of its workloads as a contestant would write it, with no checks, no route and no
//! proof. `walks_by_hand NAME FILE`, where the file holds the side of a square board, and then the board.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::io::Write;

const ROCK: u8 = b'#';
const FAR: u32 = u32::MAX;

/// A board inside a border one cell wide, so that no step needs a test of its own for the edge.
struct Grid<T> {
    cells: Vec<T>,
    width: usize,
}

impl<T: Copy> Grid<T> {
    fn read(text: &[u8], border: T, fill: impl FnOnce(&[u8], &mut dyn Iterator<Item = &mut [T]>)) -> Self {
        let (header, body) = text.split_at(text.iter().position(|&byte| byte == b'\n').unwrap());
        let side: usize = str::from_utf8(header).unwrap().parse().unwrap();
        let width = side + 2;
        let mut cells = vec![border; width * width];
        fill(&body[1..], &mut cells.chunks_mut(width).skip(1).take(side).map(|row| &mut row[1..=side]));
        Grid { cells, width }
    }

    fn corners(&self) -> (usize, usize) {
        (self.width + 1, self.cells.len() - self.width - 2)
    }

    /// Left, right, up, down.
    fn sides(&self, at: usize) -> [usize; 4] {
        [at - 1, at + 1, at - self.width, at + self.width]
    }

    /// Labels to search with. Blocked cells have 0, which nothing improves on, so a step reads one array.
    fn labels(&self, blocked: impl Fn(T) -> bool) -> Vec<u32> {
        self.cells.iter().map(|&cell| if blocked(cell) { 0 } else { FAR }).collect()
    }
}

fn letters(text: &[u8], border: u8) -> Grid<u8> {
    Grid::read(text, border, |body, rows| {
        for (index, row) in rows.enumerate() {
            row.copy_from_slice(&body[index * (row.len() + 1)..][..row.len()]);
        }
    })
}

fn numbers(text: &[u8]) -> Grid<u32> {
    Grid::read(text, FAR, |body, rows| {
        let mut bytes = body.iter();
        for row in rows {
            for cell in row {
                let digits = bytes.by_ref().take_while(|&&byte| byte >= b'0');
                *cell = digits.fold(0, |number, &digit| number * 10 + u32::from(digit - b'0'));
            }
        }
    })
}

/// Breadth first, a layer at a time, until `expand` says that a node is a goal. It gives that node's distance.
/// `expand` is told the distance of the next layer, and pushes the nodes that it finds first.
fn bfs<N>(mut layer: Vec<N>, mut expand: impl FnMut(N, u32, &mut Vec<N>) -> bool) -> Option<u32> {
    let (mut next, mut distance) = (Vec::new(), 0);
    while !layer.is_empty() {
        if layer.drain(..).any(|node| expand(node, distance + 1, &mut next)) {
            return Some(distance);
        }
        std::mem::swap(&mut layer, &mut next);
        distance += 1;
    }
    None
}

/// Each cell's distance in side steps from the sources, as far as the goal.
fn flood(grid: &Grid<u8>, sources: Vec<u32>, goal: Option<usize>) -> Vec<u32> {
    let mut far = grid.labels(|cell| cell == ROCK);
    sources.iter().for_each(|&source| far[source as usize] = 0);
    bfs(sources, |at, distance, next| {
        for to in grid.sides(at as usize) {
            if far[to] == FAR {
                far[to] = distance;
                next.push(to as u32);
            }
        }
        Some(at as usize) == goal
    });
    far
}

/// Dijkstra between corners on a ring of buckets, where no step adds more than `span`. The cost of a step depends only
/// on the cell entered, so the first label of a cell is its best, and the cell can be struck off the board.
fn dijkstra(mut grid: Grid<u32>, first: u32, span: usize, arrive: impl Fn(u32, u32) -> u32) -> u32 {
    let (start, goal) = grid.corners();
    let mask = (span + 1).next_power_of_two() - 1;
    let mut ring = vec![Vec::new(); mask + 1];
    ring[first as usize & mask].push(start as u32);
    grid.cells[start] = FAR;
    let mut now = first;
    loop {
        while let Some(at) = ring[now as usize & mask].pop() {
            if at as usize == goal {
                return now;
            }
            for to in grid.sides(at as usize) {
                let value = std::mem::replace(&mut grid.cells[to], FAR);
                if value != FAR {
                    ring[arrive(now, value) as usize & mask].push(to as u32);
                }
            }
        }
        now += 1;
    }
}

/// The distance to a goal where each move, a node and whether it is paid for, costs 0 or 1.
fn zero_one<const N: usize>(
    mut far: Vec<u32>,
    starts: &[usize],
    goal: impl Fn(usize) -> bool,
    moves: impl Fn(usize) -> [(usize, bool); N],
) -> u32 {
    starts.iter().for_each(|&start| far[start] = 0);
    let mut queue: VecDeque<_> = starts.iter().map(|&start| (start as u32, 0)).collect();
    loop {
        let (at, distance) = queue.pop_front().unwrap();
        if goal(at as usize) {
            return distance;
        }
        if distance > far[at as usize] {
            continue;
        }
        for (to, paid) in moves(at as usize) {
            let label = distance + u32::from(paid);
            if label < far[to] {
                far[to] = label;
                if paid { queue.push_back((to as u32, label)) } else { queue.push_front((to as u32, label)) }
            }
        }
    }
}

/// Fewest side steps, and jumps between the cells of a letter if the board has `PORTALS`.
fn maze<const PORTALS: bool>(mut grid: Grid<u8>) -> u32 {
    let (start, goal) = grid.corners();
    let mut portals = vec![Vec::new(); 256];
    if PORTALS {
        for (at, &cell) in grid.cells.iter().enumerate().filter(|(_, cell)| cell.is_ascii_lowercase()) {
            portals[usize::from(cell)].push(at);
        }
    }
    let first = (start as u32, std::mem::replace(&mut grid.cells[start], ROCK));
    let found = bfs(vec![first], |(at, letter), _, next| {
        let sides = grid.sides(at as usize);
        let mut enter = |to: usize| {
            if grid.cells[to] != ROCK {
                next.push((to as u32, std::mem::replace(&mut grid.cells[to], ROCK)));
            }
        };
        sides.into_iter().for_each(&mut enter);
        if PORTALS && letter != b'.' {
            portals[usize::from(letter)].drain(..).for_each(enter);
        }
        at as usize == goal
    });
    found.unwrap()
}

/// Floods all that the greatest difference so far allows; only the steps above it wait on the heap.
fn climb(grid: Grid<u32>) -> u32 {
    let (start, goal) = grid.corners();
    let mut seen: Vec<bool> = grid.cells.iter().map(|&height| height == FAR).collect();
    let (mut heap, mut stack) = (BinaryHeap::from([Reverse(start as u64)]), Vec::new());
    loop {
        let Reverse(entry) = heap.pop().unwrap();
        let level = (entry >> 32) as u32;
        if !std::mem::replace(&mut seen[entry as u32 as usize], true) {
            stack.push(entry as u32 as usize);
        }
        while let Some(at) = stack.pop() {
            if at == goal {
                return level;
            }
            for to in grid.sides(at) {
                match grid.cells[at].abs_diff(grid.cells[to]) {
                    _ if seen[to] => {}
                    rise if rise > level => heap.push(Reverse(u64::from(rise) << 32 | to as u64)),
                    _ => {
                        seen[to] = true;
                        stack.push(to);
                    }
                }
            }
        }
    }
}

fn distances(grid: Grid<u8>) {
    let sources = (0..).zip(&grid.cells).filter(|&(_, &cell)| cell == b'S').map(|(at, _)| at).collect();
    let far = flood(&grid, sources, None);
    let mut out = Vec::with_capacity(3 * far.len());
    let side = grid.width - 2;
    for (cells, far) in grid.cells.chunks(grid.width).zip(far.chunks(grid.width)).skip(1).take(side) {
        for (&cell, &distance) in cells[1..=side].iter().zip(&far[1..]) {
            if cell == ROCK || distance == FAR {
                out.push(b'-');
            } else {
                let (from, mut rest) = (out.len(), distance);
                while rest > 0 || out.len() == from {
                    out.push(b'0' + (rest % 10) as u8);
                    rest /= 10;
                }
                out[from..].reverse();
            }
            out.push(b' ');
        }
        *out.last_mut().unwrap() = b'\n';
    }
    std::io::stdout().write_all(&out).unwrap();
}

/// Turning right round never helps, so a node is a cell and an axis.
fn turns(grid: Grid<u8>) -> u32 {
    let (start, goal) = grid.corners();
    let far = grid.cells.iter().flat_map(|&cell| [if cell == ROCK { 0 } else { FAR }; 2]).collect();
    let moves = |node: usize| {
        let stride = [2, 2 * grid.width][node % 2];
        [(node - stride, false), (node + stride, false), (node ^ 1, true)]
    };
    zero_one(far, &[2 * start, 2 * start + 1], |node| node / 2 == goal, moves)
}

/// A later visit to a cell is of use only with more breaks left. `spare` is one more than the most so far.
fn breaking(grid: Grid<u8>) -> u32 {
    let (start, goal) = grid.corners();
    let mut spare: Vec<u8> = grid.cells.iter().map(|&cell| if cell == 0 { u8::MAX } else { 0 }).collect();
    let found = bfs(vec![(start as u32, 5 + 1)], |(at, left), _, next| {
        for to in grid.sides(at as usize) {
            let left = left - u8::from(grid.cells[to] == ROCK);
            if left > spare[to] {
                spare[to] = left;
                next.push((to as u32, left));
            }
        }
        at as usize == goal
    });
    found.unwrap()
}

/// A cell has a bit for each of the 32 sets of keys.
fn keys(grid: Grid<u8>) -> u32 {
    let (start, goal) = grid.corners();
    let mut unseen = grid.labels(|cell| cell == ROCK);
    let found = bfs(vec![(start as u32, 0u8)], |(at, held), _, next| {
        for to in grid.sides(at as usize) {
            let held = match grid.cells[to] {
                key @ b'a'..=b'e' => held | 1 << (key - b'a'),
                door @ b'A'..=b'E' if held >> (door - b'A') & 1 == 0 => continue,
                _ => held,
            };
            if unseen[to] >> held & 1 == 1 {
                unseen[to] ^= 1 << held;
                next.push((to as u32, held));
            }
        }
        at as usize == goal
    });
    found.unwrap()
}

/// A ray stops at a cell of an earlier layer, whose own ray covers the rest.
fn rook(grid: Grid<u8>) -> u32 {
    let (start, goal) = grid.corners();
    let mut far = grid.labels(|cell| cell == ROCK);
    far[start] = 0;
    let found = bfs(vec![start], |at, distance, next| {
        for mut to in grid.sides(at) {
            let stride = to.wrapping_sub(at);
            while far[to] >= distance {
                if std::mem::replace(&mut far[to], distance) == FAR {
                    next.push(to);
                }
                to = to.wrapping_add(stride);
            }
        }
        at == goal
    });
    found.unwrap()
}

fn arrows(grid: Grid<u8>) -> u32 {
    let (start, goal) = grid.corners();
    let moves = |at| std::array::from_fn::<_, 4, _>(|way| (grid.sides(at)[way], grid.cells[at] != b"<>^v"[way]));
    zero_one(grid.labels(|cell| cell == ROCK), &[start], |at| at == goal, moves)
}

/// Keeps the sum of the routes to the open run of each row, column and diagonal.
fn routes(grid: Grid<u8>) -> u32 {
    let add = |a: u32, b: u32| (a + b).min((a + b).wrapping_sub(1_000_000_007));
    let (width, mut ways) = (grid.width, 0);
    let (mut columns, mut diagonals) = (vec![0; width], vec![0; 2 * width]);
    for row in 1..width - 1 {
        let mut run = 0;
        let cells = &grid.cells[row * width + 1..][..width - 2];
        for (col, ((&cell, column), diagonal)) in
            cells.iter().zip(&mut columns).zip(&mut diagonals[width - row..]).enumerate()
        {
            let open = if cell == ROCK { 0 } else { u32::MAX };
            ways = add(run, add(*column, *diagonal) + u32::from(row == 1 && col == 0)) & open;
            [run, *column, *diagonal] = [run, *column, *diagonal].map(|sum| add(sum, ways) & open);
        }
    }
    ways
}

/// Goes back from the goal along every step that comes one nearer to the start.
fn best_cells(grid: Grid<u8>) -> u32 {
    let (start, goal) = grid.corners();
    let mut far = flood(&grid, vec![start as u32], Some(goal));
    let (length, mut count) = (far[goal], 0);
    bfs(vec![goal], |at, back, next| {
        count += 1;
        for to in grid.sides(at) {
            if far[to] != FAR && far[to] + back == length && grid.cells[to] != ROCK {
                far[to] = FAR;
                next.push(to);
            }
        }
        false
    });
    count
}

fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    let text = std::fs::read(&arguments[2]).unwrap();
    let walled = || letters(&text, ROCK);
    let answer = match arguments[1].as_str() {
        "maze" => maze::<false>(walled()),
        "terrain" => {
            let grid = numbers(&text);
            let first = grid.cells[grid.corners().0];
            dijkstra(grid, first, 1000, |sum, value| sum + value)
        }
        "climb" => climb(numbers(&text)),
        "distances" => return distances(walled()),
        "turns" => turns(walled()),
        "breaking" => breaking(letters(&text, 0)),
        "keys" => keys(walled()),
        "rook" => rook(walled()),
        "portals" => maze::<true>(walled()),
        "arrows" => arrows(walled()),
        "waiting" => dijkstra(numbers(&text), 0, 10_000, |time, opens| opens.max(time + 1)),
        "routes" => routes(walled()),
        "best-cells" => best_cells(walled()),
        name => panic!("no workload {name}"),
    };
    println!("{answer}");
}
