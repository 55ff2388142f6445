//! Columns of vectors that another program computed.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use akin3d_describe::parse_set;
use akin3d_exchange::{Problem, Vectors, read_ids};
use akin3d_model::{Error, Observer, Result, columns, read_file};
use akin3d_rank::Method;
use akin3d_store::{
    Content, Model, ModelPath, NewModel, Origin, ShapeId, StoredColumn, Transaction,
};
use akin3d_vector::{Metric, Space};
use serde::Serialize;

use crate::evaluate::options::ORACLE;
use crate::labels::source::find_models;
use crate::library::Library;
use crate::rows::{fault_of_ids, further_ids};

/// A column to import.
#[derive(Clone, Debug)]
pub struct NewColumn {
    /// What `--method` and `--descriptors` will call it.
    pub name: String,
    /// Its distance; with none, the one that the column has, or else L₁.
    pub metric: Option<Metric>,
    /// Its vectors. Without ids they go to the rows that lack one, in order, and then to new rows.
    /// Only a library with no files takes those.
    pub vectors: Vectors,
}

/// What becomes of a column that was imported before under the same name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Existing {
    /// It keeps its vectors, but for those that are given again.
    Append,
    /// It is removed first.
    Replace,
}

impl NewColumn {
    /// Reads a .npy or CSV file, with the file of `ids` if it holds none itself.
    pub fn read(
        name: String,
        metric: Option<Metric>,
        path: &Path,
        ids: Option<&PathBuf>,
    ) -> Result<Self> {
        let mut vectors = read_file(path, Vectors::read)?;
        if let (None, Some(ids)) = (&vectors.ids, ids) {
            vectors.ids = Some(read_file(ids, read_ids)?);
        }
        Ok(Self { name, metric, vectors })
    }

    fn fault(&self, cause: impl Into<String>) -> Error {
        Error::BadColumn { column: self.name.clone(), cause: cause.into() }
    }

    fn check(&self) -> Result<()> {
        let (name, Vectors { ids, size, numbers }) = (&self.name, &self.vectors);
        let plain = |letter: char| letter.is_alphanumeric() || "-_.".contains(letter);
        let is_method = !matches!(name.parse(), Ok(Method::Descriptor(_))) || name == ORACLE;
        if !name.starts_with(char::is_alphanumeric) || !name.chars().all(plain) {
            return Err(self.fault("a name is letters, digits, -, _ and dots; give NAME=FILE"));
        }
        if is_method || parse_set(name).is_ok() {
            return Err(self.fault("akin3d uses this name itself; give another, as NAME=FILE"));
        }
        if *size == 0 || numbers.is_empty() || numbers.len() % size != 0 {
            return Err(self.fault("give at least one vector, and all of one size"));
        }
        if let Some(at) = numbers.iter().position(|number| !columns::is_moderate(number)) {
            let (row, number) = (at / size, numbers[at]);
            return Err(self.fault(format!(
                "vectors[{row}] holds {number:e}, which is not within ±1e15; mend or scale the vectors"
            )));
        }
        let Some(ids) = ids else { return Ok(()) };
        let rows = numbers.len() / size;
        if ids.len() != rows {
            return Err(self.fault(format!("there are {rows} vectors but {} ids", ids.len())));
        }
        fault_of_ids(ids).map_or(Ok(()), |cause| Err(self.fault(cause)))
    }

    /// How its vectors are stored, which must be as in the column that they are appended to.
    fn space(&self, existing: Option<&StoredColumn>) -> Result<Space> {
        let (held, size) = (existing.map(|column| column.space), self.vectors.size);
        let metric = self.metric.or(held.map(|it| it.metric)).unwrap_or(Metric::Minkowski(1.0));
        let space = Space { metric, size };
        if let Some(held) = held.filter(|&held| held != space) {
            return Err(self.fault(format!(
                "it holds vectors of size {} by {}, and these are of size {size} by {metric}; to \
                 replace it, pass --replace, or replace=True in Python",
                held.size, held.metric
            )));
        }
        if !space.is_possible() {
            return Err(self.fault(format!("{metric} cannot compare vectors of size {size}")));
        }
        columns::misfit(space, &self.vectors.numbers).map_or(Ok(space), |it| Err(self.fault(it)))
    }
}

/// What became of one column.
#[derive(Debug, Serialize)]
pub struct Imported {
    /// Its name.
    pub name: String,
    /// The size of its vectors.
    pub size: usize,
    /// Its distance.
    pub distance: String,
    /// How many shapes have a vector in it.
    pub vectors: usize,
    /// How many shapes have none, and take no part where it is used.
    pub missing: u64,
    /// The vectors that were not used.
    pub skipped: Vec<Problem>,
}

impl Library {
    /// Imports all the columns or none.
    ///
    /// In a library of 3D models, ids name models as labels do. In any other, each id is a row.
    pub fn import(
        &self,
        columns: &[NewColumn],
        existing: Existing,
        observer: Observer,
    ) -> Result<Vec<Imported>> {
        for (place, column) in columns.iter().enumerate() {
            column.check()?;
            if columns[..place].iter().any(|earlier| earlier.name == column.name) {
                return Err(column.fault("two files have this name; give each as NAME=FILE"));
            }
        }
        let _lock = self.lock_for_upkeep(observer)?;
        let imported = self.store.write(|tx| -> Result<_> {
            if existing == Existing::Replace {
                columns.iter().try_for_each(|column| tx.remove_column(&column.name))?;
                remove_rows_without_vectors(tx)?;
            }
            let import = |column| import_column(tx, column);
            let mut imported = columns.iter().map(import).collect::<Result<Vec<_>>>()?;
            let shapes = tx.count_shapes()?;
            imported.iter_mut().for_each(|column| column.missing = shapes - column.vectors as u64);
            Ok(imported)
        })?;
        self.settle(observer)?;
        Ok(imported)
    }

    /// Removes imported columns, and the imported rows that have no other.
    pub fn remove_imported(&self, names: &[String], observer: Observer) -> Result<()> {
        let _lock = self.lock_for_upkeep(observer)?;
        self.store.write(|tx| {
            let columns = tx.columns()?;
            for name in names {
                if !columns.iter().any(|column| column.name == *name && !column.is_computed()) {
                    let cause =
                        "no column was imported under this name; see \"akin3d status\"".into();
                    return Err(Error::BadColumn { column: name.clone(), cause });
                }
                tx.remove_column(name)?;
            }
            remove_rows_without_vectors(tx)
        })?;
        self.settle(observer)
    }
}

fn import_column(tx: &Transaction, new: &NewColumn) -> Result<Imported> {
    let existing = tx.columns()?.into_iter().find(|column| column.name == new.name);
    let space = new.space(existing.as_ref())?;
    let column = match existing {
        Some(column) => column.id,
        None => tx.put_column(&new.name, Origin::Imported, space)?,
    };
    let models = tx.rows()?;
    let has_geometry = models.iter().any(Model::has_geometry);
    let mut have = HashSet::from_iter(tx.shapes_with_vector(column)?);
    let ids = new.vectors.ids.clone().map_or_else(|| next_ids(new, &models, &have), Ok)?;
    let shapes: Vec<Result<ShapeId, String>> = if has_geometry {
        let found = find_models(&Vec::from_iter(ids.iter().map(String::as_str)), None, &models);
        found.into_iter().map(|model| Ok(models[model?].shape)).collect()
    } else {
        ids.iter().map(|id| put_row(tx, id).map(Ok)).collect::<Result<_>>()?
    };
    let mut filled = HashMap::new();
    let mut skipped = Vec::new();
    for ((id, shape), vector) in ids.iter().zip(shapes).zip(new.vectors.rows()) {
        let reason = match shape.map(|shape| (shape, filled.get(&shape))) {
            Ok((shape, None)) => {
                filled.insert(shape, (id, vector));
                // Replacing it in place would make the default method's lists anew.
                if !have.insert(shape) && has_geometry {
                    tx.remove_vector(shape, column)?;
                }
                tx.put_vector(shape, column, &space.encode(vector))?;
                continue;
            }
            Ok((_, Some(&(_, kept)))) if kept == vector => continue,
            Ok((_, Some((twin, _)))) => {
                format!("it is the same as \"{twin}\", whose vector is kept")
            }
            Err(reason) => reason,
        };
        skipped.push(Problem { id: id.clone(), line: 0, reason });
    }
    if filled.is_empty() {
        return Err(Error::NothingMatched { file: new.name.clone(), problems: skipped });
    }
    let (name, distance) = (new.name.clone(), space.metric.to_string());
    Ok(Imported { name, size: space.size, distance, vectors: have.len(), missing: 0, skipped })
}

/// The ids of vectors that have none: the rows that lack a vector, and then new ones.
fn next_ids(new: &NewColumn, rows: &[Model], have: &HashSet<ShapeId>) -> Result<Vec<String>> {
    let count = new.vectors.rows().len();
    if rows.iter().any(|model| model.file.is_some()) {
        return Err(new.fault("say which model each vector is of, with --ids, or ids= in Python"));
    }
    let lacking = Vec::from_iter(rows.iter().filter(|model| !have.contains(&model.shape)));
    // A mesh that is added twice is one shape, so only a whole column is sure to be in step.
    if rows.iter().any(Model::has_geometry) && count != lacking.len() {
        let lacking = lacking.len();
        return Err(
            new.fault(format!("{lacking} models lack a vector, but there are {count}; give ids"))
        );
    }
    let known = lacking.into_iter().map(|model| model.path.to_string());
    Ok(known.chain(further_ids(rows)).take(count).collect())
}

fn put_row(tx: &Transaction, id: &str) -> Result<ShapeId> {
    let content = Content(blake3::derive_key("akin3d imported row", id.as_bytes()));
    let shape = tx.put_shape(content, None)?;
    let path = &ModelPath::from(id);
    tx.put_model(NewModel { path, file: None, shape, format: "", bytes: 0 })?;
    Ok(shape)
}

fn remove_rows_without_vectors(tx: &Transaction) -> Result<()> {
    let columns = tx.columns()?;
    'rows: for row in tx.models()?.iter().filter(|model| !model.has_geometry()) {
        for column in &columns {
            if tx.vector(row.shape, column.id)?.is_some() {
                continue 'rows;
            }
        }
        tx.remove_model(row)?;
    }
    Ok(())
}
