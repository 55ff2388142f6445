use std::fs;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use akin3d_library::{Error, IfMissing, IndexOptions, Library, Progress, unobserved};

/// Writes tetrahedra that all differ.
pub fn write_models(folder: &Path, numbers: impl Iterator<Item = u32>) -> [PathBuf; 1] {
    for number in numbers {
        let height = 1.0 + f64::from(number) / 100.0;
        let corners = format!("0 0 0\n1 0 0\n0 2 0\n0 0 {height}");
        let off = format!("OFF\n4 4 0\n{corners}\n3 0 2 1\n3 0 1 3\n3 1 2 3\n3 0 3 2\n");
        fs::write(folder.join(format!("{number}.off")), off).unwrap();
    }
    [folder.into()]
}

pub fn library_in(folder: &Path, name: &str) -> Library {
    Library::open(&folder.join(name), IfMissing::Create).unwrap()
}

#[test]
fn a_cancelled_scan_keeps_its_work_and_the_next_does_the_rest() {
    let folder = tempfile::tempdir().unwrap();
    let paths = write_models(folder.path(), 0..20);
    let library = library_in(folder.path(), "library.db");
    let mut stop_once_stored = |_: Progress| match library.status().unwrap().models {
        0 => ControlFlow::Continue(()),
        _ => ControlFlow::Break(()),
    };
    let cancelled = library.index(&paths, &IndexOptions::default(), &mut stop_once_stored);
    assert!(matches!(cancelled, Err(Error::Cancelled)));

    let stored = library.status().unwrap().models;
    let report = library.index(&paths, &IndexOptions::default(), &mut unobserved).unwrap();
    assert!(stored > 0);
    assert_eq!((report.unchanged, report.added), (stored, 20 - stored));
}

#[test]
fn a_collection_is_loaded_once_until_another_writer_changes_the_library() {
    let folder = tempfile::tempdir().unwrap();
    let [reader, writer] = [(); 2].map(|()| library_in(folder.path(), "library.db"));
    let scan = |paths: &[PathBuf]| writer.index(paths, &IndexOptions::default(), &mut unobserved);
    scan(&write_models(folder.path(), 0..3)).unwrap();
    let first = reader.collection(&[]).unwrap();
    scan(&[]).unwrap();
    let model = writer.find_model(&folder.path().join("0.off")).unwrap().unwrap();
    writer.set_label(model.id, Some("a label needs no vectors")).unwrap();
    assert!(Arc::ptr_eq(&first, &reader.collection(&[]).unwrap()));

    scan(&write_models(folder.path(), 3..5)).unwrap();
    assert_eq!((first.rows(), reader.collection(&[]).unwrap().rows()), (3, 5));
}

#[test]
fn rows_come_in_the_same_order_however_the_library_was_built() {
    let folder = tempfile::tempdir().unwrap();
    let [stepwise, at_once] = ["a.db", "b.db"].map(|name| library_in(folder.path(), name));
    for (library, numbers) in [(&stepwise, 4..8), (&stepwise, 0..4), (&at_once, 0..0)] {
        let paths = write_models(folder.path(), numbers);
        library.index(&paths, &IndexOptions::default(), &mut unobserved).unwrap();
    }
    let [a, b] = [stepwise, at_once].map(|library| library.collection(&[]).unwrap());
    assert_eq!(a.rows(), 8);
    assert!(a.columns[0].vectors().eq(b.columns[0].vectors()));
}
