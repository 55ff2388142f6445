//! Tests of what front ends other than the command line rely on, one module for each topic.

mod keys;
mod labels;
mod scans;
