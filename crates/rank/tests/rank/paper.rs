use akin3d_rank::Impurity::{Entropy, Gini};
use akin3d_rank::{Collection, Method, Query, Ranker, Ranking, Training, similarity};
use akin3d_vector::Column;

use crate::{assert_close, line, origin, sorted};

/// From the origin, the three nearest are of classes 0, 0, 1 by the first and 1, 1, 1 by the second.
fn columns() -> [Column; 2] {
    [line(&[1.0, 2.0, 3.0, 4.0, 10.0]), line(&[50.0, 40.0, 30.0, 10.0, 20.0])]
}

fn training() -> Training {
    Training::new([(0, 0), (1, 0), (2, 1), (3, 1), (4, 1)])
}

fn ranker(method: Method) -> Ranker {
    Ranker { method, k: 3, columns: vec![0, 1] }
}

fn from_origin(ranker: &Ranker, training: &Training) -> Ranking {
    let columns = columns();
    ranker.rank(&Query::new(&Collection::new(&columns).example(origin(2)), training))
}

fn weights(ranking: &Ranking) -> Vec<f32> {
    ranking.descriptors.iter().map(|descriptor| descriptor.weight).collect()
}

#[test]
fn selection_ranks_by_the_purest_descriptors_own_distances() {
    let ranking = from_origin(&ranker(Method::Selection(Entropy)), &training());
    assert_eq!(weights(&ranking), [0.0, 1.0]);
    assert_close(&[ranking.descriptors[0].impurity], &[0.918_296]);
    assert_eq!(sorted(&ranking), (vec![3, 4, 2, 1, 0], vec![10.0, 20.0, 30.0, 40.0, 50.0]));
}

#[test]
fn selection_breaks_a_tie_by_the_order_of_preference() {
    for (columns, first) in [(vec![0, 1], 0), (vec![1, 0], 3)] {
        let ranker = Ranker { method: Method::Selection(Entropy), k: 2, columns };
        assert_eq!(sorted(&from_origin(&ranker, &training())).0[0], first);
    }
}

#[test]
fn the_combination_follows_definition_3() {
    let ranking = from_origin(&ranker(Method::Combination(Entropy)), &training());
    let w = 1.0 / 1.918_296;
    assert_close(&weights(&ranking), &[w, 1.0]);
    let (rows, distances) = sorted(&ranking);
    assert_eq!(rows, [3, 2, 1, 4, 0]);
    assert_close(
        &distances,
        &[0.4 * w + 0.2, 0.3 * w + 0.6, 0.2 * w + 0.8, w + 0.4, 0.1 * w + 1.0],
    );
}

#[test]
fn another_impurity_gives_other_weights() {
    let ranking = from_origin(&ranker(Method::Combination(Gini)), &training());
    assert_close(&weights(&ranking), &[9.0 / 13.0, 1.0]);
}

#[test]
fn without_labels_the_combination_has_equal_weights() {
    let equal = sorted(&from_origin(&ranker(Method::EqualWeights), &training()));
    assert_close(&equal.1, &[0.6, 0.9, 1.0, 1.1, 1.4]);
    let unlabelled = from_origin(&ranker(Method::Combination(Entropy)), &Training::default());
    assert_eq!(sorted(&unlabelled), equal);
}

#[test]
fn rows_left_out_change_dmax_and_a_filter_does_not() {
    let (columns, training) = (columns(), training());
    let example = Collection::new(&columns).example(origin(2));
    let all = Query::new(&example, &training);
    let ranker = ranker(Method::EqualWeights);

    let left_out = Some(&[true, false, false, false, true][..]);
    let (rows, distances) = sorted(&ranker.rank(&Query { left_out, ..all }));
    assert_eq!(rows, [3, 1, 2]);
    assert_close(&distances, &[1.25, 1.5, 1.5]);

    let filter = Some(&[true, false, false, false, true][..]);
    let (rows, distances) = sorted(&ranker.rank(&Query { filter, wanted: 1, ..all }));
    assert_eq!(rows, [0]);
    assert_close(&distances, &[1.1]);
}

#[test]
fn a_descriptor_whose_dmax_is_zero_adds_nothing() {
    let columns = [line(&[1.0, 4.0]), line(&[0.0, 0.0])];
    let example = Collection::new(&columns).example(origin(2));
    let ranking = ranker(Method::EqualWeights).rank(&Query::new(&example, &Training::default()));
    assert_eq!(sorted(&ranking).1, [0.25, 1.0]);
}

#[test]
fn a_members_own_label_is_not_used() {
    let columns = [line(&[0.0, 1.0, 2.0, 3.0])];
    let training = Training::new([(0, 9), (1, 1), (2, 1), (3, 1)]);
    let ranker = Ranker { method: Method::Combination(Entropy), k: 3, columns: vec![0] };
    let ranking = ranker.rank(&Query::new(&Collection::new(&columns).member(0), &training));
    assert_eq!(ranking.descriptors[0].impurity, 0.0);
}

#[test]
fn rows_that_tie_with_the_last_wanted_are_all_returned() {
    let (columns, training) = ([line(&[2.0, 1.0, 3.0, -2.0])], Training::default());
    let example = Collection::new(&columns).example(origin(1));
    let ranker = Ranker { method: "line".parse().unwrap(), k: 3, columns: vec![0] };
    let ranking = ranker.rank(&Query { wanted: 2, ..Query::new(&example, &training) });
    assert_eq!(sorted(&ranking).0, [1, 0, 3]);
}

#[test]
fn method_names_read_back() {
    assert_eq!("entropy-selection".parse(), Ok(Method::Selection(Entropy)));
    assert_eq!("gini-combination".parse(), Ok(Method::Combination(Gini)));
    assert_eq!("equal-weights".parse(), Ok(Method::EqualWeights));
    assert_eq!("voxel:64".parse(), Ok(Method::Descriptor("voxel:64".into())));
}

#[test]
fn similarity_falls_from_one_and_ignores_the_other_rows() {
    let of =
        |places: &[f32], row| similarity(&Collection::new(&[line(places)]).member(0), row, &[0]);
    assert_eq!(of(&[4.0, 4.0], 1), 1.0);
    assert!(of(&[4.0, 5.0], 1) > of(&[4.0, 9.0], 1));
    assert_eq!(of(&[4.0, 5.0], 1), of(&[4.0, 900.0, 5.0], 2));
}
