//! Tar, plain or inside gzip.

use std::cell::Cell;
use std::io::{self, Read};

use flate2::read::MultiGzDecoder;

use super::expansion;
use super::members::{self, Content, Member, Pass};
use super::source::Source;
use crate::{Archive, Error};

/// Room for the headers and long name before a member, which the tar library holds in memory.
const HEADERS: u64 = 1 << 20;

pub(super) fn for_each(source: &Source, pass: Pass) -> Result<(), Error> {
    let Pass { names, budget, wanted, each } = pass;
    let left = Cell::new(HEADERS);
    let mut visit = |stored: &[u8], kind: tar::EntryType, size: u64, reader: &mut dyn Read| {
        budget.spend(size.saturating_add(512))?;
        left.set(size + HEADERS);
        let name = names.add(&String::from_utf8_lossy(stored));
        if kind.is_dir() || !wanted(&name) {
            return Ok(true);
        }
        let read: Content = Box::new(|| expansion::unpack_exactly(reader, size));
        let content = if kind.is_symlink() || kind.is_hard_link() {
            Err(members::link())
        } else {
            expansion::check_member(size, source.size).map_err(Error::from).and(Ok(read))
        };
        Ok(each(Member { name, size, content }).is_continue())
    };
    if source.kind == Archive::Tar {
        return run(tar::Archive::new(source.open()?).entries_with_seek()?, &mut visit).map(drop);
    }
    let input = Metered { input: MultiGzDecoder::new(source.open()?), left: &left };
    let mut archive = tar::Archive::new(input);
    if run(archive.entries()?, &mut visit)? {
        // Gzip's one checksum comes after the last member.
        io::copy(&mut archive.into_inner(), &mut io::sink()).map_err(Error::unpacking)?;
    }
    Ok(())
}

/// Visits the entries, and returns whether it reached the end.
fn run(
    entries: tar::Entries<impl Read>,
    visit: &mut impl FnMut(&[u8], tar::EntryType, u64, &mut dyn Read) -> Result<bool, Error>,
) -> Result<bool, Error> {
    for entry in entries {
        let mut entry = entry.map_err(Error::unpacking)?;
        let name = entry.path_bytes().into_owned();
        if !visit(&name, entry.header().entry_type(), entry.size(), &mut entry)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// A stream that ends when it has given the bytes that are `left`.
struct Metered<'a, R> {
    input: R,
    left: &'a Cell<u64>,
}

impl<R: Read> Read for Metered<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.input.by_ref().take(self.left.get()).read(buffer)?;
        self.left.set(self.left.get() - count as u64);
        Ok(count)
    }
}
