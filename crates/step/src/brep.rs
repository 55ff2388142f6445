//! The boundary representation (B-rep) of one part: its faces and the edges that they share.

use std::cmp::Reverse;
use std::collections::HashMap;

use akin3d_mesh::Mesh;
use akin3d_mesh::instancing::{Fault, MAX_TRIANGLES};
use glam::DVec3;
use stepmesh::internals::{Curve, Edge, Frame, Surface, discretize_edge};

use crate::exchange::Entity;
use crate::face::{self, Face};
use crate::fineness::{Fineness, MAX_TURN};
use crate::mesh_builder::MeshBuilder;
use crate::tally::Tally;
use crate::trimming::{self, Arc};
use crate::units::Units;
use crate::{Error, curve, placement, surface};

/// Faces as they are collected. They can be meshed only once the size of the whole is known.
#[derive(Default)]
pub struct Brep<'a> {
    faces: Vec<Bounded<'a>>,
    edges: Vec<(u64, Edge)>,
    /// Indices into `edges`, by entity.
    edge_numbers: HashMap<u64, usize>,
    /// Indices into the builder's points, by entity.
    vertices: HashMap<u64, u32>,
    builder: MeshBuilder,
}

struct Bounded<'a> {
    id: u64,
    surface: Option<Entity<'a>>,
    units: Units,
    /// Whether the face's normal is the surface's.
    same_sense: bool,
    /// Whether the shell uses the face inside out.
    reversed: bool,
    /// Each edge's index, and whether the face lies on its left.
    edges: Vec<(usize, bool)>,
    /// The sides of polygonal bounds.
    sides: Vec<[u32; 2]>,
    /// The vertices of bounds that have no edges, such as a pole. They lie within the face.
    lone_vertices: Vec<u32>,
    only_outer_bound: bool,
    /// Whether a neighbour contradicts the direction of its boundary.
    disputed: bool,
}

impl<'a> Brep<'a> {
    pub fn add_face(
        &mut self,
        entity: Entity<'a>,
        reversed: bool,
        units: Units,
    ) -> Result<(), Error> {
        let bounds = entity.entities(1)?;
        let only_outer_bound = matches!(bounds[..], [bound] if bound.is("FACE_OUTER_BOUND"));
        let (mut edges, mut sides, mut lone_vertices) = (Vec::new(), Vec::new(), Vec::new());
        for bound in bounds {
            let (ring, forward) = (bound.entity(1)?, bound.flag(2));
            match ring.kind() {
                "VERTEX_LOOP" => lone_vertices.push(self.vertex(ring.entity(1)?, units)?),
                "EDGE_LOOP" => {
                    for used in ring.entities(1)? {
                        edges.push((self.edge(used.entity(3)?, units)?, used.flag(4) == forward));
                    }
                }
                "POLY_LOOP" => {
                    let corners = ring.entities(1)?.into_iter().map(|it| self.vertex(it, units));
                    let corners = corners.collect::<Result<Vec<_>, _>>()?;
                    let pairs = corners.iter().zip(corners.iter().cycle().skip(1));
                    sides.extend(pairs.map(|(&a, &b)| if forward { [a, b] } else { [b, a] }));
                }
                _ => return Err(ring.unsupported()),
            }
        }
        let (id, surface, same_sense) = (entity.id, entity.optional(2)?, entity.flag(3));
        let face = Bounded {
            id,
            surface,
            units,
            same_sense,
            reversed,
            edges,
            sides,
            lone_vertices,
            only_outer_bound,
            disputed: false,
        };
        self.faces.push(face);
        Ok(())
    }

    /// Adds a surface that has bounds of its own and shares them with nothing.
    pub fn add_surface(&mut self, entity: Entity<'a>, units: Units) -> Result<(), Error> {
        let mut edges = Vec::new();
        if entity.kind() == "CURVE_BOUNDED_SURFACE" {
            if entity.flag(3) {
                return Err(entity.unsupported());
            }
            for boundary in entity.entities(2)? {
                let boundary = boundary.as_supertype("COMPOSITE_CURVE");
                for segment in boundary.entities(boundary.counted_back(2))? {
                    let Arc { curve, ends, forward } = trimming::arc(segment.entity(2)?, units)?;
                    let first = self.builder.add_point(ends[0]);
                    let closed = ends[0].abs_diff_eq(ends[1], 1e-9 * (1.0 + ends[0].length()));
                    let last = if closed { first } else { self.builder.add_point(ends[1]) };
                    edges.push((
                        self.add_edge(segment.id, curve, [first, last], forward),
                        segment.flag(1),
                    ));
                }
            }
        }
        self.faces.push(Bounded {
            id: entity.id,
            surface: Some(entity),
            units,
            same_sense: true,
            reversed: false,
            edges,
            sides: Vec::new(),
            lone_vertices: Vec::new(),
            only_outer_bound: true,
            disputed: false,
        });
        Ok(())
    }

    /// The index of the mesh point for a vertex or a polygon's corner.
    fn vertex(&mut self, entity: Entity, units: Units) -> Result<u32, Error> {
        if let Some(&known) = self.vertices.get(&entity.id) {
            return Ok(known);
        }
        let point = if entity.is("VERTEX_POINT") { entity.entity(1)? } else { entity };
        let index = self.builder.add_point(placement::point(point, units)?);
        self.vertices.insert(entity.id, index);
        Ok(index)
    }

    fn edge(&mut self, entity: Entity, units: Units) -> Result<usize, Error> {
        if let Some(&known) = self.edge_numbers.get(&entity.id) {
            return Ok(known);
        }
        if entity.kind() != "EDGE_CURVE" {
            return Err(entity.unsupported());
        }
        let first = self.vertex(entity.entity(1)?, units)?;
        let last = self.vertex(entity.entity(2)?, units)?;
        let ends = [first, last].map(|vertex| self.builder.point(vertex));
        let (curve, forward) = curve::read(entity.entity(3)?, Some(ends), units)?;
        let number = self.add_edge(entity.id, curve, [first, last], entity.flag(4) == forward);
        self.edge_numbers.insert(entity.id, number);
        Ok(number)
    }

    fn add_edge(&mut self, id: u64, curve: Curve, vertices: [u32; 2], same_sense: bool) -> usize {
        let [start, end] = vertices.map(|vertex| self.builder.point(vertex).into());
        let [start_vertex, end_vertex] = vertices.map(u64::from);
        self.edges.push((id, Edge { curve, start, end, start_vertex, end_vertex, same_sense }));
        self.edges.len() - 1
    }

    /// The mesh, and how far it may lie from the faces: not at all where nothing is curved.
    pub fn mesh(self, tally: &mut Tally) -> Result<(Mesh, f64), Error> {
        let Self { mut faces, edges, mut builder, .. } = self;
        repair_directions(&mut faces, edges.len());
        let reach = edges.iter().flat_map(|(_, edge)| far_points(edge));
        let fineness = Fineness::around(builder.points.iter().copied().chain(reach));
        let chains: Vec<_> =
            edges.iter().map(|(_, edge)| chain(edge, fineness, &mut builder)).collect();
        let curved = edges.iter().any(|(_, edge)| !matches!(edge.curve, Curve::Line { .. }));
        let mut tolerance = if curved { fineness.tolerance() } else { 0.0 };
        for bounded in faces {
            let chain_of = |edge: usize| {
                chains[edge].as_deref().map_err(|it| Error::in_entity(edges[edge].0, it.clone()))
            };
            let id = bounded.id;
            tally.count(bounded.into_face(chain_of, &builder).and_then(|face| {
                let meshed = face::mesh(&face, fineness, &mut builder);
                tolerance = tolerance.max(meshed.map_err(|cause| Error::Face { id, cause })?);
                Ok(())
            }));
            let count = builder.triangles.len() as u64;
            if count > MAX_TRIANGLES {
                return Err(Error::Graph(Fault::TooManyTriangles(count)));
            }
        }
        Ok((builder.into_mesh(), tolerance))
    }
}

/// Neighbours run along their edge in opposite directions, but OpenCASCADE writes the loops of
/// some fillets backwards. This turns them round, the face with the most contradictions first.
fn repair_directions(faces: &mut [Bounded], edge_count: usize) {
    let sign = |forward| if forward { 1 } else { -1 };
    let mut balance = vec![0i32; edge_count];
    for &(edge, forward) in faces.iter().flat_map(|face| &face.edges) {
        balance[edge] += sign(forward);
    }
    let contradictions = |face: &Bounded, balance: &[i32]| {
        face.edges.iter().filter(|&&(edge, _)| balance[edge].abs() > 1).count()
    };
    let plain = ["PLANE", "CYLINDRICAL_SURFACE", "CONICAL_SURFACE"];
    let may_be_fillet =
        |face: &&mut Bounded| face.surface.is_some_and(|it| !plain.contains(&it.kind()));
    let mut suspects: Vec<_> = faces.iter_mut().filter(may_be_fillet).collect();
    suspects.sort_by_cached_key(|face| Reverse(contradictions(face, &balance)));
    for face in suspects {
        let against = contradictions(face, &balance);
        let seams = face::paired(face.edges.iter().map(|&(edge, _)| edge).collect());
        face.disputed = against > 0;
        if 2 * against > face.edges.len() - 2 * seams.len() {
            for (edge, forward) in &mut face.edges {
                balance[*edge] -= 2 * sign(*forward);
                *forward = !*forward;
            }
        }
    }
}

/// Points that show how far an edge reaches where its vertices do not.
fn far_points(edge: &Edge) -> impl Iterator<Item = DVec3> {
    let (from, to) = edge.curve.param_range();
    let whole = edge.start_vertex == edge.end_vertex && from.is_finite();
    let count = if whole { 4 } else { 0 };
    (0..count).map(move |at| edge.curve.point(from + (to - from) * f64::from(at) / 4.0).into())
}

/// The points along an edge, which the faces on both its sides use.
fn chain(
    edge: &Edge,
    fineness: Fineness,
    builder: &mut MeshBuilder,
) -> Result<Vec<u32>, stepmesh::Error> {
    let options = stepmesh::Options {
        linear_deflection: fineness.sag(),
        angular_deflection: MAX_TURN,
        max_triangles: None,
    };
    let points = discretize_edge(edge, &options)?;
    let inner = points[1..points.len() - 1].iter().map(|&point| builder.add_point(point.into()));
    Ok([edge.start_vertex as u32]
        .into_iter()
        .chain(inner)
        .chain([edge.end_vertex as u32])
        .collect())
}

impl Bounded<'_> {
    fn into_face<'c>(
        self,
        chain_of: impl Fn(usize) -> Result<&'c [u32], Error>,
        builder: &MeshBuilder,
    ) -> Result<Face, Error> {
        let Self { units, mut edges, sides: mut chords, .. } = self;
        // An edge that a face uses twice is a seam or a bridge to a hole, and bounds nothing.
        let seams = face::paired(edges.iter().map(|&(edge, _)| edge).collect());
        edges.retain(|(edge, _)| seams.binary_search(edge).is_err());
        for &(edge, forward) in &edges {
            let pairs = chain_of(edge)?.array_windows();
            match forward {
                true => chords.extend(pairs),
                false => chords.extend(pairs.rev().map(|&[a, b]| [b, a])),
            }
        }
        let (surface, agrees) = match self.surface {
            Some(surface) => surface::read(surface, units)?,
            None => (plane_through(&chords, builder), true),
        };
        let trimmed =
            self.surface.filter(|it| it.id == self.id && it.is("RECTANGULAR_TRIMMED_SURFACE"));
        let rectangle = trimmed.map(|it| trimming::rectangle(it, &surface, units)).transpose()?;
        let same_sense = self.same_sense == agrees;
        if !same_sense {
            chords.iter_mut().for_each(|chord| chord.reverse());
        }
        // Some exporters orient small blends wrongly. On a sphere any loop may be marked as outer.
        let encircled =
            self.disputed || (self.only_outer_bound && !matches!(surface, Surface::Sphere { .. }));
        let inner_points = |chain: &[u32]| match chain {
            &[a, b] => vec![builder.point(a).midpoint(builder.point(b))],
            _ => chain[1..chain.len() - 1].iter().map(|&point| builder.point(point)).collect(),
        };
        let chains = seams.into_iter().filter_map(|edge| chain_of(edge).ok());
        // A lone vertex tells the two sides of a boundary apart; without a boundary it says nothing.
        let lone = self
            .lone_vertices
            .iter()
            .filter(|_| !chords.is_empty())
            .map(|&vertex| builder.point(vertex));
        let seams = chains.flat_map(inner_points).chain(lone).collect();
        Ok(Face {
            surface,
            rectangle,
            chords,
            seams,
            encircled,
            flipped: same_sense == self.reversed,
        })
    }
}

/// The plane of a polygon that comes without a surface, by Newell's method.
fn plane_through(chords: &[[u32; 2]], builder: &MeshBuilder) -> Surface {
    let origin = chords.first().map_or(DVec3::ZERO, |chord| builder.point(chord[0]));
    let swept = |&[a, b]: &[u32; 2]| (builder.point(a) - origin).cross(builder.point(b) - origin);
    let z = chords.iter().map(swept).sum::<DVec3>().normalize_or(DVec3::Z);
    let x = z.any_orthonormal_vector();
    Surface::Plane(Frame { origin: origin.into(), x: x.into(), y: z.cross(x).into(), z: z.into() })
}
