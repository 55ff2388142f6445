use akin3d_eval::{Benchmark, Contender, Item};
use akin3d_rank::Collection;

use crate::{assert_close, items, leave_one_out, line, method, run};

#[test]
fn the_measures_match_a_case_worked_by_hand() {
    // The three queries find their classmates at ranks 1 and 4, 1 and 4, and 3 and 4.
    let columns = [line([0.0, 1.0, 3.0, 4.0, 9.0, 30.0])];
    let outcome = run(&columns, &items("aa..a."), &leave_one_out(), method("line", &[0]));
    let dcg = (2.0 * 0.75 + (1.0 / 3_f64.log2() + 0.5) / 2.0) / 3.0;
    let map = (2.0 * 0.75 + (1.0 / 3.0 + 0.5) / 2.0) / 3.0;
    assert_close(&outcome.mean.values(), &[2.0 / 3.0, 1.0 / 3.0, 1.0, 4.0 / 7.0, dcg, map]);
    assert_close(&outcome.precision_by_recall, &[&[2.5 / 3.0; 6][..], &[0.5; 5]].concat());
    // 1, 1 and 0 have a standard error of 1/3, and t is 4.303 for two degrees of freedom.
    assert_close(&[outcome.confidence_95.unwrap().nearest_neighbour], &[4.303 / 3.0]);
}

#[test]
fn a_query_alone_in_its_class_is_not_scored() {
    let columns = [line([0.0, 1.0, 5.0])];
    let outcome = run(&columns, &items("aab"), &leave_one_out(), method("line", &[0]));
    assert_eq!((outcome.queries, outcome.mean.r_precision), (2, 1.0));
    let benchmark = Benchmark { collection: Collection::new(&columns), items: &items("abc") };
    let outcomes =
        benchmark.evaluate(&leave_one_out(), &[method("line", &[0])], |_, _| Ok::<_, ()>(()));
    assert!(outcomes.unwrap().is_none());
}

#[test]
fn ties_go_to_the_earlier_item_whatever_its_class() {
    let columns = [line([0.0; 3])];
    let first = |classes| run(&columns, &items(classes), &leave_one_out(), method("line", &[0]));
    assert_eq!(first("aa.").mean.nearest_neighbour, 1.0);
    assert_eq!(first(".aa").mean.nearest_neighbour, 0.0);
}

#[test]
fn a_copy_is_a_result_that_counts_by_its_own_class() {
    let columns = [line([0.0, 1.0, 9.0])];
    let item = |row, class| Item { row, class: Some(class) };
    let items = [item(0, 1), item(0, 2), item(1, 1), item(2, 3), item(2, 3)];
    let outcome = run(&columns, &items, &leave_one_out(), method("line", &[0]));
    assert_eq!(outcome.by_class[&1].nearest_neighbour, 0.5);
    assert_eq!(outcome.by_class[&3].nearest_neighbour, 1.0);
}

#[test]
fn a_matrix_is_read_by_rows_and_may_be_negative() {
    let matrix = [0.0, -2.0, -1.0, 5.0, 0.0, 4.0, 0.0, 0.0, 0.0];
    let outcome =
        run(&[line([0.0; 3])], &items("aa."), &leave_one_out(), Contender::Matrix(&matrix));
    assert_eq!(outcome.mean.map, 0.75);
}

#[test]
fn the_oracle_takes_the_best_descriptor_for_each_query() {
    let columns = [line([0.0, 1.0, -5.0, 6.0]), line([-5.0, 6.0, 0.0, 1.0])];
    let score = |contender| run(&columns, &items("aabb"), &leave_one_out(), contender).mean;
    assert_eq!(score(method("line", &[0])).r_precision, 0.5);
    assert_eq!(score(method("line", &[1])).r_precision, 0.5);
    assert_eq!(score(Contender::Oracle(vec![0, 1])).r_precision, 1.0);
}
