//! The vision model alone, and libraries that are embedded in part.

use std::fs::File;
use std::hint::black_box;
use std::io::BufReader;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use akin3d_library::{IfMissing, IndexOptions, Library, parse_set, unobserved};
use akin3d_vision::{Image, ImageTower, Source, Threads};

pub fn embed_image(file: &Path, times: usize) -> anyhow::Result<()> {
    let tower = ImageTower::open(&Source::from_environment(), &|_| ControlFlow::Continue(()))?;
    let image = Image::decode(BufReader::new(File::open(file)?))?;
    for _ in 0..times {
        black_box(tower.embed(&image, Threads::One));
    }
    Ok(())
}

pub fn embed_share(location: &Path, folder: PathBuf, share: f64) -> anyhow::Result<()> {
    let library = Library::open(location, IfMissing::Create)?;
    let descriptors = parse_set("default,vision")?;
    let options = IndexOptions { descriptors, embed: false, ..IndexOptions::default() };
    library.index(&[folder], &options, &mut unobserved)?;
    let waiting = library.unembedded()?;
    let first = &waiting[..(share * waiting.len() as f64) as usize];
    library.embed_shapes(first, rayon::current_num_threads(), &mut unobserved)?;
    Ok(())
}
