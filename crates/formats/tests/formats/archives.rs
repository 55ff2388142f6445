//! Archives, written here by the zip, tar and 7z libraries.

use std::fs;
use std::io::{Cursor, Write};
use std::ops::ControlFlow;
use std::path::Path;

use akin3d_formats::{Error, ModelFile, Recording, read, read_path, visit_archive};
use flate2::Compression;
use flate2::write::GzEncoder;
use sevenz_rust2::{ArchiveEntry, ArchiveWriter, SourceReader};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::samples::faults;

type Files<'a> = &'a [(&'a str, &'a [u8])];
type Pack = fn(Files) -> Vec<u8>;

const TRIANGLE: &[u8] = b"mtllib ../paint.mtl\nv 0 0 0\nv 2 0 0\nv 0 3 0\nf 1 2 3\n";
const KINDS: [(&str, Pack); 4] =
    [("a.zip", zip), ("a.7z", seven_zip), ("a.tar", tar), ("a.TAR.gz", |files| gzip(&tar(files)))];

pub fn zip(files: Files) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        writer.start_file(*name, SimpleFileOptions::default()).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

fn tar(files: Files) -> Vec<u8> {
    let mut builder = tar::Builder::new(Vec::new());
    for (name, bytes) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        builder.append_data(&mut header, name, *bytes).unwrap();
    }
    builder.into_inner().unwrap()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn seven_zip(files: Files) -> Vec<u8> {
    let mut writer = ArchiveWriter::new(Cursor::new(Vec::new())).unwrap();
    let entries = files.iter().map(|(name, _)| ArchiveEntry::new_file(name)).collect();
    let contents = files.iter().map(|(_, bytes)| SourceReader::new(*bytes)).collect();
    writer.push_archive_entries(entries, contents).unwrap();
    writer.finish().unwrap().into_inner()
}

/// Each entry's name with its area or its reason, sorted, and last any error of the whole archive.
fn outcomes(archive: &Path) -> Vec<String> {
    let mut lines = Vec::new();
    let whole = visit_archive(archive, &mut |entry| {
        let name = entry.path.to_str().unwrap().split_once("!/").unwrap().1.to_owned();
        lines.push(match entry.load().and_then(|mut model| model.read()) {
            Ok(scene) => format!("{name}: {}", scene.to_mesh().area()),
            Err(reason) => format!("{name}: {reason}"),
        });
        ControlFlow::Continue(())
    });
    lines.sort();
    lines.extend(whole.err().map(|reason| reason.to_string()));
    lines
}

fn saved<T>(name: &str, bytes: &[u8], check: impl FnOnce(&Path) -> T) -> T {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(name), bytes).unwrap();
    check(&folder.path().join(name))
}

fn side_hashes(mut model: ModelFile) -> Vec<Option<[u8; 32]>> {
    let mut recording = Recording::new(&mut *model.side_files);
    read(&model.bytes, &model.path, &mut recording).unwrap();
    recording.used
}

#[test]
fn each_reported_archive_holds_one_model_and_no_error() {
    for name in ["zip-macos-forks.zip", "zip-in-zip.zip", "seven-zip.7z"] {
        let found = outcomes(&faults().join(name));
        assert!(matches!(&found[..], [one] if one.ends_with(": 18")), "{name}: {found:?}");
        assert_eq!(read_path(&faults().join(name)).unwrap().triangle_count(), 20);
    }
}

#[test]
fn a_bad_member_is_named_and_the_others_are_read() {
    for (name, pack) in KINDS {
        let inner = pack(&[("deep/b.obj", TRIANGLE)]);
        let files: Files = &[
            ("a.obj", TRIANGLE),
            ("bad.stl", b"<html>404</html>"),
            ("c.obj.gz", &gzip(TRIANGLE)),
            ("in.rar", b"Rar!"),
            (&format!("in/{name}"), &inner),
            ("notes.txt", b"hello"),
        ];
        saved(name, &pack(files), |archive| {
            let found = outcomes(archive);
            let deep = format!("in/{name}!/deep/b.obj");
            let right =
                ["a.obj: 3", "bad.stl: this is an HTML", "c.obj.gz!/c.obj: 3", "in.rar: rar is"];
            assert_eq!(found[4..], [format!("{deep}: 3")], "{found:?}");
            assert!(
                found.iter().zip(right).all(|(line, start)| line.starts_with(start)),
                "{found:?}"
            );
            let member = |name: &str| read_path(format!("{}!/{name}", archive.display()).as_ref());
            assert_eq!(member(&deep).unwrap().to_mesh().area(), 3.0);
            assert!(member("none.obj").unwrap_err().to_string().contains("no such member"));
            assert!(matches!(read_path(archive), Err(Error::SeveralModels(_))));
        });
    }
}

#[test]
fn a_side_file_counts_towards_identity_wherever_it_lies_in_the_archive() {
    let model = ("m/a.obj", TRIANGLE);
    for (name, pack) in KINDS {
        let hash = |files: Files| {
            saved(name, &pack(files), |archive| {
                let by_path = ModelFile::load(format!("{}!/m/a.obj", archive.display()).as_ref());
                let in_scan = ModelFile::load(archive).unwrap();
                // A scan must not go back to a solid archive for the side file.
                let by_path = side_hashes(by_path.unwrap());
                if name != "a.zip" {
                    fs::remove_file(archive).unwrap();
                }
                assert_eq!(side_hashes(in_scan), by_path);
                by_path
            })
        };
        let red = hash(&[model, ("paint.mtl", b"red")]);
        assert_eq!(red, hash(&[("paint.mtl", b"red"), model]));
        assert_ne!(red, hash(&[model, ("paint.mtl", b"blue")]));
        assert_eq!(hash(&[model]), [None]);
    }
}

#[test]
fn an_archive_that_expands_a_thousandfold_is_refused() {
    let zeros = vec![0; 20 << 20];
    let packed = KINDS.iter().filter(|(name, _)| *name != "a.tar");
    let bombs = packed.map(|(name, pack)| (*name, pack(&[("zeros.stl", &zeros)])));
    for (name, bomb) in bombs.chain([("a.stl.gz", gzip(&zeros))]) {
        let found = saved(name, &bomb, outcomes);
        assert!(found[0].contains("compression bomb"), "{name}: {found:?}");
    }
}

#[test]
fn archives_are_read_four_deep_and_no_deeper() {
    let nested = |depth| (1..depth).fold(zip(&[("a.obj", TRIANGLE)]), |z, _| zip(&[("z.zip", &z)]));
    assert_eq!(saved("a.zip", &nested(4), outcomes), ["z.zip!/z.zip!/z.zip!/a.obj: 3"]);
    assert!(saved("a.zip", &nested(5), outcomes)[0].contains("more than 4 deep"));
}

#[test]
fn a_cut_off_archive_is_reported() {
    for (name, pack) in KINDS {
        let whole = pack(&[("a.obj", &TRIANGLE.repeat(100))]);
        let found = saved(name, &whole[..whole.len() / 2], outcomes);
        assert!(found.iter().any(|line| line.contains("cut off")), "{name}: {found:?}");
    }
}

#[test]
fn members_have_distinct_names_that_stay_inside_the_archive() {
    let archive = zip(&[("../a.obj", TRIANGLE), ("/a.obj", TRIANGLE), ("b\\c.obj", TRIANGLE)]);
    assert_eq!(saved("a.zip", &archive, outcomes), ["a (2).obj: 3", "a.obj: 3", "b/c.obj: 3"]);
}

/// The archive with each `from` in its names overwritten by `to`.
fn renamed(mut archive: Vec<u8>, from: &[u8], to: &[u8]) -> Vec<u8> {
    while let Some(at) = archive.windows(from.len()).position(|bytes| bytes == from) {
        archive[at..][..to.len()].copy_from_slice(to);
    }
    archive
}

#[test]
fn a_zip_member_behind_another_of_its_name_is_reported() {
    let archive = renamed(zip(&[("a.obj", TRIANGLE), ("b.obj", TRIANGLE)]), b"b.obj", b"a.obj");
    let found = saved("a.zip", &archive, outcomes);
    assert!(found[0] == "a.obj: 3" && found[1].contains("share a name"), "{found:?}");
}

#[test]
fn a_shift_jis_name_that_ends_in_the_byte_of_a_backslash_is_still_a_model() {
    let archive = renamed(zip(&[("XY.obj", TRIANGLE)]), b"XY.obj", b"\x95\x5c.obj");
    assert_eq!(saved("a.zip", &archive, outcomes), ["ò_.obj: 3"]);
}

#[test]
fn deflate64_is_read_and_an_unknown_method_is_named() {
    // A short Deflate stream is also a Deflate64 stream, which is method 9.
    let mut archive = zip(&[("a.obj", TRIANGLE)]);
    let directory = archive.windows(4).position(|four| four == b"PK\x01\x02").unwrap();
    (archive[8], archive[directory + 10]) = (9, 9);
    assert_eq!(saved("a.zip", &archive, outcomes), ["a.obj: 3"]);
    (archive[8], archive[directory + 10]) = (96, 96);
    assert!(saved("a.zip", &archive, outcomes)[0].contains("compression method"));
}

#[test]
fn encrypted_members_and_old_code_pages_are_named() {
    let mut archive = zip(&[("X.obj", TRIANGLE)]);
    let directory = archive.windows(4).position(|four| four == b"PK\x01\x02").unwrap();
    // 0x81 is ü in code page 437.
    (archive[30], archive[directory + 46]) = (0x81, 0x81);
    assert_eq!(saved("a.zip", &archive, outcomes), ["ü.obj: 3"]);
    archive[directory + 8] |= 1;
    assert!(saved("a.zip", &archive, outcomes)[0].contains("encrypted"));
}
