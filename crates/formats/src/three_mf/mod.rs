//! 3MF, with the production extension and the projects of slicers.

mod model;
mod slicer;

use std::collections::HashMap;
use std::io::Cursor;

use akin3d_mesh::{Scene, Unit};
use glam::{DAffine3, DVec3};

use self::model::{Model, Reference};
use self::slicer::Settings;
use crate::Error;
use crate::archive::{ExpansionBudget, Zip};
use crate::scene_graph::SceneGraph;
use crate::side_files::unescape_uri;
use crate::xml::{self, Handler, Tag};

pub(crate) fn read(bytes: &[u8]) -> Result<Scene, Error> {
    let mut package = Package::new(bytes)?;
    if package.has(|name| name.ends_with("keystore.xml")) {
        return Err(Error::Encrypted);
    }
    let mut start = StartPart("3d/3dmodel.model".into());
    package.parse("_rels/.rels", &mut start)?;
    let mut settings = Settings::default();
    for name in slicer::FILES {
        package.parse(name, &mut settings)?;
    }
    let mut root = package.model(&start.0)?;
    let (items, scale) = (std::mem::take(&mut root.items), root.millimetres);
    let mut build = Build {
        models: HashMap::from([(start.0.clone(), root)]),
        nodes: HashMap::new(),
        pending: Vec::new(),
        tree: SceneGraph::default(),
        millimetres: scale,
    };
    let top = build.tree.add();
    items.iter().for_each(|item| _ = build.link(top, item, &start.0));
    while let Some((part, id, node)) = build.pending.pop() {
        let settings = Some(&settings).filter(|_| part == start.0);
        build.object(&mut package, &part, &id, node, settings)?;
    }

    build.tree.partial |= build.models.values().any(|model| model.partial);
    let to_millimetres = DAffine3::from_scale(DVec3::splat(scale));
    let scene = build.tree.into_scene((top, to_millimetres), Unit::Millimetres(1.0))?;
    if scene.parts.is_empty() && package.has(|name| name.ends_with(".gcode")) {
        Err(Error::NoSurface("it is a sliced project, with G-code but no mesh"))
    } else if scene.parts.is_empty() && build.models.values().any(|model| model.has_beams) {
        Err(Error::NoSurface("it is a beam lattice, with no triangles"))
    } else {
        Ok(scene)
    }
}

/// Follows references from the build's items. An id means something only within its model part.
struct Build {
    models: HashMap<String, Model>,
    nodes: HashMap<(String, String), usize>,
    pending: Vec<(String, String, usize)>,
    tree: SceneGraph,
    /// The root part's unit, in which the whole tree is.
    millimetres: f64,
}

impl Build {
    fn link(&mut self, parent: usize, to: &Reference, from_part: &str) -> usize {
        let part = to.path.as_deref().map_or_else(|| from_part.into(), part_name);
        let node = *self.nodes.entry((part, to.id.clone())).or_insert_with_key(|(part, id)| {
            let node = self.tree.add();
            self.pending.push((part.clone(), id.clone(), node));
            node
        });
        self.tree.link(parent, (node, to.transform));
        node
    }

    fn object(
        &mut self,
        package: &mut Package,
        part: &str,
        id: &str,
        node: usize,
        settings: Option<&Settings>,
    ) -> Result<(), Error> {
        if !self.models.contains_key(part) {
            self.models.insert(part.into(), package.model(part)?);
        }
        let object = self.models.get_mut(part).and_then(|model| model.objects.remove(id));
        let mut object = object.ok_or_else(|| Error::damaged(format!("it lacks object {id:?}")))?;
        if object.is_helper {
            return Ok(());
        }
        if let Some(settings) = settings {
            settings.apply(id, &mut object);
        }
        self.tree.name(node, &object.name);
        self.tree.partial |= object.partial;
        let ratio = self.models[part].millimetres / self.millimetres;
        object.points.iter_mut().for_each(|point| *point *= ratio);
        object.components.iter_mut().for_each(|it| it.transform.translation *= ratio);
        self.tree.fill(node, object.faces, &object.points, object.decimals.precision())?;
        for component in &object.components {
            let child = self.link(node, component, part);
            self.tree.name(child, &component.name);
        }
        Ok(())
    }
}

/// Part names are compared without letter case or URL escapes.
fn part_name(written: &str) -> String {
    unescape_uri(written.trim_start_matches('/')).to_lowercase()
}

struct Package<'a> {
    zip: Zip<Cursor<&'a [u8]>>,
    parts: HashMap<String, usize>,
    budget: ExpansionBudget,
}

impl<'a> Package<'a> {
    fn new(bytes: &'a [u8]) -> Result<Self, Error> {
        let zip = Zip::new(Cursor::new(bytes))?;
        let parts = zip.files().into_iter().map(|(name, index)| (part_name(&name), index));
        Ok(Self { parts: parts.collect(), zip, budget: ExpansionBudget::new(bytes.len() as u64) })
    }

    fn has(&self, test: impl Fn(&String) -> bool) -> bool {
        self.parts.keys().any(test)
    }

    /// Whether the part is there.
    fn parse(&mut self, name: &str, handler: &mut impl Handler) -> Result<bool, Error> {
        let Some(&index) = self.parts.get(name) else { return Ok(false) };
        xml::parse(self.zip.open(index, &self.budget)?, handler).map(|()| true)
    }

    fn model(&mut self, name: &str) -> Result<Model, Error> {
        let mut model = Model::default();
        let found = self.parse(name, &mut model)?.then_some(model);
        found.ok_or_else(|| Error::damaged(format!("it lacks the model part {name:?}")))
    }
}

/// Finds the root model among the package's relationships.
struct StartPart(String);

impl Handler for StartPart {
    fn start(&mut self, _: &str, tag: Tag) -> Result<(), Error> {
        if let (Some(kind), Some(target)) = (tag.get("Type"), tag.get("Target"))
            && kind.ends_with("/3dmodel")
        {
            self.0 = part_name(target.trim_start_matches("./"));
        }
        Ok(())
    }

    fn end(&mut self, _: &str, _: &mut String) -> Result<(), Error> {
        Ok(())
    }
}
