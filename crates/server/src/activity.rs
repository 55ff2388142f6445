//! Long work that is under way, for the page to show.

use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::time::{Duration, Instant};

use akin3d_library::Progress;

/// Every [`Activity`] that has not been dropped.
#[derive(Default)]
pub struct Activities(Mutex<Vec<Weak<Activity>>>);

/// How far one piece of work has come.
pub struct Activity {
    start: Instant,
    progress: Mutex<Option<Progress>>,
}

impl Activities {
    pub fn begin(&self) -> Arc<Activity> {
        let activity = Arc::new(Activity { start: Instant::now(), progress: Mutex::default() });
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        all.retain(|other| other.strong_count() > 0);
        all.push(Arc::downgrade(&activity));
        activity
    }

    /// Of those that have lasted at least `min_age`, the oldest first.
    pub fn progress(&self, min_age: Duration) -> Vec<Progress> {
        let all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let running =
            all.iter().filter_map(Weak::upgrade).filter(|it| it.start.elapsed() >= min_age);
        running
            .filter_map(|it| *it.progress.lock().unwrap_or_else(PoisonError::into_inner))
            .collect()
    }
}

impl Activity {
    /// With `None`, the work is idle and is not shown.
    pub fn show(&self, progress: Option<Progress>) {
        *self.progress.lock().unwrap_or_else(PoisonError::into_inner) = progress;
    }
}
