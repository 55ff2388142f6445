use akin3d_exchange::{Labels, Matches, Names};

const PATHS: [&str; 6] = [
    "/lib/a/bolt.stl",
    "/lib/b/bolt.stl",
    "/lib/b/nut.v2.obj",
    "/lib/deep/er/still/m12.off",
    "/lib/set.zip!/007.stl",
    "/lib/b/thumb-nut.v2.obj",
];

#[test]
fn a_model_is_found_by_path_ending_stem_or_number() {
    let names = Names::new(&PATHS);
    let ids = [
        ("/lib/a/bolt.stl", 0),
        ("b\\bolt.stl", 1),
        ("./a/bolt", 0),
        ("nut.v2", 2),
        ("deep/er/still/m12", 3),
        ("12", 3),
        ("7", 4),
        ("set.zip!/007.stl", 4),
    ];
    for (id, model) in ids {
        assert_eq!(names.find(id), Ok(model), "{id}");
    }
    for id in ["olt.stl", "/b/bolt.stl", "other/er/still/m12.off", "1", ""] {
        assert_eq!(names.fitting(id), [0; 0], "{id}");
    }
}

#[test]
fn labels_that_fit_none_or_several_or_disagree_are_reported_and_not_used() {
    let table = "bolt.stl,bolt\nwasher,washer\n12,x\nm12.off,y\nnut.v2,nut\nnut.v2.obj,nut\n7,\n";
    let labels = Labels::read(table.as_bytes()).unwrap();
    let found = labels.labels.iter().map(|label| Names::new(&PATHS).find(&label.id)).collect();
    let matches = Matches::new(&labels.labels, found);
    assert_eq!(Vec::from_iter(matches.classes), [(2, "nut")]);
    let lines: Vec<u64> = matches.problems.iter().map(|problem| problem.line).collect();
    assert_eq!(lines, [1, 2, 4]);
    assert!(matches.problems[0].reason.contains("/lib/a/bolt.stl and /lib/b/bolt.stl"));
}

#[test]
fn accents_and_spaces_match_however_they_are_encoded() {
    assert_eq!(Names::new(&["/E\u{301}crou M3.stl"]).find("\u{c9}crou\u{a0}M3"), Ok(0));
    assert_eq!(Names::new(&["/e\u{301}.stl", "/\u{e9}.stl"]).find("/\u{e9}.stl"), Ok(1));
    let labels = Labels::read("a,\u{e9}\nb,e\u{301}".as_bytes()).unwrap().labels;
    assert_eq!(labels[0].class, labels[1].class);
}
