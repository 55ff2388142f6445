//! What the scripts in `bench/` cannot do through the command line.

mod calls;
mod generate;
mod perturb;
mod postings;
mod vision;

use std::path::PathBuf;

use clap::Parser;

#[derive(Parser)]
enum Job {
    /// Write the generated models with the numbers from FIRST up to END
    Generate { folder: PathBuf, first: u64, end: u64 },
    /// Add perturbed copies of stored vectors until a library has this many shapes
    Perturb { library: PathBuf, shapes: u64 },
    /// Add made-up fingerprints until a library has this many shapes, and time their postings
    Postings { library: PathBuf, shapes: u64 },
    /// Print the seconds that a call takes for each file
    Time {
        call: calls::Call,
        library: PathBuf,
        files: Vec<PathBuf>,
        /// The options of a search, as JSON
        #[arg(long, default_value = "{}")]
        query: String,
    },
    /// Print, for each member, the seconds that the scan of codes takes and the models that it gives
    Candidates { library: PathBuf, count: usize, files: Vec<PathBuf> },
    /// Embed an image this many times, on one thread
    EmbedImage { file: PathBuf, times: usize },
    /// Index a folder with the descriptor vision, and stop once this share of it is embedded
    EmbedShare { library: PathBuf, folder: PathBuf, share: f64 },
}

fn main() -> anyhow::Result<()> {
    match Job::parse() {
        Job::Generate { folder, first, end } => generate::generate(&folder, first..end),
        Job::Perturb { library, shapes } => perturb::perturb(&library, shapes),
        Job::Postings { library, shapes } => postings::measure(&library, shapes),
        Job::Time { call, library, files, query } => calls::time(call, &library, &files, &query),
        Job::Candidates { library, count, files } => calls::candidates(&library, count, &files),
        Job::EmbedImage { file, times } => vision::embed_image(&file, times),
        Job::EmbedShare { library, folder, share } => vision::embed_share(&library, folder, share),
    }
}
