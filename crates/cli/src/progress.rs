//! A progress bar on standard error, where that is a terminal.

use std::ops::ControlFlow;

use akin3d_library::{Observer, Progress};
use indicatif::{ProgressBar, ProgressStyle};

/// Runs `work` with an observer that draws its progress, and clears the bar afterwards.
pub fn with_progress<T>(work: impl FnOnce(Observer) -> T) -> T {
    let bar = ProgressBar::no_length();
    let mut shown = None;
    let outcome = work(&mut |Progress { stage, done, total }| {
        if shown.replace(stage) != Some(stage) {
            bar.reset();
            bar.set_style(style(total));
            bar.set_message(stage);
        }
        if let Some(total) = total {
            bar.set_length(total);
        }
        bar.set_position(done);
        ControlFlow::Continue(())
    });
    bar.finish_and_clear();
    outcome
}

fn style(total: Option<u64>) -> ProgressStyle {
    let template = match total {
        Some(_) => "{msg} {wide_bar} {human_pos}/{human_len}, {eta} left",
        None => "{msg} {spinner} {human_pos}",
    };
    ProgressStyle::with_template(template).expect("the templates are valid")
}
