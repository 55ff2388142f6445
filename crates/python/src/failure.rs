//! Which exception of `akin3d.errors` each failure raises.

use akin3d_library::{Error, ErrorKind};
use pyo3::prelude::*;

pub mod errors {
    pyo3::import_exception!(akin3d.errors, Error);
    pyo3::import_exception!(akin3d.errors, ArgumentError);
    pyo3::import_exception!(akin3d.errors, LibraryError);
    pyo3::import_exception!(akin3d.errors, ModelError);
    pyo3::import_exception!(akin3d.errors, NotFoundError);
    pyo3::import_exception!(akin3d.errors, UnreachableError);
}

/// The items of a batch that failed, each by its place.
pub type Failures = Vec<(usize, PyErr)>;

pub fn exception(error: Error) -> PyErr {
    let raise = match error.kind() {
        ErrorKind::Usage | ErrorKind::BadInput => errors::ArgumentError::new_err,
        ErrorKind::NotFound | ErrorKind::NoSuchFile => errors::NotFoundError::new_err,
        ErrorKind::BadModel => errors::ModelError::new_err,
        ErrorKind::Storage => errors::LibraryError::new_err,
        ErrorKind::Unreachable => errors::UnreachableError::new_err,
        ErrorKind::Conflict => errors::Error::new_err,
    };
    raise(error.to_string())
}

pub fn bad_argument(message: impl ToString) -> PyErr {
    errors::ArgumentError::new_err(message.to_string())
}

pub fn bad_model(message: impl ToString) -> PyErr {
    errors::ModelError::new_err(message.to_string())
}
