//! Reads indexed shapes again, from their files or the library, for work that needs their triangles.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use akin3d_formats::{Format, memory_for_instances, memory_needed, split_archive_path};
use akin3d_mesh::Scene;
use akin3d_model::{
    Copies, Extractor, Observer, Progress, ReadError, Result, Subject, own_content, parse,
    read_added,
};
use akin3d_store::{ModelPath, Skipped, Store};
use rayon::prelude::*;

use crate::budget::Budget;
use crate::options::IndexOptions;
use crate::pool::{FileRecord, Job, Loaded, Outcome, read_files};
use crate::walk::Found;

/// How many stored meshes a thread reads between two reports of progress.
const MESHES_PER_THREAD: usize = 8;

/// Runs `work` on the scene of each shape, on the pool and within the default memory budget. `keep`
/// gets the results in batches, each with its place in `shapes`. Returns the shapes that could not be
/// read from any of their files.
pub fn with_scenes<T: Send>(
    shapes: &[&Copies],
    progress: (&'static str, Observer),
    work: impl Fn(&Copies, Scene) -> Result<T, ReadError> + Sync,
    keep: impl FnMut(Vec<(usize, T)>) -> Result<()>,
) -> Result<Vec<Skipped>> {
    with_scenes_on(rayon::current_num_threads(), shapes, progress, work, keep)
}

/// Like [`with_scenes`], on this many threads.
pub fn with_scenes_on<T: Send>(
    threads: usize,
    shapes: &[&Copies],
    (stage, observer): (&'static str, Observer),
    work: impl Fn(&Copies, Scene) -> Result<T, ReadError> + Sync,
    mut keep: impl FnMut(Vec<(usize, T)>) -> Result<()>,
) -> Result<Vec<Skipped>> {
    let limits = (IndexOptions::default().memory, threads);
    let mut skipped = with_added(threads, shapes, (stage, observer), &work, &mut keep)?;
    // Each shape that is still unread, with the first cause of that.
    let in_files = (0..shapes.len()).filter(|&it| shapes[it].stored_in.is_none());
    let mut unread: BTreeMap<usize, Option<String>> = in_files.map(|it| (it, None)).collect();
    for copy in 0.. {
        let tried = unread.keys().filter_map(|&it| Some((&shapes[it].models.get(copy)?.path, it)));
        let job = Reread::new(shapes, tried.collect(), &work);
        if job.places.is_empty() {
            break;
        }
        let mut causes = HashMap::<ModelPath, String>::new();
        let mut files = Vec::new();
        for path in job.files.keys() {
            match Found::at(path) {
                Ok(found) => files.push(found),
                Err(cause) => _ = causes.insert(path.as_path().into(), cause.to_string()),
            }
        }
        read_files(&files, &job, limits, (stage, observer), |outcomes| {
            let mut results = Vec::new();
            for outcome in outcomes {
                match outcome {
                    Outcome::Read(FileRecord { models, skipped, .. }) => {
                        results.extend(models.into_iter().filter_map(|(_, result)| result));
                        causes.extend(skipped.into_iter().map(|it| (it.path, it.reason)));
                    }
                    Outcome::Unreadable(it) => _ = causes.insert(it.path, it.reason),
                    Outcome::Vanished(_) => {}
                }
            }
            results.iter().for_each(|(place, _)| _ = unread.remove(place));
            if results.is_empty() { Ok(()) } else { keep(results) }
        })?;
        for (path, place) in &job.places {
            if let Some(cause) = unread.get_mut(place) {
                let known = causes.get(*path).or_else(|| causes.get(&file_of(path).into()));
                let known = known.map_or("it has changed since it was indexed", String::as_str);
                cause.get_or_insert_with(|| format!("{known}; run \"akin3d index\""));
            }
        }
    }
    let with_cause = |(place, cause): (usize, Option<String>)| Skipped {
        path: shapes[place].path().clone(),
        reason: cause.unwrap_or_default(),
    };
    skipped.extend(unread.into_iter().map(with_cause));
    Ok(skipped)
}

/// Like [`with_scenes_on`], for only those of `shapes` whose meshes a library stores.
fn with_added<T: Send>(
    threads: usize,
    shapes: &[&Copies],
    (stage, observer): (&'static str, Observer),
    work: impl Fn(&Copies, Scene) -> Result<T, ReadError> + Sync,
    mut keep: impl FnMut(Vec<(usize, T)>) -> Result<()>,
) -> Result<Vec<Skipped>> {
    let stored =
        shapes.iter().enumerate().filter_map(|(at, it)| Some((at, it.stored_in.as_ref()?)));
    let (stored, length) = (Vec::from_iter(stored), MESHES_PER_THREAD * threads);
    let run = |&(place, store): &(usize, &Store)| {
        let copies = shapes[place];
        Ok((place, work(copies, read_added(store, &copies.models[0])?.scene)))
    };
    let (mut skipped, mut progress) = (Vec::new(), Progress::counting(stage, observer));
    for (batch, done) in stored.chunks(length).zip((0..).step_by(length)) {
        progress(done, stored.len())?;
        let per_thread = if threads == 1 { length } else { 1 };
        let mut results = Vec::new();
        for outcome in
            batch.par_iter().with_min_len(per_thread).map(run).collect::<Result<Vec<_>>>()?
        {
            match outcome {
                (place, Ok(result)) => results.push((place, result)),
                (place, Err(cause)) => skipped.push(Skipped::new(shapes[place].path(), cause)),
            }
        }
        keep(results)?;
    }
    Ok(skipped)
}

/// Runs an extractor that is no descriptor on each shape that lacks its data, and returns those
/// that could not be read. It takes no lock, so a query need not wait for a scan.
pub fn backfill(
    store: &Store,
    extractor: &dyn Extractor,
    (stage, observer): (&'static str, Observer),
) -> Result<Vec<Skipped>> {
    let (name, version) = (extractor.name(), extractor.version());
    let lacking = store.read(|tx| Copies::of(tx, tx.shapes_lacking_extract(&name, version)?))?;
    log::info!("{} shapes lack \"{name}\"", lacking.len());
    let extract =
        |_: &Copies, scene: Scene| Ok(Subject::new(&scene, &[extractor]).extract()?.concat());
    with_scenes(&Vec::from_iter(&lacking), (stage, observer), extract, |batch| {
        store.write(|tx| {
            let put = |(place, data): &(usize, Vec<u8>)| {
                tx.put_extract(lacking[*place].shape.id, &name, version, data)
            };
            Ok(batch.iter().try_for_each(put)?)
        })
    })
}

fn file_of(model: &Path) -> PathBuf {
    split_archive_path(model).map_or_else(|| model.into(), |(archive, _)| archive)
}

struct Reread<'a, W> {
    shapes: &'a [&'a Copies],
    /// For each model to read, the place of its shape.
    places: BTreeMap<&'a ModelPath, usize>,
    /// The models in each file on disk, in order. Those of an archive share one pass over it.
    files: BTreeMap<PathBuf, Vec<ModelPath>>,
    work: W,
}

impl<'a, W> Reread<'a, W> {
    fn new(shapes: &'a [&'a Copies], places: BTreeMap<&'a ModelPath, usize>, work: W) -> Self {
        let mut files = BTreeMap::<_, Vec<_>>::new();
        places.keys().for_each(|&path| files.entry(file_of(path)).or_default().push(path.clone()));
        Self { shapes, places, files, work }
    }
}

impl<T: Send, W: Fn(&Copies, Scene) -> Result<T, ReadError> + Sync> Job for Reread<'_, W> {
    /// `None` if the model no longer has its shape.
    type Output = Option<(usize, T)>;

    fn run(
        &self,
        Loaded { path, bytes, side_files }: Loaded,
        budget: &Budget,
    ) -> Result<Self::Output, ReadError> {
        let (format, place) = (Format::of(path)?, self.places[&ModelPath::from(path)]);
        let _memory = budget.take(memory_needed(format, &bytes).saturating_sub(bytes.len() as u64));
        let (scene, content) = parse(path, &bytes, own_content(format, &bytes), side_files)?;
        drop(bytes);
        let _instances = budget.take_more(memory_for_instances(&scene));
        let copies = self.shapes[place];
        (content == copies.shape.content)
            .then(|| Ok((place, (self.work)(copies, scene)?)))
            .transpose()
    }

    fn members(&self, archive: &Path) -> Option<&[ModelPath]> {
        self.files.get(archive).map(Vec::as_slice)
    }
}
