//! A machine's own snapshot of a library on a server, so that it fetches all vectors at most once.
//!
//! A mirror serves for as long as the server's journal reaches back to it. It is only a cache:
//! without one, or with one that cannot be written, searches fetch what they need.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::{fs, io};

use akin3d_model::Result;
use akin3d_rank::Graph;
use akin3d_store::{Store, StoredColumn, Transaction};
use akin3d_vector::Column;
use serde::{Deserialize, Serialize};

use crate::snapshot::{Receipt, Snapshot};
use crate::state::{JournalStart, journal_start};

/// A larger library is not mirrored. The default descriptors of a million shapes fit.
const MAX_BYTES: usize = 4_000_000_000;
/// The mirrors of this many libraries are kept.
const MAX_MIRRORS: usize = 4;
const RECORD: &str = "mirror.json";

/// The state of the library that a mirror was made of.
#[derive(Serialize, Deserialize)]
pub(crate) struct State {
    start: JournalStart,
    /// The journal does not list new embeddings.
    embedded: u64,
    /// The shapes in the journal, in order. It loses some only if a backup is restored.
    changed: Vec<i64>,
}

impl State {
    /// `None` while the journal has no known start.
    pub fn of(tx: &Transaction) -> Result<Option<Self>> {
        let Some(start) = journal_start(tx)? else { return Ok(None) };
        let changed = tx.shapes_changed_after(start.generation)?.iter().map(|it| it.0).collect();
        Ok(Some(Self { start, embedded: tx.count_unlinked_embeddings()?, changed }))
    }

    fn leads_to(&self, now: &Self) -> bool {
        (self.start, self.embedded) == (now.start, now.embedded)
            && self.changed.iter().all(|shape| now.changed.binary_search(shape).is_ok())
    }
}

pub(crate) struct Mirror {
    folder: PathBuf,
}

impl Mirror {
    pub fn of(store: &Store) -> Self {
        let name = format!("{:08x}", crc32fast::hash(store.location().as_bytes()));
        Self { folder: store.derived_folder().unwrap_or_default().join("mirrors").join(name) }
    }

    /// The snapshot, if there is a sound one that the journal can bring up to date.
    pub fn open(&self, tx: &Transaction) -> Result<Option<Snapshot>> {
        let record = fs::read(self.folder.join(RECORD)).unwrap_or_default();
        let Ok((state, receipt)) = serde_json::from_slice::<(State, Receipt)>(&record) else {
            return Ok(None);
        };
        let is_valid = State::of(tx)?.is_some_and(|now| state.leads_to(&now));
        let snapshot = is_valid.then(|| Snapshot::open(&self.folder, &receipt).ok()).flatten();
        Ok(snapshot.filter(|it| !it.is_touched))
    }

    /// Keeps the rows of a library in `state`, which must be all of its shapes.
    pub fn keep(&self, state: &State, graph: &Graph, columns: &[Column], stored: &[StoredColumn]) {
        let write = || {
            // The server's vectors are behind a password, so other users must not read these.
            let mut private = fs::DirBuilder::new();
            #[cfg(unix)]
            std::os::unix::fs::DirBuilderExt::mode(&mut private, 0o700);
            private.recursive(true).create(&self.folder)?;
            let generation = state.start.generation;
            let receipt = Snapshot::write(&self.folder, generation, graph, columns, stored)?;
            fs::write(self.folder.join(RECORD), serde_json::to_vec(&(state, &receipt))?)?;
            Snapshot::remove_others(&self.folder, Some(&receipt));
            self.folder.parent().map_or(Ok(()), remove_oldest)
        };
        if columns.iter().map(|it| it.bytes.len()).sum::<usize>() <= MAX_BYTES {
            match write() {
                Ok(()) => log::info!("wrote a mirror of {} shapes", graph.nodes.len()),
                Err(cause) => log::info!("no mirror in {}: {cause}", self.folder.display()),
            }
        }
    }
}

fn remove_oldest(mirrors: &Path) -> io::Result<()> {
    let mut all = fs::read_dir(mirrors)?.collect::<io::Result<Vec<_>>>()?;
    all.sort_by_cached_key(|it| Reverse(it.metadata().and_then(|it| it.modified()).ok()));
    all.iter().skip(MAX_MIRRORS).try_for_each(|it| fs::remove_dir_all(it.path()))
}
