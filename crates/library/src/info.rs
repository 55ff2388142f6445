//! What files hold, without a library.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use akin3d_formats::{self as formats, Kind, ModelFile, kind_of, visit_archive};
use akin3d_mesh::Unit;
use akin3d_model::{ReadError, ReadModel, Result, locate};
use akin3d_store::{ModelPath, Skipped};
use rayon::prelude::*;
use serde::Serialize;

/// What some files hold.
#[derive(Debug, Default, Serialize)]
pub struct Info {
    /// The models that could be read.
    pub models: Vec<ModelInfo>,
    /// What could not.
    pub skipped: Vec<Skipped>,
}

/// A whole scene, with its transforms applied and every instance counted.
#[derive(Debug, Serialize)]
pub struct ModelInfo {
    /// Where it is.
    pub path: ModelPath,
    /// The name of its format.
    pub format: &'static str,
    /// Its length, uncompressed and without side files.
    pub bytes: u64,
    /// How many triangles it shows.
    pub triangles: u64,
    /// The area of its surface, in square units.
    pub area: f64,
    /// The sides of the box around it.
    pub extents: [f64; 3],
    /// What the numbers measure, such as `mm`; `file` where the file does not say.
    pub unit: String,
    /// Whether some of its faces could not be meshed.
    pub partial: bool,
    /// Its distinct meshes.
    pub parts: Vec<PartInfo>,
}

/// One of a scene's meshes.
#[derive(Debug, Serialize)]
pub struct PartInfo {
    /// Its name in the file, which may be empty.
    pub name: String,
    /// How many triangles it has.
    pub triangles: u64,
    /// How many times the scene places it.
    pub count: u64,
}

/// Reads each file, or each model in an archive, and measures what it holds.
pub fn info(files: &[PathBuf]) -> Result<Info> {
    let paths: Vec<_> = files.iter().map(|file| locate::absolute(file)).collect::<Result<_>>()?;
    let mut info = Info::default();
    for found in paths.par_iter().map(|path| Info::of(path)).collect::<Vec<_>>() {
        info.models.extend(found.models);
        info.skipped.extend(found.skipped);
    }
    Ok(info)
}

impl Info {
    fn of(path: &Path) -> Self {
        let mut info = Self::default();
        if let Some(Kind::Archive(_)) = kind_of(path) {
            let visited = visit_archive(path, &mut |entry| {
                info.add(&entry.path.clone(), entry.load());
                ControlFlow::Continue(())
            });
            if let Err(cause) = visited {
                info.add(path, Err(cause));
            } else if info.models.is_empty() && info.skipped.is_empty() {
                info.add(path, Err(formats::Error::NoModel));
            }
        } else {
            info.add(path, ModelFile::load(path));
        }
        info
    }

    fn add(&mut self, path: &Path, file: Result<ModelFile, formats::Error>) {
        match file.map_err(ReadError::from).and_then(ReadModel::of) {
            Ok(model) => self.models.push(measure(model)),
            Err(cause) => self.skipped.push(Skipped::new(path, cause)),
        }
    }
}

fn measure(ReadModel { path, format, bytes, scene, .. }: ReadModel) -> ModelInfo {
    let mut parts = Vec::from_iter(scene.parts.iter().map(|part| PartInfo {
        name: part.name.clone(),
        triangles: part.mesh.triangles.len() as u64,
        count: 0,
    }));
    scene.placements.iter().for_each(|placed| parts[placed.part].count += 1);
    let (unit, partial) = (unit_name(scene.unit), scene.partial);
    let mesh = scene.into_mesh();
    ModelInfo {
        path,
        format: format.name(),
        bytes,
        triangles: mesh.triangles.len() as u64,
        area: mesh.area(),
        extents: mesh.extents().as_dvec3().into(),
        unit,
        partial,
        parts,
    }
}

fn unit_name(unit: Unit) -> String {
    const NAMES: [(f64, &str); 5] =
        [(1.0, "mm"), (10.0, "cm"), (1e3, "m"), (25.4, "in"), (304.8, "ft")];
    let Unit::Millimetres(length) = unit else { return "file".into() };
    let named = NAMES.iter().find(|(named, _)| (length / named - 1.0).abs() < 1e-6);
    named.map_or_else(|| format!("{length} mm"), |(_, name)| (*name).into())
}
