//! Files that ask for more than they should are refused under a cap on memory and time.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;

use crate::archives::zip_of;
use crate::index::{counts, reason, write_boxes};
use crate::sandbox::{Sandbox, expect_status};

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
