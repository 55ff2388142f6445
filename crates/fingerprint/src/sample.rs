//! A weighted bottom-k sample of a mesh's hinges (Cohen and Kaplan, 2007).
//!
//! A hinge's rank is a random number drawn from its hash, over its size. So a piece ranks the hinges
//! that it has in the order that the whole does. The rank is never below one that a single triangle
//! gives, so only the best triangles need their neighbours found.

use akin3d_mesh::Mesh;
use akin3d_mesh::glam::{DVec3, Vec3A};
use akin3d_mesh::lanes::LANES;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8};
use fearless_simd_macros::simd;
use rustc_hash::FxHashMap;

use crate::hinge::{Hinge, is_plain, mix, step};

/// A triangle that is thinner than this, against its length, has a shape that rounding decides.
const MIN_ASPECT: f32 = 1e-3;
/// Bounds the work on a large mesh that repeats a few hinges over and over.
const MAX_TRIANGLES: usize = 1 << 16;
/// Bounds the work on an edge that many triangles share.
const MAX_FAN: u8 = 4;
/// How many ranks are looked at to tell where the best end.
const QUANTILE_SAMPLES: usize = 4096;

/// The best-ranked hinges of a mesh.
pub struct Hinges {
    /// Distinct, best first.
    hashes: Vec<u32>,
    /// The places of each hash. They are relative to the mesh's origin, and divided by `unit`.
    pub(crate) places: FxHashMap<u32, Vec<Hinge>>,
    pub(crate) origin: DVec3,
    pub(crate) unit: f32,
}

impl Hinges {
    /// The hinges of `mesh` that have its `count` best hashes.
    pub fn of(mesh: &Mesh, count: usize) -> Self {
        let (hashes, found, unit) = sample(mesh, count);
        let mut places: FxHashMap<_, _> = hashes.iter().map(|&hash| (hash, Vec::new())).collect();
        for Ranked { hash, hinge, .. } in found {
            places.entry(hash).and_modify(|places| places.push(hinge));
        }
        Self { hashes, places, origin: mesh.origin, unit }
    }

    /// The distinct hashes, best first.
    pub fn hashes(&self) -> &[u32] {
        &self.hashes
    }

    /// The corners of one hinge for each of the best `count` hashes, unless it is plain or flat.
    /// Such a hinge does not lie on another surface by chance, as a sole does on a base.
    pub fn landmarks(&self, count: usize) -> impl Iterator<Item = [DVec3; 4]> {
        let hashes = self.hashes.iter().take(count).filter(|&&hash| !is_plain(hash));
        let bent = hashes.map(|hash| self.places[hash][0]).filter(|hinge| hinge.bend() > 0.05);
        bent.map(|hinge| hinge.0.map(|corner| self.origin + (corner * self.unit).as_dvec3()))
    }
}

pub struct Ranked {
    rank: f32,
    hash: u32,
    hinge: Hinge,
}

/// The best `count` hashes, the hinges met on the way, and the length that those are measured in.
pub fn sample(mesh: &Mesh, count: usize) -> (Vec<u32>, Vec<Ranked>, f32) {
    // Fourth powers of lengths must fit in single precision. A power of two rounds nothing.
    let size = mesh.bounds().size().max_element().max(f32::MIN_POSITIVE);
    let unit = f32::from_bits(size.to_bits() & f32::INFINITY.to_bits());
    let scaled = Scaled { mesh, factor: unit.recip() };
    let ranks = dispatch!(Level::new(), simd => ranks(simd, &scaled));
    // A symmetric model has each hash twice.
    let mut triangles = 3 * count;
    loop {
        let limit = quantile(&ranks, triangles);
        let found = hinges_below(&scaled, &ranks, limit);
        let hashes = best_distinct(&found, count);
        if hashes.len() == count || triangles >= MAX_TRIANGLES.min(ranks.len()) {
            return (hashes, found, unit);
        }
        triangles =
            MAX_TRIANGLES.min(triangles * (3 * count / (2 * hashes.len() + 1)).clamp(2, 16));
    }
}

struct Scaled<'a> {
    mesh: &'a Mesh,
    factor: f32,
}

impl Scaled<'_> {
    #[inline(always)]
    fn vertex(&self, index: u32) -> Vec3A {
        // Adding zero turns -0 into +0.
        self.mesh.vertices[index as usize].to_vec3a() * self.factor + 0.0
    }

    #[inline(always)]
    fn corners(&self, [a, b, c]: [u32; 3]) -> [Vec3A; 3] {
        [self.vertex(a), self.vertex(b), self.vertex(c)]
    }
}

/// A number between 0 and 1.
#[inline(always)]
fn uniform(bits: u32) -> f32 {
    ((bits >> 8) + 1) as f32 / (1 << 24) as f32
}

#[inline(always)]
fn fourth_power(number: f32) -> f32 {
    (number * number) * (number * number)
}

/// For each triangle, a random number over the square root of its height, to the fourth power. Tall triangles
/// are favoured since rounding changes them least, but only mildly, since cuts spare them least.
#[simd]
fn ranks<S: Simd>(simd: S, &Scaled { mesh, factor }: &Scaled) -> Vec<f32> {
    let mut ranks = Vec::with_capacity(mesh.triangles.len() + LANES);
    for batch in mesh.batches() {
        let [a, b, c] = batch.corners(simd);
        let (a, b, c) = (a * factor, b * factor, c * factor);
        let (x, y, z) =
            ((a - b).length_squared(), (b - c).length_squared(), (c - a).length_squared());
        let (low, high) = (x.min(y), x.max(y));
        let (shortest, middle, longest) = (low.min(z), low.max(z).min(high), high.max(z));
        let per_longest = longest.recip();
        let height = (b - a).cross(c - a).length_squared() * per_longest;
        let (shortest, middle) = (shortest * per_longest, middle * per_longest);
        let random = f32x8::from_fn(
            simd,
            #[inline(always)]
            |lane| {
                let sides = u64::from(step(shortest[lane]) << 16 | step(middle[lane]));
                fourth_power(uniform((mix(mix(2, sides), 2) >> 32) as u32))
            },
        );
        let is_sound = height.simd_gt(longest * (MIN_ASPECT * MIN_ASPECT));
        ranks
            .extend(is_sound.select(random / height, f32x8::splat(simd, f32::INFINITY)).to_array());
    }
    ranks.truncate(mesh.triangles.len());
    ranks
}

/// A finite rank that about `count` of `ranks` do not exceed.
fn quantile(ranks: &[f32], count: usize) -> f32 {
    if count >= ranks.len() {
        return f32::MAX;
    }
    // An odd stride does not fall in step with meshes that are made of pairs of triangles.
    let stride = (ranks.len() / QUANTILE_SAMPLES).min(count / 32) | 1;
    let mut some: Vec<u32> = ranks.iter().step_by(stride).map(|rank| rank.to_bits()).collect();
    f32::from_bits(*some.select_nth_unstable(count / stride).1).min(f32::MAX)
}

#[inline(always)]
fn place(vertex: Vec3A) -> u64 {
    let [x, y, z] = vertex.to_array().map(|coordinate| u64::from(coordinate.to_bits()));
    mix(mix(0, x << 32 | y), z)
}

/// An edge of a chosen triangle.
struct Edge {
    triangle: u32,
    side: u8,
    neighbours: u8,
    /// The same edge of another chosen triangle.
    next: Option<u32>,
}

/// Every hinge whose rank is at most `limit`. Vertices are matched by place, so soups need no welding.
fn hinges_below(scaled: &Scaled, ranks: &[f32], limit: f32) -> Vec<Ranked> {
    let Scaled { mesh, .. } = scaled;
    let place = |vertex: u32| place(scaled.vertex(vertex));
    let places_of = |[a, b, c]: [u32; 3]| [place(a), place(b), place(c)];
    let chosen = (0..ranks.len()).filter(|&triangle| ranks[triangle] <= limit);
    let chosen: Vec<usize> = chosen.take(2 * MAX_TRIANGLES).collect();
    let mut filter = vec![false; (32 * chosen.len()).next_power_of_two()];
    let slot = |place: u64, slots: usize| (place >> 32) as usize & (slots - 1);
    let mut edges = Vec::with_capacity(3 * chosen.len());
    let mut first = FxHashMap::with_capacity_and_hasher(3 * chosen.len(), Default::default());
    for triangle in chosen {
        let places = places_of(mesh.triangles[triangle]);
        for side in 0..3 {
            let slot = slot(places[side], filter.len());
            filter[slot] = true;
            let key = places[side].wrapping_add(places[(side + 1) % 3]);
            let next = first.insert(key, edges.len() as u32);
            edges.push(Edge { triangle: triangle as u32, side: side as u8, neighbours: 0, next });
        }
    }
    let is_marked = |vertex| u8::from(filter[slot(place(vertex), filter.len())]);
    let marks = Vec::from_iter((0..mesh.vertices.len() as u32).map(is_marked));

    let mut found = Vec::new();
    for (neighbour, &[a, b, c]) in mesh.triangles.iter().enumerate() {
        let marked = [marks[a as usize], marks[b as usize], marks[c as usize]];
        if marked[0] + marked[1] + marked[2] < 2 || ranks[neighbour].is_infinite() {
            continue;
        }
        let places = places_of([a, b, c]);
        for side in (0..3).filter(|side| marked[*side] + marked[(side + 1) % 3] == 2) {
            let mut next = first.get(&places[side].wrapping_add(places[(side + 1) % 3])).copied();
            for _ in 0..MAX_FAN {
                let Some(edge) = next.map(|edge| &mut edges[edge as usize]) else { break };
                next = edge.next;
                let owner = edge.triangle as usize;
                if owner == neighbour || edge.neighbours == MAX_FAN {
                    continue;
                }
                edge.neighbours += 1;
                let (own, first) = (mesh.triangles[owner], usize::from(edge.side));
                let [a, b, p] =
                    scaled.corners([own[first], own[(first + 1) % 3], own[(first + 2) % 3]]);
                let q = scaled.vertex(mesh.triangles[neighbour][(side + 2) % 3]);
                found.extend(ranked(Hinge([a, b, p, q]), ranks[owner], limit));
            }
        }
    }
    found
}

/// `hinge`, whose first triangle has the rank `least`, unless its own rank is above `limit`.
fn ranked(hinge: Hinge, least: f32, limit: f32) -> Option<Ranked> {
    let [a, b, p, q] = hinge.0;
    // A two-sided sheet holds each triangle twice.
    if p == q {
        return None;
    }
    let (own, other) = ((b - a).cross(p - a).length(), (b - a).cross(q - a).length());
    let least = least * (own / other).max(1.0);
    let hash = (least <= limit).then(|| hinge.hash())?;
    let random = uniform((mix(3, hash.into()) >> 32) as u32);
    let rank = least / fourth_power(random);
    (rank <= limit).then_some(Ranked { rank, hash, hinge })
}

fn best_distinct(found: &[Ranked], count: usize) -> Vec<u32> {
    let mut best =
        FxHashMap::with_capacity_and_hasher(found.len().min(4 * count), Default::default());
    for Ranked { rank, hash, .. } in found {
        let least = best.entry(*hash).or_insert(u32::MAX);
        *least = rank.to_bits().min(*least);
    }
    let keys = best.into_iter().map(|(hash, rank)| u64::from(rank) << 32 | u64::from(hash));
    let mut keys: Vec<u64> = keys.collect();
    if keys.len() > count {
        keys.select_nth_unstable(count);
        keys.truncate(count);
    }
    keys.sort_unstable();
    keys.into_iter().map(|key| key as u32).collect()
}
