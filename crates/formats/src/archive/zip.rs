//! Zip, as an archive and as the container of 3MF and AMF.

use std::collections::{HashMap, HashSet};
use std::io::{Read, Seek, SeekFrom};

use zip::CompressionMethod::{Bzip2, Deflate64, Deflated, Lzma, Ppmd, Stored};
use zip::ZipArchive;
use zip::result::ZipError;

use super::expansion::{self, ExpansionBudget};
use super::members::{self, Content, Member, Names, Pass};
use crate::Error;

pub(crate) struct Zip<R> {
    archive: ZipArchive<R>,
    size: u64,
    /// The files, without the folders, and the index of each in `archive`.
    files: HashMap<String, usize>,
}

/// In Shift-JIS, Big5 and GBK, the second byte of a character may be that of a backslash.
fn without_false_separators(name: &str) -> String {
    let before = [' '].into_iter().chain(name.chars());
    let kept = |(before, it): (char, char)| if it == '\\' && !before.is_ascii() { '_' } else { it };
    before.zip(name.chars()).map(kept).collect()
}

impl<R: Read + Seek> Zip<R> {
    pub fn new(mut input: R) -> Result<Self, Error> {
        let size = input.seek(SeekFrom::End(0))?;
        let archive = ZipArchive::new(input).map_err(|cause| match cause {
            ZipError::InvalidArchive(_) => Error::damaged("it is cut off, or is no zip archive"),
            other => reason(other),
        })?;
        let mut names = Names::default();
        let mut files = HashMap::new();
        for index in 0..archive.len() {
            let entry = archive.by_index_data(index).map_err(reason)?;
            if !entry.is_dir() {
                let name = entry.name().map_err(reason)?;
                let is_unicode = str::from_utf8(entry.name_raw()).is_ok();
                let name = if is_unicode { name } else { without_false_separators(&name).into() };
                files.insert(names.add(&name), index);
            }
        }
        Ok(Self { archive, size, files })
    }

    /// The names and indices of the files, in the archive's order.
    pub fn files(&self) -> Vec<(String, usize)> {
        let mut files: Vec<_> = self.files.clone().into_iter().collect();
        files.sort_unstable_by_key(|&(_, index)| index);
        files
    }

    /// Whether some member is shadowed by a later one with the same name.
    pub(super) fn hides_members(&self) -> bool {
        self.archive.has_duplicate_names()
    }

    /// The size of all the members that would be unpacked.
    pub fn unpacked_size(&self) -> u64 {
        self.files.values().filter_map(|&index| self.check(index).ok()).sum()
    }

    /// The size of a member, or why it will not be unpacked.
    fn check(&self, index: usize) -> Result<u64, Error> {
        let entry = self.archive.by_index_data(index).map_err(reason)?;
        if entry.encrypted() {
            return Err(Error::Encrypted);
        } else if entry.is_symlink() {
            return Err(members::link());
        } else if !matches!(
            entry.compression(),
            Stored | Deflated | Deflate64 | Bzip2 | Lzma | Ppmd
        ) {
            return Err(Error::Compression(entry.compression().to_string()));
        }
        expansion::check_member(entry.size(), entry.compressed_size().min(self.size))?;
        Ok(entry.size())
    }

    /// A member as a stream.
    pub fn open(&mut self, index: usize, budget: &ExpansionBudget) -> Result<impl Read, Error> {
        let size = self.check(index)?;
        budget.spend(size)?;
        Ok(self.archive.by_index(index).map_err(reason)?.take(size + 1))
    }

    pub(super) fn read(&mut self, name: &str) -> Result<Vec<u8>, Error> {
        let &index = self.files.get(name).ok_or_else(members::no_such_member)?;
        let size = self.check(index)?;
        expansion::unpack_exactly(self.open(index, &ExpansionBudget::new(self.size))?, size)
    }

    pub(super) fn for_each(mut self, pass: Pass) -> HashSet<String> {
        let Pass { budget, wanted, each, .. } = pass;
        for (name, index) in self.files().into_iter().filter(|(name, _)| wanted(name)) {
            let checked = self.check(index);
            let size = checked.as_ref().map_or(0, |&size| size);
            let read = || expansion::unpack_exactly(self.open(index, budget)?, size);
            let read: Content = Box::new(read);
            if each(Member { name, size, content: checked.and(Ok(read)) }).is_break() {
                break;
            }
        }
        self.files.into_keys().collect()
    }
}

fn reason(cause: ZipError) -> Error {
    match cause {
        ZipError::Io(cause) => Error::unpacking(cause),
        other => Error::damaged(other),
    }
}
