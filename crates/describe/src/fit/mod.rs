//! Fits the projections of the default descriptors. The material is generated from fixed seeds, so
//! nothing that ships is fitted to anyone's models.

mod algebra;
mod patches;
mod views;

use akin3d_mesh::Mesh;
use akin3d_mesh::glam::{DAffine3, DVec3};
use akin3d_shapes::{FAMILIES, assembly, random_pose};
use akin3d_vector::cube_field;
use rayon::prelude::*;

use self::algebra::{Matrix, Samples, covariance, eigen, projection, shrunk, whitener};
use crate::Context;
use crate::fitted::{self, geodesic, normals};
use crate::projection::Projection;

const MEMBERS_OF_A_FAMILY: u64 = 40;
const DESIGNS: u64 = 400;
const VARIATIONS_OF_A_DESIGN: u64 = 4;
/// Tests and benchmarks use small seeds, which must not give shapes that were fitted to.
const FIRST_SEED: u64 = 1 << 40;

/// The raw features of one generated shape.
struct Features {
    views: Vec<f32>,
    patches: Vec<f32>,
    normals: Vec<f32>,
    geodesic: Vec<f32>,
    /// What a slight change to the mesh does to `geodesic`.
    geodesic_noise: Vec<f32>,
}

/// The name and the contents of each file of weights.
pub fn fit() -> Vec<(&'static str, Vec<u8>)> {
    let kinds = generate();
    let all = || kinds.iter().flatten();
    let [patch, words, patches] = patches::fit(&kinds);
    let projections = [
        ("views", views::fit(&kinds)),
        ("patch", patch),
        ("words", words),
        ("patches", patches),
        (
            "normals",
            fit_normals(&Samples::new(cube_field::NUMBERS, all().map(|shape| &shape.normals))),
        ),
        ("geodesic", fit_geodesic(all())),
    ];
    projections.iter().map(|(name, projection)| (*name, projection.to_bytes())).collect()
}

/// Several shapes of each kind.
fn generate() -> Vec<Vec<Features>> {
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

/// Whitens without turning the axes, so that the cube's symmetries stay permutations.
fn fit_normals(samples: &Samples) -> Projection {
    /// Fainter directions than these are mostly the noise of sampling, and are raised no further.
    const CLEAR_DIRECTIONS: usize = 160;
    let (terms, reorderings) = (cube_field::terms(), cube_field::reorderings());
    let parity = |place: usize| terms[place].map(cube_field::Term::parity);
    let over_orders = |value: &dyn Fn(&[u16]) -> f64| {
        reorderings.iter().map(|sources| value(sources)).sum::<f64>() / 6.0
    };
    let (size, plain_mean) = (terms.len(), samples.mean());
    let mean = |place| {
        if parity(place) == Some(0) {
            over_orders(&|from| plain_mean[usize::from(from[place])].into()) as f32
        } else {
            0.0
        }
    };
    let mean: Vec<f32> = (0..size).map(mean).collect();
    let plain = covariance(&samples.less(&mean));
    let symmetric =
        Matrix::from_fn(size, size, |row, column| match parity(row) == parity(column) {
            true => over_orders(&|from| plain[(from[row].into(), from[column].into())]),
            false => 0.0,
        });
    let (variances, axes) = eigen(symmetric);
    let floor = variances[CLEAR_DIRECTIONS];
    let gains = variances.map(|variance| (variance.max(0.0) + floor).powf(-0.3));
    let mut matrix = &axes * Matrix::from_diagonal(&gains) * axes.transpose();
    (0..size)
        .filter(|&place| terms[place].is_none())
        .for_each(|place| matrix.column_mut(place).fill(0.0));
    projection(&matrix, &mean)
}

fn fit_geodesic<'a>(shapes: impl Iterator<Item = &'a Features> + Clone) -> Projection {
    /// The largest deviation of an output, which leaves room in a byte for rare shapes.
    const DEVIATION: f64 = 0.3;
    let length = shapes.clone().next().map_or(1, |shape| shape.geodesic.len());
    let samples = Samples::new(length, shapes.clone().map(|shape| &shape.geodesic));
    let noise = covariance(&Samples::new(length, shapes.map(|shape| &shape.geodesic_noise)));
    let mean = samples.mean();
    let spread = covariance(&samples.less(&mean));
    let matrix = whitener(&spread, Some(shrunk(noise, 0.05)), geodesic::SPACE.size, 0.15);
    let largest = (matrix.transpose() * spread * &matrix).diagonal().max().sqrt();
    projection(&(matrix * (DEVIATION / largest)), &mean)
}
