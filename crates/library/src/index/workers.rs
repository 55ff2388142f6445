//! The threads that read files. Each takes the next file; once none is left, it helps the others
//! with the members of their archives.

use std::io::ErrorKind;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender, TrySendError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, SystemTime};

use akin3d_formats::{self as formats, Folder, Kind, ModelFile, SideFiles, kind_of, visit_archive};
use akin3d_store::SideFile;

use super::budget::{Budget, Share};
use super::intake::{Intake, ReadRecord};
use super::recipe::Recipe;
use super::stamp::Stamp;
use super::walk::{Found, cannot_read};
use super::writer::{FileRecord, Outcome, Writer};
use crate::{Error, Observer, Progress, ReadError, Result, Skipped};

/// How often results are committed and progress is reported.
const BATCH_TIME: Duration = Duration::from_millis(100);
/// How many results may wait for the writer before the workers wait too.
const MOST_WAITING: usize = 16_384;
/// The stack for a thread that reads models: as much as a main thread's, which readers are tested on.
pub const STACK_BYTES: usize = 8 << 20;

/// Reads `files` within `memory` on more `threads`, and writes the results on this one.
pub(super) fn read_files(
    files: &[Found],
    recipe: &Recipe,
    (memory, threads): (u64, usize),
    writer: &mut Writer,
    observer: Observer,
) -> Result<()> {
    if files.is_empty() {
        return Ok(());
    }
    let (outcomes, finished) = mpsc::sync_channel(MOST_WAITING);
    let crew = &Crew {
        files,
        intake: Intake::new(writer.store, recipe, memory / 2),
        budget: Budget::new(memory / 2),
        outcomes,
        next_file: AtomicUsize::new(0),
        has_helpers: AtomicBool::new(false),
        stopped: AtomicBool::new(false),
        done: AtomicU64::new(0),
        total: AtomicU64::new(files.len() as u64),
    };
    let (offers, offered) = mpsc::sync_channel(4 * threads);
    let offered = &Mutex::new(offered);
    thread::scope(|scope| {
        // Nothing is sent here: the channel closes when the last worker ends.
        let (working, all_ended) = mpsc::channel::<()>();
        let started = (0..threads).try_for_each(move |_| {
            let (offers, working) = (offers.clone(), working.clone());
            let work = move || {
                crew.work(offers, offered);
                drop(working);
            };
            thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work).map(drop)
        });
        let written = started.map_err(Error::Threads).and_then(|()| {
            loop {
                let ended = all_ended.recv_timeout(BATCH_TIME) != Err(RecvTimeoutError::Timeout);
                writer.commit(finished.try_iter().take(MOST_WAITING).collect())?;
                let (done, total) = (crew.done.load(Relaxed), Some(crew.total.load(Relaxed)));
                Progress { stage: "Indexing", done, total }.report(observer)?;
                if ended {
                    return Ok(());
                }
            }
        });
        crew.stopped.store(true, Relaxed);
        drop(finished);
        written
    })
}

struct Crew<'a> {
    files: &'a [Found],
    intake: Intake<'a>,
    /// For the bytes of files. What they become has a budget of its own, in the intake, so that no
    /// thread waits for more of a budget that it already holds a share of.
    budget: Budget,
    outcomes: SyncSender<Outcome>,
    next_file: AtomicUsize,
    /// Helpers never wait for `budget`, so a member that is offered to them cannot hold it for ever.
    has_helpers: AtomicBool,
    stopped: AtomicBool,
    done: AtomicU64,
    total: AtomicU64,
}

/// A model that is out of its archive and waits to be described.
struct Member<'a> {
    file: ModelFile,
    archive: Arc<Mutex<FileRecord>>,
    _memory: Share<'a>,
}

impl Crew<'_> {
    fn work<'a>(&'a self, offers: SyncSender<Member<'a>>, offered: &Mutex<Receiver<Member<'a>>>) {
        while !self.stopped.load(Relaxed)
            && let Some(found) = self.files.get(self.next_file.fetch_add(1, Relaxed))
        {
            match kind_of(&found.path) {
                Some(Kind::Archive(_)) => self.read_archive(found, &offers),
                _ => self.send(self.read_file(found)),
            }
            self.done.fetch_add(1, Relaxed);
        }
        drop(offers);
        self.has_helpers.store(true, Relaxed);
        let next_member = || lock(offered).recv();
        while let Ok(member) = next_member() {
            self.read_member(member);
        }
    }

    fn read_file(&self, Found { path, stamp }: &Found) -> Outcome {
        let _memory = self.budget.take(stamp.length);
        let mut record = FileRecord::new(path, stamp.to_stored(SystemTime::now()));
        let model = match formats::Format::of(path).and_then(|_| formats::read_bytes(path)) {
            Err(formats::Error::Io(error)) => return unread(path, &error),
            Err(refusal) => Err(refusal.into()),
            Ok(bytes) => {
                let mut side_files = Stamping { model: path, stamped: &mut record.side_files };
                self.take(path, bytes, &mut side_files)
            }
        };
        record.add(path, model);
        Outcome::File(record)
    }

    fn read_archive<'a>(&'a self, Found { path, stamp }: &Found, offers: &SyncSender<Member<'a>>) {
        let archive =
            Arc::new(Mutex::new(FileRecord::new(path, stamp.to_stored(SystemTime::now()))));
        let visited = visit_archive(path, &mut |entry| {
            let _memory = self.budget.take(entry.size);
            let member_path = entry.path.clone();
            match entry.load() {
                Ok(file) => self.offer(Member { file, archive: archive.clone(), _memory }, offers),
                Err(reason) => lock(&archive).add(&member_path, Err(reason.into())),
            }
            if self.stopped.load(Relaxed) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        });
        match visited {
            Ok(()) => {}
            Err(formats::Error::Io(error)) => {
                lock(&archive).instead = Some(Box::new(unread(path, &error)))
            }
            Err(reason) => lock(&archive).add(path, Err(reason.into())),
        }
        self.leave(archive);
    }

    fn offer<'a>(&'a self, member: Member<'a>, offers: &SyncSender<Member<'a>>) {
        self.total.fetch_add(1, Relaxed);
        if !self.has_helpers.load(Relaxed) {
            self.read_member(member);
        } else if let Err(TrySendError::Full(member) | TrySendError::Disconnected(member)) =
            offers.try_send(member)
        {
            self.read_member(member);
        }
    }

    fn read_member(&self, Member { mut file, archive, _memory }: Member) {
        if !self.stopped.load(Relaxed) {
            let model = self.take(&file.path, file.bytes, &mut *file.side_files);
            lock(&archive).add(&file.path, model);
        }
        self.done.fetch_add(1, Relaxed);
        self.leave(archive);
    }

    /// The last thread to leave an archive hands it to the writer.
    fn leave(&self, archive: Arc<Mutex<FileRecord>>) {
        if let Some(record) = Arc::into_inner(archive) {
            let mut record = record.into_inner().unwrap_or_else(PoisonError::into_inner);
            self.send(record.instead.take().map_or(Outcome::File(record), |outcome| *outcome));
        }
    }

    fn take(
        &self,
        path: &Path,
        bytes: Vec<u8>,
        side_files: &mut dyn SideFiles,
    ) -> Result<ReadRecord, ReadError> {
        self.intake.take(path, bytes, side_files, &|shape| self.send(Outcome::Shape(shape)))
    }

    fn send(&self, outcome: Outcome) {
        // This fails only once the writer has stopped, and then the result is not wanted.
        let _ = self.outcomes.send(outcome);
    }
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

fn unread(path: &Path, error: &std::io::Error) -> Outcome {
    match error.kind() {
        ErrorKind::NotFound | ErrorKind::NotADirectory => Outcome::Vanished(path.into()),
        _ => Outcome::Unreadable(Skipped { path: path.into(), reason: cannot_read(error) }),
    }
}

/// Reads side files from a model's folder, and notes their stamps.
struct Stamping<'a> {
    model: &'a Path,
    stamped: &'a mut Vec<SideFile>,
}

impl Stamping<'_> {
    fn stamp(&mut self, path: Option<PathBuf>) {
        self.stamped.extend(path.map(|path| {
            let stamp = Stamp::at(&path).to_stored(SystemTime::now());
            SideFile { path: path.into(), stamp }
        }));
    }
}

impl SideFiles for Stamping<'_> {
    fn read(&mut self, name: &str) -> Result<Vec<u8>, formats::Error> {
        let mut folder = Folder::beside(self.model);
        self.stamp(folder.path_of(name));
        folder.read(name)
    }

    fn hash_texture(&mut self, name: &str) -> Option<[u8; 32]> {
        let mut folder = Folder::beside(self.model);
        self.stamp(folder.path_of_texture(name));
        folder.hash_texture(name)
    }
}
