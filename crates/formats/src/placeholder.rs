//! Recognises what a failed download or checkout leaves in place of a model.

use crate::{Error, text};

/// Refuses an empty file, a Git LFS pointer or an HTML page, each with its own error.
pub(crate) fn refuse_placeholders(bytes: &[u8]) -> Result<(), Error> {
    const HEAD: usize = 512;
    let head = text::decode(&bytes[..bytes.len().min(HEAD)]).trim_start().to_ascii_lowercase();
    let markup = head.starts_with('<');
    if head.is_empty() && bytes.len() <= HEAD {
        Err(Error::Empty)
    } else if head.starts_with("version https://git-lfs") {
        Err(Error::LfsPointer)
    } else if markup && (head.contains("<!doctype html") || head.contains("<html")) {
        Err(Error::WebPage)
    } else {
        Ok(())
    }
}
