//! The folders inside roots where another drive was seen to begin.

use crate::value::values;
use crate::{ModelPath, Result, Transaction};

impl Transaction<'_> {
    /// Every mount point that has files recorded inside it.
    pub fn mounts(&self) -> Result<Vec<ModelPath>> {
        self.all("SELECT path FROM mounts", &[], |mut row| row.next())
    }

    /// Adds the mount points in `seen`, and drops those that have no files recorded inside.
    pub fn update_mounts(&self, seen: &[ModelPath]) -> Result<()> {
        for path in self.mounts()?.iter().chain(seen) {
            let sql = match self.has_files_under(path)? {
                true => "INSERT INTO mounts (path) VALUES ($1) ON CONFLICT DO NOTHING",
                false => "DELETE FROM mounts WHERE path = $1",
            };
            self.execute(sql, values![path])?;
        }
        Ok(())
    }
}
