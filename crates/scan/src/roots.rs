//! Which paths are roots. A folder inside a root is one itself only if it has its own excludes, is
//! on another drive, or was asked for although the outer root excludes it.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use akin3d_formats::{QUARANTINE_FOLDER, is_clutter, kind_of};
use akin3d_model::{Error, Result, identity, locate};
use akin3d_store::{ModelPath, Root, Transaction};
use walkdir::{DirEntry, WalkDir};

use crate::excludes;
use crate::excludes::Excludes;
use crate::options::IndexOptions;
use crate::places::Places;

/// A library's roots.
pub struct Roots(BTreeMap<PathBuf, Root>);

impl Roots {
    /// The roots that are recorded.
    pub fn load(tx: &Transaction) -> Result<Self> {
        Ok(Self(tx.roots()?.into_iter().map(|root| (root.path.to_path_buf(), root)).collect()))
    }

    /// Whether `path` is a root itself.
    pub fn contains(&self, path: &Path) -> bool {
        self.0.contains_key(path)
    }

    /// The roots at or above `path`, nearest first.
    pub fn above(&self, path: &Path) -> impl Iterator<Item = &Root> {
        path.ancestors().filter_map(|ancestor| self.0.get(ancestor))
    }

    /// The roots at or inside `path`.
    pub fn under(&self, path: &Path) -> impl Iterator<Item = &Root> {
        let from_path = self.0.range(path.to_path_buf()..).map(|(_, root)| root);
        from_path.take_while(move |root| root.path.starts_with(path))
    }

    /// The roots above and inside `places` that cannot be reached.
    pub(crate) fn missing_around(&self, places: &Places) -> Places {
        let places = Vec::from_iter(places.iter());
        let around = places.iter().flat_map(|place| self.above(place).chain(self.under(place)));
        around.filter(|root| is_missing(root)).map(|root| root.path.to_path_buf()).collect()
    }

    /// The excludes that hold inside `path`, or `None` if `path` is itself left out. A root that an
    /// outer one leaves out was asked for by name, and is free of that one's excludes.
    pub(crate) fn excludes_inside(&self, path: &Path) -> Result<Option<Vec<Excludes>>> {
        let (mut holding, mut left_out) = (Vec::<Excludes>::new(), false);
        for step in Vec::from_iter(path.ancestors()).into_iter().rev() {
            left_out |= is_clutter(step) || holding.iter().any(|excludes| excludes.matches(step));
            let Some(root) = self.0.get(step) else { continue };
            if std::mem::take(&mut left_out) {
                holding.clear();
            }
            if !root.excludes.is_empty() {
                holding.push(Excludes::of(root)?);
            }
        }
        Ok((!left_out && !in_quarantine(path)).then_some(holding))
    }

    /// Records `path` as a root with these excludes, unless a root above stands for it. Roots
    /// inside it that it stands for are dropped.
    fn put(&mut self, tx: &Transaction, path: &ModelPath, excludes: Vec<String>) -> Result<()> {
        let mut root = Root { path: path.clone(), identity: (0, 0), excludes };
        root.excludes.sort();
        root.excludes.dedup();
        let before = self.0.remove(&**path);
        root.identity = match (&before, fs::metadata(path)) {
            (Some(before), _) if is_missing(before) => before.identity,
            (_, metadata) => metadata.as_ref().map(identity).unwrap_or_default(),
        };
        if self.is_implied(&root)? {
            tx.remove_root(path)?;
        } else {
            if before.as_ref() != Some(&root) {
                tx.put_root(&root)?;
            }
            self.0.insert(path.to_path_buf(), root);
        }
        for inner in Vec::from_iter(self.under(path).filter(|it| it.path != *path).cloned()) {
            self.0.remove(&*inner.path);
            if !is_missing(&inner) && self.is_implied(&inner)? {
                tx.remove_root(&inner.path)?;
            } else {
                self.0.insert(inner.path.to_path_buf(), inner);
            }
        }
        Ok(())
    }

    fn is_implied(&self, root: &Root) -> Result<bool> {
        let same_drive = |outer: &Root| outer.identity.0 == root.identity.0;
        Ok(root.excludes.is_empty()
            && self.above(&root.path).next().is_some_and(same_drive)
            && self.excludes_inside(&root.path)?.is_some())
    }

    fn excludes_of(&self, path: &Path) -> Vec<String> {
        self.0.get(path).map(|root| root.excludes.clone()).unwrap_or_default()
    }
}

/// Whether a root is gone, or is the bare mount point of a drive that is: a folder with no
/// models that is not the one that was scanned.
pub fn is_missing(root: &Root) -> bool {
    match fs::metadata(&root.path) {
        Ok(metadata) if identity(&metadata) == root.identity => false,
        Ok(metadata) => metadata.is_dir() && holds_no_model(&root.path),
        Err(_) => true,
    }
}

/// Whether the drive that was mounted at `path` is away.
pub(crate) fn is_unmounted(path: &Path) -> bool {
    let device = |path: &Path| fs::metadata(path).ok().map(|it| identity(&it).0);
    device(path)
        .is_none_or(|own| path.parent().and_then(device) == Some(own) && holds_no_model(path))
}

/// File managers and backup jobs leave files and folders in a mount point while its drive is away.
fn holds_no_model(folder: &Path) -> bool {
    let is_users = |entry: &DirEntry| entry.depth() == 0 || !is_clutter(entry.path());
    let mut entries = WalkDir::new(folder).into_iter().filter_entry(is_users).flatten();
    !entries.any(|entry| !entry.file_type().is_dir() && kind_of(entry.path()).is_some())
}

pub(crate) fn in_quarantine(path: &Path) -> bool {
    path.iter().any(|name| name == QUARANTINE_FOLDER)
}

/// The places that the user's paths name; with no paths, every root.
fn places_named(tx: &Transaction, typed: &[PathBuf]) -> Result<Vec<ModelPath>> {
    if typed.is_empty() {
        let roots = Vec::from_iter(tx.roots()?.into_iter().map(|root| root.path));
        return if roots.is_empty() && !tx.has_meshes()? { Err(Error::NoRoots) } else { Ok(roots) };
    }
    let on_disk = |typed: &PathBuf| {
        let path = locate::absolute(typed)?;
        Ok(akin3d_formats::split_archive_path(&path).map_or(path, |(archive, _)| archive.into()))
    };
    typed.iter().map(on_disk).collect()
}

/// Makes roots of the user's paths, and returns the places to scan.
pub(crate) fn admit(tx: &Transaction, typed: &[PathBuf], options: &IndexOptions) -> Result<Places> {
    // On a drive that ignores case, a root whose name has changed in case is still there.
    for root in tx.roots()? {
        let spelled = locate::as_spelled(&root.path);
        if spelled != *root.path && tx.roots()?.contains(&root) {
            move_records(tx, &root.path, &spelled.into())?;
        }
    }
    let mut roots = Roots::load(tx)?;
    let paths = places_named(tx, typed)?;
    for path in &paths {
        if in_quarantine(path) {
            return Err(Error::Quarantined(path.clone()));
        }
        match fs::metadata(path) {
            Ok(_) => {}
            Err(_) if roots.contains(path) => {}
            // A folder that was deleted or unplugged, as opposed to a slip of the keys.
            Err(error)
                if error.kind() == ErrorKind::NotFound && tx.count_models_under(path)? > 0 =>
            {
                continue;
            }
            Err(error) => return Err(Error::io(path)(error)),
        }
        let mut excludes =
            if options.clear_excludes { Vec::new() } else { roots.excludes_of(path) };
        for pattern in &options.excludes {
            excludes.extend(excludes::stored_forms(pattern, path)?);
        }
        roots.put(tx, path, excludes)?;
    }
    Ok(paths.iter().map(|path| path.to_path_buf()).collect())
}

/// The path that `path` has once `from` has moved to `to`.
pub fn moved(path: &ModelPath, from: &ModelPath, to: &ModelPath) -> ModelPath {
    // Bytes, since an archive's members follow its name with `!/`.
    match path.as_bytes().strip_prefix(from.as_bytes()) {
        Some(rest @ ([] | [b'/' | b'\\' | b'!', ..])) => {
            ModelPath::from_bytes(&[to.as_bytes(), rest].concat())
        }
        _ => path.clone(),
    }
}

/// Rewrites every recorded path at or inside `from` to lie at `to`.
pub fn move_records(tx: &Transaction, from: &ModelPath, to: &ModelPath) -> Result<()> {
    let moved = |path: &ModelPath| moved(path, from, to);
    for file in &tx.files_under(from)? {
        // The new place may have been indexed already.
        tx.remove_file(&moved(file))?;
        tx.rename_file(file, moved)?;
    }
    tx.rename_marks(moved)?;
    tx.clear_unopened_under(from)?;
    tx.update_mounts(&[])?;

    let mut roots = Roots::load(tx)?;
    let mut new_roots =
        Vec::from_iter(roots.under(from).map(|it| (moved(&it.path), it.excludes.clone())));
    if !roots.contains(from) && roots.above(from).next().is_some() {
        new_roots.insert(0, (to.clone(), Vec::new()));
    }
    roots.under(from).try_for_each(|root| tx.remove_root(&root.path))?;
    for (path, excludes) in new_roots {
        roots.put(tx, &path, [excludes, roots.excludes_of(&path)].concat())?;
    }
    Ok(())
}
