//! Exactly which model is used. Stored embeddings are only comparable with that model's.

/// The model's name on Hugging Face. Its licence is Apache-2.0.
pub const MODEL: &str = "google/siglip-base-patch16-224";
pub const REVISION: &str = "7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed";
/// The environment variable that names a folder with the model's files, instead of a download.
pub const FOLDER_VARIABLE: &str = "AKIN3D_VISION_MODEL";

/// One file of the model.
pub struct PinnedFile {
    pub name: &'static str,
    pub bytes: u64,
    pub sha256: &'static str,
    /// Its name among the cache's blobs, which is its ETag.
    pub blob: &'static str,
}

pub const WEIGHTS: PinnedFile = PinnedFile {
    name: "model.safetensors",
    bytes: 812_672_320,
    sha256: "2c63cb7d1f2e95ba501893cbb8faeb4ea9a3af295498d35097126228659c2af8",
    blob: "2c63cb7d1f2e95ba501893cbb8faeb4ea9a3af295498d35097126228659c2af8",
};

pub const TOKENIZER: PinnedFile = PinnedFile {
    name: "tokenizer.json",
    bytes: 2_399_357,
    sha256: "c6e405cb7c670d56636a9402c81023a55bc6c3c53d89cf02b92f5c5005bfe920",
    blob: "6d6fd0bd6cc263099dc98e4fa383f90c9baa3521",
};

/// The size of the whole download.
pub const DOWNLOAD_BYTES: u64 = WEIGHTS.bytes + TOKENIZER.bytes;
