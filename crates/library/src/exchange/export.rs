//! Vectors, labels and distances for other programs.

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::Path;

use akin3d_exchange::{Problem, TableWriter, Vectors, matrix};
use akin3d_files::{Earlier, Outputs};
use akin3d_index::Collection;
use akin3d_model::{Error, Observer, Progress, Result, columns};
use akin3d_rank::Method;
use akin3d_search::{Choice, RankOptions};
use akin3d_store::{Model, ModelPath};
use akin3d_vector::Row;
use rayon::prelude::*;
use serde::Serialize;

use crate::labels::source::LabelSource;
use crate::library::Library;

/// How many rows of a matrix are computed between two writes.
const BATCH: usize = 64;

/// The form in which vectors are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VectorFormat {
    /// NumPy's, of 32-bit floats.
    Npy,
    /// A table whose first column holds the ids.
    Csv,
}

/// Columns with one row for each model, in the order of [`Library::paths`].
#[derive(Debug)]
pub struct Table {
    /// Each model's path or imported id.
    pub ids: Vec<String>,
    /// Each model's class.
    pub classes: Vec<Option<String>>,
    /// Each column's name and vectors.
    pub columns: Vec<(String, Vectors)>,
    /// How many shapes have no row because they lack one of the columns.
    pub left_out: usize,
}

/// What an export wrote.
#[derive(Debug, Default, Serialize)]
pub struct Exported {
    /// The files.
    pub files: Vec<ModelPath>,
    /// How many rows each has.
    pub rows: usize,
    /// The labels that name no one model. A matrix has them as far from everything.
    pub skipped: Vec<Problem>,
    /// How many shapes were left out because they lack one of the descriptors.
    pub left_out: usize,
}

impl Library {
    /// The vectors of `descriptors`, or of all columns, with the models' ids and labels.
    pub fn table(&self, descriptors: Option<&str>) -> Result<Table> {
        let options = RankOptions {
            descriptors: Some(descriptors.unwrap_or("all").into()),
            ..Default::default()
        };
        self.store.read(|tx| {
            let names = Choice::new(tx, &options)?.columns_for(&Method::EqualWeights)?;
            let collection = self.index.all(tx, &columns::named(tx, &names)?, None)?;
            let (models, rows) = with_rows(tx.rows()?, &collection);
            let labels: HashMap<_, _> = tx.labels()?.into_iter().collect();
            let decoded = |column: &akin3d_vector::Column| {
                let size = column.space.size;
                let mut numbers = vec![0.0; rows.len() * size];
                numbers.par_chunks_mut(size).zip(&rows).for_each(|(numbers, &row)| {
                    numbers.copy_from_slice(&column.space.decode(column.vector(row)));
                });
                (column.name.clone(), Vectors { ids: None, size, numbers })
            };
            Ok(Table {
                ids: models.iter().map(|model| model.path.to_string()).collect(),
                classes: models.iter().map(|model| labels.get(&model.shape).cloned()).collect(),
                columns: collection.columns.iter().map(decoded).collect(),
                left_out: collection.left_out,
            })
        })
    }

    /// Writes `models.csv`, of ids and classes, and a file for each column into `folder`. Without
    /// `force` it replaces only the unedited files of an earlier export.
    pub fn export(
        &self,
        folder: &Path,
        descriptors: Option<&str>,
        format: VectorFormat,
        force: bool,
    ) -> Result<Exported> {
        let Table { ids, classes, columns, left_out } = self.table(descriptors)?;
        let (mut outputs, mut files) = (Outputs::new(Earlier::Listed, force), Vec::new());
        let mut add = |name: &str, write: &mut dyn FnMut(&mut dyn Write) -> io::Result<()>| {
            files.push(folder.join(name).into());
            outputs.add(&folder.join(name), write).map_err(Error::Output)
        };
        add("models.csv", &mut |out| {
            let mut table = TableWriter::new(out);
            table.row(["id", "class"])?;
            for (id, class) in ids.iter().zip(&classes) {
                table.row([id.as_str(), class.as_deref().unwrap_or_default()])?;
            }
            table.finish()
        })?;
        for (name, mut vectors) in columns {
            // Windows has no colons in names, and no column's name has a + or an underscore first.
            let name = if name == "models" { format!("_{name}") } else { name.replace(':', "+") };
            match format {
                VectorFormat::Npy => add(&(name + ".npy"), &mut |out| vectors.write_npy(out))?,
                VectorFormat::Csv => {
                    vectors.ids = Some(ids.clone());
                    add(&(name + ".csv"), &mut |out| vectors.write_csv(out))?;
                }
            }
        }
        outputs.commit().map_err(Error::Output)?;
        Ok(Exported { files, rows: ids.len(), left_out, ..Exported::default() })
    }

    /// Writes the distances that a search with each model gives, in the Princeton Shape Benchmark's
    /// format. The rows are in the order that `order` lists them in, or else that of [`Library::paths`].
    pub fn export_matrix(
        &self,
        (path, force): (&Path, bool),
        order: Option<&LabelSource>,
        method: &Method,
        ranking: &RankOptions,
        observer: Observer,
    ) -> Result<Exported> {
        let outputs = Outputs::new(Earlier::Passes(is_matrix), force);
        outputs.check(path).map_err(Error::Output)?;
        self.store.read(|tx| {
            let ranker = self.member_ranker(tx, method, ranking)?;
            let models = if order.is_some() { tx.models()? } else { tx.rows()? };
            let (models, rows) = with_rows(models, &ranker.collection);
            let (places, skipped) = match order.map(|it| it.matched(None, tx, &models)) {
                Some(matched) => matched.map(|matched| (matched.places, matched.problems))?,
                None => ((0..models.len()).map(Some).collect(), Vec::new()),
            };
            let rows: Vec<Option<Row>> = places.iter().map(|&model| Some(rows[model?])).collect();
            let line = |&query: &Option<Row>| -> Vec<f32> {
                ranker.distances(query, &rows).into_iter().map(|it| it.min(f32::MAX)).collect()
            };
            let written = outputs.write(path, |mut out| {
                for (batch, queries) in rows.chunks(BATCH).enumerate() {
                    let (done, total) = ((batch * BATCH) as u64, Some(rows.len() as u64));
                    let progress = Progress { stage: "Ranking", done, total };
                    progress.report(observer).or(Err(io::ErrorKind::Interrupted))?;
                    for distances in queries.par_iter().map(line).collect::<Vec<_>>() {
                        matrix::write_row(&mut out, &distances)?;
                    }
                }
                Ok(())
            });
            written.map_err(|cause| match cause.kind() {
                io::ErrorKind::Interrupted => Error::Cancelled,
                _ => Error::Output(cause),
            })?;
            let left_out = ranker.collection.left_out;
            Ok(Exported { files: vec![path.into()], rows: rows.len(), skipped, left_out })
        })
    }
}

/// Those of `models` that have a row in `collection`, and those rows.
pub(crate) fn with_rows(models: Vec<Model>, collection: &Collection) -> (Vec<Model>, Vec<Row>) {
    let with_row = |model: Model| collection.row_of(model.shape).map(|row| (model, row));
    models.into_iter().filter_map(with_row).unzip()
}

/// The format has no header. But a matrix is square, and its first model is nearest to itself.
fn is_matrix(path: &Path) -> io::Result<bool> {
    let length = path.metadata()?.len() as usize;
    let side = (length / 4).isqrt();
    let bytes = akin3d_files::head(path, 4 * side)?;
    let row = Vec::from_iter(bytes.as_chunks().0.iter().map(|&it| f32::from_le_bytes(it)));
    let is_text = !bytes.contains(&0) && str::from_utf8(&bytes).is_ok();
    Ok(4 * side * side == length && !is_text && row.iter().all(|&distance| distance >= row[0]))
}
