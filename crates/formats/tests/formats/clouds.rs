//! Point clouds. Open3D wrote the files in `tests/clouds`, each with the same twelve points.

use std::fs;
use std::path::{Path, PathBuf};

use akin3d_formats::{Error, read_points};
use glam::DVec3;

fn files() -> impl Iterator<Item = (PathBuf, Vec<u8>)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/clouds");
    let names = ["text.pcd", "binary.pcd", "compressed.pcd", "text.ply", "binary.ply", "plain.xyz"];
    names.into_iter().map(move |name| (name.into(), fs::read(folder.join(name)).unwrap()))
}

fn points(name: &str, text: &str) -> Result<Vec<DVec3>, Error> {
    read_points(text.as_bytes(), name.as_ref()).map(Option::unwrap)
}

#[test]
fn each_encoding_gives_the_points_that_were_written() {
    let written = (0..12).map(|at| DVec3::new(f64::from(at) / 2.0, f64::from(at % 3), -2.25));
    for (name, bytes) in files() {
        assert_eq!(
            read_points(&bytes, &name).unwrap(),
            Some(written.clone().collect()),
            "{name:?}"
        );
    }
}

#[test]
fn a_cloud_with_a_count_is_refused_when_it_is_cut_off() {
    for (name, bytes) in files().filter(|(name, _)| !name.ends_with("plain.xyz")) {
        let reason = read_points(&bytes[..bytes.len() - 60], &name).unwrap_err();
        assert!(matches!(reason, Error::CutOff(_)), "{name:?}: {reason}");
    }
}

#[test]
fn no_damaged_byte_makes_a_reader_panic_or_give_points_that_are_not_finite() {
    for (name, bytes) in files() {
        for (at, byte) in (0..bytes.len()).flat_map(|at| [0, b'9', b'\n', 255].map(|it| (at, it))) {
            let mut damaged = bytes.clone();
            damaged[at] = byte;
            let points = read_points(&damaged, &name).ok().flatten().unwrap_or_default();
            assert!(points.iter().all(|point| point.is_finite()), "{name:?} at {at}");
        }
    }
}

#[test]
fn xyz_is_read_as_scanners_and_spreadsheets_save_it() {
    for text in [
        "1.5 2 3\n4 5 6",
        "\u{feff}//X,Y,Z,R\r\n1.5,2,3,255\r\n4,5,6,255\r\n",
        "x;y;z\n1,5;2;3\n4;5;6\n",
        "2\r1,5\t2\t3\r4\t5\t6\r",
        "1.5, 2, 3, 0, 0, 1\n# blind\nnan, nan, nan\n\n4e0, 5, +6\n",
    ] {
        let expected = [DVec3::new(1.5, 2.0, 3.0), DVec3::new(4.0, 5.0, 6.0)];
        assert_eq!(points("a.XYZ", text).unwrap(), expected, "{text:?}");
    }
}

#[test]
fn a_bad_cloud_is_refused_with_the_cause() {
    let huge = "FIELDS x y z\nSIZE 4 4 4\nTYPE F F F\nPOINTS 99999999999999\nDATA binary\n";
    for (name, text, cause) in [
        ("a.xyz", "1 2 3\n4 five 6\n", "line 2"),
        ("a.xyz", "1\nwater\nO 0 0 0\n", "no points"),
        ("a.pcd", "FIELDS x y\nSIZE 4 4\nTYPE F F\nPOINTS 1\nDATA ascii\n1 2\n", "x, y and z"),
        ("a.pcd", huge, "fewer points"),
    ] {
        let reason = points(name, text).unwrap_err().to_string();
        assert!(reason.contains(cause), "{reason}");
    }
}

#[test]
fn a_ply_file_with_faces_is_no_cloud() {
    let text = "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\n\
                property float z\nelement face 1\nproperty list uchar int vertex_indices\n\
                end_header\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n";
    assert_eq!(read_points(text.as_bytes(), "a.ply".as_ref()).unwrap(), None);
}
