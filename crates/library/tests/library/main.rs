//! Tests of what front ends other than the command line rely on, one module for each topic.

mod labels;
mod scans;
