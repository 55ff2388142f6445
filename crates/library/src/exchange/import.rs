//! Columns of vectors that another program computed.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use akin3d_describe::parse_set;
use akin3d_exchange::{Problem, Vectors, read_ids};
use akin3d_model::{Error, Observer, Result, columns, read_file};
use akin3d_rank::Method;
use akin3d_store::{Content, Model, ModelPath, NewModel, Origin, ShapeId, Transaction};
use akin3d_vector::{Metric, Space};
use serde::Serialize;

use crate::evaluate::options::ORACLE;
use crate::labels::source::find_models;
use crate::library::Library;

/// A column to import.
#[derive(Clone, Debug)]
pub struct NewColumn {
    /// What `--method` and `--descriptors` will call it.
    pub name: String,
    /// Its distance.
    pub metric: Metric,
    /// Its vectors. Without ids they are numbered from 0, which only a library with no files takes.
    pub vectors: Vectors,
}

impl NewColumn {
    /// Reads a .npy or CSV file, with the file of `ids` if it holds none itself.
    pub fn read(name: String, metric: Metric, path: &Path, ids: Option<&PathBuf>) -> Result<Self> {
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
        if !(Space { metric: self.metric, size: *size }).is_possible() {
            return Err(
                self.fault(format!("{} cannot compare vectors of size {size}", self.metric))
            );
        }
        if let Some(number) = numbers.iter().find(|number| !columns::is_moderate(number)) {
            return Err(self.fault(format!("{number:e} is not within ±1e15; scale the vectors")));
        }
        let Some(ids) = ids else { return Ok(()) };
        let rows = numbers.len() / size;
        if ids.len() != rows {
            return Err(self.fault(format!("there are {rows} vectors but {} ids", ids.len())));
        }
        let mut seen = std::collections::HashSet::new();
        match ids.iter().find(|id| id.is_empty() || !seen.insert(*id)) {
            Some(id) => Err(self.fault(format!("the id \"{id}\" is empty or given twice"))),
            None => Ok(()),
        }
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
    /// Adds all the columns or none, in place of any imported under the same names.
    ///
    /// In a library of files, ids name models as labels do. In any other, each id is a row.
    pub fn import(&self, columns: &[NewColumn], observer: Observer) -> Result<Vec<Imported>> {
        for (place, column) in columns.iter().enumerate() {
            column.check()?;
            if columns[..place].iter().any(|earlier| earlier.name == column.name) {
                return Err(column.fault("two files have this name; give each as NAME=FILE"));
            }
        }
        let _lock = self.lock_for_upkeep(observer)?;
        let imported = self.store.write(|tx| -> Result<_> {
            let models = tx.models()?;
            let import = |column| import_column(tx, &models, column);
            let mut imported = columns.iter().map(import).collect::<Result<Vec<_>>>()?;
            remove_rows_without_vectors(tx)?;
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

fn import_column(tx: &Transaction, models: &[Model], new: &NewColumn) -> Result<Imported> {
    let has_files = models.iter().any(|model| model.file.is_some());
    let ids = match &new.vectors.ids {
        Some(ids) => ids.clone(),
        None if has_files => return Err(new.fault("say which model each vector is of, with --ids")),
        None => (0..new.vectors.rows().len()).map(|row| row.to_string()).collect(),
    };
    let shapes: Vec<Result<ShapeId, String>> = if has_files {
        let found = find_models(&Vec::from_iter(ids.iter().map(String::as_str)), None, models);
        found.into_iter().map(|model| Ok(models[model?].shape)).collect()
    } else {
        ids.iter().map(|id| put_row(tx, id).map(Ok)).collect::<Result<_>>()?
    };
    let space = Space { metric: new.metric, size: new.vectors.size };
    let column = tx.put_column(&new.name, Origin::Imported, space)?;
    let mut filled = HashMap::new();
    let mut skipped = Vec::new();
    for ((id, shape), vector) in ids.iter().zip(shapes).zip(new.vectors.rows()) {
        let reason = match shape.map(|shape| (shape, filled.get(&shape))) {
            Ok((shape, None)) => {
                filled.insert(shape, (id, vector));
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
    let (name, distance) = (new.name.clone(), new.metric.to_string());
    Ok(Imported { name, size: space.size, distance, vectors: filled.len(), missing: 0, skipped })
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
    'rows: for row in tx.models()?.iter().filter(|model| model.file.is_none()) {
        for column in &columns {
            if tx.vector(row.shape, column.id)?.is_some() {
                continue 'rows;
            }
        }
        tx.remove_model(row)?;
    }
    Ok(())
}
