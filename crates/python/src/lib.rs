//! `akin3d._native`, which the Python package in `python/akin3d` wraps. It converts and calls.
//!
//! Results are the dictionaries that the commands print as JSON, and arrays are their bytes.

mod adding;
mod call;
mod evaluation;
mod failure;
mod library;
mod model;
mod options;

use std::ffi::OsString;
use std::path::PathBuf;

use akin3d_formats::worker;
use pyo3::prelude::*;

/// Starts a reader process from this very package, which the usual path of modules may not reach.
const READER: &str = "import sys; sys.path.insert(0, sys.argv.pop(1)); \
                      from akin3d._native import main; main(sys.argv)";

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
    let package: PathBuf =
        module.py().import("akin3d")?.getattr("__path__")?.get_item(0)?.extract()?;
    // -P keeps the working folder, which may hold anybody's files, off the path of modules.
    let arguments = ["-P", "-S", "-c", READER].map(OsString::from).into_iter();
    let arguments = arguments.chain(package.parent().map(Into::into));
    worker::register(python.unwrap_or_default(), arguments.collect());

    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<library::Library>()?;
    module.add_class::<adding::Addition>()?;
    module.add_function(wrap_pyfunction!(evaluation::evaluate_matrices, module)?)?;
    module.add_function(wrap_pyfunction!(main, module)?)?;
    module.add_function(wrap_pyfunction!(is_address, module)?)?;
    module.add_function(wrap_pyfunction!(model::describe, module)?)?;
    module.add_function(wrap_pyfunction!(model::distances, module)?)?;
    module.add_function(wrap_pyfunction!(model::compare, module)?)?;
    module.add_function(wrap_pyfunction!(model::diff, module)?)?;
    module.add_function(wrap_pyfunction!(model::picture, module)?)?;
    module.add_function(wrap_pyfunction!(model::read, module)?)
}
