//! Joins the components of a file, and of the part files that it names, into one scene.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};

use akin3d_mesh::instancing::{self, Fault, MAX_DEPTH, Node};
use akin3d_mesh::{Part, Placement, Scene, Unit};
use glam::DAffine3;

use crate::product::{self, Component};
use crate::tally::Tally;
use crate::{Error, exchange, part};

/// A model that has lost more than this share of its faces would match the wrong things.
const MAX_LOST_SHARE: f64 = 0.1;

/// Gives the bytes of a part file, by its path from the folder of the file being read.
pub type PartFiles<'a> = dyn FnMut(&Path) -> io::Result<Vec<u8>> + 'a;

/// The parts of a STEP file, meshed and placed.
pub fn read(bytes: &[u8], part_files: &mut PartFiles) -> Result<Scene, Error> {
    let mut assembly = Assembly {
        part_files,
        files: HashMap::new(),
        nodes: Vec::new(),
        parts: Vec::new(),
        meshes: HashMap::new(),
        tally: Tally::default(),
    };
    let root = assembly.file(bytes, Path::new(""), 0)?;
    assembly.into_scene(root)
}

/// The node of a component or a file; `None` while it is being read.
type Visit = Option<usize>;

struct Assembly<'a, 'f> {
    part_files: &'a mut PartFiles<'f>,
    files: HashMap<PathBuf, Visit>,
    /// One for each component, however often it is placed.
    nodes: Vec<Node>,
    parts: Vec<Part>,
    /// By node, an index into the parts and how far that mesh may lie from its surfaces.
    meshes: HashMap<usize, (usize, f64)>,
    tally: Tally,
}

struct OpenFile<'a> {
    folder: &'a Path,
    components: &'a BTreeMap<u64, Component<'a>>,
    visits: HashMap<u64, Visit>,
}

impl Assembly<'_, '_> {
    fn file(&mut self, bytes: &[u8], folder: &Path, depth: usize) -> Result<usize, Error> {
        let exchange = exchange::parse(bytes)?;
        let components = product::components(&exchange)?;
        let used: HashSet<u64> =
            components.values().flat_map(|it| &it.children).map(|&(child, _)| child).collect();
        let mut file = OpenFile { folder, components: &components, visits: HashMap::new() };
        let mut root = Node::default();
        // Components that others use are visited too, because a cycle may be unreachable from any root.
        for key in components.keys() {
            let node = self.component(&mut file, *key, depth)?;
            if !used.contains(key) {
                root.children.push((node, DAffine3::IDENTITY));
            }
        }
        Ok(self.keep(root))
    }

    fn component(&mut self, file: &mut OpenFile, key: u64, depth: usize) -> Result<usize, Error> {
        if let Some(visit) = file.visits.get(&key) {
            return visit.ok_or(Error::Graph(Fault::Cycle));
        }
        if depth > MAX_DEPTH {
            return Err(Error::Graph(Fault::TooDeep));
        }
        file.visits.insert(key, None);
        let component = &file.components[&key];
        let mut node = Node::default();
        for &(child, transform) in &component.children {
            let child = self.component(file, child, depth + 1)?;
            node.children.push((child, transform));
        }
        let (mesh, tolerance) = part::mesh(&component.items, &mut self.tally)?;
        if !mesh.triangles.is_empty() {
            node.triangles = mesh.triangles.len() as u64;
            self.meshes.insert(self.nodes.len(), (self.parts.len(), tolerance));
            self.parts.push(Part { name: component.name.into(), mesh });
        } else if component.children.is_empty()
            && let Some(child) = self.external(component, file.folder, depth + 1)?
        {
            node.children.push((child, DAffine3::IDENTITY));
        }
        let node = self.keep(node);
        file.visits.insert(key, Some(node));
        Ok(node)
    }

    /// The geometry of a component that has none in its own file.
    fn external(
        &mut self,
        component: &Component,
        folder: &Path,
        depth: usize,
    ) -> Result<Option<usize>, Error> {
        let is_step = |name: &&&str| {
            let name = name.to_ascii_lowercase();
            [".stp", ".step", ".p21"].iter().any(|extension| name.ends_with(extension))
        };
        let Some(&name) = component.documents.iter().find(is_step) else {
            // The shape may be in a native CAD file.
            self.tally.incomplete |= !component.documents.is_empty();
            return Ok(None);
        };
        // A path with folders may be valid only on the exporter's machine, so the bare name is
        // tried too.
        let written = name.replace('\\', "/");
        let beside = written.rsplit('/').next().unwrap_or(name);
        let mut cause = io::ErrorKind::NotFound.into();
        // Some exporters write the name in upper case but save the file in lower case.
        let mut paths =
            [&written, beside, &beside.to_lowercase()].map(|it| folder.join(it)).to_vec();
        paths.dedup();
        for path in paths {
            if let Some(visit) = self.files.get(&path) {
                return visit.map(Some).ok_or(Error::Graph(Fault::Cycle));
            }
            match (self.part_files)(&path) {
                Ok(bytes) => return self.part_file(&bytes, path, name, depth).map(Some),
                Err(error) => cause = error,
            }
        }
        Err(Error::MissingPartFile { name: name.into(), cause })
    }

    fn part_file(
        &mut self,
        bytes: &[u8],
        path: PathBuf,
        name: &str,
        depth: usize,
    ) -> Result<usize, Error> {
        self.files.insert(path.clone(), None);
        let folder = path.parent().unwrap_or(Path::new(""));
        let node = self.file(bytes, folder, depth).map_err(|cause| match cause {
            Error::Graph(_) | Error::InPartFile { .. } | Error::MissingPartFile { .. } => cause,
            _ => Error::InPartFile { name: name.into(), cause: Box::new(cause) },
        })?;
        self.files.insert(path, Some(node));
        Ok(node)
    }

    fn keep(&mut self, node: Node) -> usize {
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    fn into_scene(self, root: usize) -> Result<Scene, Error> {
        let Tally { read, lost, first_loss, incomplete } = self.tally;
        let (all, empty) = (read + lost, self.parts.is_empty());
        match first_loss {
            Some(first) if all == 1 => return Err(first),
            Some(first) if empty || lost as f64 > MAX_LOST_SHARE * all as f64 => {
                return Err(Error::TooManyFacesLost { lost, all, first: Box::new(first) });
            }
            _ if empty => return Err(Error::NoSurfaces),
            _ => {}
        }
        let root = (root, DAffine3::IDENTITY);
        let instances = instancing::instances(self.nodes, root).map_err(Error::Graph)?;
        let mut scene = Scene {
            parts: self.parts,
            unit: Unit::Millimetres(1.0),
            partial: lost > 0 || incomplete,
            ..Scene::default()
        };
        for (node, transform) in instances {
            if !transform.as_affine3a().is_finite() {
                return Err(Error::OutOfRange);
            }
            let (part, tolerance) = self.meshes[&node];
            let scaled = tolerance * transform.x_axis.length();
            scene.meshing_tolerance = scene.meshing_tolerance.max(scaled);
            scene.placements.push(Placement { part, transform });
        }
        Ok(scene)
    }
}
