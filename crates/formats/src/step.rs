//! STEP, through `akin3d-step`.

use std::io;

use akin3d_mesh::Scene;

use crate::side_files::unavailable;
use crate::{Error, SideFiles};

pub(crate) fn read(bytes: &[u8], side_files: &mut dyn SideFiles) -> Result<Scene, Error> {
    let scene = akin3d_step::read(bytes, &mut |path| {
        side_files.read(&path.to_string_lossy()).map_err(|error| match error {
            Error::SideFile { cause, .. } => io::Error::other(cause),
            other => io::Error::other(other),
        })
    });
    scene.map_err(|error| match error {
        akin3d_step::Error::Graph(fault) => fault.into(),
        akin3d_step::Error::MissingPartFile { name, cause } => unavailable(&name, cause),
        other => Error::Step(other),
    })
}
