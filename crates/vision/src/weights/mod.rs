//! How the weights get here: fetched (`hub`), checked, quantised once (`prepare`), and mapped (`tensors`).

mod hub;
mod prepare;
mod progress;
mod source;
mod tensors;

pub use prepare::Half;
pub use progress::{Observer, Progress};
pub use source::Source;
pub use tensors::Tensors;
