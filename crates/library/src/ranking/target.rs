//! What a search starts from, and how that becomes vectors.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use akin3d_formats::{Format, ModelFile};
use akin3d_mesh::Mesh;
use akin3d_store::Transaction;

use super::RankingError;
use crate::read::own_content;
use crate::{Collection, Error, Model, ModelId, ReadError, ReadModel, Result, ShapeId, locate};

/// An example to search with.
#[derive(Clone, Debug)]
pub enum Target {
    /// A model file, inside an archive or not, or the id of an imported row. A member of the
    /// library is searched by its stored vectors unless its file has changed.
    Path(PathBuf),
    /// A member of the library, by its stored vectors.
    Model(ModelId),
    /// A mesh in millimetres.
    Mesh(Mesh),
    /// The numbers of a vector for each descriptor, by name.
    Vectors(BTreeMap<String, Vec<f32>>),
}

impl fmt::Display for Target {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Path(path) => path.display().fmt(out),
            Self::Model(id) => write!(out, "model {}", id.0),
            Self::Mesh(_) | Self::Vectors(_) => out.write_str("the query"),
        }
    }
}

/// A target that has been looked up or read.
pub(super) struct Located<'a> {
    target: &'a Target,
    /// The member that the target is, which is no result and whose label is not used.
    pub member: Option<Model>,
    source: Source<'a>,
}

enum Source<'a> {
    Stored(ShapeId),
    /// With the length of its unit in millimetres.
    Read(Mesh, f64),
    Given(&'a Mesh),
    Vectors(&'a BTreeMap<String, Vec<f32>>),
}

impl Target {
    pub(super) fn locate(&self, records: &Transaction) -> Result<Located<'_>> {
        let (member, source) = match self {
            Self::Path(typed) => {
                let member = locate::model(records, typed)?;
                let source = source_of(records, typed, member.as_ref())?;
                (member, source)
            }
            Self::Model(id) => {
                let model = records.model(*id)?;
                let model = model.ok_or_else(|| RankingError::NoSuchModel(self.to_string()))?;
                let shape = model.shape;
                (Some(model), Source::Stored(shape))
            }
            Self::Mesh(mesh) => (None, Source::Given(mesh)),
            Self::Vectors(vectors) => (None, Source::Vectors(vectors)),
        };
        Ok(Located { target: self, member, source })
    }
}

fn source_of(
    records: &Transaction,
    typed: &Path,
    member: Option<&Model>,
) -> Result<Source<'static>> {
    let path = match member {
        Some(model) if model.file.is_none() => return Ok(Source::Stored(model.shape)),
        Some(model) => model.path.clone(),
        None => locate::absolute(typed)?,
    };
    let unreadable = |cause: ReadError| Error::Unreadable { path: path.clone(), cause };
    let file = match (ModelFile::load(&path), member) {
        (Ok(file), _) => file,
        // Its drive may be unplugged.
        (Err(_), Some(model)) => return Ok(Source::Stored(model.shape)),
        (Err(_), None) if records.columns()?.iter().all(|column| column.version.is_none()) => {
            return Err(RankingError::NoSuchModel(typed.display().to_string()).into());
        }
        (Err(cause), None) => return Err(unreadable(cause.into())),
    };
    let stored = |content| Ok::<_, Error>(records.shape_with(content)?.map(Source::Stored));
    let format = Format::of(&file.path).map_err(|cause| unreadable(cause.into()))?;
    if member.is_some()
        && let Some(source) = stored(own_content(format, &file.bytes))?
    {
        return Ok(source);
    }
    let ReadModel { content, scene, .. } = ReadModel::of(file).map_err(unreadable)?;
    let millimetres = scene.unit.in_millimetres();
    let known = if member.is_some() { stored(content)? } else { None };
    Ok(known.unwrap_or_else(|| Source::Read(scene.into_mesh(), millimetres)))
}

impl Located<'_> {
    /// Whether its vectors have to be computed.
    pub fn is_mesh(&self) -> bool {
        matches!(self.source, Source::Read(..) | Source::Given(_))
    }

    /// The names of its vectors, if it is only vectors.
    pub fn vector_names(&self) -> Option<String> {
        let Source::Vectors(vectors) = self.source else { return None };
        Some(vectors.keys().map(String::as_str).collect::<Vec<_>>().join(","))
    }

    /// The square root of its area in mm²: a size that no turn changes.
    pub fn size(&self, records: &Transaction) -> Result<f64> {
        let size = match &self.source {
            Source::Stored(shape) => {
                records.shape(*shape)?.map_or(0.0, |it| it.measures.area.sqrt())
            }
            Source::Read(mesh, millimetres) => mesh.area().sqrt() * millimetres,
            Source::Given(mesh) => mesh.area().sqrt(),
            Source::Vectors(_) => 0.0,
        };
        if size > 0.0 {
            Ok(size)
        } else {
            Err(RankingError::NoSize(self.target.to_string()).into())
        }
    }

    /// The shape that stands for it, unless its vectors are its own.
    pub fn stored_shape(&self) -> Option<ShapeId> {
        if let Source::Stored(shape) = self.source { Some(shape) } else { None }
    }

    /// Its vector for each of the collection's columns.
    pub fn vectors(&self, records: &Transaction, collection: &Collection) -> Result<Vec<Vec<u8>>> {
        match &self.source {
            Source::Stored(shape) => match collection.row_of(*shape) {
                Some(row) => {
                    Ok(collection.columns.iter().map(|it| it.vector(row).into()).collect())
                }
                None => Err(self.lacks(&first_unfilled(records, collection, *shape)?)),
            },
            Source::Read(mesh, _) => self.describe(mesh, collection),
            Source::Given(mesh) => self.describe(mesh, collection),
            Source::Vectors(vectors) => self.encode(vectors, collection),
        }
    }

    fn describe(&self, mesh: &Mesh, collection: &Collection) -> Result<Vec<Vec<u8>>> {
        let columns = collection.descriptors.iter().zip(&collection.columns);
        let set =
            columns.map(|(descriptor, column)| descriptor.ok_or_else(|| self.lacks(&column.name)));
        crate::describe(
            &self.target.to_string().as_str().into(),
            mesh,
            &set.collect::<Result<Vec<_>>>()?,
        )
    }

    fn encode(
        &self,
        vectors: &BTreeMap<String, Vec<f32>>,
        collection: &Collection,
    ) -> Result<Vec<Vec<u8>>> {
        let encode = |akin3d_vector::Column { name, space, .. }: &akin3d_vector::Column| {
            let numbers = vectors.get(name).ok_or_else(|| self.lacks(name))?;
            if numbers.len() != space.size || !numbers.iter().all(super::import::is_moderate) {
                return Err(
                    RankingError::BadVector { column: name.clone(), size: space.size }.into()
                );
            }
            Ok(space.encode(numbers))
        };
        collection.columns.iter().map(encode).collect()
    }

    fn lacks(&self, column: &str) -> Error {
        RankingError::NoVector { query: self.target.to_string(), column: column.into() }.into()
    }
}

fn first_unfilled(
    records: &Transaction,
    collection: &Collection,
    shape: ShapeId,
) -> Result<String> {
    for column in records.columns()? {
        let used = collection.columns.iter().any(|used| used.name == column.name);
        if used && records.vector(shape, column.id)?.is_none() {
            return Ok(column.name);
        }
    }
    Ok(collection.columns[0].name.clone())
}
