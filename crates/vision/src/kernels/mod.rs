//! The arithmetic of a transformer, over plain slices, with the vector instructions chosen at run time.
//!
//! A matrix is a slice of rows. No result depends on how rows are shared among threads.

mod attention;
mod float;
mod linear;
mod quantise;
mod rowwise;

pub use attention::attend;
pub use float::{Matrix, multiply};
pub use linear::{Linear, PackedWeights};
pub use quantise::Quantised;
pub use rowwise::{add, gelu, layer_norm};

/// Numbers from −1 to 1 that follow no pattern.
#[cfg(test)]
fn noise(count: usize, seed: u32) -> Vec<f32> {
    let draw =
        |index: u32| index.wrapping_add(seed << 20).wrapping_pow(2).wrapping_mul(0x9E37_79B9);
    (0..count as u32).map(|index| draw(index) as i32 as f32 / i32::MAX as f32).collect()
}
