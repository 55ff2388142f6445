//! SigLIP, an image-and-text model, on the CPU: meshes, images and words become comparable embeddings.
//!
//! The model has two towers, which share a `transformer` over 8-bit `kernels`. Its `weights` are
//! fetched on first use. A mesh is embedded through pictures of it, once `appearance` has found which
//! way is up. (Zhai et al., "Sigmoid loss for language image pre-training", 2023.)

mod appearance;
mod embedding;
mod error;
mod image_tower;
mod kernels;
mod pinned;
mod pixels;
mod text_tower;
mod tokenizer;
mod transformer;
mod weights;

pub use appearance::Appearance;
pub use embedding::{DIMENSIONS, Embedding};
pub use error::{Error, Result};
pub use image_tower::ImageTower;
pub use pinned::{DOWNLOAD_BYTES, MODEL};
pub use pixels::{Image, UnreadableImage};
pub use text_tower::TextTower;
pub use transformer::Threads;
pub use weights::{Observer, Progress, Source};
