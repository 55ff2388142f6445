//! A result as a file to save, in place of JSON.

use akin3d_library::{Error, Library, Reportable};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};

use crate::problem::Answer;

/// A table for a spreadsheet, or one page with pictures.
#[derive(Clone, Copy, PartialEq, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum FileKind {
    Csv,
    Html,
}

#[derive(Clone, Copy, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Download {
    /// Gives the whole result as a file of this kind.
    pub download: Option<FileKind>,
}

impl Download {
    /// The file called `name`, if one is asked for.
    pub fn of(
        self,
        library: &Library,
        name: &str,
        result: &impl Reportable,
    ) -> Option<Answer<Response>> {
        let (kind, report, mut bytes) = (self.download?, result.report(), Vec::new());
        let (written, extension) = match kind {
            FileKind::Csv => (report.write_csv(&mut bytes), "csv"),
            FileKind::Html => {
                (report.write_html(&mut bytes, &|path| library.upright_at(path)), "html")
            }
        };
        let headers = [
            (header::CONTENT_TYPE, format!("text/{extension}; charset=utf-8")),
            (header::CONTENT_DISPOSITION, attachment(&format!("{name}.{extension}"))),
        ];
        Some(
            written
                .map(|()| (headers, bytes).into_response())
                .map_err(|it| Error::Output(it).into()),
        )
    }
}

/// The `Content-Disposition` of a file to save. The plain name is for clients that know no other.
pub fn attachment(name: &str) -> String {
    let plain =
        name.replace(|it: char| !(it.is_ascii_alphanumeric() || " .-_()+,".contains(it)), "_");
    let exact = utf8_percent_encode(name, NON_ALPHANUMERIC);
    format!("attachment; filename=\"{plain}\"; filename*=UTF-8''{exact}")
}
