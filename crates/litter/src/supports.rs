//! Print supports: thin parallel pillars of unlike lengths that hold an object above the ground, with
//! their raft, tips and braces.
//!
//! Pillars are found by their walls and not as shells, so they may be fused with the raft or the object.

use std::collections::HashMap;

use akin3d_mesh::glam::{DMat3, Vec2, Vec3};
use akin3d_mesh::lanes::{LANES, Vectors};
use akin3d_mesh::{Bounds, Mesh, principal_axes};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use fearless_simd_macros::simd;

use crate::groups::{area, bounds, connected, corners, upright};

/// Furniture stands on fewer legs.
const MIN_PILLARS: usize = 6;
/// How many times its width a pillar is long, at least.
const MIN_SLENDERNESS: f32 = 2.0;
/// The greatest width of a pillar, against the model's diagonal.
const MAX_WIDTH: f32 = 0.06;
/// The cosine of the angle that a wall's long side may make with its pillar's axis.
const PARALLEL: f32 = 0.985;
/// Pillars start within this share of the model's height from the ground.
const MAX_FOOT_HEIGHT: f32 = 0.2;
/// How many slivers vote on the direction of the pillars, and how many directions are tried.
const VOTERS: usize = 48;
const DIRECTIONS: usize = 3;
/// Tips, joints and braces are within this many pillar widths of a pillar's axis.
const REACH: f32 = 4.0;
/// Fewer triangles than this are a pillar's cap, or what a Boolean left of its wall.
const CRUMB: usize = 12;

/// A long, thin triangle.
struct Sliver {
    triangle: usize,
    direction: Vec3,
    area: f32,
}

/// Which triangles of a welded mesh are supports, if it has any.
pub fn find(mesh: &Mesh) -> Option<Vec<bool>> {
    let diagonal = mesh.bounds().size().length();
    let mut slivers = dispatch!(Level::new(), simd => slivers(simd, mesh, diagonal));
    for _ in 0..DIRECTIONS {
        if slivers.len() < 6 * MIN_PILLARS {
            break;
        }
        let axis = commonest_direction(&slivers)?;
        let walls = slivers.extract_if(.., |sliver| sliver.direction.dot(axis).abs() > PARALLEL);
        let walls: Vec<usize> = walls.map(|sliver| sliver.triangle).collect();
        if walls.len() < 6 * MIN_PILLARS {
            break;
        }
        let mut tubes = connected(mesh, walls.iter().copied());
        tubes.retain(|tube| is_pillar(mesh, tube, axis, diagonal));
        if tubes.len() < MIN_PILLARS {
            continue;
        }
        let axis = common_axis(mesh, &tubes, axis);
        if let Some(litter) = [axis, -axis].into_iter().find_map(|up| standing(mesh, &tubes, up)) {
            return Some(litter);
        }
    }
    None
}

#[simd]
fn slivers<S: Simd>(simd: S, mesh: &Mesh, diagonal: f32) -> Vec<Sliver> {
    let mut slivers = Vec::new();
    for (first, batch) in (0..).step_by(LANES).zip(mesh.batches()) {
        let [a, b, c] = batch.corners(simd);
        let mut side = b - a;
        for Vectors([x, y, z]) in [c - b, a - c] {
            let is_longer = side.length_squared().simd_gt(Vectors([x, y, z]).length_squared());
            let [u, v, w] = side.0;
            side =
                Vectors([is_longer.select(u, x), is_longer.select(v, y), is_longer.select(w, z)]);
        }
        let length = side.length_squared().sqrt();
        let doubled = (b - a).cross(c - a).length_squared().sqrt();
        let is_thin = doubled.simd_lt((length * 0.25).min(MAX_WIDTH * diagonal) * length);
        let mut lanes =
            (is_thin & doubled.simd_gt(0.0) & length.simd_ge(0.02 * diagonal)).to_bitmask();
        let directions = (side * length.recip()).store();
        while lanes != 0 {
            let lane = lanes.trailing_zeros() as usize;
            lanes &= lanes - 1;
            slivers.push(Sliver {
                triangle: first + lane,
                direction: directions.get(lane),
                area: doubled[lane] / 2.0,
            });
        }
    }
    slivers
}

fn commonest_direction(slivers: &[Sliver]) -> Option<Vec3> {
    let spacing = slivers.iter().map(|sliver| sliver.area).sum::<f32>() / VOTERS as f32;
    let (mut voters, mut due) = (Vec::with_capacity(VOTERS), 0.5);
    for sliver in slivers {
        due += sliver.area / spacing;
        voters.resize(VOTERS.min(due as usize), sliver.direction);
    }
    let along = |axis: Vec3| voters.iter().filter(move |it| it.dot(axis).abs() > PARALLEL);
    let best = *voters.iter().max_by_key(|&&axis| along(axis).count())?;
    along(best).map(|it| it * it.dot(best).signum()).sum::<Vec3>().try_normalize()
}

/// Whether walls along `axis` close around a thin tube.
fn is_pillar(mesh: &Mesh, walls: &[usize], axis: Vec3, diagonal: f32) -> bool {
    if walls.len() < 6 {
        return false;
    }
    let size = bounds(mesh, walls, upright(axis)).size();
    let (narrow, wide) = (size.x.min(size.y), size.x.max(size.y));
    wide <= MAX_WIDTH * diagonal && size.z >= MIN_SLENDERNESS * wide && narrow >= 0.4 * wide
}

/// The direction that is most nearly in every wall. The slivers' sides only lean about it.
fn common_axis(mesh: &Mesh, tubes: &[Vec<usize>], rough: Vec3) -> Vec3 {
    let mut scatter = DMat3::ZERO;
    for &triangle in tubes.iter().flatten() {
        let [a, b, c] = corners(mesh, triangle).map(|corner| corner.as_dvec3());
        let normal = (b - a).cross(c - a);
        let [x, y, z] = normal.to_array().map(|coordinate| normal * coordinate);
        scatter += DMat3::from_cols(x, y, z);
    }
    let axis = principal_axes(scatter).1.z_axis.as_vec3();
    if axis.dot(rough).abs() > PARALLEL { axis } else { rough }
}

fn median(values: impl Iterator<Item = f32>) -> f32 {
    let mut values: Vec<f32> = values.collect();
    let half = values.len() / 2;
    *values.select_nth_unstable_by(half, f32::total_cmp).1
}

/// The supports, if `tubes` stand on the ground when `up` is up, and hold the rest above it.
fn standing(mesh: &Mesh, tubes: &[Vec<usize>], up: Vec3) -> Option<Vec<bool>> {
    let turn = upright(up);
    let points: Vec<Vec3> = mesh.vertices.iter().map(|&vertex| turn(vertex)).collect();
    let whole = Bounds::around(&points);
    let boxes = tubes.iter().map(|tube| (tube, bounds(mesh, tube, turn)));
    let highest_foot = whole.low.z + MAX_FOOT_HEIGHT * whole.size().z;
    let mut pillars: Vec<_> = boxes.filter(|(_, it)| it.low.z <= highest_foot).collect();
    if pillars.len() < MIN_PILLARS {
        return None;
    }
    let width = median(pillars.iter().map(|(_, it)| it.size().truncate().max_element()));
    let ground = median(pillars.iter().map(|(_, it)| it.low.z));
    pillars.retain(|(_, it)| {
        it.size().truncate().max_element() <= 3.0 * width
            && (it.low.z - ground).abs() <= 2.0 * width
    });
    // Legs, columns, pins and spokes end at one or two heights.
    let mut tops: Vec<f32> = pillars.iter().map(|(_, it)| it.high.z).collect();
    tops.sort_by(f32::total_cmp);
    tops.dedup_by(|next, kept| *next - *kept < 0.1 * width);
    if tops.len() < MIN_PILLARS - 1 || 4 * tops.len() < pillars.len().min(40) {
        return None;
    }

    // Pillars may be sunk into the raft.
    let raft_top = ground + 1.5 * width;
    let is_low = |triangle: &[u32; 3]| triangle.iter().all(|&it| points[it as usize].z <= raft_top);
    let mut litter: Vec<bool> = mesh.triangles.iter().map(is_low).collect();
    pillars.iter().flat_map(|(walls, _)| *walls).for_each(|&triangle| litter[triangle] = true);
    let axes = Axes::new(pillars.iter().map(|(_, it)| it), width);
    let rest: Vec<usize> = (0..litter.len()).filter(|&triangle| !litter[triangle]).collect();
    let mut groups = connected(mesh, rest.iter().copied());
    let fittings: Vec<_> = groups.extract_if(.., |it| axes.holds_fitting(mesh, it, turn)).collect();
    // A slicer makes its fittings from a few templates, unlike an object's own small parts.
    let mut repeats = HashMap::<usize, usize>::new();
    fittings.iter().for_each(|group| *repeats.entry(group.len()).or_default() += 1);
    for group in fittings {
        let size: f32 = group.iter().map(|&triangle| area(corners(mesh, triangle))).sum();
        let is_crumb = group.len() < CRUMB && size <= 2.0 * width * width;
        if is_crumb || 3 * repeats[&group.len()] >= pillars.len().clamp(9, 60) {
            group.into_iter().for_each(|triangle| litter[triangle] = true);
        } else {
            groups.push(group);
        }
    }
    let object = groups.concat();
    let object = bounds(mesh, &object, turn);
    let holds = |it: &Bounds| {
        let top = it.centre().with_z(it.high.z);
        top.clamp(object.low, object.high.max(object.low)).distance(top) <= 2.0 * REACH * width
    };
    let holding = pillars.iter().filter(|(_, it)| holds(it)).count();
    let hovers = object.low.z > ground + width && object.high.z >= whole.high.z - REACH * width;
    (hovers && 4 * holding >= 3 * pillars.len()).then_some(litter)
}

/// Where the pillars stand and how high they reach, sorted along x.
struct Axes {
    tops: Vec<Vec3>,
    width: f32,
}

impl Axes {
    fn new<'a>(pillars: impl Iterator<Item = &'a Bounds>, width: f32) -> Self {
        let mut tops: Vec<Vec3> = pillars.map(|it| it.centre().with_z(it.high.z)).collect();
        tops.sort_by(|a, b| a.x.total_cmp(&b.x));
        Self { tops, width }
    }

    /// The tops of the pillars whose axes pass within `reach` of `point`, or end just below it.
    fn near(&self, point: Vec3, reach: f32) -> impl Iterator<Item = &Vec3> {
        let start = self.tops.partition_point(|top| top.x < point.x - reach);
        let near = self.tops[start..].iter().take_while(move |top| top.x <= point.x + reach);
        near.filter(move |top| {
            Vec2::distance(top.truncate(), point.truncate()) <= reach
                && point.z <= top.z + self.width
        })
    }

    fn touches(&self, point: Vec3) -> bool {
        self.near(point, self.width).next().is_some()
    }

    /// Whether a group of triangles is a cap, joint, tip or brace: no thicker than a pillar or two,
    /// and starting on one.
    fn holds_fitting(
        &self,
        mesh: &Mesh,
        group: &[usize],
        turn: impl Fn(Vec3) -> Vec3 + Copy,
    ) -> bool {
        const MAX_TRIANGLES: usize = 2000;
        if group.len() > MAX_TRIANGLES {
            return false;
        }
        let points = || group.iter().flat_map(|&triangle| corners(mesh, triangle)).map(turn);
        let farthest = |from: Vec3| {
            points().max_by_key(|point| point.distance_squared(from).to_bits()).unwrap_or(from)
        };
        let start = farthest(turn(corners(mesh, group[0])[0]));
        let end = farthest(start);
        let along = (end - start).normalize_or_zero();
        let is_thin =
            points().all(|point| (point - start).cross(along).length() <= 1.5 * self.width);
        let is_short = start.distance(end) <= 2.0 * REACH * self.width;
        let is_brace = (end - start).truncate().length() > 2.0 * self.width
            && self.touches(start)
            && self.touches(end);
        let is_crumb = group.len() < CRUMB && points().any(|it| self.touches(it));
        let lowest = points().fold(f32::MAX, |lowest, point| lowest.min(point.z));
        let foot =
            Bounds::around(&Vec::from_iter(points().filter(|it| it.z <= lowest + self.width)));
        let highest = points().fold(f32::MIN, |highest, point| highest.max(point.z));
        let mut beneath = self.near(foot.centre(), 0.3 * self.width);
        let is_tip = beneath.any(|top| highest >= top.z + 0.4 * self.width);
        is_thin && (is_brace || is_short && (is_tip || is_crumb))
    }
}
