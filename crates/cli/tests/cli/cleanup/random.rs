//! Random trees under random options, edits, kills and undos.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::edit_plan;
use crate::sandbox::{Sandbox, box_stl};

const QUARANTINE: &str = ".akin3d-quarantine";
const BINS: [&str; 2] = [".Trash-1000", "#recycle"];
const FOLDERS: [&str; 7] = ["", "kit", "kit/base", "knight/base", "a (2)", BINS[0], BINS[1]];
const STEMS: [&[u8]; 6] = [b"a", b"wheel_1", b"caf\xe9", b"x\nmove \"y\"", b"-#\\ ", b"\xc3\xa4"];
const MARKS: [&str; 6] = ["", "", " (1)", " - Copy", " copy 2", " 2"];

/// The bytes that each path gives, through any link.
type Tree = BTreeMap<PathBuf, Option<Vec<u8>>>;

fn tree(folder: &Path) -> Tree {
    let paths = fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    let below = |path: PathBuf| match path.is_dir() {
        true => tree(&path),
        false => Tree::from([(path.clone(), fs::read(path).ok())]),
    };
    paths.flat_map(below).collect()
}

/// Models 0 and 1 are of one shape, and so are 2 and 3.
fn model(number: usize) -> Vec<u8> {
    let long = 4.0 + (number / 2) as f64;
    box_stl(if number.is_multiple_of(2) { [1.0, 2.0, long] } else { [long, 1.0, 2.0] }).into()
}

fn grow(sandbox: &Sandbox, random: &mut Pcg64) {
    let mut files = vec![sandbox.write("m/kit/first.stl", model(0))];
    sandbox.write("m/kit/notes.txt", "print slowly");
    for _ in 0..40 {
        let name =
            [STEMS.choose(random).unwrap(), MARKS.choose(random).unwrap().as_bytes(), b".stl"];
        let folder = sandbox.path("m").join(FOLDERS.choose(random).unwrap());
        let path = folder.join(OsStr::from_bytes(&name.concat()));
        let is_binned = BINS.iter().any(|bin| folder.ends_with(bin));
        fs::create_dir_all(folder).unwrap();
        let earlier = files.choose(random).unwrap();
        match random.random_range(0..20) {
            _ if path.exists() => {}
            // A link that was thrown away does not hold its target in place.
            0 if !is_binned => std::os::unix::fs::symlink(earlier, path).unwrap(),
            1 => fs::hard_link(earlier, path).unwrap(),
            _ => files.push(sandbox.write(path, model(random.random_range(0..4)))),
        }
    }
    for copy in ["m/kit (1)", "m/kit (1) - Copy", "m/release 2"] {
        for (path, bytes) in
            tree(&sandbox.path("m/kit")).into_iter().filter(|_| files.len() % 3 > 0)
        {
            let inside = path.strip_prefix(sandbox.path("m/kit")).unwrap();
            sandbox.write(Path::new(copy).join(inside), bytes.unwrap());
        }
    }
}

fn edit_line(line: &str, random: &mut Pcg64) -> String {
    match random.random_range(0..120) {
        0 => line.replacen("keep", "move", 1),
        1..6 => line.replacen("move", "keep", 1),
        6..10 => "#".into(),
        _ => line.into(),
    }
}

/// Runs a command, which may fail, and perhaps kills it once the quarantine changes.
fn run_or_kill(sandbox: &Sandbox, arguments: &[&str], random: &mut Pcg64) {
    let stamp = || sandbox.path("m").join(QUARANTINE).metadata().and_then(|it| it.modified()).ok();
    let (before, mut command) = (stamp(), sandbox.command(arguments));
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    if random.random_bool(0.5) {
        while stamp() == before && child.try_wait().unwrap().is_none() {}
        std::thread::sleep(Duration::from_micros(random.random_range(0..2000)));
        child.kill().unwrap();
    }
    assert_ne!(child.wait().unwrap().code(), Some(101), "{arguments:?} panicked");
}

/// Returns how many files were in quarantine.
fn play(seed: u64) -> usize {
    let (sandbox, random) = (&Sandbox::new(), &mut Pcg64::seed_from_u64(seed));
    let root = sandbox.path("m");
    grow(sandbox, random);
    sandbox.json(&["index", "m"]);
    let _ = sandbox.command(&["index", "m/#recycle"]).output();
    let mut options = vec!["cleanup", "plan", "plan.txt"];
    options.extend(["--any-name", "--across-folders"].iter().filter(|_| random.random_bool(0.3)));
    options.extend(*[&[][..], &["--allow-same"], &["--link"]].choose(random).unwrap());
    for option in ["--folder", "--protect", "--prefer"] {
        options.extend(random.random_bool(0.2).then_some([option, "m/kit"]).into_iter().flatten());
    }
    sandbox.json(&options);
    let text = fs::read_to_string(sandbox.path("plan.txt")).unwrap();
    let lines = Vec::from_iter(text.lines().map(|line| edit_line(line, random)));
    let line_end = ["\n", "\r", "\r\n"].choose(random).unwrap();
    edit_plan(sandbox, |_| lines.join(line_end));
    for (path, number) in Vec::from_iter(tree(&root).into_keys()).sample(random, 3).zip([0, 4, 6]) {
        fs::write(path, model(number)).unwrap();
    }

    let mut before = tree(&root);
    let is_live =
        |path: &Path| !path.iter().any(|it| it == QUARANTINE || BINS.iter().any(|bin| it == *bin));
    let has_live = |tree: &Tree, bytes: &[u8]| {
        tree.iter().any(|(path, it)| it.as_deref() == Some(bytes) && is_live(path))
    };
    let check = |before: &Tree| {
        let now = tree(&root);
        for (path, bytes) in before {
            let inside = path.strip_prefix(&root).unwrap();
            let is_held = now
                .iter()
                .any(|(held, it)| it == bytes && !is_live(held) && held.ends_with(inside));
            assert!(
                now.get(path).map_or(is_held, |it| it == bytes),
                "seed {seed}: {path:?} is lost"
            );
            let bytes = bytes.as_ref().unwrap();
            let twin = (0..4).find(|&it| model(it) == *bytes && options.contains(&"--allow-same"));
            let is_kept =
                has_live(&now, bytes) || twin.is_some_and(|it| has_live(&now, &model(it ^ 1)));
            assert!(is_kept || !is_live(path), "seed {seed}: {path:?} has no live copy");
            let is_protected = options.contains(&"--protect") && inside.starts_with("kit");
            assert!(
                now.contains_key(path) || is_live(path) && !is_protected,
                "seed {seed}: {path:?}"
            );
        }
    };
    for _ in 0..random.random_range(1..3) {
        run_or_kill(sandbox, &["cleanup", "apply", "plan.txt"], random);
        check(&before);
    }
    let mut held = tree(&root.join(QUARANTINE));
    held.retain(|path, _| path.extension().is_some_and(|it| it != "link"));
    run_or_kill(sandbox, &["cleanup", "undo"], random);
    check(&before);

    // A new file in the place of one that is still held must outlast every undo.
    let taken = tree(&root.join(QUARANTINE)).into_iter().find(|(path, _)| held.contains_key(path));
    if let Some((path, bytes)) = taken {
        let place = root.join(PathBuf::from_iter(path.iter().skip(root.iter().count() + 2)));
        let _ = fs::remove_file(&place);
        before.insert(sandbox.write(place, "newer"), Some("newer".into()));
        before.insert(path, bytes);
    }
    for run in sandbox.json(&["cleanup", "list"])["runs"].as_array().unwrap() {
        sandbox.json(&["cleanup", "undo", run["name"].as_str().unwrap()]);
    }
    let mut after = tree(&root);
    after.retain(|path, _| path.extension().is_some_and(|it| it != "link"));
    assert!(after == before, "seed {seed}: undo did not restore the tree");
    held.len()
}

#[test]
fn no_plan_edit_or_kill_loses_a_file_and_undo_restores_every_byte() {
    let seeds = std::env::var("AKIN3D_TEST_SEEDS").map_or(24, |it| it.parse().unwrap());
    let moved: usize = (0..seeds).map(play).sum();
    assert!(moved as u64 > 2 * seeds, "only {moved} files moved");
}
