//! The default descriptors. Each computes raw features and compacts them with projections that are
//! fitted once, on generated shapes, so that vectors mean the same in every library.

pub mod geodesic;
pub mod normals;
pub mod patches;
pub mod views;

/// The projection in a file that the `fit` program wrote.
macro_rules! weights {
    ($name:literal) => {
        LazyLock::new(|| {
            Projection::from_bytes(include_bytes!(concat!("../../weights/", $name, ".bin")))
        })
    };
}
use weights;
