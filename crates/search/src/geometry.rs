//! The triangles or points of an example, and what the stages derive from them, each once.

use std::borrow::Cow;
use std::sync::OnceLock;

use akin3d_align::{Precision, Scan, Surface, is_one_sided};
use akin3d_fingerprint::{Fingerprint, Hinges};
use akin3d_litter::object;
use akin3d_mesh::glam::DVec3;
use akin3d_mesh::{Calipers, Mesh, Scene};
use akin3d_model::ReadError;

pub(crate) struct Geometry<'a> {
    /// For a point cloud, a small square at each of its samples.
    mesh: Cow<'a, Mesh>,
    precision: Precision,
    is_partial: bool,
    is_cloud: bool,
    /// `None` if the mesh has no litter.
    cleaned: OnceLock<Option<Mesh>>,
    scan: OnceLock<Option<Scan>>,
    surface: OnceLock<Option<Surface>>,
}

impl<'a> Geometry<'a> {
    /// A mesh in millimetres.
    pub fn of_mesh(mesh: Cow<'a, Mesh>) -> Self {
        // Most meshes come from files of 32-bit numbers.
        let farthest = mesh.origin.length() + f64::from(mesh.bounds().size().length());
        let precision =
            Precision { rounding: farthest * f64::from(f32::EPSILON), ..Precision::default() };
        let (cleaned, scan, surface) = Default::default();
        Self { mesh, precision, is_partial: false, is_cloud: false, cleaned, scan, surface }
    }

    pub fn of_scene(scene: Scene) -> Self {
        let (precision, is_partial) = (Precision::of(&scene), scene.partial);
        Self { precision, is_partial, ..Self::of_mesh(Cow::Owned(scene.into_mesh())) }
    }

    pub fn of_points(points: &[DVec3]) -> Result<Self, ReadError> {
        let scan = Scan::of_points(points).ok_or(ReadError::TooFewPoints)?;
        let splats = Self::of_mesh(Cow::Owned(scan.splats()));
        Ok(Self { is_cloud: true, cleaned: None.into(), scan: Some(scan).into(), ..splats })
    }

    /// The mesh without its litter.
    pub fn object(&self) -> &Mesh {
        let cleaned = self.cleaned.get_or_init(|| match object(&self.mesh) {
            Cow::Owned(mesh) => Some(mesh),
            Cow::Borrowed(_) => None,
        });
        cleaned.as_ref().unwrap_or(&self.mesh)
    }

    /// The hashes of the object's hinges, best first. A point cloud has none.
    pub fn hashes(&self) -> Vec<u32> {
        let of_mesh = || Hinges::of(self.object(), Fingerprint::QUERIED).hashes().to_vec();
        if self.is_cloud { Vec::new() } else { of_mesh() }
    }

    /// In mm², with the litter.
    pub fn area(&self) -> f64 {
        self.mesh.area() * self.precision.unit.powi(2)
    }

    /// The object's dimensions in millimetres.
    pub fn calipers(&self) -> Calipers {
        match self.scan.get() {
            Some(Some(scan)) if self.is_cloud => scan.calipers(),
            _ => Calipers::of(&self.object().vertices).scaled(self.precision.unit as f32),
        }
    }

    /// `None` where no verdict on it would be sure.
    pub fn surface(&self) -> Option<&Surface> {
        let is_whole = !self.is_cloud && !self.is_partial;
        self.surface
            .get_or_init(|| is_whole.then(|| Surface::new(&self.mesh, self.precision).ok())?)
            .as_ref()
    }

    /// It as a scan, if it is a point cloud or may be a scan of one side.
    pub fn scan(&self) -> Option<&Scan> {
        let of_mesh =
            || is_one_sided(&self.mesh).then(|| Scan::of_mesh(&self.mesh, self.precision.unit))?;
        self.scan.get_or_init(of_mesh).as_ref()
    }
}
