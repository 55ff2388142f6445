//! COLLADA 1.4 and 1.5. Skinned meshes are read in their bind pose.

mod document;
mod geometry;
mod skin;

use std::collections::HashMap;

use akin3d_mesh::{Scene, Up};
use glam::{DAffine3, DMat3, DMat4, DVec3};

use self::document::{Document, Element};
use crate::decimals::array;
use crate::scene_graph::{Child, SceneGraph};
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
        Some(scene) => graph.link(top, Some(scene), true)?,
        None => {
            for geometry in root.all("library_geometries").flat_map(Element::children) {
                graph.link(top, Some(geometry), true)?;
            }
        }
    }
    let mut sources = geometry::Sources::new();
    while let Some((node, element, is_shown)) = graph.pending.pop() {
        match element.name() {
            "geometry" => geometry::fill(&mut graph.tree, node, element, &mut sources)?,
            _ => graph.link_children(node, element, is_shown)?,
        }
    }
    graph.place_skins(top, document.top())?;
    let scene = graph.tree.into_scene((top, DAffine3::IDENTITY), units::of_metres(metres))?;
    if scene.parts.is_empty() && scene.partial {
        return Err(Error::NoSurface("its meshes are missing, in other files, or not polygons"));
    }
    let images = root.all("library_images").flat_map(Element::children);
    let sources = images.filter_map(|it| it.find("init_from/ref").or(it.find("init_from")));
    let textures = sources.map(|source| unescape_uri(source.text().trim())).collect();
    let up = match root.find("asset/up_axis").map(|axis| axis.text().trim()) {
        Some("X_UP") => Up::X,
        Some("Z_UP") => Up::Z,
        _ => Up::Y,
    };
    Ok(Scene { textures, up: Some(up), ..scene })
}

#[derive(Default)]
struct Graph<'a> {
    tree: SceneGraph,
    /// The node and own transform of each element that has been reached, shown or hidden.
    nodes: HashMap<(usize, bool), Child>,
    pending: Vec<(usize, Element<'a>, bool)>,
    /// Each instance of a skin, with its controller and whether it is shown.
    skins: Vec<(Element<'a>, Child, bool)>,
}

impl<'a> Graph<'a> {
    fn reach(&mut self, element: Element<'a>, is_shown: bool) -> Result<Child, Error> {
        let key = (element.index, is_shown);
        if !self.nodes.contains_key(&key) {
            let node = self.tree.add();
            self.nodes.insert(key, (node, own_transform(element)?));
            self.pending.push((node, element, is_shown));
        }
        Ok(self.nodes[&key])
    }

    /// Only meshes are hidden, since a hidden node may be the joint of a mesh that is shown.
    fn link(
        &mut self,
        parent: usize,
        to: Option<Element<'a>>,
        is_shown: bool,
    ) -> Result<(), Error> {
        match to {
            None => self.tree.partial |= is_shown,
            Some(node) if node.name() == "node" => {
                let child = self.reach(node, is_shown && is_visible(node))?;
                self.tree.link(parent, child);
            }
            Some(mesh) => {
                let child = self.reach(mesh, true)?;
                self.tree.link_or_hide(parent, child, is_shown);
            }
        }
        Ok(())
    }

    fn link_children(
        &mut self,
        node: usize,
        element: Element<'a>,
        is_shown: bool,
    ) -> Result<(), Error> {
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
            match target.filter(|it| {
                child.name() == "instance_controller" && it.find("skin/joints").is_some()
            }) {
                Some(controller) => {
                    let skin = self.reach(controller, true)?;
                    self.skins.push((child, skin, is_shown));
                }
                None => self.link(node, target, is_shown)?,
            }
        }
        Ok(())
    }

    /// A skin follows its joints, not its node. In the bind pose all joints give it the same
    /// transform, so the first is used. Without one, its bind shape is already in the world's frame.
    fn place_skins(&mut self, top: usize, file: Element<'a>) -> Result<(), Error> {
        for &(instance, (skin, bind_shape), is_shown) in &self.skins {
            let joint = skin::first_joint(instance, file)?.and_then(|(joint, inverse_bind)| {
                let reached =
                    [true, false].iter().find_map(|&it| self.nodes.get(&(joint.index, it)));
                Some((reached?.0, inverse_bind))
            });
            let (parent, inverse_bind) = joint.unwrap_or((top, DAffine3::IDENTITY));
            self.tree.link_or_hide(parent, (skin, inverse_bind * bind_shape), is_shown);
        }
        Ok(())
    }
}

/// The standard has no visibility, so exporters put it in a technique of their own.
fn is_visible(node: Element) -> bool {
    let techniques = node.all("extra").flat_map(|extra| extra.all("technique"));
    let mut values = techniques.flat_map(|it| it.all("visibility")).map(|it| it.text().trim());
    !values.any(|value| value == "false" || value.parse() == Ok(0.0))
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
