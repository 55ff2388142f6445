//! Fits the three steps of `patches`: the PCA of a patch, the codebook, and the compression of the
//! pooled residuals.

use nalgebra::DMatrix;
use rayon::prelude::*;

use super::algebra::{Samples, covariance, projection, shrunk, whitener};
use super::training::Features;
use crate::dot::dot;
use crate::fitted::patches::{Codebook, FEATURES, SPACE};
use crate::projection::Projection;

const PCA_SIZE: usize = 32;
const WORDS: usize = 96;
/// The first two steps are fitted on one patch in this many.
const SUBSAMPLING: usize = 41;
const LLOYD_ROUNDS: usize = 20;
/// How many principal axes of the residuals the last step chooses its outputs among.
const SUBSPACE: usize = 768;

pub fn fit(kinds: &[Vec<Features>]) -> [Projection; 3] {
    let all = kinds.iter().flatten().flat_map(|shape| shape.patches.chunks_exact(FEATURES));
    let samples = Samples::new(FEATURES, all.step_by(SUBSAMPLING));
    let mean = samples.mean();
    let shrink =
        projection(&whitener(&covariance(&samples.less(&mean)), None, PCA_SIZE, 0.25), &mean);
    let words = cluster(&shrink.directions(samples.0.as_slice()));

    let codebook = Codebook::new(&words);
    let pooled = |kind: &Vec<Features>| {
        kind.iter()
            .flat_map(|shape| codebook.residuals(&shrink.directions(&shape.patches)))
            .collect()
    };
    let compress = fit_compression(&kinds.par_iter().map(pooled).collect::<Vec<Vec<f32>>>());
    [shrink, words, compress]
}

/// The k-means centroids of the patches, as a projection whose largest output marks the nearest.
fn cluster(patches: &[f32]) -> Projection {
    let scores = |words: &[Vec<f32>]| {
        let offsets: Vec<f32> = words.iter().map(|word| -dot(word, word) / 2.0).collect();
        Projection::new(words, &[0.0; PCA_SIZE], &offsets)
    };
    let each = || patches.chunks_exact(PCA_SIZE);
    let mut words: Vec<Vec<f32>> =
        each().step_by(each().len() / WORDS).take(WORDS).map(Vec::from).collect();
    for _ in 0..LLOYD_ROUNDS {
        let mut counts = [0.0; WORDS];
        for (patch, word) in each().zip(Codebook::new(&scores(&words)).nearest(patches)) {
            counts[word] += 1.0;
            words[word]
                .iter_mut()
                .zip(patch)
                .for_each(|(mean, number)| *mean += (number - *mean) / counts[word]);
        }
    }
    scores(&words)
}

fn fit_compression(kinds: &[Vec<f32>]) -> Projection {
    let samples = Samples::new(WORDS * PCA_SIZE, kinds);
    let mean = samples.mean();
    let centred = samples.less(&mean).0;
    let subspace = principal_subspace(&centred);
    let inside = |samples: &DMatrix<f32>| covariance(&Samples(subspace.transpose() * samples));
    let about_own_mean = |kind: &Vec<f32>| {
        let members = Samples::new(WORDS * PCA_SIZE, [kind]);
        Vec::from(members.less(&members.mean()).0.data)
    };
    let within =
        shrunk(inside(&Samples::new(WORDS * PCA_SIZE, kinds.iter().map(about_own_mean)).0), 1.0);
    let axes = whitener(&inside(&centred), Some(within), SPACE.size, 0.1);
    projection(&(subspace.cast::<f64>() * axes), &mean)
}

/// An orthonormal basis near the leading principal axes, by subspace iteration.
fn principal_subspace(centred: &DMatrix<f32>) -> DMatrix<f32> {
    let spread = centred * centred.transpose();
    let mut basis = spread
        .select_columns(
            &(0..SUBSPACE).map(|axis| axis * spread.ncols() / SUBSPACE).collect::<Vec<_>>(),
        )
        .qr()
        .q();
    for _ in 0..2 {
        basis = (&spread * basis).qr().q();
    }
    basis
}
