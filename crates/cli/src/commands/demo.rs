use std::path::{Path, PathBuf};
use std::{env, fs, io, slice};

use akin3d_files::{Earlier, Outputs};
use akin3d_formats::{write_ply, write_stl};
use akin3d_library::{
    Error, Found, IfMissing, IndexOptions, LabelOptions, LabelSource, Labels, Library, ModelPath,
    Query, SearchResults, Target, absolute, unobserved,
};
use akin3d_shapes::{FAMILIES, REVISION, SUPPORTED_COPY, print_files, random_pose};
use serde::Serialize;

use crate::context::Context;
use crate::failure::{Failure, Outcome};
use crate::output::{Text, quoted};
use crate::progress::with_progress;

const MEMBERS: u64 = 6;
const HEADER_BYTES: usize = 80;
const NEW_GEAR: &str = "new-gear.stl";
/// How many of the models that are like the new gear are printed.
const SHOWN: usize = 3;

/// Build a small library of generated models and search it
///
/// The models and their library go in akin3d's cache folder, with a messy folder of prints and two
/// releases of a kit to practise on. A second run restores any that are gone. Your own library is
/// left alone, even where AKIN3D_DB names it; only --db puts the models in another.
#[derive(clap::Args)]
pub struct Arguments {}

#[derive(Serialize)]
struct Report {
    library: String,
    folder: ModelPath,
    models: usize,
    classes: usize,
    #[serde(flatten)]
    similar: Search,
    revision: Search,
    supported: Search,
}

#[derive(Serialize)]
struct Search {
    query: ModelPath,
    #[serde(flatten)]
    found: SearchResults,
}

pub fn run(Arguments {}: Arguments, context: &Context) -> Outcome {
    let home = demo_folder()?;
    let location = context.typed_db().map_or_else(|| home.join("demo.db"), Path::to_owned);
    let library = Library::open(&location, IfMissing::Create)?;

    // A file that was written anew would keep its twin in quarantine from ever going back.
    for run in akin3d_cleanup::runs(slice::from_ref(&home)).into_iter().rev() {
        akin3d_cleanup::undo(run, &mut unobserved)?;
    }
    let folder = home.join("models");
    let labels = write_models(&home, &folder)?;
    let (roots, models) = ([folder.clone()], labels.labels.len());
    with_progress(|observer| library.index(&roots, &IndexOptions::default(), observer))?;
    // By path and as an addition, since a library named by --db may hold other models and labels.
    library.label(&LabelSource::Given(labels), LabelOptions { add: true, level: None })?;
    let search = |name: &str| -> Outcome<Search> {
        let path = home.join(name);
        let query = Query { count: MEMBERS as usize, ..Query::like(Target::Path(path.clone())) };
        Ok(Search { query: path.into(), found: library.search(&query, &mut unobserved)? })
    };
    let report = Report {
        library: library.location(),
        folder: folder.into(),
        models,
        classes: FAMILIES.len(),
        similar: search(NEW_GEAR)?,
        revision: search(REVISION)?,
        supported: search(SUPPORTED_COPY)?,
    };
    context.print(&report, |out, report| show(out, report, &home))
}

fn demo_folder() -> Outcome<PathBuf> {
    let cache = dirs::cache_dir()
        .ok_or_else(|| Failure::Failed("this user has no cache folder; set HOME".into()))?;
    let folder = cache.join("akin3d").join("demo");
    fs::create_dir_all(&folder).map_err(|cause| {
        Failure::Failed(format!("{}: cannot write the demo here: {cause}", folder.display()))
    })?;
    // As the library records it, also where the cache is a link.
    Ok(absolute(&folder)?.to_path_buf())
}

/// Writes the library's models in `folder` and the other files in `home`. Returns the labels.
fn write_models(home: &Path, folder: &Path) -> Outcome<Labels> {
    let mut labels = Labels::default();
    for (family, poses) in FAMILIES.iter().zip((0..).step_by(MEMBERS as usize + 1)) {
        let posed = |seed| write_stl(&family.generate(seed).transformed(random_pose(poses + seed)));
        for member in 1..=MEMBERS {
            let path = folder.join(family.name).join(format!("{}-{member}.stl", family.name));
            write(&path, &posed(member))?;
            labels.add_nested(ModelPath::from(path).to_string(), [family.name]);
        }
        if family.name == "gear" {
            write(&home.join(NEW_GEAR), &posed(0))?;
        }
    }
    for (name, mesh) in print_files() {
        let encode = if name.ends_with(".ply") { write_ply } else { write_stl };
        write(&home.join(name), &encode(&mesh))?;
    }
    Ok(labels)
}

/// Leaves a file that is already right untouched, so that a second run has nothing to index.
fn write(path: &Path, bytes: &[u8]) -> Outcome {
    if fs::read(path).is_ok_and(|present| present == bytes) {
        return Ok(());
    }
    // The header says that akin3d wrote the file.
    let outputs = Outputs::new(Earlier::StartsWith(&bytes[..HEADER_BYTES]), false);
    Ok(outputs.write(path, |out| out.write_all(bytes)).map_err(Error::Output)?)
}

fn show(out: &mut Text, report: &Report, home: &Path) -> io::Result<()> {
    let Report { library, models, classes, similar, revision, supported, .. } = report;
    let real_home = home.canonicalize()?;
    let short = |path: &Path| {
        ModelPath::from(path.strip_prefix(home).or(path.strip_prefix(&real_home)).unwrap_or(path))
    };
    out.line(format_args!("The demo's files are in {}", ModelPath::from(home)))?;
    out.line(format_args!(
        "It indexed {models} generated models of {classes} kinds, each turned at random, and \
         searched them by shape."
    ))?;
    for (what, search, count) in [
        ("A new gear finds similar models", similar, SHOWN),
        ("A revised bracket finds its earlier version", revision, 1),
        ("A figure on print supports finds the bare figure", supported, 1),
    ] {
        out.line("")?;
        out.line(format_args!("{what}: {}", short(&search.query)))?;
        for found in search.found.results.iter().take(count) {
            out.line(format_args!("  {}  {}", short(&found.summary.model.path), evidence(found)))?;
        }
    }

    // As it was typed, since a fresh build is not on the PATH.
    let typed = env::args_os().next().map(PathBuf::from);
    let typed = typed.filter(|path| path.file_stem().is_some_and(|stem| stem == "akin3d"));
    let program = typed.map_or_else(|| "akin3d".into(), |path| quoted(path.display()));
    let (db, query) = (quoted(library), quoted(&similar.query));
    let [old, new] = ["kit-v1", "kit-v2"].map(|name| quoted(home.join(name).display()));
    out.line("")?;
    out.line("See the models in your browser, or try another command:")?;
    out.line(format_args!("  {program} serve --db {db}"))?;
    out.line(format_args!("  {program} search {query} --db {db}"))?;
    out.line(format_args!("  {program} diff {old} {new}"))?;
    out.line("")?;
    out.line("Then, with your own models:")?;
    out.line(format_args!("  {program} index FOLDER"))?;
    out.line(format_args!("  {program} search FILE"))
}

/// Why the search lists a model.
fn evidence(Found { score, .. }: &Found) -> String {
    match score.verdict.zip(score.shared) {
        Some((verdict, [_, share])) => {
            let percent = (100.0 * share).round();
            format!("{percent}% of its surface is in that file (verdict: {verdict})")
        }
        None => format!("similarity {:.2}", score.similarity),
    }
}
