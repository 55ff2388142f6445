//! Tests of descriptors through the crate's public interface.

mod golden;
mod invariance;
mod known_shapes;
mod other_ten;
mod pictures;
mod sets;
mod simplified;
mod solids;
