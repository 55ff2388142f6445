//! The readers, through the crate's public interface.

mod samples;
