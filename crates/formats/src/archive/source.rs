//! The bytes of an archive, which can be opened any number of times.

use std::fs::File;
use std::io::{BufReader, Cursor, Read, Seek};
use std::path::{Path, PathBuf};

use bytes::Bytes;

use crate::disk::size_of_file;
use crate::placeholder::refuse_placeholders;
use crate::{Archive, Error, Kind, kind_of};

pub(super) trait Input: Read + Seek + Send {}
impl<T: Read + Seek + Send> Input for T {}

#[derive(Clone)]
pub(super) struct Source {
    pub path: PathBuf,
    pub kind: Archive,
    pub size: u64,
    /// An archive within another has no file of its own.
    memory: Option<Bytes>,
}

impl Source {
    pub fn file(path: &Path) -> Result<Self, Error> {
        Self::new(path, size_of_file(path)?, None)
    }

    pub fn memory(path: &Path, bytes: Vec<u8>) -> Result<Self, Error> {
        Self::new(path, bytes.len() as u64, Some(bytes.into()))
    }

    fn new(path: &Path, size: u64, memory: Option<Bytes>) -> Result<Self, Error> {
        let Some(Kind::Archive(kind)) = kind_of(path) else { return Err(Error::NotAModel) };
        let source = Self { path: path.into(), kind, size, memory };
        let mut head = Vec::new();
        source.open()?.take(1024).read_to_end(&mut head)?;
        // Browsers unpack gzip and keep the name, and people rename archives to get them uploaded.
        let kind = match (kind, &head[..]) {
            (_, [b'P', b'K', 3 | 5, ..]) if kind != Archive::Gzip => Archive::Zip,
            (_, [b'7', b'z', 0xbc, 0xaf, ..]) => Archive::SevenZip,
            (_, [b'R', b'a', b'r', b'!', 0x1a, ..]) => {
                return Err(Error::Unsupported("rar".into()));
            }
            (Archive::Tar, [0x1f, 0x8b, ..]) => Archive::TarGzip,
            _ if head.get(257..262) == Some(b"ustar") => Archive::Tar,
            _ => refuse_placeholders(&head).map(|()| kind)?,
        };
        Ok(Self { kind, ..source })
    }

    pub fn open(&self) -> Result<Box<dyn Input>, Error> {
        Ok(match &self.memory {
            Some(bytes) => Box::new(Cursor::new(bytes.clone())),
            None => Box::new(BufReader::with_capacity(1 << 16, File::open(&self.path)?)),
        })
    }

    /// Whether reaching one member means going through those before it.
    pub fn is_streamed(&self) -> bool {
        self.kind != Archive::Zip
    }
}
