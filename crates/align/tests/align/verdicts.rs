//! The verdict on two surfaces.

use akin3d_align::{Comparison, Error, Precision, Surface, Verdict, compare, verify};
use akin3d_mesh::glam::{DAffine3, DVec3};
use akin3d_mesh::{Mesh, Scene};
use akin3d_shapes::{FAMILIES, random_pose};

use crate::solids::{cube, enlarged, gear, reflection, sphere, tube, turned, with_boss};

/// Compares `a` with `b` in a random pose, and checks that the quick way agrees.
#[track_caller]
fn posed_with(precision: Precision, a: &Mesh, b: &Mesh, seed: u64) -> Comparison {
    let [a, b] =
        [a, &b.transformed(random_pose(seed))].map(|it| Surface::new(it, precision).unwrap());
    let found = compare(&a, &b);
    assert_eq!(verify(&a, &b).map_or(Verdict::Different, |it| it.verdict), found.verdict);
    found
}

#[track_caller]
pub fn posed(a: &Mesh, b: &Mesh, seed: u64) -> Comparison {
    posed_with(Precision::default(), a, b, seed)
}

#[test]
fn symmetric_shapes_are_the_same_in_any_pose_triangulation_or_handedness() {
    let bolt =
        turned(24, &[[0.0, 0.0], [5.0, 0.0], [5.0, 4.0], [3.0, 4.0], [3.0, 30.0], [0.0, 30.0]]);
    let (washer, wire) = (tube(64, [3.0, 6.0], 0.0), tube(6, [0.0, 1.0], 2000.0));
    for (number, mesh) in [cube(), sphere(48), gear(37, 0.0), bolt, washer, wire].iter().enumerate()
    {
        for seed in 0..5 {
            let other = mesh.subdivided().transformed(reflection());
            assert_eq!(posed(mesh, &other, seed).verdict, Verdict::Same, "shape {number}");
        }
    }
}

#[test]
fn generated_shapes_give_back_the_scale_and_pose_of_their_copies() {
    for (family, seed) in FAMILIES.iter().zip(0..) {
        let mesh = family.generate(seed);
        let copy = mesh.transformed(enlarged(2.5));
        let found = posed(&mesh, &copy, seed);
        assert_eq!(found.verdict, Verdict::Scaled, "{}", family.name);
        assert!((found.scale - 2.5).abs() < 1e-4, "{}: {}", family.name, found.scale);
        let target =
            Surface::new(&copy.transformed(random_pose(seed)), Precision::default()).unwrap();
        assert!(target.distances(&mesh, found.transform).iter().all(|&it| it < 1e-4));
    }
}

#[test]
fn a_helical_gear_and_its_other_hand_are_mirrored() {
    let right = gear(21, 0.02);
    let found = posed(&right, &right.transformed(reflection() * enlarged(3.0)), 1);
    assert_eq!(found.verdict, Verdict::Mirrored);
    assert!((found.scale - 3.0).abs() < 1e-5 && found.transform.matrix3.determinant() < 0.0);
}

#[test]
fn one_small_mark_picks_the_one_turn_of_a_symmetric_shape_that_fits() {
    for (mesh, place) in [(gear(60, 0.0), [10.0, 1.0, 6.0]), (sphere(40), [0.5, 0.5, 0.5])] {
        let size = f64::from(mesh.bounds().size().x) / 500.0;
        let marked = with_boss(mesh.clone(), place.into(), size);
        for seed in 0..5 {
            assert_eq!(posed(&marked, &marked, seed).verdict, Verdict::Same);
            let found = posed(&mesh, &marked, seed);
            assert!(found.verdict >= Verdict::Near, "{size}: {found:?}");
        }
    }
}

#[test]
fn a_long_screw_is_not_mirrored_for_its_many_wrong_turns() {
    let shaft = [[0.0, 0.0], [4.5, 0.0], [5.0, 0.5], [5.0, 600.0], [0.0, 600.0]];
    let mut screw = turned(63, &shaft);
    screw.append(&tube(6, [2.0, 8.0], 10.0), DAffine3::from_translation(DVec3::Z * 600.0));
    for seed in 0..10 {
        assert_eq!(posed(&screw, &screw.subdivided(), seed).verdict, Verdict::Same);
    }
}

#[test]
fn a_hole_is_found_though_every_vertex_lies_on_the_other_surface() {
    let (plate, pierced) = (tube(16, [0.0, 50.0], 2.0), tube(16, [0.2, 50.0], 2.0));
    let found = posed(&plate, &pierced, 1);
    assert_eq!(found.verdict, Verdict::Near);
    // The middle of the hole's wall is 1 from either face, and the diameter is 100.
    assert!((0.0094..=0.01).contains(&found.deviation), "{}", found.deviation);
    let (sheet, pricked) = (tube(16, [0.0, 50.0], 0.0), tube(16, [0.05, 50.0], 0.0));
    assert_eq!(posed(&sheet, &pricked, 1).verdict, Verdict::Near);
}

#[test]
fn a_copy_is_remeshed_at_its_own_size_and_near_in_other_units_only() {
    let (coarse, fine) = (tube(40, [8.0, 10.0], 30.0), tube(97, [8.0, 10.0], 30.0));
    for (scale, verdict) in
        [(1.0, Verdict::Remeshed), (25.4, Verdict::Near), (2.0, Verdict::Different)]
    {
        assert_eq!(posed(&coarse, &fine.transformed(enlarged(scale)), 1).verdict, verdict);
    }
    assert_eq!(posed(&sphere(40), &sphere(62), 1).verdict, Verdict::Remeshed);
}

#[test]
fn a_three_percent_stretch_and_long_parts_of_other_sections_are_not_near() {
    let longer = cube().transformed(DAffine3::from_scale(DVec3::new(1.0, 1.0, 1.03)));
    assert_eq!(posed(&cube(), &longer, 1).verdict, Verdict::Revised);
    let (square, round) = (tube(4, [0.0, 1.11], 900.0), tube(32, [0.0, 1.0], 900.0));
    assert_eq!(posed(&square, &round, 1).verdict, Verdict::Different);
}

#[test]
fn declared_units_are_converted_before_sizes_are_compared() {
    let inches = Surface::new(&cube(), Precision { unit: 25.4, ..Precision::default() }).unwrap();
    let millimetres =
        Surface::new(&cube().transformed(enlarged(25.4)), Precision::default()).unwrap();
    let found = compare(&inches, &millimetres);
    assert_eq!((found.verdict, found.scale), (Verdict::Same, 1.0));
    assert!((found.transform.matrix3.x_axis.length() - 25.4).abs() < 1e-4);
}

#[test]
fn cad_models_are_forgiven_their_meshing_but_not_a_thicker_wall() {
    let cad = Precision { meshing: 0.2, ..Precision::default() };
    let pipe = |sides| tube(sides, [8.0, 10.0], 100.0);
    assert_eq!(posed_with(cad, &pipe(48), &pipe(61), 1).verdict, Verdict::Same);
    let section = |wall: f64| tube(4, [30.0 - wall, 30.0], 1000.0);
    assert_eq!(posed_with(cad, &section(3.0), &section(3.2), 1).verdict, Verdict::Near);
}

#[test]
fn doubled_faces_do_not_change_a_surface() {
    let mut doubled = gear(9, 0.0);
    doubled.triangles.extend_from_within(..100);
    let [a, b] = [gear(9, 0.0), doubled].map(|it| Surface::new(&it, Precision::default()).unwrap());
    assert_eq!(compare(&a, &b).verdict, Verdict::Same);
    assert!(a.signature().may_be_same(b.signature()));
}

#[test]
fn a_model_with_faces_left_out_gets_no_verdict() {
    assert_eq!(Surface::of(Scene { partial: true, ..cube().into() }).err(), Some(Error::Partial));
}
