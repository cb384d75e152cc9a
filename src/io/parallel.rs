//! An ordered parallel pipeline: one producer, a parallel transform and one consumer.
//!
//! No thread blocks on another, which inside a pool could deadlock. A thread that finishes an item takes the
//! coordinator if it is free, and uses it to start more items and to consume finished ones.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard};

use rayon::ScopeFifo;

use crate::engine::error::{Error, Result};

/// Passes `transform` of each item to `consume` in order, with a bounded number of items in flight. Returns the
/// first error in that order.
pub fn for_each_ordered<I: Send, T: Send>(
    mut items: impl Iterator<Item = Result<I>> + Send,
    transform: impl Fn(I) -> Result<T> + Sync,
    mut consume: impl FnMut(T) -> Result<()> + Send,
) -> Result<()> {
    let coordinator =
        Coordinator { items: Some(&mut items), consume: &mut consume, started_count: 0, consumed_count: 0 };
    let state = Mutex::new(State { coordinator: Some(coordinator), finished: HashMap::new(), error: None });
    let pipeline = Pipeline { transform: &transform, max_in_flight: rayon::current_num_threads() * 3 / 2 + 1, state };
    rayon::in_place_scope_fifo(|scope| pipeline.drive_pipeline(pipeline.lock(), scope));
    pipeline.lock().error.take().map_or(Ok(()), Err)
}

/// Collects `transform` of each item, in order.
pub fn map_ordered<I: Send, T: Send>(
    items: impl Iterator<Item = Result<I>> + Send,
    transform: impl Fn(I) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let mut outputs = Vec::new();
    for_each_ordered(items, transform, |output| {
        outputs.push(output);
        Ok(())
    })?;
    Ok(outputs)
}

struct Pipeline<'a, I, T> {
    transform: &'a (dyn Fn(I) -> Result<T> + Sync),
    max_in_flight: usize,
    state: Mutex<State<'a, I, T>>,
}

struct State<'a, I, T> {
    /// `None` while a thread has it, and after an error.
    coordinator: Option<Coordinator<'a, I, T>>,
    /// Finished items that are waiting for earlier ones.
    finished: HashMap<usize, Result<T>>,
    error: Option<Error>,
}

struct Coordinator<'a, I, T> {
    /// `None` after the last item or an error.
    items: Option<&'a mut (dyn Iterator<Item = Result<I>> + Send)>,
    consume: &'a mut (dyn FnMut(T) -> Result<()> + Send),
    started_count: usize,
    consumed_count: usize,
}

impl<'a, I: Send, T: Send> Pipeline<'a, I, T> {
    fn lock(&self) -> MutexGuard<'_, State<'a, I, T>> {
        self.state.lock().expect("nothing panics under this lock")
    }

    /// The coordinator is released only under the lock and when the next item is unfinished, so no item is
    /// missed.
    fn drive_pipeline<'s>(&'s self, mut state: MutexGuard<'s, State<'a, I, T>>, scope: &ScopeFifo<'s>) {
        let Some(mut coordinator) = state.coordinator.take() else { return };
        loop {
            if coordinator.items.is_some()
                && coordinator.started_count - coordinator.consumed_count < self.max_in_flight
            {
                drop(state);
                self.start_item(&mut coordinator, scope);
            } else if let Some(result) = state.finished.remove(&coordinator.consumed_count) {
                drop(state);
                coordinator.consumed_count += 1;
                if let Err(error) = result.and_then(&mut *coordinator.consume) {
                    self.lock().error = Some(error);
                    return;
                }
            } else {
                state.coordinator = Some(coordinator);
                return;
            }
            state = self.lock();
        }
    }

    fn start_item<'s>(&'s self, coordinator: &mut Coordinator<'a, I, T>, scope: &ScopeFifo<'s>) {
        let item = coordinator.items.as_mut().and_then(Iterator::next);
        if !matches!(item, Some(Ok(_))) {
            coordinator.items = None;
        }
        let (Some(item), index) = (item, coordinator.started_count) else { return };
        coordinator.started_count += 1;
        scope.spawn_fifo(move |scope| {
            let result = item.and_then(self.transform);
            let mut state = self.lock();
            state.finished.insert(index, result);
            self.drive_pipeline(state, scope);
        });
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicUsize;
    use std::sync::atomic::Ordering::SeqCst;

    use super::*;

    #[test]
    fn items_are_ordered_and_bounded_and_the_first_error_wins() {
        for (threads, first_failure) in [(1, 500), (2, 500), (8, 500), (1, 90), (8, 90), (8, 0)] {
            let (started_count, mut consumed_count) = (AtomicUsize::new(0), Vec::new());
            let items = (0..500).inspect(|_| _ = started_count.fetch_add(1, SeqCst)).map(Ok);
            let transform = |item: usize| {
                (0..item * 7 % 11).for_each(|_| std::thread::yield_now());
                if item < first_failure { Ok(item) } else { Err(Error::usage(item.to_string())) }
            };
            let consume = |item| {
                assert!(started_count.load(SeqCst) - item <= 2 * threads);
                consumed_count.push(item);
                Ok(())
            };
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let error =
                pool.install(|| for_each_ordered(items, transform, consume)).err().map(|error| error.to_string());
            assert_eq!(error, (first_failure < 500).then(|| first_failure.to_string()));
            assert_eq!(consumed_count, Vec::from_iter(0..first_failure));
        }
    }
}
