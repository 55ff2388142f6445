//! Scoring methods against known classes.

pub mod options;
mod report;
pub mod run;
pub mod subjects;
mod sweeps;
