//! Finds the models in an archive, and in the archives nested within it.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::expansion::ExpansionBudget;
use super::extract;
use super::members::{Content, Member};
use super::siblings::{self, Siblings};
use super::source::Source;
use crate::error::catch_panic;
use crate::limits::{self, Limit};
use crate::{Error, Format, Kind, ModelFile, kind_of};

/// A model in an archive, or a member that was refused. It is decompressed only if it is loaded.
pub struct Entry<'a> {
    /// The archive's path, `!/`, and the member's name.
    pub path: PathBuf,
    /// The bytes that loading it takes; 0 if it is refused beforehand.
    pub size: u64,
    load: Box<dyn FnOnce() -> Result<ModelFile, Error> + 'a>,
}

impl<'a> Entry<'a> {
    /// The member's content, which may go to another thread, or the reason for skipping it.
    pub fn load(self) -> Result<ModelFile, Error> {
        (self.load)()
    }

    fn new(siblings: &Arc<Siblings>, name: &str, size: u64, read: Content<'a>) -> Self {
        let side_files = Box::new(siblings.clone().folder_of(name));
        let path = member_path(&siblings.source.path, name);
        let model = ModelFile { path: path.clone(), bytes: Vec::new(), side_files };
        Self { path, size, load: Box::new(|| Ok(ModelFile { bytes: read()?, ..model })) }
    }

    fn refused(path: PathBuf, reason: Error) -> Self {
        Self { path, size: 0, load: Box::new(|| Err(reason)) }
    }
}

/// Calls `visit` for each model in the archive at `path` and in the archives within it, in one
/// pass. Unsupported members and unreadable inner archives come as entries that fail to load.
///
/// An error concerns the archive as a whole, and may follow entries that were sound.
pub fn visit_archive(
    path: &Path,
    visit: &mut dyn FnMut(Entry) -> ControlFlow<()>,
) -> Result<(), Error> {
    visit_archive_within(path, &|_, _| (), visit)
}

/// How many levels [`visit_archive_within`] may reserve memory at.
pub const HOLDING_LEVELS: usize = 2 * limits::ARCHIVE_DEPTH;

/// Like [`visit_archive`]. Before it holds an inner archive or side files in memory, it calls
/// `reserve` with a level and the bytes, and keeps the result meanwhile. It asks only for a higher
/// level than those it has, so a budget for each level cannot deadlock.
pub fn visit_archive_within<R>(
    path: &Path,
    reserve: &dyn Fn(usize, u64) -> R,
    visit: &mut dyn FnMut(Entry) -> ControlFlow<()>,
) -> Result<(), Error> {
    let (source, depth) = match split_archive_path(path) {
        None => (Source::file(path)?, 1),
        Some((outer, name)) => {
            let (bytes, _, depth) = find(&outer, &name)?;
            (Source::memory(path, bytes)?, depth + 1)
        }
    };
    visit_source(source, depth, reserve, visit)
}

fn visit_source<R>(
    source: Source,
    depth: usize,
    reserve: &dyn Fn(usize, u64) -> R,
    visit: &mut dyn FnMut(Entry) -> ControlFlow<()>,
) -> Result<(), Error> {
    check_depth(depth)?;
    let mut walk =
        Walk { budget: &ExpansionBudget::new(source.size), reserve, visit, stopped: false };
    catch_panic(|| walk.archive(source, depth))
}

/// The name, size and content of a model that waits for its side files.
type Waiting = (String, u64, Result<Vec<u8>, Error>);

/// About how many times larger text models and their side files are than their archive.
const USUAL_EXPANSION: u64 = 8;

struct Walk<'a, R> {
    reserve: &'a dyn Fn(usize, u64) -> R,
    budget: &'a ExpansionBudget,
    visit: &'a mut dyn FnMut(Entry) -> ControlFlow<()>,
    stopped: bool,
}

impl<R> Walk<'_, R> {
    fn archive(&mut self, source: Source, depth: usize) -> Result<(), Error> {
        let siblings = Arc::new(Siblings::new(source.clone()));
        let streamed = source.is_streamed();
        let wanted =
            |name: &str| kind_of(Path::new(name)).is_some() || streamed && siblings::is_usual(name);
        // In a stream, a model's side files may come after it, so such models are deferred.
        let mut waiting = Vec::new();
        let mut waiting_bytes = 0;
        let mut reserved = None;
        let outcome = extract::for_each(&source, self.budget, &wanted, &mut |member| {
            let Member { name, size, content } = member;
            let path = member_path(&source.path, &name);
            let kind = kind_of(Path::new(&name));
            if streamed
                && kind.is_none_or(|it| matches!(it, Kind::Model(it) if it.has_side_files()))
            {
                let most =
                    source.size.saturating_mul(USUAL_EXPANSION).min(2 * siblings::KEPT_BYTES);
                reserved.get_or_insert_with(|| (self.reserve)(2 * depth - 1, most.max(size)));
            }
            match (kind, content) {
                (None, _) if size > siblings::KEPT_BYTES => {}
                (None, content) => siblings.keep(name, content.and_then(|read| read())),
                (Some(Kind::Points), _) => self.offer(Entry::refused(path, Error::PointCloud)),
                (Some(Kind::Unsupported(format)), _) => {
                    self.offer(Entry::refused(path, Error::Unsupported(format.into())))
                }
                (Some(Kind::UnsupportedArchive(kind)), _) => {
                    self.offer(Entry::refused(path, Error::UnsupportedArchive(kind)))
                }
                (_, Err(reason)) => self.offer(Entry::refused(path, reason)),
                (Some(Kind::Archive(_)), Ok(read)) => {
                    self.inner_archive(path, size, read, depth + 1)
                }
                (Some(Kind::Model(format)), Ok(read)) if streamed && format.has_side_files() => {
                    let bytes = read();
                    if let (Ok(bytes), true) = (&bytes, siblings::is_usual(&name)) {
                        siblings.keep(name.clone(), Ok(bytes.clone()));
                    }
                    waiting.push((name, size, bytes));
                    waiting_bytes += size;
                }
                (Some(Kind::Model(_)), Ok(read)) => {
                    self.offer(Entry::new(&siblings, &name, size, read))
                }
            }
            if waiting_bytes > siblings::KEPT_BYTES {
                waiting_bytes = 0;
                self.release(&mut waiting, &siblings);
            }
            if self.stopped { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        if let (Ok(names), false) = (&outcome, self.stopped) {
            siblings.know_all(names.clone());
        }
        self.release(&mut waiting, &siblings);
        outcome.map(drop)
    }

    fn release(&mut self, waiting: &mut Vec<Waiting>, siblings: &Arc<Siblings>) {
        for (name, size, bytes) in waiting.drain(..) {
            self.offer(Entry::new(siblings, &name, size, Box::new(|| bytes)));
        }
    }

    fn inner_archive(&mut self, path: PathBuf, size: u64, read: Content, depth: usize) {
        let outcome = check_depth(depth).and_then(|()| {
            let _reserved = (self.reserve)(2 * depth - 2, size);
            self.archive(Source::memory(&path, read()?)?, depth)
        });
        if let Err(reason) = outcome {
            self.offer(Entry::refused(path, reason));
        }
    }

    fn offer(&mut self, entry: Entry) {
        self.stopped = self.stopped || (self.visit)(entry).is_break();
    }
}

fn check_depth(depth: usize) -> Result<(), Error> {
    if depth > limits::ARCHIVE_DEPTH { Err(Limit::ArchiveDepth.into()) } else { Ok(()) }
}

fn member_path(archive: &Path, name: &str) -> PathBuf {
    let mut path = archive.as_os_str().to_owned();
    path.push("!/");
    path.push(name);
    path.into()
}

/// For a path into an archive, the archive's file on disk and the rest after its `!/`.
pub fn split_archive_path(path: &Path) -> Option<(PathBuf, String)> {
    path.ancestors().skip(1).find_map(|marked| {
        let extension = marked.extension()?.to_str()?.strip_suffix('!')?;
        let archive = marked.with_extension(extension);
        // A folder's name may end in `.zip!` too.
        let is_archive = matches!(kind_of(&archive), Some(Kind::Archive(_))) && archive.is_file();
        if !is_archive || path.exists() {
            return None;
        }
        Some((archive, path.strip_prefix(marked).ok()?.to_str()?.replace('\\', "/")))
    })
}

/// The model called `name` in the file `archive`, through any archives on the way.
pub(crate) fn load_member(archive: &Path, name: &str) -> Result<ModelFile, Error> {
    Format::of(Path::new(name))?;
    let (bytes, side_files, _) = catch_panic(|| find(archive, name))?;
    Ok(ModelFile { path: member_path(archive, name), bytes, side_files: Box::new(side_files) })
}

/// A member's bytes, its folder, and how many archives hold it.
fn find(archive: &Path, mut name: &str) -> Result<(Vec<u8>, siblings::Folder, usize), Error> {
    let mut source = Source::file(archive)?;
    let mut depth = 1;
    loop {
        let is_archive =
            |end: &usize| matches!(kind_of(name[..*end].as_ref()), Some(Kind::Archive(_)));
        let Some(end) = name.match_indices("!/").map(|(end, _)| end).find(is_archive) else {
            let bytes = extract::read_one(&source, name)?;
            return Ok((bytes, Arc::new(Siblings::new(source)).folder_of(name), depth));
        };
        depth += 1;
        check_depth(depth)?;
        let bytes = extract::read_one(&source, &name[..end])?;
        source = Source::memory(&member_path(&source.path, &name[..end]), bytes)?;
        name = &name[end + 2..];
    }
}

/// The model in an archive that holds exactly one. Without `bytes`, the archive is read from its path.
pub(crate) fn load_only_member(archive: &Path, bytes: Option<Vec<u8>>) -> Result<ModelFile, Error> {
    let (mut found, mut refusal) = (None, None);
    let visit = &mut |entry: Entry| {
        // A model often comes with its source, in a format that is not read.
        if Format::of(&entry.path).is_err() {
            refusal = entry.load().err();
        } else if found.is_some() {
            found = Some(Err(Error::SeveralModels(entry.path)));
            return ControlFlow::Break(());
        } else {
            found = Some(entry.load());
        }
        ControlFlow::Continue(())
    };
    match bytes {
        Some(bytes) => visit_source(Source::memory(archive, bytes)?, 1, &|_, _| (), visit)?,
        None => visit_archive(archive, visit)?,
    }
    found.unwrap_or_else(|| Err(refusal.unwrap_or(Error::NoModel)))
}
