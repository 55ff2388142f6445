//! The labelled objects that a ranking may learn from.

use std::collections::HashSet;

use akin3d_vector::Row;

/// A class of objects that count as similar.
pub type Class = u32;

/// The paper's training set T.
///
/// Copies share a row. They are one training object for each class that they carry, so that the
/// copies of one file cannot make a neighbourhood look pure.
#[derive(Clone, Debug, Default)]
pub struct Training {
    objects: Vec<(Row, Class)>,
}

impl Training {
    /// Of two objects at one distance from a query, the one that is earlier here is the nearer.
    pub fn new(labels: impl IntoIterator<Item = (Row, Class)>) -> Self {
        let mut seen = HashSet::new();
        Self { objects: labels.into_iter().filter(|&label| seen.insert(label)).collect() }
    }

    /// Each object's row and class.
    pub fn objects(&self) -> &[(Row, Class)] {
        &self.objects
    }

    /// Whether nothing is labelled.
    pub fn is_empty(&self) -> bool {
        self.objects.is_empty()
    }

    /// The `k` objects nearest by `distance`, nearest first, leaving out the query's `own` row.
    pub fn nearest(
        &self,
        k: usize,
        own: Option<Row>,
        distance: impl Fn(Row) -> f32,
    ) -> Vec<(Row, Class)> {
        let mut nearest = Vec::with_capacity(k.min(self.objects.len()) + 1);
        let mut reach = f32::INFINITY;
        for &(row, class) in &self.objects {
            let away = distance(row);
            if away < reach && Some(row) != own {
                let place = nearest.partition_point(|&(nearer, _)| nearer <= away);
                nearest.insert(place, (away, (row, class)));
                nearest.truncate(k);
                if nearest.len() == k {
                    reach = nearest.last().map_or(reach, |&(farthest, _)| farthest);
                }
            }
        }
        nearest.into_iter().map(|(_, object)| object).collect()
    }
}
