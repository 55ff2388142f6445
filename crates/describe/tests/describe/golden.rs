//! Stored vectors of fixed meshes, so that a descriptor cannot change without its version.
//!
//! After raising a version, run this test with `AKIN3D_NEW_GOLDEN=1` and delete the old file.
//! That only adds missing files: the vectors of an existing version are never rewritten.

use std::path::Path;
use std::{env, fs};

use akin3d_describe::{describe, parse_set};
use akin3d_mesh::Mesh;
use akin3d_mesh::glam::DVec3;

use crate::solids::lopsided;

/// The relative Euclidean error allowed. Instruction sets round differently, with and without FMA.
const TOLERANCE: f32 = 0.01;

/// One mesh that is drawn as it is, and one dense enough to be reduced first. Both are bent, so
/// that no face lies along a pixel's or a cell's border, where rounding would decide its side.
fn meshes() -> [Mesh; 2] {
    let bend = |p: DVec3| p + DVec3::new(0.031 * p.y * p.z, 0.017 * p.x * p.x, 0.023 * p.x * p.y);
    [lopsided(), lopsided().subdivided()]
        .map(|mesh| Mesh::from_points(&mesh.points().map(bend).collect::<Vec<_>>(), mesh.triangles))
}

fn relative_error(golden: &[f32], found: &[f32]) -> f32 {
    let error: f32 = golden.iter().zip(found).map(|(a, b)| (a - b).powi(2)).sum();
    (error / golden.iter().map(|a| a * a).sum::<f32>()).sqrt()
}

#[test]
fn each_descriptor_gives_the_vectors_stored_for_its_version() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/golden");
    let set = parse_set("all").unwrap();
    let described = meshes().map(|mesh| describe(&mesh, &set).unwrap());
    let mut changed = Vec::new();
    for (index, descriptor) in set.iter().enumerate() {
        let path = folder.join(format!("{descriptor}-v{}.bin", descriptor.version()));
        let found = described.each_ref().map(|vectors| &vectors[index][..]).concat();
        if !path.exists() && env::var_os("AKIN3D_NEW_GOLDEN").is_some() {
            fs::write(&path, &found).unwrap();
        }
        let golden = fs::read(&path)
            .unwrap_or_else(|cause| panic!("{path:?}: {cause}; AKIN3D_NEW_GOLDEN=1 writes it"));
        assert_eq!(golden.len(), found.len(), "{descriptor} changed its size; raise its version");
        let space = descriptor.space();
        for (golden, found) in golden.chunks(space.bytes()).zip(found.chunks(space.bytes())) {
            let error = relative_error(&space.decode(golden), &space.decode(found));
            if error.is_nan() || error > TOLERANCE {
                changed.push((descriptor.name(), error));
            }
        }
    }
    assert!(changed.is_empty(), "these descriptors changed; raise their versions: {changed:?}");
}
