//! The descriptor `vision`, with the real model.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, Instant};

use akin3d_formats::write_stl;
use akin3d_library::{
    IfMissing, IndexOptions, Library, Up, parse_set, read_model, thumbnail_of, unobserved,
};
use akin3d_mesh::Mesh;
use akin3d_mesh::glam::DAffine3;
use akin3d_shapes::{Family, random_pose};
use serde_json::{Value, json};

use crate::sandbox::{Sandbox, expect_status};
use crate::watch::Watch;

const ADD: [&str; 4] = ["index", "models", "--descriptors", "default,vision"];
const HOUSE: &[u8] = include_bytes!("../../../vision/tests/reference/house.png");

fn member(family: &str, seed: u64) -> Mesh {
    Family::named(family).unwrap().generate(seed)
}

/// A folder for each family, whose name no search sees.
fn with_models(families: &[&str], count: u64) -> Sandbox {
    let sandbox = Sandbox::new();
    for (family, seed) in families.iter().flat_map(|it| (0..count).map(move |seed| (it, seed))) {
        sandbox.write(format!("models/{family}/{seed}.stl"), write_stl(&member(family, seed)));
    }
    sandbox
}

fn families(found: &Value) -> Vec<String> {
    let paths = found["results"].as_array().unwrap().iter().map(|it| it["path"].as_str().unwrap());
    paths.map(|path| path.rsplit(['/', '\\']).nth(1).unwrap().into()).collect()
}

fn best(sandbox: &Sandbox, arguments: &[&str]) -> Vec<String> {
    families(&sandbox.json(&[&["search", "-n", "2"], arguments].concat()))
}

/// Adds the descriptor, and embeds nothing.
fn unembedded(sandbox: &Sandbox) -> Library {
    let library = Library::open(Path::new(&sandbox.location()), IfMissing::Create).unwrap();
    let descriptors = parse_set("vision").unwrap();
    let options = IndexOptions { descriptors, embed: false, ..IndexOptions::default() };
    library.index(&[sandbox.path("models")], &options, &mut unobserved).unwrap();
    library
}

#[track_caller]
fn wait_until_embedded(sandbox: &Sandbox) {
    let start = Instant::now();
    while sandbox.json(&["status"])["unembedded"] != 0 {
        assert!(start.elapsed() < Duration::from_secs(200));
        std::thread::sleep(Duration::from_millis(200));
    }
}

#[test]
fn words_and_images_find_models_with_filters_and_other_examples() {
    let sandbox = with_models(&["chair", "house", "airplane", "teapot"], 2);
    sandbox.write("drawing.PNG", HOUSE);
    assert_eq!(sandbox.json(&ADD)["embedded"], 8);
    assert_eq!(best(&sandbox, &["--text", "A teapot!"]), ["teapot"; 2]);
    assert_eq!(best(&sandbox, &["drawing.PNG"]), ["house"; 2]);
    assert_eq!(best(&sandbox, &["--text", "teapot", "--folder", "models/chair"]), ["chair"; 2]);
    for (unlike, left) in [("drawing.PNG", "chair"), ("models/chair/0.stl", "house")] {
        assert_eq!(
            best(&sandbox, &["--text", "a chair and a house", "--unlike", unlike]),
            [left; 2]
        );
    }
    let mixed = best(&sandbox, &["--text", "an object", "--like", "models/airplane/0.stl"]);
    assert!(mixed[0] == "airplane" && mixed[1] != "airplane", "{mixed:?}");

    assert_eq!(sandbox.json(&["search", "--text", "chair"])["nothing_fits"], false);
    let unfit = expect_status(&mut sandbox.command(&["search", "--text", "a banana"]), 0);
    assert!(String::from_utf8_lossy(&unfit.stderr).contains("nothing in the library fits"));
    assert!(sandbox.failure(2, &["search", "--text", " ?"]).contains("no words"));
    assert!(sandbox.failure(2, &["search", "drawing.PNG", "--parts"]).contains("leave out"));
    sandbox.write("cut.png", &HOUSE[..200]);
    assert!(sandbox.failure(1, &["search", "cut.png"]).contains("cut.png: the image is damaged"));
}

#[test]
fn it_joins_every_method_keeps_copies_first_and_can_be_dropped() {
    let sandbox = with_models(&["chair", "table", "mug"], 2);
    sandbox.write("turned.stl", write_stl(&member("table", 1).transformed(random_pose(3))));
    sandbox.text(&["index", "models"]);
    let before = sandbox.json(&["search", "turned.stl"]);
    let report = sandbox.json(&ADD);
    assert_eq!([&report["described"], &report["embedded"]], [0, 6]);
    assert_eq!(sandbox.json(&["index"])["embedded"], 0);
    assert_eq!(sandbox.json(&["check"]), json!({ "ok": true, "repaired": [], "problems": [] }));

    let after = sandbox.json(&["search", "turned.stl"]);
    assert_eq!(after["results"][0]["path"], before["results"][0]["path"]);
    assert!(after["results"][0]["similarity"].as_f64().unwrap() > 0.98, "{after}");
    assert!(after["descriptors"]["vision"]["weight"].as_f64().unwrap() > 0.3);
    assert_eq!(best(&sandbox, &["turned.stl", "--parts"])[0], "table");
    sandbox.text(&["label", "folders"]);
    let paper = sandbox.json(&["search", "models/mug/0.stl", "--method", "entropy-combination"]);
    assert!(paper["descriptors"]["vision"]["impurity"].as_f64().unwrap() > 0.0);

    sandbox.text(&["index", "--drop", "vision"]);
    assert!(sandbox.failure(1, &["search", "--text", "mug"]).contains("default,vision"));
    assert!(sandbox.json(&["search", "turned.stl"])["descriptors"]["vision"].is_null());
}

#[test]
fn a_library_is_useful_with_few_models_embedded_and_the_next_scan_does_the_rest() {
    let sandbox = with_models(&["chair", "airplane", "teapot", "gear"], 9);
    let library = unembedded(&sandbox);
    assert_eq!(best(&sandbox, &["models/gear/0.stl"]), ["gear"; 2]);
    library.embed_shapes(&library.unembedded().unwrap()[..6], 1, &mut unobserved).unwrap();
    for family in ["chair", "airplane", "teapot", "gear"] {
        let found = sandbox.json(&["search", "--text", family, "-n", "5"]);
        assert_eq!((families(&found), &found["unembedded"]), (vec![family.into(); 5], &json!(30)));
        assert_eq!(best(&sandbox, &[&format!("models/{family}/0.stl")]), [family; 2]);
    }
    fs::remove_dir_all(sandbox.path("models/gear")).unwrap();
    let embedded = sandbox.json(&["index"])["embedded"].as_u64().unwrap();
    assert!((21..25).contains(&embedded), "{embedded}");
    assert_eq!(sandbox.json(&["status"])["unembedded"], 0);
}

#[test]
fn a_watch_embeds_what_is_there_and_what_comes() {
    let sandbox = with_models(&["chair"], 2);
    let watch = Watch::start(&sandbox, &ADD[1..]);
    watch.expect([2, 0, 0]);
    sandbox.write("models/teapot/0.stl", write_stl(&member("teapot", 0)));
    watch.expect([1, 0, 0]);
    wait_until_embedded(&sandbox);
    assert_eq!(best(&sandbox, &["--text", "teapot"]), ["teapot", "chair"]);
}

#[test]
fn a_server_embeds_meanwhile_answers_words_and_images_and_stands_models_up() {
    struct Running(std::process::Child);
    impl Drop for Running {
        fn drop(&mut self) {
            self.0.kill().unwrap();
            self.0.wait().unwrap();
        }
    }
    let sandbox = with_models(&["house"], 1);
    let lying = member("chair", 1).transformed(DAffine3::from_mat3(Up::Y.to_z_up().transpose()));
    sandbox.write("models/chair/1.stl", write_stl(&lying));
    drop(unembedded(&sandbox));
    let mut serve = sandbox.command(&["serve", "--port", "0", "--json"]);
    let mut server = Running(serve.stdout(Stdio::piped()).spawn().unwrap());
    let line = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let url = line.parse::<Value>().unwrap()["url"].as_str().unwrap().to_owned();
    let host = url.split('/').nth(2).unwrap();
    let ask = |request: &str, body: &[u8]| {
        let (mut stream, mut answer) = (TcpStream::connect(host).unwrap(), Vec::new());
        let head = format!("{request} HTTP/1.0\r\nHost: {host}\r\nContent-Length: {}", body.len());
        stream.write_all(&[head.as_bytes(), b"\r\n\r\n", body].concat()).unwrap();
        stream.read_to_end(&mut answer).unwrap();
        answer.split_off(answer.windows(4).position(|it| it == b"\r\n\r\n").unwrap() + 4)
    };
    let first = |answer: Vec<u8>| {
        serde_json::from_slice::<Value>(&answer).unwrap()["results"][0]["model"].take()
    };
    wait_until_embedded(&sandbox);
    assert_eq!(first(ask("POST /api/search", HOUSE))["name"], "0.stl");
    let chair = first(ask("GET /api/search?text=a+chair", b""));
    assert_eq!(chair["name"], "1.stl");

    let picture = ask(&format!("GET {}", chair["thumbnail"].as_str().unwrap()), b"");
    let stored = read_model(&sandbox.path("models/chair/1.stl")).unwrap().scene.into_mesh();
    assert!(picture == thumbnail_of(&stored.transformed(DAffine3::from_mat3(Up::Y.to_z_up()))));
    let mesh = ask(&format!("GET /api/models/{}/mesh", chair["id"].as_str().unwrap()), b"");
    let words = mesh.as_chunks::<4>().0;
    let vertices = words[3..][..3 * u32::from_le_bytes(words[0]) as usize].chunks(3);
    let top = vertices.map(|vertex| f32::from_le_bytes(vertex[2])).fold(0.0, f32::max);
    assert!((2.0 * top / lying.bounds().size().y - 1.0).abs() < 1e-3, "{top}");
}

#[test]
fn nothing_is_fetched_unless_it_is_asked_for_and_a_failure_changes_nothing() {
    let sandbox = with_models(&["chair"], 2);
    let hub = TcpListener::bind("127.0.0.1:0").unwrap();
    hub.set_nonblocking(true).unwrap();
    let address = hub.local_addr().unwrap();
    let run = |arguments: &[&str], status| {
        let mut command = sandbox.command(arguments);
        for name in ["HF_HUB_CACHE", "HF_ASSETS_CACHE", "HF_HUB_OFFLINE", "AKIN3D_VISION_MODEL"] {
            command.env_remove(name);
        }
        command.env("HF_HOME", sandbox.path("hf")).env("HF_ENDPOINT", format!("http://{address}"));
        let output = expect_status(command.env("HF_HUB_DOWNLOAD_TIMEOUT", "1"), status);
        String::from_utf8(output.stderr).unwrap()
    };
    run(&["index", "models", "--descriptors", "all"], 0);
    let advice = run(&["search", "--text", "chair"], 1);
    assert!(
        advice.contains("akin3d index --descriptors default,vision") && advice.contains("815 MB")
    );
    assert!(hub.accept().is_err() && !sandbox.path("hf").exists());

    let failure = run(&ADD, 1);
    assert!(failure.starts_with("Downloading the vision model from Hugging Face (815 MB)"));
    assert!(failure.contains("could not download") && failure.contains("AKIN3D_VISION_MODEL"));
    assert!(!sandbox.text(&["status"]).contains("vision"));
}
