//! The files of someone who prints: a folder that has grown messy, and two releases of a kit.

use std::collections::BTreeMap;

use akin3d_mesh::Mesh;
use akin3d_mesh::glam::{DAffine3, DVec3, dvec3};

use crate::families::{Family, bracket_and_ribs};
use crate::kit::Kit;
use crate::outline::{block, circle, loft, pierced, rectangle, rosette};
use crate::random_pose;
use crate::solid::Solid;

/// Among the [`print_files`], a revision of a member of the family `bracket`.
pub const REVISION: &str = "prints/printer/bracket-v2.stl";
/// Among the [`print_files`], a member of the family `insect` on print supports.
pub const SUPPORTED_COPY: &str = "prints/figures/wasp-supported.stl";

/// A member that has no ribs.
const BRACKET: u64 = 1;

/// Relative paths, with the mesh that each file holds, in millimetres.
pub fn print_files() -> Vec<(&'static str, Mesh)> {
    let member = |name, seed| Family::named(name).expect("it is in the list").generate(seed);
    let (wasp, bracket, gear) =
        (member("insect", 1), member("bracket", BRACKET), member("gear", 9));
    let (legs, ribs) = bracket_and_ribs(&Kit::new("bracket", [BRACKET, 0]));
    let ribbed = (legs + ribs).into_mesh(bracket.bounds().size().max_element().into());
    let (left, right) = (arm(false).into_mesh(70.), arm(false).flipped().into_mesh(70.));
    let (case, knob) = (member("enclosure", 9), knob().into_mesh(24.));
    let mut plate = Mesh::default();
    for (part, x, y) in
        [(&bracket, 0., 0.), (&bracket, 0., 40.), (&knob, 50., 0.), (&knob, 50., 40.)]
    {
        plate.append(part, DAffine3::from_translation(dvec3(x, y, 0.)));
    }
    vec![
        (SUPPORTED_COPY, on_supports(&wasp)),
        ("prints/figures/wasp.stl", wasp),
        ("prints/home/mug.stl", member("mug", 9)),
        ("prints/home/vase.stl", member("vase", 9)),
        ("prints/printer/arm-left.stl", left.clone()),
        ("prints/printer/arm-right.stl", right.clone()),
        ("prints/printer/bracket.stl", bracket.clone()),
        (REVISION, ribbed.clone()),
        ("prints/printer/gear.stl", gear.clone()),
        ("prints/printer/gear (1).stl", gear.clone()),
        ("prints/printer/knob.stl", knob.clone()),
        ("prints/downloads/gear.stl", gear.clone()),
        ("prints/downloads/export.ply", knob.transformed(random_pose(1))),
        ("prints/downloads/plate.stl", plate),
        ("kit-v1/arm.stl", left),
        ("kit-v1/bracket.stl", bracket),
        ("kit-v1/case.stl", case.clone()),
        ("kit-v1/gear.stl", gear.clone()),
        ("kit-v1/knob.stl", knob.clone()),
        ("kit-v1/spring.stl", member("spring", 9)),
        ("kit-v2/arm.stl", arm(true).into_mesh(70.)),
        ("kit-v2/bracket.stl", ribbed),
        ("kit-v2/case.stl", case.transformed(DAffine3::from_rotation_z(90f64.to_radians()))),
        ("kit-v2/dial.stl", knob),
        ("kit-v2/gear.stl", gear),
        ("kit-v2/pulley.stl", member("pulley", 2)),
    ]
}

/// A bent lever with a boss on one side, so that it has a left and a right hand.
fn arm(has_slot: bool) -> Solid {
    let outline = [[0., 0.], [70., 0.], [70., 40.], [56., 40.], [50., 18.], [0., 18.]];
    let mut holes = vec![circle([9., 9.], 3., 24), circle([63., 33.], 2., 24)];
    let slot = rectangle(20., 6.).into_iter().map(|[x, y]| [x + 38., y + 9.]);
    holes.extend(has_slot.then(|| slot.collect()));
    let boss = pierced(&circle([9., 9.], 7., 24), &holes[..1], 8.);
    pierced(&outline, &holes, 5.) + boss.up(5.)
}

fn knob() -> Solid {
    let grip = rosette(9, &[[10., 0.], [12., 0.2], [12., 0.6], [10., 0.8]]);
    let bore = [circle([0., 0.], 3., 24)];
    pierced(&grip, &bore, 8.) + pierced(&circle([0., 0.], 6., 24), &bore, 6.).up(8.)
}

/// `model` as it is prepared for a resin printer: tilted, and held above a raft by pillars.
fn on_supports(model: &Mesh) -> Mesh {
    const SPACING: f64 = 3.;
    let tilted = model.transformed(DAffine3::from_rotation_y(-0.4));
    let mut lowest = BTreeMap::<[i64; 2], DVec3>::new();
    for point in tilted.points() {
        let cell = [point.x, point.y].map(|it| (it / SPACING).floor() as i64);
        let tip = lowest.entry(cell).or_insert(point);
        *tip = if point.z < tip.z { point } else { *tip };
    }
    let low = tilted.points().fold(DVec3::INFINITY, DVec3::min);
    let high = tilted.points().fold(DVec3::NEG_INFINITY, DVec3::max);
    let (ground, middle, size) = (low.z - 5., low.midpoint(high), high - low + 2.);
    let pillar = |tip: &DVec3| {
        let profile = [[0.35, ground + 0.5], [0.35, tip.z - 1.5], [0.1, tip.z + 0.1]];
        loft(&profile, &circle([0., 0.], 1., 6)).at(tip.x, tip.y, 0.)
    };
    let raft = block(size.x, size.y, 0.8).at(middle.x, middle.y, ground);
    let mut all = (raft + lowest.values().map(pillar).sum()).up(-ground).in_place();
    all.append(&tilted, DAffine3::from_translation(-ground * DVec3::Z));
    all
}
