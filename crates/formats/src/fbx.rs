//! FBX, binary and text, through ufbx. Skinned meshes are read in their bind pose.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use akin3d_mesh::{Scene, Up};
use glam::{DAffine3, DVec3};
use ufbx::{
    AllocatorOpts, CoordinateAxis, ElementType, ErrorType, IndexErrorHandling, LoadOpts, Node, Ref,
};

use crate::limits::{self, Limit};
use crate::precision::Precision;
use crate::scene_graph::SceneGraph;
use crate::surface::Faces;
use crate::{Error, huge_pages, units};

pub(crate) fn read(bytes: &[u8]) -> Result<Scene, Error> {
    let file = load(bytes)?;
    let mut tree = SceneGraph::default();
    // A bad index is mostly one of a texture or normal, but ufbx does not say.
    tree.partial =
        file.metadata.warnings.iter().any(|w| w.type_ == ufbx::WarningType::IndexClamped);
    let top = tree.add();
    let mut parts = HashMap::new();
    let hidden = hidden_nodes(&file);
    for node in &file.nodes {
        let Some(mesh) = &node.mesh else { continue };
        let id = mesh.element.element_id;
        if let Entry::Vacant(new) = parts.entry(id) {
            let part = tree.add();
            let points = huge_pages::collect(
                mesh.vertices.as_ref().iter().map(|v| DVec3::new(v.x, v.y, v.z)),
            );
            let mut faces = Faces::with_capacity(mesh.num_triangles);
            for face in &mesh.faces {
                let corners = &mesh.vertex_indices.as_ref()[face.index_begin as usize..];
                faces.polygon(&corners[..face.num_indices as usize]);
            }
            tree.fill(part, faces, &points, Precision::Float)?;
            tree.name(part, &node.element.name);
            new.insert(part);
        }
        let m = node.geometry_to_world;
        let columns =
            [m.m00, m.m10, m.m20, m.m01, m.m11, m.m21, m.m02, m.m12, m.m22, m.m03, m.m13, m.m23];
        let is_shown = !hidden.contains(&node.element.element_id);
        tree.link_or_hide(top, (parts[&id], DAffine3::from_cols_array(&columns)), is_shown);
    }
    if !file.nurbs_surfaces.is_empty() {
        if parts.is_empty() {
            return Err(Error::Unsupported("FBX with only NURBS surfaces".into()));
        }
        tree.partial = true;
    }
    let scene =
        tree.into_scene((top, DAffine3::IDENTITY), units::of_metres(file.settings.unit_meters))?;
    let textures = file.texture_files.iter().map(|it| it.relative_filename.to_string()).collect();
    Ok(Scene { textures, up: Some(up_of(file.settings.axes.up)), ..scene })
}

/// Files of old versions name no axis, and have y up.
fn up_of(axis: CoordinateAxis) -> Up {
    match axis {
        CoordinateAxis::PositiveX => Up::X,
        CoordinateAxis::NegativeX => Up::MinusX,
        CoordinateAxis::PositiveY | CoordinateAxis::Unknown => Up::Y,
        CoordinateAxis::NegativeY => Up::MinusY,
        CoordinateAxis::PositiveZ => Up::Z,
        CoordinateAxis::NegativeZ => Up::MinusZ,
    }
}

/// The nodes that are invisible, on a hidden layer, or a lower level of detail, and those below them.
fn hidden_nodes(file: &ufbx::Scene) -> HashSet<u32> {
    let id = |node: &Ref<Node>| node.element.element_id;
    let mut hidden = HashSet::new();
    for layer in file.display_layers.iter().filter(|layer| !layer.visible) {
        hidden.extend(layer.nodes.iter().map(id));
    }
    // ufbx lists parents before their children.
    for node in file.nodes.iter() {
        // A hidden bone is only not drawn itself, and what it carries stays in sight.
        let hides_children = node.bone.is_none();
        if !node.visible || is_off(node, "Show") {
            hidden.insert(id(node));
        }
        if hides_children && hidden.contains(&id(node)) {
            let heirs = node.children.iter().filter(|it| !is_off(it, "Visibility Inheritance"));
            hidden.extend(heirs.map(id));
        }
        if node.attrib_type == ElementType::LodGroup {
            let levels = || node.children.iter();
            let finest = levels().min_by_key(|level| std::cmp::Reverse(triangles_under(level)));
            let mut lower = Vec::from_iter(levels().filter(|it| Some(id(it)) != finest.map(id)));
            while let Some(node) = lower.pop() {
                hidden.insert(id(node));
                lower.extend(node.children.iter());
            }
        }
    }
    hidden
}

fn is_off(node: &Node, property: &str) -> bool {
    node.element.props.find_prop(property).is_some_and(|it| it.value_int == 0)
}

fn triangles_under(node: &Ref<Node>) -> usize {
    let own = node.mesh.as_ref().map_or(0, |mesh| mesh.num_triangles);
    own + node.children.iter().map(triangles_under).sum::<usize>()
}

fn load(bytes: &[u8]) -> Result<ufbx::SceneRoot, Error> {
    let max = (bytes.len() as u64 * limits::EXPANSION).max(8 * limits::EXPANSION_FREE_MEMBER);
    let bounded = || AllocatorOpts { memory_limit: max as usize, ..AllocatorOpts::default() };
    let options = LoadOpts {
        file_format: ufbx::FileFormat::Fbx,
        temp_allocator: bounded(),
        result_allocator: bounded(),
        ignore_animation: true,
        ignore_embedded: true,
        skip_skin_vertices: true,
        skip_mesh_parts: true,
        index_error_handling: IndexErrorHandling::Clamp,
        node_depth_limit: limits::TREE_DEPTH as u32,
        ..LoadOpts::default()
    };
    ufbx::load_memory(bytes, options).map_err(|cause| match cause.type_ {
        ErrorType::TruncatedFile => Error::cut_off("it ends inside a record"),
        ErrorType::NodeDepthLimit => Limit::TreeDepth.into(),
        ErrorType::MemoryLimit => Limit::Expansion.into(),
        ErrorType::UnsupportedVersion => Error::Unsupported("this version of FBX".into()),
        _ => Error::damaged(format!("the FBX reader says {:?}", &*cause.description)),
    })
}
