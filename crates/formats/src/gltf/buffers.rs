//! The bytes behind glTF's buffer views.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::HashMap;
use std::path::PathBuf;
use std::rc::Rc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use super::meshopt;
use super::schema::{Document, item};
use crate::archive::ExpansionBudget;
use crate::placeholder::refuse_placeholders;
use crate::side_files::{resolve, unescape_uri};
use crate::{Error, SideFiles};

pub(super) struct Buffers<'a> {
    pub document: &'a Document,
    /// Each buffer, or the reason to give if the shape turns out to need it.
    buffers: Vec<Result<Rc<Cow<'a, [u8]>>, Failure>>,
    decoded: Vec<OnceCell<Vec<u8>>>,
    budget: ExpansionBudget,
}

#[derive(Clone)]
enum Failure {
    SideFile { name: String, cause: String },
    Damaged(&'static str),
}

impl<'a> Buffers<'a> {
    /// Reads every buffer, since each counts towards the model's identity.
    pub fn new(
        document: &'a Document,
        embedded: Option<&'a [u8]>,
        side_files: &mut dyn SideFiles,
    ) -> Self {
        let mut by_file = HashMap::new();
        let mut size = 0;
        let buffers = document.buffers.iter().map(|buffer| {
            let load = || {
                let bytes = match &buffer.uri {
                    Some(uri) => Cow::from(fetch(uri, side_files)?),
                    None => embedded.ok_or(Failure::Damaged("a buffer has no data"))?.into(),
                };
                size += bytes.len() as u64;
                Ok(Rc::new(bytes))
            };
            by_file.entry(buffer.uri.as_deref().map(file_key)).or_insert_with(load).clone()
        });
        let buffers = buffers.collect();
        let decoded = vec![OnceCell::new(); document.buffer_views.len()];
        Self { document, buffers, decoded, budget: ExpansionBudget::new(size) }
    }

    fn range(&self, buffer: usize, offset: usize, length: usize) -> Result<&[u8], Error> {
        let bytes =
            item(&self.buffers, buffer, "buffer")?.as_ref().map_err(|f| match f.clone() {
                Failure::SideFile { name, cause } => Error::SideFile { name, cause },
                Failure::Damaged(cause) => Error::damaged(cause),
            })?;
        let range = bytes.get(offset..offset.saturating_add(length));
        range.ok_or_else(|| Error::cut_off("a buffer is shorter than its views"))
    }

    /// The bytes of a view, decompressed, and its stride, which is 0 for packed data.
    pub fn view(&self, index: usize) -> Result<(&[u8], usize), Error> {
        let view = item(&self.document.buffer_views, index, "buffer view")?;
        let bytes = match (&view.extensions.meshopt, self.decoded[index].get()) {
            (None, _) => self.range(view.buffer, view.byte_offset, view.byte_length)?,
            (Some(_), Some(bytes)) => bytes,
            (Some(packing), None) => {
                let packed =
                    self.range(packing.buffer, packing.byte_offset, packing.byte_length)?;
                let bytes = meshopt::decode(packed, packing, &self.budget)?;
                self.decoded[index].get_or_init(|| bytes)
            }
        };
        Ok((bytes, view.byte_stride))
    }
}

/// A key that all spellings of one file's name share, so that the file is loaded once.
fn file_key(uri: &str) -> Result<PathBuf, &str> {
    if uri.starts_with("data:") {
        return Err(uri);
    }
    resolve("".as_ref(), &unescape_uri(uri)).map_err(|_| uri)
}

fn fetch(uri: &str, side_files: &mut dyn SideFiles) -> Result<Vec<u8>, Failure> {
    if let Some(data) = uri.strip_prefix("data:") {
        let encoded = data.split_once(";base64,").map(|(_, encoded)| encoded.trim_end_matches('='));
        let bytes = encoded.and_then(|encoded| STANDARD_NO_PAD.decode(encoded).ok());
        return bytes.ok_or(Failure::Damaged("a buffer's data is not base64"));
    }
    let name = unescape_uri(uri);
    let bytes = side_files.read(&name).and_then(|bytes| match refuse_placeholders(&bytes) {
        Err(placeholder @ (Error::LfsPointer | Error::WebPage)) => Err(placeholder),
        _ => Ok(bytes),
    });
    bytes.map_err(|cause| match cause {
        Error::SideFile { name, cause } => Failure::SideFile { name, cause },
        other => Failure::SideFile { name, cause: other.to_string() },
    })
}
