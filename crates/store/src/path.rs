//! Paths as they are stored and shown.

use std::ffi::{OsStr, OsString};
use std::fmt;
use std::ops::Deref;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

/// Where a model is: an absolute path, `outer.zip!/inner.stl`, or the id of an imported row.
///
/// It sorts by its bytes. As text and in JSON, a byte that is not UTF-8 is written `\xNN`, so that
/// different names stay different.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ModelPath(OsString);

impl ModelPath {
    /// The stored form.
    pub fn as_bytes(&self) -> &[u8] {
        self.0.as_encoded_bytes()
    }

    /// The path with this stored form.
    pub fn from_bytes(bytes: &[u8]) -> Self {
        #[cfg(unix)]
        return Self(<OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into());
        #[cfg(not(unix))]
        return Self(OsStr::new(&*String::from_utf8_lossy(bytes)).into());
    }

    /// The path that is shown as `text`.
    pub fn from_shown(text: &str) -> Self {
        Self::unescaped(text, MAIN_SEPARATOR)
    }

    fn unescaped(text: &str, separator: char) -> Self {
        // On Windows names are not bytes, and `\xca` is the start of a folder such as `xcarve`.
        if separator == '\\' {
            return text.into();
        }
        let mut pieces = text.split("\\x");
        let mut bytes = Vec::from(pieces.next().unwrap_or_default());
        for piece in pieces {
            match piece.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok()) {
                Some(byte @ 0x80..) => bytes.extend([&[byte], &piece.as_bytes()[2..]].concat()),
                _ => bytes.extend([b"\\x", piece.as_bytes()].concat()),
            }
        }
        Self::from_bytes(&bytes)
    }

    /// The bounds, low included and high not, of the stored paths inside this folder.
    pub(crate) fn inside(&self) -> (Vec<u8>, Vec<u8>) {
        const SEPARATOR: u8 = MAIN_SEPARATOR as u8;
        let folder = self.as_bytes().strip_suffix(&[SEPARATOR]).unwrap_or(self.as_bytes());
        ([folder, &[SEPARATOR]].concat(), [folder, &[SEPARATOR + 1]].concat())
    }
}

impl Deref for ModelPath {
    type Target = Path;

    fn deref(&self) -> &Path {
        Path::new(&self.0)
    }
}

impl AsRef<Path> for ModelPath {
    fn as_ref(&self) -> &Path {
        self
    }
}

impl From<PathBuf> for ModelPath {
    fn from(path: PathBuf) -> Self {
        Self(path.into())
    }
}

impl From<&Path> for ModelPath {
    fn from(path: &Path) -> Self {
        Self(path.into())
    }
}

impl From<&str> for ModelPath {
    fn from(id: &str) -> Self {
        Self(id.into())
    }
}

impl fmt::Display for ModelPath {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.as_bytes().utf8_chunks().try_for_each(|chunk| {
            write!(out, "{}{}", chunk.valid(), chunk.invalid().escape_ascii())
        })
    }
}

impl serde::Serialize for ModelPath {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> serde::Deserialize<'de> for ModelPath {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(|shown| Self::from_shown(&shown))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_windows_path_holds_no_escapes() {
        let text = r"C:\cnc\xcarve\x86\arm.stl";
        assert_eq!(ModelPath::unescaped(text, '\\').as_bytes(), text.as_bytes());
    }

    #[test]
    #[cfg(unix)]
    fn a_name_that_is_not_utf8_reads_back_from_how_it_is_shown() {
        let path = ModelPath::from_bytes(b"/caf\xe9/\xc3\xa9\\x41.stl");
        assert_eq!(path.to_string(), r"/caf\xe9/é\x41.stl");
        assert_eq!(ModelPath::from_shown(&path.to_string()), path);
    }
}
