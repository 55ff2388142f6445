//! Files on disk, and what tells whether they have changed.

use crate::value::{key, values};
use crate::{ModelPath, Result, Transaction};

key! {
    /// A file on disk: a model or an archive.
    FileId
}

/// A file that a model refers to, such as a `.bin` or an `.mtl`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SideFile {
    /// Where it is, or where it was looked for.
    pub path: ModelPath,
    /// Its stamp when it was read.
    pub stamp: Vec<u8>,
}

/// Matches the path `$1` and those between the bounds `$2` and `$3` of what is inside it.
const UNDER: &str =
    "files.path >= $1 AND files.path < $3 AND (files.path = $1 OR files.path >= $2)";

/// Like [`UNDER`], for the rows of `table`: by their own paths, or by that of their file.
pub(crate) fn belongs_under(table: &str) -> String {
    format!(
        "({table}.path = $1 OR ({table}.path >= $2 AND {table}.path < $3)
          OR {table}.file = (SELECT id FROM files WHERE files.path = $1))"
    )
}

impl Transaction<'_> {
    /// Visits the path, stamp and number of models of every file at or inside `place`, in the order
    /// of their paths.
    pub fn each_file_under(
        &self,
        place: &ModelPath,
        mut visit: impl FnMut(&[u8], &[u8], u64),
    ) -> Result<()> {
        let (low, high) = place.inside();
        let sql = format!("SELECT path, stamp, model_count FROM files WHERE {UNDER} ORDER BY path");
        self.each(&sql, values![place, low, high], |mut row| {
            visit(row.next()?, row.next()?, row.next()?);
            Ok(())
        })
    }

    /// The files at or inside `place`, in order.
    pub fn files_under(&self, place: &ModelPath) -> Result<Vec<ModelPath>> {
        let mut paths = Vec::new();
        self.each_file_under(place, |path, _, _| paths.push(ModelPath::from_bytes(path)))?;
        Ok(paths)
    }

    /// Whether any file lies at or inside `place`.
    pub fn has_files_under(&self, place: &ModelPath) -> Result<bool> {
        let (low, high) = place.inside();
        let sql = format!("SELECT 1 FROM files WHERE {UNDER} LIMIT 1");
        Ok(self.optional(&sql, values![place, low, high], |_| Ok(()))?.is_some())
    }

    /// The side files that lie in `place` or belong to it, each after the file that names it.
    pub fn side_files_under(&self, place: &ModelPath) -> Result<Vec<(ModelPath, SideFile)>> {
        let (low, high) = place.inside();
        let sql = format!(
            "SELECT files.path, side_files.path, side_files.stamp FROM side_files CROSS JOIN files
             WHERE id = file AND {}",
            belongs_under("side_files")
        );
        self.all(&sql, values![place, low, high], |mut row| {
            Ok((row.next()?, SideFile { path: row.next()?, stamp: row.next()? }))
        })
    }

    /// Records a file, and returns its id and whether it is new. The caller then brings its
    /// models into line.
    pub fn put_file(
        &self,
        path: &ModelPath,
        stamp: &[u8],
        model_count: u64,
        side_files: &[SideFile],
    ) -> Result<(FileId, bool)> {
        self.recount_roots_above(path, model_count)?;
        let added = self.optional(
            "INSERT INTO files (path, stamp, model_count) VALUES ($1, $2, $3)
             ON CONFLICT DO NOTHING RETURNING id",
            values![path, stamp, model_count],
            |mut row| row.next(),
        )?;
        let file = match added {
            Some(file) => file,
            None => {
                let sql =
                    "UPDATE files SET stamp = $2, model_count = $3 WHERE path = $1 RETURNING id";
                let file: FileId = self.value(sql, values![path, stamp, model_count])?;
                // Its date has changed, even if its models have not.
                self.note_edit();
                self.execute("DELETE FROM side_files WHERE file = $1", values![file])?;
                self.execute("DELETE FROM skipped WHERE file = $1", values![file])?;
                file
            }
        };
        for side in side_files {
            self.execute(
                "INSERT INTO side_files (file, path, stamp)
                 VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
                values![file, side.path, side.stamp],
            )?;
        }
        Ok((file, added.is_some()))
    }

    /// Removes a file with its models, and returns how many those were.
    pub fn remove_file(&self, path: &ModelPath) -> Result<u64> {
        let Some(file) = self.file_at(path)? else { return Ok(0) };
        let models = self.models_in_file(file)?;
        models.iter().try_for_each(|model| self.remove_model(model))?;
        self.recount_roots_above(path, 0)?;
        self.edit("DELETE FROM files WHERE id = $1", values![file])?;
        Ok(models.len() as u64)
    }

    /// How many models the files at or inside `place` hold.
    pub fn count_models_under(&self, place: &ModelPath) -> Result<u64> {
        let (low, high) = place.inside();
        let sql = format!(
            "SELECT CAST(coalesce(sum(model_count), 0) AS BIGINT) FROM files WHERE {UNDER}"
        );
        self.value(&sql, values![place, low, high])
    }

    /// The files with a shape that lacks a vector of the current recipe, or is outdated.
    pub fn files_lacking_vectors(&self) -> Result<Vec<ModelPath>> {
        // SQLite takes a cross join in the order given, and few shapes are ever out of date.
        self.all(
            "SELECT files.path FROM shapes CROSS JOIN models CROSS JOIN files
             WHERE shapes.recipe < (SELECT recipe FROM library)
               AND shape = shapes.id AND files.id = file
             UNION ALL SELECT files.path FROM shapes CROSS JOIN models CROSS JOIN files
             WHERE outdated = 1 AND shape = shapes.id AND files.id = file",
            &[],
            |mut row| row.next(),
        )
    }

    /// The most bytes that a recorded path may have. An entry of PostgreSQL's indexes takes 2,704.
    pub fn max_path_bytes(&self) -> usize {
        if self.is_postgres() { 2600 } else { usize::MAX }
    }

    fn file_at(&self, path: &ModelPath) -> Result<Option<FileId>> {
        self.optional("SELECT id FROM files WHERE path = $1", values![path], |mut row| row.next())
    }

    /// Gives a file, and all that is recorded of it, the paths that `rename` returns.
    pub fn rename_file(
        &self,
        path: &ModelPath,
        rename: impl Fn(&ModelPath) -> ModelPath,
    ) -> Result<()> {
        let Some(file) = self.file_at(path)? else { return Ok(()) };
        self.drop_sheets()?;
        self.forget_root_counts()?;
        for (table, key) in
            [("files", "id"), ("models", "file"), ("side_files", "file"), ("skipped", "file")]
        {
            let select = format!("SELECT path FROM {table} WHERE {key} = $1");
            let update = format!("UPDATE {table} SET path = $3 WHERE {key} = $1 AND path = $2");
            for old in self.all(&select, values![file], |mut row| row.next::<ModelPath>())? {
                self.change(&update, values![file, old, rename(&old)])?;
            }
        }
        Ok(())
    }
}
