use akin3d_eval::{Item, Protocol, descriptor_r_precisions};
use akin3d_rank::{Collection, Training};
use akin3d_vector::Column;

use crate::{items, leave_one_out, line, method, run};

const CLASSES: &str = "aaaaaaaaaabbbbbbbbbb";

/// The first descriptor interleaves the two classes, and the second parts them.
fn poor_and_perfect() -> [Column; 2] {
    [
        line((0..20).map(|row| (row % 10 * 2 + row / 10) as f32)),
        line((0..20).map(|row| (row + row / 10 * 100) as f32)),
    ]
}

fn halves(seed: u64) -> Protocol {
    Protocol::HalfSplit { splits: 20, seed }
}

#[test]
fn half_of_the_labelled_items_ask_and_the_seed_says_which() {
    let columns = poor_and_perfect();
    let one_class = run(&columns, &items(&"a".repeat(20)), &halves(1), method("line", &[0]));
    assert_eq!(one_class.queries, 20 * 10);
    let run = |seed| run(&columns, &items(CLASSES), &halves(seed), method("line", &[0]));
    assert_eq!(run(1), run(1));
    assert_ne!(run(1).mean, run(2).mean);
}

#[test]
fn the_training_half_cannot_be_found_and_distractors_can() {
    // Whichever two ask, each finds the distractor first and then the other: a precision of 1/2.
    let mut matrix = [1.0; 25];
    (0..5).for_each(|query| matrix[query * 5 + 4] = 0.5);
    let contender = akin3d_eval::Contender::Matrix(&matrix);
    let outcome = run(&[line([0.0; 5])], &items("aaaa."), &halves(0), contender);
    assert_eq!(outcome.mean.map, 0.5);
    assert_eq!(outcome.confidence_95.unwrap().map, 0.0);
}

#[test]
fn copies_stay_in_one_half() {
    // Each class is a pair of copies, so a parted pair would not be scored.
    let items: Vec<_> = (0..12).map(|i| Item { row: i / 2, class: Some(i / 2) }).collect();
    let columns = [line((0..6).map(|row| row as f32))];
    assert_eq!(run(&columns, &items, &halves(0), method("line", &[0])).queries, 20 * 6);
}

#[test]
fn selections_ties_go_to_the_descriptor_that_is_best_on_the_training_set() {
    // With k = 1 every impurity is 0, so the tie-break alone decides.
    let (columns, items) = (poor_and_perfect(), items(CLASSES));
    let select = |protocol| run(&columns, &items, &protocol, method("entropy-selection", &[0, 1]));
    assert_eq!(select(halves(0)).mean.r_precision, 1.0);
    assert_eq!(select(leave_one_out()).mean.nearest_neighbour, 0.0, "scoring labels train nothing");
}

#[test]
fn a_descriptors_merit_is_measured_among_the_training_objects_alone() {
    let columns = [line([0.0, 1.0, -5.0, 6.0, 0.1]), line([0.0, 1.0, 5.0, 6.0, 0.1])];
    let training = Training::new([(0, 0), (1, 0), (2, 1), (3, 1)]);
    let merits = descriptor_r_precisions(Collection::new(&columns), &[0, 1], &[&training]);
    assert_eq!(merits, [[0.5, 1.0]]);
}
