//! Long work that is under way, for the page to show.

use std::sync::{Arc, Mutex, PoisonError, Weak};

use akin3d_library::Progress;

/// Every [`Activity`] that has not been dropped.
#[derive(Default)]
pub struct Activities(Mutex<Vec<Weak<Activity>>>);

/// How far one piece of work has come.
#[derive(Default)]
pub struct Activity(Mutex<Option<Progress>>);

impl Activities {
    pub fn begin(&self) -> Arc<Activity> {
        let activity = Arc::default();
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        all.retain(|other| other.strong_count() > 0);
        all.push(Arc::downgrade(&activity));
        activity
    }

    /// The oldest first.
    pub fn progress(&self) -> Vec<Progress> {
        let all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let running = all.iter().filter_map(Weak::upgrade);
        running.filter_map(|it| *it.0.lock().unwrap_or_else(PoisonError::into_inner)).collect()
    }
}

impl Activity {
    /// With `None`, the work is idle and is not shown.
    pub fn show(&self, progress: Option<Progress>) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = progress;
    }
}
