//! The share of the surface in each cell of a grid over the bounding cube (Heczko, Keim, Saupe and
//! Vranić, 2002).

use akin3d_mesh::glam::IVec3;

use crate::Context;

/// A size that is not a cube takes the next larger grid, and adds each cell beyond `size` to an
/// earlier one.
pub fn compute(context: &Context, size: usize) -> Vec<f32> {
    let cells = (1..).find(|cells: &i32| cells.pow(3) as usize >= size).unwrap_or(1);
    let bounds = context.posed.mesh.bounds();
    let (centre, cells_per_unit) = (bounds.centre(), cells as f32 / bounds.size().max_element());
    let points = &context.samples().points;
    let mut shares = vec![0.0; cells.pow(3) as usize];
    for point in points {
        let cell = ((point - centre) * cells_per_unit + cells as f32 / 2.0).as_ivec3();
        let cell = cell.clamp(IVec3::ZERO, IVec3::splat(cells - 1));
        shares[((cell.x * cells + cell.y) * cells + cell.z) as usize] += 1.0 / points.len() as f32;
    }
    (0..size).map(|first| shares[first..].iter().step_by(size).sum()).collect()
}
