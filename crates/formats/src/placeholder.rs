//! Recognises what a failed download or checkout leaves in place of a model, and files that
//! have the wrong extension.

use crate::{Error, Format, text};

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

/// For bytes that could not be read as `named`, the refusal that says what they are instead.
pub(crate) fn misnamed(named: Format, bytes: &[u8]) -> Option<Error> {
    let head = &bytes[..bytes.len().min(512)];
    let holds = |bytes, word: &str| memchr::memmem::find(bytes, word.as_bytes()).is_some();
    let (format, extension) = match bytes {
        [b'P', b'K', 3, 4, ..] if holds(bytes, "3dmodel.model") => ("3MF", "3mf"),
        // These formats may be compressed themselves.
        [b'P', b'K', ..] | [0x1f, 0x8b, ..]
            if matches!(named, Format::ThreeMf | Format::Amf | Format::Step) =>
        {
            return None;
        }
        [b'P', b'K', 3, 4, ..] => ("a zip archive", "zip"),
        [0x1f, 0x8b, 8, ..] => ("gzip", "gz as well"),
        [b'7', b'z', 0xbc, 0xaf, ..] => ("a 7z archive", "7z"),
        [b'R', b'a', b'r', b'!', 0x1a, ..] => {
            return Some(Error::UnsupportedArchive(crate::kind::RAR));
        }
        [b'g', b'l', b'T', b'F', ..] => ("glTF", "glb"),
        [b'p', b'l', b'y', b'\n' | b'\r', ..] => ("PLY", "ply"),
        [b'O', b'F', b'F', b'\n' | b'\r', ..] => ("OFF", "off"),
        _ if head.starts_with(b"ISO-10303-21") => ("STEP", "step"),
        _ if head.starts_with(b"Kaydara FBX") || head.starts_with(b"; FBX") => ("FBX", "fbx"),
        _ if holds(head, "<COLLADA") => ("COLLADA", "dae"),
        _ if holds(head, "<amf") => ("AMF", "amf"),
        _ if holds(head, "facet normal") || is_binary_stl(bytes) => ("STL", "stl"),
        _ => return None,
    };
    (format != named.name()).then_some(Error::Misnamed { format, extension })
}

fn is_binary_stl(bytes: &[u8]) -> bool {
    bytes.split_first_chunk::<84>().is_some_and(|(&[.., a, b, c, d], facets)| {
        !facets.is_empty()
            && facets.len() as u64 == 50 * u64::from(u32::from_le_bytes([a, b, c, d]))
    })
}
