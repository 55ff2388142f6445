//! Side files from the archive that holds the model.

use std::collections::{HashMap, HashSet};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::expansion::ExpansionBudget;
use super::source::{Input, Source};
use super::zip::Zip;
use super::{extract, members};
use crate::side_files::{is_image, resolve, unavailable};
use crate::{Error, SideFiles};

/// How much of a streamed archive is kept for side files. Past it, the stream is read again.
pub(super) const KEPT_BYTES: u64 = 128 << 20;

/// Whether the extension is one that side files usually have.
pub(super) fn is_usual(name: &str) -> bool {
    let extension = name.rsplit('.').next().unwrap_or_default();
    ["mtl", "bin", "stp", "step"].iter().any(|usual| extension.eq_ignore_ascii_case(usual))
}

/// The members of one archive, by name.
pub(super) struct Siblings {
    pub source: Source,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    zip: Option<Zip<Box<dyn Input>>>,
    kept: HashMap<String, Vec<u8>>,
    kept_bytes: u64,
    /// Known after one whole pass. It saves a pass for each file that is missing.
    all_names: Option<HashSet<String>>,
}

impl State {
    fn has_room(&self, size: u64) -> bool {
        self.kept_bytes.saturating_add(size) <= KEPT_BYTES
    }

    fn keep(&mut self, name: String, content: Result<Vec<u8>, Error>) {
        if let Ok(bytes) = content
            && self.has_room(bytes.len() as u64)
        {
            self.kept_bytes += bytes.len() as u64;
            self.kept.insert(name, bytes);
        }
    }
}

impl Siblings {
    pub fn new(source: Source) -> Self {
        Self { source, state: Mutex::default() }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn keep(&self, name: String, content: Result<Vec<u8>, Error>) {
        self.state().keep(name, content);
    }

    pub fn know_all(&self, names: HashSet<String>) {
        self.state().all_names = Some(names);
    }

    pub fn folder_of(self: Arc<Self>, model: &str) -> Folder {
        Folder { siblings: self, path: Path::new(model).parent().unwrap_or("".as_ref()).into() }
    }

    fn read(&self, name: &str) -> Result<Vec<u8>, Error> {
        let state = &mut *self.state();
        if !self.source.is_streamed() {
            return match &mut state.zip {
                Some(zip) => zip.read(name),
                unopened => unopened.insert(Zip::new(self.source.open()?)?).read(name),
            };
        }
        if let Some(bytes) = state.kept.get(name) {
            return Ok(bytes.clone());
        }
        if state.all_names.as_ref().is_some_and(|names| !names.contains(name)) {
            return Err(members::no_such_member());
        }
        self.read_again(state, name)
    }

    /// Also keeps the side files that follow `name`, which the next models will ask for.
    fn read_again(&self, state: &mut State, name: &str) -> Result<Vec<u8>, Error> {
        let mut found = None;
        let wanted =
            |other: &str| other == name || is_usual(other) || is_image(name) && is_image(other);
        let budget = ExpansionBudget::new(self.source.size);
        let names = extract::for_each(&self.source, &budget, &wanted, &mut |member| {
            if member.name == name {
                if !state.has_room(KEPT_BYTES / 2) {
                    (state.kept, state.kept_bytes) = Default::default();
                }
                found = Some(member.content.and_then(|read| read()));
            } else if state.has_room(member.size) && !state.kept.contains_key(&member.name) {
                state.keep(member.name, member.content.and_then(|read| read()));
            }
            ControlFlow::Continue(())
        });
        state.all_names = Some(names.unwrap_or_else(|_| state.kept.keys().cloned().collect()));
        let bytes = found.unwrap_or_else(|| Err(members::no_such_member()))?;
        state.keep(name.into(), Ok(bytes.clone()));
        Ok(bytes)
    }
}

/// The side files of the models in one folder of an archive.
pub(super) struct Folder {
    siblings: Arc<Siblings>,
    path: PathBuf,
}

impl SideFiles for Folder {
    fn read(&mut self, name: &str) -> Result<Vec<u8>, Error> {
        let member = resolve(&self.path, name)?.to_string_lossy().replace('\\', "/");
        self.siblings.read(&member).map_err(|cause| unavailable(name, cause))
    }
}
