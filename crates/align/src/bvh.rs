//! A four-way bounding volume hierarchy (BVH), for the nearest triangle to a point.
//!
//! CAD exports are full of long thin triangles, whose axis-aligned boxes all overlap. A node that
//! holds such slivers gets oriented boxes instead, which keeps queries logarithmic. No box is tight
//! around slivers that cross in every direction, so those are also found by their corners.

use akin3d_mesh::glam::{Mat3A, Vec3, Vec3A, Vec4};

use crate::packet::{Packet, Wide};

/// Marks a child that is a packet, not a node.
const PACKET: u32 = 1 << 31;
/// Three siblings wait at each of at most sixteen levels.
const MAX_WAITING: usize = 52;
/// Marks a node whose boxes are axis-aligned.
const AXIS_ALIGNED: u32 = u32::MAX;
/// Covers the rounding of a point's coordinates along an oriented box's axes.
const PADDING: f32 = 2e-7;
/// Triangles are tangled if a point lies in the boxes of this many packets, on average.
const TANGLED: f32 = 32.0;

struct Node {
    low: Wide,
    high: Wide,
    children: [u32; 4],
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
    child: 0,
    longest: (Vec3A::ZERO, Vec3A::ZERO),
};

/// A triangle, with the point that it is sorted by.
type Item = (Vec3, [u32; 3]);

/// Triangles are numbered in the hierarchy's order, in which neighbours mostly follow each other.
pub struct Bvh {
    nodes: Vec<Node>,
    axes: Vec<[Wide; 3]>,
    pub packets: Vec<Packet>,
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
        let packets = Vec::with_capacity(items.len().div_ceil(4));
        let (nodes, axes, indices) = Default::default();
        let mut bvh = Self { nodes, axes, packets, indices, root: 0, corners: None };
        let Branch { low, high, child, .. } = bvh.build(vertices, &mut items);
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
            let Wide([x, y, z]) = node.high - node.low;
            (x * y * z).to_array().into_iter().zip(node.children)
        });
        volumes.filter(|(_, child)| child & PACKET != 0).map(|(volume, _)| volume).sum()
    }

    /// Among tangled triangles, sets `hint` to the packet that has the corner nearest to `point`.
    pub fn aim(&self, point: Vec3A, hint: &mut usize) {
        if let Some(corners) = &self.corners {
            *hint = corners.indices[corners.nearest(point, &mut 0).triangle][0] as usize / 12;
        }
    }

    fn build(&mut self, vertices: &[Vec3], items: &mut [Item]) -> Branch {
        if items.is_empty() {
            return EMPTY;
        }
        if items.len() <= 4 {
            let triangles = [0, 1, 2, 3].map(|lane: usize| {
                items[lane.min(items.len() - 1)].1.map(|index| vertices[index as usize].to_vec3a())
            });
            self.packets.push(Packet::new(triangles));
            let (low, high) = span(triangles.as_flattened().iter().copied());
            let sides = triangles.into_iter().flat_map(|[a, b, c]| {
                [b - a, c - b, a - c].map(|side| (side, (b - a).cross(c - a)))
            });
            let child = PACKET | (self.packets.len() - 1) as u32;
            return Branch { low, high, child, longest: longest(sides) };
        }
        let (left, right) = halve(items);
        let ((a, b), (c, d)) = (halve(left), halve(right));
        let mut quarters = [a, b, c, d];
        let branches = quarters.each_mut().map(|quarter| self.build(vertices, quarter));
        let oriented = [0, 1, 2, 3].map(|it| branches[it].oriented(vertices, quarters[it]));
        let mut axes = AXIS_ALIGNED;
        if oriented.iter().any(Option::is_some) {
            let frames = oriented.map(|it| it.map_or(Mat3A::IDENTITY, |(frame, _)| frame));
            axes = self.axes.len() as u32;
            self.axes.push([0, 1, 2].map(|axis| Wide::new(frames.map(|frame| frame.row(axis)))));
        }
        let boxes = [0, 1, 2, 3]
            .map(|it| oriented[it].map_or((branches[it].low, branches[it].high), |(_, ends)| ends));
        self.nodes.push(Node {
            low: Wide::new(boxes.map(|ends| ends.0)),
            high: Wide::new(boxes.map(|ends| ends.1)),
            children: branches.map(|branch| branch.child),
            axes,
        });
        Branch {
            low: span(branches.iter().map(|branch| branch.low)).0,
            high: span(branches.iter().map(|branch| branch.high)).1,
            child: self.nodes.len() as u32 - 1,
            longest: longest(branches.iter().map(|branch| branch.longest)),
        }
    }

    pub fn triangle(&self, triangle: usize) -> [Vec3A; 3] {
        self.packets[triangle / 4].triangle(triangle % 4)
    }

    /// Of unit length, or zero for a triangle with no area.
    pub fn normal(&self, triangle: usize) -> Vec3A {
        self.packets[triangle / 4].normal(triangle % 4)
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

    /// The nearest point, if it is within `radius`. A small radius makes a quick query.
    pub fn nearest_within(&self, point: Vec3A, radius: f32, hint: &mut usize) -> Option<Nearest> {
        let squared = radius * radius;
        (self.search(point, 1e-13, squared, hint) < squared).then(|| self.nearest_in(*hint, point))
    }

    pub fn nearest(&self, point: Vec3A, hint: &mut usize) -> Nearest {
        self.distance(point, 0.0, hint);
        self.nearest_in(*hint, point)
    }

    /// The nearest point of one packet.
    pub fn nearest_in(&self, packet: usize, point: Vec3A) -> Nearest {
        let (first, packet) = (4 * packet, &self.packets[packet]);
        let lane = packet.nearest(point);
        Nearest {
            triangle: (first + lane).min(self.indices.len() - 1),
            offset: packet.offset(point, lane),
            normal: packet.normal(lane),
        }
    }

    /// The squared distance, or `limit` if that is less. It stops at one of `enough` or less.
    fn search(&self, point: Vec3A, enough: f32, limit: f32, hint: &mut usize) -> f32 {
        let point = Wide::splat(point);
        let mut least = self.packets[*hint].distances_squared(point).min_element().min(limit);
        if least <= enough {
            return least;
        }
        let mut waiting = [(0f32, self.root); MAX_WAITING];
        let mut count = 1;
        while count > 0 && least > enough {
            count -= 1;
            let (gap, child) = waiting[count];
            if gap >= least {
                continue;
            }
            if child & PACKET != 0 {
                let index = (child ^ PACKET) as usize;
                let distance = self.packets[index].distances_squared(point).min_element();
                if distance < least {
                    (least, *hint) = (distance, index);
                }
                continue;
            }
            let node = &self.nodes[child as usize];
            let local = match self.axes.get(node.axes as usize) {
                Some([x, y, z]) => Wide([x.dot(point), y.dot(point), z.dot(point)]),
                None => point,
            };
            let outside =
                (node.low - local).with(local - node.high, |a, b| a.max(b).max(Vec4::ZERO));
            let first = count;
            for (gap, child) in outside.squared().to_array().into_iter().zip(node.children) {
                if gap < least {
                    // The nearest box ends on top.
                    let mut place = count;
                    while place > first && waiting[place - 1].0 < gap {
                        waiting[place] = waiting[place - 1];
                        place -= 1;
                    }
                    waiting[place] = (gap, child);
                    count += 1;
                }
            }
        }
        least
    }
}

impl Branch {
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

fn longest(sides: impl Iterator<Item = (Vec3A, Vec3A)>) -> (Vec3A, Vec3A) {
    sides
        .fold(EMPTY.longest, |a, b| if b.0.length_squared() > a.0.length_squared() { b } else { a })
}

/// The low and high corners of the box around `points`.
pub fn span(points: impl Iterator<Item = Vec3A>) -> (Vec3A, Vec3A) {
    points.fold((EMPTY.low, EMPTY.high), |(low, high), p| (low.min(p), high.max(p)))
}

/// Splits across the longest side, so that only the very last packet is not full.
fn halve(items: &mut [Item]) -> (&mut [Item], &mut [Item]) {
    let middle = items.len().div_ceil(8) * 4;
    if middle < items.len() {
        let (low, high) = span(items.iter().map(|item| item.0.to_vec3a()));
        let axis = (high - low).max_position();
        items.select_nth_unstable_by(middle, |a, b| a.0[axis].total_cmp(&b.0[axis]));
    }
    items.split_at_mut(middle.min(items.len()))
}

#[cfg(test)]
mod tests {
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
            let all = bvh.packets.iter().map(|it| it.distances_squared(Wide::splat(point)));
            let expected = all.fold(Vec4::INFINITY, Vec4::min).min_element().sqrt();
            assert!((bvh.distance(point, 0.0, &mut 0) - expected).abs() < 1e-6);
        }
    }
}
