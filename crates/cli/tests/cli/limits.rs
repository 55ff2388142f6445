//! Files that ask for more than they should are refused under a cap on memory and time.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;

use crate::archives::zip_of;
use crate::index::{counts, reason, write_boxes};
use crate::sandbox::{Sandbox, box_stl, case, expect_status};

/// The reason for skipping a file, from a scan that may have 400 MiB of data and 3 s of CPU time.
fn refusal(name: &str, content: impl AsRef<[u8]>) -> String {
    let sandbox = Sandbox::new();
    write_boxes(&sandbox, &["m/sound.stl"]);
    sandbox.write(format!("m/{name}"), content);
    let arguments = ["index", "m", "--json", "--threads", "2"];
    let mut capped = sandbox.command_after("ulimit -d 409600 && ulimit -t 3", &arguments);
    let report = serde_json::from_slice(&expect_status(&mut capped, 0).stdout).unwrap();
    assert_eq!(counts(&report), [1, 0, 0, 0]);
    reason(&report, "").to_owned()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn archives_that_expand_a_thousandfold_are_refused() {
    let megabyte = gzip(&vec![0; 1 << 20]);
    assert!(megabyte.len() < 1100);
    assert!(refusal("bomb.stl.gz", megabyte.repeat(700)).contains("expands"));
    assert!(refusal("bomb.zip", zip_of([("zeros.stl", vec![0; 500 << 20])])).contains("expands"));
}

#[test]
fn joined_gzip_streams_are_read_whole_and_a_bomb_of_them_costs_no_memory() {
    let sandbox = Sandbox::new();
    let stl = box_stl([1.0; 3]);
    let (first, second) = stl.as_bytes().split_at(500);
    sandbox.write("a.stl.gz", [gzip(first), gzip(second)].concat());
    assert_eq!(sandbox.json(&["info", "a.stl.gz"])["models"][0]["triangles"], 12);
    assert!(refusal("bomb.stl.gz", gzip(&vec![0; 4 << 20]).repeat(500)).contains("expands"));
}

#[test]
fn instances_that_cannot_fit_are_skipped_by_name_and_tried_again() {
    let grid = std::fs::read(case("instances/grid.3mf")).unwrap();
    assert!(refusal("grid.3mf", &grid).contains("MiB of memory"));

    let sandbox = Sandbox::new();
    let model = format!(
        r#"<model><resources><object id="1"><mesh><vertices><vertex x="0" y="0" z="0"/>
        <vertex x="1" y="0" z="0"/><vertex x="0" y="1" z="0"/></vertices><triangles>
        <triangle v1="0" v2="1" v3="2"/></triangles></mesh></object></resources><build>{}</build></model>"#,
        r#"<item objectid="1"/>"#.repeat(10_000)
    );
    sandbox.write("m/kit.zip", zip_of([("many.3mf", zip_of([("3D/3dmodel.model", model)]))]));
    let report = sandbox.json(&["index", "m", "--memory", "1"]);
    assert!(reason(&report, "many.3mf").contains("raise --memory"));
    assert_eq!(counts(&sandbox.json(&["index", "m"])), [1, 0, 0, 0]);
}

#[test]
fn inner_archives_take_turns_within_the_memory_budget() {
    let sandbox = Sandbox::new();
    // Zip ignores what comes before its first member. Blocks of noise keep it from being a bomb.
    let noise =
        |at: u32| if at.is_multiple_of(256) { (at.wrapping_mul(at / 256) >> 13) as u8 } else { 0 };
    let inner = [Vec::from_iter((0..100 << 20).map(noise)), zip_of([("a.stl", box_stl([1.0; 3]))])];
    let outer = zip_of([("inner.zip", inner.concat())]);
    (0..4).for_each(|at| drop(sandbox.write(format!("m/{at}.zip"), &outer)));
    let arguments = ["index", "m", "--json", "--threads", "4", "--memory", "128"];
    let output = expect_status(&mut sandbox.command_after("ulimit -d 307200", &arguments), 0);
    let report = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(counts(&report), [4, 0, 0, 0], "{report}");
}

#[test]
fn headers_that_claim_four_billion_triangles_are_refused() {
    let stl = [&[b' '; 80][..], &4_000_000_000_u32.to_le_bytes(), &[0; 50]].concat();
    let off = "OFF\n3 4000000000 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n";
    let ply = "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\n\
               property float z\nelement face 4000000000\nproperty list uchar int vertex_indices\n\
               end_header\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n";
    for reason in [refusal("a.stl", stl), refusal("a.off", off), refusal("a.ply", ply)] {
        assert!(reason.contains("4000000000"), "{reason}");
    }
}

#[test]
fn scenes_that_refer_to_themselves_are_refused() {
    let gltf = r#"{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
                   "nodes": [{"children": [1]}, {"children": [0]}]}"#;
    let model = r#"<model xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02">
        <resources><object id="1"><components><component objectid="1"/></components></object>
        </resources><build><item objectid="1"/></build></model>"#;
    for reason in [refusal("a.gltf", gltf), refusal("a.3mf", zip_of([("3D/3dmodel.model", model)]))]
    {
        assert!(reason.contains("itself"), "{reason}");
    }
}
