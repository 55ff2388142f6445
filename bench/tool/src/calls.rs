//! Timings of single calls from Rust, with the library open and warm.

use std::path::{Path, PathBuf};
use std::time::Instant;

use akin3d_library::{
    IfMissing, Library, Query, Target, compare, describe, parse_set, read_model, unobserved,
};
use anyhow::Context;
use serde_json::json;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Call {
    Describe,
    /// Each file with the next.
    Compare,
    Search,
    Status,
}

/// `query` holds a search's options, as JSON.
pub fn time(call: Call, location: &Path, files: &[PathBuf], query: &str) -> anyhow::Result<()> {
    let (library, set) = (Library::open(location, IfMissing::Fail)?, parse_set("default")?);
    let query: Query = serde_json::from_str(query)?;
    let timed = |(file, next): (&PathBuf, &PathBuf)| {
        let start = Instant::now();
        match call {
            Call::Describe => {
                let model = read_model(file)?;
                describe(&model.path, &model.scene.into_mesh(), &set)?;
            }
            Call::Compare => drop(compare(file, next, Default::default())?),
            Call::Search => {
                let like = vec![Target::Path(file.clone())];
                library.search(&Query { like, ..query.clone() }, &mut unobserved)?;
            }
            Call::Status => drop(library.status()?),
        }
        anyhow::Ok(start.elapsed().as_secs_f64())
    };
    let pass = || files.iter().zip(files.iter().cycle().skip(1)).map(timed).collect();
    let (warming, seconds): (anyhow::Result<Vec<_>>, anyhow::Result<Vec<_>>) = (pass(), pass());
    println!("{}", json!(warming.and(seconds)?));
    Ok(())
}

pub fn candidates(location: &Path, count: usize, files: &[PathBuf]) -> anyhow::Result<()> {
    let library = Library::open(location, IfMissing::Fail)?;
    let names = Vec::from_iter(parse_set("default")?.iter().map(ToString::to_string));
    let collection = library.collection(&names)?;
    let (graph, store) =
        (collection.own_graph(), akin3d_store::Store::open(location, IfMissing::Fail)?);
    let mut found = Vec::new();
    for file in files {
        let model = library.find_model(file)?.context("it is no member")?;
        let code = graph.codes[collection.row_of(model.shape).context("it has no row")? as usize];
        let start = Instant::now();
        let rows = graph.nearest_codes(code, count, &|_| true);
        let seconds = start.elapsed().as_secs_f64();
        let models = store.read(|tx| {
            let models = rows.iter().map(|&row| tx.models_of_shape(collection.shape(row)));
            models.collect::<akin3d_store::Result<Vec<_>>>()
        })?;
        let paths = Vec::from_iter(models.into_iter().flatten().map(|model| model.path));
        found.push(json!({ "seconds": seconds, "paths": paths }));
    }
    println!("{}", json!(found));
    Ok(())
}
