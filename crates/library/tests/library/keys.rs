use std::fs;
use std::path::Path;

use akin3d_library::{Error, IndexOptions, Library, ModelId, Up, unobserved};

use crate::scans::{library_in, write_models};

fn scan(library: &Library, folder: &Path) {
    library.index(&[folder.into()], &IndexOptions::default(), &mut unobserved).unwrap();
}

fn key(library: &Library, path: &Path) -> ModelId {
    library.find_model(path).unwrap().unwrap().id
}

#[test]
fn byte_copies_that_move_together_each_keep_their_own_key() {
    let home = tempfile::tempdir().unwrap();
    let (old, new) = (home.path().join("old"), home.path().join("new"));
    fs::create_dir(&old).unwrap();
    write_models(&old, 0..1);
    let names = ["0.off", "left.off", "right.off"];
    names[1..].iter().for_each(|name| _ = fs::copy(old.join("0.off"), old.join(name)).unwrap());
    let library = library_in(home.path(), "library.db");
    scan(&library, home.path());
    let keys = names.map(|name| key(&library, &old.join(name)));

    fs::rename(&old, &new).unwrap();
    scan(&library, home.path());
    assert_eq!(names.map(|name| key(&library, &new.join(name))), keys);
}

#[test]
fn a_deleted_copys_key_goes_to_no_other_copy_and_comes_back_with_its_file() {
    let home = tempfile::tempdir().unwrap();
    let [original, copy, later] = ["0.off", "copy.off", "later.off"].map(|it| home.path().join(it));
    write_models(home.path(), 0..1);
    let library = library_in(home.path(), "library.db");
    scan(&library, home.path());
    fs::copy(&original, &copy).unwrap();
    scan(&library, home.path());
    let keys = [key(&library, &original), key(&library, &copy)];
    library.set_up(keys[0], Some(Up::Y)).unwrap();

    fs::remove_file(&original).unwrap();
    scan(&library, home.path());
    fs::copy(&copy, &later).unwrap();
    scan(&library, home.path());
    assert!(matches!(library.summary(keys[0]), Err(Error::Departed(_))));

    fs::write(&original, fs::read_to_string(&copy).unwrap().replace("0 2 0", "0 3 0")).unwrap();
    scan(&library, home.path());
    assert_eq!([key(&library, &original), key(&library, &copy)], keys);
    assert_eq!(library.summary(keys[0]).unwrap().orientation.chosen, Some(Up::Y));
}
