//! The memory that a scan's threads share.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use crate::pool::lock;

/// So few bytes are not worth waiting for.
const NEGLIGIBLE: u64 = 64 << 10;

pub(crate) struct Budget {
    limit: u64,
    taken: Mutex<u64>,
    released: Condvar,
    /// Held by the one thread that may go past the limit.
    overdraft: Mutex<()>,
}

/// A part of the budget, which goes back when this is dropped.
pub(crate) struct Share<'a> {
    budget: &'a Budget,
    bytes: u64,
}

impl Budget {
    pub fn new(limit: u64) -> Self {
        Self { limit, taken: Mutex::new(0), released: Condvar::new(), overdraft: Mutex::default() }
    }

    /// Waits until `bytes` are free. More than the whole budget waits for the whole budget.
    pub fn take(&self, bytes: u64) -> Share<'_> {
        let bytes = bytes.min(self.limit);
        let taken = lock(&self.taken);
        let taken =
            self.released.wait_while(taken, |taken| bytes > self.limit.saturating_sub(*taken));
        *taken.unwrap_or_else(PoisonError::into_inner) += bytes;
        Share { budget: self, bytes }
    }

    /// More for a thread that already has a share, and so must not wait for the others' to end. If
    /// `bytes` are not free, such threads take turns to go past the limit.
    pub fn take_more(&self, bytes: u64) -> (Share<'_>, Option<MutexGuard<'_, ()>>) {
        let (mut taken, mut turn) = (lock(&self.taken), None);
        if bytes > self.limit.saturating_sub(*taken).max(NEGLIGIBLE) {
            drop(taken);
            turn = Some(lock(&self.overdraft));
            taken = lock(&self.taken);
        }
        *taken += bytes;
        (Share { budget: self, bytes }, turn)
    }
}

impl Drop for Share<'_> {
    fn drop(&mut self) {
        *lock(&self.budget.taken) -= self.bytes;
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
