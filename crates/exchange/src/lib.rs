//! Reads and writes the files that researchers exchange: labels, vectors and distance matrices.
//!
//! [`Labels`] come from CSV or `.cla`, and [`Vectors`] from CSV or `.npy`. [`Names`] matches their
//! ids to models. Every reader takes bytes, and its [`Error`] leaves the file's name to the caller.

mod cla;
mod error;
mod label_files;
mod labels;
mod matching;
pub mod matrix;
mod npy;
mod table;
mod vectors;

pub use error::Error;
pub use labels::{Label, Labels};
pub use matching::{Matches, Names, Problem};
pub use table::{TableWriter, guard_formula};
pub use vectors::{Vectors, read_ids};
