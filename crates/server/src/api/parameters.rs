//! Query parameters that several operations take.

use std::path::PathBuf;

use akin3d_library::{CompareOptions, Filter, ModelPath};
use serde::Deserialize;
use utoipa::IntoParams;

use crate::problem::{Answer, Problem};

const MAX_AT_ONCE: u32 = 1000;
/// A pattern is compiled, which takes memory out of proportion to its length.
const MAX_NAME_LENGTH: usize = 255;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Paging {
    /// How many to pass over.
    offset: Option<u32>,
    /// How many to give.
    #[param(default = 100, maximum = 1000)]
    limit: Option<u32>,
}

impl Paging {
    /// The offset and the limit.
    pub fn bounds(&self) -> Answer<(u32, u32)> {
        Ok((self.offset.unwrap_or(0), at_most("limit", self.limit.unwrap_or(100), MAX_AT_ONCE)?))
    }

    pub fn of<'a, T>(&self, all: &'a [T]) -> Answer<&'a [T]> {
        let (offset, limit) = self.bounds()?;
        let rest = all.get(offset as usize..).unwrap_or_default();
        Ok(&rest[..rest.len().min(limit as usize)])
    }
}

pub fn at_most(name: &str, value: u32, most: u32) -> Answer<u32> {
    let refusal = || Problem::bad_request(format!("{name} can be {most} at most"));
    (value <= most).then_some(value).ok_or_else(refusal)
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Conditions {
    /// Text that the file's name contains, or a glob that it matches, in any case.
    #[param(max_length = 255)]
    name: Option<String>,
    /// An extension of the format, such as `stl`.
    format: Option<String>,
    /// A folder or archive that the model is in.
    pub folder: Option<String>,
    /// The least length of the longest side, in millimetres.
    #[param(minimum = 0)]
    min_size: Option<f64>,
    /// The greatest length of the longest side, in millimetres.
    #[param(minimum = 0)]
    max_size: Option<f64>,
}

impl Conditions {
    pub fn into_filter(self) -> Answer<Filter> {
        let Self { name, format, folder, min_size, max_size } = self;
        if name.as_ref().is_some_and(|name| name.chars().count() > MAX_NAME_LENGTH) {
            return Err(Problem::bad_request(format!(
                "a name has {MAX_NAME_LENGTH} letters at most"
            )));
        }
        let folder = folder.map(|folder| ModelPath::from_shown(&folder).to_path_buf());
        Ok(Filter {
            min_size,
            max_size,
            folders: Vec::from_iter(folder),
            formats: Vec::from_iter(format),
            names: Vec::from_iter(name),
            ..Filter::default()
        })
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Leniency {
    /// Overlook differences of up to this many millimetres.
    #[param(minimum = 0)]
    tolerance: Option<f64>,
    /// Also recognise a remeshed or slightly edited copy at another size.
    any_scale: Option<bool>,
}

impl From<Leniency> for CompareOptions {
    fn from(Leniency { tolerance, any_scale }: Leniency) -> Self {
        Self { tolerance, any_scale: any_scale.unwrap_or(false) }
    }
}

/// A whole query, for the parameters that may come more than once.
#[derive(Deserialize)]
#[serde(transparent)]
pub struct Repeated(Vec<(String, ModelPath)>);

impl Repeated {
    pub fn paths(&self, name: &str) -> Vec<PathBuf> {
        self.0.iter().filter(|(key, _)| key == name).map(|(_, path)| path.to_path_buf()).collect()
    }
}
