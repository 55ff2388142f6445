//! A k-d tree over signatures.

use crate::signature::{Place, apart};

const LEAF: usize = 8;

#[derive(Clone, Copy)]
struct Entry {
    place: Place,
    shape: usize,
    /// For the middle entry of a range: the axis that splits it, and its lowest shape number.
    axis: usize,
    earliest: usize,
}

/// Each range has its median in the middle, and is laid out in the same way on either side.
pub struct KdTree(Vec<Entry>);

/// The nearest shapes found so far.
pub struct Nearest {
    /// Only shapes with a lower number count.
    before: usize,
    max: usize,
    found: Vec<(f32, usize)>,
}

impl Nearest {
    pub fn new(max: usize, before: usize) -> Self {
        Self { before, max, found: Vec::new() }
    }

    /// Nearest first.
    pub fn shapes(self) -> impl Iterator<Item = usize> {
        self.found.into_iter().map(|(_, shape)| shape)
    }

    fn reach(&self) -> f32 {
        self.found.get(self.max - 1).map_or(1.0, |farthest| farthest.0)
    }

    fn consider(&mut self, entry: &Entry, place: &Place) {
        let distance = apart(&entry.place, place);
        if distance < self.reach() && entry.shape < self.before {
            let rank = self.found.partition_point(|&other| other < (distance, entry.shape));
            self.found.insert(rank, (distance, entry.shape));
            self.found.truncate(self.max);
        }
    }
}

impl KdTree {
    pub fn new(shapes: impl Iterator<Item = (usize, Place)>) -> Self {
        let entry = |(shape, place)| Entry { place, shape, axis: 0, earliest: shape };
        let mut entries: Vec<Entry> = shapes.map(entry).collect();
        arrange(&mut entries);
        Self(entries)
    }

    /// Adds to `nearest` the shapes that are less than 1 from `place`.
    pub fn search(&self, place: &Place, nearest: &mut Nearest) {
        visit(&self.0, place, nearest);
    }
}

fn arrange(entries: &mut [Entry]) {
    if entries.len() <= LEAF {
        return;
    }
    let (mut low, mut high, mut earliest) = (entries[0].place, entries[0].place, usize::MAX);
    for entry in entries.iter() {
        low = std::array::from_fn(|axis| low[axis].min(entry.place[axis]));
        high = std::array::from_fn(|axis| high[axis].max(entry.place[axis]));
        earliest = earliest.min(entry.shape);
    }
    let width = |axis: &usize| high[*axis] - low[*axis];
    let axis = (0..low.len()).max_by(|a, b| width(a).total_cmp(&width(b))).unwrap_or_default();
    let (left, middle, right) = entries
        .select_nth_unstable_by(entries.len() / 2, |a, b| a.place[axis].total_cmp(&b.place[axis]));
    (middle.axis, middle.earliest) = (axis, earliest);
    rayon::join(|| arrange(left), || arrange(right));
}

fn visit(entries: &[Entry], place: &Place, nearest: &mut Nearest) {
    if entries.len() <= LEAF {
        return entries.iter().for_each(|entry| nearest.consider(entry, place));
    }
    let half = entries.len() / 2;
    let (left, middle, right) = (&entries[..half], &entries[half], &entries[half + 1..]);
    if middle.earliest >= nearest.before {
        return;
    }
    nearest.consider(middle, place);
    let beyond = place[middle.axis] - middle.place[middle.axis];
    let (near, far) = if beyond <= 0.0 { (left, right) } else { (right, left) };
    visit(near, place, nearest);
    if beyond.abs() < nearest.reach() {
        visit(far, place, nearest);
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn the_tree_finds_what_a_full_scan_finds() {
        let mut random = rand_pcg::Pcg64::seed_from_u64(1);
        let places: Vec<Place> =
            (0..2000).map(|_| std::array::from_fn(|_| random.random_range(0.0..4.0))).collect();
        let tree = KdTree::new(places.iter().copied().enumerate());
        for (shape, place) in places.iter().enumerate().step_by(7) {
            let distance = |other: &usize| apart(&places[*other], place);
            let mut expected: Vec<usize> =
                (0..shape).filter(|other| distance(other) < 1.0).collect();
            expected.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
            expected.truncate(5);
            let mut nearest = Nearest::new(5, shape);
            tree.search(place, &mut nearest);
            assert_eq!(nearest.shapes().collect::<Vec<_>>(), expected);
        }
    }
}
