//! The dimensions of a library's shapes.

use akin3d_index::Collection;
use akin3d_mesh::Calipers;
use akin3d_mesh::glam::DVec3;
use akin3d_model::Result;
use akin3d_rank::Blend;
use akin3d_store::{Scope, ShapeId, Transaction};
use rayon::prelude::*;

/// The misfit of a shape that has no size, which puts it after all that have one.
const NO_SIZE: f32 = 87.0;
const SHAPES_PER_TASK: usize = 4096;

/// A shape's stored widths or, until an upgraded library is scanned, those of its box. An imported
/// row has neither.
pub(crate) fn calipers(widths: [f32; 3], extents: [f64; 3]) -> Option<Calipers> {
    let of_box = || Calipers::of_box(DVec3::from(extents).as_vec3());
    Some(if widths[0] > 0.0 { Calipers(widths) } else { of_box() }).filter(|it| it.0[0] > 0.0)
}

/// For each shape that has a size, how far that is from the wanted ones: see [`Calipers::misfit`].
pub(crate) struct Misfits(Vec<(ShapeId, f32)>);

impl Misfits {
    pub fn of(tx: &Transaction, wanted: &[Calipers]) -> Result<Self> {
        let mut sizes = Vec::with_capacity(tx.last_shape()?.0 as usize);
        tx.each_size(Scope::All, |shape, widths, extents| {
            sizes.extend(calipers(widths, extents).map(|size| (shape, size)));
        })?;
        let misfit = |(shape, size)| {
            (shape, wanted.iter().map(|it| it.misfit(size)).sum::<f32>() / wanted.len() as f32)
        };
        Ok(Self(sizes.into_par_iter().with_min_len(SHAPES_PER_TASK).map(misfit).collect()))
    }

    /// The shapes that are so close in size that they get a list of candidates of their own.
    pub fn close_shapes(&self) -> Vec<ShapeId> {
        self.0.iter().filter(|it| Blend::is_close_in_size(it.1)).map(|it| it.0).collect()
    }

    pub fn by_row(&self, collection: &Collection) -> Vec<f32> {
        let mut misfits = vec![NO_SIZE; collection.rows()];
        for &(shape, misfit) in &self.0 {
            if let Some(row) = collection.row_of(shape) {
                misfits[row as usize] = misfit;
            }
        }
        misfits
    }
}
