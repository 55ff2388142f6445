//! Transactions, on a library in a file.

use akin3d_store::{Content, Error, Fault, IfMissing, ModelPath, NewModel, Store, Transaction};

fn add_row(tx: &Transaction, id: &str) -> Result<(), Error> {
    let shape = tx.put_shape(Content([id.len() as u8; 32]), None)?;
    tx.put_model(NewModel { path: &id.into(), file: None, shape, format: "", bytes: 0 })
}

fn with_store(test: impl FnOnce(&Store)) {
    let folder = tempfile::tempdir().unwrap();
    test(&Store::open(&folder.path().join("library.db"), IfMissing::Create).unwrap());
}

#[test]
fn a_write_that_fails_leaves_nothing() {
    with_store(|store| {
        let refusal = || Error { location: String::new(), fault: Fault::NotEmpty };
        assert!(store.write(|tx| add_row(tx, "a").and(Err::<(), _>(refusal()))).is_err());
        assert_eq!(store.read(|tx| tx.count_models()).unwrap(), 0);
    });
}

#[test]
fn a_reader_sees_one_state_while_another_writes() {
    with_store(|store| {
        let counts = store.read(|reader| {
            let before = reader.count_models()?;
            store.write(|tx| add_row(tx, "a"))?;
            Ok::<_, Error>([before, reader.count_models()?, store.read(|tx| tx.count_models())?])
        });
        assert_eq!(counts.unwrap(), [0, 0, 1]);
    });
}

#[test]
fn a_folder_holds_what_is_inside_it_and_not_what_only_starts_alike() {
    with_store(|store| {
        let path = |name: &str| ModelPath::from(&*name.replace('/', std::path::MAIN_SEPARATOR_STR));
        let names = ["/m", "/m/a.stl", "/m/in/b.stl", "/m-2/c.stl", "/m.stl", "/m0"].map(path);
        store
            .write(|tx| names.iter().try_for_each(|it| tx.put_file(it, &[], 1, &[]).map(drop)))
            .unwrap();
        assert_eq!(store.read(|tx| tx.files_under(&names[0])).unwrap(), names[..3]);
    });
}
