//! How alike two objects are, on a scale that no other object changes.

use akin3d_vector::{Row, Space};

use crate::{Example, Fusion};

/// The relative distance at which similarity is one half.
const HALF_SIMILAR: f32 = 0.2;
/// The same for calibrated columns, as a share of their typical distance. Two models this far apart
/// are of one class about half of the time.
const HALF_SIMILAR_FUSED: f32 = 0.72;

/// From 1 for equal vectors towards 0, by these columns of `example` and `row` alone.
pub fn similarity(example: &Example, row: Row, columns: &[usize]) -> f32 {
    let chosen: Vec<_> = columns.iter().map(|&index| &example.collection.columns[index]).collect();
    if chosen.iter().all(|column| column.calibration.is_some()) {
        let fusion = Fusion::without_codes(&chosen);
        let distances = columns.iter().zip(chosen).map(|(&index, column)| {
            column.space.distance(example.vector(index), column.vector(row))
        });
        return fusion.similarity(fusion.log_distance(distances));
    }
    let relative = |&index: &usize| {
        let column = &example.collection.columns[index];
        relative_distance(column.space, example.vector(index), column.vector(row))
    };
    let mean = columns.iter().map(relative).sum::<f32>() / columns.len() as f32;
    1.0 / (1.0 + (mean / HALF_SIMILAR).powi(4))
}

impl Fusion {
    /// The similarity of two objects at this fused log-distance.
    pub fn similarity(&self, log_distance: f32) -> f32 {
        let away = (log_distance.exp() - self.min_log_distance().exp()) / HALF_SIMILAR_FUSED;
        // The steep term separates classes. The linear one keeps all but equal shapes below 1.
        1.0 / (1.0 + 0.9 * away.powi(6) + 0.1 * away)
    }
}

/// The distance divided by the sum of the two norms, which makes it independent of scale.
fn relative_distance(space: Space, a: &[u8], b: &[u8]) -> f32 {
    let origin = space.encode(&vec![0.0; space.size]);
    let lengths = space.distance(a, &origin) + space.distance(b, &origin);
    space.distance(a, b) / lengths.max(f32::MIN_POSITIVE)
}
