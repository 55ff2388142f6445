//! The descriptors that the paper combines. Each takes its size, and orders its numbers from
//! coarse to fine, so that any size can be cut from the next natural one.

pub mod complex;
pub mod depth_buffer;
pub mod rays_sh;
pub mod silhouette;
pub mod voxel;

/// The first `size` numbers of several lists, taken from each in turn.
fn interleaved(lists: &[Vec<f32>], size: usize) -> Vec<f32> {
    (0..size).map(|index| lists[index % lists.len()][index / lists.len()]).collect()
}
