//! A growable array of plain values, on the heap or in a memory map.

use std::borrow::Cow;
use std::fmt;
use std::ops::{Deref, DerefMut, Range};

use bytemuck::Pod;

/// Like a `Vec`, but it can start in a private mapping of a file, of which only the pages that are
/// read are ever loaded. It moves to the heap when it outgrows the mapping.
pub struct Buffer<T>(Storage<T>);

enum Storage<T> {
    Owned(Vec<T>),
    Mapped { memory: Box<dyn Mapping>, length: usize },
}

/// Memory that is mapped from a file.
pub trait Mapping: DerefMut<Target = [u8]> + Send + Sync {
    /// Whether its pages are to be left untouched, and bytes read from the file instead.
    fn is_bypassed(&self) -> bool;
    /// A copy of some bytes from the file, if it is bypassed and they can be read.
    fn read(&self, bytes: Range<usize>) -> Option<Vec<u8>>;
}

impl Buffer<u8> {
    /// Brings some runs of bytes into the processor's cache, so that their misses overlap.
    #[inline]
    pub(crate) fn prefetch(&self, ranges: impl Iterator<Item = Range<usize>>) {
        const CACHE_LINE: usize = 64;
        if !matches!(&self.0, Storage::Mapped { memory, .. } if memory.is_bypassed()) {
            let all: &[u8] = self;
            let lines = ranges.flat_map(|bytes| all[bytes].iter().step_by(CACHE_LINE));
            std::hint::black_box(lines.fold(0, |sum, byte| sum ^ byte));
        }
    }

    /// Some of the bytes. Unlike indexing, this need not make a mapping's pages resident.
    #[inline]
    pub fn load(&self, bytes: Range<usize>) -> Cow<'_, [u8]> {
        match &self.0 {
            Storage::Owned(owned) => owned[bytes].into(),
            Storage::Mapped { memory, .. } => {
                memory.read(bytes.clone()).map_or_else(|| self[bytes].into(), Cow::Owned)
            }
        }
    }
}

impl<T: Pod> Buffer<T> {
    /// The first `length` values of `memory`, which must be aligned for them. The rest is room to grow.
    pub fn lent(memory: impl Mapping + 'static, length: usize) -> Self {
        assert!(length * size_of::<T>() <= memory.len());
        Self(Storage::Mapped { memory: Box::new(memory), length })
    }

    /// Appends `values`.
    pub fn extend_from_slice(&mut self, values: &[T]) {
        let start = self.len();
        match &mut self.0 {
            Storage::Owned(owned) => owned.extend_from_slice(values),
            Storage::Mapped { memory, length }
                if (start + values.len()) * size_of::<T>() <= memory.len() =>
            {
                *length += values.len();
                self[start..].copy_from_slice(values);
            }
            Storage::Mapped { .. } => *self = [self, values].concat().into(),
        }
    }

    /// Appends `count` zeros.
    pub fn extend_with_zeros(&mut self, count: usize) {
        match &mut self.0 {
            Storage::Owned(owned) if owned.is_empty() => *owned = bytemuck::zeroed_vec(count),
            _ => self.extend_from_slice(&bytemuck::zeroed_vec(count)),
        }
    }

    /// Removes the `width` values at `place × width`, and moves the last `width` values there.
    pub fn swap_remove(&mut self, place: usize, width: usize) {
        let last = self.len() - width;
        self.copy_within(last.., place * width);
        match &mut self.0 {
            Storage::Owned(owned) => owned.truncate(last),
            Storage::Mapped { length, .. } => *length = last,
        }
    }
}

impl<T> From<Vec<T>> for Buffer<T> {
    fn from(values: Vec<T>) -> Self {
        Self(Storage::Owned(values))
    }
}

impl<T> Default for Buffer<T> {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl<T: Pod> Clone for Buffer<T> {
    fn clone(&self) -> Self {
        self.to_vec().into()
    }
}

impl<T: Pod> fmt::Debug for Buffer<T> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "[{} values]", self.len())
    }
}

impl<T: Pod> Deref for Buffer<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        match &self.0 {
            Storage::Owned(owned) => owned,
            Storage::Mapped { memory, length } => {
                bytemuck::cast_slice(&memory[..length * size_of::<T>()])
            }
        }
    }
}

impl<T: Pod> DerefMut for Buffer<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        match &mut self.0 {
            Storage::Owned(owned) => owned,
            Storage::Mapped { memory, length } => {
                bytemuck::cast_slice_mut(&mut memory[..*length * size_of::<T>()])
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    impl Mapping for Vec<u8> {
        fn is_bypassed(&self) -> bool {
            false
        }

        fn read(&self, _: Range<usize>) -> Option<Vec<u8>> {
            None
        }
    }

    #[test]
    fn a_mapped_buffer_keeps_its_values_as_it_shrinks_and_outgrows_its_memory() {
        let mut buffer = Buffer::<u8>::lent(vec![1, 2, 3, 4, 5, 6, 0, 0], 6);
        buffer.swap_remove(0, 2);
        buffer.extend_from_slice(&[7, 8, 9]);
        assert_eq!(*buffer, [5, 6, 3, 4, 7, 8, 9]);
        buffer.extend_from_slice(&[10, 11]);
        assert_eq!(*buffer, [5, 6, 3, 4, 7, 8, 9, 10, 11]);
    }
}
