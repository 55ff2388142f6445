//! The verdict on two files.

use std::path::Path;

use akin3d_align::{CompareOptions, Comparison, Surface, compare_with, picture};
use akin3d_files::{Earlier, Outputs};
use akin3d_mesh::Scene;
use akin3d_model::{Error, ReadModel, Result, read_model};
use akin3d_store::ModelPath;

/// How the model at `b` is related to the one at `a`.
pub fn compare(a: &Path, b: &Path, options: CompareOptions) -> Result<Comparison> {
    let (a, b) = rayon::join(|| read_model(a), || read_model(b));
    compare_models(a?, b?, options)
}

/// Like [`compare`], for models that have been read.
pub fn compare_models(a: ReadModel, b: ReadModel, options: CompareOptions) -> Result<Comparison> {
    check_options(options)?;
    if a.content == b.content {
        return Ok(Comparison::IDENTICAL);
    }
    compare_scenes((a.path, a.scene), (b.path, b.scene), options)
}

/// Like [`compare`], for scenes, each with what to call it. Without bytes, none are identical.
pub fn compare_scenes(
    a: (ModelPath, Scene),
    b: (ModelPath, Scene),
    options: CompareOptions,
) -> Result<Comparison> {
    check_options(options)?;
    let (a, b) = surfaces(a, b)?;
    Ok(compare_with(&a, &b, options))
}

/// Like [`compare_models`], with a PNG picture of the two and their changes.
pub fn compare_and_draw(
    a: ReadModel,
    b: ReadModel,
    options: CompareOptions,
) -> Result<(Comparison, Vec<u8>)> {
    draw_scenes((a.path, a.scene), (b.path, b.scene), a.content == b.content, options)
}

/// Like [`compare_and_draw`], for scenes whose files may be known to be identical.
pub fn draw_scenes(
    a: (ModelPath, Scene),
    b: (ModelPath, Scene),
    is_identical: bool,
    options: CompareOptions,
) -> Result<(Comparison, Vec<u8>)> {
    check_options(options)?;
    let (a, b) = surfaces(a, b)?;
    let comparison =
        if is_identical { Comparison::IDENTICAL } else { compare_with(&a, &b, options) };
    let png = picture(&a, &b, &comparison, options);
    Ok((comparison, png))
}

pub(crate) fn surfaces(a: (ModelPath, Scene), b: (ModelPath, Scene)) -> Result<(Surface, Surface)> {
    let prepare = |(name, scene)| Surface::of(scene).map_err(Error::incomparable(name));
    let (a, b) = rayon::join(|| prepare(a), || prepare(b));
    Ok((a?, b?))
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
