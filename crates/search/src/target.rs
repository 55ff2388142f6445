//! What a search starts from, and how that becomes vectors.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use akin3d_align::Scan;
use akin3d_fingerprint::Fingerprint;
use akin3d_formats::{Format, ModelFile, read_points};
use akin3d_mesh::glam::DVec3;
use akin3d_mesh::{Calipers, Mesh};
use akin3d_model::{
    Error, ReadError, ReadModel, Result, columns, locate, model_by_id, own_content, read_member,
};
use akin3d_store::{Fingerprints, Model, ModelId, Scope, ShapeId, StoredColumn, Transaction};

use crate::geometry::Geometry;
use crate::sizes;

/// An example to search with.
#[derive(Clone, Debug)]
pub enum Target {
    /// A model file, inside an archive or not, a point cloud, an image, or the id of an added
    /// mesh or an imported row.
    /// A member of the library is searched by its stored vectors unless its file has changed.
    Path(PathBuf),
    /// A member of the library, by its stored vectors.
    Model(ModelId),
    /// A mesh in millimetres.
    Mesh(Mesh),
    /// A point cloud of a scanned part, in millimetres.
    Points(Vec<DVec3>),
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
            Self::Mesh(_) | Self::Points(_) | Self::Image(_) | Self::Vectors(_) => {
                out.write_str("the query")
            }
        }
    }
}

/// A target that has been looked up or read.
pub(crate) struct Located<'a> {
    target: &'a Target,
    /// The member that the target is, which is no result and whose label is not used.
    pub member: Option<Model>,
    source: Source<'a>,
    /// A stored shape's geometry, once a stage has asked for it.
    reread: OnceCell<Option<Geometry<'static>>>,
}

enum Source<'a> {
    Stored(ShapeId),
    Geometry(Box<Geometry<'a>>),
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
            Self::Mesh(mesh) => {
                (None, Source::Geometry(Geometry::of_mesh(Cow::Borrowed(mesh)).into()))
            }
            Self::Points(points) => {
                let unreadable =
                    |cause| Error::Unreadable { path: self.to_string().as_str().into(), cause };
                (None, Source::Geometry(Geometry::of_points(points).map_err(unreadable)?.into()))
            }
            Self::Image(_) => {
                return Err(Error::BadOption("this needs a model, not an image".into()));
            }
            Self::Vectors(vectors) => (None, Source::Vectors(vectors)),
        };
        Ok(Located { target: self, member, source, reread: OnceCell::new() })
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
    if let Some(points) =
        read_points(&file.bytes, &file.path).map_err(|it| unreadable(it.into()))?
    {
        return Ok(Source::Geometry(Geometry::of_points(&points).map_err(unreadable)?.into()));
    }
    let stored = |content| Ok::<_, Error>(tx.shape_with(content)?.map(Source::Stored));
    let format = Format::of(&file.path).map_err(|cause| unreadable(cause.into()))?;
    if member.is_some()
        && let Some(source) = stored(own_content(format, &file.bytes))?
    {
        return Ok(source);
    }
    let ReadModel { content, scene, .. } = ReadModel::of(file).map_err(unreadable)?;
    let known = if member.is_some() { stored(content)? } else { None };
    Ok(known.unwrap_or_else(|| Source::Geometry(Geometry::of_scene(scene).into())))
}

impl<'a> Located<'a> {
    /// Whether its vectors have to be computed.
    pub fn is_mesh(&self) -> bool {
        matches!(self.source, Source::Geometry(_))
    }

    /// The names of its vectors, if it is only vectors.
    pub fn vector_names(&self) -> Option<String> {
        let Source::Vectors(vectors) = self.source else { return None };
        Some(vectors.keys().map(String::as_str).collect::<Vec<_>>().join(","))
    }

    /// Its area in mm², unless it is only vectors.
    pub fn area(&self, tx: &Transaction) -> Result<Option<f64>> {
        Ok(match &self.source {
            Source::Stored(shape) => {
                tx.shape(*shape)?.map(|it| it.measures.area).filter(|&area| area > 0.0)
            }
            Source::Geometry(geometry) => Some(geometry.area()),
            Source::Vectors(_) => None,
        })
    }

    /// Its dimensions in millimetres.
    pub fn calipers(&self, tx: &Transaction) -> Result<Calipers> {
        let calipers = match &self.source {
            Source::Stored(shape) => tx
                .shape(*shape)?
                .and_then(|it| sizes::calipers(it.measures.widths, it.measures.extents)),
            Source::Geometry(geometry) => Some(geometry.calipers()),
            Source::Vectors(_) => None,
        };
        calipers.ok_or_else(|| Error::NoSize(self.target.to_string()))
    }

    /// The hashes of its hinges, best first.
    pub fn hashes(&self, tx: &Transaction) -> Result<Vec<u32>> {
        let mut hashes = Vec::new();
        match &self.source {
            Source::Stored(shape) => {
                let which = Fingerprints::Of(Scope::These(&[*shape]));
                let keep = |_, bytes: &[u8]| hashes.extend(Fingerprint::hashes_in(bytes));
                tx.each_fingerprint(akin3d_fingerprint::VERSION, which, keep)?;
            }
            Source::Geometry(geometry) => hashes = geometry.hashes(),
            Source::Vectors(_) => {}
        }
        Ok(hashes)
    }

    /// Its triangles or points. A member's file is read for them, if it can be and has not changed.
    pub fn geometry(&self, tx: &Transaction) -> Result<Option<&Geometry<'a>>> {
        Ok(match (&self.source, &self.member) {
            (Source::Geometry(geometry), _) => Some(geometry),
            (Source::Stored(shape), Some(model)) if model.has_geometry() => {
                let content = tx.shape(*shape)?.map(|it| it.content);
                let read =
                    || read_member(tx.store(), model).ok().filter(|it| Some(it.content) == content);
                self.reread.get_or_init(|| Some(Geometry::of_scene(read()?.scene))).as_ref()
            }
            _ => None,
        })
    }

    /// It as a scan, if it may be one.
    pub fn scan(&self, tx: &Transaction) -> Result<Option<&Scan>> {
        if let Source::Stored(shape) = self.source
            && !tx.shape(shape)?.is_some_and(|it| it.measures.one_sided)
        {
            return Ok(None);
        }
        Ok(self.geometry(tx)?.and_then(Geometry::scan))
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
            let path = self.target.to_string().as_str().into();
            akin3d_model::describe_object(&path, mesh, &set.collect::<Result<Vec<_>>>()?)
        };
        match &self.source {
            Source::Stored(shape) => {
                let vector = |it: &StoredColumn| {
                    let blank = || columns::is_vision(it).then(|| vec![0; it.space.bytes()]);
                    tx.vector(*shape, it.id)?.or_else(blank).ok_or_else(|| self.lacks(it))
                };
                stored.iter().map(vector).collect()
            }
            Source::Geometry(geometry) => describe(geometry.object()),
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
        match columns::misfit(*space, numbers) {
            Some(cause) => Err(Error::BadColumn { column: name.clone(), cause }),
            None => Ok(space.encode(numbers)),
        }
    }

    fn lacks(&self, column: &StoredColumn) -> Error {
        Error::NoVector { query: self.target.to_string(), column: column.name.clone() }
    }
}
