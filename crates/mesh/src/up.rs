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

/// What a library knows of a shape's way up, besides what its file declares.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Orientation {
    /// The user's word.
    pub chosen: Option<Up>,
    /// What the vision model saw.
    pub seen: Option<Up>,
}

impl Orientation {
    /// What tells the names of a model's pictures apart.
    pub fn suffix(self) -> String {
        match (self.chosen, self.seen) {
            (Some(up), _) => format!("_chosen{}", up.name()),
            (None, Some(up)) => format!("_seen{}", up.name()),
            (None, None) => String::new(),
        }
    }
}

impl Up {
    /// All six, in the order of their discriminants.
    pub const ALL: [Self; 6] =
        [Self::Z, Self::Y, Self::X, Self::MinusZ, Self::MinusY, Self::MinusX];

    /// The axis with its sign, as in `-y`.
    pub fn name(self) -> &'static str {
        ["z", "y", "x", "-z", "-y", "-x"][self as usize]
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
