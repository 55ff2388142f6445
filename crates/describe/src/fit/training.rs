//! The training set: the raw features of generated shapes.

use akin3d_mesh::Mesh;
use akin3d_mesh::glam::{DAffine3, DVec3};
use akin3d_shapes::{FAMILIES, assembly, random_pose};
use rayon::prelude::*;

use crate::Context;
use crate::fitted::{self, geodesic, normals};

const MEMBERS_OF_A_FAMILY: u64 = 40;
const DESIGNS: u64 = 400;
const VARIATIONS_OF_A_DESIGN: u64 = 4;
/// Tests and benchmarks use small seeds, which must not give shapes that were fitted to.
const FIRST_SEED: u64 = 1 << 40;

/// The raw features of one generated shape.
pub struct Features {
    pub views: Vec<f32>,
    pub patches: Vec<f32>,
    pub normals: Vec<f32>,
    pub geodesic: Vec<f32>,
    /// What a slight change to the mesh does to `geodesic`.
    pub geodesic_noise: Vec<f32>,
}

/// The features of several shapes of each class.
pub fn generate() -> Vec<Vec<Features>> {
    let features = |mesh: Mesh| {
        let context = Context::new(&mesh).expect("a generated shape has a surface");
        let geodesic = geodesic::features(&context);
        let again =
            geodesic::features(&Context::new(&disturbed(&mesh)).expect("it keeps its surface"));
        Features {
            views: fitted::views::features(&context),
            patches: fitted::patches::features(&context),
            normals: normals::features(&context),
            geodesic_noise: geodesic
                .iter()
                .zip(again)
                .map(|(first, again)| first - again)
                .collect(),
            geodesic,
        }
    };
    let seeds = |count| FIRST_SEED..FIRST_SEED + count;
    let families = FAMILIES.par_iter().map(|family| {
        seeds(MEMBERS_OF_A_FAMILY).map(|seed| features(family.generate(seed))).collect()
    });
    let designs = seeds(DESIGNS).into_par_iter().map(|design| {
        seeds(VARIATIONS_OF_A_DESIGN).map(|seed| features(assembly(design, seed))).collect()
    });
    families.chain(designs).collect()
}

/// Nearly the same shape, with its sample points and its grid in other places.
fn disturbed(mesh: &Mesh) -> Mesh {
    let stretch = DAffine3::from_scale(DVec3::new(1.02, 1.0, 0.98));
    let mut copy = mesh.transformed(stretch * random_pose(FIRST_SEED + mesh.vertices.len() as u64));
    copy.triangles.sort_by_key(|corners| (corners[0] + corners[1]).wrapping_mul(0x9E37_79B9));
    copy
}
