//! Cuts two aligned surfaces along the outlines of their changes, for a viewer to colour.

use akin3d_mesh::Mesh;
use akin3d_mesh::glam::{DVec3, Vec3A};
use rayon::prelude::*;

use crate::comparison::{CompareOptions, Comparison};
use crate::difference::Difference;
use crate::surface::Surface;
use crate::triangle;
use crate::verdict::Verdict;

/// The side of a tile, as a share of the diameter, unless that would make too many.
const RESOLUTION: f32 = 1.0 / 100.0;
const MAX_TILES: f32 = 60_000.0;
/// Outlines are followed to this share of a tile's side.
const FINEST: f32 = 0.15;

/// One of two aligned surfaces, with what changed on it.
#[derive(Clone, Debug)]
pub struct Painted {
    /// In the coordinates of B's file. No two triangles share a vertex.
    pub mesh: Mesh,
    /// For each vertex, how many millimetres of material were added there, or removed if below 0.
    pub depths: Vec<f32>,
}

/// A and B as `comparison` aligns them. Copies and `different` pairs have no changes.
pub fn paint(
    a: &Surface,
    b: &Surface,
    comparison: &Comparison,
    options: CompareOptions,
) -> [Painted; 2] {
    let difference = &Difference::new(a, b, comparison.pose(a, b), options.tolerance_at(b));
    let to_file = b.from_file.inverse();
    [0, 1].map(|side| {
        let triangles = Vec::from_iter(difference.surfaces[side].bvh().triangles());
        let brush = Brush {
            difference,
            side,
            tile: tile_side(&triangles, difference.surfaces[side].diameter as f32),
            is_slight: comparison.verdict == Verdict::Near,
        };
        let pieces = triangles.par_iter().enumerate().flat_map_iter(|(triangle, &corners)| {
            let cut = (!comparison.changes.is_empty()).then(|| brush.cut(triangle, corners));
            cut.flatten().unwrap_or_else(|| vec![(corners, [0.0; 3])])
        });
        let (corners, depths): (Vec<_>, Vec<_>) = pieces.unzip();
        let place = |&corner: &Vec3A| -> DVec3 {
            to_file.transform_point3(difference.place(side, corner).as_dvec3())
        };
        let points = Vec::from_iter(corners.as_flattened().iter().map(place));
        let triangles = (0..corners.len() as u32).map(|it| [3 * it, 3 * it + 1, 3 * it + 2]);
        let depths = depths.as_flattened().iter().map(|depth| depth * b.millimetres as f32);
        Painted { mesh: Mesh::from_points(&points, triangles.collect()), depths: depths.collect() }
    })
}

fn tile_side(triangles: &[[Vec3A; 3]], diameter: f32) -> f32 {
    let area: f32 = triangles.iter().copied().map(triangle::area).sum();
    let length: f32 = triangles.iter().copied().map(triangle::longest_side).sum();
    (RESOLUTION * diameter).max((2.0 * area / MAX_TILES).sqrt()).max(length / (4.0 * MAX_TILES))
}

/// A triangle, with the signed depth at each corner.
type Piece = ([Vec3A; 3], [f32; 3]);

struct Brush<'a> {
    difference: &'a Difference<'a>,
    side: usize,
    tile: f32,
    /// Whether the pair is so close that doubtful changes are worth showing.
    is_slight: bool,
}

impl Brush<'_> {
    /// The pieces of a triangle, if any of it has changed.
    fn cut(&self, triangle: usize, corners: [Vec3A; 3]) -> Option<Vec<Piece>> {
        let (mut pieces, mut hint) = (Vec::new(), 0);
        let mut depth_at = |point| {
            let excess = self.difference.at(self.side, triangle, point, &mut hint);
            excess.filter(|it| it.is_certain || self.is_slight).map_or(0.0, |it| {
                let gain = self.difference.gain(self.side, triangle, point, it.distance, &mut hint);
                if gain > 0.0 { it.distance } else { -it.distance }
            })
        };
        if triangle::has_area(corners) {
            triangle::tile(corners, self.tile, |tile| {
                self.refine(tile, &mut depth_at, &mut pieces)
            });
        }
        pieces.iter().any(|(_, depths)| depths[0] != 0.0).then_some(pieces)
    }

    fn refine(
        &self,
        corners: [Vec3A; 3],
        depth_at: &mut dyn FnMut(Vec3A) -> f32,
        pieces: &mut Vec<Piece>,
    ) {
        let centroid = triangle::centroid(corners);
        let middle = depth_at(centroid);
        // A corner itself often lies on the outline.
        let depths = corners.map(|corner| depth_at(corner.lerp(centroid, 0.05)));
        if depths.iter().all(|depth| depth.partial_cmp(&0.0) == middle.partial_cmp(&0.0)) {
            pieces.push((corners, depths));
        } else if triangle::longest_side(corners) <= FINEST * self.tile {
            pieces.push((corners, [middle; 3]));
        } else {
            triangle::bisect(corners).into_iter().for_each(|it| self.refine(it, depth_at, pieces));
        }
    }
}
