//! Files as tools and people write them.

mod labels;
mod matching;
mod vectors;
