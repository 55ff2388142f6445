//! The memory that a scan's threads share.

use std::sync::{Condvar, Mutex, PoisonError};

pub(crate) struct Budget {
    limit: u64,
    taken: Mutex<u64>,
    released: Condvar,
}

/// A part of the budget, which goes back when this is dropped.
pub(crate) struct Share<'a> {
    budget: &'a Budget,
    bytes: u64,
}

impl Budget {
    pub fn new(limit: u64) -> Self {
        Self { limit, taken: Mutex::new(0), released: Condvar::new() }
    }

    /// Waits until `bytes` are free. More than the whole budget waits for the whole budget.
    pub fn take(&self, bytes: u64) -> Share<'_> {
        let bytes = bytes.min(self.limit);
        let taken = self.taken.lock().unwrap_or_else(PoisonError::into_inner);
        let taken = self.released.wait_while(taken, |taken| bytes > self.limit - *taken);
        *taken.unwrap_or_else(PoisonError::into_inner) += bytes;
        Share { budget: self, bytes }
    }
}

impl Drop for Share<'_> {
    fn drop(&mut self) {
        *self.budget.taken.lock().unwrap_or_else(PoisonError::into_inner) -= self.bytes;
        self.budget.released.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicU64;
    use std::sync::atomic::Ordering::SeqCst;

    use super::*;

    #[test]
    fn threads_never_hold_more_than_the_budget_and_an_oversized_share_runs_alone() {
        let (budget, held, most) = (Budget::new(100), AtomicU64::new(0), AtomicU64::new(0));
        std::thread::scope(|scope| {
            for bytes in [40, 40, 40, 70, 500] {
                let (budget, held, most) = (&budget, &held, &most);
                scope.spawn(move || {
                    for _ in 0..20 {
                        let _share = budget.take(bytes);
                        most.fetch_max(held.fetch_add(bytes, SeqCst) + bytes, SeqCst);
                        std::thread::sleep(std::time::Duration::from_micros(100));
                        let together = held.fetch_sub(bytes, SeqCst);
                        assert!(together <= 100 || together == bytes);
                    }
                });
            }
        });
        assert_eq!(most.into_inner(), 500);
    }
}
