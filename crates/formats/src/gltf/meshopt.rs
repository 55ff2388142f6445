//! Buffer views compressed with meshoptimizer.

use bytemuck::{cast_slice, cast_slice_mut};

use super::schema::Meshopt;
use crate::Error;
use crate::archive::{ExpansionBudget, check_member};

pub(super) fn decode(
    packed: &[u8],
    view: &Meshopt,
    budget: &ExpansionBudget,
) -> Result<Vec<u8>, Error> {
    let Meshopt { count, byte_stride: stride, .. } = *view;
    let size = count.saturating_mul(stride) as u64;
    check_member(size, packed.len() as u64)?;
    budget.spend(size)?;
    // The library aborts the process on sizes that break its rules, so only sound ones reach it.
    let bytes = match (view.mode.as_str(), stride) {
        ("TRIANGLES", 2) if count % 3 == 0 => {
            bytes_of::<u16>(meshopt::decode_index_buffer(packed, count))
        }
        ("TRIANGLES", 4) if count % 3 == 0 => {
            bytes_of::<u32>(meshopt::decode_index_buffer(packed, count))
        }
        ("INDICES", 2) => bytes_of::<u16>(meshopt::decode_index_sequence(packed, count)),
        ("INDICES", 4) => bytes_of::<u32>(meshopt::decode_index_sequence(packed, count)),
        ("ATTRIBUTES", _) => attributes(packed, view),
        _ => None,
    };
    bytes.ok_or_else(|| Error::damaged("its meshopt data cannot be decoded"))
}

fn bytes_of<T: bytemuck::Pod>(values: meshopt::Result<Vec<T>>) -> Option<Vec<u8>> {
    Some(cast_slice(&values.ok()?).to_vec())
}

fn attributes(packed: &[u8], view: &Meshopt) -> Option<Vec<u8>> {
    // The library takes the stride as a type.
    macro_rules! by_stride {
        ($($words:literal)*) => {
            match view.byte_stride {
                $(stride if stride == 4 * $words => {
                    meshopt::decode_vertex_buffer::<[u32; $words]>(packed, view.count).ok()?.into_flattened()
                })*
                _ => return None,
            }
        };
    }
    let mut words = by_stride!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24);
    match (view.filter.as_str(), view.byte_stride) {
        ("" | "NONE", _) => {}
        ("EXPONENTIAL", _) => meshopt::decode_filter_exp::<1>(cast_slice_mut(&mut words)),
        ("QUATERNION", 8) => meshopt::decode_filter_quat(cast_slice_mut(&mut words)),
        _ => return None,
    }
    bytes_of(Ok(words))
}
