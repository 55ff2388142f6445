//! Meshes on their way into a library, a batch at a time.

use std::sync::Arc;

use akin3d_library::Library;
use pyo3::prelude::*;

use crate::call::{Listener, document, run};
use crate::failure::{Failures, bad_argument, bad_model, exception};
use crate::model::Model;

/// It holds the library's lock for scans until it is finished or abandoned.
#[pyclass(unsendable, module = "akin3d._native")]
pub struct Addition {
    pub library: Arc<Library>,
    pub state: Option<akin3d_library::Addition>,
}

impl Addition {
    fn take(&mut self) -> PyResult<(Arc<Library>, akin3d_library::Addition)> {
        let state = self.state.take().ok_or_else(|| bad_argument("this addition has ended"))?;
        Ok((self.library.clone(), state))
    }
}

#[pymethods]
impl Addition {
    /// Each mesh has its place among all. Returns the place and exception of each that is refused.
    fn stage(&mut self, py: Python, models: Vec<(usize, Bound<PyAny>)>) -> PyResult<Failures> {
        let (mut given, mut refused) = (Vec::new(), Vec::new());
        for (place, model) in models {
            match model.extract::<Model>() {
                Ok(model) => given.push((place, model)),
                Err(cause) => refused.push((place, cause)),
            }
        }
        let (library, mut state) = self.take()?;
        let (state, unread, undescribed) = run(py, None, move |_| {
            let (meshes, unread) = Model::all_in_millimetres(given);
            library.stage(&mut state, meshes).map(|refused| (state, unread, refused))
        })?;
        self.state = Some(state);
        refused.extend(unread.into_iter().map(|(place, cause)| (place, exception(cause))));
        refused.extend(undescribed.into_iter().map(|(place, it)| (place, bad_model(it))));
        Ok(refused)
    }

    fn finish<'py>(&mut self, py: Python<'py>, progress: Listener) -> PyResult<Bound<'py, PyAny>> {
        let (library, state) = self.take()?;
        document(py, progress, move |observer| library.finish_adding(state, observer))
    }

    fn abandon(&mut self) {
        self.state = None;
    }
}
