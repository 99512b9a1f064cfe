//! A search on all cores that finds what one core would.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;

/// The least number below `count` that `test` makes something of, with that thing.
///
/// Numbers are handed out in order, so little is tried past the first hit; rayon's `find_map_first` would start a core
/// halfway, among the large boards. The threads are not rayon's either, as they mostly wait for a program.
pub(super) fn first<T: Send>(count: usize, test: impl Fn(usize) -> Option<T> + Sync) -> Option<(usize, T)> {
    let (next, end) = (AtomicUsize::new(0), AtomicUsize::new(count));
    let work = || {
        let numbers = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
        let hit = numbers.take_while(|&at| at < end.load(Relaxed)).find_map(|at| Some((at, test(at)?)))?;
        end.fetch_min(hit.0, Relaxed);
        Some(hit)
    };
    thread::scope(|scope| {
        // As much stack as a main thread has, for a solver that recurses.
        let spawn = |_| thread::Builder::new().stack_size(8 << 20).spawn_scoped(scope, work).ok();
        let helpers: Vec<_> = (1..gridproof_models::parallel::threads().min(count)).filter_map(spawn).collect();
        let own = work();
        let hits = helpers.into_iter().map(|helper| helper.join().unwrap_or_else(|p| std::panic::resume_unwind(p)));
        hits.chain([own]).flatten().min_by_key(|hit| hit.0)
    })
}
