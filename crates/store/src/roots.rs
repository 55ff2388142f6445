//! The folders and files that the user asked to index.

use crate::value::{ToValue, placeholders, values};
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

    /// How many models lie at or inside a root.
    pub fn count_models_of_root(&self, root: &ModelPath) -> Result<u64> {
        let known: Option<u64> =
            self.value("SELECT models FROM roots WHERE path = $1", values![root])?;
        known.map_or_else(|| self.count_models_under(root), Ok)
    }

    /// Counts the models of the roots that have no count. From then on each file keeps it current.
    pub fn renew_root_counts(&self) -> Result<()> {
        let sql = "SELECT path FROM roots WHERE models IS NULL";
        for root in self.all(sql, &[], |mut row| row.next::<ModelPath>())? {
            let models = self.count_models_under(&root)?;
            self.execute("UPDATE roots SET models = $2 WHERE path = $1", values![root, models])?;
        }
        Ok(())
    }

    /// Has the models of every root counted again.
    pub fn forget_root_counts(&self) -> Result<()> {
        self.execute("UPDATE roots SET models = NULL WHERE models IS NOT NULL", &[]).map(drop)
    }

    /// Must be called before a file's record gets this many `models`, or goes.
    pub(crate) fn recount_roots_above(&self, file: &ModelPath, models: u64) -> Result<()> {
        let above = Vec::from_iter(file.ancestors().map(ModelPath::from));
        let sql = format!(
            "UPDATE roots
             SET models = models + ${} - coalesce((SELECT model_count FROM files WHERE path = $1), 0)
             WHERE models IS NOT NULL AND path IN {}",
            above.len() + 1,
            placeholders(1, above.len())
        );
        let values = above.iter().map(ToValue::to_value).chain([models.to_value()]);
        self.execute(&sql, &Vec::from_iter(values)).map(drop)
    }
}
