//! Tells an object from the litter around it: far specks, a floor, and print supports with their raft.
//!
//! What a model looks like is decided without these, and whether it is a copy with them. Each rule
//! holds however the model is turned or scaled, and is strict, since an object that loses a part of
//! itself is found less well than one that keeps some litter.

mod floor;
mod groups;
mod specks;
mod supports;

use std::borrow::Cow;

use akin3d_mesh::{Mesh, Moments, weld};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

/// Above this many triangles, a mesh is welded only if it has long triangles.
const DENSE: usize = 50_000;
/// A long triangle's side, against the model's radius of gyration.
const LONG: f64 = 0.1;
/// The least share of the area that a floor or supports have.
const MIN_LONG_SHARE: f64 = 0.03;

/// The object in `mesh`, which is borrowed if it has no litter.
pub fn object(mesh: &Mesh) -> Cow<'_, Mesh> {
    let cleaned = Moments::of(mesh).and_then(|moments| without_litter(mesh, &moments));
    cleaned.map_or(Cow::Borrowed(mesh), |(mesh, _)| Cow::Owned(mesh))
}

/// The object in `mesh` with its moments, if there is any litter. `moments` are those of `mesh`.
pub fn without_litter(mesh: &Mesh, moments: &Moments) -> Option<(Mesh, Moments)> {
    let despeckled = without_specks(mesh, moments);
    let (mesh, moments) = despeckled.as_ref().map_or((mesh, moments), |it| (&it.0, &it.1));
    if mesh.triangles.len() > DENSE && !has_long_triangles(mesh, moments) {
        return despeckled;
    }
    let welded = weld(mesh);
    // A wide raft would pass for a floor.
    let litter = supports::find(&welded).or_else(|| floor::find(&welded, moments.area));
    let Some(left) = litter.and_then(|litter| remove(mesh, &litter)) else { return despeckled };
    // A speck that lay above a wide floor is far from what stood on it.
    without_specks(&left.0, &left.1).or(Some(left))
}

fn without_specks(mesh: &Mesh, moments: &Moments) -> Option<(Mesh, Moments)> {
    remove(mesh, &specks::find(mesh, moments)?)
}

fn remove(Mesh { origin, vertices, triangles }: &Mesh, litter: &[bool]) -> Option<(Mesh, Moments)> {
    let kept = triangles.iter().zip(litter).filter_map(|(&it, litter)| (!litter).then_some(it));
    let mut mesh = Mesh { origin: *origin, vertices: vertices.clone(), triangles: kept.collect() };
    mesh.drop_unused_vertices();
    Moments::of(&mesh).map(|moments| (mesh, moments))
}

fn has_long_triangles(mesh: &Mesh, moments: &Moments) -> bool {
    let long = (LONG * LONG * moments.variance()) as f32;
    let mut area = 0.0;
    dispatch!(Level::new(), simd => for batch in mesh.batches() {
        let [a, b, c] = batch.corners(simd);
        let is_long = (b - a).length_squared().max((c - a).length_squared()).simd_gt(long);
        if is_long.any_true() {
            let doubled = (b - a).cross(c - a).length_squared().sqrt();
            area += f64::from(is_long.select(doubled, doubled * 0.0).reduce_sum()) / 2.0;
        }
    });
    area > MIN_LONG_SHARE * moments.area
}
