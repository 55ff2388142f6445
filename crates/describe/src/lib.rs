//! Shape descriptors: from a mesh to vectors that a turn, a shift or a scale does not change.
//!
//! A descriptor is one file and one line of the table in `descriptor.rs`. What several of them
//! need (the pose, images, rays, surface samples) comes from a `Context`, which computes each once.

mod cells;
mod context;
mod descriptor;
mod dot;
mod edges;
mod facets;
#[cfg(feature = "fit")]
mod fit;
mod fitted;
mod fourier;
mod grey_picture;
mod harmonics;
mod loose_triangles;
mod panorama;
mod paper;
mod picture;
mod pooling;
mod pose;
mod projection;
mod raster;
mod rays;
mod reduce;
mod samples;
mod simplify;
mod sketches;
mod upright;

pub use descriptor::{Descriptor, parse_set};
#[cfg(feature = "fit")]
pub use fit::fit;
pub use grey_picture::grey_picture;
pub use picture::{Picture, picture};
pub use simplify::{Simplified, simplify};

use akin3d_mesh::{Mesh, Moments};

use context::Context;

/// Why a mesh or a set of descriptors was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// There is nothing to describe.
    #[error("it has no surface: none of its triangles has an area")]
    NoSurface,
    /// A name is neither a set nor a descriptor.
    #[error("\"{0}\" is not a descriptor; use {known}", known = descriptor::known_names())]
    UnknownName(String),
    /// A descriptor was asked for at a size that it cannot have.
    #[error("{name} cannot have the size \"{size}\"; {allowed}")]
    BadSize {
        /// The descriptor.
        name: &'static str,
        /// The size as it was written.
        size: String,
        /// The sizes that it can have.
        allowed: String,
    },
}

/// The stored vector of each descriptor in `set`.
pub fn describe(mesh: &Mesh, set: &[Descriptor]) -> Result<Vec<Vec<u8>>, Error> {
    describe_with_moments(mesh, &Moments::of(mesh).ok_or(Error::NoSurface)?, set)
}

/// Like [`describe`], for a caller that has the mesh's moments already.
pub fn describe_with_moments(
    mesh: &Mesh,
    moments: &Moments,
    set: &[Descriptor],
) -> Result<Vec<Vec<u8>>, Error> {
    let context = Context::with_moments(mesh, moments)?;
    Ok(set
        .iter()
        .map(|descriptor| descriptor.space().encode(&descriptor.compute(&context)))
        .collect())
}
