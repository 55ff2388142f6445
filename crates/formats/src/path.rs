//! Reading a model by its path.

use std::{fs, io, path::Path};

use akin3d_mesh::Scene;

use crate::{Error, Folder, Format, limits};

/// The scene in the file at `path`, with side files from its folder.
pub fn read_path(path: &Path) -> Result<Scene, Error> {
    Format::of(path)?;
    crate::read(&read_bytes(path)?, path, &mut Folder::beside(path))
}

/// The content of an ordinary file that is within the size limit.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>, Error> {
    // Opening a pipe would wait for ever.
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("this is not an ordinary file").into());
    }
    limits::check_bytes(metadata.len())?;
    Ok(fs::read(path)?)
}
