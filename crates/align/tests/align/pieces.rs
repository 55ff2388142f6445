//! Parts inside scenes.

use std::collections::HashMap;

use akin3d_align::{Verdict, Wanted, split};
use akin3d_mesh::glam::{DAffine3, DVec3};
use akin3d_mesh::{Mesh, Placement, Scene};
use akin3d_shapes::{print_files, random_pose};

use crate::solids::{cube, enlarged, gear, reflection, tube};

#[test]
fn placements_that_mirror_or_enlarge_a_part_get_their_own_verdicts() {
    let part = gear(11, 0.02);
    let transforms = [random_pose(1), random_pose(2) * reflection(), random_pose(3), enlarged(2.0)];
    let placements = transforms.map(|transform| Placement { part: 0, transform }).into();
    let found = Wanted::new(part.clone().into())
        .unwrap()
        .find_in(&Scene { placements, ..part.into() }, true);
    let verdicts: Vec<Verdict> = found.iter().map(|it| it.comparison.verdict).collect();
    assert_eq!(verdicts, [Verdict::Same, Verdict::Same, Verdict::Scaled, Verdict::Mirrored]);
    let middle = DVec3::new(0.0, 0.0, 3.0);
    let place = found[1].comparison.transform.transform_point3(middle);
    assert!(place.distance(transforms[2].transform_point3(middle)) < 1e-3);
}

#[test]
fn one_part_is_found_among_ten_thousand_loose_pieces() {
    let mut heap = Mesh::default();
    for number in 0..10_000 {
        let place = DVec3::new(f64::from(number % 100), f64::from(number / 100), 0.0) * 2.0;
        heap.append(&cube(), DAffine3::from_translation(place));
    }
    let part = tube(12, [1.0, 2.0], 3.0);
    heap.append(&part, DAffine3::from_translation(DVec3::Z * 9.0));
    let heap = Scene { rounding: 1e-5, ..heap.into() };
    assert_eq!(split(&heap).len(), 1 + 10_001);
    assert_eq!(Wanted::new(part.into()).unwrap().find_in(&heap, false).len(), 1);
    assert_eq!(Wanted::new(cube().into()).unwrap().find_in(&heap, false).len(), 10_000);
}

#[test]
fn a_part_that_lies_on_itself_when_turned_over_counts_once() {
    let files = HashMap::<_, _>::from_iter(print_files());
    let plate = Scene { rounding: 1e-5, ..files["prints/downloads/plate.stl"].clone().into() };
    let knob = Wanted::new(files["prints/printer/knob.stl"].clone().into()).unwrap();
    let found = knob.find_in(&plate, true);
    assert_eq!(Vec::from_iter(found.iter().map(|it| it.comparison.verdict)), [Verdict::Same; 2]);
}
