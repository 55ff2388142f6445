//! Writes small STEP files.

use std::collections::HashMap;
use std::io;

use akin3d_mesh::{Mesh, Scene};
use akin3d_step::Error;

pub type Point = [f64; 3];
pub const ORIGIN: Point = [0.0; 3];
pub const X: Point = [1.0, 0.0, 0.0];
pub const Z: Point = [0.0, 0.0, 1.0];

/// Entities are passed around as the text that refers to them, such as `#12`.
#[derive(Default)]
pub struct File {
    entities: Vec<String>,
}

fn logical(value: bool) -> &'static str {
    if value { ".T." } else { ".F." }
}

impl File {
    pub fn add(&mut self, entity: impl Into<String>) -> String {
        self.entities.push(entity.into());
        format!("#{}", self.entities.len())
    }

    pub fn point(&mut self, [x, y, z]: Point) -> String {
        self.add(format!("CARTESIAN_POINT('',({x:E},{y:E},{z:E}))"))
    }

    pub fn direction(&mut self, [x, y, z]: Point) -> String {
        self.add(format!("DIRECTION('',({x:E},{y:E},{z:E}))"))
    }

    pub fn axes(&mut self, origin: Point, z: Point, x: Point) -> String {
        let (origin, z, x) = (self.point(origin), self.direction(z), self.direction(x));
        self.add(format!("AXIS2_PLACEMENT_3D('',{origin},{z},{x})"))
    }

    /// A curve or surface of `kind` around the z axis at `height`; `sizes` follow its placement.
    pub fn upright(&mut self, kind: &str, height: f64, sizes: &str) -> String {
        let axes = self.axes([0.0, 0.0, height], Z, X);
        self.add(format!("{kind}('',{axes}{sizes})"))
    }

    pub fn vertex(&mut self, at: Point) -> String {
        let point = self.point(at);
        self.add(format!("VERTEX_POINT('',{point})"))
    }

    pub fn edge(&mut self, from: &str, to: &str, curve: &str) -> String {
        self.add(format!("EDGE_CURVE('',{from},{to},{curve},.T.)"))
    }

    /// An edge with vertices of its own.
    pub fn arc(&mut self, from: Point, to: Point, curve: &str) -> String {
        let (from, to) = (self.vertex(from), self.vertex(to));
        self.edge(&from, &to, curve)
    }

    pub fn straight(&mut self, from: Point, to: Point) -> String {
        let start = self.point(from);
        let direction = self.direction([0, 1, 2].map(|axis| to[axis] - from[axis]));
        let vector = self.add(format!("VECTOR('',{direction},1.)"));
        let line = self.add(format!("LINE('',{start},{vector})"));
        self.arc(from, to, &line)
    }

    /// A whole circle, anticlockwise around the z axis.
    pub fn ring(&mut self, radius: f64, height: f64) -> String {
        let circle = self.upright("CIRCLE", height, &format!(",{radius:E}"));
        let vertex = self.vertex([radius, 0.0, height]);
        self.edge(&vertex, &vertex, &circle)
    }

    /// A face with one loop for each list of edges and their directions.
    pub fn face(&mut self, surface: &str, same_sense: bool, loops: &[&[(&str, bool)]]) -> String {
        let mut bounds = Vec::new();
        for edges in loops {
            let used = edges.iter().map(|&(edge, forward)| {
                self.add(format!("ORIENTED_EDGE('',*,*,{edge},{})", logical(forward)))
            });
            let used = used.collect::<Vec<_>>().join(",");
            let ring = self.add(format!("EDGE_LOOP('',({used}))"));
            bounds.push(self.add(format!("FACE_BOUND('',{ring},.T.)")));
        }
        self.add(format!(
            "ADVANCED_FACE('',({}),{surface},{})",
            bounds.join(","),
            logical(same_sense)
        ))
    }

    pub fn sheet(&mut self, faces: &[String]) -> String {
        let shell = self.add(format!("OPEN_SHELL('',({}))", faces.join(",")));
        self.add(format!("SHELL_BASED_SURFACE_MODEL('',({shell}))"))
    }

    /// A faceted box from the origin to `size`.
    pub fn block(&mut self, size: Point) -> String {
        let corner = |number: u8| [0, 1, 2].map(|axis| size[axis] * f64::from(number >> axis & 1));
        let corners: Vec<_> = (0..8).map(|number| self.point(corner(number))).collect();
        let sides =
            [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
        let faces = sides.map(|side| {
            let ring =
                self.add(format!("POLY_LOOP('',({}))", side.map(|at| &*corners[at]).join(",")));
            let bound = self.add(format!("FACE_OUTER_BOUND('',{ring},.T.)"));
            self.add(format!("FACE('',({bound}))"))
        });
        let shell = self.add(format!("CLOSED_SHELL('',({}))", faces.join(",")));
        self.add(format!("FACETED_BREP('',{shell})"))
    }

    /// A representation whose unit of length is this many millimetres.
    pub fn shape(&mut self, items: &[&str], millimetres: f64) -> String {
        let base = self.add("(LENGTH_UNIT()NAMED_UNIT(*)SI_UNIT(.MILLI.,.METRE.))");
        let size =
            self.add(format!("LENGTH_MEASURE_WITH_UNIT(LENGTH_MEASURE({millimetres:E}),{base})"));
        let unit =
            self.add(format!("(CONVERSION_BASED_UNIT('',{size})LENGTH_UNIT()NAMED_UNIT(*))"));
        let context = self.add(format!(
            "(GEOMETRIC_REPRESENTATION_CONTEXT(3)GLOBAL_UNIT_ASSIGNED_CONTEXT(({unit}))\
             REPRESENTATION_CONTEXT('',''))"
        ));
        self.add(format!("SHAPE_REPRESENTATION('',({}),{context})", items.join(",")))
    }

    pub fn product(&mut self, name: &str, items: &[&str], millimetres: f64) -> Product {
        let shape = self.shape(items, millimetres);
        let product = self.add(format!("PRODUCT('','{name}','',())"));
        let formation = self.add(format!("PRODUCT_DEFINITION_FORMATION('','',{product})"));
        let definition = self.add(format!("PRODUCT_DEFINITION('','',{formation},$)"));
        let property = self.add(format!("PRODUCT_DEFINITION_SHAPE('','',{definition})"));
        self.add(format!("SHAPE_DEFINITION_REPRESENTATION({property},{shape})"));
        Product { definition, shape }
    }

    /// Uses `child` in `parent`, through a `transformation` between two representations.
    pub fn usage(
        &mut self,
        [parent, child]: [&Product; 2],
        [from, to]: [&Product; 2],
        transformation: &str,
    ) {
        let (parent, child) = (&parent.definition, &child.definition);
        let usage =
            self.add(format!("NEXT_ASSEMBLY_USAGE_OCCURRENCE('','','',{parent},{child},$)"));
        let property = self.add(format!("PRODUCT_DEFINITION_SHAPE('','',{usage})"));
        let link = self.add(format!(
            "(REPRESENTATION_RELATIONSHIP('','',{},{})\
             REPRESENTATION_RELATIONSHIP_WITH_TRANSFORMATION({transformation})\
             SHAPE_REPRESENTATION_RELATIONSHIP())",
            from.shape, to.shape
        ));
        self.add(format!("CONTEXT_DEPENDENT_SHAPE_REPRESENTATION({link},{property})"));
    }

    pub fn shift(&mut self, from: Point, to: Point) -> String {
        let (from, to) = (self.axes(from, Z, X), self.axes(to, Z, X));
        self.add(format!("ITEM_DEFINED_TRANSFORMATION('','',{from},{to})"))
    }

    pub fn place(&mut self, parent: &Product, child: &Product, at: Point) {
        let shift = self.shift(ORIGIN, at);
        self.usage([parent, child], [child, parent], &shift);
    }

    pub fn text(&self) -> String {
        let lines = self.entities.iter().enumerate().map(|(at, it)| format!("#{}={it};\n", at + 1));
        let data: String = lines.collect();
        format!("ISO-10303-21;\nHEADER;\nENDSEC;\nDATA;\n{data}ENDSEC;\nEND-ISO-10303-21;\n")
    }

    pub fn read(&self) -> Result<Scene, Error> {
        read(&self.text(), &[])
    }

    /// The mesh of one item in millimetres, of which nothing may be left out.
    #[track_caller]
    pub fn mesh_of(mut self, item: &str) -> Mesh {
        self.product("", &[item], 1.0);
        let scene = self.read().unwrap();
        assert!(!scene.partial);
        scene.into_mesh()
    }

    #[track_caller]
    pub fn mesh_of_faces(mut self, faces: &[String]) -> Mesh {
        let sheet = self.sheet(faces);
        self.mesh_of(&sheet)
    }
}

pub struct Product {
    pub definition: String,
    pub shape: String,
}

/// Reads `text`, with part files by name.
pub fn read(text: &str, part_files: &[(&str, &str)]) -> Result<Scene, Error> {
    akin3d_step::read(text.as_bytes(), &mut |path| {
        let found = part_files.iter().find(|(name, _)| path == *name);
        found.map(|(_, text)| text.as_bytes().to_vec()).ok_or(io::ErrorKind::NotFound.into())
    })
}

#[track_caller]
pub fn assert_within(found: f64, right: f64, share: f64) {
    assert!((found - right).abs() <= share * right.abs(), "{found} is not {right}");
}

/// The enclosed volume of a mesh, which must be closed and consistently wound.
#[track_caller]
pub fn volume(mesh: &Mesh) -> f64 {
    let mut balance = HashMap::new();
    for &[a, b, c] in &mesh.triangles {
        for (from, to) in [(a, b), (b, c), (c, a)] {
            *balance.entry((from.min(to), from.max(to))).or_insert(0) +=
                if from < to { 1 } else { -1 };
        }
    }
    assert!(balance.values().all(|&count| count == 0), "the mesh is not closed");
    mesh.corners().map(|[a, b, c]| f64::from(a.dot(b.cross(c))) / 6.0).sum()
}

/// The lowest and the highest corner of the box around a mesh, to four decimals.
pub fn corners(mesh: &Mesh) -> [Point; 2] {
    let bounds = mesh.bounds();
    [bounds.low, bounds.high]
        .map(|it| (((mesh.origin + it.as_dvec3()) * 1e4).round() / 1e4).to_array())
}
