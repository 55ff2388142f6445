//! Reads indexed shapes from their files again, for work that needs their triangles.

use std::collections::{BTreeMap, HashMap};
use std::ops::ControlFlow;

use akin3d_formats::{ModelFile, split_archive_path, visit_archive};
use akin3d_mesh::Scene;
use akin3d_store::{Shape, Transaction};
use rayon::prelude::*;

use crate::{Model, ModelPath, Observer, Progress, ReadError, ReadModel, Result, ShapeId, Skipped};

/// A batch is small enough to hold in memory, and to keep progress moving.
const BATCH_TRIANGLES: u64 = 1_000_000;
const BATCH_ITEMS: usize = 512;

/// A shape with the files that hold it, in the order of their paths.
#[derive(Clone)]
pub(crate) struct Copies {
    pub shape: Shape,
    pub models: Vec<Model>,
}

impl Copies {
    /// Every shape that has a file, in the order of their first paths.
    pub fn all(records: &Transaction) -> Result<Vec<Self>> {
        let shapes = records.shapes()?.into_iter().map(|shape| (shape.id, shape));
        let mut unseen: HashMap<ShapeId, Shape> = shapes.collect();
        let (mut all, mut places) = (Vec::<Self>::new(), HashMap::new());
        for model in records.models()?.into_iter().filter(|model| model.file.is_some()) {
            if let Some(shape) = unseen.remove(&model.shape) {
                places.insert(shape.id, all.len());
                all.push(Self { shape, models: vec![model] });
            } else if let Some(&place) = places.get(&model.shape) {
                all[place].models.push(model);
            }
        }
        Ok(all)
    }

    /// Those of `shapes` that have a file, in the order of their first paths.
    pub fn of(records: &Transaction, shapes: Vec<ShapeId>) -> Result<Vec<Self>> {
        let mut all = Vec::new();
        for id in shapes {
            let mut models = records.models_of_shape(id)?;
            models.retain(|model| model.file.is_some());
            let shape = records.shape(id)?.filter(|_| !models.is_empty());
            all.extend(shape.map(|shape| Self { shape, models }));
        }
        all.sort_by(|a, b| a.path().cmp(b.path()));
        Ok(all)
    }

    pub fn path(&self) -> &ModelPath {
        &self.models[0].path
    }

    /// The scene, from the first copy that still holds it. `loaded` is the first copy's file.
    fn scene(&self, mut loaded: Option<ModelFile>) -> Result<Scene, Skipped> {
        let mut reason = String::new();
        for model in &self.models {
            let file = loaded.take().map_or_else(|| ModelFile::load(&model.path), Ok);
            let cause = match file.map_err(ReadError::from).and_then(ReadModel::of) {
                Ok(read) if read.content == self.shape.content => return Ok(read.scene),
                Ok(_) => "it has changed since it was indexed".into(),
                Err(cause) => cause.to_string(),
            };
            if reason.is_empty() {
                reason = format!("{cause}; run \"akin3d index\"");
            }
        }
        Err(Skipped { path: self.path().clone(), reason })
    }
}

/// Runs `work` on the scene of each shape, in parallel.
pub(crate) fn with_scenes<T: Send>(
    shapes: &[&Copies],
    work: impl Fn(&Copies, Scene) -> T + Sync,
) -> Vec<Result<T, Skipped>> {
    // Reaching one member can take a pass over its whole archive, so members share a pass.
    let mut archives = BTreeMap::<_, HashMap<_, _>>::new();
    for (place, copies) in shapes.iter().enumerate() {
        if let Some((archive, _)) = split_archive_path(copies.path()) {
            archives.entry(archive).or_default().insert(copies.path().to_path_buf(), place);
        }
    }
    let unpacked = archives.into_par_iter().flat_map_iter(|(archive, mut wanted)| {
        let mut files = Vec::new();
        // A member that this misses is tried again by itself, which names the cause.
        let _ = visit_archive(&archive, &mut |entry| {
            if let Some(place) = wanted.remove(&entry.path) {
                files.push((place, entry.load().ok()));
            }
            if wanted.is_empty() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        files
    });
    let mut files: Vec<Option<ModelFile>> = shapes.iter().map(|_| None).collect();
    for (place, file) in unpacked.collect::<Vec<_>>() {
        files[place] = file;
    }
    let jobs = files.into_par_iter().zip(shapes).with_max_len(1);
    jobs.map(|(file, copies)| copies.scene(file).map(|scene| work(copies, scene))).collect()
}

/// Cuts `items` into batches, of at least one item a thread.
pub(crate) fn batches<T>(mut items: &[T], triangles: impl Fn(&T) -> u64) -> Vec<&[T]> {
    let mut batches = Vec::new();
    while !items.is_empty() {
        let mut total = 0;
        let fitting = items.iter().take(BATCH_ITEMS).enumerate().take_while(|&(count, item)| {
            total += triangles(item);
            let feeds_a_thread =
                count < rayon::current_num_threads() && total < 20 * BATCH_TRIANGLES;
            count == 0 || total <= BATCH_TRIANGLES || feeds_a_thread
        });
        let batch;
        (batch, items) = items.split_at(fitting.count());
        batches.push(batch);
    }
    batches
}

/// Runs `work` on every shape's scene with progress, and hands each batch of results to `keep`.
/// Returns the shapes that could not be read.
pub(crate) fn read_all<T: Send>(
    shapes: &[&Copies],
    (stage, observer): (&'static str, Observer),
    work: impl Fn(&Copies, Scene) -> T + Sync,
    mut keep: impl FnMut(Vec<(&Copies, T)>) -> Result<()>,
) -> Result<Vec<Skipped>> {
    let (mut skipped, mut done) = (Vec::new(), 0);
    for batch in batches(shapes, |copies| copies.shape.measures.triangles) {
        Progress { stage, done, total: Some(shapes.len() as u64) }.report(observer)?;
        let mut results = Vec::new();
        for (&copies, result) in batch.iter().zip(with_scenes(batch, &work)) {
            match result {
                Ok(result) => results.push((copies, result)),
                Err(unread) => skipped.push(unread),
            }
        }
        keep(results)?;
        done += batch.len() as u64;
    }
    Ok(skipped)
}
