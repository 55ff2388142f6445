//! How alike two objects are, on a scale that no other object changes.

use akin3d_vector::{Column, Probe, Row, Space};

use crate::{Example, Fusion};

/// The relative distance at which similarity is one half.
const HALF_SIMILAR: f32 = 0.2;
/// The same for calibrated columns, as a share of their typical distance. Two models this far apart
/// are of one class about half of the time.
const HALF_SIMILAR_FUSED: f32 = 0.72;

/// The similarity of `example` and one row: see [`Similarity`].
pub fn similarity(example: &Example, row: Row, columns: &[usize]) -> f32 {
    Similarity::new(example, columns).of(row)
}

/// From 1 for equal vectors towards 0, by some columns of an example and a row alone.
pub struct Similarity<'a> {
    /// Each column with the example's vector in it.
    probes: Vec<(&'a Column, &'a [u8], Probe<'a>)>,
    /// If every column is calibrated.
    fusion: Option<Fusion>,
}

impl<'a> Similarity<'a> {
    /// Prepares to compare `example` with many rows.
    pub fn new(example: &'a Example, columns: &[usize]) -> Self {
        let chosen = Vec::from_iter(columns.iter().map(|&it| &example.collection.columns[it]));
        let is_calibrated = chosen.iter().all(|column| column.calibration.is_some());
        let fusion = is_calibrated.then(|| Fusion::without_codes(&chosen));
        let probe = |(column, &index): (&'a Column, &usize)| {
            (column, example.vector(index), column.space.probe(example.vector(index)))
        };
        Self { probes: chosen.into_iter().zip(columns).map(probe).collect(), fusion }
    }

    /// The example's similarity to `row`.
    pub fn of(&self, row: Row) -> f32 {
        let probes = self.probes.iter();
        if let Some(fusion) = &self.fusion {
            let distances = probes.map(|(column, _, probe)| probe.distance(column.vector(row)));
            return fusion.similarity(fusion.log_distance(distances));
        }
        let relative = probes.map(|(it, own, _)| relative_distance(it.space, own, it.vector(row)));
        let mean = relative.sum::<f32>() / self.probes.len() as f32;
        1.0 / (1.0 + (mean / HALF_SIMILAR).powi(4))
    }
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
