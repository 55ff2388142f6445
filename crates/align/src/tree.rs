//! A four-way tree of boxes, for the distance from a point to a mesh.

use akin3d_mesh::Mesh;
use akin3d_mesh::glam::{Vec3, Vec3A, Vec4};

use crate::packet::{Packet, Wide};

/// Marks a child that is a packet, not a node.
const PACKET: u32 = 1 << 31;
/// Three siblings wait at each of at most sixteen levels.
const MOST_WAITING: usize = 52;

struct Node {
    low: Wide,
    high: Wide,
    children: [u32; 4],
}

#[derive(Clone, Copy)]
struct Branch {
    low: Vec3A,
    high: Vec3A,
    child: u32,
}

const NO_BRANCH: Branch = Branch { low: Vec3A::INFINITY, high: Vec3A::NEG_INFINITY, child: 0 };

/// A triangle's number, with the point that it is sorted by.
type Item = (Vec3, u32);

pub struct Tree {
    nodes: Vec<Node>,
    pub packets: Vec<Packet>,
    root: u32,
    triangle_count: usize,
}

impl Tree {
    pub fn new(mesh: &Mesh) -> Self {
        let middle = |[a, b, c]: [Vec3; 3]| a.min(b).min(c) + a.max(b).max(c);
        let mut items: Vec<Item> = mesh.corners().map(middle).zip(0..).collect();
        let packets = Vec::with_capacity(items.len().div_ceil(4));
        let mut tree = Self { nodes: Vec::new(), packets, root: 0, triangle_count: items.len() };
        tree.root = tree.grow(mesh, &mut items).child;
        tree
    }

    fn grow(&mut self, mesh: &Mesh, items: &mut [Item]) -> Branch {
        if items.is_empty() {
            return NO_BRANCH;
        }
        if items.len() <= 4 {
            let triangles = [0, 1, 2, 3].map(|lane: usize| {
                let triangle = mesh.triangles[items[lane.min(items.len() - 1)].1 as usize];
                triangle.map(|index| mesh.vertices[index as usize].to_vec3a())
            });
            self.packets.push(Packet::new(triangles));
            let (low, high) = span(triangles.as_flattened().iter().copied());
            return Branch { low, high, child: PACKET | (self.packets.len() - 1) as u32 };
        }
        let (left, right) = halve(items);
        let ((a, b), (c, d)) = (halve(left), halve(right));
        let branches = [a, b, c, d].map(|quarter| self.grow(mesh, quarter));
        let (lows, highs) = (branches.map(|b| b.low), branches.map(|b| b.high));
        let children = branches.map(|branch| branch.child);
        self.nodes.push(Node { low: Wide::new(lows), high: Wide::new(highs), children });
        let (low, high) = (span(lows.into_iter()).0, span(highs.into_iter()).1);
        Branch { low, high, child: self.nodes.len() as u32 - 1 }
    }

    /// Every triangle, neighbours mostly in a row.
    pub fn triangles(&self) -> impl Iterator<Item = [Vec3A; 3]> + '_ {
        (0..self.triangle_count).map(|index| self.packets[index / 4].triangle(index % 4))
    }

    /// The distance from `point` to the mesh, or any bound on it that is no more than `enough`.
    ///
    /// The search starts at the packet `hint`, and leaves the packet that it found there.
    pub fn distance(&self, point: Vec3A, enough: f32, hint: &mut usize) -> f32 {
        let (point, enough) = (Wide::splat(point), enough * enough);
        let mut least = self.packets[*hint].distances_squared(point).min_element();
        if least <= enough {
            return least.sqrt();
        }
        let mut waiting = [(0f32, self.root); MOST_WAITING];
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
            let (below, above) = ((node.low - point).0, (point - node.high).0);
            let outside = |axis: usize| below[axis].max(above[axis]).max(Vec4::ZERO);
            let outside = Wide([outside(0), outside(1), outside(2)]);
            let first = count;
            for (gap, child) in outside.dot(outside).to_array().into_iter().zip(node.children) {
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
        least.sqrt()
    }
}

fn span(points: impl Iterator<Item = Vec3A>) -> (Vec3A, Vec3A) {
    points.fold((NO_BRANCH.low, NO_BRANCH.high), |(low, high), p| (low.min(p), high.max(p)))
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
