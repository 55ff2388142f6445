//! Finds the model that an id names. An id that fits none or several is reported, never guessed.

use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use serde::Serialize;
use unicode_normalization::UnicodeNormalization;

use crate::Label;

/// How many of the models that an id fits are named in a report.
const NAMED_CANDIDATES: usize = 3;
/// Enough of a path to tell apart the many files of a data set that are all `models/model.obj`.
const INDEXED_PARTS: usize = 3;

/// A line of a file that could not be used.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Problem {
    /// The id as it was written.
    pub id: String,
    /// From 1; 0 if the source has no lines.
    pub line: u64,
    /// What is wrong, and the way out.
    pub reason: String,
}

impl fmt::Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.line > 0 {
            write!(out, "line {}, ", self.line)?;
        }
        write!(out, "\"{}\": {}", self.id, self.reason)
    }
}

/// Labels matched with models.
#[derive(Debug, Default)]
pub struct Matches<'a> {
    /// The class of each labelled model, by the model's place among the paths.
    pub classes: BTreeMap<usize, &'a str>,
    /// The labels that were not used.
    pub problems: Vec<Problem>,
}

/// The paths of a collection's models, indexed by the ways in which people name them.
pub struct Names<'a> {
    paths: &'a [&'a str],
    by_ending: HashMap<u64, Vec<usize>>,
    by_number: HashMap<u64, Vec<usize>>,
}

impl<'a> Names<'a> {
    /// Indexes `paths`.
    pub fn new(paths: &'a [&'a str]) -> Self {
        let mut names = Self { paths, by_ending: HashMap::new(), by_number: HashMap::new() };
        for (model, path) in paths.iter().enumerate() {
            let path = plain(path);
            let stem = without_extension(&path);
            let endings = (1..=INDEXED_PARTS).flat_map(|n| [&path, stem].map(|p| last_parts(p, n)));
            for ending in endings {
                let models = names.by_ending.entry(hash(ending)).or_default();
                if models.last() != Some(&model) {
                    models.push(model);
                }
            }
            if let Some(number) = number(last_parts(stem, 1)) {
                names.by_number.entry(number).or_default().push(model);
            }
        }
        names
    }

    /// The models that `id` names by the first of these rules that fits any: the whole path; its
    /// end; its end without the extension; the number of a file such as `m12.off` or `0012.stl`.
    pub fn fitting(&self, id: &str) -> Vec<usize> {
        let (typed, id) = (id, plain(id));
        let id = id.trim_start_matches("./");
        let ends =
            |path: &str| path.strip_suffix(id).is_some_and(|r| r.is_empty() || r.ends_with('/'));
        let rules: [&dyn Fn(&str) -> bool; 3] =
            [&|path| path == id, &ends, &|path| ends(without_extension(path))];
        let ending = hash(last_parts(id, INDEXED_PARTS));
        let candidates = self.by_ending.get(&ending).map_or(&[][..], Vec::as_slice);
        let fitting = |rule: &dyn Fn(&str) -> bool| {
            let fits = |&model: &usize| rule(&plain(self.paths[model]));
            Some(candidates.iter().copied().filter(fits).collect())
                .filter(|m: &Vec<_>| !m.is_empty())
        };
        if let Some(&model) = candidates.iter().find(|&&model| self.paths[model] == typed) {
            return vec![model];
        }
        let numbered = || self.by_number.get(&id.parse().ok()?).cloned();
        rules.into_iter().find_map(fitting).or_else(numbered).unwrap_or_default()
    }

    /// The one model that `id` names, or the reason why there is not one.
    pub fn find(&self, id: &str) -> Result<usize, String> {
        match self.fitting(id)[..] {
            [model] => Ok(model),
            [] => Err("no model in the library has this name".into()),
            ref several => {
                let named = several.iter().take(NAMED_CANDIDATES).map(|&model| self.paths[model]);
                Err(format!(
                    "{} models have this name, among them {}; give more of the path",
                    several.len(),
                    named.collect::<Vec<_>>().join(" and ")
                ))
            }
        }
    }
}

impl<'a> Matches<'a> {
    /// From what [`Names::find`] gave for each label. A model with two classes gets neither.
    pub fn new(labels: &'a [Label], found: Vec<Result<usize, String>>) -> Self {
        let mut matches = Matches::default();
        let problem =
            |label: &Label, reason| Problem { id: label.id.clone(), line: label.line, reason };
        let mut by_model: BTreeMap<usize, Vec<&Label>> = BTreeMap::new();
        for (label, model) in labels.iter().zip(found).filter(|it| !it.0.class.is_empty()) {
            match model {
                Ok(model) => by_model.entry(model).or_default().push(label),
                Err(reason) => matches.problems.push(problem(label, reason)),
            }
        }
        for (model, labels) in by_model {
            let first = labels[0];
            if let Some(other) = labels.iter().find(|label| label.class != first.class) {
                let reason = format!(
                    "this model is \"{}\" here, but \"{}\" on line {}; keep one",
                    other.class, first.class, first.line
                );
                matches.problems.push(problem(other, reason));
            } else {
                matches.classes.insert(model, &first.class);
            }
        }
        matches.problems.sort_by_key(|problem| problem.line);
        matches
    }
}

/// Normalises Windows' backslashes and macOS's decomposed accents.
fn plain(path: &str) -> String {
    let path = path.replace('\\', "/");
    if path.is_ascii() { path } else { path.nfkc().collect() }
}

fn last_parts(path: &str, count: usize) -> &str {
    path.rmatch_indices('/').nth(count - 1).map_or(path, |(slash, _)| &path[slash + 1..])
}

fn hash(ending: &str) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(ending)
}

fn without_extension(path: &str) -> &str {
    match last_parts(path, 1).rsplit_once('.') {
        Some((_, extension)) => &path[..path.len() - extension.len() - 1],
        None => path,
    }
}

/// Benchmarks put a letter before an id to name its file, and spreadsheets drop leading zeros.
fn number(stem: &str) -> Option<u64> {
    stem.strip_prefix(|first: char| first.is_ascii_alphabetic()).unwrap_or(stem).parse().ok()
}
