//! An estimate of what reading a file takes, for callers that share a budget among threads.

use std::io::Cursor;

use crate::Format;
use crate::archive::Zip;

/// Roughly the most bytes in use while `bytes` are read as `format`, those bytes included.
pub fn memory_needed(format: Format, bytes: &[u8]) -> u64 {
    let size = bytes.len() as u64;
    let head = &bytes[..bytes.len().min(1 << 16)];
    let mentions = |word: &str| memchr::memmem::find(head, word.as_bytes()).is_some();
    match format {
        Format::Stl => 2 * size,
        Format::Off | Format::Obj | Format::Ply => 3 * size,
        // Their XML is streamed, and the mesh is under half as large.
        Format::ThreeMf | Format::Amf => {
            size + Zip::new(Cursor::new(bytes)).map_or(size, |zip| zip.unpacked_size()) / 2
        }
        Format::Gltf if mentions("_compression") => 40 * size,
        Format::Gltf | Format::Collada => 4 * size,
        _ => 12 * size,
    }
}
