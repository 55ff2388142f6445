//! `akin3d._native`, which the Python package in `python/akin3d` wraps. It converts and calls.
//!
//! Results are the dictionaries that the commands print as JSON, and arrays are their bytes.

mod call;
mod failure;
mod library;
mod model;
mod options;

use std::ffi::OsString;
use std::path::PathBuf;

use akin3d_formats::worker;
use pyo3::prelude::*;

/// Runs a command line, and returns its exit status.
#[pyfunction]
fn main(py: Python, arguments: Vec<OsString>) -> u8 {
    py.detach(|| {
        let status = akin3d::main(arguments);
        worker::stop_idle();
        status
    })
}

#[pyfunction]
fn is_address(location: PathBuf) -> bool {
    akin3d_library::is_address(&location)
}

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    let python: Option<PathBuf> = module.py().import("sys")?.getattr("executable")?.extract()?;
    // -P keeps the working folder, which may hold anybody's files, off the path of modules.
    worker::register(python.unwrap_or_default(), ["-P", "-m", "akin3d"].map(Into::into).into());

    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<library::Library>()?;
    module.add_function(wrap_pyfunction!(main, module)?)?;
    module.add_function(wrap_pyfunction!(is_address, module)?)?;
    module.add_function(wrap_pyfunction!(model::describe, module)?)?;
    module.add_function(wrap_pyfunction!(model::distances, module)?)?;
    module.add_function(wrap_pyfunction!(model::compare, module)?)?;
    module.add_function(wrap_pyfunction!(model::diff, module)?)?;
    module.add_function(wrap_pyfunction!(model::picture, module)?)?;
    module.add_function(wrap_pyfunction!(model::read, module)?)
}
