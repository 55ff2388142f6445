//! Tests of the public interface, one module for each topic.

mod links;
mod pieces;
mod solids;
mod verdicts;
