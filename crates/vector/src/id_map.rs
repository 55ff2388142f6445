//! The id map, between the stable keys of objects and their current rows.

use crate::{Buffer, Row};

/// The stable id of an object, whose row changes as others are removed. Keys are small, start at 1
/// and are never reused.
pub type Key = u32;

/// The key of each row, and the row of each key.
#[derive(Clone, Debug, Default)]
pub struct IdMap {
    /// Indexed by row.
    pub keys: Buffer<Key>,
    /// Indexed by key: the row plus 1, or 0 if absent, so unused keys cost only untouched zero pages.
    pub rows: Buffer<Row>,
}

impl IdMap {
    /// The row of an object that is present.
    #[inline]
    pub fn row_of(&self, key: Key) -> Option<Row> {
        let row = self.rows.get(key as usize)?.wrapping_sub(1);
        ((row as usize) < self.keys.len()).then_some(row)
    }

    /// Appends a row for each of `keys`.
    pub fn extend(&mut self, keys: &[Key]) {
        let end = keys.iter().max().map_or(0, |&key| key as usize + 1);
        self.rows.extend_with_zeros(end.saturating_sub(self.rows.len()));
        for (&key, row) in keys.iter().zip(self.keys.len() as Row..) {
            self.rows[key as usize] = row + 1;
        }
        self.keys.extend_from_slice(keys);
    }

    /// Removes a row, and moves the last row there.
    pub fn swap_remove(&mut self, row: Row) {
        let (gone, moved) = (self.keys[row as usize], self.keys[self.keys.len() - 1]);
        self.keys.swap_remove(row as usize, 1);
        self.rows[moved as usize] = row + 1;
        self.rows[gone as usize] = 0;
    }
}

impl FromIterator<Key> for IdMap {
    fn from_iter<I: IntoIterator<Item = Key>>(keys: I) -> Self {
        let mut id_map = Self::default();
        id_map.extend(&Vec::from_iter(keys));
        id_map
    }
}
