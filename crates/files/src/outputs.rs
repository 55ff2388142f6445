//! Output files, which appear whole and replace only their own kind.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::rename_new;

/// The file that holds the hashes of a folder's [`Earlier::Listed`] outputs.
const MANIFEST: &str = ".akin3d-outputs";

/// How to tell an earlier output of one kind from a file of the user's.
#[derive(Clone, Copy)]
pub enum Earlier<'a> {
    /// It starts with these bytes, which only akin3d writes.
    StartsWith(&'a [u8]),
    /// It passes this test.
    Passes(fn(&Path) -> io::Result<bool>),
    /// Its hash is in a hidden file in its folder. For formats that have no room for a signature.
    Listed,
}

/// Files that are written under temporary names, and take their own only in [`Outputs::commit`].
///
/// Each error's text starts with the path that it is about.
pub struct Outputs<'a> {
    earlier: Earlier<'a>,
    force: bool,
    staged: Vec<(TempPath, PathBuf)>,
}

impl<'a> Outputs<'a> {
    /// With `force`, any file but a model or a library may be replaced.
    pub fn new(earlier: Earlier<'a>, force: bool) -> Self {
        Self { earlier, force, staged: Vec::new() }
    }

    /// Fails if `path` may not be written, so that long work need not start.
    pub fn check(&self, path: &Path) -> io::Result<()> {
        if is_stream(path) { Ok(()) } else { self.replaces(path).map(drop).map_err(about(path)) }
    }

    /// Stages a file, and makes the folders that lead to it.
    pub fn add(
        &mut self,
        path: &Path,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        self.check(path)?;
        let fill = |file: &File| {
            let mut out = BufWriter::new(file);
            write(&mut out).and_then(|()| out.flush())
        };
        let stage = || {
            if is_stream(path) {
                return fill(&File::options().write(true).open(path)?);
            }
            let target = path.canonicalize().or_else(|_| std::path::absolute(path))?;
            let folder = target.parent().unwrap_or(&target);
            fs::create_dir_all(folder)?;
            let mut names = tempfile::Builder::new();
            let staged = names.prefix(".akin3d-").make_in(folder, |it| File::create_new(it))?;
            fill(staged.as_file())?;
            if let Ok(replaced) = target.metadata() {
                // Some drives have no permissions to keep.
                let _ = staged.as_file().set_permissions(replaced.permissions());
                staged.as_file().sync_all()?;
            }
            self.staged.push((staged.into_temp_path(), target));
            Ok(())
        };
        stage().map_err(about(path))
    }

    /// Gives each staged file its name.
    pub fn commit(mut self) -> io::Result<()> {
        for (staged, path) in std::mem::take(&mut self.staged) {
            self.place(&staged, &path).map_err(about(&path))?;
        }
        Ok(())
    }

    /// Adds one last file, and commits.
    pub fn write(
        mut self,
        path: &Path,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        self.add(path, write)?;
        self.commit()
    }

    fn place(&self, staged: &Path, path: &Path) -> io::Result<()> {
        let replaces = self.replaces(path)?;
        if let Earlier::Listed = self.earlier {
            let hash = hash_file(staged)?;
            if !is_listed(path, hash) {
                let manifest = path.with_file_name(MANIFEST);
                let mut manifest = File::options().append(true).create(true).open(manifest)?;
                manifest.write_all(format!("{hash}\n").as_bytes())?;
            }
        }
        if replaces { fs::rename(staged, path) } else { rename_new(staged, path) }
    }

    /// Whether there is a file at `path`. It is an error if that must stay.
    fn replaces(&self, path: &Path) -> io::Result<bool> {
        let refuse = |reason| Err(io::Error::new(io::ErrorKind::AlreadyExists, reason));
        let real = path.canonicalize().unwrap_or_else(|_| path.into());
        if is_library(&real) {
            return refuse("this is a library's file, which is never replaced; name another");
        }
        let Ok(found) = path.metadata() else { return Ok(false) };
        if !found.is_file() {
            return refuse("this is not an ordinary file; name a file");
        }
        let is_earlier = match self.earlier {
            Earlier::StartsWith(start) if head(path, start.len())? == start => return Ok(true),
            Earlier::StartsWith(_) => false,
            Earlier::Passes(test) => test(path)?,
            Earlier::Listed => is_listed(&real, hash_file(path)?),
        };
        if [path, &real].into_iter().any(|name| akin3d_formats::kind_of(name).is_some()) {
            refuse("this is a model or an archive, which is never replaced; name another file")
        } else if is_earlier || self.force || found.len() == 0 {
            Ok(true)
        } else {
            refuse(
                "this file was edited, or is not from this command; choose another place, or \
                 replace it with --force",
            )
        }
    }
}

/// The BLAKE3 hash of an ordinary file.
pub fn hash_file(path: &Path) -> io::Result<blake3::Hash> {
    Ok(blake3::Hasher::new().update_reader(open(path)?)?.finalize())
}

/// At most the first `length` bytes of an ordinary file.
pub fn head(path: &Path, length: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    open(path)?.take(length as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Opening a pipe would wait for ever.
fn open(path: &Path) -> io::Result<File> {
    let is_file = path.metadata()?.is_file();
    if is_file { File::open(path) } else { Err(io::Error::other("it is not an ordinary file")) }
}

fn is_listed(path: &Path, hash: blake3::Hash) -> bool {
    fs::read_to_string(path.with_file_name(MANIFEST)).is_ok_and(|it| it.contains(&*hash.to_hex()))
}

/// Whether `path` is an SQLite database, or one of the files that a library keeps beside its own.
fn is_library(path: &Path) -> bool {
    const MAGIC: &[u8] = b"SQLite format 3\0";
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let owners = ["-wal", "-shm", "-journal", "-lock"].map(|suffix| name.strip_suffix(suffix));
    let owners = owners.into_iter().flatten().map(|owner| path.with_file_name(owner));
    owners.chain([path.into()]).any(|file| head(&file, MAGIC.len()).is_ok_and(|it| it == MAGIC))
}

/// A pipe or a terminal holds nothing that could be lost.
fn is_stream(path: &Path) -> bool {
    path.metadata().is_ok_and(|found| {
        #[cfg(unix)]
        if std::os::unix::fs::FileTypeExt::is_block_device(&found.file_type()) {
            return false;
        }
        !found.is_file() && !found.is_dir()
    })
}

fn about(path: &Path) -> impl FnOnce(io::Error) -> io::Error {
    move |cause| io::Error::new(cause.kind(), format!("{}: {cause}", path.display()))
}
