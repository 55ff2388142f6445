//! A progress bar on standard error, where that is a terminal.

use std::ops::ControlFlow;

use akin3d_library::{DOWNLOADING, Observer, Progress};
use indicatif::{HumanCount, ProgressBar, ProgressStyle};

use crate::output::note;

/// Runs `work` with an observer that draws its progress.
pub fn with_progress<T>(work: impl FnOnce(Observer) -> T) -> T {
    let bar = Bar::new();
    work(&mut |progress| {
        bar.show(progress);
        ControlFlow::Continue(())
    })
}

/// It clears itself when dropped.
pub struct Bar(ProgressBar);

impl Bar {
    pub fn new() -> Self {
        Self(ProgressBar::no_length())
    }

    pub fn show(&self, Progress { stage, done, total }: Progress) {
        if self.0.message() != stage {
            if stage == DOWNLOADING {
                self.make_room(|| note(stage));
            }
            self.0.set_style(style(total));
            self.0.set_message(stage);
            self.0.reset();
        }
        if let Some(total) = total {
            self.0.set_length(total);
        }
        // A stage that counts nothing shows no zero.
        self.0.set_prefix(if done > 0 { HumanCount(done).to_string() } else { String::new() });
        self.0.set_position(done);
    }

    /// Hides the bar while `print` runs.
    pub fn make_room<T>(&self, print: impl FnOnce() -> T) -> T {
        self.0.suspend(print)
    }
}

fn style(total: Option<u64>) -> ProgressStyle {
    let template = match total {
        Some(_) => "{msg} {wide_bar} {human_pos}/{human_len}, {eta} left",
        None => "{msg} {spinner} {prefix}",
    };
    ProgressStyle::with_template(template).expect("the templates are valid")
}
