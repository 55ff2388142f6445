//! The verdict on two files.

use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use akin3d_align::{CompareOptions, Comparison, Surface, compare_with, picture};
use akin3d_files::{Earlier, Outputs};
use akin3d_mesh::{Orientation, Scene};
use akin3d_model::{Error, Observer, Progress, ReadModel, Result, read_model, unobserved};
use akin3d_store::ModelPath;

const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// How the model at `b` is related to the one at `a`.
pub fn compare(a: &Path, b: &Path, options: CompareOptions) -> Result<Comparison> {
    let (a, b) = rayon::join(|| read_model(a), || read_model(b));
    compare_models(a?, b?, options, &mut unobserved)
}

/// Like [`compare`], for models that have been read.
pub fn compare_models(
    a: ReadModel,
    b: ReadModel,
    options: CompareOptions,
    observer: Observer,
) -> Result<Comparison> {
    check_options(options)?;
    if a.content == b.content {
        return Ok(Comparison::IDENTICAL);
    }
    compare_scenes((a.path, a.scene), (b.path, b.scene), options, observer)
}

/// Like [`compare`], for scenes, each with what to call it. Without bytes, none are identical.
pub fn compare_scenes(
    a: (ModelPath, Scene),
    b: (ModelPath, Scene),
    options: CompareOptions,
    observer: Observer,
) -> Result<Comparison> {
    check_options(options)?;
    let (a, b) = surfaces(a, b)?;
    compare_surfaces([&a, &b], false, options, observer)
}

/// Like [`compare_models`], with a PNG picture of the two and their changes. They stand as
/// the second does, of which `known` is said.
pub fn compare_and_draw(
    a: ReadModel,
    mut b: ReadModel,
    known: Orientation,
    options: CompareOptions,
    observer: Observer,
) -> Result<(Comparison, Vec<u8>)> {
    b.scene.up = Some(b.clone().into_oriented(known).1);
    draw_scenes((a.path, a.scene), (b.path, b.scene), a.content == b.content, options, observer)
}

/// Like [`compare_and_draw`], for scenes whose files may be known to be identical.
pub fn draw_scenes(
    a: (ModelPath, Scene),
    b: (ModelPath, Scene),
    is_identical: bool,
    options: CompareOptions,
    observer: Observer,
) -> Result<(Comparison, Vec<u8>)> {
    check_options(options)?;
    let (a, b) = surfaces(a, b)?;
    let comparison = compare_surfaces([&a, &b], is_identical, options, observer)?;
    let png = picture(&a, &b, &comparison, options);
    Ok((comparison, png))
}

pub(crate) fn surfaces(a: (ModelPath, Scene), b: (ModelPath, Scene)) -> Result<(Surface, Surface)> {
    let prepare = |(name, scene)| Surface::of(scene).map_err(Error::incomparable(name));
    let (a, b) = rayon::join(|| prepare(a), || prepare(b));
    Ok((a?, b?))
}

/// Compares, unless the files are known to be identical, and stops soon after the observer asks for that.
pub(crate) fn compare_surfaces(
    [a, b]: [&Surface; 2],
    is_identical: bool,
    options: CompareOptions,
    observer: Observer,
) -> Result<Comparison> {
    if is_identical {
        return Ok(Comparison::IDENTICAL);
    }
    let (sender, done) = mpsc::channel();
    rayon::in_place_scope(|scope| {
        scope.spawn(move |_| _ = sender.send(compare_with(a, b, options)));
        // A thread of the pool may be its only one, so it does the work itself.
        rayon::yield_local();
        loop {
            match done.recv_timeout(POLL_INTERVAL) {
                Ok(comparison) => return Ok(comparison),
                // The scope passes the panic on.
                Err(RecvTimeoutError::Disconnected) => return Err(Error::Cancelled),
                Err(RecvTimeoutError::Timeout) => {}
            }
            let progress = Progress { stage: "Comparing", done: 0, total: None };
            progress
                .report(observer)
                .inspect_err(|_| [a, b].into_iter().for_each(Surface::abandon))?;
        }
    })
}

pub(crate) fn check_options(options: CompareOptions) -> Result<()> {
    let is_sound = options.tolerance.is_none_or(|length| length.is_finite() && length >= 0.0);
    is_sound.then_some(()).ok_or(Error::BadOption("a tolerance must be 0 mm or more".into()))
}

/// Writes a picture from [`compare_and_draw`]. Without `force` it replaces only an earlier one.
pub fn write_picture(path: &Path, png: &[u8], force: bool) -> Result<()> {
    let is_ours =
        |file: &Path| Ok(akin3d_files::head(file, 56)?.ends_with(b"tEXtSoftware\0akin3d"));
    Outputs::new(Earlier::Passes(is_ours), force)
        .write(path, |out| out.write_all(png))
        .map_err(Error::Output)
}
