//! Libraries that are damaged, out of date, too new, or not libraries at all.

use std::fs;

use serde_json::json;

use crate::index::{counts, write_boxes};
use crate::records::{database, records, tamper};
use crate::sandbox::Sandbox;

fn indexed() -> Sandbox {
    index_boxes(Sandbox::new())
}

fn index_boxes(sandbox: Sandbox) -> Sandbox {
    write_boxes(&sandbox, &["m/a.stl", "m/b.stl", "m/c.stl"]);
    sandbox.json(&["index", "m", "--descriptors", "voxel,silhouette"]);
    sandbox
}

#[track_caller]
fn assert_refused_untouched(sandbox: &Sandbox, cause: &str) {
    let before = fs::read(sandbox.path("library.db")).unwrap();
    for arguments in [&["index", "m"][..], &["status"], &["check"], &["forget", "m"]] {
        let message = sandbox.failure(1, arguments);
        assert!(message.contains("library.db") && message.contains(cause), "{message}");
    }
    assert!(fs::read(sandbox.path("library.db")).unwrap() == before);
}

#[test]
fn check_makes_lost_and_malformed_records_again() {
    let sandbox = indexed();
    let sound = records(&sandbox, "library.db");
    assert_eq!(sandbox.json(&["check"]), json!({"ok": true, "repaired": [], "problems": []}));
    for damage in [
        "UPDATE vectors SET vector = substr(vector, 1, 1) WHERE shape = (SELECT min(shape) FROM vectors)",
        "DELETE FROM vectors WHERE shape = (SELECT min(shape) FROM vectors) AND column_id = 1",
        "DELETE FROM models WHERE id = (SELECT min(id) FROM models)",
    ] {
        tamper(&sandbox, damage);
        assert_ne!(sandbox.json(&["check"])["repaired"], json!([]), "{damage}");
        assert!(records(&sandbox, "library.db") == sound, "{damage}");
    }
}

#[test]
fn check_fails_when_it_needs_files_that_are_out_of_reach() {
    let sandbox = indexed();
    tamper(&sandbox, "DELETE FROM vectors");
    fs::rename(sandbox.path("m"), sandbox.path("unplugged")).unwrap();
    assert!(sandbox.failure(1, &["check"]).contains("out of reach: 3"));
}

#[test]
fn check_reports_a_damaged_database_and_leaves_it_untouched() {
    let sandbox = index_boxes(Sandbox::with_file());
    let sql =
        "SELECT rootpage, page_size FROM sqlite_schema, pragma_page_size WHERE name = 'models'";
    let (page, size): (u32, u32) =
        database(&sandbox, "library.db").query_row(sql, [], |row| row.try_into()).unwrap();
    let mut bytes = fs::read(sandbox.path("library.db")).unwrap();
    bytes[((page - 1) * size) as usize..][..64].fill(0xff);
    sandbox.write("library.db", &bytes);
    assert!(sandbox.failure(1, &["check"]).contains("damaged"));
    assert!(fs::read(sandbox.path("library.db")).unwrap() == bytes);
}

#[test]
fn vectors_of_an_older_descriptor_are_never_compared_and_index_renews_them() {
    let sandbox = indexed();
    let sound = records(&sandbox, "library.db");
    tamper(
        &sandbox,
        "UPDATE vector_columns SET version = 0 WHERE name = 'voxel';
         UPDATE vectors SET vector = (SELECT vector FROM vectors WHERE shape = 1 AND column_id = 1)
        
         WHERE column_id = 1",
    );
    assert_eq!(sandbox.json(&["status"])["outdated_descriptors"], json!(["voxel"]));
    let search = ["search", "m/a.stl", "--method", "voxel"];
    assert!(sandbox.failure(1, &search).contains("run \"akin3d index\""));
    assert_eq!(counts(&sandbox.json(&["index"])), [0, 3, 0, 0]);
    assert!(records(&sandbox, "library.db") == sound);
}

#[test]
fn vectors_of_a_newer_descriptor_are_not_overwritten() {
    let sandbox = indexed();
    tamper(&sandbox, "UPDATE vector_columns SET version = 1000 WHERE name = 'voxel'");
    let before = records(&sandbox, "library.db");
    assert!(sandbox.failure(1, &["index"]).contains("upgrade akin3d"));
    assert!(records(&sandbox, "library.db") == before);
}

#[test]
fn a_library_of_a_newer_format_is_refused_untouched() {
    let sandbox = index_boxes(Sandbox::with_file());
    tamper(&sandbox, "PRAGMA user_version = 1000");
    assert_refused_untouched(&sandbox, "upgrade akin3d");
}

#[test]
fn a_file_that_is_no_library_is_refused_untouched() {
    let sandbox = Sandbox::with_file();
    write_boxes(&sandbox, &["m/a.stl"]);
    tamper(&sandbox, "CREATE TABLE accounts (name TEXT); PRAGMA user_version = 1");
    assert_refused_untouched(&sandbox, "not an akin3d library");
    for text in ["x", "solid a model, named as the library by mistake"] {
        sandbox.write("library.db", text);
        assert_refused_untouched(&sandbox, "not an akin3d library");
    }
    assert_eq!(fs::read_dir(sandbox.path("")).unwrap().count(), 2);
}

#[test]
fn only_a_scan_makes_a_library_and_by_default_in_the_data_folder() {
    let sandbox = Sandbox::new();
    assert!(sandbox.failure(1, &["status"]).contains("no library here yet"));
    assert!(!sandbox.path("library.db").exists());
    if cfg!(target_os = "linux") {
        write_boxes(&sandbox, &["m/a.stl"]);
        crate::sandbox::expect_status(sandbox.command(&["index", "m"]).env_remove("AKIN3D_DB"), 0);
        assert!(sandbox.path("home/.local/share/akin3d/library.db").exists());
    }
}
