//! From pixels to an embedding: a vision transformer, ViT-B/16.

use crate::kernels::{Matrix, add, multiply};
use crate::transformer::{encode, pool};
use crate::weights::{Half, Tensors};
use crate::{DIMENSIONS, Embedding, Image, Observer, Result, Source, Threads};

const PATCH: usize = 16;
/// The patches along a side of the images that the model was trained on.
const GRID: usize = Image::SIDE / PATCH;

/// The half of the model that sees.
pub struct ImageTower(Tensors);

impl ImageTower {
    /// Maps the weights, after fetching and preparing them if this is their first use.
    pub fn open(source: &Source, observer: Observer) -> Result<Self> {
        source.open(Half::Image, observer).map(Self)
    }

    /// The embedding of an image. The time is about in proportion to its pixels.
    pub fn embed(&self, image: &Image, threads: Threads) -> Embedding {
        let grid = image.side / PATCH;
        let mut patches = Vec::with_capacity(3 * image.pixels.len());
        for patch in 0..grid * grid {
            let corner = (patch / grid * image.side + patch % grid) * PATCH;
            for channel in 0..3 {
                for row in 0..PATCH {
                    let pixels = &image.pixels[corner + row * image.side..][..PATCH];
                    patches.extend(pixels.iter().map(|pixel| 2.0 * pixel[channel] - 1.0));
                }
            }
        }
        // In floats, since 7 bits would lose faint lines on a white ground.
        let depth = 3 * PATCH * PATCH;
        let mut tokens = vec![0.0; grid * grid * DIMENSIONS];
        let weights = self.0.get("embeddings.patch_embedding.weight");
        multiply(Matrix { numbers: &patches, stride: depth }, depth, weights, &mut tokens);
        for (patch, token) in tokens.chunks_exact_mut(DIMENSIONS).enumerate() {
            add(token, self.0.get("embeddings.patch_embedding.bias"));
            self.add_position(token, [patch % grid, patch / grid], grid);
        }
        Embedding::new(pool(&self.0, &encode(&self.0, tokens, 0, threads)))
    }

    /// A coarser grid interpolates the learnt positions bilinearly.
    fn add_position(&self, token: &mut [f32], place: [usize; 2], grid: usize) {
        let positions: &[f32] = self.0.get("embeddings.position_embedding.weight");
        let [x, y] = place.map(|index| (index as f32 + 0.5) * GRID as f32 / grid as f32 - 0.5);
        let nearness = |a: f32, b: usize| (1.0 - (a - b as f32).abs()).max(0.0);
        for (at, position) in positions.chunks_exact(DIMENSIONS).enumerate() {
            let weight = nearness(x, at % GRID) * nearness(y, at / GRID);
            if weight > 0.0 {
                token.iter_mut().zip(position).for_each(|(sum, number)| *sum += weight * number);
            }
        }
    }
}
