//! The readers, through the crate's public interface.

mod archives;
mod meshes;
mod mutations;
mod samples;
mod scenes;
