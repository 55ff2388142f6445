//! From a path as the user typed it to the path that the library knows.

use std::ffi::OsString;
use std::fs;
use std::path::{Component, Path, PathBuf};

use akin3d_store::{Model, ModelPath, Transaction, is_address};

use crate::error::{Error, Result};

/// As many links as Linux follows in one path.
const MAX_LINKS: u32 = 40;

/// The absolute path of `typed`, which need not exist, with links to folders resolved. A link to a
/// file keeps its own name, which may be the only one with an extension.
pub fn absolute(typed: &Path) -> Result<ModelPath> {
    if is_address(typed) && !typed.exists() {
        return Err(Error::AddressForFile);
    }
    let unescaped = typed.to_str().filter(|_| !typed.exists()).map(ModelPath::from_shown);
    let path = std::path::absolute(unescaped.as_deref().unwrap_or(typed));
    Ok(as_spelled(&resolve(&path.map_err(Error::io(typed))?, MAX_LINKS)).into())
}

/// `path` in the case that its folders list, which on some drives need not be the case it was typed in.
pub fn as_spelled(path: &Path) -> PathBuf {
    let mut spelled = PathBuf::new();
    for step in path {
        let listed = step.to_str().and_then(|name| listed_name(&spelled, name));
        spelled.push(listed.as_deref().unwrap_or(step));
    }
    spelled
}

fn listed_name(folder: &Path, name: &str) -> Option<OsString> {
    let lower = name.to_lowercase();
    let other_case = if lower == name { name.to_uppercase() } else { lower.clone() };
    // Listing a folder is slow, and is needed only where the name works in either case.
    if other_case == name || [&other_case, name].iter().any(|it| !folder.join(it).exists()) {
        return None;
    }
    let names = fs::read_dir(folder).ok()?.flatten().map(|entry| entry.file_name());
    let alike = names.filter(|it| it.to_str().is_some_and(|it| it.to_lowercase() == lower));
    alike.max_by_key(|it| it == name)
}

fn resolve(path: &Path, links_left: u32) -> PathBuf {
    let mut resolved = PathBuf::new();
    for component in path.components() {
        if component == Component::ParentDir {
            resolved.pop();
            continue;
        }
        let next = resolved.join(component);
        // Unlike `canonicalize`, this follows a link to a drive that is unplugged.
        resolved = match fs::read_link(&next) {
            Ok(target) if links_left > 0 && is_folder_or_missing(&next) => {
                resolve(&resolved.join(target), links_left - 1)
            }
            _ => next,
        };
    }
    resolved
}

fn is_folder_or_missing(path: &Path) -> bool {
    fs::metadata(path)
        .map_or_else(|error| error.kind() == std::io::ErrorKind::NotFound, |it| it.is_dir())
}

/// The model that `typed` names: by any path to it, or by its id where it was imported.
pub fn model(tx: &Transaction, typed: &Path) -> Result<Option<Model>> {
    // A scan keeps the name of a link that it followed out of a root.
    let through_links = std::path::absolute(typed).map_err(Error::io(typed))?.into();
    let real = fs::canonicalize(typed).ok().map(ModelPath::from);
    // An imported id may well be a web address.
    for path in
        [through_links].into_iter().chain(absolute(typed).ok()).chain(real).chain([typed.into()])
    {
        if let Some(model) = tx.model_at(&path)? {
            return Ok(Some(model));
        }
    }
    Ok(None)
}

/// Like [`model`], for a path that must name one.
pub fn member(tx: &Transaction, typed: &Path) -> Result<Model> {
    model(tx, typed)?.ok_or_else(|| Error::NotIndexed(typed.into()))
}
