//! The subgraph around a query that diffusion runs on, with the query added as a node.
//!
//! A query that is in the collection is removed and added again, so it ranks as an outside one does.

use akin3d_vector::Row;
use rustc_hash::FxHashMap;

use super::graph::{Graph, MAX_NEIGHBOURS};
use crate::{Class, Hit, Query, top_k};

/// How many of the query's nearest originals are members of the subgraph.
const MAX_MEMBERS: usize = 256;
/// How many of a member's kNN edges a random walk can take.
const WALK_EDGES: usize = 9;
/// Hubness reduction: this share of each end's radius is subtracted from a log-distance.
pub const HUB_CORRECTION: f32 = 0.3;
/// The weight of a one-way edge. A reciprocal pair of edges gets 1 more, on top of both.
const ONE_WAY_WEIGHT: f32 = 0.25;
/// A labelled member gets extra edges to this many others of its class.
const SAME_CLASS_EDGES: usize = 3;
const SAME_CLASS_WEIGHT: f32 = 0.5;

/// The index of the member that an edge leads to, or `None` if it leaves the subgraph, and the
/// edge's log-distance or weight. The query is member 0.
type Edge = (Option<usize>, f32);

struct Member {
    /// With log-distances, nearest first.
    edges: Vec<Edge>,
    /// The mean log-distance to its neighbours, which is low for a hub.
    radius: f32,
    class: Option<Class>,
}

pub struct Neighbourhood<'a> {
    graph: &'a Graph,
    members: Vec<Member>,
    indices: FxHashMap<Row, usize>,
    copy_threshold: f32,
}

/// For each member, its weighted edges to other members, and the total weight of those that leave.
pub struct Adjacency {
    pub inside: Vec<Vec<(usize, f32)>>,
    pub outside: Vec<f32>,
}

/// The mean log-distance of some edges.
fn radius<T>(edges: impl Iterator<Item = (T, f32)>) -> Option<f32> {
    let (sum, count) = edges.fold((0.0, 0.0), |(sum, count), edge| (sum + edge.1, count + 1.0));
    (count > 0.0).then(|| sum / count)
}

impl<'a> Neighbourhood<'a> {
    /// `candidates` have their fused log-distances from the query.
    pub fn gather(query: &Query, graph: &'a Graph, candidates: &[Hit]) -> Self {
        let copy_threshold = graph.fusion.copy_threshold();
        let is_query =
            |hit: &&Hit| hit.distance < copy_threshold || Some(hit.row) == query.example.row;
        let query_rows = Vec::from_iter(candidates.iter().filter(is_query).map(|hit| hit.row));
        let is_eligible = |hit: &&Hit| {
            !is_query(hit)
                && query.is_present(hit.row)
                && graph.original(hit.row, copy_threshold) == hit.row
        };
        let mut nearest = candidates.iter().filter(is_eligible).copied().collect();
        top_k::select_sorted(&mut nearest, MAX_MEMBERS);
        let indices: FxHashMap<Row, usize> = nearest.iter().map(|hit| hit.row).zip(1..).collect();

        let edges = (1..).zip(&nearest).map(|(index, hit)| (Some(index), hit.distance));
        let edges: Vec<Edge> = edges.take(MAX_NEIGHBOURS).collect();
        let query_radius = radius(edges.iter().copied()).unwrap_or(0.0);
        let mut members = vec![Member { edges, radius: query_radius, class: None }];
        members.extend(nearest.iter().map(|&Hit { row, distance: to_query }| {
            let mut edges = Vec::with_capacity(MAX_NEIGHBOURS + 1);
            for other in graph.neighbours(row).filter(|other| query.is_present(other.row)) {
                let index = indices.get(&other.row).copied();
                if index.is_some() || !query_rows.contains(&other.row) {
                    edges.push((index, other.distance));
                }
            }
            // A full list does not show which rows lie between its last neighbour and a farther query.
            let node = &graph.nodes[row as usize];
            let farthest = node.edges().nth(MAX_NEIGHBOURS - 1).map_or(f32::INFINITY, |it| it.1);
            if to_query <= farthest && (node.is_linked() || to_query <= query_radius) {
                edges.insert(edges.partition_point(|edge| edge.1 < to_query), (Some(0), to_query));
                edges.truncate(MAX_NEIGHBOURS);
            }
            let radius = radius(edges.iter().copied()).unwrap_or(query_radius);
            Member { edges, radius, class: query.class_of(row) }
        }));
        Self { graph, members, indices, copy_threshold }
    }

    pub fn query_radius(&self) -> f32 {
        self.members[0].radius
    }

    /// The index of a row's original if that is a member, and its radius.
    pub fn index_and_radius(&self, row: Row) -> (Option<usize>, f32) {
        let original = self.graph.original(row, self.copy_threshold);
        let stored_radius = || radius(self.graph.nodes[original as usize].edges());
        match self.indices.get(&original) {
            Some(&index) => (Some(index), self.members[index].radius),
            None => (None, stored_radius().unwrap_or(self.query_radius())),
        }
    }

    /// Makes the members' edges symmetric, and gives reciprocal neighbours the most weight.
    pub fn adjacency(&self) -> Adjacency {
        let mut edges: Vec<_> = self.members.iter().map(|member| self.walk_edges(member)).collect();
        self.add_same_class_edges(&mut edges);
        let mut inside = vec![Vec::with_capacity(2 * WALK_EDGES); edges.len()];
        let mut outside = vec![0.0; edges.len()];
        for (from, own) in edges.iter().enumerate() {
            for &(to, weight) in own {
                let Some(to) = to else {
                    // Whether it is reciprocal is unknown, so it gets half of the extra weight.
                    outside[from] += (0.5 + ONE_WAY_WEIGHT) * weight;
                    continue;
                };
                if let Some(&(_, back)) = edges[to].iter().find(|edge| edge.0 == Some(from)) {
                    let both = (weight * back).sqrt() + ONE_WAY_WEIGHT * (weight + back);
                    inside[from].push((to, both));
                } else {
                    inside[from].push((to, ONE_WAY_WEIGHT * weight));
                    inside[to].push((from, ONE_WAY_WEIGHT * weight));
                }
            }
        }
        Adjacency { inside, outside }
    }

    /// A member's nearest edges after hubness reduction, weighted by reciprocal rank. Edges to
    /// another class are dropped.
    fn walk_edges(&self, member: &Member) -> Vec<Edge> {
        let other = |to: Option<usize>| to.map_or(member, |index| &self.members[index]);
        let agrees =
            |edge: &&Edge| member.class.zip(other(edge.0).class).is_none_or(|(a, b)| a == b);
        let corrected = |&(to, distance): &Edge| (to, distance - HUB_CORRECTION * other(to).radius);
        let mut edges: Vec<_> = member.edges.iter().filter(agrees).map(corrected).collect();
        edges.sort_by(|a, b| a.1.total_cmp(&b.1));
        edges.truncate(WALK_EDGES);
        for (rank, (_, weight)) in edges.iter_mut().enumerate() {
            *weight = 1.0 / (rank + 1) as f32;
        }
        edges
    }

    /// Joins each labelled member to the next few of its class, in order of distance from the query.
    fn add_same_class_edges(&self, edges: &mut [Vec<Edge>]) {
        let class = |(index, member): (usize, &Member)| Some((member.class?, index));
        let mut labelled = Vec::from_iter(self.members.iter().enumerate().filter_map(class));
        labelled.sort_unstable();
        for (first, &(class, a)) in labelled.iter().enumerate() {
            let next = labelled[first + 1..].iter().take(SAME_CLASS_EDGES);
            for &(_, b) in next.filter(|&&(other, _)| other == class) {
                for (from, to) in [(a, b), (b, a)] {
                    match edges[from].iter_mut().find(|edge| edge.0 == Some(to)) {
                        Some((_, weight)) => *weight = weight.max(SAME_CLASS_WEIGHT),
                        None => edges[from].push((Some(to), SAME_CLASS_WEIGHT)),
                    }
                }
            }
        }
    }
}
