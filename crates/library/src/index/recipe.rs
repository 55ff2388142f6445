//! The descriptors that every shape of a library is to have.

use std::cmp::Ordering;

use akin3d_formats::Format;
use akin3d_store::{ColumnId, Transaction};

use crate::{Descriptor, Error, Result, descriptors, parse_set};

/// A library's descriptors, each with its column.
pub(super) type Recipe = Vec<(ColumnId, Descriptor)>;

/// Adds the descriptors that are asked for, or the default set to a library that has none.
pub(super) fn extend(records: &Transaction, asked: &[Descriptor]) -> Result<()> {
    let has_none = records.columns()?.iter().all(|column| column.version.is_none());
    let asked = if asked.is_empty() && has_none { parse_set("default")? } else { asked.to_vec() };
    provide_columns(records, asked)
}

/// Empties the column of each descriptor that has changed.
pub(super) fn renew(records: &Transaction) -> Result<()> {
    provide_columns(records, Vec::new())
}

fn provide_columns(records: &Transaction, mut wanted: Vec<Descriptor>) -> Result<()> {
    for format in Format::ALL {
        let (name, version) = (format.name(), format.reader_version());
        match records.reader_version(name)?.cmp(&version) {
            Ordering::Less => records.put_reader_version(name, version)?,
            Ordering::Equal => {}
            Ordering::Greater => return Err(Error::NewerReader(name)),
        }
    }
    let columns = records.columns()?;
    for column in &columns {
        wanted.extend(descriptors::named_by(column)?);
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

/// What a scan describes by. Another scan may extend the library's recipe meanwhile.
pub(super) struct Current {
    pub number: u64,
    pub columns: Recipe,
}

pub(super) fn current(records: &Transaction) -> Result<Current> {
    let mut columns = Recipe::new();
    for column in records.columns()? {
        columns.extend(descriptors::comparable_with(&column)?.map(|it| (column.id, it)));
    }
    Ok(Current { number: records.recipe()?, columns })
}
