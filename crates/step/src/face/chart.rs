//! A surface's parameters: where they end, where they wrap round and where they collapse.

use std::cell::OnceCell;

use glam::{DVec2, DVec3};
use stepmesh::internals::Surface;

use crate::fineness::Fineness;

/// Where along a side its shape is sampled.
const SHARES: [f64; 5] = [0.0, 0.27, 0.5, 0.71, 1.0];

/// One of the two parameters.
#[derive(Clone, Copy)]
pub struct Axis {
    pub range: [f64; 2],
    /// Whether the surface closes on itself, so that the two ends are one.
    pub periodic: bool,
    /// The single point to which the surface shrinks at either end, where it does.
    pub poles: [Option<DVec3>; 2],
}

impl Axis {
    pub fn open(range: [f64; 2]) -> Self {
        Self { range, periodic: false, poles: [None; 2] }
    }

    pub fn length(&self) -> f64 {
        self.range[1] - self.range[0]
    }

    /// The value `share` of the way along; an endless axis is sampled near its start.
    pub fn at_share(&self, share: f64) -> f64 {
        match self.range {
            [low, high] if (high - low).is_finite() => low + (high - low) * share,
            [low, _] if low.is_finite() => low + share,
            [_, high] if high.is_finite() => high - 1.0 + share,
            _ => share,
        }
    }

    fn wrap(&self, value: f64) -> f64 {
        let [low, high] = self.range;
        match self.periodic && !(low..=high).contains(&value) {
            true => low + (value - low).rem_euclid(high - low),
            false => value,
        }
    }
}

/// A point of the surface from which a search can start.
pub struct Seed {
    pub uv: DVec2,
    pub point: DVec3,
    pub derivatives: [DVec3; 2],
    /// Half the size of the cell that it stands for.
    pub reach: DVec2,
}

/// The parametrisation of one sheet of a surface.
pub struct Chart<'a> {
    pub surface: &'a Surface,
    pub axes: [Axis; 2],
    /// Points closer than this are taken to be one.
    pub near: f64,
    /// Whether another sheet, with the opposite normal, fits the face as well.
    pub doubled: bool,
    pub(super) seeds: OnceCell<Vec<Seed>>,
}

/// The parameters with `along` on `axis` and `across` on the other.
pub fn on_axis(axis: usize, along: f64, across: f64) -> DVec2 {
    if axis == 0 { DVec2::new(along, across) } else { DVec2::new(across, along) }
}

impl<'a> Chart<'a> {
    /// The chart of a rectangle of the parameters of `surface`.
    pub fn within(surface: &'a Surface, ranges: [[f64; 2]; 2]) -> Self {
        let mut chart = Self::with_axes(surface, ranges.map(Axis::open));
        chart.find_seams_and_poles(chart.epsilon());
        chart
    }

    pub fn with_axes(surface: &'a Surface, axes: [Axis; 2]) -> Self {
        Self { surface, axes, near: 0.0, doubled: false, seeds: OnceCell::new() }
    }

    /// A length that is negligible compared with the whole surface.
    pub fn epsilon(&self) -> f64 {
        1e-5 * Fineness::around(SHARES.map(|share| self.sample(0, share, share))).size
    }

    /// The point at `uv` and its derivatives along the two axes.
    pub fn derivatives(&self, uv: DVec2) -> (DVec3, [DVec3; 2]) {
        let (point, du, dv) = self.surface.derivs(self.axes[0].wrap(uv.x), self.axes[1].wrap(uv.y));
        (point.into(), [du.into(), dv.into()])
    }

    pub fn point(&self, uv: DVec2) -> DVec3 {
        self.derivatives(uv).0
    }

    fn sample(&self, axis: usize, along: f64, across: f64) -> DVec3 {
        let (along, across) =
            (self.axes[axis].at_share(along), self.axes[1 - axis].at_share(across));
        self.point(on_axis(axis, along, across))
    }

    pub fn find_seams_and_poles(&mut self, near: f64) {
        self.near = near;
        for axis in 0..2 {
            let Axis { range, periodic, .. } = self.axes[axis];
            if periodic {
                continue;
            }
            let [first, middle, last] =
                [0.0, 0.5, 1.0].map(|along| SHARES.map(|across| self.sample(axis, along, across)));
            // Each test is also relative, or a thin strip would count as closed or collapsed.
            let width = Fineness::around(middle).size;
            self.axes[axis].poles = [0, 1].map(|end| {
                let side = [first, last][end];
                let collapsed = Fineness::around(side).size <= near.min(1e-2 * width);
                (range[end].is_finite() && collapsed).then_some(side[2])
            });
            let apart = |other: [DVec3; 5]| {
                first.iter().zip(other).map(|(a, b)| a.distance(b)).fold(0.0, f64::max)
            };
            self.axes[axis].periodic = self.axes[axis].length().is_finite()
                && self.axes[axis].poles == [None; 2]
                && apart(last) < (2.0 * near).min(1e-2 * apart(middle));
        }
    }
}
