//! The best one-to-one pairing in a sparse bipartite graph.

use std::collections::{BTreeMap, BTreeSet};

use pathfinding::prelude::{Matrix, connected_components, kuhn_munkres};

/// The edges, each from a left node to a right one, that share no node and weigh the most together.
/// Weights are above 0.
pub(super) fn best_edges(edges: &BTreeMap<(usize, usize), i64>) -> Vec<(usize, usize)> {
    let mut neighbours = BTreeMap::<(bool, usize), Vec<(bool, usize)>>::new();
    for &(left, right) in edges.keys() {
        neighbours.entry((false, left)).or_default().push((true, right));
        neighbours.entry((true, right)).or_default().push((false, left));
    }
    let nodes = Vec::from_iter(neighbours.keys().copied());
    let mut chosen = Vec::new();
    // The Hungarian method takes cubic time, so each small component is solved alone.
    for component in connected_components(&nodes, |node| neighbours[node].clone()) {
        let component = BTreeSet::from_iter(component);
        let [left, right] = [false, true].map(|side| {
            Vec::from_iter(component.iter().filter(|node| node.0 == side).map(|node| node.1))
        });
        let edge = |(row, column): (usize, usize)| Some((left[row], *right.get(column)?));
        let weight = |cell| edge(cell).and_then(|edge| edges.get(&edge).copied()).unwrap_or(0);
        let (_, columns) =
            kuhn_munkres(&Matrix::from_fn(left.len(), left.len().max(right.len()), weight));
        chosen.extend(
            columns.into_iter().enumerate().filter(|&cell| weight(cell) > 0).filter_map(edge),
        );
    }
    chosen
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_heaviest_edge_gives_way_to_two_that_weigh_more_together() {
        let edges = [((0, 0), 5), ((0, 1), 4), ((1, 0), 4), ((2, 0), 1), ((3, 7), 1)];
        let mut chosen = super::best_edges(&edges.into());
        chosen.sort_unstable();
        assert_eq!(chosen, [(0, 1), (1, 0), (3, 7)]);
    }
}
