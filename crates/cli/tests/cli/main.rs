//! Tests of the real binary, one module for each topic.

mod index;
mod info;
mod relocate;
mod sandbox;
