//! An open library.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use akin3d_library::{
    DuplicateOptions, IfMissing, LabelOptions, ModelId, NewColumn, Observer, Query, Result,
    ShapeId, Table, Target, Vectors, Verdict,
};
use pyo3::buffer::PyBuffer;
use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use serde::Serialize;

use crate::call::{Listener, document, run};
use crate::failure::bad_argument;
use crate::model::{Example, array};
use crate::options::{Eval, Files, Scan, Source, exports, request};

type Document<'py> = PyResult<Bound<'py, PyAny>>;
/// Ids, classes, and each column's name, size and numbers.
type Arrays<'py> =
    (Vec<String>, Vec<Option<String>>, Vec<(String, usize, Bound<'py, PyByteArray>)>);

#[pyclass(frozen, module = "akin3d._native")]
pub struct Library(Arc<akin3d_library::Library>);

impl Library {
    fn ask<'py, T: Serialize + Send + 'static>(
        &self,
        (py, listener): (Python<'py>, Listener),
        work: impl FnOnce(&akin3d_library::Library, Observer) -> Result<T> + Send + 'static,
    ) -> Document<'py> {
        let library = self.0.clone();
        document(py, listener, move |observer| work(&library, observer))
    }
}

fn targets(examples: Vec<Example>) -> Vec<Target> {
    examples.into_iter().map(|example| example.0).collect()
}

#[pymethods]
impl Library {
    #[new]
    fn open(py: Python, location: Option<PathBuf>, create: bool) -> PyResult<Self> {
        let location = location.or_else(akin3d::default_location);
        let location =
            location.ok_or_else(|| bad_argument("this user has no data folder; name a library"))?;
        let if_missing = if create { IfMissing::Create } else { IfMissing::Fail };
        run(py, None, move |_| {
            Ok(Self(akin3d_library::Library::open(&location, if_missing)?.into()))
        })
    }

    fn location(&self) -> String {
        self.0.location()
    }

    fn status<'py>(&self, py: Python<'py>) -> Document<'py> {
        self.ask((py, None), |library, _| library.status())
    }

    fn index<'py>(
        &self,
        py: Python<'py>,
        paths: Vec<PathBuf>,
        scan: Scan,
        progress: Listener,
    ) -> Document<'py> {
        let options = scan.options()?;
        self.ask((py, progress), move |library, observer| library.index(&paths, &options, observer))
    }

    fn pending(
        &self,
        py: Python,
        paths: Vec<PathBuf>,
        scan: Scan,
    ) -> PyResult<Vec<(OsString, u64)>> {
        let (library, options) = (self.0.clone(), scan.options()?);
        let files = run(py, None, move |observer| library.pending(&paths, &options, observer))?;
        Ok(files.into_iter().map(|(path, bytes)| (path.as_os_str().into(), bytes)).collect())
    }

    fn take_in<'py>(&self, py: Python<'py>, files: Vec<PathBuf>) -> Document<'py> {
        // A cluster runs as many tasks as it has threads.
        self.ask((py, None), move |library, observer| library.take_in(&files, 1, observer))
    }

    fn unembedded(&self, py: Python) -> PyResult<Vec<i64>> {
        let library = self.0.clone();
        run(py, None, move |_| Ok(library.unembedded()?.into_iter().map(|it| it.0).collect()))
    }

    fn embed_shapes(&self, py: Python, shapes: Vec<i64>) -> PyResult<u64> {
        let (library, shapes) = (self.0.clone(), Vec::from_iter(shapes.into_iter().map(ShapeId)));
        run(py, None, move |observer| library.embed_shapes(&shapes, 1, observer))
    }

    fn embed(&self, py: Python, progress: Listener) -> PyResult<u64> {
        let library = self.0.clone();
        run(py, progress, move |observer| library.embed(observer))
    }

    fn drop_vision(&self, py: Python) -> PyResult<()> {
        let library = self.0.clone();
        run(py, None, move |observer| library.drop_vision(observer))
    }

    fn forget<'py>(&self, py: Python<'py>, paths: Vec<PathBuf>) -> Document<'py> {
        self.ask((py, None), move |library, observer| Ok(library.forget(&paths, observer)?.removed))
    }

    fn copy_to<'py>(
        &self,
        py: Python<'py>,
        destination: PathBuf,
        progress: Listener,
    ) -> Document<'py> {
        self.ask((py, progress), move |library, observer| library.copy_to(&destination, observer))
    }

    fn search<'py>(
        &self,
        py: Python<'py>,
        like: Vec<Example>,
        unlike: Vec<Example>,
        query: &Bound<PyAny>,
        files: Files,
    ) -> Document<'py> {
        let query = Query { like: targets(like), unlike: targets(unlike), ..request(query)? };
        self.ask((py, None), move |library, observer| {
            library.with_exports(exports(files), || library.search(&query, observer))
        })
    }

    fn classify<'py>(
        &self,
        py: Python<'py>,
        example: Example,
        query: &Bound<PyAny>,
    ) -> Document<'py> {
        let query = Query { like: vec![example.0], ..request(query)? };
        self.ask((py, None), move |library, _| library.classify(&query))
    }

    fn label<'py>(
        &self,
        py: Python<'py>,
        source: Source,
        add: bool,
        level: Option<NonZeroUsize>,
    ) -> Document<'py> {
        let options = LabelOptions { add, level: level.map(usize::from) };
        self.ask((py, None), move |library, _| library.label(&source.into(), options))
    }

    fn evaluate<'py>(&self, py: Python<'py>, eval: Eval, progress: Listener) -> Document<'py> {
        let options = eval.options()?;
        self.ask((py, progress), move |library, observer| library.evaluate(&options, observer))
    }

    #[expect(clippy::too_many_arguments, reason = "they are the Python method's")]
    fn duplicates<'py>(
        &self,
        py: Python<'py>,
        verdicts: Vec<String>,
        folders: Vec<PathBuf>,
        against: Option<&Self>,
        any_scale: bool,
        files: Files,
        progress: Listener,
    ) -> Document<'py> {
        let listed = |name: &String| Verdict::named(name).filter(|&it| it != Verdict::Different);
        let verdicts: Option<Vec<_>> = verdicts.iter().map(listed).collect();
        let verdicts = verdicts.ok_or_else(|| {
            bad_argument("verdicts are identical, same, scaled, remeshed, mirrored, near, within, contains and revised")
        })?;
        let against = against.map(|other| other.0.clone());
        self.ask((py, progress), move |library, observer| {
            let (verdicts, folders, against) = (&verdicts, &folders, against.as_deref());
            let options = DuplicateOptions { verdicts, folders, against, any_scale };
            library.with_exports(exports(files), || library.duplicates(options, observer))
        })
    }

    fn where_used<'py>(
        &self,
        py: Python<'py>,
        part: PathBuf,
        files: Files,
        progress: Listener,
    ) -> Document<'py> {
        self.ask((py, progress), move |library, observer| {
            library.with_exports(exports(files), || library.where_used(&part, observer))
        })
    }

    fn import_vectors<'py>(
        &self,
        py: Python<'py>,
        name: String,
        vectors: PyBuffer<f32>,
        ids: Option<Vec<String>>,
        distance: &str,
    ) -> Document<'py> {
        let size = vectors.shape().last().copied().unwrap_or(0);
        let vectors = Vectors { ids, size, numbers: vectors.to_vec(py)? };
        let column = NewColumn { name, metric: distance.parse().map_err(bad_argument)?, vectors };
        self.ask((py, None), move |library, observer| {
            Ok(library.import(&[column], observer)?.pop())
        })
    }

    fn paths<'py>(&self, py: Python<'py>) -> Document<'py> {
        self.ask((py, None), |library, _| library.paths())
    }

    fn vectors<'py>(&self, py: Python<'py>, descriptors: Option<String>) -> PyResult<Arrays<'py>> {
        let library = self.0.clone();
        let Table { ids, classes, columns, .. } =
            run(py, None, move |_| library.table(descriptors.as_deref()))?;
        let arrays = columns.into_iter().map(|(name, it)| (name, it.size, array(py, &it.numbers)));
        Ok((ids, classes, arrays.collect()))
    }

    fn picture(&self, py: Python, model: i64) -> PyResult<Vec<u8>> {
        let library = self.0.clone();
        run(py, None, move |_| library.thumbnail(ModelId(model)))
    }
}
