//! Tells, point by point, a change of design from a change of meshing.

use akin3d_mesh::glam::{DAffine3, Vec3A};

use crate::bvh::Nearest;
use crate::pose::Maps;
use crate::samples::{AREA_SAMPLES, Sample};
use crate::signature::tolerance;
use crate::surface::Surface;
use crate::triangle;

/// The estimate of a facet's sag is exact for a cylinder, and rougher elsewhere.
const SAG_MARGIN: f32 = 1.5;
/// Meshers skip curves that are this slight, as a share of the diameter or in millimetres.
const MIN_SAG: f64 = 4e-4;
const MIN_SAG_MM: f64 = 0.015;
/// No more of the diameter than this is ever put down to meshing.
const MAX_SAG: f64 = 0.01;
/// Flat faces coincide within this share of the diameter, which covers the alignment's error.
const FLAT_TOLERANCE: f64 = 1e-4;
/// A bump lies at least this many times its height from the outline of its flat face.
const BUMP_CLEARANCE: f32 = 20.0;
/// A larger mesh has only a spread of its triangles looked at.
const MAX_PROBED_TRIANGLES: usize = 100_000;
const MAX_PROBED_EDGES: usize = 5000;

/// Two aligned surfaces. Side 0 is the first, and all lengths that come out are the second's.
pub struct Difference<'a> {
    pub surfaces: [&'a Surface; 2],
    pub maps: Maps,
    /// The distance that is no change anywhere.
    pub slack: f32,
    min_sag: f32,
    max_sag: f32,
}

/// How far a point is from the other surface, where that is more than meshing explains.
#[derive(Clone, Copy)]
pub struct Excess {
    pub distance: f32,
    /// Whether it is too far to be an error in the estimate of the meshing.
    pub is_certain: bool,
}

/// A point of one side, in its own coordinates.
#[derive(Clone, Copy)]
struct Contact {
    side: usize,
    triangle: usize,
    point: Vec3A,
}

impl<'a> Difference<'a> {
    /// Distances up to `min_slack` are no change either.
    pub fn new(a: &'a Surface, b: &'a Surface, pose: DAffine3, min_slack: f64) -> Self {
        let maps = Maps::new(pose);
        let scale = f64::from(maps.units[1]);
        let diameter = b.diameter.min(a.diameter * scale);
        let rounding = tolerance(a.rounding * scale + b.rounding, b.diameter, b.area);
        let wall = if b.wall > 0.0 { 0.02 * b.wall } else { f64::INFINITY };
        let slack = (FLAT_TOLERANCE * diameter).max(rounding).min(wall).max(2e-6).max(min_slack);
        let min_sag = (MIN_SAG * diameter).min(MIN_SAG_MM / b.millimetres) as f32;
        let (slack, max_sag) = (slack as f32, (MAX_SAG * diameter) as f32);
        let difference = Self { surfaces: [a, b], maps, slack, min_sag, max_sag };
        let has_same_facets = (0..2).all(|side| difference.curves_coincide(side, rounding as f32));
        if has_same_facets { difference.without_meshing() } else { difference }
    }

    /// Whether nearly all curved faces of one side lie on the other far closer than their sag.
    fn curves_coincide(&self, side: usize, rounding: f32) -> bool {
        let (own, other, mut hint) = (self.surfaces[side], self.surfaces[1 - side], 0);
        let sag = |sample: &Sample| own.facets().of(sample.triangle).sag * self.unit(side);
        let samples = own.samples().mixed(AREA_SAMPLES / 2);
        let curved: Vec<_> = samples.filter(|sample| sag(sample) > 8.0 * rounding).collect();
        let mut apart = curved.iter().filter(|sample| {
            let at = self.maps.to_other[side].transform_point3a(sample.point);
            !other.bvh().reaches(at, sag(sample) / 8.0 / self.unit(1 - side), &mut hint)
        });
        !curved.is_empty() && apart.nth(curved.len() / 40).is_none()
    }

    /// Puts nothing down to meshing, which is right where both have the same facets.
    pub fn without_meshing(self) -> Self {
        Self { min_sag: 0.0, max_sag: 0.0, ..self }
    }

    pub fn allows_meshing(&self) -> bool {
        self.max_sag > 0.0
    }

    /// From lengths of one side to those of the second.
    pub fn unit(&self, side: usize) -> f32 {
        self.maps.units[1 - side]
    }

    /// Where a point of one side lies in the second's coordinates.
    pub fn place(&self, side: usize, point: Vec3A) -> Vec3A {
        if side == 0 { self.maps.to_other[0].transform_point3a(point) } else { point }
    }

    /// The excess at `point`, which lies on one `triangle` of one `side`.
    pub fn at(
        &self,
        side: usize,
        triangle: usize,
        point: Vec3A,
        hint: &mut usize,
    ) -> Option<Excess> {
        let (own, other) = (self.surfaces[side], self.surfaces[1 - side]);
        if other.is_abandoned() {
            return None;
        }
        let (map, its_unit) = (self.maps.to_other[side], self.unit(1 - side));
        let at = map.transform_point3a(point);
        let distance = its_unit * other.bvh().distance(at, self.slack / its_unit, hint);
        if distance <= self.slack * 1.0001 {
            return None;
        }
        let nearest = other.bvh().nearest_in(*hint, at);
        let normal = map.transform_vector3a(own.facets().of(triangle).normal).normalize_or_zero();
        let ours = Contact { side, triangle, point };
        let theirs = |nearest: Nearest, at: Vec3A| Contact {
            side: 1 - side,
            triangle: nearest.triangle,
            point: at - nearest.offset,
        };
        let excess = self.beyond_meshing([ours, theirs(nearest, at)], normal, nearest.offset)?;

        // Close to the end of a curved face, the flat face that ends it is nearer than its other
        // meshing. So step away from that flat face, and look again.
        let sag = other.sag_around(nearest.triangle);
        let is_across = |nearest: Nearest| nearest.normal.dot(normal).abs() < 0.5;
        if is_across(nearest) && distance < sag * its_unit {
            let at = at + 2.0 * sag * nearest.offset.normalize();
            let beside = other.bvh().nearest(at, hint);
            if !is_across(beside) {
                self.beyond_meshing([ours, theirs(beside, at)], normal, beside.offset)?;
            }
        }
        Some(excess)
    }

    /// The excess of the first end over the second, which is its nearest point. The first's `normal`
    /// and the `offset` between the two are in the coordinates of the second.
    fn beyond_meshing(&self, ends: [Contact; 2], normal: Vec3A, offset: Vec3A) -> Option<Excess> {
        let (surfaces, units) =
            (ends.map(|it| self.surfaces[it.side]), ends.map(|it| self.unit(it.side)));
        let facets = [0, 1].map(|end| surfaces[end].facets().of(ends[end].triangle));
        let (way, distance) = (offset.normalize_or_zero(), offset.length() * units[1]);
        let is_above = [normal, facets[1].normal].map(|normal| normal.dot(way).abs() > 0.95);
        let is_parallel = is_above[1] && normal.cross(facets[1].normal).length() < 1e-3;
        // Meshing moves a flat face's outline, but not its plane.
        let is_plane = [0, 1].map(|end| is_above[end] && facets[end].sag == 0.0);
        let sags = [0, 1].map(|end| match is_parallel || is_plane[end] {
            true => units[end] * facets[end].sag,
            false => units[end] * surfaces[end].sag_around(ends[end].triangle),
        });
        // The facets of two meshings cross. Nearly equal ones that lie parallel have been moved.
        let areas = [0, 1].map(|end| facets[end].area * units[end].powi(2));
        let is_twin = is_parallel && (areas[0] - areas[1]).abs() < 0.1 * areas[0];
        let sag = sags[0].max(sags[1]) * if is_twin { 0.2 } else { 1.0 };
        let mut meshing =
            if sag > 0.0 { (SAG_MARGIN * sag).clamp(self.min_sag, self.max_sag) } else { 0.0 };

        // Meshing raises no flat wall on a curved face, and no bump in the midst of a flat one.
        let is_wall = sags[0] == 0.0 && is_above[1] && normal.dot(way).abs() < 0.5;
        let is_bump = |end: usize| {
            let clearance = BUMP_CLEARANCE * distance / units[end];
            let Contact { triangle, point, .. } = ends[end];
            let is_large = areas[end] > 20.0 * areas[1 - end] && distance > 2.0 * self.min_sag;
            is_plane[end]
                && (is_large || surfaces[end].sag_around(triangle) == 0.0)
                && !surfaces[end].outlines().reaches(point, clearance, &mut 0)
        };
        if distance <= 2.0 * meshing && (is_wall || is_bump(0) || is_bump(1)) {
            meshing = 0.0;
        }
        let is_certain = distance > 2.0 * meshing;
        (distance > meshing.max(self.slack)).then_some(Excess { distance, is_certain })
    }

    /// The triangles of one side on which a probe finds an excess, perhaps more than once. Every
    /// feature has triangles of its own, so none is too small to be found.
    pub fn probe(&self, side: usize) -> impl Iterator<Item = (usize, Excess)> + '_ {
        let (bvh, mut hint) = (self.surfaces[side].bvh(), 0);
        let samples = self.surfaces[side].samples().area.iter().map(|it| (it.triangle, it.point));
        let triangles =
            bvh.triangles().enumerate().step_by(bvh.indices.len().div_ceil(MAX_PROBED_TRIANGLES));
        let centroids = triangles
            .filter(|it| triangle::has_area(it.1))
            .map(|(index, it)| (index, triangle::centroid(it)));
        let points = samples.chain(centroids).chain(self.across_gaps(side));
        points.take_while(move |_| !self.surfaces[side].is_abandoned()).filter_map(
            move |(triangle, point)| {
                self.aim(side, triangle, &mut hint);
                Some((triangle, self.at(side, triangle, point, &mut hint)?))
            },
        )
    }

    /// Prepares `hint` for the points of one `triangle` of one `side`.
    pub fn aim(&self, side: usize, triangle: usize, hint: &mut usize) {
        let [corner, ..] = self.surfaces[side].bvh().triangle(triangle);
        self.surfaces[1 - side].bvh().aim(self.maps.to_other[side].transform_point3a(corner), hint);
    }

    /// Points of one side that lie just past the other's open edges. A hole in a sheet is the one
    /// feature with no triangles of its own.
    fn across_gaps(&self, side: usize) -> impl Iterator<Item = (usize, Vec3A)> + '_ {
        let (own, other, mut hint) = (self.surfaces[side], self.surfaces[1 - side], 0);
        let open = &other.facets().open_sides;
        open.iter().step_by(open.len() / MAX_PROBED_EDGES + 1).map(move |&(triangle, first)| {
            let corners = other.bvh().triangle(triangle as usize);
            let [a, b] = [first, (first + 1) % 3].map(|corner| corners[usize::from(corner)]);
            let away = (b - a).cross(other.bvh().normal(triangle as usize)).normalize_or_zero();
            let step = (0.15 * a.distance(b)).max(3.0 * self.slack / self.unit(1 - side));
            let at = self.maps.to_other[1 - side].transform_point3a(a.midpoint(b) + step * away);
            let nearest = own.bvh().nearest(at, &mut hint);
            (nearest.triangle, at - nearest.offset)
        })
    }

    /// Whether the two are one design in other triangles.
    pub fn is_only_meshing(&self) -> bool {
        // A face that has moved a little is beyond the estimate all over, and not just at a spot.
        const MAX_DOUBTFUL: f32 = 0.01;
        (0..2).all(|side| {
            let probes =
                self.surfaces[side].triangle_count().min(MAX_PROBED_TRIANGLES) + AREA_SAMPLES;
            let mut excesses = self.probe(side).zip(1..);
            excesses.all(|((_, excess), count)| {
                !excess.is_certain && count as f32 <= MAX_DOUBTFUL * probes as f32
            })
        })
    }

    /// From 1 if material was added at a point that is `distance` from the other surface, to -1 if
    /// it was removed.
    pub fn gain(
        &self,
        side: usize,
        triangle: usize,
        point: Vec3A,
        distance: f32,
        hint: &mut usize,
    ) -> f32 {
        let other = self.surfaces[1 - side];
        // A point in the plane of the other's face is neither above nor below it, so look beside it.
        let nudge = self.surfaces[side].bvh().normal(triangle) * 0.3 * distance / self.unit(side);
        let outside = [point + nudge, point - nudge].map(|point| {
            let nearest =
                other.bvh().nearest(self.maps.to_other[side].transform_point3a(point), hint);
            nearest.offset.normalize_or_zero().dot(nearest.normal) * other.outward
        });
        (outside[0] + outside[1]).clamp(-1.0, 1.0) * if side == 0 { -1.0 } else { 1.0 }
    }
}
