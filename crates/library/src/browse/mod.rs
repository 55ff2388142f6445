//! Paging through the models that pass a filter, by words, by folder and by design.

pub mod browser;
mod catalogue;
mod designs;
pub mod selection;
pub mod words;
