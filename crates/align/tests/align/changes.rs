//! The list of changes.

use std::f64::consts::PI;

use akin3d_align::{Change, ChangeKind, CompareOptions, compare, picture};
use akin3d_mesh::Mesh;
use akin3d_mesh::glam::DVec3;
use akin3d_shapes::random_pose;

use crate::relations::surface;
use crate::solids::{Hole, drilled, hole, with_boss};

/// The changes from `old`, in a random pose, to `new`.
fn changes(old: &Mesh, new: &Mesh) -> Vec<Change> {
    compare(&surface(&old.transformed(random_pose(1))), &surface(new)).changes
}

#[track_caller]
fn assert_near(found: [f64; 3], expected: [f64; 3]) {
    assert!(DVec3::from(found).abs_diff_eq(expected.into(), 0.15), "{found:?}");
}

#[test]
fn a_new_hole_is_one_removal_and_a_filled_one_an_addition() {
    let (without, with) = (drilled(24, &[]), drilled(48, &[hole([2, 1], 8.0)]));
    for (old, new, kind) in
        [(&without, &with, ChangeKind::Removed), (&with, &without, ChangeKind::Added)]
    {
        let found = changes(old, new);
        let [change] = found[..] else { panic!("{found:?}") };
        assert_eq!(change.kind, kind);
        assert_near(change.centre, [50.0, 30.0, 3.0]);
        assert_near(change.extents, [8.0, 8.0, 6.0]);
        assert_near([change.depth, change.area / 6.0 / PI, 0.0], [4.0, 8.0, 0.0]);
    }
}

#[test]
fn a_pinhole_is_listed_beside_a_large_change() {
    let new = with_boss(drilled(24, &[hole([0, 2], 0.4)]), DVec3::new(50.0, 30.0, 6.0), 15.0);
    let found = changes(&drilled(16, &[]), &new);
    let kinds: Vec<_> = found.iter().map(|change| change.kind).collect();
    assert_eq!(kinds, [ChangeKind::Added, ChangeKind::Removed]);
    assert_near(found[1].centre, [10.0, 50.0, 3.0]);
}

#[test]
fn a_hole_that_shifts_or_goes_elsewhere_is_one_move() {
    let old = drilled(32, &[hole([2, 1], 6.0)]);
    let found = changes(&old, &drilled(32, &[Hole { offset: 1.0, ..hole([2, 1], 6.0) }]));
    let [shifted] = found[..] else { panic!("{found:?}") };
    assert_eq!((shifted.kind, shifted.moved_from), (ChangeKind::Moved, None));
    assert_near(shifted.centre, [50.5, 30.0, 3.0]);

    let found = changes(&old, &drilled(32, &[hole([1, 2], 6.0)]));
    let [elsewhere] = found[..] else { panic!("{found:?}") };
    assert_eq!(elsewhere.kind, ChangeKind::Moved);
    assert_near(elsewhere.centre, [30.0, 50.0, 3.0]);
    assert_near(elsewhere.moved_from.unwrap(), [50.0, 30.0, 3.0]);
}

#[test]
fn doubled_faces_and_faces_with_no_area_change_no_change() {
    let (old, new) = (drilled(24, &[]), drilled(24, &[hole([2, 1], 8.0)]));
    let mut untidy = new.clone();
    untidy.triangles.extend(new.triangles.iter().step_by(2).map(|&[a, b, c]| [a, c, b]));
    untidy.vertices.push([300.0, 300.0, 0.0].into());
    untidy.triangles.push([0, 0, new.vertices.len() as u32]);
    let sizes =
        |new| Vec::from_iter(changes(&old, new).iter().map(|it| (it.kind, it.area.round())));
    assert_eq!(sizes(&untidy), sizes(&new));
}

#[test]
fn the_picture_shows_a_change_on_the_underside_in_the_colour_of_its_kind() {
    let plain = surface(&drilled(16, &[]));
    let bossed = surface(&with_boss(drilled(24, &[]), DVec3::new(50.0, 30.0, -5.0), 6.0));
    // The counts of blue and of orange pixels, above the legend.
    let colours = |a, b| {
        let png = picture(a, b, &compare(a, b), CompareOptions::default());
        let mut reader = png::Decoder::new(std::io::Cursor::new(png)).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let row = reader.next_frame(&mut bytes).unwrap().line_size;
        let pixels = bytes[..bytes.len() - 76 * row].chunks(3);
        [(2, 0), (0, 2)].map(|(more, less)| {
            pixels.clone().filter(|it| it[more] > it[less].saturating_add(40)).count()
        })
    };
    let ([blue, no_orange], [no_blue, orange]) =
        (colours(&plain, &bossed), colours(&bossed, &plain));
    assert!(blue > 500 && orange > 500, "{blue} {orange}");
    assert!(no_orange < blue / 20 && no_blue < orange / 20, "{no_orange} {no_blue}");
}
