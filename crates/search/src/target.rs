//! What a search starts from, and how that becomes vectors.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use akin3d_formats::{Format, ModelFile};
use akin3d_mesh::{Mesh, Scene};
use akin3d_model::{
    Error, ReadError, ReadModel, Result, Subject, columns, locate, model_by_id, own_content,
};
use akin3d_store::{Model, ModelId, ShapeId, StoredColumn, Transaction};

/// An example to search with.
#[derive(Clone, Debug)]
pub enum Target {
    /// A model file, inside an archive or not, an image, or the id of an imported row. A member of
    /// the library is searched by its stored vectors unless its file has changed.
    Path(PathBuf),
    /// A member of the library, by its stored vectors.
    Model(ModelId),
    /// A mesh in millimetres.
    Mesh(Mesh),
    /// The bytes of a JPEG, PNG or WebP file.
    Image(Vec<u8>),
    /// The numbers of a vector for each descriptor, by name.
    Vectors(BTreeMap<String, Vec<f32>>),
}

impl fmt::Display for Target {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Path(path) => path.display().fmt(out),
            Self::Model(id) => write!(out, "model {}", id.0),
            Self::Mesh(_) | Self::Image(_) | Self::Vectors(_) => out.write_str("the query"),
        }
    }
}

/// A target that has been looked up or read.
pub(crate) struct Located<'a> {
    target: &'a Target,
    /// The member that the target is, which is no result and whose label is not used.
    pub member: Option<Model>,
    source: Source<'a>,
}

enum Source<'a> {
    Stored(ShapeId),
    Read(Scene),
    Given(&'a Mesh),
    Vectors(&'a BTreeMap<String, Vec<f32>>),
}

impl Target {
    pub(crate) fn locate(&self, tx: &Transaction) -> Result<Located<'_>> {
        let (member, source) = match self {
            Self::Path(typed) => {
                let member = locate::model(tx, typed)?;
                let source = source_of(tx, typed, member.as_ref())?;
                (member, source)
            }
            Self::Model(id) => {
                let model = model_by_id(tx, *id)?;
                let shape = model.shape;
                (Some(model), Source::Stored(shape))
            }
            Self::Mesh(mesh) => (None, Source::Given(mesh)),
            Self::Image(_) => {
                return Err(Error::BadOption("this needs a model, not an image".into()));
            }
            Self::Vectors(vectors) => (None, Source::Vectors(vectors)),
        };
        Ok(Located { target: self, member, source })
    }
}

fn source_of(tx: &Transaction, typed: &Path, member: Option<&Model>) -> Result<Source<'static>> {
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
        (Err(_), None) if tx.columns()?.iter().all(|column| !column.is_computed()) => {
            return Err(Error::NoSuchModel(typed.display().to_string()));
        }
        (Err(cause), None) => return Err(unreadable(cause.into())),
    };
    let stored = |content| Ok::<_, Error>(tx.shape_with(content)?.map(Source::Stored));
    let format = Format::of(&file.path).map_err(|cause| unreadable(cause.into()))?;
    if member.is_some()
        && let Some(source) = stored(own_content(format, &file.bytes))?
    {
        return Ok(source);
    }
    let ReadModel { content, scene, .. } = ReadModel::of(file).map_err(unreadable)?;
    let known = if member.is_some() { stored(content)? } else { None };
    Ok(known.unwrap_or(Source::Read(scene)))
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
    pub fn size(&self, tx: &Transaction) -> Result<f64> {
        let size = match &self.source {
            Source::Stored(shape) => tx.shape(*shape)?.map_or(0.0, |it| it.measures.area.sqrt()),
            Source::Read(scene) => {
                Subject::new(scene, &[]).mesh().area().sqrt() * scene.unit.in_millimetres()
            }
            Source::Given(mesh) => mesh.area().sqrt(),
            Source::Vectors(_) => 0.0,
        };
        if size > 0.0 { Ok(size) } else { Err(Error::NoSize(self.target.to_string())) }
    }

    /// Its scene, if it came as a file or a mesh that the library does not hold.
    pub fn scene(&self) -> Option<Scene> {
        match &self.source {
            Source::Read(scene) => Some(scene.clone()),
            Source::Given(mesh) => Some((*mesh).clone().into()),
            Source::Stored(_) | Source::Vectors(_) => None,
        }
    }

    /// The shape that stands for it, unless its vectors are its own.
    pub fn stored_shape(&self) -> Option<ShapeId> {
        if let Source::Stored(shape) = self.source { Some(shape) } else { None }
    }

    /// Its vector in each of the columns.
    pub fn vectors(&self, tx: &Transaction, stored: &[StoredColumn]) -> Result<Vec<Vec<u8>>> {
        let descriptors =
            stored.iter().map(columns::comparable_with).collect::<Result<Vec<_>>>()?;
        let describe = |mesh: &Mesh| {
            let set = descriptors
                .iter()
                .zip(stored)
                .map(|(it, column)| it.ok_or_else(|| self.lacks(column)));
            let name = self.target.to_string();
            akin3d_model::describe(&name.as_str().into(), mesh, &set.collect::<Result<Vec<_>>>()?)
        };
        match &self.source {
            Source::Stored(shape) => {
                let vector = |it: &StoredColumn| {
                    let blank = || columns::is_vision(it).then(|| vec![0; it.space.bytes()]);
                    tx.vector(*shape, it.id)?.or_else(blank).ok_or_else(|| self.lacks(it))
                };
                stored.iter().map(vector).collect()
            }
            Source::Read(scene) => describe(Subject::new(scene, &[]).mesh()),
            Source::Given(mesh) => describe(mesh),
            Source::Vectors(vectors) => stored.iter().map(|it| self.encode(vectors, it)).collect(),
        }
    }

    fn encode(
        &self,
        vectors: &BTreeMap<String, Vec<f32>>,
        column: &StoredColumn,
    ) -> Result<Vec<u8>> {
        let StoredColumn { name, space, .. } = column;
        let numbers = vectors.get(name).ok_or_else(|| self.lacks(column))?;
        if numbers.len() != space.size || !numbers.iter().all(columns::is_moderate) {
            return Err(Error::BadVector { column: name.clone(), size: space.size });
        }
        Ok(space.encode(numbers))
    }

    fn lacks(&self, column: &StoredColumn) -> Error {
        Error::NoVector { query: self.target.to_string(), column: column.name.clone() }
    }
}
