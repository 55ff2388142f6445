//! Marks and labels follow their files.

use std::fs;

use serde_json::Value;

use crate::sandbox::{Sandbox, box_stl};
use crate::watch::Watch;

fn relative(sandbox: &Sandbox, path: &Value) -> String {
    let inside = path.as_str().unwrap().strip_prefix(sandbox.path("").to_str().unwrap());
    inside.unwrap().trim_end_matches(".stl").replace('\\', "/")
}

fn marks(sandbox: &Sandbox) -> Vec<String> {
    let pairs = sandbox.json(&["not-duplicate"])["pairs"].as_array().unwrap().clone();
    pairs.iter().map(|pair| [0, 1].map(|end| relative(sandbox, &pair[end])).join(" ")).collect()
}

fn groups(sandbox: &Sandbox) -> Vec<String> {
    let groups = sandbox.json(&["duplicates"])["groups"].as_array().unwrap().clone();
    let names = |group: &Value| {
        let members = group["members"].as_array().unwrap().iter();
        Vec::from_iter(members.map(|it| relative(sandbox, &it["path"]))).join(" ")
    };
    groups.iter().map(names).collect()
}

fn rename(sandbox: &Sandbox, from: &str, to: &str) {
    fs::rename(sandbox.path(from), sandbox.path(to)).unwrap();
}

/// Byte copies, of which `a` and `b` are marked.
fn marked_copies(names: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    for name in names {
        sandbox.write(format!("m/{name}.stl"), box_stl([1.0, 2.0, 3.0]));
    }
    sandbox.json(&["index", "m"]);
    sandbox.json(&["not-duplicate", "m/a.stl", "m/b.stl"]);
    sandbox
}

#[test]
fn a_mark_among_byte_copies_acts_on_its_own_pair_only() {
    let sandbox = marked_copies(&["a", "b", "c", "d"]);
    assert_eq!(groups(&sandbox), ["m/a m/c m/d"]);
    sandbox.json(&["not-duplicate", "m/b.stl", "m/a.stl"]);
    sandbox.json(&["not-duplicate", "m/a.stl", "m/c.stl"]);
    assert_eq!(marks(&sandbox), ["m/a m/b", "m/a m/c"]);
    assert_eq!(groups(&sandbox), ["m/a m/d", "m/b m/c"]);
    sandbox.failure(1, &["not-duplicate", "--forget", "m/a.stl", "m/d.stl"]);
    sandbox.json(&["not-duplicate", "--forget", "m/b.stl", "m/a.stl"]);
    assert_eq!(marks(&sandbox), ["m/a m/c"]);
    assert_eq!(groups(&sandbox), ["m/a m/b m/d"]);
}

#[test]
fn a_mark_follows_renames_moves_and_a_relocation() {
    let sandbox = marked_copies(&["a", "b", "c"]);
    rename(&sandbox, "m/b.stl", "m/z.stl");
    sandbox.json(&["index"]);
    assert_eq!(
        (marks(&sandbox), groups(&sandbox)),
        (vec!["m/a m/z".into()], vec!["m/a m/c".into()])
    );

    rename(&sandbox, "m", "kit");
    fs::create_dir(sandbox.path("m")).unwrap();
    rename(&sandbox, "kit", "m/kit");
    sandbox.json(&["index"]);
    assert_eq!(marks(&sandbox), ["m/kit/a m/kit/z"]);

    rename(&sandbox, "m", "n");
    sandbox.json(&["relocate", "m", "n"]);
    assert_eq!(marks(&sandbox), ["n/kit/a n/kit/z"]);

    // A move to another drive is a copy, and then a deletion.
    fs::copy(sandbox.path("n/kit/z.stl"), sandbox.path("n/z.stl")).unwrap();
    sandbox.json(&["index"]);
    fs::remove_file(sandbox.path("n/kit/z.stl")).unwrap();
    sandbox.json(&["index"]);
    assert_eq!(marks(&sandbox), ["n/kit/a n/z"]);
    assert_eq!(groups(&sandbox), ["n/kit/a n/kit/c"]);
}

#[test]
fn a_mark_waits_while_its_file_is_in_quarantine() {
    let sandbox = marked_copies(&["a", "b", "c", "d"]);
    let [keep, gone] = ["m/d.stl", "m/b.stl"].map(|it| sandbox.path(it).display().to_string());
    sandbox.write("plan.txt", format!("keep {keep}\nmove {gone}\n"));
    sandbox.json(&["cleanup", "apply", "plan.txt"]);
    assert_eq!((marks(&sandbox), groups(&sandbox)), (vec![], vec!["m/a m/c m/d".into()]));
    sandbox.json(&["cleanup", "undo"]);
    assert_eq!(marks(&sandbox), ["m/a m/b"]);
}

#[test]
fn a_mark_still_protects_a_file_that_is_saved_again() {
    let sandbox = marked_copies(&["a", "b"]);
    for saved in ["m/a.stl", "m/b.stl"] {
        sandbox.write(saved, box_stl([1.0, 2.0, 3.0]).replace("box", "saved again"));
        sandbox.json(&["index"]);
        assert_eq!((marks(&sandbox), groups(&sandbox)), (vec!["m/a m/b".into()], vec![]));
    }
}

/// Two boxes, of which `a` has a label.
fn labelled_box() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("m/a.stl", box_stl([1.0, 2.0, 3.0]));
    sandbox.write("m/b.stl", box_stl([1.0, 1.0, 9.0]));
    sandbox.json(&["index", "m"]);
    sandbox.write("labels.csv", "id,class\na.stl,brick\n");
    sandbox.json(&["label", "labels.csv"]);
    sandbox
}

fn labelled(sandbox: &Sandbox) -> Vec<String> {
    sandbox.write("query.stl", box_stl([4.0; 3]));
    let found = sandbox.json(&["search", "query.stl"])["results"].as_array().unwrap().clone();
    let labelled = found.iter().filter(|it| it["class"] == "brick");
    let mut names = Vec::from_iter(labelled.map(|it| relative(sandbox, &it["path"])));
    names.sort();
    names
}

#[test]
fn a_label_outlasts_a_save_that_pauses_under_a_watch() {
    let sandbox = labelled_box();
    sandbox.write("m/c.stl", box_stl([7.0; 3]));
    let watch = Watch::start(&sandbox, &[]);
    watch.expect([1, 0, 0]);
    let pauses: [fn(&Sandbox); 2] = [
        |sandbox| _ = sandbox.write("m/a.stl", ""),
        |sandbox| fs::remove_file(sandbox.path("m/a.stl")).unwrap(),
    ];
    for (pause, height) in pauses.into_iter().zip([4.0, 5.0]) {
        pause(&sandbox);
        watch.expect([0, 0, 1]);
        sandbox.write("m/a.stl", box_stl([1.0, 2.0, height]));
        watch.expect([1, 0, 0]);
        assert_eq!(labelled(&sandbox), ["m/a"]);
    }
}

#[test]
fn a_label_waits_for_an_unsound_file_but_not_for_a_deleted_one() {
    let sandbox = labelled_box();
    for content in ["", "solid cut off", &box_stl([1.0, 2.0, 4.0])] {
        sandbox.write("m/a.stl", content);
        sandbox.json(&["index"]);
    }
    assert_eq!(labelled(&sandbox), ["m/a"]);
    fs::remove_file(sandbox.path("m/a.stl")).unwrap();
    sandbox.json(&["index"]);
    sandbox.write("m/a.stl", box_stl([8.0, 8.0, 1.0]));
    sandbox.json(&["index"]);
    assert_eq!(labelled(&sandbox), [""; 0]);
}

#[test]
fn files_that_swap_names_keep_their_own_labels_and_marks() {
    let sandbox = labelled_box();
    sandbox.write("m/turned.stl", box_stl([3.0, 2.0, 1.0]));
    sandbox.json(&["index"]);
    sandbox.json(&["not-duplicate", "m/a.stl", "m/turned.stl"]);
    for (from, to) in [("m/a.stl", "aside"), ("m/b.stl", "m/a.stl"), ("aside", "m/b.stl")] {
        rename(&sandbox, from, to);
    }
    sandbox.json(&["index"]);
    assert_eq!(labelled(&sandbox), ["m/b"]);
    assert_eq!(marks(&sandbox), ["m/b m/turned"]);
}

#[test]
#[cfg(unix)]
fn a_server_whose_library_was_replaced_refuses_a_label() {
    use std::io::{BufRead, BufReader, Read, Write};

    let sandbox = Sandbox::with_file();
    sandbox.write("m/a.stl", box_stl([1.0, 2.0, 3.0]));
    sandbox.json(&["index", "m"]);
    let mut serve = sandbox.command(&["serve", "--port", "0", "--json"]);
    let mut server = serve.stdout(std::process::Stdio::piped()).spawn().unwrap();
    let announced = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let url = announced.parse::<Value>().unwrap()["url"].as_str().unwrap().to_owned();
    let host = url.trim_start_matches("http://").trim_end_matches('/');
    let put_label = || {
        let (mut stream, body) = (std::net::TcpStream::connect(host).unwrap(), r#"{"class":"a"}"#);
        let head =
            format!("PUT /api/models/1/label HTTP/1.0\r\nHost: {host}\r\nContent-Length: 13");
        write!(stream, "{head}\r\nContent-Type: application/json\r\n\r\n{body}").unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).map(|_| response).unwrap()
    };
    let before = put_label();
    for suffix in ["", "-wal", "-shm"] {
        fs::remove_file(sandbox.path(format!("library.db{suffix}"))).unwrap();
    }
    sandbox.json(&["index", "m"]);
    let after = put_label();
    server.kill().and_then(|()| server.wait()).unwrap();
    assert!(before.contains("200 OK"), "{before}");
    assert!(!after.contains("200 OK") && after.contains("replaced"), "{after}");
}
