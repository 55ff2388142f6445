//! The page's files, embedded in the program.

use axum::http::{Method, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};

use crate::problem::Problem;

/// The built page. It has no files if the build script could not make them.
#[derive(rust_embed::Embed)]
#[folder = "$AKIN3D_PAGE"]
#[allow_missing = true]
struct Files;

/// For a response whose address changes with its content.
pub const FOR_EVER: &str = "private, max-age=31536000, immutable";

/// What is missing and how to get it, if this program was built without its page.
pub fn missing_page() -> Option<String> {
    option_env!("AKIN3D_PAGE_FAILURE").map(|cause| {
        format!(
            "this akin3d has the API but no web page, because when it was built {cause}; install \
             Node.js 20.19 or later with npm, and then install akin3d again"
        )
    })
}

/// Every address but those of files and of the API is a view, which the page itself draws.
pub async fn serve(method: Method, uri: Uri) -> Result<Response, Problem> {
    let name = uri.path().trim_start_matches('/');
    let absent = || {
        let advice = "there is nothing here; /api/openapi.json lists what there is";
        Problem::new(StatusCode::NOT_FOUND, advice)
    };
    if name.starts_with("api/") || !matches!(method, Method::GET | Method::HEAD) {
        return Err(absent());
    } else if let Some(reason) = missing_page() {
        return Err(Problem::new(StatusCode::NOT_FOUND, reason));
    }
    let name = if name.contains('.') { name } else { "index.html" };
    let bytes = Files::get(name).ok_or_else(absent)?.data;
    let kind = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript",
        Some("css") => "text/css",
        Some("svg") => "image/svg+xml",
        _ => "text/plain; charset=utf-8",
    };
    let lifetime = if name.starts_with("assets/") { FOR_EVER } else { "no-cache" };
    Ok(([(header::CONTENT_TYPE, kind), (header::CACHE_CONTROL, lifetime)], bytes).into_response())
}
