//! Typed arrays within glTF's buffer views.

use super::buffers::Buffers;
use super::schema::{Accessor, SparseList, item};
use crate::scalar::Scalar;
use crate::{Error, huge_pages, limits};

impl Accessor {
    pub fn scalar(&self) -> Result<Scalar, Error> {
        scalar_of(self.component_type)
    }

    /// The scale from a stored number to its value: below 1 for normalised integers.
    pub fn step(&self) -> Result<f64, Error> {
        Ok(match (self.normalized, self.scalar()?) {
            (true, Scalar::I8) => 1.0 / f64::from(i8::MAX),
            (true, Scalar::U8) => 1.0 / f64::from(u8::MAX),
            (true, Scalar::I16) => 1.0 / f64::from(i16::MAX),
            (true, Scalar::U16) => 1.0 / f64::from(u16::MAX),
            _ => 1.0,
        })
    }
}

fn scalar_of(component_type: u32) -> Result<Scalar, Error> {
    Ok(match component_type {
        5120 => Scalar::I8,
        5121 => Scalar::U8,
        5122 => Scalar::I16,
        5123 => Scalar::U16,
        5124 => Scalar::I32,
        5125 => Scalar::U32,
        5126 => Scalar::F32,
        5130 => Scalar::F64,
        other => return Err(Error::damaged(format!("{other} is no component type"))),
    })
}

impl Buffers<'_> {
    /// The values of an accessor of indices.
    pub fn indices(&self, index: usize) -> Result<Vec<u32>, Error> {
        let accessor = item(&self.document.accessors, index, "accessor")?;
        // Large meshes have packed 32-bit indices, which need only a copy.
        if let (Some(view), None, Scalar::U32) =
            (accessor.buffer_view, &accessor.sparse, accessor.scalar()?)
            && let (bytes, 0 | 4) = self.view(view)?
            && let Some(bytes) = bytes.get(accessor.byte_offset..)
            && let Some(words) = bytes.as_chunks().0.get(..accessor.count)
        {
            return Ok(huge_pages::collect(words.iter().map(|&word| u32::from_le_bytes(word))));
        }
        self.read(index, |[index]| index as u32)
    }

    /// The values of an accessor of `N` components, each passed through `convert`.
    pub fn read<const N: usize, T: Copy>(
        &self,
        index: usize,
        convert: impl Fn([f64; N]) -> T + Copy,
    ) -> Result<Vec<T>, Error> {
        let accessor = item(&self.document.accessors, index, "accessor")?;
        if accessor.shape != *["SCALAR", "VEC2", "VEC3", "VEC4"].get(N - 1).unwrap_or(&"MAT4") {
            return Err(Error::damaged(format!("accessor {index} has the wrong type for its use")));
        }
        limits::check_triangles(accessor.count as u64 / 3)?;
        let (scalar, step) = (accessor.scalar()?, accessor.step()?);
        let convert = move |stored: [f64; N]| convert(stored.map(|value| value * step));
        let changes = accessor.sparse.as_ref().map(|sparse| {
            let SparseList { buffer_view, byte_offset, component_type } = sparse.indices;
            let place = (buffer_view, byte_offset, sparse.count);
            let indices = self.array(place, scalar_of(component_type)?, |[i]| i as usize)?;
            let place = (sparse.values.buffer_view, sparse.values.byte_offset, sparse.count);
            Ok::<_, Error>(indices.into_iter().zip(self.array(place, scalar, convert)?))
        });
        let changes = changes.transpose()?.into_iter().flatten();
        let mut values = match accessor.buffer_view {
            Some(view) => {
                self.array((view, accessor.byte_offset, accessor.count), scalar, convert)?
            }
            // No buffer bounds this count, so it is limited by the number of sparse values.
            None if accessor.count / 64 <= 16 + changes.size_hint().0 => {
                vec![convert([0.0; N]); accessor.count]
            }
            None => return Err(Error::damaged(format!("accessor {index} has no data"))),
        };
        for (place, value) in changes {
            let outside = || Error::damaged("a sparse accessor has an index out of range");
            *values.get_mut(place).ok_or_else(outside)? = value;
        }
        Ok(values)
    }

    fn array<const N: usize, T>(
        &self,
        (view, offset, count): (usize, usize, usize),
        scalar: Scalar,
        convert: impl Fn([f64; N]) -> T,
    ) -> Result<Vec<T>, Error> {
        let Some(steps) = count.checked_sub(1) else { return Ok(Vec::new()) };
        let (bytes, stride) = self.view(view)?;
        let size = N * scalar.size();
        let stride = stride.max(size);
        let end = steps.saturating_mul(stride).saturating_add(size).saturating_add(offset);
        let bytes = bytes.get(offset..end);
        let bytes = bytes.ok_or_else(|| Error::damaged("an accessor is longer than its view"))?;
        // The common types are listed so that each gets a specialised loop.
        macro_rules! records {
            ($scalar:expr) => {
                bytes.chunks(stride).map(|mut record| {
                    convert([(); N].map(|()| $scalar.take(&mut record, false).unwrap_or_default()))
                })
            };
        }
        Ok(match scalar {
            Scalar::F32 => huge_pages::collect(records!(Scalar::F32)),
            Scalar::U32 => huge_pages::collect(records!(Scalar::U32)),
            Scalar::U16 => huge_pages::collect(records!(Scalar::U16)),
            other => huge_pages::collect(records!(other)),
        })
    }
}
