//! Choosing descriptors by name.

use akin3d_describe::{describe, parse_set};

use crate::solids::lopsided;

#[test]
fn the_paper_set_has_the_papers_names_and_sizes() {
    let found: Vec<_> = parse_set("paper").unwrap().iter().map(|d| (d.name(), d.size())).collect();
    assert_eq!(
        found,
        [
            ("depth-buffer", 366),
            ("voxel", 343),
            ("complex", 196),
            ("rays-sh", 105),
            ("silhouette", 375)
        ]
    );
}

#[test]
fn a_list_is_sorted_and_repeats_count_once() {
    let set = parse_set("voxel:64, depth-buffer,voxel:343,voxel").unwrap();
    assert_eq!(
        set.iter().map(ToString::to_string).collect::<Vec<_>>(),
        ["depth-buffer", "voxel:64", "voxel"]
    );
}

#[test]
fn a_wrong_name_or_size_is_told_what_would_be_right() {
    assert!(parse_set("voxels").unwrap_err().to_string().contains("depth-buffer, voxel"));
    assert!(parse_set("voxel:5").unwrap_err().to_string().contains("from 6 to 512"));
}

#[test]
fn each_of_the_papers_descriptors_gives_any_size() {
    for size in [6, 7, 100, 511, 512] {
        let set: Vec<_> =
            parse_set("paper15").unwrap().iter().map(|d| d.with_size(size).unwrap()).collect();
        assert!(describe(&lopsided(), &set).unwrap().iter().all(|vector| vector.len() == 4 * size));
    }
}

#[test]
fn the_default_vectors_of_a_model_take_at_most_4_kb() {
    let vectors = describe(&lopsided(), &parse_set("default").unwrap()).unwrap();
    assert!(vectors.iter().map(Vec::len).sum::<usize>() <= 4000);
}
