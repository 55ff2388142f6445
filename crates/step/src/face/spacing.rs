//! How densely a surface must be sampled along each of its parameters.

use glam::{DVec2, DVec3};

use super::chart::{Chart, on_axis};
use super::outline::Window;
use crate::fineness::Fineness;

/// Where across the window the curves lie that are measured.
const PROBES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];
const MAX_CELLS_PER_AXIS: f64 = 8192.0;

/// A grid whose cells are about as large as the surface's curvature allows.
pub struct Spacing {
    /// The grid's lines across each axis, the window's sides included.
    pub lines: [Vec<f64>; 2],
    /// The part's fineness, or a coarser one where the surface proves larger than the part seemed.
    pub fineness: Fineness,
}

impl Spacing {
    pub fn over(chart: &Chart, window: Window, fineness: Fineness) -> Self {
        let samples = [0, 1].map(|axis| chart.samples(axis, window.range(axis), 8));
        let curves = [0, 1].map(|axis| {
            let [low, high] = window.range(1 - axis);
            PROBES.map(|share| -> Vec<(DVec3, [DVec3; 2])> {
                let sample = |&along| {
                    let (point, tangents) =
                        chart.derivatives(on_axis(axis, along, low + (high - low) * share));
                    // A straight line on a twisted surface needs dividing too, as the normal turns.
                    let at_pole = chart.axes[axis]
                        .poles
                        .iter()
                        .flatten()
                        .any(|it| it.distance(point) <= chart.near);
                    let normal = if at_pole { DVec3::ZERO } else { tangents[0].cross(tangents[1]) };
                    (point, [tangents[axis], normal])
                };
                samples[axis].iter().map(sample).collect()
            })
        });
        let points = curves.iter().flatten().flatten().map(|&(point, _)| point);
        let fineness = fineness.coarser(Fineness::around(points));
        let lines = [0, 1].map(|axis| {
            let chords_in = |gap: usize| {
                let chords = curves[axis].iter().map(|curve| {
                    let [(from, leaving), (to, arriving)] = [curve[gap], curve[gap + 1]];
                    let turn = angle(leaving[0], arriving[0]).max(angle(leaving[1], arriving[1]));
                    fineness.chords(from.distance(to), turn)
                });
                chords.fold(0.0, f64::max)
            };
            let chords: Vec<f64> = (0..samples[axis].len() - 1).map(chords_in).collect();
            divide(&samples[axis], &chords)
        });
        Self { lines, fineness }
    }

    /// How many cells one unit of each parameter holds on average.
    pub fn density(&self) -> DVec2 {
        let density =
            |lines: &Vec<f64>| (lines.len() - 1) as f64 / (lines[lines.len() - 1] - lines[0]);
        self.lines.each_ref().map(density).into()
    }
}

/// The angle between two vectors; 0 if either is zero.
fn angle(a: DVec3, b: DVec3) -> f64 {
    if a == DVec3::ZERO || b == DVec3::ZERO { 0.0 } else { a.cross(b).length().atan2(a.dot(b)) }
}

/// Grid lines that divide evenly the `chords` needed by the gaps between `samples`.
fn divide(samples: &[f64], chords: &[f64]) -> Vec<f64> {
    let total: f64 = chords.iter().sum();
    let cells = total.ceil().clamp(1.0, MAX_CELLS_PER_AXIS);
    let mut lines = vec![samples[0]];
    let mut before = 0.0;
    for (&[from, to], &here) in samples.array_windows().zip(chords) {
        while (lines.len() as f64) < cells {
            let wanted = total * lines.len() as f64 / cells - before;
            if wanted.is_nan() || wanted >= here {
                break;
            }
            lines.push(from + (to - from) * wanted / here);
        }
        before += here;
    }
    lines.push(samples[samples.len() - 1]);
    lines
}
