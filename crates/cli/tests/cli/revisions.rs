//! Revisions and mirror images in `search` and `duplicates`.

use akin3d_formats::write_stl;
use akin3d_mesh::Mesh;
use akin3d_mesh::glam::{DAffine3, DMat3, DVec3};
use akin3d_shapes::random_pose;
use serde_json::{Value, json};

use crate::pieces::cuboid;
use crate::sandbox::{Sandbox, box_stl};

pub const OTHER_HAND: DAffine3 = DAffine3 {
    matrix3: DMat3::from_diagonal(DVec3::new(-1.0, 1.0, 1.0)),
    translation: DVec3::ZERO,
};

/// An STL file of a part with a hand: three arms and a boss, which each version moves.
pub fn bracket(version: u32, pose: DAffine3) -> Vec<u8> {
    let (mut points, mut triangles) = (Vec::new(), Vec::new());
    for (sides, corner) in [
        ([60.0, 20.0, 6.0], [0.0, 0.0, 0.0]),
        ([8.0, 30.0, 6.0], [0.0, 21.0, 0.0]),
        ([8.0, 12.0, 25.0], [52.0, 0.0, 7.0]),
        ([5.0, 5.0, 4.0], [15.0 + 9.0 * f64::from(version), 5.0, 7.0]),
    ] {
        let (arm, first) = (cuboid(sides), points.len() as u32);
        let placed = |it: &_| arm.origin + DVec3::from(*it) + DVec3::from(corner);
        points.extend(arm.vertices.iter().map(|it| placed(&it.as_dvec3().to_array())));
        triangles.extend(arm.triangles.iter().map(|it| it.map(|corner| first + corner)));
    }
    write_stl(&Mesh::from_points(&points, triangles).transformed(pose))
}

pub fn file_name(path: &Value) -> &str {
    path.as_str().unwrap().rsplit(['/', '\\']).next().unwrap()
}

fn two_hands_in_two_versions() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("m/left-1.stl", bracket(0, DAffine3::IDENTITY));
    sandbox.write("m/right-1.stl", bracket(0, OTHER_HAND));
    sandbox.write("m/left-2.stl", bracket(1, random_pose(1)));
    sandbox.write("m/right-2.stl", bracket(1, random_pose(2) * OTHER_HAND));
    sandbox.write("m/rod.stl", box_stl([2.0, 2.0, 300.0]));
    sandbox.json(&["index", "m"]);
    sandbox
}

#[test]
fn a_search_puts_its_own_hand_first_and_names_the_other() {
    let sandbox = two_hands_in_two_versions();
    sandbox.write("new.stl", bracket(2, random_pose(3) * OTHER_HAND));
    let results = |query: &str, count: &str| {
        let found = sandbox.json(&["search", query, "-n", count]);
        let results = found["results"].as_array().unwrap().iter();
        json!(Vec::from_iter(results.map(|it| json!([
            file_name(&it["path"]),
            it["verdict"],
            it["mirrored"]
        ]))))
    };
    let expected = json!([
        ["left-2.stl", "revised", false],
        ["right-1.stl", "mirrored", true],
        ["right-2.stl", "revised", true]
    ]);
    // The second search recalls its verdicts.
    assert_eq!(
        [results("m/left-1.stl", "3"), results("m/left-1.stl", "3")],
        [expected.clone(), expected]
    );
    assert_eq!(results("m/left-1.stl", "1"), json!([["left-2.stl", "revised", false]]));
    let hands = results("new.stl", "4");
    assert_eq!([0, 1, 2, 3].map(|rank| &hands[rank][2]), [false, false, true, true]);
    assert!(hands[0][0].as_str().unwrap().starts_with("right"), "{hands}");

    let text = sandbox.text(&["search", "m/left-1.stl"]);
    let mirror_image = text.lines().find(|line| line.contains("right-1.stl")).unwrap();
    assert!(
        mirror_image.contains("60 x 51 x 32") && mirror_image.ends_with("(mirror image)"),
        "{text}"
    );
}

#[test]
fn filters_with_no_example_list_what_passes() {
    let sandbox = two_hands_in_two_versions();
    let found = sandbox.json(&["search", "--name", "right"]);
    let results = found["results"].as_array().unwrap().iter();
    assert_eq!(
        Vec::from_iter(results.map(|it| file_name(&it["path"]))),
        ["right-1.stl", "right-2.stl"]
    );
    let text = sandbox.text(&["search", "--min-size", "200"]);
    assert_eq!(
        text,
        format!("size (mm)    model\n2 x 2 x 300  {}\n", sandbox.path("m/rod.stl").display())
    );
    assert!(sandbox.failure(2, &["search"]).contains("or a filter to list by"));
}

#[test]
fn duplicates_links_revisions_as_variants_and_remembers_them() {
    let sandbox = two_hands_in_two_versions();
    let (first, second) = (sandbox.json(&["duplicates"]), sandbox.json(&["duplicates"]));
    let verdicts = first["variants"].as_array().unwrap().iter().map(|it| &it["verdict"]);
    assert_eq!(Vec::from_iter(verdicts), ["mirrored", "mirrored", "revised"]);
    assert_eq!((&first["groups"], &second["checked"]), (&json!([]), &json!(0)));
    assert_eq!(first["variants"], second["variants"]);
}

#[test]
fn any_scale_links_a_rescaled_near_copy_and_leaves_other_runs_as_they_were() {
    let sandbox = Sandbox::new();
    sandbox.write("m/a.stl", box_stl([10.0, 20.0, 30.0]));
    sandbox.write("m/b.stl", box_stl([30.0, 60.0, 90.5]));
    sandbox.json(&["index", "m"]);
    assert_eq!(sandbox.json(&["duplicates", "--any-scale"])["variants"][0]["verdict"], "near");
    assert_eq!(sandbox.json(&["duplicates"])["variants"], json!([]));
}
