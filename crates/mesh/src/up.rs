//! Which way is up.

use glam::{DMat3, DVec3};

/// The direction, in a model's own coordinates, that points to the sky.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Up {
    #[default]
    Z,
    Y,
    X,
    MinusZ,
    MinusY,
    MinusX,
}

impl Up {
    /// All six, in the order of their discriminants.
    pub const ALL: [Self; 6] =
        [Self::Z, Self::Y, Self::X, Self::MinusZ, Self::MinusY, Self::MinusX];

    /// What tells the names of a model's pictures apart. It is empty for z.
    pub fn suffix(self) -> &'static str {
        ["", "y", "x", "-z", "-y", "-x"][self as usize]
    }

    /// The rotation that stands the model up along z. Its front, if it has the usual one, faces −y.
    pub fn to_z_up(self) -> DMat3 {
        let [x, y, z] = DVec3::AXES;
        let (right, up) = match self {
            Self::Z => (x, z),
            Self::Y => (x, y),
            Self::X => (-y, x),
            Self::MinusZ => (x, -z),
            Self::MinusY => (-x, -y),
            Self::MinusX => (y, -x),
        };
        DMat3::from_cols(right, up.cross(right), up).transpose()
    }
}
