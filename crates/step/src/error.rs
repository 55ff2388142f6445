//! Why a STEP file, or one face of it, cannot be read.

use std::io;

use akin3d_mesh::instancing::Fault;

/// The reason for refusing a file, worded to follow its path.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Error {
    #[error("this is not a STEP file: it does not start with ISO-10303-21")]
    NotStep,
    #[error("the STEP file is cut off before its end; copy or download it again")]
    CutOff,
    #[error("the STEP file is damaged at line {line} ({cause}); export it again")]
    Syntax { line: usize, cause: String },
    #[error("STEP entity #{id} is invalid ({cause}); export the file again")]
    Invalid { id: u64, cause: String },
    #[error("STEP entity #{id} is a {kind}, which is not supported; export the model as a mesh")]
    Unsupported { id: u64, kind: String },
    #[error(
        "STEP face #{id} cannot be meshed ({cause}); heal it in a CAD program or export a mesh"
    )]
    Face { id: u64, cause: &'static str },
    #[error("{lost} of {all} faces cannot be read; the first: {first}")]
    TooManyFacesLost { lost: usize, all: usize, first: Box<Error> },
    #[error("the STEP file holds no surfaces, only curves, points or product data")]
    NoSurfaces,
    #[error("its part file {name:?} cannot be opened ({cause}); keep an assembly's files together")]
    MissingPartFile { name: String, cause: io::Error },
    #[error("in its part file {name:?}, {cause}")]
    InPartFile { name: String, cause: Box<Error> },
    #[error("the assembly contains itself, or is past a limit on its size ({0:?})")]
    Graph(Fault),
    #[error("the model's coordinates are out of range; export it again")]
    OutOfRange,
}

impl Error {
    /// A failure of `stepmesh` while it worked on entity `id`.
    pub(crate) fn in_entity(id: u64, error: stepmesh::Error) -> Self {
        match error {
            stepmesh::Error::Unsupported { entity, id } => Self::Unsupported { id, kind: entity },
            stepmesh::Error::Invalid { id: inner, msg } => {
                Self::Invalid { id: if inner == 0 { id } else { inner }, cause: msg }
            }
            other => Self::Invalid { id, cause: other.to_string() },
        }
    }
}

/// Why a face cannot be meshed.
pub type FaceFault = &'static str;
