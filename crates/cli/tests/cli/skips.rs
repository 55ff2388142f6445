//! What looks like a model or an archive is read, or listed with its true cause.

use std::fs;

use crate::archives::zip_of;
use crate::index::{counts, reason, write_boxes};
use crate::sandbox::{Sandbox, box_stl, case};

#[test]
fn tar_in_xz_is_read_and_each_volume_of_a_split_archive_is_listed() {
    let sandbox = Sandbox::new();
    let mut last_volume = zip_of([("a.stl", box_stl([1.0; 3]))]);
    let disk_number = last_volume.len() - 18;
    last_volume[disk_number] = 1;
    sandbox.write("m/set.zip", last_volume);
    sandbox.write("m/set.z01", "PK\x07\x08");
    let report = sandbox.json(&["index", "m", &case("readers/split")]);
    assert_eq!(counts(&report), [1, 0, 0, 0]);
    for name in ["kit.zip.001", "kit.zip.002", "set.zip", "set.z01"] {
        assert!(reason(&report, name).starts_with("a split archive is unsupported; unpack it"));
    }
}

#[test]
fn each_skip_has_its_true_cause_and_a_next_step() {
    let sandbox = Sandbox::new();
    let three_mf = fs::read(case("readers/3mf-prusa3-modifier.3mf")).unwrap();
    let files: [(&str, &[u8], &str); 7] = [
        ("project.stl", &three_mf, "rename it to end in .3mf"),
        ("mesh.3mf", &box_stl([1.0; 3]).into_bytes(), "rename it to end in .stl"),
        ("kit.rar", b"Rar!\x1a\x07", "unpack it"),
        ("kit.tar.zst", b"(\xb5/\xfd", "unpack it"),
        ("photos.zip", &zip_of([("a.jpg", "")]), "holds no model"),
        ("arm.prt.3", b"#UGC", "Creo"),
        ("empty.stl", b"", "empty; copy"),
    ];
    files.iter().for_each(|(name, content, _)| drop(sandbox.write(format!("m/{name}"), content)));
    let report = sandbox.json(&["index", "m"]);
    for (name, _, cause) in files {
        assert!(reason(&report, name).contains(cause), "{}", reason(&report, name));
    }
}

#[test]
fn skips_are_summed_up_by_cause() {
    let sandbox = Sandbox::new();
    (0..150).for_each(|at| drop(sandbox.write(format!("m/{at:03}.scad"), "cube(1);")));
    sandbox.write("m/z.stl", "");
    let text = sandbox.text(&["index", "m"]);
    let lines = Vec::from_iter(text.lines());
    assert_eq!(lines.len(), 4, "{text}");
    assert!(lines[0].starts_with("skipped 150 files") && lines[0].contains("OpenSCAD"), "{text}");
    assert!(lines[1].contains("z.stl: the file is empty"), "{text}");
}

#[test]
fn accents_match_in_either_unicode_form() {
    let (composed, apart) = ("Geh\u{e4}use", "Geha\u{308}use");
    for (on_disk, typed) in [(composed, apart), (apart, composed)] {
        let sandbox = Sandbox::new();
        write_boxes(&sandbox, &["m/a.stl", &format!("m/{on_disk}.stl")]);
        assert_eq!(counts(&sandbox.json(&["index", "m"]))[0], 2);
        for pattern in [typed.to_owned(), format!("{}*", typed.to_uppercase())] {
            let found = sandbox.json(&["search", "m/a.stl", "--name", &pattern]);
            assert_eq!(found["results"].as_array().unwrap().len(), 1, "{pattern}");
        }
        sandbox.json(&["info", &format!("m/{typed}.stl")]);
        let report = sandbox.json(&["index", "m", "--exclude", &format!("{typed}*")]);
        assert_eq!(counts(&report), [0, 0, 1, 1]);

        let gltf = fs::read_to_string(case("readers/gltf-hidden-node.gltf")).unwrap();
        let uri = gltf.split('"').find(|text| text.starts_with("data:")).unwrap();
        sandbox.write("n/a.gltf", gltf.replace(uri, &format!("{typed}.bin")));
        let corners = (0..216).flat_map(|at| ((at * at % 7) as f32).to_le_bytes());
        sandbox.write(format!("n/{on_disk}.bin"), Vec::from_iter(corners));
        assert_eq!(sandbox.json(&["info", "n/a.gltf"])["models"][0]["triangles"], 12);
    }
}
