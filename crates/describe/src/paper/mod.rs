//! The paper's descriptors. Each takes its size as a parameter and orders its numbers from coarse
//! to fine, so any size can be had by truncating a larger vector.

pub mod complex;
pub mod cords;
pub mod curvature;
pub mod d2;
pub mod depth_buffer;
pub mod dft_3d;
pub mod harmonics_3d;
pub mod moments;
pub mod ray_based;
pub mod rays_sh;
pub mod rotation_invariant;
pub mod shading;
pub mod silhouette;
pub mod volume;
pub mod voxel;

/// The first `size` numbers of several lists, taken from each in turn.
fn interleaved(lists: &[Vec<f32>], size: usize) -> Vec<f32> {
    (0..size).map(|index| lists[index % lists.len()][index / lists.len()]).collect()
}

/// `size` numbers from a grid's cells: each cell beyond `size` is added to an earlier one.
fn folded(cells: &[f32], size: usize) -> Vec<f32> {
    (0..size).map(|first| cells[first..].iter().step_by(size).sum()).collect()
}

/// The share of `values` in each of `bins` equal parts of 0 to 1; the end bins take what is beyond.
fn histogram(values: impl Iterator<Item = f32>, bins: usize) -> Vec<f32> {
    let mut counts = vec![0u32; bins];
    for value in values {
        counts[((value * bins as f32) as u32 as usize).min(bins - 1)] += 1;
    }
    let total = counts.iter().sum::<u32>().max(1) as f32;
    counts.iter().map(|&count| count as f32 / total).collect()
}

/// Each bin's mean with those within `reach`, a share of all the bins, mirrored at the ends. It
/// evens out the noise of sampling, which would otherwise grow with the number of bins.
fn smoothed(bins: &[f32], reach: f32) -> Vec<f32> {
    let reach = (reach * bins.len() as f32) as usize;
    let (before, after) = (bins[..reach].iter().rev(), bins.iter().rev().take(reach));
    let padded: Vec<f32> = before.chain(bins).chain(after).copied().collect();
    padded.windows(2 * reach + 1).map(|near| near.iter().sum::<f32>() / near.len() as f32).collect()
}

/// Square roots keep a few large numbers from deciding the distance alone.
fn square_roots(numbers: Vec<f32>) -> Vec<f32> {
    numbers.into_iter().map(f32::sqrt).collect()
}
