//! The readers, through the crate's public interface.

mod archives;
mod clouds;
mod meshes;
mod mutations;
mod samples;
mod scenes;
