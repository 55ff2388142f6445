//! A file of named arrays that is mapped and used as it is.
//!
//! It holds the arrays, each aligned to a cache line; their places, as JSON; the length of that
//! JSON; and a CRC-32 of all before. Numbers are in the byte order of the machine.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Write};
use std::ops::Range;

use bytemuck::Pod;
use memmap2::Mmap;

use crate::kernels::{Linear, PackedWeights};

const ALIGNMENT: usize = 64;

type Places = BTreeMap<String, Range<usize>>;

pub struct Tensors {
    bytes: Mmap,
    places: Places,
}

impl Tensors {
    /// `None` if the file is damaged.
    pub fn map(file: &File) -> Option<Self> {
        // SAFETY: these files are replaced whole by a rename, and never written in place.
        #[allow(unsafe_code)]
        let bytes = unsafe { Mmap::map(file) }.ok()?;
        let (checked, checksum) = bytes.split_last_chunk()?;
        if crc32fast::hash(checked) != u32::from_ne_bytes(*checksum) {
            return None;
        }
        let (rest, length) = checked.split_last_chunk()?;
        let start = rest.len().checked_sub(u32::from_ne_bytes(*length) as usize)?;
        Some(Self { places: serde_json::from_slice(&rest[start..]).ok()?, bytes })
    }

    pub fn get<T: Pod>(&self, name: &str) -> &[T] {
        bytemuck::cast_slice(&self.bytes[self.places[name].clone()])
    }

    pub fn linear(&self, name: &str) -> Linear<'_> {
        Linear {
            words: self.get(&format!("{name}.words")),
            scales: self.get(&format!("{name}.scales")),
            starts: self.get(&format!("{name}.starts")),
            bias: self.get(&format!("{name}.bias")),
        }
    }
}

pub struct TensorWriter<'a> {
    file: &'a File,
    length: usize,
    checksum: crc32fast::Hasher,
    places: Places,
}

impl<'a> TensorWriter<'a> {
    pub fn new(file: &'a File) -> Self {
        Self { file, length: 0, checksum: crc32fast::Hasher::new(), places: Places::new() }
    }

    pub fn add<T: Pod>(&mut self, name: &str, array: &[T]) -> io::Result<()> {
        self.write(&[0; ALIGNMENT][..self.length.next_multiple_of(ALIGNMENT) - self.length])?;
        self.places.insert(name.to_owned(), self.length..self.length + size_of_val(array));
        self.write(bytemuck::cast_slice(array))
    }

    /// All of a linear layer but its bias.
    pub fn add_linear(&mut self, name: &str, weights: &PackedWeights) -> io::Result<()> {
        self.add(&format!("{name}.words"), &weights.words)?;
        self.add(&format!("{name}.scales"), &weights.scales)?;
        self.add(&format!("{name}.starts"), &weights.starts)
    }

    pub fn finish(mut self) -> io::Result<()> {
        let places = serde_json::to_vec(&self.places)?;
        self.write(&places)?;
        self.write(&(places.len() as u32).to_ne_bytes())?;
        self.file.write_all(&self.checksum.finalize().to_ne_bytes())
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.length += bytes.len();
        self.checksum.update(bytes);
        self.file.write_all(bytes)
    }
}

#[cfg(test)]
mod tests {
    use std::io::Seek;

    use super::*;

    #[test]
    fn arrays_are_read_back_unless_the_file_is_damaged() {
        let mut file = tempfile::tempfile().unwrap();
        let mut writer = TensorWriter::new(&file);
        writer.add("odd", &[1_u8; 3]).unwrap();
        writer.add("floats", &[0.5_f32, 2.0]).unwrap();
        writer.finish().unwrap();
        assert_eq!(Tensors::map(&file).unwrap().get::<f32>("floats"), [0.5, 2.0]);
        file.rewind().unwrap();
        file.write_all(&[2]).unwrap();
        assert!(Tensors::map(&file).is_none());
    }
}
