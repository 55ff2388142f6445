//! The share of the surface in each cell of a grid over the bounding cube (Heczko, Keim, Saupe and
//! Vranić, 2002).

use super::folded;
use crate::Context;

/// A size that is not a cube takes the next larger grid, and adds each cell beyond `size` to an
/// earlier one.
pub fn compute(context: &Context, size: usize) -> Vec<f32> {
    let cells = (1..).find(|cells: &i32| cells.pow(3) as usize >= size).unwrap_or(1);
    let bounds = context.posed.mesh.bounds();
    let side = bounds.size().max_element();
    folded(&context.samples().shares_in_grid(bounds.centre(), side, cells), size)
}
