//! Which models may be results.

use std::path::{Path, PathBuf};

use akin3d_formats::Format;
use akin3d_store::{Scope, Transaction};
use globset::{GlobBuilder, GlobMatcher};

use super::RankingError;
use crate::{ModelPath, Result, ShapeId, locate};

/// Conditions on results, all of which must hold. An empty list allows everything.
///
/// They are applied before ranking, so the results are the best of all the models that pass.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Filter {
    /// The least length of a model's longest side, in millimetres.
    pub min_size: Option<f64>,
    /// The greatest length of a model's longest side, in millimetres.
    pub max_size: Option<f64>,
    /// A box that the model must fit in when it is turned by right angles, in millimetres.
    pub fits: Option<[f64; 3]>,
    /// Folders or archives, one of which the model must be in.
    pub folders: Vec<PathBuf>,
    /// Extensions, such as `stl` or `stp`, of formats one of which the model must have.
    pub formats: Vec<String>,
    /// Text or globs, one of which the file's name must contain or match, in any case.
    pub names: Vec<String>,
}

/// A filter's conditions on paths and formats, ready to test.
pub(crate) struct NameTest {
    folders: Vec<ModelPath>,
    formats: Vec<&'static str>,
    names: Vec<(String, Option<GlobMatcher>)>,
}

impl Filter {
    pub(crate) fn name_test(&self) -> Result<NameTest> {
        if self.lengths().any(|length| length.is_nan() || length < 0.0) {
            return Err(RankingError::BadOption("a size must be 0 mm or more".into()).into());
        }
        let format = |name: &String| {
            let unknown = format!("\"{name}\" is not a format; give an extension, such as stl");
            let format = Format::of(Path::new(&format!("model.{name}")));
            Ok(format.map_err(|_| RankingError::BadOption(unknown))?.name())
        };
        // Brackets are common in names, so a pattern is also tried as plain text.
        let name = |pattern: &String| {
            let glob = GlobBuilder::new(pattern).case_insensitive(true).build();
            (pattern.to_lowercase(), glob.ok().map(|glob| glob.compile_matcher()))
        };
        let mut folders = Vec::new();
        for typed in &self.folders {
            let folder = locate::absolute(typed)?;
            folders.push(ModelPath::from_bytes(&[folder.as_bytes(), b"!"].concat()));
            folders.push(folder);
        }
        Ok(NameTest {
            folders,
            formats: self.formats.iter().map(format).collect::<Result<_>>()?,
            names: self.names.iter().map(name).collect(),
        })
    }

    fn lengths(&self) -> impl Iterator<Item = f64> {
        self.fits.into_iter().flatten().chain(self.min_size).chain(self.max_size)
    }

    /// The shapes of `scope` of which some model passes; nothing if there are no conditions.
    pub(super) fn passing_shapes(
        &self,
        test: &NameTest,
        records: &Transaction,
        scope: Scope,
    ) -> Result<Option<Vec<ShapeId>>> {
        if *self == Self::default() {
            return Ok(None);
        }
        let by_name =
            !(test.folders.is_empty() && test.formats.is_empty() && test.names.is_empty());
        let (mut named, mut sized) = (Vec::new(), Vec::new());
        let everywhere = (by_name && test.folders.is_empty()).then_some(None);
        for start in test.folders.iter().map(Some).chain(everywhere) {
            records.each_model_name(scope, start, |path, format, shape| {
                named.extend(test.passes(path, format).then_some(shape));
            })?;
        }
        if self.lengths().next().is_none() {
            return Ok(Some(named));
        }
        named.sort_unstable();
        records.each_shape_size(scope, |shape, area, extents| {
            let is_named = !by_name || named.binary_search(&shape).is_ok();
            sized.extend((is_named && self.allows_size(area, extents)).then_some(shape));
        })?;
        Ok(Some(sized))
    }

    /// An imported row has no size, rather than a size of 0.
    pub(super) fn allows_size(&self, area: f64, extents: [f64; 3]) -> bool {
        self.lengths().next().is_none() || area > 0.0 && self.allows_extents(extents)
    }

    pub(crate) fn allows_extents(&self, extents: [f64; 3]) -> bool {
        let sorted = |mut sides: [f64; 3]| {
            sides.sort_by(f64::total_cmp);
            sides
        };
        // Files hold 32-bit numbers, in which a side of 20.1 mm is a little more or less.
        let within = |small: f64, large: f64| small <= large * (1.0 + 1e-5);
        let sides = sorted(extents);
        self.min_size.is_none_or(|least| within(least, sides[2]))
            && self.max_size.is_none_or(|most| within(sides[2], most))
            && self.fits.map(sorted).is_none_or(|room| (0..3).all(|i| within(sides[i], room[i])))
    }
}

impl NameTest {
    pub fn passes(&self, path: &Path, format: &str) -> bool {
        let name = path.file_name().unwrap_or_default();
        let named = |(text, glob): &(String, Option<GlobMatcher>)| {
            name.to_string_lossy().to_lowercase().contains(text)
                || glob.as_ref().is_some_and(|glob| glob.is_match(name))
        };
        (self.folders.is_empty() || self.folders.iter().any(|folder| path.starts_with(folder)))
            && (self.formats.is_empty() || self.formats.contains(&format))
            && (self.names.is_empty() || self.names.iter().any(named))
    }
}
