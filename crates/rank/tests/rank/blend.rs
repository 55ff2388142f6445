use akin3d_rank::{Blend, Collection, Method, Query, Ranker, Training};

use crate::{assert_close, line, sorted};

fn ranker(columns: usize) -> Ranker {
    Ranker { method: Method::EqualWeights, k: 3, columns: (0..columns).collect() }
}

#[test]
fn a_row_near_both_examples_beats_one_that_is_nearest_to_one() {
    let columns = [line(&[0.0, 4.0, -1.0, 2.0])];
    let (collection, training) = (Collection::new(&columns), Training::default());
    let (first, like) = (collection.member(0), [collection.member(1)]);
    let query =
        Query { filter: Some(&[false, false, true, true]), ..Query::new(&first, &training) };
    assert_eq!(sorted(&ranker(1).rank(&query)).0, [2, 3]);
    assert_eq!(
        sorted(&ranker(1).blend(&query, &Blend { like: &like, ..Blend::default() })).0,
        [3, 2]
    );
}

#[test]
fn rows_nearer_to_a_counter_example_fall_back() {
    let columns = [line(&[0.0, 2.0, 2.1, -2.5])];
    let (collection, training) = (Collection::new(&columns), Training::default());
    let (first, unlike) = (collection.member(0), [collection.member(1)]);
    let blend = Blend { unlike: &unlike, ..Blend::default() };
    assert_eq!(sorted(&ranker(1).blend(&Query::new(&first, &training), &blend)).0[..2], [0, 3]);
}

#[test]
fn equal_shapes_are_ordered_by_the_logarithm_of_their_size() {
    let (columns, training) = ([line(&[1.0; 3])], Training::default());
    let first = Collection::new(&columns).member(0);
    let misfits = [3.0, 2.0, 1.0].map(f32::ln);
    let blend = Blend { size_misfits: Some(&misfits), ..Blend::default() };
    let (rows, distances) = sorted(&ranker(1).blend(&Query::new(&first, &training), &blend));
    assert_eq!(rows, [2, 1, 0]);
    assert_close(&distances, &[0.0, 2f32.ln(), 3f32.ln()]);
}

#[test]
fn a_part_of_the_right_size_is_found_behind_a_thousand_closer_shapes() {
    let mut places: Vec<f32> = (0..1000).map(|row| 100.0 + row as f32 / 1000.0).collect();
    places.push(102.0);
    let misfits = [&[10f32.ln(); 1000][..], &[0.0]].concat();
    let (columns, training) = ([line(&places)], Training::default());
    let first = Collection::new(&columns).member(0);
    let query = Query { wanted: 1, ..Query::new(&first, &training) };
    let blend = Blend { size_misfits: Some(&misfits), ..Blend::default() };
    assert_eq!(sorted(&ranker(1).blend(&query, &blend)).0, [1000]);
}

#[test]
fn the_majority_of_the_nearest_labelled_rows_wins_and_the_example_has_no_vote() {
    let columns = [line(&[0.0, 0.5, 1.0, 2.0, 3.0, 4.0])];
    let training = Training::new([(0, 7), (2, 7), (3, 8), (4, 8), (5, 7)]);
    let example = Collection::new(&columns).member(0);
    let vote = ranker(1).classify(&Query::new(&example, &training));
    assert_eq!(vote.classes, [(8, 2), (7, 1)]);
    assert_close(&[vote.impurity], &[0.918_296]);
    let tied = Ranker { k: 2, ..ranker(1) }.classify(&Query::new(&example, &training));
    assert_eq!(tied.classes, [(7, 1), (8, 1)]);
}
