//! Rotations about the centroid that might take one surface onto another.
//!
//! Principal axes say nothing about a cube and little about a gear. Two anchors do: the point
//! farthest from the centroid, and the point farthest from the line through that one. Each is the
//! peak of a convex function, so it is a vertex of every triangulation.

use std::f32::consts::TAU;

use akin3d_mesh::glam::{DMat3, DVec3, Vec3};

use crate::sphere::greatest;
use crate::surface::Surface;

/// Bounds the vertices that are looked at for one window, which only fine spheres come close to.
const MAX_VISITS: usize = 100_000_000;
/// Bounds the turns for one window. A fine round part has one for each pair of its rim's vertices,
/// and a copy's own is among the likeliest.
const MAX_TURNS: usize = 8192;
/// Principal axes whose variances are in a ratio above this may swap or spin in a remeshed copy.
const UNSTEADY: f32 = 0.75;
/// Refinement bridges about 3°, so rough turns need be no closer.
const ROUGH_STEPS: usize = 120;
const MAX_ROUGH_POLES: usize = 40;

/// A line through the centroid, and a vertex that fixes the spin about it.
struct Spindle {
    axis: Vec3,
    anchor: Vec3,
}

fn off_axis(point: Vec3, axis: Vec3) -> f32 {
    point.cross(axis).length()
}

/// The frame whose x is along `axis` and whose y points towards `side`.
fn frame(axis: Vec3, side: Vec3, handedness: f64) -> DMat3 {
    let x = axis.as_dvec3().normalize();
    let z = x.cross(side.as_dvec3()).try_normalize().unwrap_or_else(|| x.any_orthonormal_vector());
    DMat3::from_cols(x, z.cross(x), z * handedness)
}

impl Spindle {
    fn new(surface: &Surface, axis: Vec3) -> Self {
        let width = off_axis(greatest(&surface.vertices, |p| p.cross(axis).length_squared()), axis);
        // Along an edge parallel to the axis, the second term prefers an end.
        let bias = 0.1 * width / surface.diameter as f32;
        let anchor = greatest(&surface.vertices, |p| off_axis(p, axis) + bias * p.length());
        Self { axis, anchor }
    }

    /// The vertices that lie to `axis` as the anchor does to ours, each with its mismatch.
    fn matches<'a>(
        &self,
        vertices: &'a [Vec3],
        axis: Vec3,
        window: f32,
    ) -> impl Iterator<Item = (f32, Vec3)> + use<'a> {
        let (height, width) = (self.anchor.dot(self.axis), off_axis(self.anchor, self.axis));
        let level = vertices.iter().filter(move |p| (p.dot(axis) - height).abs() <= window);
        level.filter_map(move |&p| {
            let across = (off_axis(p, axis) - width).abs();
            (across <= window.min(0.1 * width)).then(|| (across + (p.dot(axis) - height).abs(), p))
        })
    }

    fn turn(&self, axis: Vec3, anchor: Vec3, handedness: f64) -> DMat3 {
        frame(axis, anchor, handedness) * frame(self.axis, self.anchor, 1.0).transpose()
    }

    /// The best match at each step of spin about `axis`.
    fn rough_matches(&self, b: &Surface, axis: Vec3) -> Vec<(f32, Vec3)> {
        let (u, v) = axis.any_orthonormal_pair();
        let mut steps = [None::<(f32, Vec3)>; ROUGH_STEPS];
        for (mismatch, p) in self.matches(&b.vertices, axis, 0.025 * b.diameter as f32) {
            let step = (p.dot(v).atan2(p.dot(u)) / TAU + 0.5) * ROUGH_STEPS as f32;
            let best = &mut steps[step as usize % ROUGH_STEPS];
            if best.is_none_or(|(least, _)| mismatch < least) {
                *best = Some((mismatch, p));
            }
        }
        let mut matches: Vec<_> = steps.into_iter().flatten().collect();
        matches.sort_by(|a, b| a.0.total_cmp(&b.0));
        matches
    }
}

/// The spindle through the farthest vertex of `a`, and the directions of the vertices of `b` that
/// could be that vertex, likeliest first.
fn poles(a: &Surface, b: &Surface, window: f32) -> (Spindle, Vec<Vec3>) {
    let pole = greatest(&a.vertices, Vec3::length_squared);
    let traits = |p: Vec3, variances: Vec3| (p.length(), p.dot(variances * p) / p.length());
    let (reach, spread) = traits(pole, a.variances);
    let mismatch = |&p: &Vec3| {
        let (its_reach, its_spread) = traits(p, b.variances);
        let (radial, angular) = ((its_reach - reach).abs(), (its_spread - spread).abs());
        (radial <= window && angular <= 2.0 * window).then(|| (radial + angular, p / its_reach))
    };
    let mut found: Vec<(f32, Vec3)> = b.vertices.iter().filter_map(mismatch).collect();
    found.sort_by(|a, b| a.0.total_cmp(&b.0));
    (Spindle::new(a, pole.normalize()), found.into_iter().map(|(_, axis)| axis).collect())
}

/// Turns that include the right one if the two are the same surface, with points moved by no more
/// than `window`. A `handedness` of -1 gives reflections.
pub fn exact<'a>(
    a: &'a Surface,
    b: &'a Surface,
    window: f32,
    handedness: f64,
) -> impl Iterator<Item = DMat3> + use<'a> {
    // Most copies are far more exact than they need be, and on a thin part the whole window takes
    // in thousands of wrong vertices.
    [window / 50.0, window / 7.0, window].into_iter().flat_map(move |window| {
        let (spindle, poles) = poles(a, b, window);
        let turns = poles.into_iter().take(MAX_VISITS / b.vertices.len()).flat_map(move |axis| {
            let anchors = spindle.matches(&b.vertices, axis, 2.0 * window);
            anchors.map(|(_, anchor)| spindle.turn(axis, anchor, handedness)).collect::<Vec<_>>()
        });
        turns.take(MAX_TURNS)
    })
}

/// Turns that include one close to the right one if the two are nearly the same surface.
pub fn rough(a: &Surface, b: &Surface, handedness: f64) -> Vec<DMat3> {
    let signed = |axis: usize| [Vec3::AXES[axis], -Vec3::AXES[axis]];
    let mut turns = Vec::new();
    for (first, second) in [(0, 1), (0, 2), (1, 0), (1, 2), (2, 0), (2, 1)] {
        for x in signed(first) {
            turns.extend(signed(second).map(|y| frame(x, y, handedness)));
        }
    }
    // The spin about x is unsteady if the variances along y and z are alike, and so for z.
    let [long, middle, short] = a.variances.to_array();
    let unsteady = [(0, short > UNSTEADY * middle), (2, middle > UNSTEADY * long)];
    for (axis, _) in unsteady.into_iter().filter(|&(_, unsteady)| unsteady) {
        let spindle = Spindle::new(a, Vec3::AXES[axis]);
        for way in signed(axis) {
            let anchors = spindle.rough_matches(b, way);
            turns.extend(anchors.iter().map(|&(_, p)| spindle.turn(way, p, handedness)));
            // The vertices of a round rim may be anywhere along it.
            let start = spindle.turn(way, Vec3::Y, handedness);
            let spin =
                |step| DMat3::from_axis_angle(DVec3::AXES[axis], f64::from(step).to_radians());
            turns.extend((0..360).step_by(15).map(|degrees| spin(degrees) * start));
        }
    }
    if unsteady.iter().all(|&(_, unsteady)| unsteady) {
        let (spindle, poles) = poles(a, b, 0.025 * b.diameter as f32);
        let mut tried: Vec<Vec3> = Vec::new();
        for axis in poles {
            if tried.len() < MAX_ROUGH_POLES && tried.iter().all(|old| old.distance(axis) > 0.05) {
                tried.push(axis);
                let anchors = spindle.rough_matches(b, axis);
                turns.extend(anchors.iter().map(|&(_, p)| spindle.turn(axis, p, handedness)));
            }
        }
    }
    turns
}
