//! Waiting for files to change.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use akin3d_model::{Observer, Progress, Result, identity};
use notify::{
    Config, ErrorKind, Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _,
};

use crate::places::Places;

/// How long files must rest before a scan, so that a copy or a move is seen whole.
const QUIET: Duration = Duration::from_millis(500);
/// The longest that files which never rest put a scan off.
const MAX_DELAY: Duration = Duration::from_secs(10);
/// Network drives tell nobody of changes that other machines make.
const FULL_SCAN_INTERVAL: Duration = Duration::from_secs(15 * 60);
/// The least time between full scans where the system cannot watch every folder.
const POLL_INTERVAL: Duration = Duration::from_secs(10);
/// Polling rests this many times as long as its last scan took.
const POLL_REST: u32 = 10;

/// Linux watches one folder at a time. Doing that from the walk passes over what is excluded or
/// unreadable, and leaves no moment between listing a folder and watching it.
const WATCHES_EACH_FOLDER: bool = cfg!(target_os = "linux");

/// Tells where files have changed.
pub struct Watcher<'a> {
    places: &'a Places,
    /// The identity of each place, which changes without an event when a drive comes or goes.
    identities: Vec<Option<(u64, u64)>>,
    /// The start of the names of the library's own files, which may lie in a watched folder.
    library: String,
    /// `None` once the system has refused to watch, and changes are found by polling.
    system: Option<RecommendedWatcher>,
    events: Receiver<PathOrAll>,
    last_full_scan: Instant,
    /// The time between full scans while polling, which follows from how long the last one took.
    poll_interval: Option<Duration>,
    /// What has changed since the last scan, with the first time and the last.
    changed: Places,
    change_times: Option<(Instant, Instant)>,
}

/// Where something changed; `None` if events were lost.
type PathOrAll = Option<PathBuf>;

impl<'a> Watcher<'a> {
    /// Starts to watch `places`, but for the files of the `library` at this location.
    pub fn new(places: &'a Places, library: String) -> Self {
        let (sender, events) = mpsc::channel();
        let listen = move |event: notify::Result<Event>| {
            let paths = match event {
                Ok(event) if !event.need_rescan() => event.paths.into_iter().map(Some).collect(),
                _ => vec![None],
            };
            // This fails only when the watch has ended.
            let _ = paths.into_iter().try_for_each(|path| sender.send(path));
        };
        // A file that is written through a mapping announces only its closing.
        let kinds = EventKindMask::CORE | EventKindMask::ACCESS_CLOSE;
        let system = RecommendedWatcher::new(listen, Config::default().with_event_kinds(kinds));
        let system = system.inspect_err(warn_of_polling).ok();
        let identities = places.iter().map(|_| None).collect();
        let last_full_scan = Instant::now();
        let mut watcher = Self {
            places,
            identities,
            library,
            system,
            events,
            last_full_scan,
            poll_interval: None,
            changed: Places::default(),
            change_times: None,
        };
        watcher.watch_replaced_places();
        watcher
    }

    /// A scan calls this for each folder, just before it lists it.
    pub fn entering(&mut self, folder: &Path) {
        if WATCHES_EACH_FOLDER {
            self.add(folder, RecursiveMode::NonRecursive);
        }
    }

    fn add(&mut self, folder: &Path, mode: RecursiveMode) {
        // The walk reports a folder that is unreadable or gone.
        if let Some(Err(cause)) = self.system.as_mut().map(|system| system.watch(folder, mode))
            && matches!(cause.kind, ErrorKind::MaxFilesWatch)
        {
            warn_of_polling(&cause);
            // The limit is the user's, so this gives the watches back to their other programs.
            self.system = None;
        }
    }

    /// Starts to watch the places that are not what they were, and returns them.
    fn watch_replaced_places(&mut self) -> Vec<PathBuf> {
        let mut replaced = Vec::new();
        for (at, place) in self.places.iter().enumerate() {
            let now = place.metadata().ok().as_ref().map(identity);
            if std::mem::replace(&mut self.identities[at], now) == now {
                continue;
            }
            match place.parent() {
                Some(parent) if place.is_file() => self.add(parent, RecursiveMode::NonRecursive),
                _ if WATCHES_EACH_FOLDER => {}
                _ => self.add(&place, RecursiveMode::Recursive),
            }
            replaced.push(place.to_path_buf());
        }
        replaced
    }

    /// Waits until files have changed and come to rest, and returns where, or `None` after `timeout`.
    pub fn wait_for_changes(
        &mut self,
        timeout: Duration,
        observer: Observer,
    ) -> Result<Option<Places>> {
        let start = Instant::now();
        while !self.has_changes() {
            if start.elapsed() > timeout {
                return Ok(None);
            }
            Progress { stage: "Watching", done: 0, total: None }.report(observer)?;
            std::thread::sleep(QUIET / 4);
        }
        (self.change_times, self.poll_interval) = (None, None);
        Ok(Some(std::mem::take(&mut self.changed)))
    }

    /// Whether [`Watcher::wait_for_changes`] has something to return. It does not wait.
    pub fn has_changes(&mut self) -> bool {
        let mut paths = self.watch_replaced_places();
        let elapsed = self.last_full_scan.elapsed();
        let rest = (POLL_REST * elapsed).clamp(POLL_INTERVAL, FULL_SCAN_INTERVAL);
        let poll_interval = *self.poll_interval.get_or_insert(elapsed + rest);
        let mut all =
            elapsed > if self.system.is_some() { FULL_SCAN_INTERVAL } else { poll_interval };
        for event in self.events.try_iter() {
            all |= event.is_none();
            paths.extend(event.filter(|path| self.concerns(path)));
        }
        if all {
            self.last_full_scan = Instant::now();
            paths.extend(self.places.iter().map(|place| place.to_path_buf()));
        }
        if !paths.is_empty() {
            let now = Instant::now();
            self.change_times = Some((self.change_times.map_or(now, |(first, _)| first), now));
            paths.into_iter().for_each(|path| self.changed.insert(path));
        }
        self.change_times
            .is_some_and(|(first, last)| last.elapsed() > QUIET || first.elapsed() > MAX_DELAY)
    }

    fn concerns(&self, path: &Path) -> bool {
        let suffix = path.as_os_str().as_encoded_bytes().strip_prefix(self.library.as_bytes());
        self.places.cover(path) && !matches!(suffix, Some([] | [b'-', ..]))
    }
}

fn warn_of_polling(cause: &notify::Error) {
    log::warn!("the folders cannot be watched ({cause}), so they are scanned on a timer");
}
