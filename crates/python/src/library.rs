//! An open library.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use akin3d_library::{
    DuplicateOptions, Error, Existing, IfMissing, LabelOptions, Neighbours, NewColumn, Observer,
    Query, Result, ShapeId, Table, Target, Vectors,
};
use pyo3::buffer::PyBuffer;
use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use serde::Serialize;

use crate::adding::Addition;
use crate::call::{Listener, document, run};
use crate::evaluation::Eval;
use crate::failure::{Failures, bad_argument, exception};
use crate::model::{Example, array};
use crate::options::{self, Files, Scan, Source, exports, request};

type Document<'py> = PyResult<Bound<'py, PyAny>>;
/// Ids, classes, and each column's name, size and numbers.
type Arrays<'py> =
    (Vec<String>, Vec<Option<String>>, Vec<(String, usize, Bound<'py, PyByteArray>)>);

/// The distances and the rows of [`Neighbours`].
type Nearest<'py> = [Bound<'py, PyByteArray>; 2];

#[derive(FromPyObject)]
enum Other<'py> {
    Open(PyRef<'py, Library>),
    At(PathBuf),
}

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

fn nearest(py: Python<'_>, Neighbours { distances, rows, .. }: Neighbours) -> Nearest<'_> {
    [array(py, &distances), array(py, &rows)]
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

    #[staticmethod]
    fn in_memory(py: Python) -> PyResult<Self> {
        run(py, None, |_| Ok(Self(akin3d_library::Library::in_memory()?.into())))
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

    fn begin_adding(
        &self,
        py: Python,
        ids: Option<Vec<String>>,
        scan: Scan,
        progress: Listener,
    ) -> PyResult<Addition> {
        let (library, options) = (self.0.clone(), scan.options()?);
        let state =
            run(py, progress, move |observer| library.begin_adding(ids, options, observer))?;
        Ok(Addition { library: self.0.clone(), state: Some(state) })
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

    fn copy_to_memory(&self, py: Python, progress: Listener) -> PyResult<Self> {
        let library = self.0.clone();
        run(py, progress, move |observer| Ok(Self(library.copy_to_memory(observer)?.into())))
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

    /// Each example has its place among all. Returns the neighbours of those that could be converted,
    /// their places, and the place and exception of each that failed.
    fn search_many<'py>(
        &self,
        py: Python<'py>,
        examples: Vec<(usize, Bound<PyAny>)>,
        query: &Bound<PyAny>,
        progress: Listener,
    ) -> PyResult<(Nearest<'py>, Vec<usize>, Failures)> {
        let (mut places, mut targets, mut failures) = (Vec::new(), Vec::new(), Vec::new());
        for (place, example) in examples {
            match example.extract() {
                Ok(Example(target)) => {
                    places.push(place);
                    targets.push(target);
                }
                Err(cause) => failures.push((place, cause)),
            }
        }
        let (library, query): (_, Query) = (self.0.clone(), request(query)?);
        let (found, failed) =
            run(py, progress, move |observer| library.search_many(targets, &query, observer))?;
        failures.extend(failed.into_iter().map(|(at, cause)| (places[at], exception(cause))));
        Ok((nearest(py, found), places, failures))
    }

    fn neighbours<'py>(
        &self,
        py: Python<'py>,
        query: &Bound<PyAny>,
        progress: Listener,
    ) -> PyResult<Nearest<'py>> {
        let (library, Query { count, method, ranking, .. }) = (self.0.clone(), request(query)?);
        let found = run(py, progress, move |it| library.neighbours(count, &method, &ranking, it))?;
        Ok(nearest(py, found))
    }

    fn pairwise_distances<'py>(
        &self,
        py: Python<'py>,
        rows: Option<Vec<usize>>,
        query: &Bound<PyAny>,
        progress: Listener,
    ) -> PyResult<(Bound<'py, PyByteArray>, usize)> {
        let (library, Query { method, ranking, .. }) = (self.0.clone(), request(query)?);
        let (distances, width) =
            run(py, progress, move |it| library.pairwise_distances(rows, &method, &ranking, it))?;
        Ok((array(py, &distances), width))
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

    fn clear_labels<'py>(&self, py: Python<'py>, ids: Option<Vec<String>>) -> Document<'py> {
        self.ask((py, None), move |library, _| match ids {
            Some(ids) => library.remove_labels(&ids),
            None => library.clear_labels(),
        })
    }

    fn evaluate<'py>(&self, py: Python<'py>, eval: Eval, progress: Listener) -> Document<'py> {
        let library = self.0.clone();
        eval.run(py, progress, move |options, observer| library.evaluate(options, observer))
    }

    #[expect(clippy::too_many_arguments, reason = "they are the Python method's")]
    fn duplicates<'py>(
        &self,
        py: Python<'py>,
        verdicts: Vec<String>,
        folders: Vec<PathBuf>,
        against: Option<Other>,
        any_scale: bool,
        files: Files,
        progress: Listener,
    ) -> Document<'py> {
        let verdicts = options::verdicts(&verdicts)?;
        let (open, place) = match against {
            Some(Other::Open(other)) => (Some(other.0.clone()), None),
            Some(Other::At(place)) => (None, Some(place)),
            None => (None, None),
        };
        self.ask((py, progress), move |library, observer| {
            let (verdicts, folders, against) = (&verdicts, &folders, open.as_deref());
            let options = DuplicateOptions { verdicts, folders, against, any_scale };
            library.with_exports(exports(files), || match place {
                Some(place) => library.duplicates_against(&place, options, observer),
                None => library.duplicates(options, observer),
            })
        })
    }

    fn families<'py>(
        &self,
        py: Python<'py>,
        verdicts: Vec<String>,
        any_scale: bool,
        progress: Listener,
    ) -> Document<'py> {
        let verdicts = options::verdicts(&verdicts)?;
        self.ask((py, progress), move |library, it| library.families(&verdicts, any_scale, it))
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
        distance: Option<&str>,
        replace: bool,
    ) -> Document<'py> {
        let size = vectors.shape().last().copied().unwrap_or(0);
        let vectors = Vectors { ids, size, numbers: vectors.to_vec(py)? };
        let metric = distance.map(str::parse).transpose();
        let metric = metric.map_err(|cause| bad_argument(format!("distance: {cause}")))?;
        let existing = if replace { Existing::Replace } else { Existing::Append };
        self.ask((py, None), move |library, observer| {
            Ok(library.import(&[NewColumn { name, metric, vectors }], existing, observer)?.pop())
        })
    }

    fn remove_vectors(&self, py: Python, names: Vec<String>) -> PyResult<()> {
        let library = self.0.clone();
        run(py, None, move |observer| library.remove_imported(&names, observer))
    }

    fn row_of(&self, py: Python, path: String) -> PyResult<usize> {
        let library = self.0.clone();
        run(py, None, move |_| library.row_of(&path))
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

    fn picture(&self, py: Python, path: String) -> PyResult<Vec<u8>> {
        let library = self.0.clone();
        run(py, None, move |_| {
            let model = library.find_model(path.as_ref())?;
            library.thumbnail(model.ok_or(Error::NoSuchModel(path))?.id)
        })
    }
}
