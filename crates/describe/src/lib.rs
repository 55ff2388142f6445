//! Shape descriptors: from a mesh to vectors that rotation, translation and scaling do not change.
//!
//! A descriptor is one file and one row of the table in `descriptor.rs`. The default ones are in
//! `fitted`, and the paper's in `paper`. What several of them need (the pose, edge images, rays,
//! surface samples) comes from a `Context`, which computes each once.
//!
//! ```
//! use akin3d_shapes::{FAMILIES, random_pose};
//!
//! let set = akin3d_describe::parse_set("d2")?;
//! let (gear, bolt) = (FAMILIES[0].generate(1), FAMILIES[2].generate(1));
//! let [gear, moved, bolt] = [&gear, &gear.transformed(random_pose(1)), &bolt]
//!     .map(|mesh| akin3d_describe::describe(mesh, &set).unwrap().remove(0));
//! let space = set[0].space();
//! assert!(space.distance(&gear, &moved) < space.distance(&gear, &bolt) / 4.0);
//! # Ok::<(), akin3d_describe::Error>(())
//! ```

mod cells;
mod context;
mod descriptor;
mod dot;
mod edge_images;
mod edges;
mod facets;
#[cfg(feature = "fit")]
mod fit;
mod fitted;
mod fourier;
mod grey_picture;
mod harmonics;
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
mod stance;
mod triangle_stream;
mod upright;

use akin3d_mesh::{Mesh, Moments};
use context::Context;
pub use descriptor::{Descriptor, Error, parse_set};
#[cfg(feature = "fit")]
pub use fit::fit;
pub use grey_picture::grey_picture;
pub use picture::{Picture, picture};
pub use simplify::{Simplified, simplify};
pub use stance::stance;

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
    let context = Context::with_moments(mesh, moments).ok_or(Error::NoSurface)?;
    Ok(set
        .iter()
        .map(|descriptor| descriptor.space().encode(&descriptor.compute(&context)))
        .collect())
}
