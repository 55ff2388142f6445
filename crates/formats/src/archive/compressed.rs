//! One stream in gzip, bzip2 or xz.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek, SeekFrom};

use bzip2::read::MultiBzDecoder;
use flate2::read::MultiGzDecoder;
use lzma_rust2::XzReader;

use super::expansion::{self, ExpansionBudget};
use super::zip::Zip;
use crate::Error;

const GZIP: &[u8] = &[0x1f, 0x8b];
const BZIP2: &[u8] = b"BZh";
const XZ: &[u8] = b"\xfd7zXZ";
const ZIP: &[u8] = b"PK\x03\x04";
/// Four times what `xz -9` needs.
const MAX_XZ_KIB: u32 = 256 << 10;

pub(super) fn is_compressed(head: &[u8]) -> bool {
    [GZIP, BZIP2, XZ].iter().any(|magic| head.starts_with(magic))
}

/// The content of `input`, whose first bytes tell the method.
pub(super) fn decoder<'a>(input: impl Read + 'a) -> io::Result<Box<dyn Read + 'a>> {
    let mut input = BufReader::new(input);
    Ok(match input.fill_buf()? {
        head if head.starts_with(BZIP2) => Box::new(MultiBzDecoder::new(input)),
        head if head.starts_with(XZ) => Box::new(XzReader::new_mem_limit(input, true, MAX_XZ_KIB)),
        _ => Box::new(MultiGzDecoder::new(input)),
    })
}

/// A compressed stream of `packed` bytes.
pub(super) struct Stream<R> {
    input: R,
    packed: u64,
    /// What it unpacks to, or less where several gzip streams are joined.
    pub size: u64,
}

impl<R: Read + Seek> Stream<R> {
    pub fn new(mut input: R, packed: u64) -> Result<Self, Error> {
        let (mut magic, mut trailer) = ([0; 2], [0; 4]);
        input.read_exact(&mut magic).map_err(Error::unpacking)?;
        input.seek(SeekFrom::Start(packed.saturating_sub(4)))?;
        input.read_exact(&mut trailer).map_err(Error::unpacking)?;
        let size = u64::from(u32::from_le_bytes(trailer));
        let mut stream = Self { input, packed, size };
        // Only gzip states a size. It wraps at 4 GiB, and in a cut-off file it is noise.
        if magic != GZIP || !(packed..=expansion::max_member_size(packed)).contains(&size) {
            stream.measure()?;
        }
        Ok(stream)
    }

    fn open(&mut self) -> io::Result<Box<dyn Read + '_>> {
        self.input.rewind()?;
        decoder(&mut self.input)
    }

    /// Finds the size without keeping anything, so that a bomb costs no memory.
    fn measure(&mut self) -> Result<(), Error> {
        let max = expansion::max_member_size(self.packed);
        let counted = io::copy(&mut self.open()?.take(max + 1), &mut io::sink());
        self.size = counted.map_err(Error::unpacking)?;
        Ok(expansion::check_member(self.size, self.packed)?)
    }

    pub fn read(mut self) -> Result<Vec<u8>, Error> {
        let size = self.size;
        let bytes = expansion::unpack(self.open()?, size)?;
        if bytes.len() as u64 <= size {
            return Ok(bytes);
        }
        drop(bytes);
        self.measure()?;
        let size = self.size;
        expansion::unpack_exactly(self.open()?, size)
    }
}

/// The one file in a gzip or zip wrapper, as in `.stpZ`. Other bytes stay as they are.
pub(crate) fn unwrap(bytes: &[u8]) -> Result<Cow<'_, [u8]>, Error> {
    let packed = bytes.len() as u64;
    if bytes.starts_with(GZIP) {
        return Stream::new(Cursor::new(bytes), packed)?.read().map(Cow::Owned);
    } else if !bytes.starts_with(ZIP) {
        return Ok(bytes.into());
    }
    let mut zip = Zip::new(Cursor::new(bytes))?;
    let [(_, index)] = zip.files()[..] else {
        return Err(Error::Misnamed { format: "a zip archive", extension: "zip" });
    };
    let size = zip.unpacked_size();
    expansion::unpack_exactly(zip.open(index, &ExpansionBudget::new(packed))?, size).map(Cow::Owned)
}

/// About how many bytes [`unwrap`] gives.
pub(crate) fn unwrapped_size(bytes: &[u8]) -> u64 {
    let size = match bytes {
        _ if bytes.starts_with(GZIP) => {
            Stream::new(Cursor::new(bytes), bytes.len() as u64).map(|it| it.size).ok()
        }
        _ if bytes.starts_with(ZIP) => {
            Zip::new(Cursor::new(bytes)).map(|it| it.unpacked_size()).ok()
        }
        _ => None,
    };
    size.unwrap_or(bytes.len() as u64)
}
