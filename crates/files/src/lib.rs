//! Writes and renames files without losing one.
//!
//! Every file that a command writes for the user goes through [`Outputs`], and every move through
//! [`rename_new`].

mod outputs;
mod rename;

pub use outputs::{Earlier, Outputs, hash_file, head};
pub use rename::rename_new;
