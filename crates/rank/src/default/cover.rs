//! An order of rows in which every start of the list covers the kNN graph well.
//!
//! It is the greedy solution to facility location, with lazy updates (Minoux, 1978): each next row
//! is the one that brings the others nearest to a chosen row.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use akin3d_vector::Row;

use super::graph::Graph;
use crate::meaning::affinity;

impl Graph {
    /// The `waiting` rows, best first, where all others count as chosen already.
    pub fn covering_order(&self, waiting: &[Row]) -> Vec<Row> {
        let rows = self.nodes.len();
        let mut coverage = vec![1.0_f32; rows];
        waiting.iter().for_each(|&row| coverage[row as usize] = 0.0);
        let is_waiting = Vec::from_iter(coverage.iter().map(|&covered| covered == 0.0));
        // For each waiting row, those that could borrow from it.
        let mut borrowers: Vec<Vec<(Row, f32)>> = vec![Vec::new(); rows];
        for &row in waiting {
            borrowers[row as usize].push((row, 1.0));
            for hit in self.neighbours(row) {
                let (other, weight) = (hit.row as usize, affinity(hit.distance));
                if is_waiting[other] {
                    borrowers[other].push((row, weight));
                } else {
                    coverage[row as usize] = coverage[row as usize].max(weight);
                }
            }
        }
        // Gains are not negative, so their bits sort as they do.
        let gain = |row: Row, coverage: &[f32]| {
            let gains = borrowers[row as usize].iter().map(|&(it, to)| to - coverage[it as usize]);
            (gains.fold(0.0, |sum, gain| sum + gain.max(0.0)).to_bits(), Reverse(row))
        };
        let mut queue = BinaryHeap::from_iter(waiting.iter().map(|&row| gain(row, &coverage)));
        let mut order = Vec::with_capacity(waiting.len());
        while let Some((_, Reverse(row))) = queue.pop() {
            let now = gain(row, &coverage);
            if queue.peek().is_some_and(|next| *next > now) {
                queue.push(now);
                continue;
            }
            order.push(row);
            for &(other, weight) in &borrowers[row as usize] {
                coverage[other as usize] = coverage[other as usize].max(weight);
            }
        }
        order
    }
}
