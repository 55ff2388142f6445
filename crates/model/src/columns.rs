//! The descriptors behind a library's columns.

use akin3d_describe::{Descriptor, parse_set};
use akin3d_store::{ColumnId, Origin, StoredColumn, Transaction};
use akin3d_vector::{Metric, Space};

use crate::error::{Error, Result};

/// The descriptor that a column is named after, whatever its version; `None` for imported vectors.
pub fn named_by(column: &StoredColumn) -> Result<Option<Descriptor>> {
    let Origin::Computed(version) = column.origin else { return Ok(None) };
    match parse_set(&column.name).as_deref() {
        Ok(&[descriptor]) if version <= descriptor.version() => Ok(Some(descriptor)),
        _ => Err(Error::NewerColumn(column.name.clone())),
    }
}

/// The descriptor whose vectors may be compared with a column's; `None` for imported vectors.
pub fn comparable_with(column: &StoredColumn) -> Result<Option<Descriptor>> {
    match named_by(column)? {
        Some(descriptor) if column.origin != Origin::Computed(descriptor.version()) => {
            Err(Error::OutdatedColumn(column.name.clone()))
        }
        descriptor => Ok(descriptor),
    }
}

/// The library's columns in the order of the table of descriptors, with imported ones last.
pub fn all(tx: &Transaction) -> Result<Vec<StoredColumn>> {
    let mut held = tx.columns()?;
    held.sort_by_key(table_order);
    Ok(held)
}

/// The columns with these names, in this order.
pub fn named(tx: &Transaction, names: &[String]) -> Result<Vec<StoredColumn>> {
    let held = tx.columns()?;
    let find = |name: &String| held.iter().find(|column| column.name == *name).cloned();
    let missing = |name: &String| match name == Descriptor::vision().name() {
        true => Error::NoVision,
        false => Error::MissingColumn(name.clone()),
    };
    names.iter().map(|name| find(name).ok_or_else(|| missing(name))).collect()
}

fn table_order(column: &StoredColumn) -> Result<Descriptor, ColumnId> {
    named_by(column).ok().flatten().ok_or(column.id)
}

/// The computed columns, or failing those the imported ones, in table order.
pub fn main_columns(held: &[StoredColumn]) -> Vec<StoredColumn> {
    let any_computed = held.iter().any(StoredColumn::is_computed);
    let mut main: Vec<_> =
        held.iter().filter(|column| column.is_computed() == any_computed).cloned().collect();
    main.sort_by_key(table_order);
    main
}

/// What the default method ranks by: the default set, with `vision` if that is held, or else the
/// main columns.
pub fn default_columns(held: &[StoredColumn]) -> Vec<StoredColumn> {
    let set = parse_set("default").unwrap_or_default();
    let whole = set.iter().map(|it| held.iter().find(|column| column.name == it.name()).cloned());
    let vision = held.iter().filter(|column| is_vision(column)).cloned().map(Some);
    whole.chain(vision).collect::<Option<_>>().unwrap_or_else(|| main_columns(held))
}

/// Whether this is the column of the descriptor `vision`, whatever its version.
pub fn is_vision(column: &StoredColumn) -> bool {
    column.is_computed() && column.name == Descriptor::vision().name()
}

/// The column of the descriptor `vision`, if the library has it.
pub fn vision(tx: &Transaction) -> Result<Option<StoredColumn>> {
    let column = tx.columns()?.into_iter().find(is_vision);
    column.map(|column| comparable_with(&column).map(|_| column)).transpose()
}

/// Whether a number may be part of a vector.
/// Past this, a sum of squares would overflow and every distance be infinite.
pub fn is_moderate(number: &f32) -> bool {
    number.abs() <= 1e15
}

/// Why `space` cannot hold these numbers or measure their distances, if it cannot.
pub fn misfit(space: Space, numbers: &[f32]) -> Option<String> {
    let largest = numbers.iter().fold(1.0, |most, it| it.abs().max(most));
    match space.metric {
        Metric::Minkowski(p) => {
            // A distance is up to size^(1/p) times the largest difference.
            let least = (space.size as f32).log10() / (30.0 - largest.log10());
            let least = (100.0 * least).ceil() / 100.0;
            let advice =
                || format!("distances would overflow under the norm {p}; use {least} or more");
            (p < least).then(advice)
        }
        Metric::Cosine => None,
        metric => (largest > 1.0).then(|| {
            format!("{metric} holds numbers within ±1, not {largest}; scale the vectors, or use l2")
        }),
    }
}
