//! What could not be indexed, and why.

use crate::files::belongs_under;
use crate::value::{Fields, values};
use crate::{Fault, FileId, ModelPath, Result, Transaction};

const PROGRAM_VERSION: &str = env!("CARGO_PKG_VERSION");

/// A file, folder or archive member that gave no model, or was left alone.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, utoipa::ToSchema)]
pub struct Skipped {
    /// Where it is.
    #[schema(value_type = String)]
    pub path: ModelPath,
    /// The cause, and the way out where there is one.
    pub reason: String,
}

impl Skipped {
    /// `path`, with the reason why it was passed over.
    pub fn new(path: &std::path::Path, reason: impl ToString) -> Self {
        Self { path: path.into(), reason: reason.to_string() }
    }
}

fn skipped(mut row: Fields) -> Result<Skipped, Fault> {
    Ok(Skipped { path: row.next()?, reason: row.next()? })
}

impl Transaction<'_> {
    /// Everything that was skipped, in the order of the paths.
    pub fn skipped(&self) -> Result<Vec<Skipped>> {
        self.all("SELECT path, reason FROM skipped ORDER BY path, reason", &[], skipped)
    }

    /// How many things were skipped.
    pub fn count_skipped(&self) -> Result<u64> {
        self.value("SELECT count(*) FROM skipped", &[])
    }

    /// What was skipped at or inside `place`.
    pub fn skipped_under(&self, place: &ModelPath) -> Result<Vec<Skipped>> {
        let (low, high) = place.inside();
        let sql = format!("SELECT path, reason FROM skipped WHERE {}", belongs_under("skipped"));
        self.all(&sql, values![place, low, high], skipped)
    }

    /// Records a refusal within `file`, or, without one, something that could not be opened.
    pub fn add_skipped(&self, file: Option<FileId>, skipped: &Skipped) -> Result<()> {
        self.edit(
            "INSERT INTO skipped (file, path, reason, program_version) VALUES ($1, $2, $3, $4)",
            values![file, skipped.path, skipped.reason, PROGRAM_VERSION],
        )
        .map(drop)
    }

    /// Forgets what could not be opened at or inside `place`.
    pub fn clear_unopened_under(&self, place: &ModelPath) -> Result<()> {
        let (low, high) = place.inside();
        let sql =
            format!("DELETE FROM skipped WHERE file IS NULL AND {}", belongs_under("skipped"));
        self.edit(&sql, values![place, low, high]).map(drop)
    }

    /// The files at or inside `place` in which something was refused: by any version of the
    /// program, or only by one with other readers than this one's.
    pub fn files_with_refusals_under(
        &self,
        place: &ModelPath,
        any_version: bool,
    ) -> Result<Vec<ModelPath>> {
        let (low, high) = place.inside();
        let sql = format!(
            "SELECT files.path FROM skipped CROSS JOIN files
             WHERE id = file AND ($4 = 1 OR program_version <> $5) AND {}",
            belongs_under("skipped")
        );
        self.all(&sql, values![place, low, high, any_version, PROGRAM_VERSION], |mut row| {
            row.next()
        })
    }
}
