//! The hashes that a library keeps of a mesh.

use akin3d_mesh::Mesh;

use crate::sample::sample;

/// The hashes of a mesh's best-ranked hinges, best first.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Fingerprint(pub Vec<u32>);

impl Fingerprint {
    /// How many hashes are stored. With its postings, each takes about ten bytes.
    pub const STORED: usize = 192;
    /// How many hashes a query looks up. A piece keeps hinges that the whole ranks far down.
    pub const QUERIED: usize = 1024;

    /// The fingerprint that is stored for `mesh`.
    pub fn of(mesh: &Mesh) -> Self {
        Self(sample(mesh, Self::STORED).0)
    }

    /// Its stored form.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.0.iter().flat_map(|hash| hash.to_le_bytes()).collect()
    }

    /// The inverse of [`Fingerprint::to_bytes`].
    pub fn from_bytes(bytes: &[u8]) -> Self {
        Self(Self::hashes_in(bytes).collect())
    }

    /// The hashes in a stored fingerprint.
    pub fn hashes_in(bytes: &[u8]) -> impl Iterator<Item = u32> {
        bytes.as_chunks().0.iter().map(|&hash| u32::from_le_bytes(hash))
    }
}
