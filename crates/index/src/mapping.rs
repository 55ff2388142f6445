//! Parts of files, mapped into memory.

use std::fs::File;
use std::io;
use std::ops::{Deref, DerefMut, Range};

use akin3d_vector::Mapping;
use memmap2::{MmapMut, MmapOptions};

/// A private mapping: what is written to it never reaches the file.
pub(crate) struct MappedFile {
    memory: MmapMut,
    /// The file, for as long as bytes are to be read from it and not from the mapping.
    bypass: Option<File>,
}

impl MappedFile {
    #[allow(unsafe_code)]
    pub fn part(file: &File, offset: u64, length: usize) -> io::Result<Self> {
        let mut options = MmapOptions::new();
        options.offset(offset).len(length).no_reserve_swap();
        // SAFETY: akin3d only ever replaces or removes a mapped file. A change to a snapshot by
        // another program is looked for before and after each search.
        let memory = unsafe { options.map_copy(file) }?;
        // What is not cached is then read in huge pages, which later processes map with one fault
        // each. A system without them refuses the hint.
        #[cfg(target_os = "linux")]
        memory.advise(memmap2::Advice::HugePage).ok();
        Ok(Self { memory, bypass: None })
    }

    /// A whole file, whose pages [`Mapping::read`] keeps out of this process's memory.
    pub fn bypassed(file: File) -> io::Result<Self> {
        let mapped = Self::part(&file, 0, file.metadata()?.len() as usize)?;
        Ok(Self { bypass: Some(file), ..mapped })
    }
}

impl Mapping for MappedFile {
    fn is_bypassed(&self) -> bool {
        self.bypass.is_some()
    }

    fn read(&self, bytes: Range<usize>) -> Option<Vec<u8>> {
        #[cfg(unix)]
        use std::os::unix::fs::FileExt;
        #[cfg(windows)]
        use std::os::windows::fs::FileExt;

        let (file, mut copy) = (self.bypass.as_ref()?, vec![0; bytes.len()]);
        #[cfg(unix)]
        let read = file.read_at(&mut copy, bytes.start as u64);
        #[cfg(windows)]
        let read = file.seek_read(&mut copy, bytes.start as u64);
        (read.ok()? == copy.len()).then_some(copy)
    }
}

impl Deref for MappedFile {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.memory
    }
}

impl DerefMut for MappedFile {
    fn deref_mut(&mut self) -> &mut [u8] {
        self.bypass = None;
        &mut self.memory
    }
}
