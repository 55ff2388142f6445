//! Building the kNN graph, and repairing it as rows come and go. To link a row is to find its edges.

use akin3d_vector::{Column, Row};
use rayon::prelude::*;

use super::fusion::Scorer;
use super::graph::{Graph, MAX_NEIGHBOURS, Node};
use super::ivf::IvfLists;
use super::shortlist::{Effort, Scored};
use crate::{Hit, top_k};

/// Rows search in parallel in batches and are inserted in order, so threads cannot change the graph.
const BATCH: usize = 128;
/// A row that has lost neighbours is linked again once it has fewer left than this.
const MIN_NEIGHBOURS: usize = MAX_NEIGHBOURS - 2;
/// The turn of a copy, which no row may find.
const NEVER: u32 = u32::MAX;

impl Graph {
    /// Links the rows that have no list or whose neighbours have left, and returns every row whose
    /// list changed. `progress` gets the rows done and the total, and can cancel with an error.
    pub fn link<E>(
        &mut self,
        columns: &[Column],
        progress: impl FnMut(usize, usize) -> Result<(), E>,
    ) -> Result<Vec<Row>, E> {
        let rows = (0..self.nodes.len() as Row).into_par_iter();
        let waiting: Vec<Row> = rows.filter(|&row| self.needs_linking(row)).collect();
        self.link_rows(&waiting, columns, progress)
    }

    /// Like [`Graph::link`], for these rows alone.
    pub fn link_rows<E>(
        &mut self,
        waiting: &[Row],
        columns: &[Column],
        mut progress: impl FnMut(usize, usize) -> Result<(), E>,
    ) -> Result<Vec<Row>, E> {
        let (columns, copy_threshold) = (self.own_columns(columns), self.fusion.copy_threshold());
        let rows = self.nodes.len() as Row;
        // New rows and waiting copies are cleared, and can be found only after their turn. Other
        // originals have turn 0.
        let first_turn = |node: &Node| node.original(copy_threshold).map_or(0, |_| NEVER);
        let mut turns = Vec::from_iter(self.nodes.iter().map(first_turn));
        for (turn, &row) in (1..).zip(waiting) {
            let node = &mut self.nodes[row as usize];
            if !node.is_linked() || node.original(copy_threshold).is_some() {
                (turns[row as usize], *node) = (turn, Node::default());
            }
        }
        let ivf = IvfLists::worthwhile(&self.codes, waiting.len());
        let mut changed = vec![false; rows as usize];
        for (batch, first) in waiting.chunks(BATCH).zip((0..).step_by(BATCH)) {
            progress(first, waiting.len())?;
            let search = |(index, &row): (usize, &Row)| {
                let admits =
                    |other: Row| turns[other as usize] <= (first + index) as u32 && other != row;
                self.nearest_rows(row, &columns, ivf.as_ref(), &admits)
            };
            let found: Vec<_> = batch.par_iter().enumerate().map(search).collect();
            for (&row, nearest) in batch.iter().zip(found) {
                self.connect(row, turns[row as usize] > 0, nearest, &mut changed);
                if self.nodes[row as usize].original(copy_threshold).is_some() {
                    turns[row as usize] = NEVER;
                }
            }
        }
        Ok((0..rows).filter(|&row| changed[row as usize]).collect())
    }

    fn needs_linking(&self, row: Row) -> bool {
        let left = self.neighbours(row).count();
        left == 0 || left < self.nodes[row as usize].edges().count().min(MIN_NEIGHBOURS)
    }

    fn nearest_rows(
        &self,
        row: Row,
        columns: &[&Column],
        ivf: Option<&IvfLists>,
        admits: &(dyn Fn(Row) -> bool + Sync),
    ) -> Vec<Hit> {
        let vectors = Vec::from_iter(columns.iter().map(|column| column.load(row)));
        let scorer = Scorer::new(&self.fusion, columns, |term| &vectors[term]);
        let effort = Effort::TO_LINK;
        let candidates = match ivf {
            Some(ivf) => ivf.nearest(scorer.code, effort.by_code, admits),
            None => self.nearest_codes(scorer.code, effort.by_code, admits),
        };
        let mut scored = Scored::new(columns.len());
        scored.add_nearest(&scorer, self, candidates, effort, admits);
        let mut nearest: Vec<_> = scored.hits(&self.fusion, 0).collect();
        nearest.sort_unstable_by(top_k::nearest_first);
        nearest
    }

    /// Gives `row` its edges, and adds the reverse edges where they are near enough.
    fn connect(&mut self, row: Row, is_new: bool, mut nearest: Vec<Hit>, changed: &mut [bool]) {
        let (copy_threshold, key) = (self.fusion.copy_threshold(), self.id_map.keys[row as usize]);
        // Rows of the same batch may have turned out to be copies since the search.
        nearest.retain(|hit| self.nodes[hit.row as usize].original(copy_threshold).is_none());
        let mut node = Node::default();
        if let Some(original) =
            nearest.first().filter(|hit| is_new && hit.distance < copy_threshold)
        {
            node.insert(self.id_map.keys[original.row as usize], original.distance);
        } else {
            nearest.extend(self.neighbours(row));
            for Hit { row: other, distance } in nearest {
                // Edges already lead to an old row, so it must not become a copy now.
                let distance = distance.max(copy_threshold);
                node.insert(self.id_map.keys[other as usize], distance);
                changed[other as usize] |= self.nodes[other as usize].insert(key, distance);
            }
        }
        changed[row as usize] |= node != self.nodes[row as usize];
        self.nodes[row as usize] = node;
    }
}
