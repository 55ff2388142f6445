use akin3d_rank::{Impurity, Training};

use crate::assert_close;

fn impurities(classes: &[u32]) -> [f32; 3] {
    Impurity::ALL.map(|impurity| impurity.of(classes.iter().copied()))
}

#[test]
fn one_class_or_none_is_pure() {
    assert_eq!(impurities(&[4, 4, 4]), [0.0; 3]);
    assert_eq!(impurities(&[]), [0.0; 3]);
}

#[test]
fn mixed_classes_follow_the_formulas() {
    assert_close(&impurities(&[1, 2]), &[1.0, 0.5, 0.5]);
    assert_close(&impurities(&[1, 2, 1]), &[0.918_296, 4.0 / 9.0, 1.0 / 3.0]);
    assert_close(&impurities(&[1, 2, 3]), &[1.584_963, 2.0 / 3.0, 2.0 / 3.0]);
    assert_close(&impurities(&[7, 1, 7, 2]), &[1.5, 0.625, 0.5]);
}

#[test]
fn the_same_shares_of_other_classes_tie_exactly() {
    assert_eq!(impurities(&[1, 1, 1, 2, 2, 3, 4]), impurities(&[1, 2, 3, 3, 4, 4, 4]));
}

#[test]
fn copies_are_one_training_object_or_none_if_they_disagree() {
    let training = Training::new([(0, 5), (0, 5), (0, 5), (2, 6), (1, 7), (2, 7)]);
    assert_eq!(training.nearest(3, None, |row| row as f32), [(0, 5), (1, 7)]);
}

#[test]
fn equally_near_training_objects_are_taken_by_row() {
    let training = Training::new([(2, 0), (0, 1), (1, 2)]);
    assert_eq!(training.nearest(2, None, |_| 1.0), [(0, 1), (1, 2)]);
}
