//! Which way up a model is shown. Vectors and verdicts never depend on it.

use akin3d_describe::stance;
use akin3d_formats::Format;
use akin3d_mesh::glam::DAffine3;
use akin3d_mesh::{Mesh, Orientation, Up};

use crate::read::ReadModel;

/// How much better a model must stand on z than on y to be shown so, in natural logarithms.
const Y_PRIOR: f32 = 0.5;

impl ReadModel {
    /// Its surface in the file's coordinates, and its way up: by the user's word, the file's, the
    /// vision model's or a guess, in that order.
    pub fn into_oriented(self, known: Orientation) -> (Mesh, Up) {
        let told = known.chosen.or(self.scene.up).or(known.seen);
        // The other formats are made for printers and machine tools, which have z up.
        let is_open = matches!(self.format, Format::Obj | Format::Off | Format::Ply);
        let (is_scan, mesh) = (self.points.is_some(), self.scene.into_mesh());
        let up = told.unwrap_or_else(|| if is_open && !is_scan { guess(&mesh) } else { Up::Z });
        (mesh, up)
    }

    /// Its surface, turned so that z is up.
    pub fn into_upright(self, known: Orientation) -> Mesh {
        match self.into_oriented(known) {
            (mesh, Up::Z) => mesh,
            (mesh, up) => mesh.transformed(DAffine3::from_mat3(up.to_z_up())),
        }
    }
}

/// Nearly all files have y or z up.
fn guess(mesh: &Mesh) -> Up {
    let fit = stance(mesh);
    if fit[Up::Z as usize] > fit[Up::Y as usize] + Y_PRIOR { Up::Z } else { Up::Y }
}
