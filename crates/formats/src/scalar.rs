//! Numbers in binary data.

/// The type of a binary number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scalar {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F32,
    F64,
}

impl Scalar {
    #[inline(always)]
    pub fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 | Self::F64 => 8,
        }
    }

    /// Takes one number from the front of `bytes`.
    #[inline(always)]
    pub fn take(self, bytes: &mut &[u8], big_endian: bool) -> Option<f64> {
        macro_rules! take {
            ($type:ty) => {{
                let (&number, rest) = bytes.split_first_chunk()?;
                *bytes = rest;
                let from = if big_endian { <$type>::from_be_bytes } else { <$type>::from_le_bytes };
                Some(from(number) as f64)
            }};
        }
        match self {
            Self::I8 => take!(i8),
            Self::U8 => take!(u8),
            Self::I16 => take!(i16),
            Self::U16 => take!(u16),
            Self::I32 => take!(i32),
            Self::U32 => take!(u32),
            Self::I64 => take!(i64),
            Self::U64 => take!(u64),
            Self::F32 => take!(f32),
            Self::F64 => take!(f64),
        }
    }
}
