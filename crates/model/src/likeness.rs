//! Which pairs are worth aligning.

/// Nine in ten revisions of real printer parts are more similar than this, and few unrelated models.
pub const MIN_SIMILARITY: f32 = 0.93;
/// As similar as this, a pair may be one shape at two sizes.
pub const COPY_SIMILARITY: f32 = 0.985;
/// A revision seldom changes the area by more.
const MAX_AREA_RATIO: f64 = 1.25;

/// Whether two areas are as close as those of a design and its revision.
pub fn are_of_one_size([a, b]: [f64; 2]) -> bool {
    a.max(b) <= MAX_AREA_RATIO * a.min(b)
}

/// Whether one of two shapes' widths is the same within `share`. A revision nearly always keeps a
/// width or some hinges, and a lookalike seldom has either.
pub fn keep_a_width([a, b]: [[f32; 3]; 2], share: f32) -> bool {
    a.into_iter().zip(b).any(|(a, b)| (a - b).abs() <= share * a.max(b))
}
