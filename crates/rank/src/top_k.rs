//! Top-k selection: of a list that is already complete, and of a stream.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use crate::Hit;

/// Nearest first. Ties go to the earlier row, so that no result depends on the order of the input.
pub fn nearest_first(a: &Hit, b: &Hit) -> Ordering {
    a.distance.total_cmp(&b.distance).then(a.row.cmp(&b.row))
}

/// Keeps the `k` nearest hits, in no order.
pub fn select(hits: &mut Vec<Hit>, k: usize) {
    if k < hits.len() {
        hits.select_nth_unstable_by(k, nearest_first);
        hits.truncate(k);
    }
}

/// Keeps the `k` nearest hits, nearest first.
pub fn select_sorted(hits: &mut Vec<Hit>, k: usize) {
    select(hits, k);
    hits.sort_unstable_by(nearest_first);
}

/// Keeps the `k` nearest hits and those that tie with the last, in no order.
pub fn select_with_ties(hits: &mut Vec<Hit>, k: usize) {
    if k == 0 {
        hits.clear();
    } else if k < hits.len() {
        let by_distance = |a: &Hit, b: &Hit| a.distance.total_cmp(&b.distance);
        let last = hits.select_nth_unstable_by(k - 1, by_distance).1.distance;
        hits.retain(|hit| hit.distance <= last);
    }
}

/// The `k` nearest items of a stream, for a scan that prunes by the k-th distance so far.
pub struct TopK<T> {
    k: usize,
    /// Distances are kept as bits: they are not negative, so their bits sort as they do.
    heap: BinaryHeap<(u32, T)>,
    /// Only an item nearer than this can still enter.
    pub threshold: f32,
}

impl<T: Ord> TopK<T> {
    pub fn new(k: usize) -> Self {
        Self { k, heap: BinaryHeap::new(), threshold: f32::INFINITY }
    }

    #[inline]
    pub fn push(&mut self, distance: f32, item: T) {
        if distance < self.threshold {
            if self.heap.len() < self.k {
                self.heap.push((distance.to_bits(), item));
            } else if let Some(mut farthest) = self.heap.peek_mut() {
                *farthest = (distance.to_bits(), item);
            }
            if self.heap.len() == self.k {
                self.threshold = self.heap.peek().map_or(0.0, |&(bits, _)| f32::from_bits(bits));
            }
        }
    }

    /// The items, nearest first.
    pub fn into_sorted(self) -> impl Iterator<Item = T> {
        self.heap.into_sorted_vec().into_iter().map(|(_, item)| item)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_and_streams_keep_what_a_stable_sort_puts_first() {
        let all = Vec::from_iter((0..60).map(|row| Hit { row, distance: (row * row % 17) as f32 }));
        let mut sorted = all.clone();
        sorted.sort_by_key(|hit| hit.distance as u32);
        for k in [0, 1, 7, 59, 60, usize::MAX] {
            let expected = &sorted[..k.min(all.len())];
            let (mut list, mut stream) = (all.clone(), TopK::new(k));
            select_sorted(&mut list, k);
            all.iter().for_each(|hit| stream.push(hit.distance, hit.row));
            assert_eq!(list, expected);
            assert!(stream.into_sorted().eq(expected.iter().map(|hit| hit.row)));
        }
    }
}
