//! Turns the published files into the form that the kernels read, one tensor at a time.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use half::f16;
use safetensors::tensor::Metadata;

use super::tensors::TensorWriter;
use crate::DIMENSIONS;
use crate::kernels::PackedWeights;

/// Raised whenever the prepared files come out differently.
pub const LAYOUT_VERSION: u32 = 1;

/// One tower of the model. Each has a file of its own, so that a search maps only what it needs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Half {
    Image,
    Text,
}

impl Half {
    pub fn name(self) -> &'static str {
        match self {
            Half::Image => "vision_model",
            Half::Text => "text_model",
        }
    }
}

/// Writes `half` to `prepared`. The other files must have their pinned hashes.
pub fn prepare(half: Half, weights: &Path, tokenizer: &Path, prepared: &File) -> io::Result<()> {
    let mut weights = File::open(weights)?;
    let mut length = [0; 8];
    weights.read_exact(&mut length)?;
    let mut header = vec![0; u64::from_le_bytes(length) as usize];
    weights.read_exact(&mut header)?;
    let tensors: Metadata = serde_json::from_slice(&header)?;

    let mut writer = TensorWriter::new(prepared);
    for name in tensors.offset_keys() {
        let own_name = name.strip_prefix(half.name()).and_then(|name| name.strip_prefix('.'));
        let (Some(own_name), Some(tensor)) = (own_name, tensors.info(&name)) else { continue };
        let (start, end) = tensor.data_offsets;
        let mut numbers = vec![0.0_f32; (end - start) / size_of::<f32>()];
        weights.seek(SeekFrom::Start((length.len() + header.len() + start) as u64))?;
        weights.read_exact(bytemuck::cast_slice_mut(&mut numbers))?;
        convert(own_name, &tensor.shape, &numbers, &mut writer)?;
    }
    if half == Half::Text {
        let tokenizer: serde_json::Value = serde_json::from_slice(&fs::read(tokenizer)?)?;
        writer.add("vocabulary", &serde_json::to_vec(&tokenizer["model"]["vocab"])?)?;
        let steps = tokenizer["normalizer"]["normalizers"].as_array().into_iter().flatten();
        let encoded: String =
            steps.filter_map(|step| step["precompiled_charsmap"].as_str()).collect();
        writer.add("character_map", &BASE64_STANDARD.decode(encoded).map_err(io::Error::other)?)?;
    }
    writer.finish()
}

fn convert(name: &str, shape: &[usize], numbers: &[f32], out: &mut TensorWriter) -> io::Result<()> {
    if let Some((block, part)) = name.split_once("in_proj_") {
        // The pooling head stacks three layers in one tensor.
        let mut thirds = ["q", "k", "v"].into_iter().zip(numbers.chunks(numbers.len() / 3));
        return thirds.try_for_each(|(layer, third)| {
            convert(&format!("{block}{layer}_proj.{part}"), shape, third, out)
        });
    }
    match (name.strip_suffix(".weight"), shape) {
        (Some("embeddings.token_embedding"), _) => {
            out.add(name, &Vec::from_iter(numbers.iter().map(|&x| f16::from_f32(x).to_bits())))
        }
        (Some("embeddings.patch_embedding"), _) => {
            let inputs = numbers.len() / DIMENSIONS;
            let transposed = |at: usize| numbers[at % DIMENSIONS * inputs + at / DIMENSIONS];
            out.add(name, &Vec::from_iter((0..numbers.len()).map(transposed)))
        }
        (Some(layer), &[_, inputs]) if layer != "embeddings.position_embedding" => {
            out.add_linear(layer, &PackedWeights::of(numbers, inputs))
        }
        _ => out.add(name, numbers),
    }
}
