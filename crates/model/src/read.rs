//! From a model's path or bytes to its scene and the hash that identifies it.

use std::path::Path;

use akin3d_align::Scan;
use akin3d_describe::Descriptor;
use akin3d_formats::{self as formats, Format, ModelFile, NoSideFiles, Recording, SideFiles};
use akin3d_mesh::glam::DVec3;
use akin3d_mesh::{Mesh, Scene};
use akin3d_store::{Content, Model, ModelPath, Store};
use akin3d_vision::Threads;

use crate::error::{Error, ReadError, Result};
use crate::{locate, vision};

/// A model as it is on disk now.
#[derive(Clone, Debug)]
pub struct ReadModel {
    /// Its absolute path.
    pub path: ModelPath,
    /// Its format.
    pub format: Format,
    /// Its length, uncompressed and without side files.
    pub bytes: u64,
    /// Equal for models of one format whose bytes and side files are the same.
    pub content: Content,
    /// What it holds.
    pub scene: Scene,
    /// For a point cloud, its points. The scene is then only a picture of them.
    pub points: Option<Vec<DVec3>>,
}

/// Reads the model at any path that a command accepts, such as `outer.zip!/inner.stl`.
pub fn read_model(typed: &Path) -> Result<ReadModel> {
    let path = locate::absolute(typed)?;
    let read = ModelFile::load(&path).map_err(ReadError::from).and_then(ReadModel::of);
    read.map_err(|cause| Error::Unreadable { path, cause })
}

/// Tells readers the format in which a library stores the meshes that were added to it.
pub const ADDED_NAME: &str = "added.ply";

/// Reads a model of a library: its file as it is now, or the mesh that was added.
pub fn read_member(store: &Store, model: &Model) -> Result<ReadModel> {
    // An id may look like a path, but must never be opened.
    if model.file.is_some() { read_model(&model.path) } else { read_added(store, model) }
}

/// The PLY file that a library stores for a model's shape.
pub fn added_bytes(store: &Store, model: &Model) -> Result<Vec<u8>> {
    let lacking = || std::io::Error::other("this is an imported row, which has no geometry");
    store.read(|tx| tx.mesh(model.shape))?.ok_or_else(|| Error::io(&model.path)(lacking()))
}

/// Reads the mesh that a library stores for a model's shape.
pub fn read_added(store: &Store, model: &Model) -> Result<ReadModel> {
    let (path, format, bytes) = (model.path.clone(), Format::Ply, added_bytes(store, model)?);
    let (scene, content) =
        parse(ADDED_NAME.as_ref(), &bytes, own_content(format, &bytes), &mut NoSideFiles)
            .map_err(|cause| Error::Unreadable { path: path.clone(), cause })?;
    Ok(ReadModel { path, format, bytes: bytes.len() as u64, content, scene, points: None })
}

impl ReadModel {
    /// Reads a model that is already in memory.
    pub fn of(mut file: ModelFile) -> Result<Self, ReadError> {
        let format = Format::of(&file.path)?;
        let own = own_content(format, &file.bytes);
        let (scene, content) = parse(&file.path, &file.bytes, own, &mut *file.side_files)?;
        let (path, bytes) = (file.path.into(), file.bytes.len() as u64);
        Ok(Self { path, format, bytes, content, scene, points: None })
    }

    /// Like [`ReadModel::of`], but also takes a point cloud, which is given the format PLY.
    pub fn of_example(file: ModelFile) -> Result<Self, ReadError> {
        let Some(points) = formats::read_points(&file.bytes, &file.path)? else {
            return Self::of(file);
        };
        let scene = Scan::of_points(&points).ok_or(ReadError::TooFewPoints)?.splats().into();
        let (format, bytes) = (Format::Ply, file.bytes.len() as u64);
        let content = own_content(format, &file.bytes);
        Ok(Self { path: file.path.into(), format, bytes, content, scene, points: Some(points) })
    }
}

/// The content of a model that names no side file.
pub fn own_content(format: Format, bytes: &[u8]) -> Content {
    Content(blake3::keyed_hash(blake3::hash(bytes).as_bytes(), format.name().as_bytes()).into())
}

/// The scene, and `own` extended by each side file that it names. A missing one counts too, so a
/// stored content that equals `own` proves without parsing that the bytes name none.
pub fn parse(
    path: &Path,
    bytes: &[u8],
    own: Content,
    side_files: &mut dyn SideFiles,
) -> Result<(Scene, Content), ReadError> {
    let mut recording = Recording::new(side_files);
    let scene = formats::read(bytes, path, &mut recording)?;
    recording.add_textures(&scene.textures);
    let hashes = recording.used.iter().map(|side| side.unwrap_or_default());
    let content = hashes.fold(own.0, |so_far, side| blake3::keyed_hash(&so_far, &side).into());
    Ok((scene, Content(content)))
}

/// The stored vector of each descriptor in `set`, for the object in `mesh`. `name` is what to call the mesh if it has none.
pub fn describe(name: &ModelPath, mesh: &Mesh, set: &[Descriptor]) -> Result<Vec<Vec<u8>>> {
    describe_object(name, &akin3d_litter::object(mesh), set)
}

/// Like [`describe`], for a mesh that is already rid of its litter.
pub fn describe_object(name: &ModelPath, mesh: &Mesh, set: &[Descriptor]) -> Result<Vec<Vec<u8>>> {
    let mut vectors = akin3d_describe::describe(mesh, set)
        .map_err(|cause| Error::Unreadable { path: name.clone(), cause: cause.into() })?;
    if let Some(place) = set.iter().position(|&it| it == Descriptor::vision()) {
        vectors[place] = vision::embed(mesh, vision::image_tower()?, Threads::All).0;
    }
    Ok(vectors)
}

/// Reads a file with one of `akin3d_exchange`'s readers.
pub fn read_file<T>(
    path: &Path,
    read: impl FnOnce(&[u8]) -> Result<T, akin3d_exchange::Error>,
) -> Result<T> {
    let bytes = std::fs::read(path).map_err(Error::io(path))?;
    read(&bytes).map_err(|cause| Error::File { path: path.into(), cause })
}
