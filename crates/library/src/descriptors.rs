//! The descriptors behind a library's columns.

use std::cmp::Ordering;

use akin3d_mesh::Mesh;
use akin3d_store::StoredColumn;

use crate::{Descriptor, Error, ModelPath, Result, parse_set};

/// The stored vector of each descriptor in `set`. `name` is what to call the mesh if it has none.
pub fn describe(name: &ModelPath, mesh: &Mesh, set: &[Descriptor]) -> Result<Vec<Vec<u8>>> {
    akin3d_describe::describe(mesh, set)
        .map_err(|cause| Error::Unreadable { path: name.clone(), cause: cause.into() })
}

/// The descriptor that a column is named after, whatever its version; `None` for imported vectors.
pub(crate) fn named_by(column: &StoredColumn) -> Result<Option<Descriptor>> {
    let Some(version) = column.version else { return Ok(None) };
    match parse_set(&column.name).as_deref() {
        Ok(&[descriptor]) if version <= descriptor.version() => Ok(Some(descriptor)),
        _ => Err(Error::NewerColumn(column.name.clone())),
    }
}

/// The descriptor whose vectors may be compared with a column's; `None` for imported vectors.
pub(crate) fn comparable_with(column: &StoredColumn) -> Result<Option<Descriptor>> {
    match named_by(column)? {
        Some(descriptor) if column.version != Some(descriptor.version()) => {
            Err(Error::OutdatedColumn(column.name.clone()))
        }
        descriptor => Ok(descriptor),
    }
}

/// The order of the table of descriptors, with imported columns last.
pub(crate) fn table_order(a: &StoredColumn, b: &StoredColumn) -> Ordering {
    let place = |column| named_by(column).ok().flatten().ok_or(column.id);
    place(a).cmp(&place(b))
}

/// The computed columns, or failing those the imported ones, in table order.
pub(crate) fn main_columns(held: &[StoredColumn]) -> Vec<StoredColumn> {
    let any_computed = held.iter().any(|column| column.version.is_some());
    let mut main: Vec<_> =
        held.iter().filter(|column| column.version.is_some() == any_computed).cloned().collect();
    main.sort_by(table_order);
    main
}

/// What the default method ranks by: the default set if it is all there, or else the main columns.
pub(crate) fn default_columns(held: &[StoredColumn]) -> Vec<StoredColumn> {
    let set = parse_set("default").unwrap_or_default();
    let whole = set.iter().map(|it| held.iter().find(|column| column.name == it.name()).cloned());
    whole.collect::<Option<_>>().unwrap_or_else(|| main_columns(held))
}
