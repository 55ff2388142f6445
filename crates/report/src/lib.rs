//! Results as a table for a spreadsheet, and as one HTML file with pictures that can be passed on.
//!
//! Each kind of result becomes a [`Report`], and [`Exports`] says where to write it.

mod csv;
mod exports;
mod html;
mod report;

pub use exports::Exports;
pub use html::Meshes;
pub use report::{Card, Cell, Picture, Report, Section};
