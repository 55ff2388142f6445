//! A bucket's bytes. Each hash is its difference from the one before, and its shapes, all as LEB128.
//!
//! A shape's key is doubled, and odd if another follows. A hash that too many shapes have keeps only
//! a 0 and their number.

/// A hash that more shapes have says next to nothing, so its shapes are not listed.
pub const MAX_SHAPES: usize = 256;

/// A hash in the high half, and a shape's key in the low.
pub type Posting = u64;

pub fn posting(hash: u32, shape: u32) -> Posting {
    u64::from(hash) << 32 | u64::from(shape)
}

/// The bucket of `hash`, of 2^`bits`.
pub fn number(hash: u32, bits: u32) -> u32 {
    hash.unbounded_shr(32 - bits)
}

/// The bytes of one bucket's postings, which are sorted.
pub fn encode(postings: &[Posting]) -> Vec<u8> {
    let (mut bytes, mut before) = (Vec::with_capacity(5 * postings.len()), 0);
    let mut put = |number| _ = leb128::write::unsigned(&mut bytes, number);
    for of_hash in postings.chunk_by(|a, b| a >> 32 == b >> 32) {
        let hash = of_hash[0] >> 32;
        put(hash - std::mem::replace(&mut before, hash));
        if of_hash.len() > MAX_SHAPES {
            put(0);
            put(of_hash.len() as u64);
        } else {
            for (posting, place) in of_hash.iter().zip(1..) {
                put((posting & 0xFFFF_FFFF) << 1 | u64::from(place < of_hash.len()));
            }
        }
    }
    bytes
}

/// What a bucket says of a hash.
#[derive(Debug, PartialEq)]
pub enum Entry {
    Shape(u32),
    /// How many shapes have it.
    Common(usize),
}

/// Visits the entries of the `wanted` hashes, which are sorted. Damaged bytes end the bucket early.
pub fn decode(
    mut bytes: &[u8],
    mut wanted: &[u32],
    mut visit: impl FnMut(u32, Entry),
) -> Option<()> {
    let mut take = || leb128::read::unsigned(&mut bytes).ok();
    let mut hash = 0u32;
    loop {
        hash = hash.wrapping_add(take()? as u32);
        while *wanted.first()? < hash {
            wanted = &wanted[1..];
        }
        loop {
            let number = take()?;
            let entry = if number == 0 {
                Entry::Common(take()? as usize)
            } else {
                Entry::Shape((number >> 1) as u32)
            };
            if wanted[0] == hash {
                visit(hash, entry);
            }
            if number & 1 == 0 {
                break;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bucket_gives_the_shapes_of_wanted_hashes_and_only_the_count_of_common_ones() {
        let mut postings = vec![posting(0, 9), posting(5, 1), posting(5, 70_000), posting(6, 2)];
        postings.extend((1..=1000).map(|shape| posting(7, shape)));
        postings.push(posting(u32::MAX, 3));
        let (bytes, mut found) = (encode(&postings), Vec::new());
        decode(&bytes, &[0, 4, 5, 7, u32::MAX], |hash, entry| found.push((hash, entry)));
        use Entry::*;
        let expected = [
            (0, Shape(9)),
            (5, Shape(1)),
            (5, Shape(70_000)),
            (7, Common(1000)),
            (u32::MAX, Shape(3)),
        ];
        assert_eq!(found, expected);
        assert!(bytes.len() < 24);
    }
}
