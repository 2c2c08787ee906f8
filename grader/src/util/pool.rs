//! Parallel work whose results are taken in order.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon::iter::{ParallelBridge, ParallelIterator};

use super::error::Result;
use super::interrupt;

/// Locks a mutex. A panic elsewhere already ends the command, so poison adds nothing.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

struct Queue<T, B, F> {
    next: usize,
    waiting: BTreeMap<usize, Result<T>>,
    take: F,
    outcome: Result<Option<B>>,
}

/// Runs `work` on the items in parallel and hands the results to `take` in the items' order, until
/// it breaks or one fails. So the outcome is the same at any number of jobs.
pub(crate) fn in_order<I: Send, T: Send, B: Send>(
    items: impl Iterator<Item = I> + Send,
    work: impl Fn(I) -> Result<T> + Sync,
    take: impl FnMut(T) -> Result<ControlFlow<B>> + Send,
) -> Result<Option<B>> {
    let ended = AtomicBool::new(false);
    let queue = Mutex::new(Queue { next: 0, waiting: BTreeMap::new(), take, outcome: Ok(None) });
    items.enumerate().take_while(|_| !ended.load(Relaxed)).par_bridge().for_each(
        |(index, item)| {
            let result = interrupt::check().and_then(|()| work(item));
            // Everything after a failure is wasted, while all that comes before has been started.
            ended.fetch_or(result.is_err(), Relaxed);
            let queue = &mut *lock(&queue);
            queue.waiting.insert(index, result);
            while let (Ok(None), Some(result)) = (&queue.outcome, queue.waiting.remove(&queue.next))
            {
                queue.next += 1;
                queue.outcome = result.and_then(&mut queue.take).map(ControlFlow::break_value);
            }
            ended.fetch_or(!matches!(queue.outcome, Ok(None)), Relaxed);
        },
    );
    queue.into_inner().unwrap_or_else(PoisonError::into_inner).outcome
}

/// Like [`in_order`], for a `take` that wants every result.
pub(crate) fn for_each<I: Send, T: Send>(
    items: impl Iterator<Item = I> + Send,
    work: impl Fn(I) -> Result<T> + Sync,
    mut take: impl FnMut(T) -> Result<()> + Send,
) -> Result<()> {
    in_order(items, work, |result| take(result).map(ControlFlow::<()>::Continue)).map(drop)
}

/// Maps in parallel. Of several failures, the first in order is reported.
pub(crate) fn map<I: Send, T: Send>(
    items: impl Iterator<Item = I> + Send,
    work: impl Fn(I) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let mut results = Vec::new();
    for_each(items, work, |result| {
        results.push(result);
        Ok(())
    })?;
    Ok(results)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slow_early_item_still_comes_first() {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(4).build().unwrap();
        let work = |item: u64| {
            std::thread::sleep(std::time::Duration::from_millis(if item == 3 { 30 } else { 1 }));
            Ok(item)
        };
        let take = |item| {
            Ok(if item % 4 == 3 { ControlFlow::Break(item) } else { ControlFlow::Continue(()) })
        };
        assert_eq!(pool.install(|| in_order(0.., work, take)).unwrap(), Some(3));
    }
}
