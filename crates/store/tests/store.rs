//! Transactions, on a library in a file.

use akin3d_store::{
    Content, Error, Fault, IfMissing, Measures, ModelPath, NewModel, Root, Scope, Store,
    Transaction,
};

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

#[test]
fn sheets_follow_every_change_to_models_before_and_after_they_are_renewed() {
    let names = |tx: &Transaction| {
        let mut names = Vec::new();
        tx.each_file_name(Scope::All, |_, name, _| names.push(name.to_vec())).unwrap();
        names.sort();
        String::from_utf8(names.join(&b' ')).unwrap()
    };
    let sizes = |tx: &Transaction| {
        let mut sizes = Vec::new();
        tx.each_size(Scope::All, |_, _, [x, ..]| sizes.push(x)).unwrap();
        sizes.sort_by(f64::total_cmp);
        sizes
    };
    let measure = |tx: &Transaction, content: u8, side: f64| {
        let measures = Measures { extents: [side; 3], ..Measures::default() };
        tx.put_shape(Content([content; 32]), Some((measures, 0)))
    };
    let put = |tx: &Transaction, name: &str, shape| {
        let path = &name.into();
        let file = Some(tx.put_file(path, &[], 1, &[])?.0);
        tx.put_model(NewModel { path, file, shape, format: "stl", bytes: 0 })
    };
    with_store(|store| {
        let step = |change: &dyn Fn(&Transaction) -> Result<(), Error>,
                    expected: (&str, &[f64])| {
            let check = |tx: &Transaction| assert_eq!((&*names(tx), &*sizes(tx)), expected);
            store.write(|tx| change(tx).inspect(|()| check(tx))).unwrap();
            store.write(|tx| tx.renew_sheets().inspect(|()| check(tx))).unwrap();
        };
        step(&|tx| put(tx, "/m/a", measure(tx, 1, 1.0)?), ("a", &[1.0]));
        step(&|tx| put(tx, "/m/b", tx.shape_with(Content([1; 32]))?.unwrap()), ("a b", &[1.0]));
        step(&|tx| measure(tx, 1, 2.0).map(drop), ("a b", &[2.0]));
        step(&|tx| tx.rename_file(&"/m/a".into(), |_| "/m/c".into()), ("b c", &[2.0]));
        step(&|tx| put(tx, "/m/b", measure(tx, 2, 3.0)?), ("b c", &[2.0, 3.0]));
        step(&|tx| tx.remove_file(&"/m/c".into()).map(drop), ("b", &[2.0, 3.0]));
        step(&|tx| tx.remove_unused_shapes().map(drop), ("b", &[3.0]));
    });
}

#[test]
fn each_root_keeps_count_of_the_models_inside_it() {
    let path = |name: &str| ModelPath::from(&*name.replace('/', std::path::MAIN_SEPARATOR_STR));
    let roots = ["/m", "/m/in", "/m-2"].map(path);
    with_store(|store| {
        let work = store.write(|tx| {
            let counts = || roots.each_ref().map(|root| tx.count_models_of_root(root).unwrap());
            for path in roots.clone() {
                tx.put_root(&Root { path, identity: (0, 0), excludes: Vec::new() })?;
            }
            tx.put_file(&path("/m/a.stl"), &[], 1, &[])?;
            assert_eq!(counts(), [1, 0, 0]);
            tx.renew_root_counts()?;
            tx.put_file(&path("/m/in/kit.zip"), &[], 5, &[])?;
            tx.put_file(&path("/m/in/kit.zip"), &[], 3, &[])?;
            assert_eq!(counts(), [4, 3, 0]);
            tx.remove_file(&path("/m/a.stl"))?;
            assert_eq!(counts(), [3, 3, 0]);
            tx.rename_file(&path("/m/in/kit.zip"), |_| path("/m-2/kit.zip"))?;
            assert_eq!(counts(), [0, 0, 3]);
            Ok::<_, Error>(())
        });
        work.unwrap();
    });
}
