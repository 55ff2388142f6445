//! The one thread that writes a scan's results.

use std::collections::HashMap;
use std::path::Path;

use akin3d_store::{NewModel, SideFile, Store, Transaction};

use super::IndexReport;
use super::intake::{Described, ReadRecord};
use crate::{Content, Error, ModelPath, ReadError, Result, ShapeId, Skipped};

const TOO_LONG: &str = "a longer path than PostgreSQL can index; shorten the names";

/// What a worker has to say.
pub(super) enum Outcome {
    /// Comes before any file that holds it, so a long archive's work is kept as it goes.
    Shape(Described),
    File(FileRecord),
    /// The system refused the file, which says nothing of its models.
    Unreadable(Skipped),
    /// The file was deleted after the walk.
    Vanished(ModelPath),
}

/// All that one file on disk holds.
pub(super) struct FileRecord {
    path: ModelPath,
    stamp: Vec<u8>,
    pub side_files: Vec<SideFile>,
    models: Vec<ReadRecord>,
    skipped: Vec<Skipped>,
    /// What to report in place of this record, for an archive that could not be read to its end.
    pub instead: Option<Box<Outcome>>,
}

impl FileRecord {
    pub fn new(path: &ModelPath, stamp: Vec<u8>) -> Self {
        let (side_files, models, skipped) = Default::default();
        Self { path: path.clone(), stamp, side_files, models, skipped, instead: None }
    }

    fn skip_paths_over(&mut self, bytes: usize) {
        let fits = |path: &ModelPath| path.as_bytes().len() <= bytes;
        let before = self.models.len() + self.skipped.len();
        self.models.retain(|model| fits(&model.path));
        self.skipped.retain(|skipped| fits(&skipped.path));
        self.side_files.retain(|side| fits(&side.path));
        let lost = before - self.models.len() - self.skipped.len();
        if lost > 0 {
            let reason = format!("{lost} of its members have {TOO_LONG}");
            self.skipped.push(Skipped { path: self.path.clone(), reason });
        }
    }

    pub fn add(&mut self, path: &Path, model: Result<ReadRecord, ReadError>) {
        match model {
            Ok(model) => self.models.push(model),
            Err(reason) => {
                // A side file that its archive lacks will not turn up while the archive is unchanged.
                if let ReadError::Format(cause) = &reason
                    && cause.is_transient()
                    && (*self.path == *path || matches!(cause, akin3d_formats::Error::Io(_)))
                {
                    self.stamp.clear();
                }
                self.skipped.push(Skipped { path: path.into(), reason: reason.to_string() });
            }
        }
    }
}

pub(super) struct Writer<'a> {
    pub store: &'a Store,
    pub report: IndexReport,
    pub vanished: Vec<ModelPath>,
    pub unreadable: Vec<Skipped>,
    recipe: u64,
    described: HashMap<Content, ShapeId>,
}

impl<'a> Writer<'a> {
    pub fn new(store: &'a Store, recipe: u64) -> Self {
        let (report, vanished, unreadable, described) = Default::default();
        Self { store, report, vanished, unreadable, recipe, described }
    }

    /// Writes some outcomes in one transaction.
    pub fn commit(&mut self, outcomes: Vec<Outcome>) -> Result<()> {
        if outcomes.is_empty() {
            return Ok(());
        }
        self.store.write(|records| {
            for outcome in outcomes {
                match outcome {
                    Outcome::Shape(shape) => self.write_shape(records, shape)?,
                    Outcome::File(file) => self.write_file(records, file)?,
                    Outcome::Unreadable(skipped) => {
                        self.report.kept += records.count_models_under(&skipped.path)?;
                        self.unreadable.push(skipped);
                    }
                    Outcome::Vanished(path) => self.vanished.push(path),
                }
            }
            Ok(())
        })
    }

    fn write_shape(&mut self, records: &Transaction, shape: Described) -> Result<()> {
        let id = records.put_shape(shape.content, Some((shape.measures, self.recipe)))?;
        records.put_signature(id, akin3d_align::VERSION, &shape.signature)?;
        for (column, vector) in &shape.vectors {
            // A mended reader has changed the shape, and with it every list that holds it.
            if records.vector(id, *column)?.is_some_and(|earlier| earlier != *vector) {
                crate::link_state::request_relinking(records)?;
            }
            records.put_vector(id, *column, vector)?;
        }
        self.described.insert(shape.content, id);
        self.report.described += 1;
        Ok(())
    }

    fn write_file(&mut self, records: &Transaction, mut record: FileRecord) -> Result<()> {
        if record.path.as_bytes().len() > records.longest_path() {
            let path =
                record.path.ancestors().find(|it| it.as_os_str().len() < records.longest_path());
            let reason = format!("a file in it has {TOO_LONG}");
            self.unreadable.push(Skipped { path: path.unwrap_or(Path::new("")).into(), reason });
            return Ok(());
        }
        record.skip_paths_over(records.longest_path());
        record.models.sort_by(|a, b| a.path.cmp(&b.path));
        let count = record.models.len() as u64;
        let (file, is_new) =
            records.put_file(&record.path, &record.stamp, count, &record.side_files)?;
        let before = if is_new { Vec::new() } else { records.models_in_file(file)? };
        let mut before: HashMap<_, _> = before.iter().map(|model| (&model.path, model)).collect();

        for ReadRecord { path, format, bytes, content } in &record.models {
            let described = self.described.get(content).copied();
            let shape = match described {
                Some(shape) => shape,
                None => {
                    records.shape_with(*content)?.ok_or_else(|| Error::Overtaken(path.clone()))?
                }
            };
            match before.remove(path) {
                Some(old) if old.shape == shape && described.is_none() => {
                    self.report.unchanged += 1;
                    continue;
                }
                Some(_) => self.report.updated += 1,
                None => self.report.added += 1,
            }
            let (file, format, bytes) = (Some(file), format.name(), *bytes);
            records.put_model(NewModel { path, file, shape, format, bytes })?;
        }
        self.report.removed += before.len() as u64;
        before.values().try_for_each(|model| records.remove_model(model))?;
        Ok(record
            .skipped
            .iter()
            .try_for_each(|skipped| records.add_skipped(Some(file), skipped))?)
    }
}
