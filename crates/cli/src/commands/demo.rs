use std::path::{Path, PathBuf};
use std::{env, fs, io};

use akin3d_files::{Earlier, Outputs};
use akin3d_library::{
    Error, IfMissing, IndexOptions, LabelOptions, LabelSource, Labels, Library, ModelPath, Query,
    SearchResults, Target, unobserved,
};
use akin3d_shapes::{FAMILIES, Family, random_pose};
use os_display::Quotable;
use serde::Serialize;

use super::search::show_models;
use crate::context::Context;
use crate::failure::{Failure, Outcome};
use crate::output::Text;
use crate::progress::with_progress;

const MEMBERS: u64 = 6;
const STL_HEADER_BYTES: usize = 80;
const QUERY_FAMILY: &str = "gear";

/// Build a small library of generated models and search it
///
/// The models and their library go in akin3d's cache folder. Your own library is left alone, even
/// where AKIN3D_DB names it; only --db puts the models in another.
#[derive(clap::Args)]
pub struct Arguments {}

#[derive(Serialize)]
struct Report {
    library: String,
    folder: ModelPath,
    models: usize,
    classes: usize,
    query: ModelPath,
    #[serde(flatten)]
    found: SearchResults,
}

pub fn run(Arguments {}: Arguments, context: &Context) -> Outcome {
    let home = demo_folder()?;
    let typed = context.db.clone().filter(|_| context.db_is_typed);
    let location = typed.unwrap_or_else(|| home.join("demo.db"));
    let library = Library::open(&location, IfMissing::Create)?;

    let (folder, query) = (home.join("models"), home.join(format!("new-{QUERY_FAMILY}.stl")));
    let mut labels = Labels::default();
    for (family, poses) in FAMILIES.iter().zip((0..).step_by(MEMBERS as usize + 1)) {
        for member in 1..=MEMBERS {
            let path = folder.join(family.name).join(format!("{}-{member}.stl", family.name));
            write_model(&path, family, member, poses + member)?;
            labels.add_nested(ModelPath::from(path).to_string(), [family.name]);
        }
        if family.name == QUERY_FAMILY {
            write_model(&query, family, 0, poses)?;
        }
    }
    let (roots, models) = ([folder.clone()], labels.labels.len());
    with_progress(|observer| library.index(&roots, &IndexOptions::default(), observer))?;
    // By path and as an addition, since a library named by --db may hold other models and labels.
    library.label(&LabelSource::Given(labels), LabelOptions { add: true, level: None })?;
    let search = Query { count: MEMBERS as usize, ..Query::like(Target::Path(query.clone())) };
    let found = library.search(&search, &mut unobserved)?;

    let (folder, query) = (folder.into(), query.into());
    let classes = FAMILIES.len();
    context
        .print(&Report { library: library.location(), folder, models, classes, query, found }, show)
}

fn demo_folder() -> Outcome<PathBuf> {
    let cache = dirs::cache_dir()
        .ok_or_else(|| Failure::Failed("this user has no cache folder; set HOME".into()))?;
    let folder = cache.join("akin3d").join("demo");
    fs::create_dir_all(&folder).map_err(|cause| {
        Failure::Failed(format!("{}: cannot write the demo here: {cause}", folder.display()))
    })?;
    Ok(folder)
}

/// Leaves a file that is already right untouched, so that a second run has nothing to index.
fn write_model(path: &Path, family: &Family, seed: u64, pose: u64) -> Outcome {
    let bytes = akin3d_formats::write_stl(&family.generate(seed).transformed(random_pose(pose)));
    if fs::read(path).is_ok_and(|present| present == bytes) {
        return Ok(());
    }
    // The header says that akin3d wrote the file.
    let outputs = Outputs::new(Earlier::StartsWith(&bytes[..STL_HEADER_BYTES]), false);
    Ok(outputs.write(path, |out| out.write_all(&bytes)).map_err(Error::Output)?)
}

fn show(out: &mut Text, report: &Report) -> io::Result<()> {
    let Report { library, folder, models, classes, query, found } = report;
    out.line(format_args!(
        "Generated {models} models of {classes} kinds, in random poses, in {folder}"
    ))?;
    out.line(format_args!("Indexed and labelled them in {library}"))?;
    out.line("")?;
    out.line(format_args!("The most like {query}, which is not in the library:"))?;
    show_models(out, &found.results)?;

    // As it was typed, since a fresh build is not on the PATH.
    let typed = env::args_os().next().map(PathBuf::from);
    let typed = typed.filter(|path| path.file_stem().is_some_and(|stem| stem == "akin3d"));
    let program = typed.map_or_else(|| "akin3d".into(), |path| quoted(path.display()));
    let (db, query) = (quoted(library), quoted(query));
    out.line("")?;
    out.line("See them in your browser:")?;
    out.line(format_args!("  {program} serve --db {db}"))?;
    out.line("")?;
    out.line("Or try next:")?;
    for step in [
        format!("search {query} --explain"),
        format!("classify {query}"),
        "eval --labels folders".into(),
    ] {
        out.line(format_args!("  {program} {step} --db {db}"))?;
    }
    out.line("")?;
    out.line("Then, with your own models:")?;
    out.line(format_args!("  {program} index FOLDER"))?;
    out.line(format_args!("  {program} search FILE"))
}

/// As one word for the platform's shell.
fn quoted(word: impl ToString) -> String {
    word.to_string().maybe_quote().to_string()
}
