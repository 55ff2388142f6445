//! Sample files against the figures that independent readers gave.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{env, fs};

use akin3d_formats::{Error, Kind, kind_of, read_path};
use akin3d_mesh::Scene;

type Row = HashMap<String, String>;

/// Triangles, area and extents where the manifest is wrong.
const CORRECTIONS: [(&str, [&str; 3]); 2] = [
    // Five cubes, and the cylinder that the manifest measures in `modifierGroup.3mf`. It is a
    // helper in three objects but a normal part of object 9, and the manifest drops it everywhere.
    ("3mf/blender3mf/CubesWithAll5Modifiers.3mf", ["1500", "22749.03", "124.8 75.2 25.6"]),
    // Two instances at x = -5 and 5, whose apexes at z = -4 and 4 are turned by 45 degrees.
    ("amf/assimp/test8.amf", ["16", "36.43942", "11.5 5.65685 5.65685"]),
];

pub fn faults() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/faults")
}

pub fn outside_data(folder: &str) -> PathBuf {
    let root = env::var_os("AKIN3D_TEST_DATA").expect("AKIN3D_TEST_DATA names the unpacked data");
    let path = Path::new(&root).join(folder);
    assert!(path.is_dir(), "{path:?} is missing");
    path
}

pub fn files_under(path: PathBuf) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(&path) else { return vec![path] };
    let mut files: Vec<_> = entries.flat_map(|entry| files_under(entry.unwrap().path())).collect();
    files.sort();
    files
}

fn table(path: &Path) -> Vec<Row> {
    let text = fs::read_to_string(path).unwrap();
    let mut lines = text.lines().map(|line| line.split('\t').map(String::from));
    let header = lines.next().unwrap();
    lines.map(|cells| header.clone().zip(cells).collect()).collect()
}

fn is_model(path: &Path) -> bool {
    matches!(kind_of(path), Some(Kind::Model(_)))
}

/// The figures of `row` that `scene` misses by more than `tolerance`.
fn differences(scene: &Scene, row: &Row, tolerance: f64) -> Vec<String> {
    let mesh = scene.to_mesh();
    let size = mesh.bounds().size().as_dvec3();
    let figures = [
        ("triangles", vec![scene.triangle_count() as f64]),
        ("area", vec![mesh.area()]),
        ("extents", size.to_array().to_vec()),
    ];
    let wrong = figures.into_iter().filter(|(column, found)| {
        let right = row[*column].split_whitespace().map(|cell| cell.parse::<f64>().unwrap());
        let allowed = tolerance * right.clone().fold(0.0, f64::max);
        right.zip(found).any(|(right, found)| (right - found).abs() > allowed)
    });
    wrong.map(|(column, found)| format!("{column} {found:?}, not {}", row[column])).collect()
}

#[test]
fn each_reported_fault_gives_its_figures_or_names_its_cause() {
    let rows = table(&faults().join("EXPECTED.tsv"));
    for row in rows.iter().filter(|row| is_model(Path::new(&row["file"]))) {
        let (file, cause) = (&row["file"], &row["refusal_must_name"]);
        match read_path(&faults().join(file)) {
            Ok(scene) => {
                assert!(!row["area"].is_empty(), "{file} must be refused");
                assert_eq!(differences(&scene, row, 1e-5), [""; 0], "{file}");
            }
            Err(error) => {
                assert!(!cause.is_empty() && error.to_string().contains(cause), "{file}: {error}")
            }
        }
    }
}

#[test]
#[ignore = "needs AKIN3D_TEST_DATA"]
fn each_sample_gives_the_figures_in_its_manifest() {
    let folder = outside_data("formats");
    let mut failures = Vec::new();
    for mut row in table(&folder.join("MANIFEST.tsv")) {
        if let Some((_, figures)) = CORRECTIONS.iter().find(|(path, _)| *path == row["path"]) {
            let columns = ["triangles", "area", "extents"].map(String::from);
            row.extend(columns.into_iter().zip(figures.map(String::from)));
        }
        let path = folder.join(&row["path"]);
        assert!(kind_of(&path).is_some(), "{path:?} would be passed over in silence");
        if !is_model(&path) {
            continue;
        }
        let wrong = match read_path(&path) {
            Ok(scene) => differences(&scene, &row, row["tolerance"].parse().unwrap()),
            Err(Error::NoSurface(_) | Error::PointCloud | Error::Unsupported(_))
                if row["may_refuse"] == "yes" =>
            {
                vec![]
            }
            Err(error) => vec![error.to_string()],
        };
        failures.extend(wrong.iter().map(|what| format!("{}: {what}", row["path"])));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
#[ignore = "needs AKIN3D_TEST_DATA"]
fn a_real_library_reads_but_for_its_empty_files() {
    let folder = outside_data("parts/meshes");
    let mut read = 0;
    for path in files_under(folder) {
        if let Err(error) = read_path(&path) {
            assert!(fs::metadata(&path).unwrap().len() <= 84, "{path:?}: {error}");
        } else {
            read += 1;
        }
    }
    assert_eq!(read, 1875 - 7);
}

#[test]
#[ignore = "needs AKIN3D_TEST_DATA"]
fn real_step_parts_are_within_half_a_percent_of_their_exact_area() {
    let folder = outside_data("pairs");
    let mut rows = table(&folder.join("pairs.tsv"));
    rows.retain(|row| !row["step_area"].is_empty());
    assert_eq!(rows.len(), 149);
    for row in rows {
        let scene = read_path(&folder.join(&row["step"])).unwrap();
        let share = scene.to_mesh().area() / row["step_area"].parse::<f64>().unwrap();
        assert!(!scene.partial && (share - 1.0).abs() < 0.005, "{}: {share}", row["step"]);
    }
}
