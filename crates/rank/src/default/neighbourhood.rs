//! The part of the graph around a query, with the query joined to it.
//!
//! A query that is a member is taken out and joined like any other, so both rank alike.

use akin3d_vector::Row;
use rustc_hash::FxHashMap;

use super::Graph;
use super::graph::LINKS;
use super::shortlist::by_level;
use crate::{Class, Query};

/// How many of the query's nearest originals take part.
const MEMBERS: usize = 256;
/// How many of a member's neighbours it steps to.
const STEPS: usize = 9;
/// Pushes back rows that are near to everything: each end's radius is taken off a level, times this.
pub const HUB_CORRECTION: f32 = 0.3;
/// What a step counts when it is not returned, against 1 for one that is.
const ONE_SIDED: f32 = 0.25;
/// A labelled member steps to this many others of its class, besides its neighbours.
const CLASSMATES: usize = 3;
const CLASSMATE_WEIGHT: f32 = 0.5;

/// A member's place; the query has place 0.
type Place = usize;

struct Member {
    /// Each with its place if it is a member, and its level.
    neighbours: Vec<(Option<Place>, f32)>,
    /// The mean level of its neighbours: low in a crowd.
    radius: f32,
    class: Option<Class>,
}

pub struct Neighbourhood<'a> {
    graph: &'a Graph,
    members: Vec<Member>,
    places: FxHashMap<Row, Place>,
    copy_level: f32,
}

/// For each member, the weight of its link with others, and the weight of links that lead outside.
pub struct Links {
    pub inside: Vec<Vec<(Place, f32)>>,
    pub outside: Vec<f32>,
}

fn mean_level(levels: impl Iterator<Item = f32>) -> Option<f32> {
    let (sum, count) = levels.fold((0.0, 0.0), |(sum, count), level| (sum + level, count + 1.0));
    (count > 0.0).then(|| sum / count)
}

impl<'a> Neighbourhood<'a> {
    /// `levels` are those from the query to its candidates.
    pub fn gather(query: &Query, graph: &'a Graph, levels: &[(Row, f32)]) -> Self {
        let copy_level = graph.fusion.copy_level();
        let is_query =
            |&(row, level): &(Row, f32)| level < copy_level || Some(row) == query.example.row;
        let query_rows: Vec<Row> =
            levels.iter().filter(|&found| is_query(found)).map(|&(row, _)| row).collect();
        let is_present = |row: Row| !query.left_out.is_some_and(|marks| marks[row as usize]);
        let takes_part = |found: &&(Row, f32)| {
            !is_query(found)
                && is_present(found.0)
                && graph.original(found.0, copy_level) == found.0
        };
        let mut nearest: Vec<(Row, f32)> = levels.iter().filter(takes_part).copied().collect();
        if nearest.len() > MEMBERS {
            nearest.select_nth_unstable_by(MEMBERS, by_level);
            nearest.truncate(MEMBERS);
        }
        nearest.sort_unstable_by(by_level);
        let places: FxHashMap<Row, Place> = nearest.iter().map(|&(row, _)| row).zip(1..).collect();

        let neighbours: Vec<_> = (1..)
            .zip(&nearest)
            .take(LINKS)
            .map(|(place, &(_, level))| (Some(place), level))
            .collect();
        let radius = mean_level(neighbours.iter().map(|&(_, level)| level)).unwrap_or(0.0);
        let mut members = vec![Member { neighbours, radius, class: None }];
        members.extend(nearest.iter().map(|&(row, from_query)| {
            let stored = graph.neighbours(row).filter(|&(other, _)| is_present(other));
            let others = stored.map(|(other, level)| (other, places.get(&other).copied(), level));
            let others =
                others.filter(|(other, place, _)| place.is_some() || !query_rows.contains(other));
            let mut neighbours = Vec::with_capacity(LINKS + 1);
            neighbours.extend(others.map(|(_, place, level)| (place, level)));
            // Beyond its last neighbour, a full list cannot tell where the query would stand.
            let node = &graph.nodes[row as usize];
            let reach = node.edges().nth(LINKS - 1).map_or(f32::INFINITY, |(_, level)| level);
            if from_query <= reach && (node.is_linked() || from_query <= radius) {
                neighbours.insert(
                    neighbours.partition_point(|&(_, level)| level < from_query),
                    (Some(0), from_query),
                );
                neighbours.truncate(LINKS);
            }
            let radius = mean_level(neighbours.iter().map(|&(_, level)| level)).unwrap_or(radius);
            Member { neighbours, radius, class: query.training.class_of(row) }
        }));
        Self { graph, members, places, copy_level }
    }

    pub fn query_radius(&self) -> f32 {
        self.members[0].radius
    }

    /// The place of the member that stands for a row, if there is one, and the row's radius.
    pub fn standing(&self, row: Row) -> (Option<Place>, f32) {
        let original = self.graph.original(row, self.copy_level);
        let stored_radius =
            || mean_level(self.graph.nodes[original as usize].edges().map(|(_, level)| level));
        match self.places.get(&original) {
            Some(&place) => (Some(place), self.members[place].radius),
            None => (None, stored_radius().unwrap_or(self.query_radius())),
        }
    }

    /// A step weighs less the later it comes in a list, and most when it is returned.
    pub fn links(&self) -> Links {
        let mut steps: Vec<_> = self.members.iter().map(|member| self.steps(member)).collect();
        self.add_classmates(&mut steps);
        let mut links = Links {
            inside: vec![Vec::with_capacity(2 * STEPS); steps.len()],
            outside: vec![0.0; steps.len()],
        };
        for (from, own) in steps.iter().enumerate() {
            for &(to, weight) in own {
                let Some(to) = to else {
                    links.outside[from] += (0.5 + ONE_SIDED) * weight;
                    continue;
                };
                match steps[to].iter().find(|&&(back, _)| back == Some(from)) {
                    Some(&(_, back)) => links.inside[from]
                        .push((to, (weight * back).sqrt() + ONE_SIDED * (weight + back))),
                    None => {
                        links.inside[from].push((to, ONE_SIDED * weight));
                        links.inside[to].push((from, ONE_SIDED * weight));
                    }
                }
            }
        }
        links
    }

    /// A member's nearest neighbours once hubs are pushed back, less those of another class.
    fn steps(&self, member: &Member) -> Vec<(Option<Place>, f32)> {
        let other = |place: Option<Place>| place.map_or(member, |place| &self.members[place]);
        let agrees = |&&(place, _): &&(Option<Place>, f32)| {
            member.class.zip(other(place).class).is_none_or(|(a, b)| a == b)
        };
        let corrected = |&(place, level): &(Option<Place>, f32)| {
            (place, level - HUB_CORRECTION * other(place).radius)
        };
        let mut steps: Vec<_> = member.neighbours.iter().filter(agrees).map(corrected).collect();
        steps.sort_by(|a, b| a.1.total_cmp(&b.1));
        steps.truncate(STEPS);
        for (rank, (_, weight)) in steps.iter_mut().enumerate() {
            *weight = 1.0 / (rank + 1) as f32;
        }
        steps
    }

    /// Links each labelled member with the next few of its class, in order of nearness to the query.
    fn add_classmates(&self, steps: &mut [Vec<(Option<Place>, f32)>]) {
        let mut labelled: Vec<(Class, Place)> = self
            .members
            .iter()
            .zip(0..)
            .filter_map(|(member, place)| Some((member.class?, place)))
            .collect();
        labelled.sort_unstable();
        for (first, &(class, a)) in labelled.iter().enumerate() {
            for &(_, b) in
                labelled[first + 1..].iter().take(CLASSMATES).filter(|&&(other, _)| other == class)
            {
                for (from, to) in [(a, b), (b, a)] {
                    match steps[from].iter_mut().find(|(place, _)| *place == Some(to)) {
                        Some((_, weight)) => *weight = weight.max(CLASSMATE_WEIGHT),
                        None => steps[from].push((Some(to), CLASSMATE_WEIGHT)),
                    }
                }
            }
        }
    }
}
