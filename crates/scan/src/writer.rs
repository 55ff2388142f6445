//! The one thread that writes a scan's results.

use std::collections::HashMap;
use std::path::Path;

use akin3d_model::{Error, Result};
use akin3d_store::{Content, ModelPath, NewModel, ShapeId, Skipped, Store, Transaction};

use crate::intake::{Extraction, Identified};
use crate::options::IndexReport;
use crate::pool::{FileRecord, Outcome};
use crate::recipe::Recipe;

const TOO_LONG: &str = "a longer path than PostgreSQL can index; shorten the names";

pub(crate) struct Writer<'a> {
    store: &'a Store,
    pub report: IndexReport,
    pub vanished: Vec<ModelPath>,
    pub unreadable: Vec<Skipped>,
    recipe: &'a Recipe,
    described: HashMap<Content, ShapeId>,
}

impl<'a> Writer<'a> {
    pub fn new(store: &'a Store, recipe: &'a Recipe) -> Self {
        let (report, vanished, unreadable, described) = Default::default();
        Self { store, report, vanished, unreadable, recipe, described }
    }

    /// Writes some shapes and files in one transaction.
    pub fn commit(
        &mut self,
        shapes: Vec<Extraction>,
        outcomes: Vec<Outcome<Identified>>,
    ) -> Result<()> {
        if shapes.is_empty() && outcomes.is_empty() {
            return Ok(());
        }
        self.store.write(|tx| {
            shapes.into_iter().try_for_each(|shape| self.write_shape(tx, shape))?;
            for outcome in outcomes {
                match outcome {
                    Outcome::Read(file) => self.write_file(tx, file)?,
                    Outcome::Unreadable(skipped) => {
                        self.report.kept += tx.count_models_under(&skipped.path)?;
                        self.unreadable.push(skipped);
                    }
                    Outcome::Vanished(path) => self.vanished.push(path),
                }
            }
            Ok(())
        })
    }

    fn write_shape(&mut self, tx: &Transaction, shape: Extraction) -> Result<()> {
        let id = tx.put_shape(shape.content, Some((shape.measures, self.recipe.number)))?;
        for (extractor, data) in &shape.data {
            match self.recipe.columns.iter().find(|(_, it)| Some(*it) == extractor.descriptor()) {
                Some(&(column, _)) => tx.put_vector(id, column, data)?,
                None => tx.put_extract(id, &extractor.name(), extractor.version(), data)?,
            }
        }
        self.described.insert(shape.content, id);
        self.report.described += 1;
        Ok(())
    }

    fn write_file(&mut self, tx: &Transaction, mut record: FileRecord<Identified>) -> Result<()> {
        if record.path.as_bytes().len() > tx.max_path_bytes() {
            let path =
                record.path.ancestors().find(|it| it.as_os_str().len() < tx.max_path_bytes());
            let reason = format!("a file in it has {TOO_LONG}");
            self.unreadable.push(Skipped { path: path.unwrap_or(Path::new("")).into(), reason });
            return Ok(());
        }
        skip_paths_over(&mut record, tx.max_path_bytes());
        record.models.sort_by(|a, b| a.0.cmp(&b.0));
        let count = record.models.len() as u64;
        let (file, is_new) = tx.put_file(&record.path, &record.stamp, count, &record.side_files)?;
        let before = if is_new { Vec::new() } else { tx.models_in_file(file)? };
        let mut before: HashMap<_, _> = before.iter().map(|model| (&model.path, model)).collect();

        for (path, Identified { format, bytes, content }) in &record.models {
            let described = self.described.get(content).copied();
            let shape = match described {
                Some(shape) => shape,
                None => tx.shape_with(*content)?.ok_or_else(|| Error::Overtaken(path.clone()))?,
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
            tx.put_model(NewModel { path, file, shape, format, bytes })?;
        }
        self.report.removed += before.len() as u64;
        before.values().try_for_each(|model| tx.remove_model(model))?;
        Ok(record.skipped.iter().try_for_each(|skipped| tx.add_skipped(Some(file), skipped))?)
    }
}

fn skip_paths_over(record: &mut FileRecord<Identified>, bytes: usize) {
    let fits = |path: &ModelPath| path.as_bytes().len() <= bytes;
    let before = record.models.len() + record.skipped.len();
    record.models.retain(|(path, _)| fits(path));
    record.skipped.retain(|skipped| fits(&skipped.path));
    record.side_files.retain(|side| fits(&side.path));
    let lost = before - record.models.len() - record.skipped.len();
    if lost > 0 {
        let reason = format!("{lost} of its members have {TOO_LONG}");
        record.skipped.push(Skipped { path: record.path.clone(), reason });
    }
}
