//! The stored format, and the steps that lead to it.

use crate::engine::{Access, Connection};
use crate::{Fault, IfMissing};

/// Script n takes a library from format n to n + 1. A released script never changes.
pub(crate) const MIGRATIONS: &[&str] = &[include_str!("../migrations/1.sql")];

/// The format that this version writes.
pub const FORMAT_VERSION: u32 = MIGRATIONS.len() as u32;

pub(crate) fn bring_up_to_date(
    connection: &dyn Connection,
    if_missing: IfMissing,
) -> Result<(), Fault> {
    match readable_version(connection)? {
        FORMAT_VERSION => return Ok(()),
        0 if if_missing == IfMissing::Fail => return Err(Fault::Missing),
        0 => connection.initialise()?,
        _ => {}
    }
    connection.begin(Access::Write)?;
    // Another process may have migrated while this one waited to write.
    for version in readable_version(connection)?..FORMAT_VERSION {
        connection.migrate(MIGRATIONS[version as usize], version + 1)?;
    }
    connection.execute("COMMIT", &[]).map(drop)
}

fn readable_version(connection: &dyn Connection) -> Result<u32, Fault> {
    let version = connection.format_version()?;
    if version > FORMAT_VERSION { Err(Fault::Newer(version)) } else { Ok(version) }
}
