//! A library of any size from a smaller one's vectors. The new models have records but no files.

use std::path::Path;

use akin3d_library::Library;
use akin3d_store::{Content, FINGERPRINT, IfMissing, ModelPath, NewModel, Store};
use anyhow::Context;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use rayon::prelude::*;

use crate::postings::{fingerprints, made_up};

/// A row moves by this share of the difference between two others: well beyond a near copy, and
/// about as far as a model is from the nearest of its kind.
const STRIDE: f32 = 0.3;
const ROWS_PER_COMMIT: usize = 20_000;

pub fn perturb(location: &Path, shapes: u64) -> anyhow::Result<()> {
    let originals = Library::open(location, IfMissing::Fail)?.collection(&[])?;
    let store = Store::open(location, IfMissing::Fail)?;
    let (known, mut random) = (fingerprints(&store)?.concat(), Pcg64::seed_from_u64(1));
    let rows = originals.rows() as u64;
    let vectors = |&number: &u64| {
        let mut random = Pcg64::seed_from_u64(number);
        let picked = [number % rows, random.random_range(0..rows), random.random_range(0..rows)];
        Vec::from_iter(originals.columns.iter().map(|column| {
            let [own, to, from] = picked.map(|row| column.space.decode(column.vector(row as u32)));
            let moved =
                own.iter().zip(to).zip(from).map(|((own, to), from)| own + STRIDE * (to - from));
            column.space.encode(&Vec::from_iter(moved))
        }))
    };
    for batch in Vec::from_iter(rows..shapes).chunks(ROWS_PER_COMMIT) {
        let made: Vec<_> = batch.par_iter().map(vectors).collect();
        store.write(|tx| {
            let (columns, recipe) = (tx.columns()?, tx.recipe()?);
            for (number, vectors) in batch.iter().zip(made) {
                let original = tx.shape(originals.shape((number % rows) as u32))?;
                let measures = original.context("a shape has gone")?.measures;
                let content = Content(blake3::hash(&number.to_le_bytes()).into());
                let shape = tx.put_shape(content, Some((measures, recipe)))?;
                tx.put_extract(shape, "signature", akin3d_align::VERSION, &[])?;
                let fingerprint = made_up(&known, &mut random);
                tx.put_extract(shape, FINGERPRINT, akin3d_fingerprint::VERSION, &fingerprint)?;
                for (made, vector) in originals.columns.iter().zip(vectors) {
                    let column = columns.iter().find(|column| column.name == made.name);
                    tx.put_vector(shape, column.context("a column has gone")?.id, &vector)?;
                }
                let path = &ModelPath::from(&*format!("/perturbed/{}/{number}.ply", number % rows));
                let file = Some(tx.put_file(path, &[], 1, &[])?.0);
                tx.put_model(NewModel { path, file, shape, format: "ply", bytes: 0 })?;
            }
            anyhow::Ok(())
        })?;
    }
    // The next scan then links every shape, as a first one does.
    Ok(store.write(|tx| tx.request_rebuild())?)
}
