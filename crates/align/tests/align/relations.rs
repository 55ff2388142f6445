//! The verdicts that rest on shared surface.

use akin3d_align::{CompareOptions, Precision, Surface, Verdict, compare_with};
use akin3d_mesh::Mesh;
use akin3d_mesh::glam::{DAffine3, DVec3};
use akin3d_shapes::{FAMILIES, random_pose};

use crate::solids::{
    cube, drilled, enlarged, fanned, hole, plate, reflection, sphere, tube, turned, with_boss,
};
use crate::verdicts::posed;

pub fn surface(mesh: &Mesh) -> Surface {
    Surface::new(mesh, Precision::default()).unwrap()
}

/// A part that has a left and a right hand.
fn bracket(sides: usize) -> Mesh {
    with_boss(drilled(sides, &[]), DVec3::new(50.0, 30.0, 6.0), 12.0)
}

#[test]
fn other_facets_are_remeshed_but_a_wider_hole_is_not() {
    for (seed, (ours, theirs)) in
        [(16, 24), (16, 48), (24, 32), (32, 32), (64, 16)].into_iter().enumerate()
    {
        let verdict = |diameter| {
            posed(&drilled(ours, &[]), &drilled(theirs, &[hole([0, 0], diameter)]), seed as u64)
                .verdict
        };
        assert_eq!(verdict(3.2), if ours == theirs { Verdict::Same } else { Verdict::Remeshed });
        assert_eq!(verdict(3.4), Verdict::Near, "{ours} and {theirs} sides");
        assert!(verdict(4.3) >= Verdict::Near);
    }
}

#[test]
fn meshing_excuses_no_edit_where_both_have_the_same_facets() {
    let plain = sphere(32).transformed(DAffine3::from_scale(DVec3::new(10.0, 14.0, 20.0)));
    let mut dented = plain.clone();
    dented.vertices[8] *= 0.997;
    assert_eq!(posed(&plain, &dented, 1).verdict, Verdict::Near);
}

#[test]
fn a_shallow_dome_on_a_flat_face_is_not_meshing() {
    let mut domed = drilled(24, &[]);
    let cap = turned(8, &[[0.0, 0.0], [2.0, 0.0], [0.0, 0.2]]);
    domed.append(&cap, DAffine3::from_translation(DVec3::new(55.0, 35.0, 6.0)));
    assert!(posed(&drilled(16, &[]), &domed, 1).verdict >= Verdict::Near);
}

#[test]
fn a_plate_that_is_a_twentieth_of_a_millimetre_thicker_is_not_remeshed() {
    let holes = [hole([0, 0], 3.2)];
    assert_eq!(posed(&plate(6.0, 16, &holes), &plate(6.05, 24, &holes), 1).verdict, Verdict::Near);
}

#[test]
fn a_tolerance_overlooks_what_is_below_it_and_nothing_above() {
    let [a, b] = [3.2, 3.6].map(|diameter| surface(&drilled(24, &[hole([0, 0], diameter)])));
    let verdict =
        |mm| compare_with(&a, &b, CompareOptions { tolerance: Some(mm), any_scale: false }).verdict;
    assert_eq!([verdict(0.15), verdict(0.25)], [Verdict::Near, Verdict::Remeshed]);
}

#[test]
fn a_rescaled_copy_is_remeshed_only_at_any_scale() {
    let [a, b] = [bracket(16), bracket(40).transformed(random_pose(1) * enlarged(1.7))]
        .map(|it| surface(&it));
    let found = |any_scale| compare_with(&a, &b, CompareOptions { tolerance: None, any_scale });
    assert_eq!((found(false).verdict, found(false).scale), (Verdict::Different, 1.0));
    assert_eq!(found(true).verdict, Verdict::Remeshed);
    assert!((found(true).scale - 1.7).abs() < 1e-3);
}

#[test]
fn a_mirror_image_in_other_triangles_is_mirrored_unless_it_is_symmetric() {
    let found = posed(&bracket(16), &bracket(24).transformed(reflection()), 1);
    assert_eq!((found.verdict, found.mirrored), (Verdict::Mirrored, true));
    let found = posed(&drilled(16, &[]), &drilled(24, &[]).transformed(reflection()), 1);
    assert_eq!((found.verdict, found.mirrored), (Verdict::Remeshed, false));
}

#[test]
fn a_round_part_with_one_small_mark_is_remeshed_in_any_pose() {
    let knob = |sides| with_boss(tube(sides, [3.0, 20.0], 10.0), DVec3::new(12.0, 3.0, 10.0), 0.8);
    for seed in 0..5 {
        assert_eq!(posed(&knob(40), &knob(57), seed).verdict, Verdict::Remeshed, "seed {seed}");
    }
}

#[test]
fn a_large_edit_does_not_drag_the_pose() {
    let (old, pose) = (bracket(24), random_pose(3));
    let new = with_boss(bracket(32), DVec3::new(15.0, 40.0, 5.0), 20.0).transformed(pose);
    let found = compare_with(&surface(&old), &surface(&new), CompareOptions::default());
    assert_eq!(found.verdict, Verdict::Revised);
    let error =
        |point| found.transform.transform_point3(point).distance(pose.transform_point3(point));
    assert!(old.points().map(error).all(|error| error < 0.005));
    assert!((found.shared[1] - old.area() / new.area()).abs() < 0.02, "{:?}", found.shared);
}

#[test]
fn a_figure_is_within_itself_on_a_base() {
    for (family, seed) in FAMILIES.iter().zip(0..).step_by(4) {
        let figure = family.generate(seed);
        let size = figure.area().sqrt() / 2.0;
        let foot = figure.origin + figure.bounds().low.as_dvec3() - size * DVec3::Z;
        let based = with_boss(figure.clone(), foot, size);
        assert_eq!(posed(&figure, &based, seed).verdict, Verdict::Within, "{}", family.name);
        assert_eq!(posed(&based, &figure, seed).verdict, Verdict::Contains, "{}", family.name);
    }
}

#[test]
fn a_plane_a_cylinder_or_a_sphere_alone_proves_nothing() {
    let (disc, slab) = (tube(32, [0.0, 10.0], 0.0), cube().transformed(enlarged(50.0)));
    let pipe = |length| tube(96, [5.0, 5.0], length);
    let stalked = with_boss(sphere(96), DVec3::Z, 1.0);
    for (a, b) in [(disc, slab), (pipe(30.0), pipe(100.0)), (sphere(96), stalked)] {
        let found = posed(&a, &b, 1);
        assert_eq!(found.verdict, Verdict::Different, "{:?}", found.shared);
    }
}

#[test]
fn a_part_is_not_within_a_cavity_of_its_shape() {
    let mut void = bracket(16);
    void.triangles.iter_mut().for_each(|triangle| triangle.reverse());
    let block = with_boss(void, DVec3::new(40.0, 30.0, -50.0), 120.0);
    assert_eq!(posed(&bracket(16), &block, 1).verdict, Verdict::Different);
}

#[test]
fn crossing_fans_of_slivers_are_the_same_unless_one_has_a_gap() {
    let (a, mut b) = (fanned(1000, 0), fanned(1000, 300));
    assert_eq!(posed(&a, &b, 1).verdict, Verdict::Same);
    b.triangles.remove(3000);
    assert_ne!(posed(&a, &b, 1).verdict, Verdict::Same);
}

#[test]
fn nothing_is_measured_on_an_abandoned_surface() {
    let revised = with_boss(bracket(16), DVec3::new(70.0, 10.0, 6.0), 5.0);
    let (a, b) = (surface(&bracket(16)), surface(&revised));
    let changes = || compare_with(&a, &b, CompareOptions::default()).changes.len();
    assert_eq!(changes(), 1);
    [&a, &b].into_iter().for_each(Surface::abandon);
    assert_eq!(changes(), 0);
}
