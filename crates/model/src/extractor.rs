//! The one way in which stored data is derived from a file.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::panic::{AssertUnwindSafe, catch_unwind};

use akin3d_align::is_one_sided;
use akin3d_describe::{Descriptor, describe_with_moments};
use akin3d_fingerprint::Fingerprint;
use akin3d_litter::without_litter;
use akin3d_mesh::glam::DAffine3;
use akin3d_mesh::{Calipers, Mesh, Moments, Placement, Scene};
use akin3d_store::{FINGERPRINT, Measures};

use crate::error::{ReadError, Result};

/// Derives one kind of data from a scene. The data is stored once for each content, and is made
/// again when the version of the extractor, or of the file's reader, is raised.
pub trait Extractor: Sync {
    /// What its data is stored under.
    fn name(&self) -> String;
    /// Raise it whenever the data would come out differently.
    fn version(&self) -> u32;
    /// The data for one model.
    fn extract(&self, subject: &Subject) -> Result<Vec<u8>, ReadError>;
    /// The descriptor, if the data is a vector for its column.
    fn descriptor(&self) -> Option<Descriptor> {
        None
    }
}

impl Extractor for Descriptor {
    fn name(&self) -> String {
        self.to_string()
    }

    fn version(&self) -> u32 {
        Descriptor::version(*self)
    }

    fn extract(&self, subject: &Subject) -> Result<Vec<u8>, ReadError> {
        // Descriptors share most of their work, so the first to be asked computes them all.
        let set = Vec::from_iter(subject.extractors.iter().filter_map(|it| it.descriptor()));
        let (mesh, moments) = subject.object()?;
        let vectors = subject.vectors.get_or_init(|| describe_with_moments(mesh, moments, &set));
        let place = set.iter().position(|it| it == self).expect("it is one of the extractors");
        Ok(vectors.as_ref().map_err(Clone::clone)?[place].clone())
    }

    fn descriptor(&self) -> Option<Descriptor> {
        Some(*self)
    }
}

/// Extracts the hashes that find a model by a piece of it.
pub struct Fingerprinter;

impl Extractor for Fingerprinter {
    fn name(&self) -> String {
        FINGERPRINT.into()
    }

    fn version(&self) -> u32 {
        akin3d_fingerprint::VERSION
    }

    fn extract(&self, subject: &Subject) -> Result<Vec<u8>, ReadError> {
        Ok(Fingerprint::of(subject.object()?.0).to_bytes())
    }
}

/// A scene that extractors are at work on, with what they share.
pub struct Subject<'a> {
    /// The scene.
    pub scene: &'a Scene,
    extractors: &'a [&'a dyn Extractor],
    mesh: OnceCell<Cow<'a, Mesh>>,
    moments: OnceCell<Option<Moments>>,
    without_litter: OnceCell<Option<(Mesh, Moments)>>,
    vectors: OnceCell<Result<Vec<Vec<u8>>, akin3d_describe::Error>>,
}

impl<'a> Subject<'a> {
    /// Nothing is computed until it is asked for.
    pub fn new(scene: &'a Scene, extractors: &'a [&'a dyn Extractor]) -> Self {
        let (mesh, moments, without_litter, vectors) = Default::default();
        Self { scene, extractors, mesh, moments, without_litter, vectors }
    }

    /// Every instance in one mesh, in the scene's unit.
    pub fn mesh(&self) -> &Mesh {
        self.mesh.get_or_init(|| match self.scene.placements[..] {
            [Placement { part, transform }] if transform == DAffine3::IDENTITY => {
                Cow::Borrowed(&self.scene.parts[part].mesh)
            }
            _ => Cow::Owned(self.scene.to_mesh()),
        })
    }

    /// The moments of that mesh.
    pub fn moments(&self) -> Result<&Moments, ReadError> {
        let moments = self.moments.get_or_init(|| Moments::of(self.mesh()));
        Ok(moments.as_ref().ok_or(akin3d_describe::Error::NoSurface)?)
    }

    /// That mesh without its litter, and the moments of what is left.
    pub fn object(&self) -> Result<(&Mesh, &Moments), ReadError> {
        let whole = (self.mesh(), self.moments()?);
        let cleaned = self.without_litter.get_or_init(|| without_litter(whole.0, whole.1));
        Ok(cleaned.as_ref().map_or(whole, |(mesh, moments)| (mesh, moments)))
    }

    /// Its size in millimetres.
    pub fn measures(&self) -> Result<Measures, ReadError> {
        let (mesh, millimetres) = (self.mesh(), self.scene.unit.in_millimetres());
        Ok(Measures {
            triangles: mesh.triangles.len() as u64,
            area: self.moments()?.area * millimetres * millimetres,
            extents: (mesh.extents().as_dvec3() * millimetres).into(),
            partial: self.scene.partial,
            widths: Calipers::of(&self.object()?.0.vertices).scaled(millimetres as f32).0,
            one_sided: is_one_sided(mesh),
        })
    }

    /// Each extractor's data.
    pub fn extract(&self) -> Result<Vec<Vec<u8>>, ReadError> {
        self.guarded(|subject| self.extractors.iter().map(|it| it.extract(subject)).collect())
    }

    /// Runs `work`, whose panic becomes the failure of this one model.
    pub fn guarded<T>(
        &self,
        work: impl FnOnce(&Self) -> Result<T, ReadError>,
    ) -> Result<T, ReadError> {
        catch_unwind(AssertUnwindSafe(|| work(self))).unwrap_or_else(|panic| {
            let owned = panic.downcast_ref::<String>().map(String::as_str);
            let message = owned.or(panic.downcast_ref::<&str>().copied());
            Err(ReadError::Panic(message.unwrap_or_default().to_owned()))
        })
    }
}

#[cfg(test)]
mod tests {
    use akin3d_mesh::glam::Vec3;

    use super::*;

    #[test]
    fn a_panic_while_describing_becomes_the_reason_for_skipping() {
        let broken =
            Mesh { vertices: vec![Vec3::X], triangles: vec![[0, 1, 2]], ..Mesh::default() };
        let descriptor = akin3d_describe::parse_set("voxel").unwrap()[0];
        let reason = Subject::new(&broken.into(), &[&descriptor]).extract().unwrap_err();
        assert!(reason.to_string().contains("panic: index out of bounds"), "{reason}");
    }
}
