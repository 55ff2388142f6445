//! From pixels to an embedding: a vision transformer, ViT-B/16.

use crate::kernels::{Matrix, add, multiply};
use crate::transformer::{encode, pool};
use crate::weights::{Half, Tensors};
use crate::{DIMENSIONS, Embedding, Image, Observer, Result, Source, Threads};

const PATCH: usize = 16;
/// The patches along a side of an image.
const GRID: usize = Image::SIDE / PATCH;

/// The half of the model that sees.
pub struct ImageTower(Tensors);

impl ImageTower {
    /// Maps the weights, after fetching and preparing them if this is their first use.
    pub fn open(source: &Source, observer: Observer) -> Result<Self> {
        source.open(Half::Image, observer).map(Self)
    }

    /// The embedding of an image.
    pub fn embed(&self, image: &Image, threads: Threads) -> Embedding {
        let mut patches = Vec::with_capacity(3 * image.pixels.len());
        for patch in 0..GRID * GRID {
            let corner = (patch / GRID * Image::SIDE + patch % GRID) * PATCH;
            for channel in 0..3 {
                for row in 0..PATCH {
                    let pixels = &image.pixels[corner + row * Image::SIDE..][..PATCH];
                    patches.extend(pixels.iter().map(|pixel| 2.0 * pixel[channel] - 1.0));
                }
            }
        }
        // In floats, since 7 bits would lose faint lines on a white ground.
        let depth = 3 * PATCH * PATCH;
        let mut tokens = vec![0.0; GRID * GRID * DIMENSIONS];
        let weights = self.0.get("embeddings.patch_embedding.weight");
        multiply(Matrix { numbers: &patches, stride: depth }, depth, weights, &mut tokens);
        for token in tokens.chunks_exact_mut(DIMENSIONS) {
            add(token, self.0.get("embeddings.patch_embedding.bias"));
        }
        add(&mut tokens, self.0.get("embeddings.position_embedding.weight"));
        Embedding::new(pool(&self.0, &encode(&self.0, tokens, 0, threads)))
    }
}
