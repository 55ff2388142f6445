//! What is searched, and what is asked of it.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use akin3d_vector::{Bounds, Column, Row};

use crate::default::FirstSearch;
use crate::{Class, Graph, Hit, Training, top_k};

/// The distinct objects that can be found, one a row.
#[derive(Clone, Copy)]
pub struct Collection<'a> {
    /// Each descriptor's vectors, all with the same rows.
    pub columns: &'a [Column],
    /// A graph for each choice of columns that the default method is to rank by.
    pub graphs: &'a [Arc<Graph>],
}

impl<'a> Collection<'a> {
    /// The collection whose rows these columns describe.
    pub fn new(columns: &'a [Column]) -> Self {
        Self { columns, graphs: &[] }
    }

    pub(crate) fn graph_of(self, columns: &[usize]) -> &'a Graph {
        let columns: Vec<_> = columns.iter().map(|&column| &self.columns[column]).collect();
        self.graphs
            .iter()
            .find(|graph| graph.fusion.is_of(&columns))
            .expect("the default method has its graph")
    }

    /// The number of rows.
    pub fn rows(self) -> usize {
        self.columns.first().map_or(0, Column::len)
    }

    /// An example from outside the collection, with one stored vector for each column.
    pub fn example(self, vectors: Vec<Vec<u8>>) -> Example<'a> {
        assert_eq!(vectors.len(), self.columns.len());
        Example::new(self, vectors.into_iter().map(Cow::Owned).collect(), None)
    }

    /// One of the collection's own rows as an example.
    pub fn member(self, row: Row) -> Example<'a> {
        let vectors = self.columns.iter().map(|column| column.vector(row).into()).collect();
        Example::new(self, vectors, Some(row))
    }
}

/// The object to search for. It caches its distances, so further queries with it are cheap.
pub struct Example<'a> {
    /// The collection to search.
    pub collection: Collection<'a>,
    /// Its own row, if it is a member. That row's label is never used. The row is ranked like any
    /// other, since copies may share it: the caller removes the object itself from the results.
    pub row: Option<Row>,
    vectors: Vec<Cow<'a, [u8]>>,
    distances: Vec<OnceLock<Vec<f32>>>,
    bounds: Vec<OnceLock<Bounds>>,
    pub(crate) nearest: FirstSearch,
}

impl<'a> Example<'a> {
    fn new(collection: Collection<'a>, vectors: Vec<Cow<'a, [u8]>>, row: Option<Row>) -> Self {
        let distances = vec![OnceLock::new(); vectors.len()];
        let bounds = vec![OnceLock::new(); vectors.len()];
        Self { collection, row, distances, bounds, vectors, nearest: FirstSearch::default() }
    }

    /// Its stored vector for one column.
    pub fn vector(&self, column: usize) -> &[u8] {
        &self.vectors[column]
    }

    /// Its distance to every row, by one column.
    pub fn distances(&self, column: usize) -> &[f32] {
        self.distances[column]
            .get_or_init(|| self.collection.columns[column].distances(self.vector(column)))
    }

    pub(crate) fn bounds(&self, column: usize) -> &Bounds {
        let vectors = &self.collection.columns[column];
        self.bounds[column].get_or_init(|| {
            if vectors.is_quantized() {
                return vectors.bounds(self.vector(column));
            }
            Bounds { lower: self.distances(column).into(), upper: self.distances(column).into() }
        })
    }

    /// Its distance to one row at a time, by one column.
    pub(crate) fn measure(&self, column: usize) -> impl Fn(Row) -> f32 {
        let (vectors, vector) = (&self.collection.columns[column], self.vector(column));
        let probe = vectors.space.probe(vector);
        move |row| probe.distance(vectors.vector(row))
    }
}

/// One request for a ranking.
#[derive(Clone, Copy)]
pub struct Query<'a> {
    /// The object to search for.
    pub example: &'a Example<'a>,
    /// The labels that the ranking may use. They may be of rows that are left out.
    pub training: &'a Training,
    /// For each row, whether it is excluded from the database, as the training half is in the paper.
    pub left_out: Option<&'a [bool]>,
    /// For each row, whether it may be a result. This changes no distance.
    pub filter: Option<&'a [bool]>,
    /// How many rows are wanted; `usize::MAX` for all.
    pub wanted: usize,
}

impl<'a> Query<'a> {
    /// Asks for every row.
    pub fn new(example: &'a Example<'a>, training: &'a Training) -> Self {
        Self { example, training, left_out: None, filter: None, wanted: usize::MAX }
    }

    /// Whether `row` is in the database, that is, not left out.
    pub(crate) fn is_present(&self, row: Row) -> bool {
        !self.left_out.is_some_and(|left_out| left_out[row as usize])
    }

    /// Whether `row` is in the database and passes the filter.
    pub fn admits(&self, row: Row) -> bool {
        self.is_present(row) && self.filter.is_none_or(|filter| filter[row as usize])
    }

    /// The label of `row`, unless that is the example's own row.
    pub(crate) fn class_of(&self, row: Row) -> Option<Class> {
        self.training.class_of(row).filter(|_| Some(row) != self.example.row)
    }

    /// The wanted hits, given a distance for every row.
    pub(crate) fn hits(&self, distances: &[f32]) -> Vec<Hit> {
        // Branch-free, because a filter that passes a random half defeats branch prediction.
        let mut hits = vec![Hit { row: 0, distance: 0.0 }; distances.len()];
        let mut kept = 0;
        for (row, &distance) in (0..).zip(distances) {
            hits[kept] = Hit { row, distance };
            kept += usize::from(self.admits(row));
        }
        hits.truncate(kept);
        top_k::select_with_ties(&mut hits, self.wanted);
        hits
    }
}
