//! One model part of a 3MF package.

use std::collections::HashMap;

use glam::{DAffine3, DVec3};

use crate::decimals::{self, Decimals};
use crate::surface::Faces;
use crate::xml::{Handler, Tag};
use crate::{Error, limits, units};

/// Cura's names for modifier meshes, which change print settings and are not geometry.
const CURA_HELPERS: [&str; 4] =
    ["anti_overhang_mesh", "cutting_mesh", "infill_mesh", "support_mesh"];

/// The extensions that are read, do not affect shape, or are detected on each object that uses them.
const KNOWN: [&str; 7] = [
    "production",
    "material",
    "trianglesets",
    "slice",
    "beamlattice",
    "displacement",
    "booleanoperations",
];

#[derive(Default)]
pub(super) struct Model {
    pub millimetres: f64,
    pub objects: HashMap<String, Object>,
    pub items: Vec<Reference>,
    pub has_beams: bool,
    /// Whether it requires an extension that may hold shape which is not read.
    pub partial: bool,
    open: Option<(String, Object)>,
    in_helper_flag: bool,
}

#[derive(Default)]
pub(super) struct Object {
    pub name: String,
    pub points: Vec<DVec3>,
    pub decimals: Decimals,
    pub faces: Faces,
    pub components: Vec<Reference>,
    pub is_helper: bool,
    /// Whether an extension gives it more shape than its triangles.
    pub partial: bool,
}

/// A build item or a component.
pub(super) struct Reference {
    pub id: String,
    pub path: Option<String>,
    pub transform: DAffine3,
    /// What a slicer calls the object here.
    pub name: String,
}

fn id(tag: Tag, key: &str) -> String {
    tag.get(key).unwrap_or_default().trim().into()
}

impl Reference {
    fn new(tag: Tag) -> Result<Self, Error> {
        let transform = tag.get("transform").filter(|text| !text.trim().is_empty());
        let numbers = transform.map(|text| decimals::array(&text)).transpose()?;
        Ok(Self {
            id: id(tag, "objectid"),
            path: tag.get("path").filter(|path| !path.is_empty()),
            transform: numbers.map_or(DAffine3::IDENTITY, |n| DAffine3::from_cols_array(&n)),
            name: String::new(),
        })
    }
}

impl Handler for Model {
    #[inline]
    fn start(&mut self, name: &str, tag: Tag) -> Result<(), Error> {
        let Some((_, object)) = &mut self.open else {
            match name {
                "model" => {
                    self.millimetres = units::millimetres(tag.get("unit"))?;
                    let required = tag.get("requiredextensions").unwrap_or_default();
                    let mut namespaces = required.split_whitespace().filter_map(|it| tag.get(it));
                    self.partial = namespaces.any(|uri| !KNOWN.iter().any(|it| uri.contains(it)));
                }
                "item" => self.items.push(Reference::new(tag)?),
                "object" => {
                    let name = tag.get("name").unwrap_or_default();
                    let is_helper = tag.get("type").is_some_and(|kind| kind.ends_with("support"));
                    let object = Object { name, is_helper, ..Object::default() };
                    self.open = Some((id(tag, "id"), object));
                }
                _ => {}
            }
            return Ok(());
        };
        match name {
            "vertex" => {
                let point = three(tag, ["x", "y", "z"], |text| object.decimals.number(text))?;
                object.points.push(point.into());
            }
            "triangle" => {
                object.faces.triangles.push(three(tag, ["v1", "v2", "v3"], decimals::index)?);
                limits::check_triangles(object.faces.triangles.len() as u64)?;
            }
            "component" => object.components.push(Reference::new(tag)?),
            "metadata" => {
                let key = tag.get("name").unwrap_or_default();
                self.in_helper_flag = CURA_HELPERS.contains(&key.trim_start_matches("cura:"));
            }
            "beam" => (self.has_beams, object.partial) = (true, true),
            "displacementmesh" => object.partial = true,
            "booleanshape" => return Err(Error::Unsupported("3MF with Boolean operations".into())),
            _ => {}
        }
        Ok(())
    }

    #[inline]
    fn end(&mut self, name: &str, text: &mut String) -> Result<(), Error> {
        match (name, &mut self.open) {
            ("object", open) => self.objects.extend(open.take()),
            ("metadata", Some((_, object))) => {
                object.is_helper |= self.in_helper_flag && text.trim().eq_ignore_ascii_case("true");
            }
            _ => {}
        }
        Ok(())
    }
}

#[inline(always)]
fn three<T: Copy>(
    tag: Tag,
    keys: [&str; 3],
    mut read: impl FnMut(&str) -> Result<T, Error>,
) -> Result<[T; 3], Error> {
    if let Some([a, b, c]) = tag.leading_values(keys) {
        return Ok([read(a)?, read(b)?, read(c)?]);
    }
    let mut values = [None; 3];
    for attribute in tag.raw_attributes() {
        if let Some(slot) = keys.iter().position(|&key| key == attribute.key.0) {
            values[slot] = Some(read(&attribute.value)?);
        }
        if let [Some(a), Some(b), Some(c)] = values {
            return Ok([a, b, c]);
        }
    }
    Err(Error::damaged(format!("an element of its mesh lacks one of {}", keys.join(", "))))
}
