//! The share of the surface in each set of grid cells that quarter turns about the axes map onto
//! each other (Kato, Suzuki and Otsu, 2000).

use akin3d_mesh::glam::{IVec3, Vec3, ivec3};

use super::folded;
use crate::Context;

/// The side of the grid, in mean radii.
const SIDE: f32 = 4.0;

pub fn compute(context: &Context, size: usize) -> Vec<f32> {
    let cells = (1..).find(|&cells| orbit_count(cells) >= size).unwrap_or(1);
    let samples = context.samples();
    let grid = samples.shares_in_grid(Vec3::ZERO, SIDE * samples.mean_radius, cells);
    // Twice the offset from the middle, which is whole for an even number of cells too.
    let offsets = || (1 - cells..cells).step_by(2);
    let places = || {
        offsets()
            .flat_map(move |x| offsets().flat_map(move |y| offsets().map(move |z| ivec3(x, y, z))))
    };
    let index =
        |place: IVec3| ((place + cells - 1) / 2).dot(ivec3(cells * cells, cells, 1)) as usize;
    let mut sums = vec![0.0; grid.len()];
    for (place, share) in places().zip(grid).filter(|&(_, share)| share > 0.0) {
        sums[index(representative(place))] += share;
    }
    let sets = places().filter(|&place| place.x.abs() <= place.y && place == representative(place));
    folded(&sets.map(|place| sums[index(place)]).collect::<Vec<_>>(), size)
}

/// The number of orbits, by Burnside's lemma over the 24 rotations of a cube.
fn orbit_count(cells: i32) -> usize {
    (cells.pow(3) + if cells % 2 == 1 { 23 } else { 8 } * cells) as usize / 24
}

/// The member of the orbit with |x| ≤ y ≤ z. Its x is negative only if no rotation avoids that.
fn representative(place: IVec3) -> IVec3 {
    let IVec3 { x, y, z } = place.abs();
    let (min, max) = (x.min(y).min(z), x.max(y).max(z));
    // Each rotation keeps the sign of this product, and each reflection reverses it.
    let handedness = place.element_product() * (y - x) * (z - y) * (z - x);
    ivec3(if handedness < 0 { -min } else { min }, x + y + z - min - max, max)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quarter_turns_keep_a_cell_in_its_set_and_a_reflection_does_not() {
        let mut place = ivec3(2, -8, 4);
        let set = representative(place);
        for step in 0..24 {
            let IVec3 { x, y, z } = place;
            place = if step % 3 == 0 { ivec3(-y, x, z) } else { ivec3(x, -z, y) };
            assert_eq!(representative(place), set);
            assert_ne!(representative(-place), set);
        }
    }
}
