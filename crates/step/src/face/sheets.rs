//! Chooses the sheet of a self-intersecting surface, such as a double cone, that a face lies on.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use glam::{DVec2, DVec3};
use stepmesh::internals::{Curve, Surface};

use super::chart::{Axis, Chart};
use crate::fineness::Fineness;

impl<'a> Chart<'a> {
    /// The chart of the sheet of `surface` on which `landmarks` lie.
    pub fn new(surface: &'a Surface, landmarks: &[DVec3], fineness: Fineness) -> Self {
        let (bounds, periods) = (surface.param_bounds(), <[_; 2]>::from(surface.period()));
        let axes = [0, 1].map(|axis| Axis {
            periodic: periods[axis].is_some(),
            ..Axis::open(bounds[axis].into())
        });
        let mut whole = Self::with_axes(surface, axes);
        if matches!(surface, Surface::Plane(_) | Surface::Cylinder { .. }) {
            return whole;
        }
        let near = match landmarks {
            [] => whole.epsilon(),
            _ => fineness.sag().min(Fineness::around(landmarks.iter().copied()).tolerance()),
        };
        let Some(sheets) = whole.sheets() else {
            whole.find_seams_and_poles(near);
            return whole;
        };
        let [first, second] = sheets.map(|range| {
            let mut sheet = Self::with_axes(surface, [axes[0], Axis::open(range)]);
            sheet.find_seams_and_poles(near);
            sheet
        });
        let misfit = |sheet: &Self| -> f64 {
            let probes = landmarks.iter().step_by(landmarks.len() / 4 + 1);
            probes.map(|&point| sheet.project(point, None).1.distance(point)).sum()
        };
        let on_first = misfit(&first);
        if on_first <= near && !matches!(surface, Surface::Revolution { .. }) {
            return first;
        }
        let on_second = misfit(&second);
        if (on_first - on_second).abs() > near {
            return if on_second < on_first { second } else { first };
        }
        // The sheets coincide. A face that was swept starts on the curve itself, at no angle.
        let unturned = |sheet: &Self| {
            let angles = landmarks.iter().map(|&point| sheet.project(point, None).0.x);
            angles.filter(|angle| angle.cos() > 1.0 - 1e-6).count()
        };
        Self { doubled: true, ..if unturned(&second) > unturned(&first) { second } else { first } }
    }

    /// A line or a conic that crosses the axis it turns about sweeps two sheets, which meet at
    /// poles. This gives the range of the second parameter for each.
    fn sheets(&self) -> Option<[[f64; 2]; 2]> {
        let mut basis = self.surface;
        while let Surface::Offset { basis: inner, .. } = basis {
            basis = inner;
        }
        // The speed of turning is the distance from the axis, and changes sign across it.
        let speeds = |values: [f64; 3]| {
            let speeds = values.map(|v| DVec3::from(basis.derivs(0.0, v).1));
            let fastest = speeds.into_iter().max_by(|a, b| a.length().total_cmp(&b.length()))?;
            let direction = fastest.try_normalize()?;
            let planar = |speed: &DVec3| speed.cross(direction).length() < 1e-5 * fastest.length();
            speeds.iter().all(planar).then(|| speeds.map(|speed| speed.dot(direction)))
        };
        match basis {
            Surface::Cone { .. } | Surface::Revolution { curve: Curve::Line { .. }, .. } => {
                let [at_zero, at_one, _] = speeds([0.0, 1.0, -1.0])?;
                let apex = at_zero / (at_zero - at_one);
                (apex.abs() < 1e9 * at_zero.abs().max(1.0))
                    .then_some([[apex, f64::INFINITY], [f64::NEG_INFINITY, apex]])
            }
            Surface::Torus { .. }
            | Surface::Revolution { curve: Curve::Circle { .. } | Curve::Ellipse { .. }, .. } => {
                let [right, top, left] = speeds([0.0, FRAC_PI_2, PI])?;
                let mean = right.midpoint(left);
                let swing = DVec2::new(right - mean, top - mean);
                let cosine = -mean / swing.length();
                let (peak, half) = (swing.to_angle(), cosine.clamp(-1.0, 1.0).acos());
                let mut sheets = [[peak - half, peak + half], [peak + half, peak - half + TAU]];
                if matches!(basis, Surface::Torus { major, .. } if *major < 0.0) {
                    sheets.reverse();
                }
                (cosine.abs() < 1.0 + 1e-6).then_some(sheets)
            }
            _ => None,
        }
    }
}
