//! The library's shapes as rows of vector columns: what every ranking works on.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use akin3d_store::{StoredColumn, Transaction};
use akin3d_vector::{Column, Row};

use crate::{Descriptor, Error, Library, Result, ShapeId, descriptors};

/// How many choices of columns stay loaded.
const MOST_CACHED: usize = 4;

/// Some columns of one generation of a library. A row is a shape, so copies are one row.
#[derive(Debug)]
pub struct Collection {
    /// The vectors.
    pub columns: Vec<Column>,
    /// For each column, the descriptor that makes a query's vector; `None` where it was imported.
    pub descriptors: Vec<Option<Descriptor>>,
    /// The shape of each row, in an order that depends on the shapes' contents alone.
    pub shapes: Vec<ShapeId>,
    /// How many shapes have no row because they lack a vector in one of the columns.
    pub left_out: usize,
    generation: u64,
    rows: HashMap<ShapeId, Row>,
}

impl Collection {
    /// The row of a shape.
    pub fn row_of(&self, shape: ShapeId) -> Option<Row> {
        self.rows.get(&shape).copied()
    }

    fn load(records: &Transaction, stored: &[StoredColumn]) -> Result<Self> {
        let descriptors = stored.iter().map(descriptors::comparable_with).collect::<Result<_>>()?;
        let all = records.shape_ids()?;
        let places = rows_of(&all);
        let mut found = vec![0; all.len()];
        let mut tables: Vec<_> =
            stored.iter().map(|column| vec![0; all.len() * column.space.bytes()]).collect();
        records.each_vector(stored, |shape, column, vector| {
            if let Some(&place) = places.get(&shape) {
                tables[column][place as usize * vector.len()..][..vector.len()]
                    .copy_from_slice(vector);
                found[place as usize] += 1;
            }
        })?;

        let complete = || (0..all.len()).filter(|&place| found[place] == stored.len());
        let shapes: Vec<_> = complete().map(|place| all[place]).collect();
        let columns = stored.iter().zip(tables).map(|(stored, table)| {
            let (mut column, length) =
                (Column::new(&stored.name, stored.space), stored.space.bytes());
            complete().for_each(|place| column.push(&table[place * length..][..length]));
            column
        });
        Ok(Self {
            columns: columns.collect(),
            descriptors,
            left_out: all.len() - shapes.len(),
            generation: records.generation()?,
            rows: rows_of(&shapes),
            shapes,
        })
    }
}

fn rows_of(shapes: &[ShapeId]) -> HashMap<ShapeId, Row> {
    shapes.iter().copied().zip(0..).collect()
}

/// The collections of the latest generation that was asked for.
#[derive(Default)]
pub(crate) struct Cache(Mutex<Vec<Arc<Collection>>>);

impl Library {
    /// The columns with these names, in this order; with no names, all columns in table order.
    pub fn collection(&self, names: &[String]) -> Result<Arc<Collection>> {
        self.store.read(|records| self.collection_in(records, names))
    }

    /// Like [`Library::collection`], as `records` sees it, so that every row has its models there.
    pub(crate) fn collection_in(
        &self,
        records: &Transaction,
        names: &[String],
    ) -> Result<Arc<Collection>> {
        let stored = choose(records.columns()?, names)?;
        let generation = records.generation()?;
        // The lock is held while loading, so that many readers share one load.
        let mut cache = self.collections.0.lock().unwrap_or_else(PoisonError::into_inner);
        cache.retain(|cached| cached.generation >= generation);
        let same_columns = |cached: &Collection| {
            cached.columns.iter().map(|column| &column.name).eq(stored.iter().map(|it| &it.name))
        };
        if let Some(cached) =
            cache.iter().find(|it| it.generation == generation && same_columns(it))
        {
            return Ok(cached.clone());
        }
        cache.truncate(MOST_CACHED - 1);
        cache.insert(0, Arc::new(Collection::load(records, &stored)?));
        Ok(cache[0].clone())
    }
}

fn choose(mut held: Vec<StoredColumn>, names: &[String]) -> Result<Vec<StoredColumn>> {
    if names.is_empty() {
        held.sort_by(descriptors::table_order);
        return Ok(held);
    }
    let find = |name: &String| held.iter().find(|column| column.name == *name).cloned();
    names.iter().map(|name| find(name).ok_or_else(|| Error::MissingColumn(name.clone()))).collect()
}
