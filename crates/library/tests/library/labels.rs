use akin3d_library::{IndexOptions, LabelOptions, LabelSource, Labels, unobserved};

use crate::scans::{library_in, write_models};

#[test]
fn a_source_replaces_the_labels_of_sources_but_not_one_given_to_a_single_model() {
    let folder = tempfile::tempdir().unwrap();
    let library = library_in(folder.path(), "library.db");
    let paths = write_models(folder.path(), 0..3);
    library.index(&paths, &IndexOptions::default(), &mut unobserved).unwrap();
    let first = library.find_model(&folder.path().join("0.off")).unwrap().unwrap();
    library.set_label(first.id, Some("picked")).unwrap();
    for (model, class) in [("1.off", "earlier"), ("2.off", "later")] {
        let mut labels = Labels::default();
        labels.add_nested(model.into(), [class]);
        library.label(&LabelSource::Given(labels), LabelOptions::default()).unwrap();
    }
    let classes = library.labels().unwrap().classes.into_iter().map(|it| it.class);
    assert_eq!(Vec::from_iter(classes), ["later", "picked"]);
    assert_eq!(library.clear_labels().unwrap().labelled, 0);
}
