//! Labels: where they come from, and the training set that they make.

pub mod source;
pub mod training_set;
