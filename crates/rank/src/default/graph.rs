//! Each row's list of its nearest rows.

use std::sync::Arc;

use akin3d_vector::{Buffer, Code, Column, IdMap, Key, NearestCodes, Row};
use rayon::prelude::*;

use super::Fusion;
use super::fusion::Scorer;

/// How many neighbours a row keeps.
pub const LINKS: usize = 16;
/// One thread scans this many codes at a time.
const CODES_A_TASK: usize = 1 << 16;

/// A row's nearest rows, nearest first. It is all zeros until the row is linked.
///
/// Copies would fill each other's lists, so one stands for all: a copy's list holds only its
/// original, and no list holds a copy.
#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Node {
    keys: [Key; LINKS],
    levels: [f32; LINKS],
}

impl Node {
    /// The stored form.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.edges()
            .flat_map(|(key, level)| [key.to_le_bytes(), level.to_le_bytes()])
            .flatten()
            .collect()
    }

    /// Reads the stored form.
    pub fn from_bytes(bytes: &[u8]) -> Self {
        let mut node = Self::default();
        for [key, level] in bytes.as_chunks().0.as_chunks().0 {
            node.offer(Key::from_le_bytes(*key), f32::from_le_bytes(*level));
        }
        node
    }

    /// Each neighbour's key and level.
    pub fn edges(&self) -> impl Iterator<Item = (Key, f32)> + Clone {
        self.keys.into_iter().zip(self.levels).take_while(|&(key, _)| key != 0)
    }

    /// Whether the row has a list yet.
    pub fn is_linked(&self) -> bool {
        self.keys[0] != 0
    }

    /// The original, if this is a copy.
    pub(crate) fn original(&self, copy_level: f32) -> Option<Key> {
        self.edges().next().filter(|&(_, level)| level < copy_level).map(|(key, _)| key)
    }

    /// Takes a neighbour in if it is near enough and new, and says whether it did.
    pub(crate) fn offer(&mut self, key: Key, level: f32) -> bool {
        let place = self.edges().take_while(|&(_, nearer)| nearer <= level).count();
        if place == LINKS || self.keys.contains(&key) {
            return false;
        }
        self.keys[place..].rotate_right(1);
        self.levels[place..].rotate_right(1);
        (self.keys[place], self.levels[place]) = (key, level);
        true
    }
}

/// What the default ranking keeps about a collection, for one choice of its columns.
#[derive(Clone, Debug)]
pub struct Graph {
    /// The distance that the lists are by.
    pub fusion: Fusion,
    /// Lists name their neighbours by key, so that they outlast changes to the rows.
    pub id_map: Arc<IdMap>,
    /// Each row's list.
    pub nodes: Buffer<Node>,
    /// Each row's code, by which candidates are found.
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
        let code =
            |row: usize| self.fusion.code_of(&columns, |term| columns[term].vector(row as Row));
        // Not in parallel: a caller may hold a lock that a stolen task would wait for.
        let codes: Vec<Code> = (self.codes.len()..self.id_map.keys.len()).map(code).collect();
        self.nodes.extend_with_zeros(codes.len());
        self.codes.extend_from_slice(&codes);
    }

    /// Those of `columns` that the fusion names, in its order.
    pub fn own_columns<'c>(&self, columns: &'c [Column]) -> Vec<&'c Column> {
        self.fusion.places_in(columns).into_iter().map(|place| &columns[place]).collect()
    }

    /// The neighbours of a row that are still there, each with its level.
    pub(crate) fn neighbours(&self, row: Row) -> impl Iterator<Item = (Row, f32)> + Clone {
        self.nodes[row as usize]
            .edges()
            .filter_map(|(key, level)| Some((self.id_map.row_of(key)?, level)))
    }

    /// How far each row from `first` on is from an object, which has a vector for each of `columns`.
    pub fn log_distances(&self, columns: &[Column], vectors: &[Vec<u8>], first: usize) -> Vec<f32> {
        let (places, columns) = (self.fusion.places_in(columns), self.own_columns(columns));
        let scorer = Scorer::new(&self.fusion, &columns, |term| &vectors[places[term]]);
        let rows = (first..self.nodes.len()).into_par_iter();
        rows.map(|row| self.fusion.level(scorer.distances(row as Row))).collect()
    }

    /// The code of an object, which has a vector for each of `columns`.
    pub fn code_of(&self, columns: &[Column], vectors: &[Vec<u8>]) -> Code {
        let places = self.fusion.places_in(columns);
        self.fusion.code_of(&self.own_columns(columns), |term| &vectors[places[term]])
    }

    /// The row that stands for this one: itself, unless it is a copy.
    pub(crate) fn original(&self, row: Row, copy_level: f32) -> Row {
        self.nodes[row as usize]
            .original(copy_level)
            .and_then(|key| self.id_map.row_of(key))
            .unwrap_or(row)
    }

    /// The admitted rows whose codes are nearest to `code`, nearest first.
    pub fn nearest_codes(
        &self,
        code: Code,
        wanted: usize,
        admits: &(dyn Fn(Row) -> bool + Sync),
    ) -> Vec<Row> {
        let start = || NearestCodes::new(code, wanted);
        let scan = |mut nearest: NearestCodes, (task, codes): (usize, &[Code])| {
            nearest.scan(codes, |place| {
                Some((task * CODES_A_TASK + place) as Row).filter(|&row| admits(row))
            });
            nearest
        };
        self.codes
            .par_chunks(CODES_A_TASK)
            .enumerate()
            .fold(start, scan)
            .reduce(start, NearestCodes::merge)
            .rows()
    }
}
