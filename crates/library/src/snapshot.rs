//! A file with the rows of one generation, mapped so that a search reads only the pages it needs.
//!
//! The file never changes. Later changes are read from the records into a private copy of the few
//! pages that they touch, until they are so many that a new snapshot pays. What the file holds is
//! kept in the records, with its size and time, so one that is missing, foreign or rewritten is
//! never used.

use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::Path;
use std::time::SystemTime;

use akin3d_rank::{Graph, Node};
use akin3d_store::{StoredColumn, Transaction};
use akin3d_vector::{Buffer, Code, Column, IdMap, Key, Quantized, Row};
use bytemuck::{Pod, cast_slice};
use serde::{Deserialize, Serialize};

use crate::Result;

const SETTING: &str = "snapshot";
const PREFIX: &str = "rows-";
/// Sections start on a page of any system.
const ALIGNMENT: u64 = 1 << 16;

/// All that a collection has for each row. `nodes` and `codes` may stop short of the last rows.
pub(crate) struct Rows {
    pub id_map: IdMap,
    pub columns: Vec<Column>,
    pub nodes: Buffer<Node>,
    pub codes: Buffer<Code>,
}

impl Rows {
    pub fn empty(stored: &[StoredColumn]) -> Self {
        let columns = stored.iter().map(|column| Column::new(&column.name, column.space)).collect();
        Self {
            id_map: IdMap::default(),
            columns,
            nodes: Buffer::default(),
            codes: Buffer::default(),
        }
    }

    /// Removes a row, and moves the last row there.
    pub fn swap_remove(&mut self, row: Row) {
        self.id_map.swap_remove(row);
        self.columns.iter_mut().for_each(|column| column.swap_remove(row));
        if (row as usize) < self.nodes.len() {
            self.nodes.swap_remove(row as usize, 1);
            self.codes.swap_remove(row as usize, 1);
        }
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Section {
    offset: u64,
    /// In bytes.
    length: usize,
    /// With the zeros after it, into which later rows go.
    room: usize,
}

/// What the records say of the current snapshot.
#[derive(Serialize, Deserialize)]
pub(crate) struct Snapshot {
    pub generation: u64,
    /// The sections hold numbers as this kind of machine does.
    little_endian: bool,
    stamp: (u64, SystemTime),
    /// Keys, rows, nodes and codes, and then each column's vectors and the three parts of its sketch.
    sections: Vec<Section>,
    columns: Vec<i64>,
}

fn stamp(file: &File) -> io::Result<(u64, SystemTime)> {
    let metadata = file.metadata()?;
    Ok((metadata.len(), metadata.modified()?))
}

impl Snapshot {
    pub fn recorded(records: &Transaction) -> Result<Option<Self>> {
        Ok(records.setting(SETTING)?.and_then(|text| serde_json::from_slice(&text).ok()))
    }

    /// Makes this the current snapshot, or has none be.
    pub fn record(snapshot: Option<&Self>, records: &Transaction) -> Result<()> {
        Ok(records.put_setting(
            SETTING,
            &serde_json::to_vec(&snapshot).expect("a snapshot is plain data"),
        )?)
    }

    fn name(generation: u64) -> String {
        format!("{PREFIX}{generation}")
    }

    fn open(&self, folder: &Path) -> Option<File> {
        let file = File::open(folder.join(Self::name(self.generation))).ok()?;
        (stamp(&file).ok()? == self.stamp && self.little_endian == cfg!(target_endian = "little"))
            .then_some(file)
    }

    /// Whether the file is as it was written, and holds these columns.
    pub fn serves(&self, folder: &Path, stored: &[StoredColumn]) -> bool {
        self.open(folder).is_some()
            && stored.iter().all(|column| self.columns.contains(&column.id.0))
    }

    /// The rows with these columns, unless the file is unsound or lacks one.
    pub fn map(&self, folder: &Path, stored: &[StoredColumn]) -> Option<Rows> {
        let file = self.open(folder)?;
        let ([keys, rows, nodes, codes], sections) = self.sections.split_first_chunk()?;
        let column = |stored: &StoredColumn| {
            let place = self.columns.iter().position(|&id| id == stored.id.0)?;
            let [bytes, grid, levels, errors] = sections.as_chunks().0.get(place)?;
            let quantized = Quantized {
                grid: grid.map(&file)?,
                levels: levels.map(&file)?,
                errors: errors.map(&file)?,
            };
            let empty = Column::new(&stored.name, stored.space);
            Some(Column { bytes: bytes.map(&file)?, quantized, ..empty })
        };
        Some(Rows {
            id_map: IdMap { keys: keys.map::<Key>(&file)?, rows: rows.map(&file)? },
            columns: stored.iter().map(column).collect::<Option<_>>()?,
            nodes: nodes.map(&file)?,
            codes: codes.map(&file)?,
        })
    }

    /// Writes a file for `generation`, which counts for nothing until it is recorded.
    pub fn write(
        folder: &Path,
        generation: u64,
        graph: &Graph,
        columns: &[Column],
        stored: &[StoredColumn],
    ) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        // A new file and not a truncated one, since another process may have the old one mapped.
        let mut file = tempfile::Builder::new()
            .prefix(PREFIX)
            .make_in(folder, |path| File::create_new(path))?;
        let (mut sections, mut offset) = (Vec::new(), 0);
        let mut append = |parts: [&[u8]; 4]| {
            parts.into_iter().try_for_each(|bytes| {
                file.seek(SeekFrom::Start(offset))?;
                let room =
                    (bytes.len() + bytes.len() / 16 + 1).next_multiple_of(ALIGNMENT as usize);
                sections.push(Section { offset, length: bytes.len(), room });
                offset += room as u64;
                file.write_all(bytes)
            })
        };
        let Graph { id_map, nodes, codes, .. } = graph;
        append([
            cast_slice(&id_map.keys),
            cast_slice(&id_map.rows),
            cast_slice(nodes),
            cast_slice(codes),
        ])?;
        for column in columns {
            let Quantized { grid, levels, errors } = Quantized::of(column);
            append([&column.bytes, cast_slice(&grid), cast_slice(&levels), cast_slice(&errors)])?;
        }
        file.as_file().set_len(offset)?;
        file.as_file().sync_all()?;
        let stamp = stamp(&file.persist(folder.join(Self::name(generation)))?)?;
        let columns = stored.iter().map(|column| column.id.0).collect();
        Ok(Self {
            generation,
            little_endian: cfg!(target_endian = "little"),
            stamp,
            sections,
            columns,
        })
    }

    /// Removes the files of all snapshots but `kept`. One that is in use goes next time.
    pub fn remove_others(folder: &Path, kept: Option<&Self>) {
        let kept = kept.map(|snapshot| Self::name(snapshot.generation));
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            if entry
                .file_name()
                .to_str()
                .is_some_and(|name| name.starts_with(PREFIX) && Some(name) != kept.as_deref())
            {
                fs::remove_file(entry.path()).ok();
            }
        }
    }
}

impl Section {
    #[allow(unsafe_code)]
    fn map<T: Pod>(&self, file: &File) -> Option<Buffer<T>> {
        if self.length == 0 {
            return Some(Buffer::default());
        }
        let mut options = memmap2::MmapOptions::new();
        // SAFETY: the file is our own, and is only ever replaced or removed, never written again.
        let memory =
            unsafe { options.offset(self.offset).len(self.room).no_reserve_swap().map_copy(file) };
        Some(Buffer::lent(memory.ok()?, self.length / size_of::<T>()))
    }
}
