//! The files that a model names: glTF buffers, OBJ materials, the parts of a STEP assembly.

use std::collections::BTreeSet;
use std::fs::File;
use std::path::{Component, Path, PathBuf};

use crate::disk::size_of_file;
use crate::{Error, limits, read_bytes};

/// Where a model's side files come from.
pub trait SideFiles {
    /// The content of the file that the model calls `name`, relative to the model's own folder.
    fn read(&mut self, name: &str) -> Result<Vec<u8>, Error>;

    /// The hash of the texture that the model calls `name`, if it is there.
    fn hash_texture(&mut self, name: &str) -> Option<[u8; 32]> {
        self.read(name).ok().map(|bytes| blake3::hash(&bytes).into())
    }
}

/// At most this many textures count towards a model's identity.
const MAX_TEXTURES: usize = 1024;
const IMAGES: [&str; 14] = [
    "png", "jpg", "jpeg", "webp", "tga", "bmp", "tif", "tiff", "dds", "ktx", "ktx2", "exr", "gif",
    "psd",
];

pub(crate) fn is_image(name: &str) -> bool {
    let extension = name.rsplit('.').next().unwrap_or_default();
    IMAGES.iter().any(|image| extension.eq_ignore_ascii_case(image))
}

pub(crate) fn unescape_uri(uri: &str) -> String {
    percent_encoding::percent_decode_str(uri).decode_utf8_lossy().into()
}

/// For a model that arrives alone, such as an upload.
#[derive(Clone, Copy, Debug)]
pub struct NoSideFiles;

impl SideFiles for NoSideFiles {
    fn read(&mut self, name: &str) -> Result<Vec<u8>, Error> {
        Err(unavailable(name, "the model came without it"))
    }
}

/// The folder tree that holds a model. Nothing outside it is read, except to hash a texture.
#[derive(Clone, Debug)]
pub struct Folder(PathBuf);

impl Folder {
    /// The folder that holds the file `model`.
    pub fn beside(model: &Path) -> Self {
        Self(Path::new(".").join(model.parent().unwrap_or(model)))
    }

    /// Where the side file `name` is looked for; `None` if that would be outside the folder.
    pub fn path_of(&self, name: &str) -> Option<PathBuf> {
        Some(self.0.join(resolve(Path::new(""), name).ok()?))
    }

    /// Where the texture `name` is looked for. Packs often keep theirs in a folder beside the models'.
    pub fn path_of_texture(&self, name: &str) -> Option<PathBuf> {
        let path = PathBuf::from(name.replace('\\', "/"));
        let may_climb = is_image(name) && !path.has_root() && !name.contains(':');
        self.path_of(name).or_else(|| may_climb.then(|| self.0.join(path)))
    }
}

impl SideFiles for Folder {
    fn read(&mut self, name: &str) -> Result<Vec<u8>, Error> {
        let path = self.0.join(resolve(Path::new(""), name)?);
        let real = path.canonicalize().map_err(|cause| unavailable(name, cause))?;
        if !real.starts_with(self.0.canonicalize()?) {
            return Err(unavailable(name, "it is a link out of the model's folder"));
        }
        read_bytes(&real).map_err(|cause| unavailable(name, cause))
    }

    fn hash_texture(&mut self, name: &str) -> Option<[u8; 32]> {
        let path = self.path_of_texture(name)?;
        limits::check_bytes(size_of_file(&path).ok()?).ok()?;
        Some(blake3::Hasher::new().update_reader(File::open(path).ok()?).ok()?.finalize().into())
    }
}

/// Notes which side files a model asks for, so that they can count towards its identity.
pub struct Recording<'a> {
    source: &'a mut dyn SideFiles,
    /// The BLAKE3 hash of each file asked for so far; `None` if it could not be read.
    pub used: Vec<Option<[u8; 32]>>,
}

impl<'a> Recording<'a> {
    /// Records what is read from `source`.
    pub fn new(source: &'a mut dyn SideFiles) -> Self {
        Self { source, used: Vec::new() }
    }

    /// Records a scene's textures. One that is not at its stated path, such as a path on the
    /// author's drive, is looked for beside the model, as viewers do.
    pub fn add_textures(&mut self, names: &[String]) {
        for name in BTreeSet::from_iter(names).into_iter().take(MAX_TEXTURES) {
            let beside = name.rsplit_once(['/', '\\']).map(|(_, file)| file);
            let hash = self.source.hash_texture(name);
            self.used.push(hash.or_else(|| self.source.hash_texture(beside?)));
        }
    }
}

impl SideFiles for Recording<'_> {
    fn read(&mut self, name: &str) -> Result<Vec<u8>, Error> {
        let content = self.source.read(name);
        let hash = content.as_ref().ok().map(|bytes| blake3::hash(bytes).into());
        self.used.push(hash);
        content
    }
}

/// Joins `name` to the relative path `folder`, refusing URLs and paths that escape the root.
pub(crate) fn resolve(folder: &Path, name: &str) -> Result<PathBuf, Error> {
    if name.contains("://") {
        return Err(unavailable(name, "a URL is never fetched"));
    }
    let mut path = folder.to_path_buf();
    for component in Path::new(&name.replace('\\', "/")).components() {
        match component {
            Component::Normal(step) => path.push(step),
            Component::CurDir => {}
            Component::ParentDir if path.pop() => {}
            _ => return Err(unavailable(name, "it lies outside the model's folder")),
        }
    }
    Ok(path)
}

pub(crate) fn unavailable(name: &str, cause: impl ToString) -> Error {
    Error::SideFile { name: name.into(), cause: cause.to_string() }
}
