//! Tests of the public interface, one module for each topic.

mod changes;
mod links;
mod pieces;
mod relations;
mod solids;
mod verdicts;
