//! PLY's binary records.

use glam::Vec3;

use super::header::{Element, Property, Role};
use super::values::{Values, cut_off, to_index};
use crate::precision::Precision;
use crate::scalar::Scalar;
use crate::{Error, huge_pages};

pub(super) struct Binary<'a, const BIG_ENDIAN: bool>(pub &'a [u8]);

impl<const BIG_ENDIAN: bool> Values for Binary<'_, BIG_ENDIAN> {
    #[inline(always)]
    fn number(&mut self, scalar: Scalar) -> Result<f64, Error> {
        scalar.take(&mut self.0, BIG_ENDIAN).ok_or_else(cut_off)
    }

    #[inline(always)]
    fn index(&mut self, scalar: Scalar) -> Result<u32, Error> {
        self.number(scalar).map(to_index)
    }

    #[inline(always)]
    fn skip(&mut self, scalar: Scalar, count: u32) -> Result<(), Error> {
        self.0 = self.0.get(scalar.size().saturating_mul(count as usize)..).ok_or_else(cut_off)?;
        Ok(())
    }

    fn bytes_left(&self) -> usize {
        self.0.len()
    }

    fn precision(&self) -> Precision {
        Precision::Float
    }

    fn usual_vertices(&mut self, element: &Element) -> Option<Vec<Vec3>> {
        let (xyz, others) = element.properties.split_first_chunk::<3>()?;
        let fits = |axis: usize| {
            xyz[axis].role == Role::Coordinate(axis) && xyz[axis].scalar == Scalar::F32
        };
        let size = 12 + passed_over(others).filter(|_| (0..3).all(fits))?;
        let records = self.0.split_off(..size.checked_mul(element.count as usize)?)?;
        let point = |record| Vec3::from(Self::words(record).map(f32::from_bits));
        Some(huge_pages::collect(records.chunks_exact(size).map(point)))
    }

    fn usual_faces(&mut self, element: &Element, triangles: &mut Vec<[u32; 3]>) -> Option<u64> {
        let (list, others) = element.properties.split_first()?;
        let Property {
            role: Role::Polygon,
            length: Some(Scalar::U8),
            scalar: Scalar::I32 | Scalar::U32,
        } = list
        else {
            return None;
        };
        let size = 13 + passed_over(others)?;
        let records = self.0.chunks_exact(size).take(element.count as usize);
        let before = triangles.len();
        triangles.extend(
            records.map_while(|record| (record[0] == 3).then(|| Self::words(&record[1..]))),
        );
        let count = triangles.len() - before;
        self.0 = &self.0[count * size..];
        Some(count as u64)
    }
}

impl<const BIG_ENDIAN: bool> Binary<'_, BIG_ENDIAN> {
    #[inline(always)]
    fn words(bytes: &[u8]) -> [u32; 3] {
        let words = bytes[..12].as_chunks().0;
        let from_bytes = if BIG_ENDIAN { u32::from_be_bytes } else { u32::from_le_bytes };
        [from_bytes(words[0]), from_bytes(words[1]), from_bytes(words[2])]
    }
}

/// The bytes that `properties` take, if that is fixed and none of them is needed.
fn passed_over(properties: &[Property]) -> Option<usize> {
    let size =
        |p: &Property| (p.role == Role::Other && p.length.is_none()).then(|| p.scalar.size());
    properties.iter().map(size).sum()
}
