//! The pool of threads that reads files within a memory budget. Each takes the next file; once none
//! is left, it helps the others with the members of their archives.

use std::cell::RefCell;
use std::io::ErrorKind;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender, TrySendError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::thread;
use std::time::{Duration, SystemTime};

use akin3d_formats::{
    self as formats, Folder, HOLDING_LEVELS, Kind, ModelFile, SideFiles, kind_of,
    visit_archive_within,
};
use akin3d_model::{Error, LivePool, Observer, Progress, ReadError, Result, STACK_BYTES, Stamp};
use akin3d_store::{ModelPath, SideFile, Skipped};

use crate::budget::{Budget, Share};
use crate::walk::{Found, cannot_read};

/// How often results are handed on and progress is reported.
const BATCH_TIME: Duration = Duration::from_millis(100);
/// How many results may wait before the workers wait too.
const MAX_WAITING: usize = 16_384;

/// What is done with each model's bytes.
pub(crate) trait Job: Sync {
    type Output: Send;

    /// The job takes what the parsed model needs from `budget`.
    fn run(&self, file: Loaded, budget: &Budget) -> Result<Self::Output, ReadError>;

    /// The members of an archive to read, if not all.
    fn members(&self, _archive: &Path) -> Option<&[ModelPath]> {
        None
    }
}

/// A model that is in memory, and not yet parsed.
pub(crate) struct Loaded<'a> {
    pub path: &'a Path,
    pub bytes: Vec<u8>,
    pub side_files: &'a mut dyn SideFiles,
}

/// What came of one file on disk.
pub(crate) enum Outcome<T> {
    Read(FileRecord<T>),
    /// The system refused the file, which says nothing of its models.
    Unreadable(Skipped),
    /// The file was deleted after it was listed.
    Vanished(ModelPath),
}

/// All that one file on disk holds.
pub(crate) struct FileRecord<T> {
    pub path: ModelPath,
    pub stamp: Vec<u8>,
    pub side_files: Vec<SideFile>,
    pub models: Vec<(ModelPath, T)>,
    pub skipped: Vec<Skipped>,
    /// Why an archive could not be read to its end, where that was the system's fault.
    failure: Option<std::io::Error>,
}

impl<T> FileRecord<T> {
    fn new(Found { path, stamp }: &Found) -> Self {
        let (path, stamp) = (path.clone(), stamp.to_stored(SystemTime::now()));
        let (side_files, models, skipped) = Default::default();
        Self { path, stamp, side_files, models, skipped, failure: None }
    }

    fn add(&mut self, path: &Path, model: Result<T, ReadError>) {
        match model {
            Ok(model) => self.models.push((path.into(), model)),
            Err(reason) => {
                // A side file that its archive lacks will not turn up while the archive is unchanged.
                if let ReadError::Format(cause) = &reason
                    && cause.is_transient()
                    && (*self.path == *path
                        || matches!(cause, formats::Error::Io(_) | formats::Error::TooLarge(_)))
                {
                    self.stamp.clear();
                }
                self.skipped.push(Skipped::new(path, reason));
            }
        }
    }
}

/// Runs `job` on the models in `files`, and hands the outcomes to `sink` on this thread. `sink` is
/// called ten times a second, with or without any.
pub(crate) fn read_files<J: Job>(
    files: &[Found],
    job: &J,
    (memory, threads): (u64, usize),
    (stage, observer): (&'static str, Observer),
    mut sink: impl FnMut(Vec<Outcome<J::Output>>) -> Result<()>,
) -> Result<()> {
    if files.is_empty() {
        return Ok(());
    }
    // A channel's room is all written at the start, which a search of a few files would feel.
    let (outcomes, finished) = mpsc::sync_channel(MAX_WAITING.min(files.len()));
    let pool = &Pool {
        files,
        job,
        for_bytes: Budget::new(memory / 2),
        for_scenes: Budget::new(memory / 2),
        for_archives: std::array::from_fn(|_| Budget::new(memory / 4)),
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
            let loops = LivePool::new(1)?;
            let work = move || {
                loops.run(|| pool.work(offers, offered));
                drop(working);
            };
            let thread = thread::Builder::new().stack_size(STACK_BYTES);
            thread.spawn_scoped(scope, work).map(drop).map_err(Error::Threads)
        });
        let written = started.and_then(|()| {
            loop {
                let ended = all_ended.recv_timeout(BATCH_TIME) != Err(RecvTimeoutError::Timeout);
                sink(finished.try_iter().take(MAX_WAITING).collect())?;
                let (done, total) = (pool.done.load(Relaxed), Some(pool.total.load(Relaxed)));
                Progress { stage, done, total }.report(observer)?;
                if ended {
                    return Ok(());
                }
            }
        });
        pool.stopped.store(true, Relaxed);
        drop(finished);
        written
    })
}

struct Pool<'a, J: Job> {
    files: &'a [Found],
    job: &'a J,
    /// Two budgets, so that no thread waits for more of one that it already holds a share of.
    for_bytes: Budget,
    for_scenes: Budget,
    /// For inner archives and kept side files, by level.
    for_archives: [Budget; HOLDING_LEVELS],
    outcomes: SyncSender<Outcome<J::Output>>,
    next_file: AtomicUsize,
    /// Members are offered only to threads that are done with files, which never wait for
    /// `for_bytes`. A waiting member therefore cannot block the thread that would free it.
    has_helpers: AtomicBool,
    stopped: AtomicBool,
    done: AtomicU64,
    total: AtomicU64,
}

/// A model that is out of its archive and waits for a thread.
struct Member<'a, T> {
    file: ModelFile,
    archive: Arc<Mutex<FileRecord<T>>>,
    /// Its own bytes, and those of the inner archives that it keeps in memory.
    _memory: (Share<'a>, Vec<Arc<Share<'a>>>),
}

type Offers<'a, T> = SyncSender<Member<'a, T>>;

impl<J: Job<Output = T>, T> Pool<'_, J> {
    fn work<'a>(&'a self, offers: Offers<'a, T>, offered: &Mutex<Receiver<Member<'a, T>>>) {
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

    fn read_file(&self, found @ Found { path, stamp }: &Found) -> Outcome<T> {
        let _memory = self.for_bytes.take(stamp.length);
        let mut record = FileRecord::new(found);
        let model = match formats::Format::of(path).and_then(|_| formats::read_bytes(path)) {
            Err(formats::Error::Io(error)) => return unread(path, &error),
            Err(refusal) => Err(refusal.into()),
            Ok(bytes) => {
                let side_files = &mut Stamping { model: path, stamped: &mut record.side_files };
                self.job.run(Loaded { path, bytes, side_files }, &self.for_scenes)
            }
        };
        record.add(path, model);
        Outcome::Read(record)
    }

    fn read_archive<'a>(&'a self, found: &Found, offers: &Offers<'a, T>) {
        let archive = Arc::new(Mutex::new(FileRecord::new(found)));
        let wanted = self.job.members(&found.path);
        let mut left = wanted.map_or(usize::MAX, <[_]>::len);
        let (held, mut is_empty) = (RefCell::new(Vec::new()), true);
        let reserve = |level: usize, bytes| {
            let share = Arc::new(self.for_archives[level].take(bytes));
            held.borrow_mut().retain(|it: &Weak<_>| it.strong_count() > 0);
            held.borrow_mut().push(Arc::downgrade(&share));
            share
        };
        let visited = visit_archive_within(&found.path, &reserve, &mut |entry| {
            is_empty = false;
            let path = ModelPath::from(&*entry.path);
            if wanted.is_none_or(|wanted| wanted.binary_search(&path).is_ok()) {
                let around = held.borrow().iter().filter_map(Weak::upgrade).collect();
                let _memory = (self.for_bytes.take(entry.size), around);
                match entry.load() {
                    Ok(file) => {
                        self.offer(Member { file, archive: archive.clone(), _memory }, offers)
                    }
                    Err(reason) => lock(&archive).add(&path, Err(reason.into())),
                }
                left -= 1;
            }
            let is_done = left == 0 || self.stopped.load(Relaxed);
            if is_done { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        match visited {
            Ok(()) if is_empty => {
                lock(&archive).add(&found.path, Err(formats::Error::NoModel.into()))
            }
            Ok(()) => {}
            Err(formats::Error::Io(error)) => lock(&archive).failure = Some(error),
            Err(reason) => lock(&archive).add(&found.path, Err(reason.into())),
        }
        self.leave(archive);
    }

    fn offer<'a>(&'a self, member: Member<'a, T>, offers: &Offers<'a, T>) {
        self.total.fetch_add(1, Relaxed);
        if !self.has_helpers.load(Relaxed) {
            self.read_member(member);
        } else if let Err(TrySendError::Full(member) | TrySendError::Disconnected(member)) =
            offers.try_send(member)
        {
            self.read_member(member);
        }
    }

    fn read_member(&self, Member { mut file, archive, _memory }: Member<T>) {
        if !self.stopped.load(Relaxed) {
            let (path, bytes, side_files) = (&*file.path, file.bytes, &mut *file.side_files);
            let model = self.job.run(Loaded { path, bytes, side_files }, &self.for_scenes);
            lock(&archive).add(path, model);
        }
        self.done.fetch_add(1, Relaxed);
        self.leave(archive);
    }

    /// The last thread to leave an archive hands it on.
    fn leave(&self, archive: Arc<Mutex<FileRecord<T>>>) {
        if let Some(record) = Arc::into_inner(archive) {
            let record = record.into_inner().unwrap_or_else(PoisonError::into_inner);
            self.send(match &record.failure {
                Some(error) => unread(&record.path, error),
                None => Outcome::Read(record),
            });
        }
    }

    fn send(&self, outcome: Outcome<T>) {
        // This fails only once the sink has failed, and then the result is not wanted.
        let _ = self.outcomes.send(outcome);
    }
}

pub(crate) fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

fn unread<T>(path: &Path, error: &std::io::Error) -> Outcome<T> {
    match error.kind() {
        ErrorKind::NotFound | ErrorKind::NotADirectory => Outcome::Vanished(path.into()),
        _ => Outcome::Unreadable(Skipped::new(path, cannot_read(error))),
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
