//! The folders and files that the user asked to index.

use crate::value::values;
use crate::{ModelPath, Result, Transaction};

/// A folder or file that scans start from.
#[derive(Clone, Debug, PartialEq)]
pub struct Root {
    /// Where it is.
    pub path: ModelPath,
    /// Its device and inode when last seen, which tell an emptied folder from a bare mount point.
    pub identity: (u64, u64),
    /// Globs for what is left out, sorted.
    pub excludes: Vec<String>,
}

impl Transaction<'_> {
    /// Every root, in the order of their paths.
    pub fn roots(&self) -> Result<Vec<Root>> {
        let mut roots: Vec<Root> = Vec::new();
        self.each(
            "SELECT path, device, inode, pattern FROM roots LEFT JOIN excludes ON root = path
             ORDER BY path",
            &[],
            |mut row| {
                let (path, identity) = (row.next()?, (row.next()?, row.next()?));
                let pattern: Option<String> = row.next()?;
                match roots.last_mut() {
                    Some(root) if root.path == path => root.excludes.extend(pattern),
                    _ => roots.push(Root { path, identity, excludes: Vec::from_iter(pattern) }),
                }
                Ok(())
            },
        )?;
        roots.iter_mut().for_each(|root| root.excludes.sort());
        Ok(roots)
    }

    /// Adds a root, or replaces the one at its path.
    pub fn put_root(&self, root: &Root) -> Result<()> {
        self.remove_root(&root.path)?;
        let (device, inode) = root.identity;
        self.edit(
            "INSERT INTO roots (path, device, inode)
             VALUES ($1, $2, $3)",
            values![root.path, device, inode],
        )?;
        for pattern in &root.excludes {
            self.execute(
                "INSERT INTO excludes (root, pattern)
                 VALUES ($1, $2)",
                values![root.path, *pattern],
            )?;
        }
        Ok(())
    }

    /// Removes a root and its excludes, but not its files.
    pub fn remove_root(&self, path: &ModelPath) -> Result<()> {
        self.edit("DELETE FROM roots WHERE path = $1", values![path]).map(drop)
    }
}
