//! The keyword arguments of the package's methods, which arrive as dictionaries.

use std::path::PathBuf;

use akin3d_library::{Exports, IndexOptions, Label, LabelSource, Labels, Verdict, parse_set};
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

pub fn verdicts(names: &[String]) -> PyResult<Vec<Verdict>> {
    let listed = |name: &String| {
        Verdict::named(name).filter(|&it| it != Verdict::Different).ok_or_else(|| {
            let known = Verdict::ALL.map(Verdict::name)[..Verdict::Different as usize].join(", ");
            bad_argument(format!("verdicts: \"{name}\" is none of {known}"))
        })
    };
    names.iter().map(listed).collect()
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

/// The table's file, the page's file, and whether they may replace others.
pub type Files = (Option<PathBuf>, Option<PathBuf>, bool);

pub fn exports((csv, report, force): Files) -> Exports {
    Exports { csv, report, force }
}
