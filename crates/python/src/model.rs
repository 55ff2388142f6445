//! Models as Python gives them, and what needs no library.

use std::collections::BTreeMap;
use std::path::PathBuf;

use akin3d_formats::{MAX_COORDINATE, mesh_of_polygons};
use akin3d_library::{
    CompareOptions, DiffOptions, Error, ReadModel, Result, Target, compare_and_draw, draw_scenes,
    parse_set, read_model, with_exports, with_model, write_picture,
};
use akin3d_mesh::glam::{DAffine3, DVec3};
use akin3d_mesh::{Mesh, Scene};
use bytemuck::{Pod, cast_slice};
use pyo3::buffer::PyBuffer;
use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use rayon::iter::Either;
use rayon::prelude::*;

use crate::call::{Listener, document, run};
use crate::failure::{bad_argument, bad_model};
use crate::options::{Files, exports};

/// What stands for a path in messages about arrays.
const UNNAMED: &str = "the mesh";

/// The bytes of an array, which NumPy can take over.
pub fn array<'py, T: Pod>(py: Python<'py>, numbers: &[T]) -> Bound<'py, PyByteArray> {
    PyByteArray::new(py, cast_slice(numbers))
}

pub enum Model {
    File(PathBuf),
    Arrays(Mesh),
}

impl FromPyObject<'_, '_> for Model {
    type Error = PyErr;

    fn extract(given: Borrowed<PyAny>) -> PyResult<Self> {
        if !given.is_instance_of::<pyo3::types::PyTuple>() {
            return given.extract().map(Self::File);
        }
        let py = given.py();
        let (vertices, corners, sides): (PyBuffer<f64>, PyBuffer<i64>, Option<PyBuffer<i64>>) =
            given.extract()?;
        let sides = sides.map(|it| it.to_vec(py)).transpose()?;
        let (vertices, corners) = (vertices.to_vec(py)?, corners.to_vec(py)?);
        py.detach(|| mesh(&vertices, &corners, sides)).map(Self::Arrays).map_err(bad_model)
    }
}

/// `corners` are those of one face after another. Without `sides`, all are triangles.
fn mesh(vertices: &[f64], corners: &[i64], sides: Option<Vec<i64>>) -> Result<Mesh, String> {
    let points: &[DVec3] = cast_slice(vertices.as_chunks::<3>().0);
    let count = points.len().min(u32::MAX as usize) as i64;
    let index = |&corner: &i64| {
        if !(0..count).contains(&corner) {
            Err(format!("a face names vertex {corner}, which the mesh does not have"))
        } else if points[corner as usize].abs().cmplt(DVec3::splat(MAX_COORDINATE)).all() {
            Ok(corner as u32)
        } else {
            Err(format!("vertex {corner} of the mesh is not finite"))
        }
    };
    let corners = corners.iter().map(index).collect::<Result<Vec<_>, _>>()?;
    let (mut rest, sides) = (&corners[..], sides.into_iter().flatten().chain(std::iter::repeat(3)));
    let faces = sides.map_while(|sides| rest.split_off(..sides as usize));
    mesh_of_polygons(points, faces).map_err(|cause| cause.to_string())
}

/// Something of each of several models, with the model's place among them.
type Placed<T> = Vec<(usize, T)>;

impl Model {
    /// The meshes of those that can be read, and the errors of the others.
    pub fn all_in_millimetres(models: Placed<Self>) -> (Placed<Mesh>, Placed<Error>) {
        models.into_par_iter().partition_map(|(place, model)| match model.scene() {
            Ok((_, scene)) => Either::Left((place, in_millimetres(scene))),
            Err(cause) => Either::Right((place, cause)),
        })
    }

    fn scene(self) -> Result<(akin3d_library::ModelPath, Scene)> {
        match self {
            Self::File(path) => {
                read_model(&path).map(|ReadModel { path, scene, .. }| (path, scene))
            }
            Self::Arrays(mesh) => {
                // Most arrays come from files of 32-bit numbers, whatever their own type.
                let farthest = mesh.points().map(|point| point.length()).fold(0.0, f64::max);
                let rounding = farthest * f64::from(f32::EPSILON);
                Ok((UNNAMED.into(), Scene { rounding, ..mesh.into() }))
            }
        }
    }
}

fn in_millimetres(scene: Scene) -> Mesh {
    let (unit, mesh) = (scene.unit.in_millimetres(), scene.into_mesh());
    if unit == 1.0 { mesh } else { mesh.transformed(DAffine3::from_scale(DVec3::splat(unit))) }
}

/// An example to search with: a model, a point cloud, an image, or a vector for each descriptor.
pub struct Example(pub Target);

impl FromPyObject<'_, '_> for Example {
    type Error = PyErr;

    fn extract(given: Borrowed<PyAny>) -> PyResult<Self> {
        Ok(Self(if given.is_instance_of::<pyo3::types::PyDict>() {
            let buffers: BTreeMap<String, PyBuffer<f32>> = given.extract()?;
            let numbers = |(name, it): (String, PyBuffer<f32>)| Ok((name, it.to_vec(given.py())?));
            Target::Vectors(buffers.into_iter().map(numbers).collect::<PyResult<_>>()?)
        } else if let Ok(image) = given.cast::<pyo3::types::PyBytes>() {
            Target::Image(image.as_bytes().to_vec())
        } else if let Ok(points) = given.extract::<PyBuffer<f64>>() {
            let numbers = points.to_vec(given.py())?;
            let points = numbers.as_chunks().0.iter().map(|&point| DVec3::from(point));
            Target::Points(points.filter(|point| point.is_finite()).collect())
        } else {
            match given.extract()? {
                Model::File(path) => Target::Path(path),
                Model::Arrays(mesh) => Target::Mesh(mesh),
            }
        }))
    }
}

#[pyfunction]
pub fn describe<'py>(
    py: Python<'py>,
    model: Model,
    descriptors: String,
) -> PyResult<Vec<(String, Bound<'py, PyByteArray>)>> {
    let vectors = run(py, None, move |observer| {
        let set = parse_set(&descriptors)?;
        let (path, scene) = model.scene()?;
        let mesh = scene.into_mesh();
        let vectors = with_model(observer, || akin3d_library::describe(&path, &mesh, &set))?;
        let decoded =
            set.iter().zip(vectors).map(|(it, bytes)| (it.to_string(), it.space().decode(&bytes)));
        Ok(Vec::from_iter(decoded))
    })?;
    Ok(vectors.into_iter().map(|(name, numbers)| (name, array(py, &numbers))).collect())
}

#[pyfunction]
pub fn distances<'py>(
    py: Python<'py>,
    descriptor: &str,
    query: PyBuffer<f32>,
    vectors: PyBuffer<f32>,
) -> PyResult<Bound<'py, PyByteArray>> {
    let space = match parse_set(descriptor).map_err(bad_argument)?[..] {
        [only] => only.space(),
        _ => return Err(bad_argument("name one descriptor, and not a set")),
    };
    if query.shape() != [space.size] || vectors.shape().last() != Some(&space.size) {
        return Err(bad_argument(format!("a \"{descriptor}\" vector has {} numbers", space.size)));
    }
    let (query, vectors) = (space.encode(&query.to_vec(py)?), vectors.to_vec(py)?);
    let distances = run(py, None, move |_| {
        let probe = space.probe(&query);
        Ok(Vec::from_iter(vectors.chunks(space.size).map(|it| probe.distance(&space.encode(it)))))
    })?;
    Ok(array(py, &distances))
}

#[pyfunction]
pub fn compare(
    py: Python<'_>,
    models: (Model, Model),
    tolerance: Option<f64>,
    any_scale: bool,
    picture: Option<PathBuf>,
    force: bool,
) -> PyResult<Bound<'_, PyAny>> {
    let options = CompareOptions { tolerance, any_scale };
    document(py, None, move |observer| {
        let Some(path) = picture else {
            return match models {
                (Model::File(a), Model::File(b)) => akin3d_library::compare(&a, &b, options),
                (a, b) => akin3d_library::compare_scenes(a.scene()?, b.scene()?, options, observer),
            };
        };
        let (found, png) = match models {
            (Model::File(a), Model::File(b)) => compare_and_draw(
                read_model(&a)?,
                read_model(&b)?,
                Default::default(),
                options,
                observer,
            ),
            (a, b) => draw_scenes(a.scene()?, b.scene()?, false, options, observer),
        }?;
        write_picture(&path, &png, force).map(|()| found)
    })
}

#[pyfunction]
pub fn diff(
    py: Python<'_>,
    old: PathBuf,
    new: PathBuf,
    tolerance: Option<f64>,
    any_scale: bool,
    files: Files,
    progress: Listener,
) -> PyResult<Bound<'_, PyAny>> {
    let (exports, comparing) = (exports(files), CompareOptions { tolerance, any_scale });
    let options = DiffOptions { comparing, pictures: exports.report.is_some() };
    document(py, progress, move |observer| {
        with_exports(exports, || akin3d_library::diff(&old, &new, options, observer))
    })
}

#[pyfunction]
pub fn picture(py: Python, model: Model) -> PyResult<Vec<u8>> {
    run(py, None, move |_| {
        let upright = match model {
            Model::File(path) => read_model(&path)?.into_upright(Default::default()),
            Model::Arrays(mesh) => mesh,
        };
        Ok(akin3d_library::thumbnail_of(&upright))
    })
}

/// A file's vertices in millimetres, and its faces.
#[pyfunction]
pub fn read(py: Python<'_>, path: PathBuf) -> PyResult<[Bound<'_, PyByteArray>; 2]> {
    let (points, triangles) = run(py, None, move |_| {
        let scene = read_model(&path)?.scene;
        let (millimetres, mesh) = (scene.unit.in_millimetres(), scene.into_mesh());
        Ok((Vec::from_iter(mesh.points().map(|point| point * millimetres)), mesh.triangles))
    })?;
    Ok([array(py, &points), array(py, &triangles)])
}
