//! The default ranking, which needs no labels.
//!
//! Descriptors' distances are fused into one (`fusion`). Few rows are scored exactly (`shortlist`).
//! Each row keeps a list of its nearest (`graph`, `linking`), and a query is near to the rows whose
//! walks over those lists reach the same places as its own (`neighbourhood`, `diffusion`).

mod cells;
mod diffusion;
mod fusion;
mod graph;
mod linking;
mod neighbourhood;
mod shortlist;

pub use fusion::Fusion;
pub use graph::{Graph, Node};

use akin3d_vector::Row;

use crate::ranking::keep_nearest;
use crate::{Contribution, Hit, Impurity, Query, Ranker, Ranking};
use fusion::Scorer;
use neighbourhood::{HUB_CORRECTION, Neighbourhood};
use shortlist::{Effort, Scored};

/// How much the fused distance counts against the walks, which alone cannot order far rows.
const DIRECTNESS: f32 = 0.15;
/// The distances shown for near copies lie below this, and all others above.
const NEAR_COPY_DISTANCE: f32 = 0.2;

pub(crate) fn rank(ranker: &Ranker, query: &Query) -> Ranking {
    let graph = query.example.collection.graph_of(&ranker.columns);
    let columns = graph.fusion.places_in(query.example.collection.columns);
    let scored = candidates(query, graph, &columns);

    let impurities = impurities(ranker.k, query, &scored);
    let fusion = graph.fusion.weighted(impurities.iter().map(|impurity| 1.0 / (1.0 + impurity)));
    let levels: Vec<(Row, f32)> = scored.levels(&fusion, 0).collect();
    let neighbourhood = Neighbourhood::gather(query, graph, &levels);
    let kinship = diffusion::kinship(&neighbourhood.links());

    let (least, near_copy) = (fusion.least_level().exp(), fusion.near_copy_level().exp());
    let distance = |row: Row, level: f32| match level.exp() {
        fused if fused < near_copy => {
            NEAR_COPY_DISTANCE * ((fused - least) / (near_copy - least)).max(0.0)
        }
        _ => {
            let (place, radius) = neighbourhood.standing(row);
            let corrected = level - HUB_CORRECTION * (radius + neighbourhood.query_radius());
            let distance =
                (DIRECTNESS * corrected - place.map_or(0.0, |place| kinship[place])).exp();
            distance.max(NEAR_COPY_DISTANCE)
        }
    };
    let admitted = levels.iter().filter(|&&(row, _)| query.admits(row));
    let mut hits =
        admitted.map(|&(row, level)| Hit { row, distance: distance(row, level) }).collect();
    keep_nearest(&mut hits, query.wanted);
    let contribution = |((&column, weight), impurity)| Contribution { column, weight, impurity };
    Ranking {
        hits,
        descriptors: columns
            .iter()
            .zip(fusion.weights())
            .zip(impurities)
            .map(contribution)
            .collect(),
    }
}

/// The rows near the example and, where there is a filter, the nearest that pass it as well.
fn candidates(query: &Query, graph: &Graph, columns: &[usize]) -> Scored {
    let example = query.example;
    let effort = Effort::to_find(query.wanted);
    if effort.exact >= example.collection.rows() {
        return Scored::everything(columns.iter().map(|&column| example.distances(column)));
    }
    let own_columns = graph.own_columns(example.collection.columns);
    let scorer = Scorer::new(&graph.fusion, &own_columns, |term| example.vector(columns[term]));
    let mut scored = Scored::new(columns.len());
    let mut search = |admits: &(dyn Fn(Row) -> bool + Sync)| {
        let rough = graph.nearest_codes(scorer.code, effort.rough, admits);
        scored.add_nearest(&scorer, graph, rough, effort, admits);
    };
    search(&|_| true);
    if query.left_out.is_some() || query.filter.is_some() {
        search(&|row| query.admits(row));
    }
    scored
}

/// Definition 1 for each descriptor, among the candidates.
fn impurities(k: usize, query: &Query, scored: &Scored) -> Vec<f32> {
    let labelled = |(place, &row): (usize, &Row)| {
        query
            .training
            .class_of(row)
            .filter(|_| Some(row) != query.example.row)
            .map(|class| (place as Row, class))
    };
    let training = crate::Training::new(scored.rows().iter().enumerate().filter_map(labelled));
    let impurity = |distances: &[f32]| {
        let nearest = training.nearest(k, None, |place| distances[place as usize]);
        Impurity::Entropy.of(nearest.into_iter().map(|(_, class)| class))
    };
    scored.columns().map(impurity).collect()
}
