//! Reading all of a library's vectors within a budget of memory, for linking.
//!
//! The columns that do not fit go to temporary files. The system caches those if it has the room.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use akin3d_model::{Error, Observer, Progress, Result};
use akin3d_store::{Scope, StoredColumn, Transaction};
use akin3d_vector::Buffer;

use crate::mapping::MappedFile;
use crate::rows::Rows;

/// The most bytes of vectors that linking holds. The default descriptors of 100,000 shapes fit.
pub(crate) const MEMORY_FOR_VECTORS: usize = 384 << 20;
const BYTES_PER_BATCH: usize = 8 << 20;

/// The rows of all shapes, and how many get none. Beyond `memory` bytes, vectors go to `folder`.
pub(crate) fn read_all(
    tx: &Transaction,
    stored: &[StoredColumn],
    (memory, folder): (usize, &Path),
    observer: Observer,
) -> Result<(Rows, usize)> {
    let (shapes, mut rows) = (tx.shape_ids(Scope::All)?, Rows::empty(stored));
    let bytes = |place: usize| stored[place].space.bytes();
    let mut places = Vec::from_iter(0..stored.len());
    // Each read from a file has a fixed cost, so the shortest vectors gain most from memory.
    places.sort_by_key(|&place| bytes(place));
    let (mut files, mut row_bytes) = (Vec::from_iter(stored.iter().map(|_| None)), 0);
    for place in places {
        row_bytes += bytes(place);
        if row_bytes * shapes.len() > memory {
            files[place] = Some(temporary_file(folder).map_err(Error::io(folder))?);
        }
    }
    if files.iter().all(Option::is_none) {
        let left_out = rows.read(tx, stored, Scope::All)?;
        return Ok((rows, left_out));
    }

    let (mut progress, mut left_out) = (Progress::counting("Reading vectors", observer), 0);
    for batch in shapes.chunks(BYTES_PER_BATCH.div_ceil(row_bytes)) {
        progress(rows.id_map.keys.len() + left_out, shapes.len())?;
        let mut part = Rows::empty(stored);
        left_out += part.read(tx, stored, Scope::These(batch))?;
        rows.id_map.extend(&part.id_map.keys);
        for ((column, file), new) in rows.columns.iter_mut().zip(&mut files).zip(part.columns) {
            match file {
                Some(file) => file.write_all(&new.bytes).map_err(Error::io(folder))?,
                None => column.bytes.extend_from_slice(&new.bytes),
            }
        }
    }
    for (column, file) in rows.columns.iter_mut().zip(files) {
        if let Some(file) = file {
            let mapped = MappedFile::bypassed(file).map_err(Error::io(folder))?;
            column.bytes = Buffer::lent(mapped, rows.id_map.keys.len() * column.space.bytes());
        }
    }
    Ok((rows, left_out))
}

/// It is gone once it is closed, even if the process dies.
fn temporary_file(folder: &Path) -> io::Result<File> {
    fs::create_dir_all(folder)?;
    tempfile::tempfile_in(folder)
}

#[cfg(test)]
mod tests {
    use akin3d_model::unobserved;
    use akin3d_rank::Graph;
    use akin3d_store::{Content, NewModel, Origin, Store};
    use akin3d_vector::{Quantized, Space};

    use super::*;

    #[test]
    fn columns_in_files_give_the_graph_and_the_quantisation_of_those_in_memory() {
        let (store, folder) = (Store::in_memory().unwrap(), tempfile::tempdir().unwrap());
        let read = store.write(|tx| {
            for size in [40, 3] {
                tx.put_column(&format!("waves of {size}"), Origin::Imported, Space::l1(size))?;
            }
            let stored = tx.columns()?;
            for number in 0..200 {
                let shape = tx.put_shape(Content([number; 32]), None)?;
                let path = &number.to_string().as_str().into();
                tx.put_model(NewModel { path, file: None, shape, format: "", bytes: 0 })?;
                // The last shape lacks its vectors.
                for StoredColumn { id, space, .. } in stored.iter().filter(|_| number < 199) {
                    let wave = (1..=space.size).map(|it| (it as f32 * f32::from(number)).sin());
                    tx.put_vector(shape, *id, &space.encode(&Vec::from_iter(wave)))?;
                }
            }
            let read = |memory| read_all(tx, &stored, (memory, folder.path()), &mut unobserved);
            Ok::<_, Error>([read(usize::MAX)?, read(200 * 3 * 4)?])
        });
        let [(whole, 1), (spilled, 1)] = read.unwrap() else { panic!("one shape is left out") };

        let is_in_file =
            |it: &akin3d_vector::Column| matches!(it.load(0), std::borrow::Cow::Owned(_));
        assert_eq!(Vec::from_iter(spilled.columns.iter().map(is_in_file)), [true, false]);
        assert_eq!(*whole.id_map.keys, *spilled.id_map.keys);
        let [a, b] = [&whole, &spilled].map(|rows| Graph::of(&rows.columns, &[0, 1]));
        assert_eq!((&*a.nodes, &*a.codes), (&*b.nodes, &*b.codes));
        let [a, b] = [&whole, &spilled].map(|rows| Quantized::of(&rows.columns[0]));
        assert_eq!((&*a.levels, &*a.errors), (&*b.levels, &*b.errors));
    }
}
