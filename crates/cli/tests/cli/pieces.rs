//! Finding a model under its supports, from a piece of it, or from a scan.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use akin3d_formats::{NoSideFiles, read, write_stl};
use akin3d_mesh::Mesh;
use akin3d_mesh::glam::{DAffine3, DVec3, Vec2};
use akin3d_shapes::{FAMILIES, Family, random_pose};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use serde_json::{Value, json};

use crate::sandbox::{Sandbox, box_stl, expect_status};

const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/pieces");

fn member(family: &str, seed: u64) -> Mesh {
    Family::named(family).unwrap().generate(seed)
}

pub fn cuboid(sides: [f64; 3]) -> Mesh {
    read(box_stl(sides).as_bytes(), "box.stl".as_ref(), &mut NoSideFiles).unwrap().into_mesh()
}

/// A lumpy ring that is about 30 mm across, in which no two hinges are alike.
fn sculpture(seed: u64) -> Mesh {
    let mut random = Pcg64::seed_from_u64(seed);
    let [a, b, c] = [(); 3].map(|()| random.random_range(0.0..6.0));
    let point = |at: u32| {
        let [around, along] = [f64::from(at / 12) / 30.0, f64::from(at % 12) / 12.0]
            .map(|share| share * std::f64::consts::TAU + random.random_range(-0.04..0.04));
        let tube = 3.5 + (2.0 * around + a).sin() + random.random_range(0.0..0.5);
        let radius = 10.0 + 2.0 * (3.0 * around + b).sin() + tube * along.cos();
        DVec3::new(
            radius * around.cos(),
            radius * around.sin(),
            tube * along.sin() + 3.0 * (around + c).sin(),
        )
    };
    let points = Vec::from_iter((0..360).map(point));
    let quads = (0..360).map(|at| [at, at + 12, at / 12 * 12 + (at + 1) % 12].map(|it| it % 360));
    let triangles = quads.flat_map(|[a, b, d]| [[a, b, d], [b, (d + 12) % 360, d]]);
    Mesh::from_points(&points, triangles.collect())
}

fn piece(mesh: &Mesh, triangles: usize) -> Mesh {
    let mut piece = Mesh { triangles: mesh.triangles[..triangles].into(), ..mesh.clone() };
    piece.drop_unused_vertices();
    piece.transformed(random_pose(3) * DAffine3::from_scale(DVec3::splat(2.5)))
}

/// A library of some cases' files, among `others` generated models.
fn library(cases: &[&str], others: usize) -> Sandbox {
    let sandbox = Sandbox::new();
    for case in cases {
        for file in fs::read_dir(Path::new(CASES).join(case)).unwrap().flatten() {
            sandbox.write(Path::new("m").join(file.file_name()), fs::read(file.path()).unwrap());
        }
    }
    for (family, seed) in FAMILIES.iter().cycle().take(others).zip(0..) {
        sandbox.write(format!("m/{}-{seed}.stl", family.name), write_stl(&family.generate(seed)));
    }
    sandbox
}

fn name(path: &Value) -> &str {
    path.as_str().unwrap().rsplit('/').next().unwrap()
}

/// The name and verdict of the first results.
fn first(sandbox: &Sandbox, arguments: &[&str], count: usize) -> Vec<(String, Value)> {
    let found = sandbox.json(&[&["search"], arguments].concat());
    let results = found["results"].as_array().unwrap().iter().take(count);
    let mut first =
        Vec::from_iter(results.map(|it| (name(&it["path"]).into(), it["verdict"].clone())));
    first.sort_by(|a: &(String, Value), b| a.0.cmp(&b.0));
    first
}

fn named(results: &[(&str, &str)]) -> Vec<(String, Value)> {
    results.iter().map(|&(name, verdict)| (name.into(), json!(verdict))).collect()
}

fn uses(sandbox: &Sandbox, part: &str) -> Value {
    let found = sandbox.json(&["where-used", part]);
    let results = found["results"].as_array().unwrap().iter();
    results.map(|it| json!([name(&it["path"]), it["verdict"], it["count"]])).collect()
}

#[test]
fn a_figure_and_its_supported_files_find_each_other_first_and_are_variants() {
    let sandbox = library(&["supported"], 12);
    sandbox.json(&["index", "m"]);
    let supported = [("figure_sup.stl", "within"), ("figure_sup_fused.stl", "within")];
    assert_eq!(first(&sandbox, &["m/figure.stl"], 2), named(&supported));
    for file in ["m/figure_sup.stl", "m/figure_sup_fused.stl"] {
        assert!(first(&sandbox, &[file], 2).contains(&("figure.stl".into(), json!("contains"))));
    }
    let shared = &sandbox.json(&["search", "m/figure.stl"])["results"][0]["shared"];
    // The figure has 898 mm², and the files on supports over 4,400.
    assert!(shared[0].as_f64().unwrap() > 0.95 && shared[1].as_f64().unwrap() < 0.25, "{shared}");
    assert!(sandbox.text(&["search", "m/figure.stl"]).contains("within"));

    let expected = json!([["figure_sup.stl", "same", 1], ["figure_sup_fused.stl", "within", 1]]);
    assert_eq!(uses(&sandbox, "m/figure.stl"), expected);
    let variants = sandbox.json(&["duplicates"])["variants"].clone();
    let pairs = Vec::from_iter(
        variants.as_array().unwrap().iter().map(|it| [name(&it["a"]), name(&it["b"])]),
    );
    for (file, _) in supported {
        assert!(pairs.contains(&["figure.stl", file]), "{pairs:?}");
    }
    assert!(!pairs.concat().contains(&"bracket_sup.stl"), "{pairs:?}");
}

#[test]
fn a_rescaled_piece_finds_its_whole_through_growth_removal_a_copy_and_a_missing_drive() {
    let sandbox = library(&[], 0);
    let write = |folder: &str, seeds: std::ops::Range<u64>| {
        seeds.for_each(|seed| {
            _ = sandbox.write(format!("{folder}/{seed}.stl"), write_stl(&sculpture(seed)))
        });
        sandbox.json(&["index", folder]);
    };
    let finds = |seed: u64, options: &[&str]| {
        sandbox.write("piece.stl", write_stl(&piece(&sculpture(seed), 100)));
        first(&sandbox, &[&["piece.stl"], options].concat(), 1).remove(0)
    };
    // The first are in a segment of postings, and the rest are too few for one.
    write("old", 0..130);
    write("new", 130..133);
    for seed in [7, 131] {
        assert_eq!(finds(seed, &[]), (format!("{seed}.stl"), json!("within")));
    }
    assert_ne!(finds(7, &["--folder", "new"]).0, "7.stl");

    sandbox.json(&["copy", "copy.db"]);
    assert_eq!(finds(8, &["--db", "copy.db"]), ("8.stl".into(), json!("within")));
    fs::remove_file(sandbox.path("old/7.stl")).unwrap();
    sandbox.json(&["index"]);
    assert_eq!(finds(7, &[]).1, Value::Null);

    fs::rename(sandbox.path("old"), sandbox.path("away")).unwrap();
    assert_eq!(finds(9, &[]), ("9.stl".into(), Value::Null));
}

#[test]
fn figures_on_one_kind_of_stand_are_not_related() {
    let sandbox = library(&[], 0);
    let mut stand = cuboid([50.0, 40.0, 6.0])
        .transformed(DAffine3::from_translation(DVec3::new(-25.0, -20.0, -12.0)));
    for corner in [[-24.0, -19.0, -7.0], [20.0, -19.0, -7.0], [-24.0, 15.0, -7.0]] {
        stand.append(&cuboid([4.0, 4.0, 20.0]), DAffine3::from_translation(corner.into()));
    }
    for seed in 0..6 {
        let mut mesh = sculpture(seed).transformed(DAffine3::from_mat3(random_pose(seed).matrix3));
        mesh.append(&stand, DAffine3::IDENTITY);
        sandbox.write(format!("m/{seed}.stl"), write_stl(&mesh));
    }
    sandbox.json(&["index", "m"]);
    assert_eq!(sandbox.json(&["duplicates"])["variants"], json!([]));
    let verdicts = first(&sandbox, &["m/0.stl"], 5);
    assert!(verdicts.iter().all(|it| it.1.is_null() || it.1 == "different"), "{verdicts:?}");
}

#[test]
fn floors_specks_and_supports_do_not_change_what_a_model_looks_like() {
    let sandbox = library(&["floor", "stray", "supported"], 12);
    sandbox.json(&["index", "m"]);
    // The ranking by descriptors alone, which fingerprints have no part in.
    let found = sandbox.json(&["search", "m/figure.stl", "--descriptors", "default", "-n", "30"]);
    for file in [
        "figure-on-floor.glb",
        "speck.stl",
        "zero-area.stl",
        "figure_sup.stl",
        "figure_sup_fused.stl",
    ] {
        let result =
            found["results"].as_array().unwrap().iter().find(|it| name(&it["path"]) == file);
        let least = if file.contains("fused") { 0.7 } else { 0.9 };
        assert!(result.unwrap()["similarity"].as_f64().unwrap() > least, "{result:?}");
    }
    let extents = &sandbox.json(&["info", "m/zero-area.stl"])["models"][0]["extents"];
    for (axis, side) in [22.4, 9.4, 33.0].into_iter().enumerate() {
        assert!((extents[axis].as_f64().unwrap() - side).abs() < 1e-3, "{extents}");
    }
    assert!(uses(&sandbox, "m/figure.stl").as_array().unwrap().contains(&json!([
        "zero-area.stl",
        "same",
        1
    ])));
}

#[test]
fn parts_that_touch_are_uses_and_a_cavity_is_none() {
    let sandbox = library(&["cavity"], 0);
    let mut stack = cuboid([7.0, 5.0, 2.0]);
    for step in [1.0, 2.0] {
        stack.append(
            &cuboid([7.0, 5.0, 2.0]),
            DAffine3::from_translation(step * DVec3::new(7.0, 5.0, 2.0)),
        );
    }
    sandbox.write("m/stack.stl", write_stl(&stack));
    sandbox.write("brick.stl", box_stl([7.0, 5.0, 2.0]));
    sandbox.json(&["index", "m"]);
    assert_eq!(uses(&sandbox, "m/insert.stl"), json!([]));
    assert_eq!(uses(&sandbox, "brick.stl"), json!([["stack.stl", "within", 3]]));
}

/// What a scanner with 0.05 mm of noise sees of `mesh` from above, after it is turned.
fn scan(mesh: &Mesh) -> Mesh {
    const SIDE: usize = 90;
    let (mesh, mut random) = (mesh.transformed(random_pose(5)), Pcg64::seed_from_u64(1));
    let bounds = mesh.bounds();
    let (low, step) = (bounds.low.truncate(), bounds.size().truncate() / SIDE as f32);
    let seen = |at: usize| {
        let ray = low + step * Vec2::new((at % SIDE) as f32, (at / SIDE) as f32);
        let heights = mesh.corners().filter_map(|[a, b, c]| {
            let weights = [(b, c), (c, a), (a, b)]
                .map(|(p, q)| (p.truncate() - ray).perp_dot(q.truncate() - ray));
            let height = (weights[0] * a.z + weights[1] * b.z + weights[2] * c.z)
                / weights.iter().sum::<f32>();
            weights.iter().all(|&it| it > 0.0).then_some(height)
        });
        let noise = DVec3::from([(); 3].map(|()| random.random_range(-0.087..0.087)));
        ray.extend(heights.reduce(f32::max).unwrap_or(f32::NAN)).as_dvec3() + noise
    };
    let points = Vec::from_iter((0..SIDE * SIDE).map(seen));
    let cells = (0..(SIDE * (SIDE - 1)) as u32).filter(|at| *at as usize % SIDE < SIDE - 1);
    let mut triangles = Vec::from_iter(cells.flat_map(|at| {
        let above = at + SIDE as u32;
        [[at, at + 1, above], [at + 1, above + 1, above]]
    }));
    let is_whole = |[a, b, c]: [DVec3; 3]| {
        [a - b, b - c].iter().all(|side| side.z.abs() < 4.0 * f64::from(step.x))
    };
    triangles.retain(|corners| is_whole(corners.map(|at| points[at as usize])));
    Mesh::from_points(&points, triangles)
}

fn lines(points: impl Iterator<Item = DVec3>) -> String {
    points.fold(String::new(), |mut text, it| {
        writeln!(text, "{} {} {}", it.x, it.y, it.z).unwrap();
        text
    })
}

#[test]
fn a_scan_of_one_side_finds_its_part_as_a_mesh_and_as_points() {
    let sandbox = library(&[], 0);
    for (family, seed) in
        ["bracket", "gear", "pulley"].into_iter().flat_map(|it| (0..3).map(move |seed| (it, seed)))
    {
        sandbox.write(format!("m/{family}-{seed}.stl"), write_stl(&member(family, seed)));
    }
    let part = member("bracket", 1);
    sandbox.write(
        "m/larger.stl",
        write_stl(&part.transformed(DAffine3::from_scale(DVec3::splat(1.08)))),
    );
    sandbox.json(&["index", "m"]);

    let scan = scan(&part);
    let (count, points) = (scan.vertices.len(), lines(scan.points()));
    let properties = "property float x\nproperty float y\nproperty float z";
    let metres = lines(scan.points().map(|point| point / 1000.0));
    sandbox.write("scan.stl", write_stl(&scan));
    sandbox.write(
        "scan.ply",
        format!(
            "ply\nformat ascii 1.0\nelement vertex {count}\n{properties}\nend_header\n{points}"
        ),
    );
    sandbox.write(
        "scan.pcd",
        format!("FIELDS x y z\nSIZE 4 4 4\nTYPE F F F\nPOINTS {count}\nDATA ascii\n{metres}"),
    );
    sandbox.write("scan.xyz", points + "900 900 900\n");
    for file in ["scan.stl", "scan.ply", "scan.pcd", "scan.xyz"] {
        assert_eq!(first(&sandbox, &[file], 1), named(&[("bracket-1.stl", "within")]), "{file}");
    }
    sandbox.write("m/indexed-scan.stl", write_stl(&scan));
    sandbox.json(&["index"]);
    assert_eq!(first(&sandbox, &["m/indexed-scan.stl"], 1), named(&[("bracket-1.stl", "within")]));
}

#[test]
fn a_scan_finds_its_part_among_many_that_are_nearer_in_size() {
    let (sandbox, part) = (library(&[], 0), member("bracket", 1));
    let scan = scan(&part);
    let middle = scan.points().sum::<DVec3>() / scan.vertices.len() as f64;
    let farthest = |seed| {
        let way = random_pose(seed).matrix3.x_axis;
        scan.points().max_by(|a, b| a.dot(way).total_cmp(&b.dot(way))).unwrap()
    };
    let tips = Vec::from_iter((0..300).map(farthest));
    for number in 1..=80 {
        let hub = [middle, middle + DVec3::splat(1.0 + f64::from(number) / 100.0)];
        let spikes = (2..tips.len() as u32 + 2).map(|tip| [0, 1, tip]).collect();
        let star = Mesh::from_points(&[&hub[..], &tips].concat(), spikes);
        sandbox.write(format!("m/star-{number}.stl"), write_stl(&star));
    }
    sandbox.write("m/bracket.stl", write_stl(&part));
    sandbox.write("scan.xyz", lines(scan.points()));
    sandbox.json(&["index", "m"]);
    assert_eq!(first(&sandbox, &["scan.xyz"], 1), named(&[("bracket.stl", "within")]));
}

#[test]
fn a_plane_has_nothing_distinctive_and_a_few_points_are_no_surface() {
    let sandbox = library(&[], 4);
    sandbox.write("m/plate.stl", box_stl([40.0, 30.0, 2.0]));
    sandbox.json(&["index", "m"]);
    let mut random = Pcg64::seed_from_u64(1);
    let point = |_| DVec3::from([40.0, 30.0, 0.15].map(|side| random.random_range(0.0..side)));
    sandbox.write("plane.xyz", lines((0..5000).map(point)));
    sandbox.write("plane.obj", "v 0 0 0\nv 40 0 0\nv 40 30 0\nv 0 30 0\nf 1 2 3 4\n");
    for file in ["plane.xyz", "plane.obj"] {
        let found = sandbox.json(&["search", file]);
        assert!(found["note"].as_str().unwrap().contains("nothing distinctive"), "{found}");
        assert!(first(&sandbox, &[file], 5).iter().all(|it| it.1.is_null() || it.1 == "different"));
    }
    let said = expect_status(&mut sandbox.command(&["search", "plane.xyz"]), 0).stderr;
    assert!(String::from_utf8(said).unwrap().contains("nothing distinctive"));
    sandbox.write("few.xyz", "0 0 0\n1 0 0\n0 1 0\n");
    assert!(sandbox.failure(1, &["search", "few.xyz"]).contains("too few"));
    assert!(sandbox.failure(1, &["compare", "few.xyz", "m/plate.stl"]).contains("point cloud"));
}

#[test]
fn same_size_goes_by_dimensions_and_not_by_area() {
    let sandbox = library(&[], 0);
    let mut finned = cuboid([40.0, 40.0, 1.0]);
    for fin in 0..14 {
        finned.append(
            &cuboid([1.0, 40.0, 9.5]),
            DAffine3::from_translation(DVec3::new(f64::from(fin) * 3.0, 0.0, 0.5)),
        );
    }
    let to_area = DVec3::splat((4800.0 / finned.area()).sqrt());
    sandbox.write("m/same-dimensions.stl", write_stl(&finned.transformed(random_pose(1))));
    sandbox.write("m/same-area.stl", write_stl(&finned.transformed(DAffine3::from_scale(to_area))));
    sandbox
        .write("mock-up.stl", write_stl(&cuboid([40.0, 40.0, 10.0]).transformed(random_pose(2))));
    sandbox.json(&["index", "m"]);
    assert_eq!(first(&sandbox, &["mock-up.stl", "--same-size"], 1)[0].0, "same-dimensions.stl");
}
