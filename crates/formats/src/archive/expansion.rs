//! Refusing compression bombs before they are unpacked.

use std::cell::Cell;
use std::io::Read;

use crate::limits::{self, EXPANSION, EXPANSION_FREE_ARCHIVE, EXPANSION_FREE_MEMBER, Limit};
use crate::{Error, huge_pages, memory};

/// The largest size that a member of `packed` bytes may unpack to.
pub(super) fn max_member_size(packed: u64) -> u64 {
    packed.saturating_mul(EXPANSION).clamp(EXPANSION_FREE_MEMBER, limits::FILE_BYTES)
}

pub(crate) fn check_member(size: u64, packed: u64) -> Result<(), Limit> {
    limits::check_bytes(size)?;
    if size > max_member_size(packed) { Err(Limit::Expansion) } else { Ok(()) }
}

/// How many more bytes one file may unpack to, with all the archives within it.
pub(crate) struct ExpansionBudget(Cell<u64>);

impl ExpansionBudget {
    pub fn new(packed: u64) -> Self {
        Self(packed.saturating_mul(EXPANSION).max(EXPANSION_FREE_ARCHIVE).into())
    }

    pub fn spend(&self, size: u64) -> Result<(), Limit> {
        self.0.set(self.0.get().checked_sub(size).ok_or(Limit::Expansion)?);
        Ok(())
    }
}

/// Reads up to one byte past `size`, so that the checksum is verified and a false size shows.
pub(super) fn unpack(reader: impl Read, size: u64) -> Result<Vec<u8>, Error> {
    memory::check_room(size)?;
    let mut bytes = huge_pages::vec_for(size as usize);
    reader.take(size + 1).read_to_end(&mut bytes).map_err(Error::unpacking)?;
    Ok(bytes)
}

/// The content of a member whose `size` has passed [`check_member`].
pub(super) fn unpack_exactly(reader: impl Read, size: u64) -> Result<Vec<u8>, Error> {
    let bytes = unpack(reader, size)?;
    match (bytes.len() as u64).cmp(&size) {
        std::cmp::Ordering::Less => Err(Error::cut_off("the archive ends inside this member")),
        std::cmp::Ordering::Equal => Ok(bytes),
        std::cmp::Ordering::Greater => Err(Error::damaged("it is larger than its archive says")),
    }
}
