//! Which models may be results.

use std::path::{Path, PathBuf};

use akin3d_formats::Format;
use akin3d_store::{ModelPath, Scope, ShapeId, Transaction};
use globset::{Glob, GlobMatcher};
use memchr::memmem::Finder;

use crate::error::{Error, Result};
use crate::locate;

/// Conditions on results, all of which must hold. An empty list allows everything.
///
/// They are applied before ranking, so the results are the best of all the models that pass.
#[derive(Clone, Debug, Default, PartialEq, serde::Deserialize)]
#[serde(default)]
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

/// A [`Filter`] that is ready to test models.
pub struct Matcher {
    filter: Filter,
    folders: Vec<ModelPath>,
    formats: Vec<&'static str>,
    names: Vec<(Finder<'static>, Option<GlobMatcher>)>,
}

impl Filter {
    /// Checks the conditions and compiles them.
    pub fn matcher(&self) -> Result<Matcher> {
        if self.lengths().any(|length| length.is_nan() || length < 0.0) {
            return Err(Error::BadOption("a size must be 0 mm or more".into()));
        }
        let format = |name: &String| {
            let unknown = format!("\"{name}\" is not a format; give an extension, such as stl");
            let format = Format::of(Path::new(&format!("model.{name}")));
            Ok(format.map_err(|_| Error::BadOption(unknown))?.name())
        };
        // Brackets are common in names, so a pattern is also tried as plain text.
        let name = |pattern: &String| {
            let text = folded(pattern);
            let glob = Glob::new(&text).ok().filter(|_| text.contains(['*', '?', '[', '{', '\\']));
            (Finder::new(&text).into_owned(), glob.map(|glob| glob.compile_matcher()))
        };
        let mut folders = Vec::new();
        for typed in &self.folders {
            let folder = locate::absolute(typed)?;
            folders.push(ModelPath::from_bytes(&[folder.as_bytes(), b"!"].concat()));
            folders.push(folder);
        }
        Ok(Matcher {
            filter: self.clone(),
            folders,
            formats: self.formats.iter().map(format).collect::<Result<_>>()?,
            names: self.names.iter().map(name).collect(),
        })
    }

    /// The lengths that its conditions on size name.
    pub fn lengths(&self) -> impl Iterator<Item = f64> {
        self.fits.into_iter().flatten().chain(self.min_size).chain(self.max_size)
    }
}

impl Matcher {
    /// Whether every model passes.
    pub fn allows_all(&self) -> bool {
        self.filter == Filter::default()
    }

    /// The shapes of `scope` of which some model passes.
    pub fn shapes(&self, tx: &Transaction, scope: Scope) -> Result<Vec<ShapeId>> {
        let mut shapes = Vec::new();
        for folder in &self.folders {
            tx.each_model_name(scope, Some(folder), |path, format, shape| {
                shapes.extend(self.allows_name(path, format).then_some(shape));
            })?;
        }
        let by_file_name = !(self.formats.is_empty() && self.names.is_empty());
        if self.folders.is_empty() && by_file_name {
            let mut room = Vec::new();
            tx.each_file_name(scope, |shape, name, format| {
                if self.allows_file_name(name, format, &mut room) {
                    shapes.push(shape);
                }
            })?;
        }
        let by_name = by_file_name || !self.folders.is_empty();
        if by_name && self.filter.lengths().next().is_none() {
            return Ok(shapes);
        }
        shapes.sort_unstable();
        let mut sized = Vec::new();
        tx.each_size(scope, |shape, _, extents| {
            if self.allows_size(extents) && (!by_name || shapes.binary_search(&shape).is_ok()) {
                sized.push(shape);
            }
        })?;
        Ok(sized)
    }

    /// Whether a box with these sides passes. An imported row, whose sides are all 0, has no size.
    pub fn allows_size(&self, extents: [f64; 3]) -> bool {
        if extents == [0.0; 3] {
            return self.filter.lengths().next().is_none();
        }
        let Filter { min_size, max_size, fits, .. } = self.filter;
        let sorted = |mut sides: [f64; 3]| {
            sides.sort_by(f64::total_cmp);
            sides
        };
        // Files hold 32-bit numbers, in which a side of 20.1 mm is a little more or less.
        let within = |small: f64, large: f64| small <= large * (1.0 + 1e-5);
        let sides = sorted(extents);
        min_size.is_none_or(|least| within(least, sides[2]))
            && max_size.is_none_or(|most| within(sides[2], most))
            && fits.map(sorted).is_none_or(|room| (0..3).all(|i| within(sides[i], room[i])))
    }

    /// Whether a model of this path and format passes.
    pub fn allows_name(&self, path: &Path, format: &str) -> bool {
        let name = path.file_name().unwrap_or_default().as_encoded_bytes();
        (self.folders.is_empty() || self.folders.iter().any(|folder| path.starts_with(folder)))
            && self.allows_file_name(name, format.as_bytes(), &mut Vec::new())
    }

    /// `room` is for the folded name, which saves an allocation for each of many.
    fn allows_file_name(&self, name: &[u8], format: &[u8], room: &mut Vec<u8>) -> bool {
        let is_allowed =
            self.formats.is_empty() || self.formats.iter().any(|it| it.as_bytes() == format);
        if !is_allowed || self.names.is_empty() {
            return is_allowed;
        }
        if name.is_ascii() {
            name.clone_into(room);
            room.make_ascii_lowercase();
        } else {
            *room = folded(&String::from_utf8_lossy(name)).into();
        }
        let matches = |glob: &GlobMatcher| str::from_utf8(room).is_ok_and(|it| glob.is_match(it));
        let mut names = self.names.iter();
        names.any(|(text, glob)| text.find(room).is_some() || glob.as_ref().is_some_and(matches))
    }
}

/// In lower case, with its accents composed.
fn folded(name: &str) -> String {
    locate::composed(name).to_lowercase()
}
