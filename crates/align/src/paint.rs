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
const MAX_TILES: f32 = 40_000.0;
/// Outlines are followed to this share of a tile's side.
const FINEST: f32 = 0.2;
/// A triangle whose depth varies by less than this share needs no tiles.
const EVEN: f32 = 0.1;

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
        let pieces =
            triangles.par_iter().enumerate().flat_map_iter(|(triangle, &corners)| match comparison
                .changes
                .is_empty()
            {
                true => vec![(corners, [0.0; 3])],
                false => brush.cut(triangle, corners),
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
    (RESOLUTION * diameter).max((2.0 * area / MAX_TILES).sqrt()).max(length / MAX_TILES)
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
    /// The pieces of a triangle, which is left whole if it has changed evenly or not at all.
    fn cut(&self, triangle: usize, corners: [Vec3A; 3]) -> Vec<Piece> {
        let (mut pieces, mut hint) = (Vec::new(), 0);
        if triangle::has_area(corners) {
            triangle::tile(corners, self.tile, |it| {
                self.refine(triangle, it, &mut hint, &mut pieces)
            });
        }
        let mut depths = pieces.iter().flat_map(|(_, depths)| depths);
        let first = depths.next().copied().unwrap_or(0.0);
        let is_even = depths.all(|depth| (depth - first).abs() <= EVEN * first.abs());
        if is_even { vec![(corners, [first; 3])] } else { pieces }
    }

    /// Halves a tile for as long as an outline crosses it.
    fn refine(&self, triangle: usize, tile: [Vec3A; 3], hint: &mut usize, pieces: &mut Vec<Piece>) {
        let mut distance_at = |point| {
            let excess = self.difference.at(self.side, triangle, point, hint);
            excess.filter(|it| it.is_certain || self.is_slight).map_or(0.0, |it| it.distance)
        };
        let centroid = triangle::centroid(tile);
        let middle = distance_at(centroid);
        // Halving a sliver adds pieces much faster than detail.
        let is_finest = triangle::area(tile) <= (FINEST * self.tile).powi(2) / 4.0
            && triangle::longest_side(tile) <= 2.0 * FINEST * self.tile;
        // A corner itself often lies on the outline.
        let at_corners =
            tile.map(|it| if is_finest { middle } else { distance_at(it.lerp(centroid, 0.05)) });
        if at_corners.iter().any(|&distance| (distance > 0.0) != (middle > 0.0)) {
            triangle::bisect(tile)
                .into_iter()
                .for_each(|it| self.refine(triangle, it, hint, pieces));
        } else {
            let is_removed = middle > 0.0
                && self.difference.gain(self.side, triangle, centroid, middle, hint) <= 0.0;
            pieces.push((tile, at_corners.map(|it| if is_removed { -it } else { it })));
        }
    }
}
