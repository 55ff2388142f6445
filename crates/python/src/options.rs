//! The keyword arguments of the package's methods, which arrive as dictionaries.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use akin3d_library::{
    EvalOptions, Filter, IndexOptions, Label, LabelSource, Labels, Method, Protocol, RankOptions,
    SearchOptions, parse_set,
};
use pyo3::prelude::*;

use crate::failure::bad_argument;

pub fn method(name: &str) -> Method {
    let Ok(method) = name.parse();
    method
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Scan {
    descriptors: Option<String>,
    exclude: Vec<String>,
    retry: bool,
}

impl Scan {
    pub fn options(self) -> PyResult<IndexOptions> {
        let descriptors = self.descriptors.as_deref().map(parse_set).transpose();
        Ok(IndexOptions {
            descriptors: descriptors.map_err(bad_argument)?.unwrap_or_default(),
            excludes: self.exclude,
            retry_skipped: self.retry,
            ..IndexOptions::default()
        })
    }
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Ranking {
    descriptors: Option<String>,
    k: usize,
    norm: Option<f32>,
}

impl From<Ranking> for RankOptions {
    fn from(Ranking { descriptors, k, norm }: Ranking) -> Self {
        Self { descriptors, k, norm }
    }
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Search {
    n: usize,
    method: String,
    ranking: Ranking,
    same_size: bool,
    min_size: Option<f64>,
    max_size: Option<f64>,
    fits: Option<[f64; 3]>,
    folders: Vec<PathBuf>,
    formats: Vec<String>,
    names: Vec<String>,
}

impl From<Search> for SearchOptions {
    fn from(search: Search) -> Self {
        let Search { min_size, max_size, fits, folders, formats, names, .. } = search;
        Self {
            count: search.n,
            method: method(&search.method),
            ranking: search.ranking.into(),
            filter: Filter { min_size, max_size, fits, folders, formats, names },
            same_size: search.same_size,
            nearest_by_descriptor: 0,
        }
    }
}

#[derive(FromPyObject)]
pub enum Source {
    Named(PathBuf),
    Given(Vec<(String, String)>),
}

impl From<Source> for LabelSource {
    fn from(source: Source) -> Self {
        match source {
            Source::Named(name) => name.into(),
            Source::Given(pairs) => {
                let mut given = Labels::default();
                given.labels.extend(pairs.into_iter().map(|(id, class)| Label {
                    id,
                    class,
                    line: 0,
                }));
                Self::Given(given)
            }
        }
    }
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Eval {
    labels: Source,
    methods: Vec<String>,
    ranking: Ranking,
    protocol: String,
    splits: usize,
    seed: u64,
    train: Option<Source>,
    level: Option<NonZeroUsize>,
    report: Option<PathBuf>,
    force: bool,
}

impl Eval {
    pub fn options(self) -> PyResult<EvalOptions> {
        let protocol = match (self.protocol.as_str(), self.train) {
            ("leave-one-out", train) => Protocol::LeaveOneOut { train: train.map(Into::into) },
            ("half-split", None) => Protocol::HalfSplit { splits: self.splits, seed: self.seed },
            _ => {
                return Err(bad_argument("protocol is leave-one-out, or half-split without train"));
            }
        };
        Ok(EvalOptions {
            protocol,
            methods: self.methods.iter().map(|name| method(name)).collect(),
            ranking: self.ranking.into(),
            level: self.level.map(usize::from),
            report: self.report,
            force: self.force,
            ..EvalOptions::new(self.labels.into())
        })
    }
}
