//! Each row's nearest by the fused distance, read from the kNN graph with no search.
//!
//! The lists name only originals, so the copies that each stands for are put back.

use akin3d_vector::{Column, Row};
use rustc_hash::FxHashMap;

use super::fusion::Scorer;
use super::graph::{Graph, MAX_NEIGHBOURS};
use crate::{Hit, top_k};

/// Up to this many rows, comparing all pairs is quick, and it misses nothing.
const MIN_ROWS: usize = 1024;
/// Copies are all but equal, so this many stand for a larger family, which would take square time.
const MAX_COPIES: usize = 64;

/// A graph's lists, with the copies of each original.
pub struct ListedNeighbours<'a> {
    graph: &'a Graph,
    columns: Vec<&'a Column>,
    copies: FxHashMap<Row, Vec<Row>>,
    copy_threshold: f32,
    wanted: usize,
}

impl<'a> ListedNeighbours<'a> {
    /// `None` where the lists are too short for `wanted` neighbours, or are not worth using.
    pub fn of(graph: &'a Graph, columns: &'a [Column], wanted: usize) -> Option<Self> {
        if wanted > MAX_NEIGHBOURS || graph.nodes.len() <= MIN_ROWS {
            return None;
        }
        let copy_threshold = graph.fusion.copy_threshold();
        let mut copies = FxHashMap::<_, Vec<_>>::default();
        for row in 0..graph.nodes.len() as Row {
            let original = graph.original(row, copy_threshold);
            if original != row {
                copies.entry(original).or_default().push(row);
            }
        }
        copies.values_mut().for_each(|family| family.truncate(MAX_COPIES));
        Some(Self { graph, columns: graph.own_columns(columns), copies, copy_threshold, wanted })
    }

    /// The wanted number of other rows, nearest first; `None` if the row's list has too few.
    pub fn nearest(&self, row: Row) -> Option<Vec<Hit>> {
        let Self { graph, columns, copy_threshold, .. } = self;
        let original = graph.original(row, *copy_threshold);
        let (mut hits, mut unmeasured) = (Vec::new(), vec![original]);
        let copies = |of: Row| self.copies.get(&of).into_iter().flatten().copied();
        unmeasured.extend(copies(original));
        for hit in graph.neighbours(original) {
            // A list holds no distance below the threshold.
            if original == row && hit.distance > *copy_threshold {
                hits.push(hit);
            } else {
                unmeasured.push(hit.row);
            }
            if hits.len() <= self.wanted || original != row {
                unmeasured.extend(copies(hit.row).take(self.wanted));
            }
        }
        unmeasured.retain(|&other| other != row);
        if !unmeasured.is_empty() {
            let scorer = Scorer::new(&graph.fusion, columns, |term| columns[term].vector(row));
            let measure =
                |row| Hit { row, distance: graph.fusion.log_distance(scorer.distances(row)) };
            hits.extend(unmeasured.into_iter().map(measure));
        }
        hits.sort_unstable_by_key(|hit| hit.row);
        hits.dedup_by_key(|hit| hit.row);
        top_k::select_sorted(&mut hits, self.wanted);
        let distance = graph.fusion.distance();
        hits.iter_mut().for_each(|hit| hit.distance = distance(hit.distance));
        (hits.len() == self.wanted).then_some(hits)
    }
}
