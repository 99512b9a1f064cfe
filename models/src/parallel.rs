//! Use of more cores, for boards large enough to repay waking them, and of wider vectors.

use std::sync::LazyLock;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// Below this many cells a pass takes less time than starting the thread pool.
const WORTHWHILE: usize = 200_000;

/// A pool of our own, because rayon's global one panics if its threads cannot start.
static POOL: LazyLock<Option<ThreadPool>> = LazyLock::new(|| ThreadPoolBuilder::new().build().ok());

/// How many threads can work at once.
pub fn threads() -> usize {
    POOL.as_ref().map_or(1, ThreadPool::current_num_threads)
}

/// Maps `items` in order; on all cores if together they cover enough `cells`.
pub fn map<T: Send, R: Send>(cells: usize, items: Vec<T>, work: impl Fn(T) -> R + Sync + Send) -> Vec<R> {
    match (cells >= WORTHWHILE && items.len() > 1).then(|| POOL.as_ref()).flatten() {
        Some(pool) => pool.install(|| items.into_par_iter().map(work).collect()),
        None => items.into_iter().map(work).collect(),
    }
}

/// How many pieces to cut a pass over `cells` into.
pub fn pieces(cells: usize) -> usize {
    if cells < WORTHWHILE { 1 } else { threads().min(8) }
}

/// Cuts `0..rows` into bands, and maps them in order.
pub fn bands<R: Send>(rows: usize, cols: usize, work: impl Fn(std::ops::Range<usize>) -> R + Sync + Send) -> Vec<R> {
    let height = rows.div_ceil(pieces(rows * cols)).max(1);
    map(rows * cols, (0..rows).step_by(height).map(|top| top..rows.min(top + height)).collect(), work)
}

/// Runs `work`, compiled for AVX2 if the processor has that. It must be `#[inline(always)]`, and so its loops.
#[multiversion::multiversion(targets("x86_64+avx2"))]
pub fn vectorised<R>(work: impl FnOnce() -> R) -> R {
    work()
}

/// Sets each of `out` to what `combine` makes of it and the entry of `from` in its place.
#[inline]
pub fn combine<A: Copy, B: Copy>(out: &mut [A], from: &[B], combine: impl Fn(A, B) -> A) {
    vectorised(
        #[inline(always)]
        || out.iter_mut().zip(from).for_each(|(out, &from)| *out = combine(*out, from)),
    );
}
