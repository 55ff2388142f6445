//! Reads ordinary files from the disk, within the size limit.

use std::fs;
use std::io::{self, Read};
use std::path::Path;

use crate::{Error, huge_pages, limits, memory};

/// The content of an ordinary file that is within the size limit.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>, Error> {
    let size = size_of_file(path)?;
    limits::check_bytes(size)?;
    memory::check_room(size)?;
    let mut bytes = huge_pages::vec_for(size as usize);
    fs::File::open(path)?.read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Refuses what is not an ordinary file, since opening a pipe would wait for ever.
pub(crate) fn size_of_file(path: &Path) -> io::Result<u64> {
    let metadata = fs::metadata(path)?;
    let size = metadata.is_file().then_some(metadata.len());
    size.ok_or_else(|| io::Error::other("this is not an ordinary file"))
}
