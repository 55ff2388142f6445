//! Which object is in which row.

use crate::{Buffer, Row};

/// Names an object for good, while rows move as objects leave. Keys are small, start at 1 and are
/// never used twice.
pub type Key = u32;

const ABSENT: Row = Row::MAX;

/// The key of each row, and the row of each key.
#[derive(Clone, Debug, Default)]
pub struct Roster {
    /// By row.
    pub keys: Buffer<Key>,
    /// By key.
    pub rows: Buffer<Row>,
}

impl Roster {
    /// The row of an object that is present.
    #[inline]
    pub fn row_of(&self, key: Key) -> Option<Row> {
        self.rows.get(key as usize).copied().filter(|&row| (row as usize) < self.keys.len())
    }

    /// Gives `key` the next row.
    pub fn push(&mut self, key: Key) {
        let missing = (key as usize + 1).saturating_sub(self.rows.len());
        self.rows.extend_from_slice(&vec![ABSENT; missing]);
        self.rows[key as usize] = self.keys.len() as Row;
        self.keys.extend_from_slice(&[key]);
    }

    /// Removes a row, and moves the last row there.
    pub fn swap_remove(&mut self, row: Row) {
        let (gone, moved) = (self.keys[row as usize], self.keys[self.keys.len() - 1]);
        self.keys.swap_remove(row as usize, 1);
        self.rows[moved as usize] = row;
        self.rows[gone as usize] = ABSENT;
    }
}

impl FromIterator<Key> for Roster {
    fn from_iter<I: IntoIterator<Item = Key>>(keys: I) -> Self {
        let mut roster = Self::default();
        keys.into_iter().for_each(|key| roster.push(key));
        roster
    }
}
