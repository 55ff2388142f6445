//! Which pairs are worth aligning.

/// Nine in ten revisions of real printer parts are more similar than this, and few unrelated models.
pub const MIN_SIMILARITY: f32 = 0.93;
/// As similar as this, a pair may be one shape at two sizes.
pub const COPY_SIMILARITY: f32 = 0.985;
/// A revision seldom changes the area by more.
const MAX_AREA_RATIO: f64 = 1.25;

/// Whether two shapes of this similarity and these areas may be versions of one design.
pub fn may_be_related(similarity: f32, areas: [f64; 2]) -> bool {
    similarity >= COPY_SIMILARITY || similarity >= MIN_SIMILARITY && are_of_one_size(areas)
}

/// Whether two areas are as close as those of a design and its revision.
pub fn are_of_one_size([a, b]: [f64; 2]) -> bool {
    a.max(b) <= MAX_AREA_RATIO * a.min(b)
}
