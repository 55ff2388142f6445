//! A transaction, with the few calls that every query is written in.

use std::cell::Cell;

use crate::engine::Connection;
use crate::value::{Fields, FromValue, Value};
use crate::{Error, Fault, Result, Store};

/// One consistent view of a library, with every query as a method.
pub struct Transaction<'a> {
    store: &'a Store,
    connection: &'a dyn Connection,
    changed_shapes: Cell<bool>,
    changed_labels: Cell<bool>,
    edited: Cell<bool>,
    /// The page whose sheets were last dropped, so that a run of new shapes drops it once.
    pub(crate) dropped_page: Cell<Option<i64>>,
}

impl<'a> Transaction<'a> {
    pub(crate) fn new(store: &'a Store, connection: &'a dyn Connection) -> Self {
        let (changed_shapes, changed_labels, edited, dropped_page) = Default::default();
        Self { store, connection, changed_shapes, changed_labels, edited, dropped_page }
    }

    /// The library that this is a view of.
    pub fn store(&self) -> &'a Store {
        self.store
    }

    /// A number that grows with every commit that changes models, vectors or neighbours.
    pub fn generation(&self) -> Result<u64> {
        self.value("SELECT generation FROM library", &[])
    }

    /// A number that grows with the generation, and with every commit that changes labels.
    pub fn revision(&self) -> Result<u64> {
        self.value("SELECT generation + label_generation FROM library", &[])
    }

    /// A number that grows with the revision, and with every other commit that users can see.
    pub fn edition(&self) -> Result<u64> {
        self.value("SELECT generation + label_generation + edits FROM library", &[])
    }

    /// What the database finds wrong with its own structures.
    pub fn damage(&self) -> Result<Vec<String>> {
        self.with_connection(|it| it.damage())
    }

    pub(crate) fn is_postgres(&self) -> bool {
        self.store.is_postgres()
    }

    pub(crate) fn with_connection<T>(
        &self,
        work: impl FnOnce(&dyn Connection) -> Result<T, Fault>,
    ) -> Result<T> {
        work(self.connection).map_err(|fault| self.error(fault))
    }

    pub(crate) fn error(&self, fault: Fault) -> Error {
        self.store.error(fault)
    }

    pub(crate) fn commit(self) -> Result<()> {
        if self.changed_shapes.get() {
            self.execute("UPDATE library SET generation = generation + 1", &[])?;
        }
        if self.changed_labels.get() {
            self.execute("UPDATE library SET label_generation = label_generation + 1", &[])?;
        }
        if self.edited.get() {
            self.execute("UPDATE library SET edits = edits + 1", &[])?;
        }
        self.execute("COMMIT", &[]).map(drop)
    }

    /// Returns how many rows changed.
    pub(crate) fn execute(&self, sql: &str, parameters: &[Value]) -> Result<u64> {
        self.with_connection(|it| it.execute(sql, parameters))
    }

    /// Like `execute`, for a change that rankings must notice: it starts a new generation.
    pub(crate) fn change(&self, sql: &str, parameters: &[Value]) -> Result<u64> {
        let changed = self.execute(sql, parameters)?;
        self.changed_shapes.update(|before| before || changed > 0);
        Ok(changed)
    }

    /// Like `execute`, for a change that only users must notice: it starts a new edition.
    pub(crate) fn edit(&self, sql: &str, parameters: &[Value]) -> Result<u64> {
        let changed = self.execute(sql, parameters)?;
        self.edited.update(|before| before || changed > 0);
        Ok(changed)
    }

    pub(crate) fn note_edit(&self) {
        self.edited.set(true);
    }

    pub(crate) fn note_label_change(&self) {
        self.changed_labels.set(true);
    }

    pub(crate) fn each(
        &self,
        sql: &str,
        parameters: &[Value],
        mut visit: impl FnMut(Fields) -> Result<(), Fault>,
    ) -> Result<()> {
        self.with_connection(|it| it.query(sql, parameters, &mut visit))
    }

    pub(crate) fn all<T>(
        &self,
        sql: &str,
        parameters: &[Value],
        mut read: impl FnMut(Fields) -> Result<T, Fault>,
    ) -> Result<Vec<T>> {
        let mut rows = Vec::new();
        self.each(sql, parameters, |fields| read(fields).map(|row| rows.push(row)))?;
        Ok(rows)
    }

    /// The one row of a query that finds at most one.
    pub(crate) fn optional<T>(
        &self,
        sql: &str,
        parameters: &[Value],
        read: impl FnMut(Fields) -> Result<T, Fault>,
    ) -> Result<Option<T>> {
        Ok(self.all(sql, parameters, read)?.pop())
    }

    /// The one field of a query that always finds one row.
    pub(crate) fn value<T: for<'v> FromValue<'v>>(
        &self,
        sql: &str,
        parameters: &[Value],
    ) -> Result<T> {
        self.optional(sql, parameters, |mut fields| fields.next())?
            .ok_or_else(|| self.error(Fault::Damaged(format!("no row for {sql}"))))
    }
}
