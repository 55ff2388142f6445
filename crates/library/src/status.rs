//! What a library holds.

use std::path::Path;

use akin3d_model::{Error, Result, columns, locate};
use akin3d_scan::roots;
use akin3d_store::{FORMAT_VERSION, ModelPath, Scope, Skipped};
use serde::Serialize;

use crate::library::Library;

/// A summary of a library.
#[derive(Debug, Serialize, utoipa::ToSchema)]
#[schema(as = LibraryStatus)]
pub struct Status {
    /// Its file or address.
    pub library: String,
    /// The version of its stored format.
    pub format_version: u32,
    /// How many models it holds.
    pub models: u64,
    /// How many distinct contents those have.
    pub shapes: u64,
    /// How many models have a label.
    pub labelled: u64,
    /// How many files, folders and archive members gave no model.
    pub skipped: u64,
    /// The names of its columns.
    pub descriptors: Vec<String>,
    /// The columns that the next scan computes again, since their descriptor has changed.
    pub outdated_descriptors: Vec<String>,
    /// How many shapes wait for the next scan to compute a vector.
    pub incomplete: u64,
    /// How many shapes wait for the descriptor `vision`.
    pub unembedded: u64,
    /// What scans start from.
    pub roots: Vec<RootStatus>,
}

/// A folder or file that scans start from.
#[derive(Debug, Serialize, utoipa::ToSchema)]
#[schema(as = Root)]
pub struct RootStatus {
    /// Where it is.
    #[schema(value_type = String)]
    pub path: ModelPath,
    /// How many models lie at or inside it.
    pub models: u64,
    /// Globs for what is left out.
    pub excludes: Vec<String>,
    /// Whether it cannot be reached now.
    pub missing: bool,
}

impl Library {
    /// A summary of the library.
    pub fn status(&self) -> Result<Status> {
        self.store.read(|tx| {
            let columns = columns::all(tx)?;
            let outdated =
                columns.iter().filter_map(|column| match columns::comparable_with(column) {
                    Err(Error::OutdatedColumn(name)) => Some(name),
                    _ => None,
                });
            let roots = tx.roots()?.into_iter().map(|root| {
                Ok(RootStatus {
                    models: tx.count_models_of_root(&root.path)?,
                    missing: roots::is_missing(&root),
                    excludes: root.excludes,
                    path: root.path,
                })
            });
            let vision = columns.iter().find(|column| columns::is_vision(column));
            let waiting =
                vision.map(|it| tx.shapes_lacking_vector(it.id, Scope::All)).transpose()?;
            Ok(Status {
                library: self.location(),
                format_version: FORMAT_VERSION,
                models: tx.count_models()?,
                shapes: tx.count_shapes()?,
                labelled: tx.count_labels()?.models,
                skipped: tx.count_skipped()?,
                outdated_descriptors: outdated.collect(),
                descriptors: columns.into_iter().map(|column| column.name).collect(),
                incomplete: tx.count_shapes_lacking_vectors()?,
                unembedded: waiting.map_or(0, |shapes| shapes.len() as u64),
                roots: roots.collect::<Result<_>>()?,
            })
        })
    }

    /// Whether `folder` is a root or has models in the library, even while its drive is away.
    pub fn knows(&self, folder: &Path) -> Result<bool> {
        let folder = locate::absolute(folder)?;
        self.store.read(|tx| {
            Ok(tx.has_files_under(&folder)? || tx.roots()?.iter().any(|root| root.path == folder))
        })
    }

    /// Everything that gave no model, with the reasons, in the order of the paths.
    pub fn skipped(&self) -> Result<Vec<Skipped>> {
        Ok(self.store.read(|tx| tx.skipped())?)
    }
}
