//! Tests of descriptors through the crate's public interface.

mod invariance;
mod known_shapes;
mod pictures;
mod sets;
mod solids;
