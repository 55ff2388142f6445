//! The inverted index of fingerprints at any size. The new shapes have a fingerprint and nothing else.

use std::path::Path;
use std::time::Instant;

use akin3d_fingerprint::{Fingerprint, VERSION};
use akin3d_index::{sharers, update_postings};
use akin3d_library::unobserved;
use akin3d_store::{Content, FINGERPRINT, Fingerprints, IfMissing, NewModel, Scope, Store};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

const SHAPES_PER_COMMIT: usize = 20_000;
const QUERIES: usize = 100;
/// This share of a new shape's hashes is taken from real shapes, so that common hashes grow commoner.
const BORROWED: f64 = 0.1;

/// The hashes of each shape of a library.
pub fn fingerprints(store: &Store) -> anyhow::Result<Vec<Vec<u32>>> {
    let mut all = Vec::new();
    let keep = |_, bytes: &[u8]| all.push(Fingerprint::from_bytes(bytes).0);
    store.read(|tx| tx.each_fingerprint(VERSION, Fingerprints::Of(Scope::All), keep))?;
    Ok(all)
}

/// A stored fingerprint of random hashes, with some of the `known` ones.
pub fn made_up(known: &[u32], random: &mut Pcg64) -> Vec<u8> {
    let hashes = (0..Fingerprint::STORED).map(|_| {
        let borrowed = known.choose(random).filter(|_| random.random_bool(BORROWED));
        borrowed.copied().unwrap_or_else(|| random.random())
    });
    Fingerprint(hashes.collect()).to_bytes()
}

/// Grows a library to `shapes`. Prints the seconds that writing the postings takes, and then those
/// of each lookup, by a real shape's hashes and enough others to make a full query.
pub fn measure(location: &Path, shapes: u64) -> anyhow::Result<()> {
    let store = Store::open(location, IfMissing::Fail)?;
    let (real, mut random) = (fingerprints(&store)?, Pcg64::seed_from_u64(1));
    let known = real.concat();
    for batch in Vec::from_iter(real.len() as u64..shapes).chunks(SHAPES_PER_COMMIT) {
        store.write(|tx| {
            for number in batch {
                let shape =
                    tx.put_shape(Content(blake3::hash(&number.to_le_bytes()).into()), None)?;
                tx.put_extract(shape, FINGERPRINT, VERSION, &made_up(&known, &mut random))?;
                let path = &format!("made-up {number}").as_str().into();
                tx.put_model(NewModel { path, file: None, shape, format: "", bytes: 0 })?;
            }
            anyhow::Ok(())
        })?;
    }
    let start = Instant::now();
    update_postings(&store, &mut unobserved)?;
    println!("{}", start.elapsed().as_secs_f64());

    for hashes in real.iter().step_by(real.len().div_ceil(QUERIES)) {
        let mut query = hashes.clone();
        query.resize_with(Fingerprint::QUERIED, || random.random());
        // A new connection has no pages in its cache, as in a command.
        let store = Store::open(location, IfMissing::Fail)?;
        let start = Instant::now();
        store.read(|tx| sharers(tx, &query, 96, Ok))?;
        println!("{}", start.elapsed().as_secs_f64());
    }
    Ok(())
}
