//! glTF 2 and GLB. The default scene is read, with skins in their bind pose and no morphing.

mod accessor;
mod buffers;
mod draco;
mod meshopt;
mod primitives;
mod schema;

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, HashSet};

use akin3d_mesh::{Scene, Unit, Up};
use glam::{DAffine3, DMat4, DQuat, DVec3, DVec4};
use serde_json::Value;

use self::buffers::Buffers;
use self::primitives::Primitives;
use self::schema::{Attributes, Document, Node, Skin, Versioned, item};
use crate::limits::{self, Limit};
use crate::scene_graph::SceneGraph;
use crate::side_files::unescape_uri;
use crate::{Error, SideFiles, text};

pub(crate) fn read(bytes: &[u8], side_files: &mut dyn SideFiles) -> Result<Scene, Error> {
    let (json, embedded) =
        if bytes.starts_with(b"glTF") { split_glb(bytes)? } else { (bytes, None) };
    let document = parse(text::decode(json).trim_end_matches('\0'))?;
    let buffers = Buffers::new(&document, embedded, side_files);

    let mut tree = SceneGraph::default();
    let top = tree.add();
    let mut nodes = vec![None; document.nodes.len()];
    let mut meshes = BTreeMap::new();
    let lower_levels: HashSet<_> =
        document.nodes.iter().flat_map(|node| &node.extensions.lower_levels.ids).collect();
    let mut pending = Vec::from_iter(roots(&document)?.into_iter().rev().map(|it| (top, it, true)));
    let (mut instance_count, mut skinned) = (0, Vec::new());
    while let Some((parent, index, is_parent_shown)) = pending.pop() {
        let node = item(&document.nodes, index, "node")?;
        let is_new = nodes[index].is_none();
        let own = *nodes[index].get_or_insert_with(|| tree.add());
        tree.link(parent, (own, transform(node)));
        if !is_new {
            continue;
        }
        // Hidden nodes stay in the tree, since they may be the joints of a mesh that is shown.
        let is_shown = is_parent_shown
            && node.extensions.visibility.visible != Some(false)
            && !lower_levels.contains(&index);
        pending.extend(node.children.iter().rev().map(|&child| (own, child, is_shown)));
        let Some(mesh) = node.mesh else { continue };
        let name = item(&document.meshes, mesh, "mesh")?.name.as_ref().or(node.name.as_ref());
        let part = *meshes.entry(mesh).or_insert_with(|| tree.add());
        tree.name(part, name.map_or("", String::as_str));
        let morph_weights = node.weights.as_ref().unwrap_or(&document.meshes[mesh].weights);
        tree.partial |= is_shown && morph_weights.iter().any(|&weight| weight != 0.0);
        if let Some(skin) = node.skin {
            skinned.push((part, item(&document.skins, skin, "skin")?, is_shown));
            continue;
        }
        let instances = match &node.extensions.instancing {
            Some(instancing) => instances(&buffers, &instancing.attributes, &mut instance_count)?,
            None => vec![DAffine3::IDENTITY],
        };
        instances
            .into_iter()
            .for_each(|instance| tree.link_or_hide(own, (part, instance), is_shown));
    }
    // A skinned mesh follows its joints, not its node. In the bind pose all joints give it the same
    // transform, so the first is used.
    let mut binds = BTreeMap::new();
    for (part, skin, is_shown) in skinned {
        let bind = match binds.entry(skin.inverse_bind_matrices) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => *new.insert(first_bind(&buffers, skin)?),
        };
        let joint = skin.joints.first().and_then(|&joint| *nodes.get(joint)?);
        tree.link_or_hide(joint.unwrap_or(top), (part, bind), is_shown);
    }
    if document.nodes.is_empty() {
        meshes.extend((0..document.meshes.len()).map(|mesh| (mesh, tree.add())));
        meshes.values().for_each(|&part| tree.link(top, (part, DAffine3::IDENTITY)));
    }

    let used = meshes.iter().flat_map(|(&mesh, &part)| {
        document.meshes[mesh].primitives.iter().map(move |primitive| (part, primitive))
    });
    let mut primitives = Primitives::new(&buffers, used.clone().map(|(_, primitive)| primitive))?;
    used.clone().try_for_each(|(part, primitive)| primitives.fill(&mut tree, part, primitive))?;
    let scene = tree.into_scene((top, DAffine3::IDENTITY), Unit::Millimetres(1000.0))?;
    if !meshes.is_empty() && used.clone().all(|(_, primitive)| primitive.surface().is_none()) {
        return Err(Error::NoSurface("it has only points or lines, like a point cloud"));
    }
    Ok(Scene { textures: textures(&document), up: Some(Up::Y), ..scene })
}

/// A malformed image does no harm to the shape, so it is passed over.
fn textures(document: &Document) -> Vec<String> {
    let uris = document.images.as_array().into_iter().flatten().flat_map(|it| it["uri"].as_str());
    uris.filter(|uri| !uri.starts_with("data:")).map(unescape_uri).collect()
}

/// The JSON and the binary chunk.
fn split_glb(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>), Error> {
    let cut_off = || Error::cut_off("it ends inside a chunk");
    let (&[_, _, _, _, version, ..], mut rest) =
        bytes.split_first_chunk::<12>().ok_or_else(cut_off)?;
    if version != 2 {
        return Err(Error::Unsupported(format!("glTF version {version}.0")));
    }
    let (mut json, mut binary) = (None, None);
    while let (Some((&[a, b, c, d, ref kind @ ..], after)), None) =
        (rest.split_first_chunk::<8>(), binary)
    {
        let chunk;
        let length = u32::from_le_bytes([a, b, c, d]) as usize;
        (chunk, rest) = after.split_at_checked(length).ok_or_else(cut_off)?;
        match kind {
            b"JSON" => json = Some(chunk),
            b"BIN\0" => binary = Some(chunk),
            _ => {}
        }
    }
    Ok((json.ok_or_else(cut_off)?, binary))
}

fn parse(json: &str) -> Result<Document, Error> {
    let check_version = |version: &Value| {
        let version = version.to_string().replace('"', "");
        let known = version.starts_with('2') || version == "null";
        known.then_some(()).ok_or_else(|| Error::Unsupported(format!("glTF version {version:.8}")))
    };
    // The specification lets an integer be written as 3.0, and a key be repeated.
    let leniently = |_| serde_json::from_value(with_integers(serde_json::from_str(json)?));
    let document: Document = serde_json::from_str(json).or_else(leniently).or_else(|cause| {
        // Version 1 has objects where version 2 has arrays.
        check_version(&serde_json::from_str::<Versioned>(json).unwrap_or_default().asset.version)?;
        let describe = if cause.is_eof() { Error::CutOff } else { Error::Damaged };
        Err(describe(format!("its JSON is not glTF ({:.200})", cause.to_string())))
    })?;
    check_version(&document.asset.version)?;
    match document.extensions_required.iter().find(|name| !is_handled(name)) {
        Some(name) => Err(Error::Unsupported(format!("the glTF extension {name:.60?}"))),
        None => Ok(document),
    }
}

fn with_integers(value: Value) -> Value {
    match value {
        Value::Array(items) => items.into_iter().map(with_integers).collect(),
        Value::Object(fields) => {
            fields.into_iter().map(|(key, it)| (key, with_integers(it))).collect()
        }
        _ => {
            let whole = value.as_f64().filter(|it| it.fract() == 0.0 && (0.0..9e15).contains(it));
            whole.map_or(value, |number| (number as u64).into())
        }
    }
}

/// Whether an extension is one that is read, or one that has no bearing on shape.
fn is_handled(extension: &str) -> bool {
    let read = ["draco_mesh", "meshopt", "mesh_quantization", "gpu_instancing", "MSFT_lod"];
    let harmless = ["texture", "material", "light", "technique", "animation", "visibility", "_RTC"];
    read.iter().chain(&harmless).any(|mark| extension.contains(mark))
}

fn roots(document: &Document) -> Result<Vec<usize>, Error> {
    if !document.scenes.is_empty() {
        return Ok(item(&document.scenes, document.scene, "scene")?.nodes.clone());
    }
    let mut is_root = vec![true; document.nodes.len()];
    for &child in document.nodes.iter().flat_map(|node| &node.children) {
        item(&document.nodes, child, "node")?;
        is_root[child] = false;
    }
    let roots: Vec<_> = (0..is_root.len()).filter(|&node| is_root[node]).collect();
    if roots.is_empty() && !is_root.is_empty() { Err(Error::Cycle) } else { Ok(roots) }
}

fn first_bind(buffers: &Buffers, skin: &Skin) -> Result<DAffine3, Error> {
    let binds = skin.inverse_bind_matrices.map(|it| buffers.read(it, affine)).transpose()?;
    Ok(binds.and_then(|binds| binds.first().copied()).unwrap_or(DAffine3::IDENTITY))
}

fn affine(matrix: [f64; 16]) -> DAffine3 {
    DAffine3::from_mat4(DMat4::from_cols_array(&matrix))
}

fn transform(node: &Node) -> DAffine3 {
    match &node.matrix {
        Some(matrix) => affine(*matrix),
        None => compose(Some(node.translation), node.rotation, node.scale),
    }
}

fn compose(
    translation: Option<[f64; 3]>,
    rotation: Option<[f64; 4]>,
    scale: Option<[f64; 3]>,
) -> DAffine3 {
    let rotation = rotation.and_then(|rotation| DVec4::from(rotation).try_normalize());
    DAffine3::from_scale_rotation_translation(
        scale.map_or(DVec3::ONE, DVec3::from),
        rotation.map_or(DQuat::IDENTITY, DQuat::from_vec4),
        translation.unwrap_or_default().into(),
    )
}

/// The transforms of one node's GPU instances, which are added to the file's `total`.
fn instances(buffers: &Buffers, of: &Attributes, total: &mut u64) -> Result<Vec<DAffine3>, Error> {
    fn values<const N: usize>(
        buffers: &Buffers,
        of: Option<usize>,
    ) -> Result<Vec<[f64; N]>, Error> {
        of.map_or(Ok(Vec::new()), |accessor| buffers.read(accessor, |value| value))
    }
    let (translations, rotations) =
        (values(buffers, of.translation)?, values(buffers, of.rotation)?);
    let scales = values(buffers, of.scale)?;
    let count = translations.len().max(rotations.len()).max(scales.len()).max(1);
    *total += count as u64;
    if *total > limits::PLACEMENTS {
        return Err(Limit::Placements.into());
    }
    let instance = |i| {
        compose(translations.get(i).copied(), rotations.get(i).copied(), scales.get(i).copied())
    };
    Ok((0..count).map(instance).collect())
}
