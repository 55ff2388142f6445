//! Meshes whose descriptors can be worked out by hand.

use akin3d_describe::{describe, parse_set};
use akin3d_mesh::Mesh;
use akin3d_mesh::glam::{DAffine3, DVec3};

/// The numbers of one descriptor, named as on the command line.
pub fn numbers(mesh: &Mesh, name: &str) -> Vec<f32> {
    let set = parse_set(name).unwrap();
    set[0].space().decode(&describe(mesh, &set).unwrap()[0])
}

/// A box about the origin.
pub fn cuboid(size: DVec3) -> Mesh {
    let corner =
        |bits: u32| (DVec3::from([0, 1, 2].map(|axis| f64::from(bits >> axis & 1))) - 0.5) * size;
    let quads =
        [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
    let triangles = quads.iter().flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]]).collect();
    Mesh::from_points(&(0..8).map(corner).collect::<Vec<_>>(), triangles)
}

/// The unit sphere.
pub fn sphere() -> Mesh {
    let fine = (0..4).fold(cuboid(DVec3::ONE), |mesh, _| mesh.subdivided());
    Mesh::from_points(&fine.points().map(DVec3::normalize).collect::<Vec<_>>(), fine.triangles)
}

/// Three bars and a ball with no symmetry, and with clearly unequal principal moments.
pub fn lopsided() -> Mesh {
    let mut mesh = cuboid(DVec3::new(9.0, 1.5, 1.1));
    let at = |x, y, z| DAffine3::from_translation(DVec3::new(x, y, z));
    mesh.append(&cuboid(DVec3::new(1.2, 5.0, 0.9)), at(3.1, 2.4, 0.0));
    mesh.append(&cuboid(DVec3::new(0.8, 0.7, 3.0)), at(-1.7, 0.0, 1.6));
    mesh.append(&sphere(), at(4.4, 0.0, 0.3));
    mesh
}
