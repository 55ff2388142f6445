//! An evaluation's options, and its result with the scores of each query.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use akin3d_library::{
    EvalOptions, Evaluation, Matrix, Observer, Protocol, RankOptions, Result, RetrievalMeasures,
    Sweep,
};
use pyo3::buffer::PyBuffer;
use pyo3::prelude::*;

use crate::call::{Listener, run};
use crate::failure::bad_argument;
use crate::model::array;
use crate::options::{Source, request};

#[derive(FromPyObject)]
enum GivenMatrix {
    File(PathBuf),
    Array(String, PyBuffer<f32>),
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Eval {
    labels: Source,
    methods: Vec<String>,
    #[pyo3(from_py_with = request)]
    ranking: RankOptions,
    protocol: String,
    splits: usize,
    seed: u64,
    train: Option<Source>,
    level: Option<NonZeroUsize>,
    largest_classes: Option<NonZeroUsize>,
    matrices: Vec<GivenMatrix>,
    sweeps: Vec<String>,
    report: Option<PathBuf>,
    force: bool,
}

impl Eval {
    fn options(self, py: Python) -> PyResult<EvalOptions> {
        let protocol = match (self.protocol.as_str(), self.train) {
            ("leave-one-out", train) => Protocol::LeaveOneOut { train: train.map(Into::into) },
            ("half-split", None) => Protocol::HalfSplit { splits: self.splits, seed: self.seed },
            _ => {
                return Err(bad_argument("protocol is leave-one-out, or half-split without train"));
            }
        };
        let matrix = |given| match given {
            GivenMatrix::File(path) => Ok(Matrix::File(path)),
            GivenMatrix::Array(name, it) => Ok(Matrix::Given { name, distances: it.to_vec(py)? }),
        };
        let sweep = |name: &String| match name.as_str() {
            "k" => Ok(Sweep::K),
            "descriptors" => Ok(Sweep::Descriptors),
            "size" => Ok(Sweep::Size),
            _ => Err(bad_argument(format!("sweeps: \"{name}\" is none of k, descriptors, size"))),
        };
        Ok(EvalOptions {
            labels: self.labels.into(),
            level: self.level.map(usize::from),
            largest_classes: self.largest_classes.map(usize::from),
            protocol,
            methods: self.methods.iter().flat_map(|name| name.parse()).collect(),
            ranking: self.ranking,
            matrices: self.matrices.into_iter().map(matrix).collect::<PyResult<_>>()?,
            sweeps: self.sweeps.iter().map(sweep).collect::<PyResult<_>>()?,
            report: self.report,
            force: self.force,
        })
    }

    /// The command's document, in which each method also has `per_query`: six measures a row.
    pub fn run(
        self,
        py: Python<'_>,
        progress: Listener,
        evaluate: impl FnOnce(&EvalOptions, Observer) -> Result<Evaluation> + Send + 'static,
    ) -> PyResult<Bound<'_, PyAny>> {
        let options = self.options(py)?;
        let evaluation = run(py, progress, move |observer| evaluate(&options, observer))?;
        let document = pythonize::pythonize(py, &evaluation)?;
        for (name, outcome) in &evaluation.study.methods {
            let rows = evaluation.by_row(outcome).into_iter();
            let scores = rows.flat_map(|row| row.map_or([f64::NAN; 6], RetrievalMeasures::values));
            let method = document.get_item("methods")?.get_item(name)?;
            method.set_item("per_query", array(py, &Vec::from_iter(scores)))?;
        }
        Ok(document)
    }
}

#[pyfunction]
pub fn evaluate_matrices(
    py: Python<'_>,
    eval: Eval,
    progress: Listener,
) -> PyResult<Bound<'_, PyAny>> {
    eval.run(py, progress, akin3d_library::evaluate_matrices)
}
