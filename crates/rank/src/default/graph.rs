//! The kNN graph: each row's edges to its nearest rows, and its binary code.

use std::sync::Arc;

use akin3d_vector::{Buffer, Code, Column, IdMap, Key, NearestCodes, Row};
use rayon::prelude::*;

use super::fusion::{Fusion, Scorer};
use crate::Hit;

/// The k of the kNN graph.
pub const MAX_NEIGHBOURS: usize = 16;
/// Fewer codes than this are not worth handing to another thread.
const MIN_CODES_PER_TASK: usize = 1 << 16;
const ROWS_PER_LOAD: usize = 32;

/// A row's kNN edges, nearest first. It is all zeros until the row is linked.
///
/// Copies would fill each other's lists, so one of them, the original, represents them all. A copy
/// has a single edge, to its original, and no edge leads to a copy.
#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Node {
    keys: [Key; MAX_NEIGHBOURS],
    log_distances: [f32; MAX_NEIGHBOURS],
}

impl Node {
    /// The stored form.
    pub fn to_bytes(&self) -> Vec<u8> {
        let bytes = |(key, distance): (Key, f32)| [key.to_le_bytes(), distance.to_le_bytes()];
        self.edges().flat_map(bytes).flatten().collect()
    }

    /// Reads the stored form.
    pub fn from_bytes(bytes: &[u8]) -> Self {
        let mut node = Self::default();
        for [key, distance] in bytes.as_chunks().0.as_chunks().0 {
            node.insert(Key::from_le_bytes(*key), f32::from_le_bytes(*distance));
        }
        node
    }

    /// Each neighbour's key and fused log-distance.
    pub fn edges(&self) -> impl Iterator<Item = (Key, f32)> + Clone {
        self.keys.into_iter().zip(self.log_distances).take_while(|&(key, _)| key != 0)
    }

    /// Whether the row has a list yet.
    pub fn is_linked(&self) -> bool {
        self.keys[0] != 0
    }

    /// The original, if this is a copy.
    pub(crate) fn original(&self, copy_threshold: f32) -> Option<Key> {
        self.edges().next().filter(|&(_, distance)| distance < copy_threshold).map(|(key, _)| key)
    }

    /// Inserts an edge if it is new and among the nearest. Returns whether it did.
    pub(crate) fn insert(&mut self, key: Key, distance: f32) -> bool {
        let index = self.edges().take_while(|&(_, nearer)| nearer <= distance).count();
        if index == MAX_NEIGHBOURS || self.keys.contains(&key) {
            return false;
        }
        self.keys[index..].rotate_right(1);
        self.log_distances[index..].rotate_right(1);
        (self.keys[index], self.log_distances[index]) = (key, distance);
        true
    }
}

/// The default ranking's index of a collection, for one choice of its columns.
#[derive(Clone, Debug)]
pub struct Graph {
    /// The distance that the edges were chosen by.
    pub fusion: Fusion,
    /// Edges name their neighbours by key, so they stay valid when rows move.
    pub id_map: Arc<IdMap>,
    /// Each row's edges.
    pub nodes: Buffer<Node>,
    /// Each row's binary code, which is scanned to find candidates.
    pub codes: Buffer<Code>,
}

impl Graph {
    /// A graph in which no row is linked yet. `columns` holds those that `fusion` names.
    pub fn unlinked(fusion: Fusion, columns: &[Column], id_map: Arc<IdMap>) -> Self {
        let mut graph = Self { fusion, id_map, nodes: Buffer::default(), codes: Buffer::default() };
        graph.add_rows(columns);
        graph
    }

    /// A graph of some of `columns` with every row linked, for a collection that stores none.
    pub fn of(columns: &[Column], chosen: &[usize]) -> Self {
        let fusion = Fusion::of(&chosen.iter().map(|&column| &columns[column]).collect::<Vec<_>>());
        let mut graph =
            Self::unlinked(fusion, columns, Arc::new((1..=columns[0].len() as Key).collect()));
        let Ok(_) = graph.link(columns, |_, _| Ok::<_, std::convert::Infallible>(()));
        graph
    }

    /// Adds a code and an empty list for each row that the columns have gained.
    pub fn add_rows(&mut self, columns: &[Column]) {
        let columns = self.own_columns(columns);
        let rows = self.id_map.keys.len();
        self.nodes.extend_with_zeros(rows - self.codes.len());
        // Not in parallel: a caller may hold a lock that a stolen task would wait for.
        for first in (self.codes.len()..rows).step_by(ROWS_PER_LOAD) {
            let batch = first..rows.min(first + ROWS_PER_LOAD);
            let loaded = Vec::from_iter(columns.iter().map(|it| it.load_rows(batch.clone())));
            for index in 0..batch.len() {
                let vector = |term: usize| {
                    let length = columns[term].space.bytes();
                    &loaded[term][index * length..][..length]
                };
                self.codes.extend_from_slice(&[self.fusion.code_of(&columns, vector)]);
            }
        }
    }

    /// Those of `columns` that the fusion names, in its order.
    pub fn own_columns<'c>(&self, columns: &'c [Column]) -> Vec<&'c Column> {
        self.fusion.places_in(columns).into_iter().map(|index| &columns[index]).collect()
    }

    /// The neighbours of a row that have not been removed, each with its log-distance.
    pub(crate) fn neighbours(&self, row: Row) -> impl Iterator<Item = Hit> {
        let hit = |(key, distance)| Some(Hit { row: self.id_map.row_of(key)?, distance });
        self.nodes[row as usize].edges().filter_map(hit)
    }

    /// The fused log-distance to each row from `first` on. `vectors` has one for each of `columns`.
    pub fn log_distances(&self, columns: &[Column], vectors: &[Vec<u8>], first: usize) -> Vec<f32> {
        let (indices, columns) = (self.fusion.places_in(columns), self.own_columns(columns));
        let scorer = Scorer::new(&self.fusion, &columns, |term| &vectors[indices[term]]);
        let rows = (first..self.nodes.len()).into_par_iter();
        rows.map(|row| self.fusion.log_distance(scorer.distances(row as Row))).collect()
    }

    /// The binary code of an object, which has a vector for each of `columns`.
    pub fn code_of(&self, columns: &[Column], vectors: &[Vec<u8>]) -> Code {
        let indices = self.fusion.places_in(columns);
        self.fusion.code_of(&self.own_columns(columns), |term| &vectors[indices[term]])
    }

    /// The row's original if it is a copy, and otherwise the row itself.
    pub(crate) fn original(&self, row: Row, copy_threshold: f32) -> Row {
        let original = self.nodes[row as usize].original(copy_threshold);
        original.and_then(|key| self.id_map.row_of(key)).unwrap_or(row)
    }

    /// The admitted rows nearest to `code` by Hamming distance, nearest first.
    pub fn nearest_codes(
        &self,
        code: Code,
        wanted: usize,
        admits: &(dyn Fn(Row) -> bool + Sync),
    ) -> Vec<Row> {
        // Each task starts without a threshold, so there is only one for each thread.
        let share = self.codes.len().div_ceil(rayon::current_num_threads()).max(MIN_CODES_PER_TASK);
        let scan = |(task, codes): (usize, &[Code])| {
            let mut nearest = NearestCodes::new(code, wanted);
            let row_at = |index| Some((task * share + index) as Row).filter(|&row| admits(row));
            nearest.scan(codes, row_at);
            nearest
        };
        let tasks = self.codes.par_chunks(share).enumerate().map(scan);
        tasks.reduce_with(NearestCodes::merge).map_or_else(Vec::new, NearestCodes::rows)
    }
}
