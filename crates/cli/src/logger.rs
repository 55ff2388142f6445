//! The log that `-v` turns on. It goes through `output`, which escapes names and hides passwords.

use std::time::Instant;

use log::{LevelFilter, Log, Metadata, Record};

use crate::output;

struct Logger(Instant);

pub fn start(verbosity: u8) {
    // This fails only inside a program that already has a logger, which then stands.
    if verbosity > 0 && log::set_logger(Box::leak(Box::new(Logger(Instant::now())))).is_ok() {
        log::set_max_level(if verbosity == 1 { LevelFilter::Debug } else { LevelFilter::Trace });
    }
}

impl Log for Logger {
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.target().starts_with("akin3d")
    }

    fn log(&self, record: &Record) {
        if self.enabled(record.metadata()) {
            let seconds = self.0.elapsed().as_secs_f64();
            output::note(format_args!("{seconds:7.3} s {:5} {}", record.level(), record.args()));
        }
    }

    fn flush(&self) {}
}
