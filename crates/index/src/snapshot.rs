//! A file with the rows of one generation, mapped so that a search reads only the pages it needs.
//!
//! It holds sections of plain numbers, a manifest in JSON with each section's CRC-32, and a footer.
//! The records name it by the manifest's CRC-32, and keep its stamp. While the stamp is the same, the
//! sections are not verified, which for a large library would take longer than a search.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use akin3d_model::Stamp;
use akin3d_rank::Graph;
use akin3d_store::StoredColumn;
use akin3d_vector::{Buffer, Column, IdMap, Key, Quantized};
use bytemuck::{Pod, Zeroable, cast_slice};
use serde::{Deserialize, Serialize};

use crate::mapping::MappedFile;
use crate::rows::Rows;

const MAGIC: [u8; 8] = *b"akin3dIX";
/// Raise it whenever a section's layout changes.
const LAYOUT: u32 = 1;
/// A section has room for one more row for every this many.
const SPARE_SHARE: usize = 16;
const PREFIX: &str = "rows-";
/// Sections start on a page of any system.
const ALIGNMENT: usize = 1 << 16;
/// Long sections are written in whole huge pages. Linux then caches and maps them as such, which
/// saves a new process most of its page faults.
const HUGE_PAGE: usize = 2 << 20;

/// Its numbers are in the machine's own byte order, as the sections' are.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Footer {
    manifest_length: u32,
    layout: u32,
    magic: [u8; 8],
}

#[derive(Debug, Serialize, Deserialize)]
struct Manifest {
    generation: u64,
    columns: Vec<i64>,
    /// Keys, rows, nodes and codes, and then each column's vectors and its three quantised arrays.
    sections: Vec<Section>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Section {
    offset: u64,
    length: usize,
    /// With the zeros after it, into which a reader puts later rows.
    capacity: usize,
    checksum: u32,
}

/// What the records say of the current snapshot.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Receipt {
    generation: u64,
    manifest_checksum: u32,
    file_stamp: Vec<u8>,
}

/// An open snapshot that was found sound.
#[derive(Debug)]
pub(crate) struct Snapshot {
    file: File,
    stamp: Stamp,
    manifest: Manifest,
    /// Whether its stamp is not the recorded one, so that every opening has to verify it.
    pub is_touched: bool,
}

fn path_of(folder: &Path, generation: u64) -> PathBuf {
    folder.join(format!("{PREFIX}{generation}"))
}

fn require(holds: bool, otherwise: &str) -> io::Result<()> {
    holds.then_some(()).ok_or_else(|| io::Error::other(otherwise))
}

impl Snapshot {
    pub fn open(folder: &Path, receipt: &Receipt) -> io::Result<Self> {
        let mut file = File::open(path_of(folder, receipt.generation))?;
        let (stamp, mut footer) = (Stamp::of(&file.metadata()?), Footer::zeroed());
        let end = file.seek(SeekFrom::End(-(size_of::<Footer>() as i64)))?;
        file.read_exact(bytemuck::bytes_of_mut(&mut footer))?;
        require((footer.magic, footer.layout) == (MAGIC, LAYOUT), "it has another layout")?;
        let (length, mut manifest) = (u64::from(footer.manifest_length), Vec::new());
        file.seek(SeekFrom::Start(end.saturating_sub(length)))?;
        (&file).take(length).read_to_end(&mut manifest)?;
        require(crc32fast::hash(&manifest) == receipt.manifest_checksum, "it is another file")?;
        let is_touched = !stamp.matches(&receipt.file_stamp);
        let snapshot =
            Self { file, stamp, manifest: serde_json::from_slice(&manifest)?, is_touched };
        if is_touched {
            snapshot.verify()?;
        }
        Ok(snapshot)
    }

    /// Reads every section, and compares its checksum.
    pub fn verify(&self) -> io::Result<()> {
        let (mut file, mut buffer) = (&self.file, vec![0; 1 << 20]);
        for &Section { offset, length, checksum, .. } in &self.manifest.sections {
            let mut hasher = crc32fast::Hasher::new();
            file.seek(SeekFrom::Start(offset))?;
            for start in (0..length).step_by(1 << 20) {
                let chunk = &mut buffer[..(length - start).min(1 << 20)];
                file.read_exact(chunk)?;
                hasher.update(chunk);
            }
            require(hasher.finalize() == checksum, "a checksum differs")?;
        }
        Ok(())
    }

    /// Whether the file has changed since it was opened.
    pub fn has_changed(&self) -> bool {
        !self.file.metadata().is_ok_and(|now| Stamp::of(&now) == self.stamp)
    }

    pub fn generation(&self) -> u64 {
        self.manifest.generation
    }

    /// How many more rows every section has room for.
    pub fn spare_rows(&self) -> usize {
        self.manifest
            .sections
            .first()
            .map_or(0, |keys| keys.length / size_of::<Key>() / SPARE_SHARE)
    }

    pub fn holds(&self, stored: &[StoredColumn]) -> bool {
        stored.iter().all(|column| self.manifest.columns.contains(&column.id.0))
    }

    /// The rows with these columns; `None` if it lacks one.
    pub fn map(&self, stored: &[StoredColumn]) -> Option<Rows> {
        let ([keys, rows, nodes, codes], sections) = self.manifest.sections.split_first_chunk()?;
        let column = |stored: &StoredColumn| {
            let place = self.manifest.columns.iter().position(|&id| id == stored.id.0)?;
            let [bytes, grid, levels, errors] = sections.as_chunks().0.get(place)?;
            let quantized = Quantized {
                grid: self.map_section(grid)?,
                levels: self.map_section(levels)?,
                errors: self.map_section(errors)?,
            };
            let empty = Column::new(&stored.name, stored.space);
            Some(Column { bytes: self.map_section(bytes)?, quantized, ..empty })
        };
        Some(Rows {
            id_map: IdMap { keys: self.map_section(keys)?, rows: self.map_section(rows)? },
            columns: stored.iter().map(column).collect::<Option<_>>()?,
            nodes: self.map_section(nodes)?,
            codes: self.map_section(codes)?,
        })
    }

    fn map_section<T: Pod>(&self, section: &Section) -> Option<Buffer<T>> {
        if section.length == 0 {
            return Some(Buffer::default());
        }
        let memory = MappedFile::part(&self.file, section.offset, section.capacity);
        Some(Buffer::lent(memory.ok()?, section.length / size_of::<T>()))
    }

    /// Writes a file for `generation`, which counts for nothing until its receipt is recorded.
    pub fn write(
        folder: &Path,
        generation: u64,
        graph: &Graph,
        columns: &[Column],
        stored: &[StoredColumn],
    ) -> io::Result<Receipt> {
        fs::create_dir_all(folder)?;
        // A new file and not a truncated one, since another process may have the old one mapped.
        let mut file =
            tempfile::Builder::new().prefix(PREFIX).make_in(folder, |it| File::create_new(it))?;
        let mut writer = SectionWriter { file: file.as_file(), sections: Vec::new(), end: 0 };
        let Graph { id_map: ids, nodes, codes, .. } = graph;
        writer.append(&ids.keys)?;
        writer.append(&ids.rows)?;
        writer.append(nodes)?;
        writer.append(codes)?;
        for column in columns {
            let Quantized { grid, levels, errors } = Quantized::of(column);
            writer.append_loading(column.bytes.len(), |bytes| column.bytes.load(bytes))?;
            writer.append(&grid)?;
            writer.append(&levels)?;
            writer.append(&errors)?;
        }
        let SectionWriter { sections, end, .. } = writer;
        file.seek(SeekFrom::Start(end as u64))?;
        let columns = stored.iter().map(|column| column.id.0).collect();
        let manifest = serde_json::to_vec(&Manifest { generation, columns, sections })?;
        let footer =
            Footer { manifest_length: manifest.len() as u32, layout: LAYOUT, magic: MAGIC };
        file.write_all(&[&manifest, bytemuck::bytes_of(&footer)].concat())?;
        file.as_file().sync_all()?;
        let stamp = Stamp::of(&file.persist(path_of(folder, generation))?.metadata()?);
        let manifest_checksum = crc32fast::hash(&manifest);
        Ok(Receipt { generation, manifest_checksum, file_stamp: stamp.to_bytes().into() })
    }

    /// Removes the files of all snapshots but `kept`. One that cannot go now goes next time.
    pub fn remove_others(folder: &Path, kept: Option<&Receipt>) {
        let kept = kept.map(|receipt| path_of(folder, receipt.generation));
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let is_snapshot = entry.file_name().as_encoded_bytes().starts_with(PREFIX.as_bytes());
            if is_snapshot && Some(entry.path()) != kept {
                fs::remove_file(entry.path()).ok();
            }
        }
    }
}

struct SectionWriter<'a> {
    file: &'a File,
    sections: Vec<Section>,
    end: usize,
}

impl SectionWriter<'_> {
    fn append<T: Pod>(&mut self, values: &[T]) -> io::Result<()> {
        let all: &[u8] = cast_slice(values);
        self.append_loading(all.len(), |bytes| all[bytes].into())
    }

    fn append_loading<'b>(
        &mut self,
        length: usize,
        load: impl Fn(Range<usize>) -> Cow<'b, [u8]>,
    ) -> io::Result<()> {
        let offset = self.end.next_multiple_of(if length < HUGE_PAGE { 1 } else { HUGE_PAGE });
        let capacity = (length + length / SPARE_SHARE + 1).next_multiple_of(ALIGNMENT);
        let mut hasher = crc32fast::Hasher::new();
        self.file.seek(SeekFrom::Start(offset as u64))?;
        for start in (0..length).step_by(HUGE_PAGE) {
            let bytes = load(start..length.min(start + HUGE_PAGE));
            hasher.update(&bytes);
            self.file.write_all(&bytes)?;
        }
        let checksum = hasher.finalize();
        self.sections.push(Section { offset: offset as u64, length, capacity, checksum });
        self.end = offset + capacity;
        Ok(())
    }
}
