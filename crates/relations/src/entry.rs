//! The shapes that are looked through, each with the signature that shortlists it.

use akin3d_align::{Precision, Signature, VERSION};
use akin3d_model::{Copies, Extractor, ReadError, Result, Subject};

/// A shape of one of the libraries that are searched.
pub(crate) struct Entry {
    pub copies: Copies,
    /// `None` where the shape can only be identical to another.
    pub signature: Option<Signature>,
    pub is_other: bool,
}

/// Extracts a shape's signature. A partial shape gets an empty one.
pub struct Signatures;

impl Extractor for Signatures {
    fn name(&self) -> String {
        "signature".into()
    }

    fn version(&self) -> u32 {
        VERSION
    }

    fn extract(&self, subject: &Subject) -> Result<Vec<u8>, ReadError> {
        let precision = Precision::of(subject.scene);
        let signature = Signature::with_moments(subject.mesh(), subject.moments()?, precision);
        Ok(signature
            .filter(|_| !subject.scene.partial)
            .map_or_else(Vec::new, |it| it.to_bytes().into()))
    }
}
