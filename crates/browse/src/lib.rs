//! Paging through the models that pass a filter, by words, by folder and by design.
//!
//! A [`Browser`] keeps a catalogue of a library's names and sizes in memory, and loads it again when
//! the library changes. A [`Selection`] says which models to list, and [`Words`] match their paths.

mod browser;
mod catalogue;
mod designs;
mod selection;
mod words;

pub use browser::{Browser, Folder, Freshness, Page, Window};
pub use selection::{ClassFilter, Order, Selection};
pub use words::Words;
