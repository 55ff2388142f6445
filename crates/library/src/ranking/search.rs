//! Finding the models that are most like an example.

use akin3d_rank::{Blend, Hit, Method, Query, Ranker, similarity};
use akin3d_store::{Scope, Shape};
use serde::Serialize;

use super::prepare::{Among, Prepared};
use super::{Filter, RankOptions, Target};
use crate::{Library, ModelId, ModelPath, Result};

/// As many rows as the default ranking finds with no more effort than ten.
const TRIED_FIRST: usize = 500;

/// How to search.
#[derive(Clone, Debug)]
pub struct SearchOptions {
    /// How many models are wanted.
    pub count: usize,
    /// How to rank them.
    pub method: Method,
    /// The method's settings.
    pub ranking: RankOptions,
    /// Which models may be results.
    pub filter: Filter,
    /// Ranks by size as well as by shape.
    pub same_size: bool,
    /// How many of the nearest models by each descriptor alone are wanted too.
    pub nearest_by_descriptor: usize,
}

impl Default for SearchOptions {
    fn default() -> Self {
        Self {
            count: 10,
            method: Method::Default,
            ranking: RankOptions::default(),
            filter: Filter::default(),
            same_size: false,
            nearest_by_descriptor: 0,
        }
    }
}

/// What a search found, and why.
#[derive(Debug, Serialize)]
pub struct SearchResults {
    /// Nearest first; those at one distance in the order of their paths.
    pub results: Vec<Found>,
    /// The part that each descriptor played, for the first example.
    #[serde(serialize_with = "akin3d_eval::as_map")]
    pub descriptors: Vec<(String, DescriptorUse)>,
    /// How many shapes could not be found because they lack one of those descriptors.
    pub left_out: usize,
}

/// A model that was found.
#[derive(Clone, Debug, Serialize)]
pub struct Found {
    /// Its key.
    pub id: ModelId,
    /// Where it is.
    pub path: ModelPath,
    /// What the method ranks by.
    pub distance: f32,
    /// From 0 to 1, by this model and the example alone; the best of several examples.
    pub similarity: f32,
    /// Its label.
    pub class: Option<String>,
    /// The name of its format; empty for an imported row.
    pub format: String,
    /// The sides of its box in millimetres; absent for an imported row.
    pub extents: Option<[f64; 3]>,
    /// In a search of parts, the one that ranked better than the whole.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub part: Option<super::FoundPart>,
}

/// The part that one descriptor played in a search.
#[derive(Debug, Serialize)]
pub struct DescriptorUse {
    /// What its distances were multiplied by; 0 where selection chose another.
    pub weight: f32,
    /// How mixed the classes of the nearest labelled models are by this descriptor.
    pub impurity: f32,
    /// The nearest models by this descriptor alone, if they were asked for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub nearest: Vec<Found>,
}

impl Library {
    /// The models most like all of `like` and least like `unlike`. No example is a result itself,
    /// though its copies are.
    pub fn search(
        &self,
        like: &[Target],
        unlike: &[Target],
        options: &SearchOptions,
    ) -> Result<SearchResults> {
        self.prepare((like, unlike), options, Among::Nearest, |search| search.run(options))
    }
}

impl Prepared<'_> {
    pub fn run(&self, options: &SearchOptions) -> Result<SearchResults> {
        let filter = self.filter;
        if self.passing.is_none() && *filter != Filter::default() && self.may_try_nearest(options) {
            let nearest = self.run_among(None, TRIED_FIRST, options)?;
            if nearest.results.len() == options.count {
                return Ok(nearest);
            }
        }
        let passing = match &self.passing {
            Some(shapes) => Some(shapes.clone()),
            None => filter.passing_shapes(&self.names, self.records, Scope::All)?,
        };
        let marks = passing.map(|shapes| self.collection.marks(&shapes));
        self.run_among(marks.as_deref(), options.count, options)
    }

    /// Whether the nearest rows are worth testing one by one before a pass over all. A filter
    /// changes no distance of a plain search, so if enough of them pass they are the answer.
    fn may_try_nearest(&self, options: &SearchOptions) -> bool {
        let is_plain =
            self.examples.len() == 1 && !options.same_size && options.nearest_by_descriptor == 0;
        is_plain && options.count < TRIED_FIRST && self.collection.rows() > 10 * TRIED_FIRST
    }

    fn run_among(
        &self,
        rows: Option<&[bool]>,
        wanted: usize,
        options: &SearchOptions,
    ) -> Result<SearchResults> {
        let size_ratios = options.same_size.then(|| self.size_ratios()).transpose()?;
        // The examples' own rows may hold nothing but the examples.
        let query = |count: usize| Query {
            filter: rows,
            wanted: count.saturating_add(self.examples.len()),
            ..Query::new(&self.examples[0], self.training)
        };
        let blend = Blend {
            like: &self.examples[1..self.liked],
            unlike: &self.examples[self.liked..],
            size_ratios: size_ratios.as_deref(),
        };
        let mut ranking = self.ranker.blend(&query(wanted), &blend);
        ranking.descriptors.sort_by_key(|descriptor| descriptor.column);
        let mut descriptors = Vec::new();
        for akin3d_rank::Contribution { column, weight, impurity } in ranking.descriptors {
            let name = self.collection.columns[column].name.clone();
            let method = Method::Descriptor(name.clone());
            let alone = Ranker { method, k: self.ranker.k, columns: vec![column] };
            let nearest = match options.nearest_by_descriptor {
                0 => Vec::new(),
                count => self.models(alone.rank(&query(count)).hits, count, &alone, true)?,
            };
            descriptors.push((name, DescriptorUse { weight, impurity, nearest }));
        }
        let results = self.models(ranking.hits, options.count, &self.ranker, true)?;
        Ok(SearchResults { results, descriptors, left_out: self.collection.left_out })
    }

    /// Each row's size over the geometric mean of the liked examples' sizes.
    fn size_ratios(&self) -> Result<Vec<f32>> {
        let logarithms =
            self.targets[..self.liked].iter().map(|it| Ok(it.size(self.records)?.ln()));
        let wanted = (logarithms.sum::<Result<f64>>()? / self.liked as f64).exp();
        let mut ratios = vec![0.0; self.collection.rows()];
        self.records.each_shape_size(Scope::All, |shape, area, _| {
            if let Some(row) = self.collection.row_of(shape) {
                ratios[row as usize] = (area.sqrt() / wanted) as f32;
            }
        })?;
        Ok(ratios)
    }

    /// The first `count` models of these rows that pass the filter and are not examples.
    /// Their sizes are tested only `by_size`, since a part may pass where its whole does not.
    pub fn models(
        &self,
        mut hits: Vec<Hit>,
        count: usize,
        ranker: &Ranker,
        by_size: bool,
    ) -> Result<Vec<Found>> {
        hits.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        let examples: Vec<_> =
            self.targets.iter().flat_map(|it| &it.member).map(|it| it.id).collect();
        let mut models = Vec::new();
        for tied in hits.chunk_by(|a, b| a.distance == b.distance) {
            let before = models.len();
            if before >= count {
                break;
            }
            for hit in tied {
                let shape = self.records.shape(self.collection.shape(hit.row))?;
                let Some(Shape { id, measures, .. }) = shape else { continue };
                if by_size && !self.filter.allows_size(measures.area, measures.extents) {
                    continue;
                }
                for model in self.records.models_of_shape(id)? {
                    if !examples.contains(&model.id)
                        && self.names.passes(&model.path, &model.format)
                    {
                        models.push((model, *hit, measures.extents));
                    }
                }
            }
            models[before..].sort_by(|(a, ..), (b, ..)| a.path.cmp(&b.path));
        }
        // A sum's last digit depends on its order, and selection's order depends on the library.
        let mut columns = ranker.columns.clone();
        columns.sort_unstable();
        let found = |(model, Hit { row, distance }, extents): (crate::Model, Hit, [f64; 3])| {
            let liked = self.examples[..self.liked].iter();

            Ok(Found {
                id: model.id,
                path: model.path,
                distance,
                similarity: liked.map(|it| similarity(it, row, &columns)).fold(0.0, f32::max),
                class: self.records.label(model.shape)?,
                format: model.format,
                extents: model.file.map(|_| extents),
                part: None,
            })
        };
        models.into_iter().take(count).map(found).collect()
    }
}
