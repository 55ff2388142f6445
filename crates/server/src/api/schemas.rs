//! Types that several operations share in the OpenAPI document.

use akin3d_library::Up;
use serde::{Deserialize, Serialize};
use utoipa::{IntoResponses, ToSchema};

use crate::problem::Problem;

/// The failures of every operation.
#[derive(IntoResponses)]
#[expect(dead_code, reason = "it only describes responses")]
pub enum Failures {
    /// The request is malformed, refused, or names something that the library cannot give.
    #[response(status = "4XX")]
    Refused(Problem),
    /// The library's records cannot be read or written.
    #[response(status = 500)]
    Failed(Problem),
}

/// The bytes of a file.
#[derive(ToSchema)]
#[schema(value_type = String, format = Binary)]
#[expect(dead_code, reason = "it only describes bodies")]
pub struct Binary(Vec<u8>);

/// A direction in a file's own coordinates.
#[derive(Clone, Copy, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Axis {
    Z,
    Y,
    X,
    #[serde(rename = "-z")]
    MinusZ,
    #[serde(rename = "-y")]
    MinusY,
    #[serde(rename = "-x")]
    MinusX,
}

/// The axes are declared in the order of [`Up::ALL`].
impl From<Up> for Axis {
    fn from(up: Up) -> Self {
        [Self::Z, Self::Y, Self::X, Self::MinusZ, Self::MinusY, Self::MinusX][up as usize]
    }
}
