//! The arrays that a collection is made of.

use akin3d_model::Result;
use akin3d_rank::Node;
use akin3d_store::{Scope, StoredColumn, Transaction};
use akin3d_vector::{Buffer, Code, Column, IdMap, Key, Metric, Row};

/// All that a collection has for each row. `nodes` and `codes` may stop short of the last rows.
pub(crate) struct Rows {
    pub id_map: IdMap,
    pub columns: Vec<Column>,
    pub nodes: Buffer<Node>,
    pub codes: Buffer<Code>,
}

impl Rows {
    pub fn empty(stored: &[StoredColumn]) -> Self {
        let columns = stored.iter().map(|column| Column::new(&column.name, column.space)).collect();
        Self {
            id_map: IdMap::default(),
            columns,
            nodes: Buffer::default(),
            codes: Buffer::default(),
        }
    }

    /// Removes a row, and moves the last row there.
    pub fn swap_remove(&mut self, row: Row) {
        self.id_map.swap_remove(row);
        self.columns.iter_mut().for_each(|column| column.swap_remove(row));
        if (row as usize) < self.nodes.len() {
            self.nodes.swap_remove(row as usize, 1);
            self.codes.swap_remove(row as usize, 1);
        }
    }

    /// Adds a row for each shape of `scope`, in the order of their contents. Returns how many get
    /// none because they lack a vector. An embedding that is lacking stays blank instead.
    pub fn read(
        &mut self,
        tx: &Transaction,
        stored: &[StoredColumn],
        scope: Scope,
    ) -> Result<usize> {
        let (first, shapes) = (self.id_map.keys.len(), tx.shape_ids(scope)?);
        self.id_map.extend(&Vec::from_iter(shapes.iter().map(|shape| shape.0 as Key)));
        for column in &mut self.columns {
            column.bytes.extend_with_zeros(shapes.len() * column.space.bytes());
        }
        let is_needed = |column: &StoredColumn| {
            !column.is_computed() || column.space.metric != Metric::Embedding
        };
        let needed = stored.iter().filter(|column| is_needed(column)).count();
        let mut found = vec![0; shapes.len()];
        tx.each_vector(stored, scope, |shape, column, vector| {
            if let Some(row) = self.id_map.row_of(shape.0 as Key).map(|row| row as usize) {
                self.columns[column].bytes[row * vector.len()..][..vector.len()]
                    .copy_from_slice(vector);
                found[row - first] += usize::from(is_needed(&stored[column]));
            }
        })?;
        let incomplete = (0..shapes.len()).rev().filter(|&place| found[place] < needed);
        Ok(incomplete.inspect(|&place| self.swap_remove((first + place) as Row)).count())
    }
}
