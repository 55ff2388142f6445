//! How far the rounding of a file's numbers may have moved a point.

use akin3d_mesh::Mesh;
use glam::DVec3;

const EPSILON: f64 = f32::EPSILON as f64;
/// Exporters write at least this many digits unless they are told otherwise.
const USUAL_DIGITS: u32 = 6;
/// With fewer digits, it takes this many different values to show that a file was rounded.
const MIN_ROUNDED_VALUES: usize = 8;
/// A mesh counts as far from zero at this many times its own size.
const FAR: f64 = 8.0;

/// The resolution of a file's coordinates.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Precision {
    /// Binary floating point. `f64` counts as `f32` relative to the mesh's origin.
    Float,
    /// Text with at most this many significant digits.
    Digits(u32),
    /// Whole multiples of this length.
    Step(f64),
}

impl Precision {
    /// The largest coordinate of `mesh`, whatever its sign.
    pub fn magnitude(mesh: &Mesh) -> f64 {
        let bounds = mesh.bounds();
        let [low, high] = [bounds.low, bounds.high].map(|end| mesh.origin + end.as_dvec3());
        low.abs().max(high.abs()).max_element()
    }

    /// The largest distance that rounding may have moved a vertex of `mesh`.
    pub fn rounding(self, mesh: &Mesh) -> f64 {
        if mesh.vertices.is_empty() {
            return 0.0;
        }
        let magnitude = Self::magnitude(mesh);
        let step = match self {
            Self::Float => 0.0,
            Self::Step(step) => step,
            Self::Digits(digits) => {
                let step = 10f64.powf(magnitude.log10().floor() + 1.0 - f64::from(digits.max(4)));
                if digits >= USUAL_DIGITS || fills_last_place(mesh, step) { step } else { 0.0 }
            }
        };
        // `f32` rounds twice: in the exporter, and here, where vertices are relative to the origin.
        let size = f64::from(mesh.bounds().size().max_element());
        let fits_f32 =
            |point: DVec3| point.abs_diff_eq(point.as_vec3().into(), step / 2.0 + size * EPSILON);
        let had_doubles = magnitude > FAR * size && !mesh.points().all(fits_f32);
        3f64.sqrt() * (step / 2.0 + EPSILON * if had_doubles { FAR * size } else { magnitude })
    }
}

/// Whether many different coordinates have a digit in the place of `step`, as rounded ones do.
/// A few short numbers, such as 250 and 0.2, are what the designer typed.
fn fills_last_place(mesh: &Mesh, step: f64) -> bool {
    let mut seen = Vec::new();
    let steps = mesh.points().flat_map(|point| (point / step).abs().round().to_array());
    steps.filter(|steps| steps % 10.0 != 0.0).any(|steps| {
        if !seen.contains(&steps) {
            seen.push(steps);
        }
        seen.len() >= MIN_ROUNDED_VALUES
    })
}
