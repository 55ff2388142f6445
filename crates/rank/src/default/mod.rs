//! The default ranking, which needs no labels.
//!
//! Descriptors' distances are fused into one (`fusion`). Few rows are scored exactly (`shortlist`).
//! The best are re-ranked by their diffusion similarity to the query (`neighbourhood`, `diffusion`)
//! on a kNN graph (`graph`, `linking`, `ivf`).

mod cover;
mod diffusion;
mod fusion;
mod graph;
mod ivf;
mod linking;
mod listed;
mod neighbourhood;
mod shortlist;

use akin3d_vector::Row;
pub use fusion::Fusion;
use fusion::Scorer;
pub use graph::{Graph, Node};
pub use listed::ListedNeighbours;
use neighbourhood::{HUB_CORRECTION, Neighbourhood};
pub(crate) use shortlist::FirstSearch;
use shortlist::{Effort, Scored};

use crate::{Contribution, Hit, Impurity, Query, Ranking, Training, top_k};

/// The weight of the fused log-distance beside the diffusion similarity, which is 0 for far rows.
const FUSED_WEIGHT: f32 = 0.15;
/// The distances shown for near copies lie below this, and all others above.
const NEAR_COPY_DISTANCE: f32 = 0.2;

pub(crate) fn rank(query: &Query, columns: &[usize], k: usize) -> Ranking {
    let graph = query.example.collection.graph_of(columns);
    let columns = graph.fusion.places_in(query.example.collection.columns);
    let scored = candidates(query, graph, &columns);

    let impurities = impurities(k, query, &scored);
    let fusion = graph.fusion.weighted(impurities.iter().map(|impurity| 1.0 / (1.0 + impurity)));
    let mut hits: Vec<Hit> = scored.hits(&fusion, 0).collect();
    let neighbourhood = Neighbourhood::gather(query, graph, &hits);
    let similarities = diffusion::similarities(&neighbourhood.adjacency());

    let (min, near_copy) = (fusion.min_log_distance().exp(), fusion.near_copy_threshold().exp());
    let final_distance = |&Hit { row, distance: log_distance }: &Hit| {
        let fused = log_distance.exp();
        if fused < near_copy {
            return NEAR_COPY_DISTANCE * ((fused - min) / (near_copy - min)).max(0.0);
        }
        let (index, radius) = neighbourhood.index_and_radius(row);
        let corrected = log_distance - HUB_CORRECTION * (radius + neighbourhood.query_radius());
        let similarity = index.map_or(0.0, |index| similarities[index]);
        (FUSED_WEIGHT * corrected - similarity).exp().max(NEAR_COPY_DISTANCE)
    };
    hits.retain(|hit| query.admits(hit.row));
    hits.iter_mut().for_each(|hit| hit.distance = final_distance(hit));
    top_k::select_with_ties(&mut hits, query.wanted);
    let contribution = |((&column, weight), impurity)| Contribution { column, weight, impurity };
    let descriptors = columns.iter().zip(fusion.weights()).zip(impurities).map(contribution);
    Ranking { hits, descriptors: descriptors.collect() }
}

/// Ranks by the fused distance alone.
pub(crate) fn rank_fused(query: &Query, columns: &[usize]) -> Ranking {
    let graph = query.example.collection.graph_of(columns);
    let (fusion, columns) =
        (&graph.fusion, graph.fusion.places_in(query.example.collection.columns));
    let (scored, distance) = (candidates(query, graph, &columns), fusion.distance());
    let admitted = scored.hits(fusion, 0).filter(|hit| query.admits(hit.row));
    let mut hits = admitted.map(|hit| Hit { distance: distance(hit.distance), ..hit }).collect();
    top_k::select_with_ties(&mut hits, query.wanted);
    let contribution = |(&column, weight)| Contribution { column, weight, impurity: 0.0 };
    Ranking { hits, descriptors: columns.iter().zip(fusion.weights()).map(contribution).collect() }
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
    let search = |scored: &mut Scored, admits: &(dyn Fn(Row) -> bool + Sync)| {
        let rows = graph.nearest_codes(scorer.code, effort.by_code, admits);
        scored.add_nearest(&scorer, graph, rows, effort, admits);
    };
    let mut scored = example.nearest.get_or_search((columns, effort), || {
        let mut scored = Scored::new(columns.len());
        search(&mut scored, &|_| true);
        scored
    });
    if query.left_out.is_some() || query.filter.is_some() {
        search(&mut scored, &|row| query.admits(row));
    }
    scored
}

/// Definition 1 for each descriptor, among the candidates.
fn impurities(k: usize, query: &Query, scored: &Scored) -> Vec<f32> {
    // These labels are by index among the candidates, as the distances are.
    let labelled = |(index, &row)| Some((index, query.class_of(row)?));
    let training = Training::new((0..).zip(scored.rows()).filter_map(labelled));
    let impurity = |distances: &[f32]| {
        let nearest = training.nearest(k, None, |index| distances[index as usize]);
        Impurity::Entropy.of(nearest.into_iter().map(|(_, class)| class))
    };
    scored.columns().map(impurity).collect()
}
