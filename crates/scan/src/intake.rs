//! From one model's bytes to its shape, doing nothing that the library has already done.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use akin3d_formats::{Format, memory_needed};
use akin3d_mesh::Scene;
use akin3d_model::{Extractor, ReadError, Result, Subject, own_content, parse};
use akin3d_store::{Content, Measures, Store};

use crate::budget::Budget;
use crate::pool::{Job, Loaded, lock};

/// A model that was read.
pub(crate) struct Identified {
    pub format: Format,
    pub bytes: u64,
    pub content: Content,
}

/// A shape, with the data that the library lacks for it.
pub(crate) struct Extraction<'a> {
    pub content: Content,
    pub measures: Measures,
    pub data: Vec<(&'a dyn Extractor, Vec<u8>)>,
}

pub(crate) struct Intake<'a> {
    store: &'a Store,
    extractors: Vec<&'a dyn Extractor>,
    /// Whether each content met so far has all its data, committed or on its way. A thread holds a
    /// content's lock while it works on it, so that copies wait and are not extracted too.
    complete: Mutex<HashMap<Content, Arc<Mutex<bool>>>>,
    finished: Mutex<Vec<Extraction<'a>>>,
}

impl<'a> Intake<'a> {
    pub fn new(store: &'a Store, extractors: Vec<&'a dyn Extractor>) -> Self {
        Self { store, extractors, complete: Mutex::default(), finished: Mutex::default() }
    }

    /// The extractions since the last call. Each is here before any file that holds it is reported,
    /// so the work on a long archive is kept as it goes.
    pub fn take_finished(&self) -> Vec<Extraction<'a>> {
        std::mem::take(&mut lock(&self.finished))
    }

    /// Calls `work` with what `content` lacks, if anything. `work` returns whether it made that up.
    fn unless_complete(
        &self,
        content: Content,
        work: impl FnOnce(Vec<&'a dyn Extractor>) -> Result<bool, ReadError>,
    ) -> Result<(), ReadError> {
        let entry = Arc::clone(lock(&self.complete).entry(content).or_default());
        let mut complete = lock(&entry);
        if !*complete {
            // If the store fails, everything is extracted and the writer reports the fault.
            let held = self.store.read(|tx| tx.extractors_of(content)).unwrap_or_default();
            let mut lacking = self.extractors.clone();
            lacking.retain(|it| !held.contains(&(it.name(), it.version())));
            *complete = lacking.is_empty() || work(lacking)?;
        }
        Ok(())
    }

    fn extract(
        &self,
        scene: &Scene,
        content: Content,
        lacking: Vec<&'a dyn Extractor>,
    ) -> Result<(), ReadError> {
        let subject = Subject::new(scene, &lacking);
        let data = lacking.iter().copied().zip(subject.extract()?).collect();
        let extraction = Extraction { content, measures: subject.measures()?, data };
        lock(&self.finished).push(extraction);
        Ok(())
    }
}

impl Job for Intake<'_> {
    type Output = Identified;

    fn run(
        &self,
        Loaded { path, bytes, side_files }: Loaded,
        budget: &Budget,
    ) -> Result<Identified, ReadError> {
        let format = Format::of(path)?;
        let (own, length) = (own_content(format, &bytes), bytes.len() as u64);
        let mut content = own;
        self.unless_complete(own, |lacking| {
            log::trace!("reading {}", path.display());
            let _memory = budget.take(memory_needed(format, &bytes).saturating_sub(length));
            let scene;
            (scene, content) = parse(path, &bytes, own, side_files)?;
            drop(bytes);
            let extract = |lacking| self.extract(&scene, content, lacking).map(|()| true);
            if content == own {
                extract(lacking)
            } else {
                self.unless_complete(content, extract).map(|()| false)
            }
        })?;
        Ok(Identified { format, bytes: length, content })
    }
}
