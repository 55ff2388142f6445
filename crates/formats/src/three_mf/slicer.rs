//! Slicers' settings for each volume: whether it is part of the object, or a modifier or support.

use std::collections::{HashMap, HashSet};

use super::model::Object;
use crate::Error;
use crate::xml::{Handler, Tag};

/// The settings files of the PrusaSlicer family and of the Bambu Studio family.
pub(super) const FILES: [&str; 2] =
    ["metadata/slic3r_pe_model.config", "metadata/model_settings.config"];

#[derive(Default)]
pub(super) struct Settings {
    objects: HashMap<String, ObjectSettings>,
    open: Option<(String, ObjectSettings)>,
    open_volume: Option<Volume>,
}

#[derive(Default)]
struct ObjectSettings {
    name: String,
    volumes: Vec<Volume>,
}

struct Volume {
    /// The component that it is, in the Bambu family.
    id: Option<String>,
    /// Its first and last triangle, in the Prusa family.
    range: Option<(usize, usize)>,
    name: String,
    /// Its type; empty where the slicer gives none.
    kind: String,
    is_modifier: bool,
}

impl Volume {
    fn is_helper(&self) -> bool {
        self.is_modifier || !matches!(&*self.kind, "" | "ModelPart" | "normal_part")
    }
}

impl Settings {
    /// Names the object and takes its helper volumes out.
    pub fn apply(&self, id: &str, object: &mut Object) {
        let Some(ObjectSettings { name, volumes }) = self.objects.get(id) else { return };
        if object.name.is_empty() {
            object.name.clone_from(name);
        }
        let helpers = volumes.iter().filter(|volume| volume.is_helper());
        // A negative volume is subtracted from the print but not from this mesh, which is thus inexact.
        object.partial |=
            helpers.clone().any(|it| matches!(&*it.kind, "NegativeVolume" | "negative_part"));

        let mut ranges: Vec<_> = helpers.clone().filter_map(|volume| volume.range).collect();
        ranges.sort_unstable();
        let (mut ranges, mut index) = (ranges.into_iter().peekable(), 0);
        object.faces.triangles.retain(|_| {
            while ranges.next_if(|&(_, last)| last < index).is_some() {}
            index += 1;
            ranges.peek().is_none_or(|&(first, _)| first >= index)
        });

        // One mesh may be both a part and a modifier, so volumes are matched by order where possible.
        let ids = object.components.iter().map(|component| Some(&component.id));
        if ids.eq(volumes.iter().map(|volume| volume.id.as_ref())) {
            let mut volumes = volumes.iter();
            object.components.retain_mut(|component| {
                let volume = volumes.next().filter(|volume| !volume.is_helper());
                volume.inspect(|volume| component.name.clone_from(&volume.name)).is_some()
            });
        } else {
            let ids: HashSet<_> = helpers.filter_map(|volume| volume.id.as_ref()).collect();
            object.components.retain(|component| !ids.contains(&component.id));
        }
    }
}

impl Handler for Settings {
    fn start(&mut self, name: &str, tag: Tag) -> Result<(), Error> {
        match (name, &mut self.open, &mut self.open_volume) {
            ("object", open, _) => *open = tag.get("id").map(|id| (id, ObjectSettings::default())),
            ("volume" | "part", _, open) => {
                let number = |key| tag.get(key)?.parse().ok();
                *open = Some(Volume {
                    id: tag.get("id"),
                    range: number("firstid").zip(number("lastid")),
                    name: String::new(),
                    kind: tag.get("subtype").unwrap_or_default(),
                    is_modifier: false,
                });
            }
            ("metadata", Some((_, object)), volume) => {
                let value = tag.get("value").unwrap_or_default();
                match (tag.get("key").as_deref(), volume) {
                    (Some("name"), None) => object.name = value,
                    (Some("name"), Some(volume)) => volume.name = value,
                    (Some("volume_type"), Some(volume)) => volume.kind = value,
                    (Some("modifier"), Some(volume)) => volume.is_modifier = value == "1",
                    _ => {}
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn end(&mut self, name: &str, _: &mut String) -> Result<(), Error> {
        match (name, &mut self.open) {
            ("object", open) => self.objects.extend(open.take()),
            ("volume" | "part", Some((_, object))) => {
                object.volumes.extend(self.open_volume.take())
            }
            _ => {}
        }
        Ok(())
    }
}
