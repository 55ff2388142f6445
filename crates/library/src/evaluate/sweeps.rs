//! The paper's experiments on k, on the number of descriptors, and on their sizes.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use akin3d_describe::{Descriptor, parse_set};
use akin3d_eval::{Benchmark, Contender, Outcome, Point, Study};
use akin3d_model::{Error, Observer, Progress, Result, describe, read_member};
use akin3d_rank::{Impurity, Method};
use akin3d_search::{Choice, RankOptions};
use akin3d_store::{Model, Store};
use akin3d_vector::Column;
use rayon::prelude::*;

use crate::evaluate::options::{Entry, EvalOptions, Sweep};
use crate::evaluate::subjects::Subjects;

const KS: RangeInclusive<usize> = 2..=10;
const SIZES: [usize; 11] = [6, 12, 24, 48, 64, 96, 128, 192, 256, 384, 512];
/// How many models are described between two reports of progress.
const BATCH: usize = 64;

/// The sweeps that the library's own columns serve.
#[derive(Default)]
pub(super) struct Entries {
    by_k: Vec<Entry>,
    by_descriptor_count: Vec<Entry>,
}

/// A report makes those of the sweeps that it can.
pub(super) fn entries(
    options: &EvalOptions,
    choice: &Choice,
    methods: &[Entry],
) -> Result<Entries> {
    let (entropy, reported) = (Impurity::Entropy, options.report.is_some());
    let learning = [Method::Selection(entropy), Method::Combination(entropy)].map(Some);
    let mut entries = Entries::default();
    if options.sweeps.contains(&Sweep::K) && !options.trains() {
        let advice = "k matters only with training labels; add --protocol half-split or --train";
        return Err(Error::BadOption(advice.into()));
    }
    if options.sweeps.contains(&Sweep::K) || reported && options.trains() {
        let mut swept: Vec<_> = methods.iter().map(|entry| entry.method.clone()).collect();
        swept.retain(|it| matches!(it, Some(Method::Selection(_) | Method::Combination(_))));
        let columns = choice.columns_for(&Method::EqualWeights)?;
        let swept = if swept.is_empty() { learning.to_vec() } else { swept };
        entries.by_k =
            swept.into_iter().map(|method| Entry { method, columns: columns.clone() }).collect();
    }
    if options.sweeps.contains(&Sweep::Descriptors)
        || reported && choice.whole_set("paper15").is_some()
    {
        let learning = learning.into_iter().filter(|_| options.trains());
        for method in learning.chain([Some(Method::EqualWeights), None]) {
            for set in ["paper", "paper15"] {
                let columns = parse_set(set)?.iter().map(Descriptor::to_string).collect();
                entries.by_descriptor_count.push(Entry { method: method.clone(), columns });
            }
        }
    }
    Ok(entries)
}

impl Entries {
    pub fn all(&self) -> impl Iterator<Item = &Entry> {
        self.by_k.iter().chain(&self.by_descriptor_count)
    }

    pub fn study(&self, ranking: &RankOptions, columns: &[Column]) -> Study<Contender<'static>> {
        let point = |entry: &Entry, value, k| Point {
            method: entry.name(),
            value,
            of: entry.contender(&RankOptions { k, ..ranking.clone() }, columns),
        };
        let counted = |entry: &Entry| point(entry, entry.columns.len(), ranking.k);
        Study {
            by_k: self.by_k.iter().flat_map(|entry| KS.map(move |k| point(entry, k, k))).collect(),
            by_descriptor_count: self.by_descriptor_count.iter().map(counted).collect(),
            ..Study::default()
        }
    }
}

/// Each descriptor that the methods use and whose size can vary, at each size and at its own.
pub(super) fn by_size(
    store: &Store,
    options: &EvalOptions,
    methods: &[Entry],
    subjects: &Subjects,
    observer: Observer,
) -> Result<Vec<Point<Outcome>>> {
    let collection = &subjects.collection;
    let used = |name: &String| methods.iter().any(|entry| entry.columns.contains(name));
    let swept = collection.descriptors.iter().flatten().filter(|it| used(&it.to_string()));
    let sizes = |it: &Descriptor| -> BTreeSet<Descriptor> {
        SIZES.into_iter().chain([it.size()]).filter_map(|size| it.with_size(size)).collect()
    };
    let sets: Vec<_> = swept.map(sizes).filter(|set| set.len() > 1).collect();
    if sets.is_empty() {
        let advice =
            "none of these descriptors has a size to sweep; index with --descriptors paper";
        return Err(Error::BadOption(advice.into()));
    }
    let mut models = vec![None; collection.rows()];
    for (model, item) in subjects.models.iter().zip(&subjects.items) {
        models[item.row as usize] = Some(model);
    }
    let models: Vec<_> = models.into_iter().flatten().collect();
    let (mut points, total) = (Vec::new(), Some((sets.len() * models.len()) as u64));
    let mut done = 0;
    // One descriptor at a time, so that memory holds the sizes of one only.
    for set in sets.into_iter().map(Vec::from_iter) {
        let column = |it: &Descriptor| {
            Column::new(
                it.to_string(),
                options.ranking.norm.map_or(it.space(), |p| it.space().with_norm(p)),
            )
        };
        let mut columns: Vec<Column> = set.iter().map(column).collect();
        for batch in models.chunks(BATCH) {
            Progress { stage: "Sweeping sizes", done, total }.report(observer)?;
            let vectors_of = |&model: &&Model| {
                describe(&model.path, &read_member(store, model)?.scene.into_mesh(), &set)
            };
            for vectors in batch.par_iter().map(vectors_of).collect::<Result<Vec<_>>>()? {
                columns.iter_mut().zip(vectors).for_each(|(column, vector)| column.push(&vector));
            }
            done += batch.len() as u64;
        }
        // The oracle of one column is that column.
        let point = |(column, it): (usize, &Descriptor)| Point {
            method: it.name().into(),
            value: it.size(),
            of: Contender::Oracle(vec![column]),
        };
        let study =
            Study { by_size: set.iter().enumerate().map(point).collect(), ..Study::default() };
        let benchmark = Benchmark {
            collection: akin3d_rank::Collection::new(&columns),
            items: &subjects.items,
        };
        points.extend(options.run(&study, &benchmark, &subjects.protocol, observer)?.by_size);
    }
    Ok(points)
}
