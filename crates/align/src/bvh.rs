//! An eight-way bounding volume hierarchy (BVH), for the nearest triangle to a point.
//!
//! CAD exports are full of long thin triangles, whose axis-aligned boxes all overlap. A node that
//! holds such slivers gets oriented boxes instead, which keeps queries logarithmic. No box is tight
//! around slivers that cross in every direction, so those are also found by their corners.

use akin3d_mesh::glam::{Mat3A, Vec3, Vec3A};
use akin3d_mesh::lanes::{LANES, Lanes, Vec3x8, Vectors};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8, u32x8};
use fearless_simd_macros::simd;

use crate::packet::{Packet, numbered};

/// Marks a child that is a packet, not a node.
const PACKET: u32 = 1 << 31;
/// This many levels hold eight billion triangles.
const MAX_DEPTH: usize = 10;
/// Marks a node whose boxes are axis-aligned.
const AXIS_ALIGNED: u32 = u32::MAX;
/// Covers the rounding of a point's coordinates along an oriented box's axes.
const PADDING: f32 = 2e-7;
/// Triangles are tangled if a point lies in the boxes of this many packets, on average.
const TANGLED: f32 = 16.0;

struct Node {
    low: Lanes,
    high: Lanes,
    children: [u32; LANES],
    /// An index into [`Bvh::axes`], or [`AXIS_ALIGNED`].
    axes: u32,
}

/// A subtree while it is built.
#[derive(Clone, Copy)]
struct Branch {
    low: Vec3A,
    high: Vec3A,
    child: u32,
    /// The longest side of any triangle, and that triangle's normal, twice as long as its area.
    longest: (Vec3A, Vec3A),
}

const EMPTY: Branch = Branch {
    low: Vec3A::INFINITY,
    high: Vec3A::NEG_INFINITY,
    child: PACKET,
    longest: (Vec3A::ZERO, Vec3A::ZERO),
};

/// A triangle, with the point that it is sorted by.
type Item = (Vec3, [u32; 3]);

/// Triangles are numbered in the hierarchy's order, in which neighbours mostly follow each other.
pub struct Bvh {
    nodes: Vec<Node>,
    axes: Vec<[Lanes; 3]>,
    packets: Vec<Packet>,
    vertices: Vec<Vec3>,
    /// The vertex numbers of each triangle.
    pub indices: Vec<[u32; 3]>,
    root: u32,
    /// For tangled triangles, the hierarchy of their corners, three to a triangle.
    corners: Option<Box<Bvh>>,
}

/// The nearest point of a mesh.
#[derive(Clone, Copy)]
pub struct Nearest {
    pub triangle: usize,
    /// From the nearest point to the query.
    pub offset: Vec3A,
    pub normal: Vec3A,
}

impl Bvh {
    /// Queries need at least one triangle.
    pub fn new(vertices: &[Vec3], triangles: &[[u32; 3]]) -> Self {
        let item = |&triangle: &[u32; 3]| {
            let [a, b, c] = triangle.map(|index| vertices[index as usize]);
            (a.min(b).min(c) + a.max(b).max(c), triangle)
        };
        let mut items: Vec<Item> = triangles.iter().map(item).collect();
        let packets = Vec::with_capacity(items.len().div_ceil(LANES));
        let (vertices, (nodes, axes, indices)) = (vertices.into(), Default::default());
        let mut bvh = Self { nodes, axes, packets, vertices, indices, root: 0, corners: None };
        let Branch { low, high, child, .. } = bvh.build(&mut items);
        (bvh.root, bvh.indices) = (child, items.iter().map(|item| item.1).collect());
        if bvh.packet_volume() > TANGLED * (high - low + PADDING).element_product() {
            let corners = Vec::from_iter(bvh.triangles().flatten().map(Vec3::from));
            let points = Vec::from_iter((0..corners.len() as u32).map(|corner| [corner; 3]));
            bvh.corners = Some(Self::new(&corners, &points).into());
        }
        bvh
    }

    /// The sum of the volumes of the packets' boxes.
    fn packet_volume(&self) -> f32 {
        let volumes = self.nodes.iter().flat_map(|node| {
            let lanes = (0..LANES).filter(|&lane| node.children[lane] & PACKET != 0);
            lanes.map(|lane| (node.high.get(lane) - node.low.get(lane)).max(Vec3::ZERO))
        });
        volumes.map(Vec3::element_product).sum()
    }

    /// Among tangled triangles, sets `hint` to the packet that has the corner nearest to `point`.
    pub fn aim(&self, point: Vec3A, hint: &mut usize) {
        if let Some(corners) = &self.corners {
            let corner = corners.indices[corners.nearest(point, &mut 0).triangle][0];
            *hint = corner as usize / (3 * LANES);
        }
    }

    fn build(&mut self, items: &mut [Item]) -> Branch {
        if items.len() <= LANES {
            let triangles = items.iter().map(|item| corners(&self.vertices, item.1));
            let mut branch = Branch { child: PACKET | self.packets.len() as u32, ..EMPTY };
            for [a, b, c] in triangles.clone() {
                let sides = [b - a, c - b, a - c].map(|side| (side, (b - a).cross(c - a)));
                let (low, high) = (a.min(b).min(c), a.max(b).max(c));
                branch.include(&Branch { low, high, child: 0, longest: longest(sides) });
            }
            self.packets.push(Packet::new(triangles));
            return branch;
        }
        // Every child but the last is full.
        let capacity = LANES.pow((items.len() - 1).ilog(LANES));
        partition(items, capacity);
        let (low, high) = (Lanes::splat(EMPTY.low.into()), Lanes::splat(EMPTY.high.into()));
        let mut node = Node { low, high, children: [PACKET; LANES], axes: AXIS_ALIGNED };
        let (mut whole, mut axes) = (EMPTY, None);
        for (lane, items) in items.chunks_mut(capacity).enumerate() {
            let branch = self.build(items);
            let mut ends = (branch.low, branch.high);
            if let Some((frame, oriented)) = branch.oriented(&self.vertices, items) {
                let axes = axes.get_or_insert_with(|| Vec3::AXES.map(Lanes::splat));
                (0..3).for_each(|axis| axes[axis].set(lane, frame.row(axis).into()));
                ends = oriented;
            }
            node.low.set(lane, ends.0.into());
            node.high.set(lane, ends.1.into());
            node.children[lane] = branch.child;
            whole.include(&branch);
        }
        if let Some(axes) = axes {
            node.axes = self.axes.len() as u32;
            self.axes.push(axes);
        }
        self.nodes.push(node);
        Branch { child: self.nodes.len() as u32 - 1, ..whole }
    }

    #[inline(always)]
    pub fn triangle(&self, triangle: usize) -> [Vec3A; 3] {
        corners(&self.vertices, self.indices[triangle])
    }

    /// Of unit length, or zero for a triangle with no area.
    #[inline(always)]
    pub fn normal(&self, triangle: usize) -> Vec3A {
        self.packets[triangle / LANES].normal(triangle % LANES)
    }

    pub fn triangles(&self) -> impl Iterator<Item = [Vec3A; 3]> + '_ {
        (0..self.indices.len()).map(|triangle| self.triangle(triangle))
    }

    /// The distance from `point` to the mesh, or any bound on it that is no more than `enough`.
    ///
    /// The search starts at the packet `hint`, and leaves the packet that it found there.
    pub fn distance(&self, point: Vec3A, enough: f32, hint: &mut usize) -> f32 {
        self.search(point, enough * enough, f32::INFINITY, hint).sqrt()
    }

    /// Whether any of the mesh is within `radius` of `point`.
    pub fn reaches(&self, point: Vec3A, radius: f32, hint: &mut usize) -> bool {
        let squared = radius * radius;
        self.search(point, squared.next_down(), squared, hint) < squared
    }

    /// Whether the nearest packet is within `radius`; `hint` then names it. A small radius makes a
    /// quick query.
    pub fn finds(&self, point: Vec3A, radius: f32, hint: &mut usize) -> bool {
        self.search(point, 1e-13, radius * radius, hint) < radius * radius
    }

    /// The nearest point, if it is within `radius`.
    pub fn nearest_within(&self, point: Vec3A, radius: f32, hint: &mut usize) -> Option<Nearest> {
        self.finds(point, radius, hint).then(|| self.nearest_in(*hint, point))
    }

    pub fn nearest(&self, point: Vec3A, hint: &mut usize) -> Nearest {
        self.distance(point, 0.0, hint);
        self.nearest_in(*hint, point)
    }

    /// The nearest point of one packet.
    pub fn nearest_in(&self, packet: usize, point: Vec3A) -> Nearest {
        dispatch!(Level::new(), simd => {
            let (first, packet) = (LANES * packet, &self.packets[packet]);
            let (lane, offset) = packet.nearest(simd, Vec3x8::splat(simd, point.into()));
            let triangle = (first + lane).min(self.indices.len() - 1);
            Nearest { triangle, offset, normal: packet.normal(lane) }
        })
    }

    /// Whether one triangle of `packet` is within `radius` of all `points`.
    pub fn covers(&self, packet: usize, points: &[Vec3A], radius: f32) -> bool {
        dispatch!(Level::new(), simd => {
            let mut farthest = f32x8::splat(simd, 0.0);
            for &point in points {
                let point = Vec3x8::splat(simd, point.into());
                farthest = farthest.max(self.packets[packet].distances_squared(simd, point));
            }
            farthest.simd_le(radius * radius).any_true()
        })
    }

    /// The squared distance, or `limit` if that is less. It stops at one of `enough` or less.
    fn search(&self, point: Vec3A, enough: f32, limit: f32, hint: &mut usize) -> f32 {
        dispatch!(Level::new(), simd => search(simd, self, point, enough, limit, hint))
    }
}

#[simd]
fn search<S: Simd>(
    simd: S,
    bvh: &Bvh,
    point: Vec3A,
    enough: f32,
    limit: f32,
    hint: &mut usize,
) -> f32 {
    let (point, first) = (Vec3x8::splat(simd, point.into()), *hint);
    let mut least = bvh.packets[first].distances_squared(simd, point).reduce_min().min(limit);
    let Some(mut node) = bvh.nodes.get(bvh.root as usize).filter(|_| least > enough) else {
        return least;
    };
    // The gaps to the children that have not been visited, of this node and of those above it.
    let mut gaps = bvh.gaps(simd, node, point);
    let (mut above, mut depth) = ([(gaps, node); MAX_DEPTH], 0);
    loop {
        let nearest = gaps.reduce_min();
        if nearest >= least.to_bits() {
            let Some(parent) = usize::checked_sub(depth, 1) else { return least };
            (depth, (gaps, node)) = (parent, above[parent]);
            continue;
        }
        gaps = gaps.simd_eq(nearest).select(u32x8::splat(simd, u32::MAX), gaps);
        let child = node.children[nearest as usize % LANES];
        if child & PACKET == 0 {
            above[depth] = (gaps, node);
            depth += usize::from(gaps.simd_lt(least.to_bits()).any_true());
            node = &bvh.nodes[child as usize];
            gaps = bvh.gaps(simd, node, point);
            continue;
        }
        let packet = (child ^ PACKET) as usize;
        if packet == first {
            continue;
        }
        let distance = bvh.packets[packet].distances_squared(simd, point).reduce_min();
        (least, *hint) = if distance < least { (distance, packet) } else { (least, *hint) };
        if least <= enough {
            return least;
        }
    }
}

impl Bvh {
    /// The [`numbered`] squared distances from `point` to the boxes of a node.
    #[inline(always)]
    fn gaps<S: Simd>(&self, simd: S, node: &Node, mut point: Vec3x8<S>) -> u32x8<S> {
        if let Some([x, y, z]) = self.axes.get(node.axes as usize) {
            let (x, y, z) = (x.load(simd), y.load(simd), z.load(simd));
            point = Vectors([x.dot(point), y.dot(point), z.dot(point)]);
        }
        let inside = point.min(node.high.load(simd)).max(node.low.load(simd));
        numbered(simd, (point - inside).length_squared())
    }
}

impl Branch {
    fn include(&mut self, other: &Self) {
        (self.low, self.high) = (self.low.min(other.low), self.high.max(other.high));
        self.longest = longest([self.longest, other.longest]);
    }

    /// A frame along the longest triangle and the box in it, if that is a sliver which spans the
    /// branch and the box is much tighter than the axis-aligned one.
    fn oriented(&self, vertices: &[Vec3], items: &[Item]) -> Option<(Mat3A, (Vec3A, Vec3A))> {
        let ((side, normal), size) = (self.longest, self.high - self.low);
        let squared = side.length_squared();
        if 8.0 * squared < size.length_squared() || squared < 8.0 * normal.length() {
            return None;
        }
        let x = side.try_normalize()?;
        let y = normal.cross(x).try_normalize().unwrap_or_else(|| x.any_orthonormal_vector());
        let z = x.cross(y).normalize();
        let frame = Mat3A::from_cols(x, z.cross(x), z).transpose();
        let corners = items.iter().flat_map(|item| item.1);
        let (low, high) = span(corners.map(|index| frame * vertices[index as usize].to_vec3a()));
        let half_area = |size: Vec3A| size.x * size.y + size.y * size.z + size.z * size.x;
        (half_area(high - low) < 0.6 * half_area(size))
            .then_some((frame, (low - PADDING, high + PADDING)))
    }
}

#[inline(always)]
fn corners(vertices: &[Vec3], [a, b, c]: [u32; 3]) -> [Vec3A; 3] {
    [vertices[a as usize].into(), vertices[b as usize].into(), vertices[c as usize].into()]
}

fn longest<const N: usize>(sides: [(Vec3A, Vec3A); N]) -> (Vec3A, Vec3A) {
    sides
        .into_iter()
        .fold(EMPTY.longest, |a, b| if b.0.length_squared() > a.0.length_squared() { b } else { a })
}

/// The low and high corners of the box around `points`.
pub fn span(points: impl Iterator<Item = Vec3A>) -> (Vec3A, Vec3A) {
    points.fold((EMPTY.low, EMPTY.high), |(low, high), p| (low.min(p), high.max(p)))
}

/// Orders `items` so that each run of `capacity` lies together, by splits across the longest side.
fn partition(items: &mut [Item], capacity: usize) {
    let middle = items.len().div_ceil(2 * capacity) * capacity;
    if middle < items.len() {
        let (low, high) = span(items.iter().map(|item| item.0.to_vec3a()));
        let axis = (high - low).max_position();
        items.select_nth_unstable_by_key(middle, |item| (item.0[axis] - low[axis]).to_bits());
        let (left, right) = items.split_at_mut(middle);
        partition(left, capacity);
        partition(right, capacity);
    }
}

#[cfg(test)]
mod tests {
    use akin3d_mesh::glam::DVec3;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn oriented_boxes_give_the_distances_of_a_full_scan() {
        let rim = (0..500).map(|step| (step as f32 / 80.0).sin_cos());
        let vertices: Vec<_> = rim.map(|(sin, cos)| Vec3::new(sin, cos, 0.4 * sin)).collect();
        let fan: Vec<_> = (1..499).map(|corner| [0, corner, corner + 1]).collect();
        let bvh = Bvh::new(&vertices, &fan);
        assert!(!bvh.axes.is_empty());
        let mut random = rand_pcg::Pcg64::seed_from_u64(1);
        for _ in 0..500 {
            let point = Vec3A::from([(); 3].map(|()| random.random_range(-1.2..1.2)));
            let all = bvh.triangles().map(|corners| distance(point, corners));
            let expected = all.fold(f64::INFINITY, f64::min) as f32;
            assert!((bvh.distance(point, 0.0, &mut 0) - expected).abs() < 1e-6);
            let nearest = bvh.nearest(point, &mut 0);
            assert!((nearest.offset.length() - expected).abs() < 1e-6);
            assert!(distance(point - nearest.offset, bvh.triangle(nearest.triangle)) < 1e-6);
        }
    }

    #[test]
    fn points_lines_and_blunt_triangles_have_their_distances() {
        let mut random = rand_pcg::Pcg64::seed_from_u64(2);
        for _ in 0..5000 {
            let [a, b, c, point] =
                [(); 4].map(|()| Vec3::from([(); 3].map(|()| random.random_range(-1..=2) as f32)));
            let found = Bvh::new(&[a, b, c], &[[0, 1, 2]]).distance(point.into(), 0.0, &mut 0);
            let expected = distance(point.into(), [a, b, c].map(Vec3A::from)) as f32;
            assert!((found - expected).abs() < 1e-6, "{point} from {a} {b} {c}");
        }
    }

    fn distance(point: Vec3A, corners: [Vec3A; 3]) -> f64 {
        let [a, b, c] = corners.map(|corner| (corner - point).as_dvec3());
        let (sides, normal) = ([(a, b), (b, c), (c, a)], (b - a).cross(c - a));
        if sides.iter().all(|(from, to)| from.cross(*to).dot(normal) > 0.0) {
            return a.dot(normal.normalize()).abs();
        }
        let share =
            |from: DVec3, to: DVec3| from.dot(from - to) / from.distance_squared(to).max(1e-30);
        let distances =
            sides.map(|(from, to)| from.lerp(to, share(from, to).clamp(0.0, 1.0)).length());
        distances.into_iter().fold(f64::INFINITY, f64::min)
    }
}
