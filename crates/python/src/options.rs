//! The keyword arguments of the package's methods, which arrive as dictionaries.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use akin3d_library::{
    EvalOptions, Exports, IndexOptions, Label, LabelSource, Labels, Protocol, RankOptions,
    parse_set,
};
use pyo3::prelude::*;
use serde::de::DeserializeOwned;

use crate::failure::bad_argument;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Scan {
    descriptors: Option<String>,
    exclude: Vec<String>,
    retry: bool,
    embed: bool,
}

impl Scan {
    pub fn options(self) -> PyResult<IndexOptions> {
        let descriptors = self.descriptors.as_deref().map(parse_set).transpose();
        Ok(IndexOptions {
            descriptors: descriptors.map_err(bad_argument)?.unwrap_or_default(),
            excludes: self.exclude,
            retry_skipped: self.retry,
            embed: self.embed,
            ..IndexOptions::default()
        })
    }
}

/// A request of the library's own, from the dictionary with its fields.
pub fn request<T: DeserializeOwned>(fields: &Bound<PyAny>) -> PyResult<T> {
    pythonize::depythonize(fields).map_err(bad_argument)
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
    #[pyo3(from_py_with = request)]
    ranking: RankOptions,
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
            methods: self.methods.iter().flat_map(|name| name.parse()).collect(),
            ranking: self.ranking,
            level: self.level.map(usize::from),
            report: self.report,
            force: self.force,
            ..EvalOptions::new(self.labels.into())
        })
    }
}

/// The table's file, the page's file, and whether they may replace others.
pub type Files = (Option<PathBuf>, Option<PathBuf>, bool);

pub fn exports((csv, report, force): Files) -> Exports {
    Exports { csv, report, force }
}
