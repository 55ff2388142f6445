//! Reads STEP files (ISO 10303-21; AP203, AP214 and AP242) as scenes in millimetres.
//!
//! `stepmesh` parses the text, evaluates curves and surfaces, and samples edges. This crate follows
//! the product structure, collects each part's faces and meshes them one by one, so that an open
//! shell or one bad face does not cost the whole file.

mod assembly;
mod brep;
mod curve;
mod error;
mod exchange;
mod face;
mod fineness;
mod mesh_builder;
mod part;
mod placement;
mod product;
mod surface;
mod tally;
mod tessellated;
mod trimming;
mod units;

pub use assembly::{PartFiles, read};
pub use error::Error;
