//! Where labels come from, and which models they name.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use akin3d_exchange::{Labels, Names, Problem};
use akin3d_formats::{Kind, kind_of};
use akin3d_model::{Error, Result, locate, read_file};
use akin3d_store::{Model, ModelPath, Transaction};

/// A source of labels.
#[derive(Clone, Debug)]
pub enum LabelSource {
    /// Each model's folder below the folder that was indexed.
    Folders,
    /// A `.cla` file or a CSV table.
    File(PathBuf),
    /// Labels in memory.
    Given(Labels),
}

/// The word `folders`, or else a file.
impl From<PathBuf> for LabelSource {
    fn from(typed: PathBuf) -> Self {
        if typed.as_os_str() == "folders" { Self::Folders } else { Self::File(typed) }
    }
}

impl fmt::Display for LabelSource {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Folders => out.write_str("folders"),
            Self::File(path) => path.display().fmt(out),
            Self::Given(_) => out.write_str("the labels"),
        }
    }
}

/// A source's labels, matched with a list of models.
pub(crate) struct Matched {
    pub labels: Labels,
    /// The class of each labelled model, by its place in the list.
    pub classes: BTreeMap<usize, String>,
    /// For each label, the place of its model.
    pub places: Vec<Option<usize>>,
    pub problems: Vec<Problem>,
}

impl LabelSource {
    /// The labels, with the classes below `level` merged. Folders give labels only to `models`.
    pub(crate) fn read(
        &self,
        level: Option<usize>,
        roots: &[ModelPath],
        models: &[Model],
    ) -> Result<Labels> {
        let mut labels = match self {
            Self::Folders => by_folder(roots, models)?,
            Self::File(path) => read_file(path, Labels::read)?,
            Self::Given(labels) => labels.clone(),
        };
        if let Some(level) = level {
            labels.coarsen(level);
        }
        Ok(labels)
    }

    pub(crate) fn matched(
        &self,
        level: Option<usize>,
        tx: &Transaction,
        models: &[Model],
    ) -> Result<Matched> {
        let roots: Vec<ModelPath> = tx.roots()?.into_iter().map(|root| root.path).collect();
        let labels = self.read(level, &roots, models)?;
        let beside = if let Self::File(path) = self { path.parent() } else { None };
        let ids: Vec<&str> = labels.labels.iter().map(|label| label.id.as_str()).collect();
        let found = find_models(&ids, beside, models);
        let places = found.iter().map(|place| place.as_ref().ok().copied()).collect();
        let matches = akin3d_exchange::Matches::new(&labels.labels, found);
        let (classes, problems) = (matches.classes, matches.problems);
        if classes.is_empty() {
            return Err(Error::NothingMatched { file: self.to_string(), problems });
        }
        let classes = classes.into_iter().map(|(model, class)| (model, class.into())).collect();
        Ok(Matched { labels, classes, places, problems })
    }
}

/// The models to look for `ids` among, in the order of their paths. A few whole paths need no others.
pub(crate) fn models_for<'a>(
    tx: &Transaction,
    ids: impl ExactSizeIterator<Item = &'a str>,
) -> Result<Vec<Model>> {
    const FEW: usize = 1000;
    if ids.len() <= FEW {
        let named = ids.map(|id| tx.model_at(&ModelPath::from_shown(id)));
        if let Some(mut models) = named.collect::<Result<Option<Vec<_>>, _>>()? {
            models.sort_by(|a, b| a.path.cmp(&b.path));
            models.dedup_by_key(|model| model.id);
            return Ok(models);
        }
    }
    Ok(tx.models()?)
}

/// For each id, the place of its model or the reason why it has none. An id that names no one model
/// by itself is also tried as a path from the folder `beside` which its file lies.
pub(crate) fn find_models(
    ids: &[&str],
    beside: Option<&Path>,
    models: &[Model],
) -> Vec<Result<usize, String>> {
    let paths: Vec<String> = models.iter().map(|model| model.path.to_string()).collect();
    let paths: Vec<&str> = paths.iter().map(String::as_str).collect();
    let names = Names::new(&paths);
    let as_path = |id: &str| {
        let path = locate::absolute(&beside?.join(id)).ok()?;
        models.binary_search_by(|model| model.path.cmp(&path)).ok()
    };
    ids.iter().map(|id| names.find(id).or_else(|reason| as_path(id).ok_or(reason))).collect()
}

/// A model at the top of the only root has no class; of several roots, that root's name.
fn by_folder(roots: &[ModelPath], models: &[Model]) -> Result<Labels> {
    // Inside an archive a path reads `set.zip!/chairs`, which is below `set.zip` all the same.
    let parts = |path: &Path| -> Vec<String> {
        let shown = path.iter().map(|part| ModelPath::from(Path::new(part)).to_string());
        let is_archive = |name: &&str| matches!(kind_of(Path::new(name)), Some(Kind::Archive(_)));
        shown
            .map(|part| part.strip_suffix('!').filter(is_archive).unwrap_or(&part).into())
            .collect()
    };
    let roots: Vec<Vec<String>> = roots.iter().map(|root| parts(root)).collect();
    let known: std::collections::HashSet<&[String]> = roots.iter().map(Vec::as_slice).collect();
    let mut labels = Labels::default();
    for model in models {
        let path = parts(&model.path);
        let folder = &path[..path.len().saturating_sub(1)];
        let root = (1..=path.len()).find(|&depth| known.contains(&path[..depth])).unwrap_or(0);
        let at_top = root >= folder.len();
        let first = if at_top && roots.len() > 1 { folder.len().saturating_sub(1) } else { root };
        labels.add_nested(model.path.to_string(), folder.iter().skip(first).map(String::as_str));
    }
    if labels.labels.is_empty() { Err(Error::NoFolders) } else { Ok(labels) }
}
