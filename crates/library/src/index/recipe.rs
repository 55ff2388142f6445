//! The descriptors that every shape of a library is to have.

use akin3d_store::{ColumnId, Transaction};

use crate::{Descriptor, Error, Result, descriptors, parse_set};

/// A library's descriptors, each with its column.
pub(super) type Recipe = Vec<(ColumnId, Descriptor)>;

/// Gives the library an empty column for each descriptor that is newly asked for or has changed.
pub(super) fn extend(records: &Transaction, asked: &[Descriptor]) -> Result<()> {
    let columns = records.columns()?;
    let mut wanted = asked.to_vec();
    for column in &columns {
        wanted.extend(descriptors::named_by(column)?);
    }
    if wanted.is_empty() {
        wanted = parse_set("default")?;
    }
    wanted.sort();
    wanted.dedup();
    for descriptor in wanted {
        let (name, version) = (descriptor.to_string(), Some(descriptor.version()));
        match columns.iter().find(|column| column.name == name) {
            Some(column) if column.version.is_none() => return Err(Error::ImportedColumn(name)),
            Some(column) if (column.version, column.space) == (version, descriptor.space()) => {}
            _ => _ = records.put_column(&name, version, descriptor.space())?,
        }
    }
    Ok(())
}

pub(super) fn current(records: &Transaction) -> Result<Recipe> {
    let mut recipe = Recipe::new();
    for column in records.columns()? {
        recipe.extend(descriptors::comparable_with(&column)?.map(|it| (column.id, it)));
    }
    Ok(recipe)
}
