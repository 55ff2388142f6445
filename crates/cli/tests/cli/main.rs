//! Tests of the real binary, one module for each topic.

mod info;
mod sandbox;
