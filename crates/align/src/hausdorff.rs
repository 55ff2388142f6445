//! The directed Hausdorff distance from one surface to another, by branch and bound.
//!
//! Vertices alone miss a hole through a plate, whose rims lie on the plate's faces. But distance to
//! a triangle is convex, so a polygon is no farther from it than its farthest corner. Each source
//! triangle is cut up until every piece lies close enough to a single target triangle.
//! Where two fans of slivers cross, that would take a piece for each crossing, so a piece may also
//! lie on a flat facet that is convex, or clear of its outline.

use akin3d_mesh::glam::{Affine3A, Vec3A};

use crate::bvh::{Bvh, Nearest};
use crate::surface::Surface;
use crate::triangle::{self, has_area};

/// Distances below this are lost in single precision.
const NOISE: f32 = 4e-7;
/// Up to this many cuts cost less than finding the facets would.
const FEW_CUTS: usize = 5000;

/// What a measurement has to settle, in the target's lengths.
#[derive(Clone, Copy)]
pub struct Limits {
    /// The deviation that is to be proved.
    pub bound: f32,
    /// Once the deviation is seen to exceed this, its size no longer matters.
    pub ceiling: f32,
    /// A deviation below this need not be measured between the vertices.
    pub floor: f32,
    /// How many cuts may be spent on measuring to 5%, beyond those that the proof needs.
    pub fine_cuts: usize,
}

/// The farthest point found.
#[derive(Clone, Copy, Default)]
pub struct Gap {
    pub distance: f32,
    /// Where it is, in the target's coordinates.
    pub at: Vec3A,
}

/// The farthest vertex of `source`, under `map`.
pub fn of_vertices(source: &Surface, map: Affine3A, target: &Surface) -> Gap {
    of_points(source.vertices.iter().map(|vertex| vertex.to_vec3a()), map, target)
}

/// The farthest of `points`, under `map`.
pub fn of_points(points: impl Iterator<Item = Vec3A>, map: Affine3A, target: &Surface) -> Gap {
    let (mut gap, mut hint) = (Gap::default(), 0);
    for point in points.take_while(|_| !target.is_abandoned()) {
        let at = map.transform_point3a(point);
        target.bvh().aim(at, &mut hint);
        let distance = target.bvh().distance(at, gap.distance.max(NOISE), &mut hint);
        if distance > gap.distance {
            gap = Gap { distance, at };
        }
    }
    gap
}

/// The farthest point of `source`, given its farthest vertex. It is infinitely far if the proof
/// would take work out of all proportion to the meshes.
pub fn of_faces(
    source: &Surface,
    map: Affine3A,
    target: &Surface,
    limits: Limits,
    gap: Gap,
) -> Gap {
    let max_cuts = 4_000_000 + 200 * (source.triangle_count() + target.triangle_count());
    let mut cover = Cover {
        target,
        limits,
        gap,
        hint: 0,
        outline_hint: 0,
        cuts: 0,
        corners: Vec::new(),
        starts: Vec::new(),
    };
    let mut polygon = Vec::new();
    for triangle in source.bvh().triangles().filter(|&triangle| has_area(triangle)) {
        cover.starts.push(0);
        cover.corners.extend(triangle.map(|corner| map.transform_point3a(corner)));
        target.bvh().aim(cover.corners[0], &mut cover.hint);
        while let Some(start) = cover.starts.pop() {
            polygon.clear();
            polygon.extend(cover.corners.drain(start..));
            cover.examine(&polygon);
            if cover.gap.distance > limits.ceiling {
                return cover.gap;
            }
            if cover.cuts > max_cuts || target.is_abandoned() {
                return Gap { distance: f32::INFINITY, ..cover.gap };
            }
        }
    }
    cover.gap
}

struct Cover<'a> {
    target: &'a Surface,
    limits: Limits,
    gap: Gap,
    hint: usize,
    outline_hint: usize,
    cuts: usize,
    /// The convex polygons that are still to be examined, end to end.
    corners: Vec<Vec3A>,
    starts: Vec<usize>,
}

impl Cover<'_> {
    /// A piece that is within this distance cannot change the result.
    fn limit(&self) -> f32 {
        let (found, Limits { bound, floor, fine_cuts, .. }) = (self.gap.distance, self.limits);
        match (found <= bound, self.cuts < fine_cuts) {
            (true, true) => (1.05 * found).max(floor).min(bound),
            (true, false) => bound,
            (false, true) => 1.05 * found,
            (false, false) => 1.5 * found,
        }
    }

    fn measure(&mut self, at: Vec3A, enough: f32) -> f32 {
        let distance = self.target.bvh().distance(at, enough, &mut self.hint);
        if distance > self.gap.distance {
            self.gap = Gap { distance, at };
        }
        distance
    }

    /// If `polygon` lies in the plane of the nearest facet, across many of its slivers: one of them,
    /// and how far off that plane it is.
    fn fan_under(&self, polygon: &[Vec3A], middle: Vec3A) -> Option<(usize, f32)> {
        if self.cuts < FEW_CUTS {
            return None;
        }
        let nearest = self.target.bvh().nearest_in(self.hint, middle);
        let corners @ [a, b, _] =
            triangle::longest_first(self.target.bvh().triangle(nearest.triangle));
        let across = nearest.normal.cross(b - a);
        let farthest = |direction: Vec3A, from: Vec3A| {
            polygon.iter().map(|&corner| direction.dot(corner - from).abs()).fold(0.0, f32::max)
        };
        let is_across = farthest(across, middle) > 8.0 * triangle::area(corners);
        let facet = is_across.then(|| self.target.facets().of(nearest.triangle))?;
        let height = farthest(facet.normal, facet.centroid) + facet.flatness;
        (height <= self.limit()).then_some((nearest.triangle, height))
    }

    fn examine(&mut self, polygon: &[Vec3A]) {
        let middle = polygon.iter().sum::<Vec3A>() / polygon.len() as f32;
        let distance = self.measure(middle, self.gap.distance.max(NOISE));
        if self.target.bvh().covers(self.hint, polygon, self.limit()) {
            return;
        }
        let spokes = polygon.iter().map(|&corner| corner - middle);
        let spoke = spokes.fold(Vec3A::ZERO, |a, b| if a.dot(a) > b.dot(b) { a } else { b });
        let (radius, limit) = (spoke.length(), self.limit());
        if distance + radius <= limit || radius < 0.03 * limit {
            return;
        }
        let fan = self.fan_under(polygon, middle);
        if let Some((triangle, height)) = fan {
            let convex = self.target.convex_facet(triangle);
            if convex.is_some_and(|facet| facet.overhang(polygon).hypot(height) <= limit)
                || !self.target.outlines().reaches(
                    middle,
                    radius + distance,
                    &mut self.outline_hint,
                )
            {
                return;
            }
        }
        let is_on_fan = fan.is_some();
        let (bvh, packet) = (self.target.bvh(), self.hint);
        let along_edge = || edge_plane(bvh, bvh.nearest_in(packet, middle), polygon, radius, limit);
        let (normal, offset) = (!is_on_fan).then(along_edge).flatten().unwrap_or_else(|| {
            // Finding the peak early raises the limit, which saves cuts.
            if !is_on_fan {
                self.measure(middle + spoke, self.gap.distance.max(NOISE));
            }
            (spoke, spoke.dot(middle))
        });
        self.cuts += 1;
        self.keep_below(polygon, normal, offset);
        self.keep_below(polygon, -normal, -offset);
    }

    /// Queues the part of `polygon` that is below a plane.
    fn keep_below(&mut self, polygon: &[Vec3A], normal: Vec3A, offset: f32) {
        let start = self.corners.len();
        let mut previous = polygon[polygon.len() - 1];
        for &corner in polygon {
            let (before, now) = (normal.dot(previous) - offset, normal.dot(corner) - offset);
            if (before < 0.0 && now > 0.0) || (before > 0.0 && now < 0.0) {
                self.corners.push(previous.lerp(corner, before / (before - now)));
            }
            if now <= 0.0 {
                self.corners.push(corner);
            }
            previous = corner;
        }
        if self.corners.len() > start {
            self.starts.push(start);
        }
    }
}

/// The plane, upright on an edge of one triangle, that cuts the most off `polygon`.
fn edge_plane(
    bvh: &Bvh,
    nearest: Nearest,
    polygon: &[Vec3A],
    radius: f32,
    limit: f32,
) -> Option<(Vec3A, f32)> {
    let [a, b, c] = bvh.triangle(nearest.triangle);
    // The edges of a much smaller triangle would only shred the polygon into slivers.
    if radius > 4.0 * (a.distance(b) + a.distance(c)) {
        return None;
    }
    let (mut best, mut overhang) = (None, 0.3 * limit);
    for (start, end) in [(a, b), (b, c), (c, a)] {
        let outward = (end - start).cross(nearest.normal).normalize_or_zero();
        let heights = polygon.iter().map(|&corner| outward.dot(corner - start));
        let (low, high) = heights.fold((0f32, 0f32), |(low, high), h| (low.min(h), high.max(h)));
        if high > overhang && low < -0.1 * limit {
            (best, overhang) = (Some((outward, outward.dot(start))), high);
        }
    }
    best
}
