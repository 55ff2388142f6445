//! Keeping the lists current as rows come and go.

use akin3d_vector::{Column, Row};
use rayon::prelude::*;

use super::cells::Cells;
use super::fusion::Scorer;
use super::graph::LINKS;
use super::shortlist::{Effort, Scored, by_level};
use super::{Graph, Node};

/// Rows search in parallel this many at a time, and then join in order, so threads change no list.
const WAVE: usize = 128;
/// A list that has lost neighbours is made again once it has fewer left than this.
const ENOUGH_LINKS: usize = LINKS - 2;

impl Graph {
    /// Links the rows that have no list or whose neighbours have left, and returns every row whose
    /// list changed. `progress` hears how many rows are done and of how many, and may stop the work.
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
        let (columns, copy_level) = (self.own_columns(columns), self.fusion.copy_level());
        let rows = self.nodes.len() as Row;
        // A row can be found once it has had its turn, or if it is an original that has a list.
        let mut turns = vec![0; rows as usize];
        for (turn, &row) in (1..).zip(waiting) {
            let node = &mut self.nodes[row as usize];
            if !node.is_linked() || node.original(copy_level).is_some() {
                (turns[row as usize], *node) = (turn, Node::default());
            }
        }
        let cells = Cells::worthwhile(&self.codes, waiting.len());
        let mut changed = vec![false; rows as usize];
        for (wave, first) in waiting.chunks(WAVE).zip((0..).step_by(WAVE)) {
            progress(first, waiting.len())?;
            let search = |(place, &row): (usize, &Row)| {
                let is_original =
                    |other: Row| self.nodes[other as usize].original(copy_level).is_none();
                let admits = |other: Row| {
                    turns[other as usize] <= (first + place) as u32
                        && other != row
                        && is_original(other)
                };
                self.nearest_rows(row, &columns, cells.as_ref(), &admits)
            };
            let found: Vec<_> = wave.par_iter().enumerate().map(search).collect();
            for (&row, nearest) in wave.iter().zip(found) {
                self.join(row, turns[row as usize] > 0, nearest, &mut changed);
            }
        }
        Ok((0..rows).filter(|&row| changed[row as usize]).collect())
    }

    fn needs_linking(&self, row: Row) -> bool {
        let left = self.neighbours(row).count();
        left == 0 || left < self.nodes[row as usize].edges().count().min(ENOUGH_LINKS)
    }

    fn nearest_rows(
        &self,
        row: Row,
        columns: &[&Column],
        cells: Option<&Cells>,
        admits: &(dyn Fn(Row) -> bool + Sync),
    ) -> Vec<(Row, f32)> {
        let (scorer, effort) =
            (Scorer::new(&self.fusion, columns, |term| columns[term].vector(row)), Effort::TO_LINK);
        let rough = match cells {
            Some(cells) => cells.nearest(scorer.code, effort.rough, admits),
            None => self.nearest_codes(scorer.code, effort.rough, admits),
        };
        let mut scored = Scored::new(columns.len());
        scored.add_nearest(&scorer, self, rough, effort, admits);
        let mut nearest: Vec<_> = scored.levels(&self.fusion, 0).collect();
        nearest.sort_unstable_by(by_level);
        nearest
    }

    /// Gives `row` its list, and offers it to the rows that it found.
    fn join(&mut self, row: Row, is_new: bool, mut nearest: Vec<(Row, f32)>, changed: &mut [bool]) {
        let (copy_level, key) = (self.fusion.copy_level(), self.id_map.keys[row as usize]);
        // Rows of the same wave may have turned out to be copies since the search.
        nearest.retain(|&(other, _)| self.nodes[other as usize].original(copy_level).is_none());
        let mut node = Node::default();
        match nearest.first() {
            Some(&(original, level)) if is_new && level < copy_level => {
                node.offer(self.id_map.keys[original as usize], level);
            }
            _ => {
                for (other, level) in
                    nearest.into_iter().chain(self.neighbours(row).collect::<Vec<_>>())
                {
                    // Other lists already hold an old row, so it must not become a copy now.
                    let level = level.max(copy_level);
                    node.offer(self.id_map.keys[other as usize], level);
                    changed[other as usize] |= self.nodes[other as usize].offer(key, level);
                }
            }
        }
        changed[row as usize] |= node != self.nodes[row as usize];
        self.nodes[row as usize] = node;
    }
}
