use std::fs;

use super::{assert_close, fail, names, points_on_lines, rods_and_plates, run};
use crate::sandbox::{Sandbox, box_stl};

#[test]
fn exported_vectors_and_labels_rank_the_same_in_another_library() {
    let sandbox = rods_and_plates();
    run(&sandbox, "label folders");
    let query = sandbox.path("lib/rods/rod0.stl").display().to_string();
    let search = |options: &[&str]| {
        let found = sandbox.json(&[&["search", &query], options].concat());
        let results = found["results"].as_array().unwrap().iter();
        results
            .map(|it| ["path", "distance", "class"].map(|key| it[key].clone()))
            .collect::<Vec<_>>()
    };
    for format in ["npy", "csv"] {
        run(&sandbox, &format!("export out --format {format} --descriptors voxel"));
        let db = &format!("{format}.db");
        run(&sandbox, &format!("import v=out/voxel.{format} --ids out/models.csv --db {db}"));
        run(&sandbox, &format!("label out/models.csv --db {db}"));
        assert_eq!(search(&["--method", "v", "--db", db]), search(&["--method", "voxel"]));
    }
}

#[test]
fn a_column_beside_mesh_descriptors_joins_the_combination_only_if_named_and_survives_a_scan() {
    let sandbox = rods_and_plates();
    sandbox.write("mass.csv", "rod0,1\nrod1,9\nrod2,8\nplate0,2\nplate1,7\nplate2,6\nnut,3\n");
    assert_eq!(run(&sandbox, "import mass.csv")["columns"][0]["skipped"][0]["id"], "nut");
    run(&sandbox, "index lib");
    assert_eq!(
        names(&run(&sandbox, "search lib/rods/rod0.stl --method mass")["results"])[0],
        "plate0"
    );
    let used = |query| {
        run(&sandbox, &format!("search {query} --method equal-weights"))["descriptors"].clone()
    };
    assert!(used("lib/rods/rod0.stl")["mass"].is_null());
    assert_close(&used("lib/rods/rod0.stl --descriptors all")["mass"]["weight"], 1.0);
    sandbox.write("new.stl", box_stl([1.0, 2.0, 3.0]));
    assert!(used("new.stl")["mass"].is_null());
    assert!(fail(&sandbox, 1, "search new.stl --method mass").contains("no \"mass\" vector"));
}

#[test]
fn each_column_has_its_own_distance_and_rows_without_ids_are_numbered() {
    let sandbox = Sandbox::new();
    sandbox.write("v.csv", "3,0\n0,4\n");
    run(&sandbox, "import a=v.csv b:cosine=v.csv --distance l2");
    assert_close(&run(&sandbox, "search 0 --method a")["results"][0]["distance"], 5.0);
    assert_close(&run(&sandbox, "search 0 --method b")["results"][0]["distance"], 2_f64.sqrt());
    assert!(fail(&sandbox, 1, "search 2").contains("no such model"));
}

#[test]
fn an_import_that_fails_changes_nothing() {
    let sandbox = points_on_lines();
    let before = fs::read_to_string(sandbox.path("first.csv")).unwrap();
    sandbox.write("first.csv", "q,5\n");
    sandbox.write("twice.csv", "a,1\na,2\n");
    assert!(fail(&sandbox, 1, "import first.csv twice.csv").contains("given twice"));
    assert!(fail(&sandbox, 1, "import voxel=first.csv").contains("uses this name"));
    assert!(fail(&sandbox, 1, "import ../x=first.csv").contains("letters"));
    run(&sandbox, "export out --format csv");
    let after = fs::read_to_string(sandbox.path("out/first.csv")).unwrap();
    assert!(before.lines().all(|line| after.lines().any(|kept| kept == line)));
}

#[test]
fn a_second_import_appends_and_rows_keep_their_order() {
    let sandbox = Sandbox::new();
    sandbox.write("v.csv", "z,1\nb,2\n");
    run(&sandbox, "import v:l2=v.csv");
    sandbox.write("v.csv", "a,3\nz,4\n");
    assert_eq!(run(&sandbox, "import v.csv")["columns"][0]["distance"], "l2");
    run(&sandbox, "export out --format csv");
    let rows = fs::read_to_string(sandbox.path("out/v.csv")).unwrap();
    assert!(rows.lines().rev().take(3).eq(["a,3", "b,2", "z,4"]), "{rows}");
    assert!(fail(&sandbox, 1, "import v:l1=v.csv").contains("--replace"));
}

#[test]
fn rows_leave_with_their_last_column() {
    let sandbox = points_on_lines();
    sandbox.write("first.csv", "q,0\na,1\n");
    assert_eq!(run(&sandbox, "import first.csv --replace")["columns"][0]["missing"], 4);
    assert_eq!(run(&sandbox, "search q")["left_out"], 4);
    run(&sandbox, "import --remove second");
    assert_eq!(run(&sandbox, "status")["models"], 2);
}

#[test]
fn numbers_that_a_distance_would_clamp_or_overflow_are_refused() {
    let sandbox = super::rods_and_plates();
    let refusal = super::fail(&sandbox, 2, "search lib/rods/rod0.stl --norm 0.05");
    assert!(refusal.contains("overflow"), "{refusal}");
    super::run(&sandbox, "search lib/rods/rod0.stl --norm 0.5");

    let sandbox = crate::sandbox::Sandbox::new();
    let rows = |last| format!("a{}\nb{},{last}\n", ",0.5".repeat(64), ",0".repeat(63));
    sandbox.write("v.csv", rows(7));
    assert!(super::fail(&sandbox, 1, "import v:compact=v.csv").contains("within ±1, not 7"));
    sandbox.write("v.csv", rows(1));
    super::run(&sandbox, "import v:compact=v.csv");
}
