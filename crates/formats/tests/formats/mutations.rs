//! Sample files with seeded damage. Deeper searches are in `fuzz/`.

use std::fs;
use std::io::{Cursor, Read};
use std::path::Path;

use akin3d_formats::{Folder, Format, read};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use crate::archives::zip;
use crate::samples::{faults, files_under, outside_data};

const ROUNDS: usize = 200;
const NUMBERS: [&str; 12] = [
    "",
    "0",
    "1",
    "2",
    "3",
    "7",
    "-1",
    "255",
    "4294967295",
    "18446744073709551615",
    "1e308",
    "nan",
];

/// Half of the changes swap one number for another, which keeps JSON and XML well formed.
fn damage(bytes: &mut Vec<u8>, random: &mut Pcg64) {
    for _ in 0..random.random_range(1..4) {
        let at = random.random_range(0..=bytes.len());
        let end = (at + random.random_range(0..40)).min(bytes.len());
        let (range, new) = match random.random_range(0..6) {
            0 => (at..end, Vec::new()),
            1 => (at..at, bytes[at..end].to_vec()),
            2 => (at..end.min(at + 1), vec![random.random()]),
            _ => {
                let start = at + bytes[at..].iter().take_while(|b| !b.is_ascii_digit()).count();
                let length = bytes[start..].iter().take_while(|b| b.is_ascii_digit()).count();
                (start..start + length, NUMBERS.choose(random).unwrap().as_bytes().to_vec())
            }
        };
        bytes.splice(range, new);
    }
}

/// Damages the XML within, since damage to the zip would only fail its checksum.
fn damaged_package(bytes: &[u8], random: &mut Pcg64) -> Vec<u8> {
    let mut package = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
    let mut parts = Vec::new();
    for index in 0..package.len() {
        let (mut part, mut content) = (package.by_index(index).unwrap(), Vec::new());
        let name = part.name().unwrap().into_owned();
        if name.to_lowercase().contains("model") {
            part.read_to_end(&mut content).unwrap();
            if random.random() {
                damage(&mut content, random);
            }
            parts.push((name, content));
        }
    }
    zip(&parts.iter().map(|(name, content)| (&**name, &**content)).collect::<Vec<_>>())
}

fn check(path: &Path, bytes: &[u8]) {
    match read(bytes, path, &mut Folder::beside(path)) {
        Err(reason) => assert!(!reason.to_string().contains("reader panic"), "{path:?}"),
        Ok(scene) => {
            let mut mesh = scene.to_mesh();
            let count = mesh.vertices.len();
            mesh.drop_unused_vertices();
            assert_eq!(mesh.vertices.len(), count, "{path:?}");
            assert!(mesh.area().is_finite() && scene.rounding.is_finite(), "{path:?}");
        }
    }
}

#[test]
fn a_damaged_file_gives_an_error_or_a_sound_mesh() {
    damage_each_file_in(faults());
}

#[test]
#[ignore = "needs AKIN3D_TEST_DATA"]
fn a_damaged_sample_gives_an_error_or_a_sound_mesh() {
    damage_each_file_in(outside_data("formats"));
}

fn damage_each_file_in(folder: std::path::PathBuf) {
    let mut random = Pcg64::seed_from_u64(0);
    for path in files_under(folder) {
        // STEP and FBX have parsers of others, which a worker process guards.
        let format = Format::of(&path).ok().filter(|f| !matches!(f, Format::Step | Format::Fbx));
        let (Some(format), whole) = (format, fs::read(&path).unwrap()) else { continue };
        let packaged = format == Format::ThreeMf;
        if whole.len() > if packaged { 3_000 } else { 16_000 } {
            continue;
        }
        for _ in 0..ROUNDS {
            let mut bytes = whole.clone();
            if packaged {
                bytes = damaged_package(&whole, &mut random);
            } else {
                damage(&mut bytes, &mut random);
            }
            check(&path, &bytes);
        }
    }
}
