//! Which exception of `akin3d.errors` each failure raises.

use std::io::ErrorKind::NotFound;

use akin3d_library::{Error, Fault, RankingError, ReadError};
use pyo3::prelude::*;

pub mod errors {
    pyo3::import_exception!(akin3d.errors, Error);
    pyo3::import_exception!(akin3d.errors, ArgumentError);
    pyo3::import_exception!(akin3d.errors, LibraryError);
    pyo3::import_exception!(akin3d.errors, ModelError);
    pyo3::import_exception!(akin3d.errors, NotFoundError);
    pyo3::import_exception!(akin3d.errors, UnreachableError);
}

pub fn exception(error: Error) -> PyErr {
    use RankingError::{BadColumn, BadOption, BadVector, NoSuchModel};
    let raise = match &error {
        Error::Store(failure) => match failure.fault {
            Fault::Missing => errors::NotFoundError::new_err,
            Fault::Unreachable(_) => errors::UnreachableError::new_err,
            Fault::Address(_) => errors::ArgumentError::new_err,
            _ => errors::LibraryError::new_err,
        },
        Error::Io { cause, .. }
        | Error::Unreadable {
            cause: ReadError::Format(akin3d_formats::Error::Io(cause)), ..
        } if cause.kind() == NotFound => errors::NotFoundError::new_err,
        Error::NotIndexed(_) | Error::OutOfSight(_) | Error::Ranking(NoSuchModel(_)) => {
            errors::NotFoundError::new_err
        }
        Error::Unreadable { .. } | Error::Incomparable { .. } => errors::ModelError::new_err,
        Error::Descriptors(_)
        | Error::Glob(_)
        | Error::AddressForFile
        | Error::Ranking(BadOption(_) | BadColumn { .. } | BadVector { .. }) => {
            errors::ArgumentError::new_err
        }
        _ => errors::Error::new_err,
    };
    raise(error.to_string())
}

pub fn bad_argument(message: impl ToString) -> PyErr {
    errors::ArgumentError::new_err(message.to_string())
}
