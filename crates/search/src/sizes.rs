//! The dimensions of a library's shapes.

use akin3d_index::Collection;
use akin3d_mesh::Calipers;
use akin3d_mesh::glam::DVec3;
use akin3d_model::Result;
use akin3d_rank::Blend;
use akin3d_store::{Scope, ShapeId, Transaction};

/// The misfit of a shape that has no size, which puts it after all that have one.
const NO_SIZE: f32 = 87.0;

/// A shape's stored widths or, until an upgraded library is scanned, those of its box. An imported
/// row has neither.
pub(crate) fn calipers(widths: [f32; 3], extents: [f64; 3]) -> Option<Calipers> {
    let of_box = || Calipers::of_box(DVec3::from(extents).as_vec3());
    Some(if widths[0] > 0.0 { Calipers(widths) } else { of_box() }).filter(|it| it.0[0] > 0.0)
}

/// By the shapes' keys, how far their sizes are from the wanted ones: see [`Calipers::misfit`].
pub(crate) struct Misfits(Vec<f32>);

impl Misfits {
    pub fn of(tx: &Transaction, wanted: &[Calipers]) -> Result<Self> {
        let mut misfits = vec![NO_SIZE; tx.last_shape()?.0 as usize + 1];
        let share = (wanted.len() as f32).recip();
        tx.each_size(Scope::All, |shape, widths, extents| {
            if let Some((misfit, size)) =
                misfits.get_mut(shape.0 as usize).zip(calipers(widths, extents))
            {
                *misfit = share * wanted.iter().map(|it| it.misfit(size)).sum::<f32>();
            }
        })?;
        Ok(Self(misfits))
    }

    /// The shapes that are so close in size that they get a list of candidates of their own.
    pub fn close_shapes(&self) -> Vec<ShapeId> {
        let close = (0..).zip(&self.0).filter(|&(_, &misfit)| Blend::is_close_in_size(misfit));
        close.map(|(key, _)| ShapeId(key)).collect()
    }

    pub fn by_row(&self, collection: &Collection) -> Vec<f32> {
        collection
            .shapes()
            .iter()
            .map(|it| *self.0.get(it.0 as usize).unwrap_or(&NO_SIZE))
            .collect()
    }
}
