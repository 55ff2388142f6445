//! Groups triangles into flat facets, and estimates how far meshing has moved each from the design.

use std::collections::HashMap;
use std::sync::OnceLock;

use akin3d_mesh::glam::{DVec3, Vec3, Vec3A};

use crate::bvh::Bvh;
use crate::convex::Convex;
use crate::triangle;

const NONE: u32 = u32::MAX;
/// The cosine of 40°. Facets that meet at a sharper angle, as at a chamfer, form a designed edge.
const SMOOTH: f32 = 0.766;
/// A facet this many times as large as its neighbour is a flat face beside a fillet.
const FLAT_RATIO: f32 = 8.0;
/// A facet with fewer edges has too few triangles to be worth more than they are.
const MIN_FAN_EDGES: usize = 16;

/// Connected triangles in one plane.
pub struct Facet {
    pub normal: Vec3A,
    pub centroid: Vec3A,
    pub area: f32,
    /// How far its vertices are from the plane at most.
    pub flatness: f32,
    /// How far a smooth surface through its corners would bulge from it; 0 for a flat face.
    pub sag: f32,
}

pub struct Facets {
    pub all: Vec<Facet>,
    /// Pairs of facets that meet at a shallow angle, as on a curved face.
    pub bends: Vec<[u32; 2]>,
    /// Each triangle with the number of a side at which the surface ends or folds back.
    pub open_sides: Vec<(u32, u8)>,
    facet_of: Vec<u32>,
    /// For each vertex, the largest sag of the facets around it.
    vertex_sags: Vec<f32>,
    /// The sides of triangles that are not inside a facet, as triangles with no area.
    outline_edges: Vec<[u32; 3]>,
    /// The facets on the two sides of each of those.
    outline_facets: Vec<[u32; 2]>,
    outlines: OnceLock<Bvh>,
    convex: OnceLock<HashMap<u32, Convex>>,
}

impl Facets {
    /// A vertex within `tolerance` of a facet's plane lies in it.
    pub fn new(bvh: &Bvh, vertex_count: usize, tolerance: f32) -> Self {
        let neighbours = neighbours(&bvh.indices, vertex_count);
        let areas: Vec<f32> = bvh.triangles().map(triangle::area).collect();
        // The hierarchy keeps each coordinate of a normal in another cache line.
        let normals = Vec::from_iter((0..areas.len()).map(|triangle| bvh.normal(triangle)));
        let (all, facet_of) = grow(bvh, &neighbours, (&areas, &normals), tolerance);
        let mut facets = Self {
            all,
            bends: Vec::new(),
            open_sides: Vec::new(),
            facet_of,
            vertex_sags: vec![0.0; vertex_count],
            outline_edges: Vec::new(),
            outline_facets: Vec::new(),
            outlines: OnceLock::new(),
            convex: OnceLock::new(),
        };
        for (own, others) in neighbours.iter().enumerate() {
            let (corners, indices, mut sag) = (bvh.triangle(own), bvh.indices[own], 0.0);
            for (side, &other) in others.iter().enumerate() {
                let (next, other) = ((side + 1) % 3, other as usize);
                let pair = [facets.facet_of[own], *facets.facet_of.get(other).unwrap_or(&NONE)];
                let cosine = if pair[1] == NONE {
                    -1.0
                } else {
                    normals[own].dot(normals[other]) * winding(bvh, own, side, other)
                };
                if pair[0] == pair[1] && cosine > 0.0 {
                    continue;
                }
                if own < other {
                    facets.outline_edges.push([indices[side], indices[next], indices[next]]);
                    facets.outline_facets.push(pair);
                }
                if cosine < -0.999 {
                    facets.open_sides.push((own as u32, side as u8));
                    continue;
                }
                let [ours, theirs] = pair.map(|facet| facets.all[facet as usize].area);
                if cosine > SMOOTH && ours < FLAT_RATIO * theirs {
                    // An arc that turns by an angle along a chord bulges by chord × angle / 8.
                    let sine = normals[own].cross(normals[other]).length();
                    let angle = sine + sine.powi(3) / 5.0;
                    let area = areas[own].min(3.0 * areas[other]);
                    sag += 2.0 * area / corners[side].distance(corners[next]) * angle / 8.0;
                    facets.bends.extend((own < other).then_some(pair));
                }
            }
            let facet = &mut facets.all[facets.facet_of[own] as usize];
            facet.sag = facet.sag.max(sag);
        }
        for (indices, &facet) in bvh.indices.iter().zip(&facets.facet_of) {
            for &vertex in indices {
                let sag = &mut facets.vertex_sags[vertex as usize];
                *sag = sag.max(facets.all[facet as usize].sag);
            }
        }
        facets
    }

    pub fn of(&self, triangle: usize) -> &Facet {
        &self.all[self.facet_of[triangle] as usize]
    }

    /// The largest sag at a triangle's corners, which is how far its outline may be off.
    pub fn sag_around(&self, indices: [u32; 3]) -> f32 {
        indices.iter().map(|&vertex| self.vertex_sags[vertex as usize]).fold(0.0, f32::max)
    }

    /// The edges at which facets end.
    pub fn outlines(&self, vertices: &[Vec3]) -> &Bvh {
        self.outlines.get_or_init(|| Bvh::new(vertices, &self.outline_edges))
    }

    /// The facet of a triangle, if it has many edges and is about convex.
    pub fn convex(&self, vertices: &[Vec3], triangle: usize) -> Option<&Convex> {
        let find = || {
            let sides = self.outline_facets.iter().zip(&self.outline_edges);
            let mut sides =
                Vec::from_iter(sides.flat_map(|(pair, edge)| pair.map(|it| (it, edge))));
            sides.sort_unstable();
            let outlines = sides.chunk_by(|a, b| a.0 == b.0).filter(|it| it.len() >= MIN_FAN_EDGES);
            let convex = |sides: &[(u32, &[u32; 3])]| {
                let Facet { centroid, normal, .. } = self.all.get(sides[0].0 as usize)?;
                let ends = |&(_, &[a, b, _]): &(_, &[u32; 3])| {
                    [a, b].map(|it| vertices[it as usize].into())
                };
                let outline = Vec::from_iter(sides.iter().map(ends));
                Some((sides[0].0, Convex::new(*centroid, *normal, &outline)?))
            };
            outlines.filter_map(convex).collect()
        };
        self.convex.get_or_init(find).get(&self.facet_of[triangle])
    }
}

/// For each side of each triangle, the one other triangle that has it.
fn neighbours(triangles: &[[u32; 3]], vertex_count: usize) -> Vec<[u32; 3]> {
    let ends = |side: usize| {
        let (a, b) = (triangles[side / 3][side % 3], triangles[side / 3][(side + 1) % 3]);
        (a.min(b) as usize, a.max(b))
    };
    // A counting sort by the lower end leaves only a few sides to compare at each vertex.
    let mut starts = vec![0; vertex_count + 1];
    (0..3 * triangles.len()).for_each(|side| starts[ends(side).0] += 1);
    (1..starts.len()).for_each(|vertex| starts[vertex] += starts[vertex - 1]);
    let mut sides = vec![(0, 0); 3 * triangles.len()];
    for side in 0..sides.len() {
        let (low, high) = ends(side);
        starts[low] -= 1;
        sides[starts[low]] = (high, side as u32);
    }
    let mut neighbours = vec![[NONE; 3]; triangles.len()];
    for range in starts.windows(2) {
        let sides = &mut sides[range[0]..range[1]];
        sides.sort_unstable();
        for shared in sides.chunk_by(|a, b| a.0 == b.0) {
            if let [(_, a), (_, b)] = *shared {
                neighbours.as_flattened_mut()[a as usize] = b / 3;
                neighbours.as_flattened_mut()[b as usize] = a / 3;
            }
        }
    }
    neighbours
}

/// 1 if two triangles that share a side are wound alike, and otherwise -1.
fn winding(bvh: &Bvh, own: usize, side: usize, other: usize) -> f32 {
    let (start, end) = (bvh.indices[own][side], bvh.indices[own][(side + 1) % 3]);
    let [a, b, c] = bvh.indices[other];
    let is_consistent =
        ((a, b) == (end, start)) | ((b, c) == (end, start)) | ((c, a) == (end, start));
    if is_consistent { 1.0 } else { -1.0 }
}

/// Grows each facet from its largest triangle. Returns the facets, and that of each triangle.
fn grow(
    bvh: &Bvh,
    neighbours: &[[u32; 3]],
    (areas, own_normals): (&[f32], &[Vec3A]),
    tolerance: f32,
) -> (Vec<Facet>, Vec<u32>) {
    let mut seeds: Vec<_> = areas.iter().map(|area| !area.to_bits()).zip(0u32..).collect();
    radsort::sort_by_key(&mut seeds, |seed| seed.0);
    let (mut facets, mut facet_of, mut members) = (Vec::new(), vec![NONE; areas.len()], Vec::new());
    for (_, seed) in seeds {
        if facet_of[seed as usize] != NONE {
            continue;
        }
        facet_of[seed as usize] = facets.len() as u32;
        members.clear();
        members.push(seed as usize);
        let (mut normal, mut centroid) = (own_normals[seed as usize], Vec3A::ZERO);
        let (mut normals, mut moment, mut area, mut done) = (DVec3::ZERO, DVec3::ZERO, 0.0, 0);
        let height = |triangle: usize, normal: Vec3A, centroid: Vec3A| {
            let [a, b, c] = bvh.triangle(triangle);
            let heights =
                [normal.dot(a - centroid), normal.dot(b - centroid), normal.dot(c - centroid)];
            Vec3A::from(heights).abs().max_element()
        };
        while let Some(&member) = members.get(done) {
            done += 1;
            // The plane is fitted afresh at each step, as one sliver's normal is too uncertain.
            let (own, weight) = (own_normals[member], f64::from(areas[member]).max(1e-30));
            normals += (own * own.dot(normal).signum()).as_dvec3() * weight;
            moment += triangle::centroid(bvh.triangle(member)).as_dvec3() * weight;
            area += weight;
            (normal, centroid) =
                (normals.normalize_or_zero().as_vec3a(), (moment / area).as_vec3a());
            for other in neighbours[member].map(|other| other as usize) {
                let is_free = facet_of.get(other) == Some(&NONE) && normal != Vec3A::ZERO;
                if is_free && height(other, normal, centroid) <= tolerance {
                    facet_of[other] = facets.len() as u32;
                    members.push(other);
                }
            }
        }
        let flatness = members.iter().map(|&it| height(it, normal, centroid)).fold(0.0, f32::max);
        facets.push(Facet { normal, centroid, area: area as f32, flatness, sag: 0.0 });
    }
    (facets, facet_of)
}
