//! A model's own bytes, to save.

use std::fs::File;
use std::io::{self, Read};

use akin3d_formats::{ModelFile, split_archive_path};
use akin3d_library::{Error, ModelPath};
use axum::body::Body;
use axum::extract::Path;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use futures_util::stream;

use super::download::attachment;
use super::id::One;
use super::model::name_of;
use super::schemas::{Binary, Failures};
use crate::problem::Answer;
use crate::state::{App, Queue};

/// A file is sent in pieces of this many bytes, so a slow client holds little memory.
const PIECE: u64 = 256 << 10;

/// Download a model
///
/// A member of an archive comes alone and unpacked. Side files, such as textures, do not come with it.
#[utoipa::path(get, path = "/api/models/{id}/file", params(One), responses(
    (status = 200, description = "The model's own bytes, as an attachment", body = Binary,
        content_type = "application/octet-stream"),
    Failures))]
pub async fn file(app: App, Path(One { id }): Path<One>) -> Answer<Response> {
    app.run(Queue::Meshes, move |shared| {
        let model = shared.library.summary(id.member()?)?;
        let name = name_of(&model.model.path);
        let (name, (length, body)) = match model.file() {
            Some(path) => {
                let unreadable = |cause| Error::Unreadable { path: path.clone(), cause };
                (name, open(path).map_err(|cause| unreadable(cause.into()))?)
            }
            None => {
                let bytes = shared.library.added_bytes(&model.model)?;
                (name + ".ply", (bytes.len() as u64, bytes.into()))
            }
        };
        let headers = [
            (header::CONTENT_TYPE, "application/octet-stream".into()),
            (header::CONTENT_LENGTH, length.to_string()),
            (header::CONTENT_DISPOSITION, attachment(&name)),
        ];
        Ok((headers, body).into_response())
    })
    .await
}

fn open(path: &ModelPath) -> Result<(u64, Body), akin3d_formats::Error> {
    // The readers have the words for a file that has gone, or is no ordinary file any more.
    if split_archive_path(path).is_some() || !path.is_file() {
        let bytes = ModelFile::load(path)?.bytes;
        return Ok((bytes.len() as u64, bytes.into()));
    }
    let file = File::open(path)?;
    let length = file.metadata()?.len();
    let pieces = stream::try_unfold(file.take(length), async |mut file| {
        let read = move || -> io::Result<_> {
            let mut piece = Vec::new();
            file.by_ref().take(PIECE).read_to_end(&mut piece)?;
            Ok((!piece.is_empty()).then_some((piece, file)))
        };
        tokio::task::spawn_blocking(read).await?
    });
    Ok((length, Body::from_stream(pieces)))
}
