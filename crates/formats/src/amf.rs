//! AMF, plain or zipped. Curved triangles are read as flat.

use std::collections::{HashMap, HashSet};
use std::io::Cursor;

use akin3d_mesh::{Scene, Unit};
use glam::{DAffine3, DQuat, DVec3, EulerRot};

use crate::archive::{ExpansionBudget, Zip};
use crate::decimals::{self, Decimals};
use crate::scene_graph::SceneGraph;
use crate::surface::Faces;
use crate::xml::{self, Handler, Tag};
use crate::{Error, Format, units};

pub(crate) fn read(bytes: &[u8]) -> Result<Scene, Error> {
    let mut amf = Amf::default();
    if bytes.starts_with(b"PK") {
        let mut zip = Zip::new(Cursor::new(bytes))?;
        let files = zip.files();
        let named =
            files.iter().find(|(name, _)| matches!(Format::of(name.as_ref()), Ok(Format::Amf)));
        let &(_, index) = named.or(files.first()).ok_or(Error::Empty)?;
        xml::parse(zip.open(index, &ExpansionBudget::new(bytes.len() as u64))?, &mut amf)?;
    } else {
        xml::parse(bytes, &mut amf)?;
    }
    amf.into_scene()
}

#[derive(Default)]
struct Amf {
    millimetres: Option<f64>,
    tree: SceneGraph,
    /// The id and node of each object and constellation.
    nodes: Vec<(String, usize)>,
    instances: Vec<Instance>,
    points: Vec<DVec3>,
    decimals: Decimals,
    faces: Faces,
    point: [Option<f64>; 3],
    triangle: [Option<u32>; 3],
    /// The open volume's first triangle, and whether it is a slicer's modifier rather than geometry.
    volume: Option<(usize, bool)>,
    metadata_type: String,
}

struct Instance {
    parent: usize,
    id: String,
    translation: DVec3,
    angles: DVec3,
    scale: DVec3,
    /// The Slic3r family adds a scale, which the standard lacks, and writes radians.
    from_slicer: bool,
}

impl Instance {
    fn set(&mut self, name: &str, text: &str) -> Result<(), Error> {
        let number = || Decimals::default().number(text);
        match name.as_bytes() {
            b"scale" => (self.scale, self.from_slicer) = (self.scale * number()?, true),
            [quantity @ .., letter @ b'x'..=b'z'] => {
                let axis = usize::from(letter - b'x');
                match quantity {
                    b"delta" => self.translation[axis] = number()?,
                    b"r" => self.angles[axis] = number()?,
                    b"scale" | b"mirror" => {
                        self.scale[axis] *= number()?;
                        self.from_slicer = true;
                    }
                    _ => {}
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn transform(&self) -> DAffine3 {
        let angles = if self.from_slicer { self.angles } else { self.angles.map(f64::to_radians) };
        let rotation = DQuat::from_euler(EulerRot::ZYX, angles.z, angles.y, angles.x);
        DAffine3::from_scale_rotation_translation(self.scale, rotation, self.translation)
    }
}

impl Amf {
    fn into_scene(mut self) -> Result<Scene, Error> {
        let scale = self.millimetres.ok_or_else(|| Error::damaged("it has no <amf> element"))?;
        // Slic3r gives its constellation the id of an object, so the first with an id counts.
        let by_id: HashMap<_, _> = self.nodes.iter().rev().map(|(id, node)| (id, *node)).collect();
        let mut placed = HashSet::new();
        for instance in &self.instances {
            let missing = || Error::damaged(format!("it lacks object {:?}", instance.id));
            let &node = by_id.get(&instance.id).ok_or_else(missing)?;
            self.tree.link(instance.parent, (node, instance.transform()));
            placed.insert(node);
        }
        let top = self.tree.add();
        for &(_, node) in self.nodes.iter().filter(|(_, node)| !placed.contains(node)) {
            self.tree.link(top, (node, DAffine3::IDENTITY));
        }
        self.tree
            .into_scene((top, DAffine3::from_scale(DVec3::splat(scale))), Unit::Millimetres(1.0))
    }

    fn end_metadata(&mut self, node: usize, text: &str) {
        match (self.metadata_type.as_str(), &mut self.volume) {
            ("name" | "Name", None) => self.tree.name(node, text),
            ("slic3r.modifier", Some((_, is_helper))) => *is_helper |= text == "1",
            ("slic3r.volume_type", Some((_, is_helper))) => *is_helper = text != "ModelPart",
            _ => {}
        }
    }
}

impl Handler for Amf {
    #[inline]
    fn start(&mut self, name: &str, tag: Tag) -> Result<(), Error> {
        match name {
            "amf" => self.millimetres = Some(units::millimetres(tag.get("unit"))?),
            "object" | "constellation" => {
                self.nodes.push((tag.get("id").unwrap_or_default(), self.tree.add()));
            }
            "coordinates" => self.point = [None; 3],
            "triangle" => self.triangle = [None; 3],
            "volume" => self.volume = Some((self.faces.triangles.len(), false)),
            "metadata" => self.metadata_type = tag.get("type").unwrap_or_default(),
            "instance" => self.instances.extend(self.nodes.last().map(|&(_, parent)| Instance {
                parent,
                id: tag.get("objectid").unwrap_or_default(),
                translation: DVec3::ZERO,
                angles: DVec3::ZERO,
                scale: DVec3::ONE,
                from_slicer: false,
            })),
            _ => {}
        }
        Ok(())
    }

    #[inline]
    fn end(&mut self, name: &str, text: &mut String) -> Result<(), Error> {
        let Some(&(_, node)) = self.nodes.last() else { return Ok(()) };
        match *name.as_bytes() {
            [axis @ b'x'..=b'z'] => {
                self.point[usize::from(axis - b'x')] = Some(self.decimals.number(text)?);
            }
            [b'v', corner @ b'1'..=b'3'] => {
                self.triangle[usize::from(corner - b'1')] = Some(decimals::index(text)?);
            }
            _ => {}
        }
        match name {
            "coordinates" => self.points.push(all_three(self.point, name)?.into()),
            "triangle" => self.faces.triangles.push(all_three(self.triangle, name)?),
            "metadata" => self.end_metadata(node, text.trim()),
            "volume" => {
                if let Some((first, true)) = self.volume.take() {
                    self.faces.triangles.truncate(first);
                }
            }
            "object" => {
                let faces = std::mem::take(&mut self.faces);
                self.tree.fill(node, faces, &self.points, self.decimals.precision())?;
                self.points.clear();
            }
            _ => {
                if let Some(instance) = self.instances.last_mut().filter(|i| i.parent == node) {
                    instance.set(name, text)?;
                }
            }
        }
        Ok(())
    }
}

fn all_three<T>(values: [Option<T>; 3], element: &str) -> Result<[T; 3], Error> {
    let [Some(a), Some(b), Some(c)] = values else {
        return Err(Error::damaged(format!("a <{element}> lacks one of its three numbers")));
    };
    Ok([a, b, c])
}
