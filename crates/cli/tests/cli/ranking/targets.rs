//! The forms of query that only programs can give, against what the command finds for a file.

use akin3d_library::{IfMissing, Library, Query, Target, read_model, unobserved};

use super::{rods_and_plates, run};

#[test]
fn an_id_a_mesh_and_raw_vectors_find_what_the_file_does() {
    let sandbox = rods_and_plates();
    let by_file = run(&sandbox, "search lib/rods/rod0.stl --method equal-weights");
    let expected: Vec<_> = by_file["results"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["id"].as_i64().unwrap())
        .collect();

    let library = Library::open(sandbox.location().as_ref(), IfMissing::Fail).unwrap();
    let search = |target| {
        let query = Query { method: "equal-weights".parse().unwrap(), ..Query::like(target) };
        let found = library.search(&query, &mut unobserved).map_err(|error| error.to_string());
        found.map(|found| found.results.iter().map(|it| it.summary.model.id.0).collect::<Vec<_>>())
    };
    let path = sandbox.path("lib/rods/rod0.stl");
    let id = library.find_model(&path).unwrap().unwrap().id;
    assert_eq!(search(Target::Model(id)).unwrap(), expected);

    // These two are no members, so the member that they equal is their first result.
    let with_itself = [&[id.0], &expected[..]].concat();
    let mesh = read_model(&path).unwrap().scene.into_mesh();
    assert_eq!(search(Target::Mesh(mesh)).unwrap(), with_itself);
    let table = library.table(None).unwrap();
    let row = table.ids.iter().position(|it| it.ends_with("rod0.stl")).unwrap();
    let vectors =
        table.columns.iter().map(|(name, it)| (name.clone(), it.rows().nth(row).unwrap().to_vec()));
    assert_eq!(search(Target::Vectors(vectors.collect())).unwrap(), with_itself);

    let short = Target::Vectors([("voxel".into(), vec![1.0])].into());
    assert!(search(short).unwrap_err().contains("343 finite numbers"));
}
