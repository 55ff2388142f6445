//! How far the rounding of a file's numbers may have moved a point.

use akin3d_mesh::Mesh;

/// The resolution of a file's coordinates.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Precision {
    /// Binary floating point. Doubles count as singles, which is what a mesh holds.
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

    /// The distance that a vertex of `mesh` may be from where its maker meant it.
    pub fn rounding(self, mesh: &Mesh) -> f64 {
        if mesh.vertices.is_empty() {
            return 0.0;
        }
        let magnitude = Self::magnitude(mesh);
        let step = match self {
            Self::Float => 0.0,
            Self::Step(step) => step,
            // A file whose numbers are all shorter has dropped trailing zeros, not digits.
            Self::Digits(digits) => {
                10f64.powf(magnitude.log10().floor() + 1.0 - f64::from(digits.max(4)))
            }
        };
        // Singles round twice: in the maker's memory and in ours.
        3f64.sqrt() * (step / 2.0 + magnitude * f64::from(f32::EPSILON))
    }
}
