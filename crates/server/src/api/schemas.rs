//! Types that only describe requests and responses in the OpenAPI document.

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
