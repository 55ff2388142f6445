//! The faces of one COLLADA geometry.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use glam::DVec3;

use super::document::Element;
use crate::Error;
use crate::decimals::{self, Decimals};
use crate::precision::Precision;
use crate::scene_graph::SceneGraph;
use crate::surface::Faces;

/// The points of each `<source>` read so far, which geometries may share.
pub(super) type Sources = HashMap<usize, (Vec<DVec3>, Precision)>;

pub(super) fn fill(
    tree: &mut SceneGraph,
    node: usize,
    geometry: Element,
    sources: &mut Sources,
) -> Result<(), Error> {
    let Some(mesh) = geometry.find("mesh") else {
        tree.partial |= geometry.find("brep").is_some();
        return Ok(());
    };
    let is_surface = |primitive: &Element| {
        matches!(primitive.name(), "triangles" | "polylist" | "polygons" | "tristrips" | "trifans")
    };
    let mut primitives = mesh.children().filter(is_surface).peekable();
    if primitives.peek().is_none() {
        return Ok(());
    }
    let positions = mesh.find("vertices").and_then(|vertices| input(vertices, "POSITION"));
    let positions = positions.ok_or_else(|| Error::damaged("a mesh has no positions"))?;
    // Some exporters repeat ids from mesh to mesh, so the mesh's own sources come first.
    let wanted = positions.get("source").map(|url| url.trim_start_matches('#'));
    let source = mesh.all("source").find(|source| source.get("id") == wanted);
    let source = source.or_else(|| positions.follow("source", "source"));
    let source = source.ok_or_else(|| Error::damaged("a mesh's positions are missing"))?;
    let (points, precision) = match sources.entry(source.index) {
        Entry::Occupied(known) => known.into_mut(),
        Entry::Vacant(new) => new.insert(read_points(source)?),
    };
    let mut faces = Faces::default();
    for primitive in primitives {
        read_primitive(primitive, points, &mut faces)?;
    }
    tree.name(node, geometry.get("name").or(geometry.get("id")).unwrap_or_default());
    tree.fill(node, faces, &*points, *precision)
}

fn input<'a>(parent: Element<'a>, semantic: &str) -> Option<Element<'a>> {
    parent.all("input").find(|input| input.get("semantic") == Some(semantic))
}

fn whole(element: Option<Element>, key: &str, default: usize) -> Result<usize, Error> {
    let text = element.and_then(|element| element.get(key));
    text.map_or(Ok(default), |text| Ok(decimals::index(text)? as usize))
}

fn read_points(source: Element) -> Result<(Vec<DVec3>, Precision), Error> {
    let accessor = source.find("technique_common/accessor");
    let array = source.find("float_array").or_else(|| source.find("int_array"));
    let array = array.or_else(|| accessor?.follow("source", "float_array"));
    let mut decimals = Decimals::default();
    let numbers = decimals.numbers(array.map_or("", Element::text))?;
    let (offset, stride) = (whole(accessor, "offset", 0)?, whole(accessor, "stride", 3)?);
    // A parameter without a name is passed over.
    let parameters = accessor.into_iter().flat_map(|accessor| accessor.all("param")).enumerate();
    let named: Vec<_> =
        parameters.filter(|(_, p)| p.get("name").is_some()).map(|(i, _)| i).collect();
    let axes = named.first_chunk().copied().unwrap_or([0, 1, 2]);
    if stride <= axes[2] {
        return Err(Error::damaged("a mesh's positions have fewer than three coordinates"));
    }
    let records = numbers.get(offset..).unwrap_or_default().chunks(stride);
    let points =
        records.filter(|r| r.len() > axes[2]).map(|r| DVec3::from(axes.map(|axis| r[axis])));
    Ok((points.collect(), decimals.precision()))
}

fn read_primitive(primitive: Element, points: &[DVec3], faces: &mut Faces) -> Result<(), Error> {
    let offset = whole(input(primitive, "VERTEX"), "offset", 0)?;
    let mut stride = 1;
    for input in primitive.all("input") {
        stride = stride.max(whole(Some(input), "offset", 0)? + 1);
    }
    let corners = |list: Element| -> Result<Vec<u32>, Error> {
        let indices = decimals::indices(list.text())?;
        if indices.len() % stride != 0 {
            return Err(Error::damaged("a list of indices does not fit its inputs"));
        }
        Ok(if stride == 1 {
            indices
        } else {
            indices.into_iter().skip(offset).step_by(stride).collect()
        })
    };
    match (primitive.name(), primitive.find("vcount")) {
        ("polylist", Some(sizes)) => {
            let all = primitive.find("p").map_or(Ok(Vec::new()), corners)?;
            let mut rest = &all[..];
            for size in decimals::indices(sizes.text())? {
                let short = || Error::damaged("a polylist has fewer indices than it counts");
                faces.polygon(rest.split_off(..size as usize).ok_or_else(short)?);
            }
        }
        (kind, _) => {
            for list in primitive.all("p").map(corners) {
                match kind {
                    "polygons" => faces.polygon(&list?),
                    "tristrips" => faces.strip(&list?),
                    "trifans" => faces.fan(&list?),
                    _ => faces.triangles.extend_from_slice(list?.as_chunks().0),
                }
            }
        }
    }
    for pierced in primitive.all("ph") {
        let rings = pierced.all("p").chain(pierced.all("h")).map(corners);
        faces.polygon_with_holes(points, &rings.collect::<Result<Vec<_>, _>>()?)?;
    }
    Ok(())
}
