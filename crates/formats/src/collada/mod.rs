//! COLLADA 1.4 and 1.5. Skinned meshes are read in their bind pose.

mod document;
mod geometry;

use std::collections::HashMap;

use akin3d_mesh::Scene;
use glam::{DAffine3, DMat3, DMat4, DVec3};

use self::document::{Document, Element};
use crate::decimals::array;
use crate::scene_graph::SceneGraph;
use crate::side_files::unescape_uri;
use crate::{Error, units};

pub(crate) fn read(bytes: &[u8]) -> Result<Scene, Error> {
    let document = Document::parse(bytes)?;
    let root = document.top().find("COLLADA");
    let root = root.ok_or_else(|| Error::damaged("it has no <COLLADA> element"))?;
    let metres = root.find("asset/unit").and_then(|unit| unit.get("meter"));
    let [metres] = metres.map_or(Ok([1.0]), array)?;

    let mut graph = Graph::default();
    let top = graph.tree.add();
    let chosen =
        root.find("scene/instance_visual_scene").and_then(|i| i.follow("url", "visual_scene"));
    match chosen.or_else(|| root.find("library_visual_scenes/visual_scene")) {
        Some(scene) => graph.link(top, Some(scene))?,
        None => {
            for geometry in root.all("library_geometries").flat_map(Element::children) {
                graph.link(top, Some(geometry))?;
            }
        }
    }
    let mut sources = geometry::Sources::new();
    while let Some((node, element)) = graph.pending.pop() {
        match element.name() {
            "geometry" => geometry::fill(&mut graph.tree, node, element, &mut sources)?,
            _ => graph.link_children(node, element)?,
        }
    }
    let scene = graph.tree.into_scene((top, DAffine3::IDENTITY), units::of_metres(metres))?;
    if scene.parts.is_empty() && scene.partial {
        return Err(Error::NoSurface("its meshes are missing, in other files, or not polygons"));
    }
    let images = root.all("library_images").flat_map(Element::children);
    let sources = images.filter_map(|it| it.find("init_from/ref").or(it.find("init_from")));
    let textures = sources.map(|source| unescape_uri(source.text().trim())).collect();
    Ok(Scene { textures, ..scene })
}

#[derive(Default)]
struct Graph<'a> {
    tree: SceneGraph,
    /// The node and own transform of each element that has been reached.
    nodes: HashMap<usize, (usize, DAffine3)>,
    pending: Vec<(usize, Element<'a>)>,
}

impl<'a> Graph<'a> {
    fn link(&mut self, parent: usize, element: Option<Element<'a>>) -> Result<(), Error> {
        let Some(element) = element else {
            self.tree.partial = true;
            return Ok(());
        };
        if !self.nodes.contains_key(&element.index) {
            let node = self.tree.add();
            self.nodes.insert(element.index, (node, own_transform(element)?));
            self.pending.push((node, element));
        }
        self.tree.link(parent, self.nodes[&element.index]);
        Ok(())
    }

    fn link_children(&mut self, node: usize, element: Element<'a>) -> Result<(), Error> {
        for child in element.children() {
            let target = match child.name() {
                "node" => Some(child),
                "instance_node" => child.follow("url", "node"),
                "instance_geometry" => child.follow("url", "geometry"),
                "instance_controller" => child.follow("url", "controller"),
                "skin" | "morph" => {
                    child.follow("source", "geometry").or(child.follow("source", "controller"))
                }
                _ => continue,
            };
            self.link(node, target)?;
        }
        Ok(())
    }
}

fn own_transform(element: Element) -> Result<DAffine3, Error> {
    let steps = element.children().chain(element.find("skin/bind_shape_matrix"));
    steps.map(transform_step).try_fold(DAffine3::IDENTITY, |whole, step| Ok(whole * step?))
}

fn transform_step(step: Element) -> Result<DAffine3, Error> {
    let text = step.text();
    Ok(match step.name() {
        "matrix" | "bind_shape_matrix" => {
            DAffine3::from_mat4(DMat4::from_cols_array(&array(text)?).transpose())
        }
        "translate" => DAffine3::from_translation(array(text)?.into()),
        "scale" => DAffine3::from_scale(array(text)?.into()),
        "rotate" => {
            let [x, y, z, degrees] = array(text)?;
            let rotation = |axis| DAffine3::from_axis_angle(axis, degrees.to_radians());
            DVec3::new(x, y, z).try_normalize().map_or(DAffine3::IDENTITY, rotation)
        }
        "lookat" => {
            let DMat3 { x_axis: eye, y_axis: target, z_axis: up } =
                DMat3::from_cols_array(&array(text)?);
            let back = (eye - target).normalize();
            let right = up.cross(back).normalize();
            DAffine3::from_cols(right, back.cross(right), back, eye)
        }
        "skew" if array::<7>(text)?[0] != 0.0 => {
            return Err(Error::Unsupported("COLLADA with a <skew> transform".into()));
        }
        _ => DAffine3::IDENTITY,
    })
}
