//! The default ranking on points whose right answer can be seen.

use std::convert::Infallible;
use std::sync::Arc;

use akin3d_rank::{Collection, Fusion, Graph, Method, Query, Ranker, Training};
use akin3d_vector::{Column, Key, Metric, Row, Space};

fn column<const SIZE: usize>(points: &[[f32; SIZE]]) -> [Column; 1] {
    let mut column = Column::new("points", Space { metric: Metric::Minkowski(2.0), size: SIZE });
    points.iter().for_each(|point| column.push(&column.space.encode(point)));
    [column]
}

fn nearest(
    columns: &[Column],
    graph: Graph,
    query: Row,
    training: &Training,
    wanted: usize,
) -> Vec<Row> {
    let graphs = [Arc::new(graph)];
    let example = Collection { columns, graphs: &graphs }.member(query);
    let ranker = Ranker { method: Method::Default, k: 3, columns: vec![0] };
    let mut hits =
        ranker.rank(&Query { wanted: wanted + 1, ..Query::new(&example, training) }).hits;
    hits.sort_by(|a, b| a.distance.total_cmp(&b.distance).then(a.row.cmp(&b.row)));
    assert_eq!(hits[0].distance, 0.0);
    hits.iter().map(|hit| hit.row).filter(|&row| row != query).take(wanted).collect()
}

/// Two rails of 16 points, farther apart than a few steps along them but nearer than their ends.
fn rails() -> Vec<[f32; 2]> {
    (0..32).map(|point| [(point % 16) as f32, if point < 16 { 0.0 } else { 9.0 }]).collect()
}

fn scatter(count: usize) -> Vec<[f32; 12]> {
    let number = |n: u64| {
        (n.pow(2)
            .wrapping_mul(0x9E37_79B9_7F4A_7C15)
            .rotate_left(29)
            .wrapping_mul(0x9E37_79B9_7F4A_7C15)
            >> 40) as f32
            / (1 << 24) as f32
    };
    let point = |row: u64| {
        std::array::from_fn(|axis| {
            3.0 * number(row % 50 * 12 + axis as u64) + number(1000 + row * 12 + axis as u64)
        })
    };
    (0..count as u64).map(point).collect()
}

#[test]
fn the_far_end_of_its_own_rail_comes_before_the_nearer_other_rail() {
    let columns = column(&rails());
    let found = nearest(&columns, Graph::of(&columns, &[0]), 2, &Training::default(), 15);
    assert!(found.iter().all(|&row| row < 16), "{found:?}");
}

#[test]
fn twenty_copies_come_together_and_leave_the_order_of_the_rest() {
    let (plain, none) = (column(&scatter(300)), Training::default());
    let before = nearest(&plain, Graph::of(&plain, &[0]), 0, &none, 5);
    let mut points = scatter(300);
    points.extend(
        (0..20)
            .map(|copy| points[before[1] as usize].map(|number| number + 1e-4 * copy as f32))
            .collect::<Vec<_>>(),
    );
    let columns = column(&points);
    let after = nearest(&columns, Graph::of(&columns, &[0]), 0, &none, 25);
    assert_eq!(after.iter().copied().filter(|&row| row < 300).collect::<Vec<_>>(), before);
    assert!(after[1..22].iter().all(|&row| row >= 300 || row == before[1]));
}

#[test]
fn one_two_and_equal_rows_are_all_ranked() {
    for (points, others) in
        [(&[[1.0]][..], &[][..]), (&[[1.0], [2.0]], &[1]), (&[[1.0]; 3], &[1, 2])]
    {
        let columns = column(points);
        assert_eq!(
            nearest(&columns, Graph::of(&columns, &[0]), 0, &Training::default(), 10),
            others
        );
    }
}

#[test]
fn labels_cut_the_walk_between_classes_but_the_querys_own_label_changes_nothing() {
    let columns = column(&(0..21).map(|point| [point as f32]).collect::<Vec<_>>());
    let ranked = |own| {
        let labels = (0..21).map(|row| (row, if row == 10 { own } else { u32::from(row > 11) }));
        nearest(&columns, Graph::of(&columns, &[0]), 10, &Training::new(labels), 20)
    };
    let place = |row| ranked(0).iter().position(|&found| found == row);
    assert!(place(6) < place(14));
    assert_eq!(ranked(0), ranked(1));
}

#[test]
fn shortlists_find_what_scoring_every_row_finds() {
    let (columns, none) = (column(&scatter(6000)), Training::default());
    let graph = Graph::of(&columns, &[0]);
    for query in [0, 1234, 5999] {
        let exhaustive = nearest(&columns, graph.clone(), query, &none, 6000);
        assert_eq!(nearest(&columns, graph.clone(), query, &none, 10), exhaustive[..10]);
    }
}

#[test]
fn a_filter_that_passes_only_far_rows_still_gets_its_results() {
    let (columns, none) = (column(&scatter(6000)), Training::default());
    let graphs = [Arc::new(Graph::of(&columns, &[0]))];
    let example = Collection { columns: &columns, graphs: &graphs }.member(0);
    let distances = example.distances(0);
    let farthest = distances.iter().copied().fold(0.0, f32::max);
    let filter: Vec<bool> = distances.iter().map(|&distance| distance > 0.9 * farthest).collect();
    let query = Query { filter: Some(&filter), wanted: 10, ..Query::new(&example, &none) };
    let hits = Ranker { method: Method::Default, k: 3, columns: vec![0] }.rank(&query).hits;
    assert!(hits.len() == 10 && hits.iter().all(|hit| filter[hit.row as usize]));
}

#[test]
fn a_copy_takes_the_place_of_an_original_that_leaves() {
    let mut points = rails();
    points.push(points[5]);
    let mut columns = column(&points);
    let link = |graph: &mut Graph, columns: &[Column]| {
        graph.link(columns, |_, _| Ok::<_, Infallible>(())).unwrap()
    };
    let mut graph =
        Graph::unlinked(Fusion::of(&[&columns[0]]), &columns, Arc::new((1..=33 as Key).collect()));
    link(&mut graph, &columns);
    assert_eq!(graph.nodes[32].to_bytes().len(), 8, "a copy lists its original alone");

    Arc::make_mut(&mut graph.id_map).swap_remove(5);
    columns[0].bytes.swap_remove(5, 8);
    graph.nodes.swap_remove(5, 1);
    graph.codes.swap_remove(5, 1);
    assert!(link(&mut graph, &columns).contains(&5));
    assert_eq!(graph.nodes[5].to_bytes().len(), 16 * 8);
    assert!(link(&mut graph, &columns).is_empty());
}
