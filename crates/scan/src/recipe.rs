//! The descriptors that every shape of a library is to have.

use std::cmp::Ordering;

use akin3d_describe::{Descriptor, parse_set};
use akin3d_formats::Format;
use akin3d_model::{Error, Result, columns};
use akin3d_store::{ColumnId, Origin, Transaction};

/// Adds the descriptors that are asked for, or the default set to a library that has no geometric one.
pub(crate) fn extend(tx: &Transaction, asked: &[Descriptor]) -> Result<()> {
    let has_none = tx.columns()?.iter().all(|column| !column.is_computed());
    let mut asked = asked.to_vec();
    if has_none && asked.iter().all(|&it| it == Descriptor::vision()) {
        asked.extend(parse_set("default")?);
    }
    provide_columns(tx, asked)
}

/// Marks what newer descriptors and readers have outdated, for the next scan to make again.
pub fn renew(tx: &Transaction) -> Result<()> {
    provide_columns(tx, Vec::new())
}

fn provide_columns(tx: &Transaction, mut wanted: Vec<Descriptor>) -> Result<()> {
    for format in Format::ALL {
        let (name, version) = (format.name(), format.reader_version());
        match tx.reader_version(name)?.cmp(&version) {
            Ordering::Less => tx.put_reader_version(name, version)?,
            Ordering::Equal => {}
            Ordering::Greater => return Err(Error::NewerReader(name)),
        }
    }
    let columns = tx.columns()?;
    for column in &columns {
        wanted.extend(columns::named_by(column)?);
    }
    wanted.sort();
    wanted.dedup();
    for descriptor in wanted {
        let (name, origin) = (descriptor.to_string(), Origin::Computed(descriptor.version()));
        match columns.iter().find(|column| column.name == name) {
            Some(column) if !column.is_computed() => return Err(Error::ImportedColumn(name)),
            Some(column) if (column.origin, column.space) == (origin, descriptor.space()) => {}
            _ => _ = tx.put_column(&name, origin, descriptor.space())?,
        }
    }
    Ok(())
}

/// What a scan describes by. Another scan may extend the library's recipe meanwhile.
pub(crate) struct Recipe {
    pub number: u64,
    pub columns: Vec<(ColumnId, Descriptor)>,
}

pub(crate) fn current(tx: &Transaction) -> Result<Recipe> {
    let mut recipe = Recipe { number: tx.recipe()?, columns: Vec::new() };
    for column in tx.columns()?.into_iter().filter(|it| !columns::is_vision(it)) {
        recipe.columns.extend(columns::comparable_with(&column)?.map(|it| (column.id, it)));
    }
    Ok(recipe)
}
