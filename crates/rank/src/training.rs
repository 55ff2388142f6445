//! The labelled objects that a ranking may learn from.

use std::borrow::Cow;

use akin3d_vector::Row;

use crate::top_k::TopK;

/// A class of objects that count as similar.
pub type Class = u32;

/// The paper's training set T.
///
/// Copies share a row. They count as one training object, so that copies of one file cannot make a
/// neighbourhood look pure. A row whose copies have different classes is left out.
#[derive(Clone, Debug, Default)]
pub struct Training {
    objects: Vec<(Row, Class)>,
}

impl Training {
    /// The set with these labels, whatever their order.
    pub fn new(labels: impl IntoIterator<Item = (Row, Class)>) -> Self {
        let mut labels = Vec::from_iter(labels);
        labels.sort_unstable();
        labels.dedup();
        let by_row = labels.chunk_by(|a, b| a.0 == b.0);
        Self { objects: by_row.filter(|classes| classes.len() == 1).flatten().copied().collect() }
    }

    /// The same set less the labels of `rows`.
    pub fn without(&self, rows: &[Row]) -> Cow<'_, Self> {
        let mut rest = Cow::Borrowed(self);
        if rows.iter().any(|&row| self.class_of(row).is_some()) {
            rest.to_mut().objects.retain(|(row, _)| !rows.contains(row));
        }
        rest
    }

    /// The class of a row.
    pub fn class_of(&self, row: Row) -> Option<Class> {
        let index = self.objects.binary_search_by_key(&row, |&(row, _)| row).ok()?;
        Some(self.objects[index].1)
    }

    /// Each object's row and class, in the order of the rows.
    pub fn objects(&self) -> &[(Row, Class)] {
        &self.objects
    }

    /// Whether nothing is labelled.
    pub fn is_empty(&self) -> bool {
        self.objects.is_empty()
    }

    /// The `k` objects nearest by `distance`, nearest first, leaving out the query's `own` row.
    /// No distance may be negative.
    pub fn nearest(
        &self,
        k: usize,
        own: Option<Row>,
        distance: impl Fn(Row) -> f32,
    ) -> Vec<(Row, Class)> {
        let mut nearest = TopK::new(k);
        for &(row, class) in &self.objects {
            let distance = distance(row);
            if distance < nearest.threshold && Some(row) != own {
                nearest.push(distance, (row, class));
            }
        }
        nearest.into_sorted().collect()
    }
}
