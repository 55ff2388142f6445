//! The verdict on two surfaces.

use akin3d_mesh::Bounds;
use akin3d_mesh::glam::{DAffine3, DMat3};
use serde::{Serialize, Serializer};

use crate::deviation::Demand;
use crate::probes::{Maps, scale_of};
use crate::search::{Fit, Goal, Search};
use crate::signature::tolerance;
use crate::verdict::{NEAR_DEVIATION, NEAR_SCALES, in_proportion};
use crate::{Surface, Verdict, poses};

/// Cuts spent on the size of a deviation when one pair is looked at, and when thousands are.
const THOROUGH: usize = 60_000;
const BRISK: usize = 500;
/// Rounding is never blamed for changing a wall's thickness by more than this share.
const MAX_WALL_CHANGE: f64 = 0.02;

/// How surface B is related to surface A.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Comparison {
    /// The first verdict that holds.
    pub verdict: Verdict,
    /// B's size over A's, after units are converted.
    pub scale: f64,
    /// The largest distance from either surface to the other, as a share of B's diameter.
    pub deviation: f64,
    /// From the coordinates of A's file to those of B's. In JSON, four rows of four.
    #[serde(serialize_with = "rows")]
    pub transform: DAffine3,
}

fn rows<S: Serializer>(transform: &DAffine3, serializer: S) -> Result<S::Ok, S::Error> {
    akin3d_mesh::glam::DMat4::from(*transform).transpose().to_cols_array_2d().serialize(serializer)
}

impl Comparison {
    /// Of two files with the same bytes.
    pub const IDENTICAL: Self = Self {
        verdict: Verdict::Identical,
        scale: 1.0,
        deviation: 0.0,
        transform: DAffine3::IDENTITY,
    };
}

/// The verdict, with the best alignment found even where it is `different`.
pub fn compare(a: &Surface, b: &Surface) -> Comparison {
    let mut pair = Pair::new(a, b, THOROUGH);
    pair.related().unwrap_or_else(|| pair.unrelated())
}

/// The verdict, or `None` for `different`, which mostly costs next to nothing.
pub fn verify(a: &Surface, b: &Surface) -> Option<Comparison> {
    a.signature().may_match(b.signature()).then(|| Pair::new(a, b, BRISK).related())?
}

/// How far the points of two exact copies may be apart before they are aligned more finely.
pub(crate) fn window(a: &Surface, b: &Surface) -> f32 {
    (a.signature().drift + b.signature().drift).min(0.01) * b.diameter as f32 / 2.0
}

pub(crate) fn exact_goal(tolerance: f64, reach: f32, may_scale: bool) -> Goal {
    let bound = tolerance as f32;
    Goal { demand: Demand { bound, ceiling: bound, floor: bound, fine_cuts: 0 }, reach, may_scale }
}

pub(crate) fn comparison(verdict: Verdict, a: &Surface, b: &Surface, fit: Fit) -> Comparison {
    let scale = scale_of(fit.pose) * b.millimetres / a.millimetres;
    Comparison {
        verdict,
        // Single precision holds no more digits.
        scale: format!("{scale:.6e}").parse().unwrap_or(scale),
        deviation: f64::from(fit.deviation) / b.diameter,
        transform: b.from_file.inverse() * fit.pose * a.from_file,
    }
}

struct Pair<'a> {
    a: &'a Surface,
    b: &'a Surface,
    search: Search<'a>,
    fine_cuts: usize,
    /// What rounding explains.
    tolerance: f64,
    /// The scale of a pose that changes no true size.
    true_size: f64,
}

impl<'a> Pair<'a> {
    fn new(a: &'a Surface, b: &'a Surface, fine_cuts: usize) -> Self {
        let tolerance = tolerance(a.rounding + b.rounding, b.diameter, b.area);
        let true_size = a.millimetres / b.millimetres;
        Self { a, b, search: Search::mutual(a, b), fine_cuts, tolerance, true_size }
    }

    fn related(&mut self) -> Option<Comparison> {
        let (ours, theirs) = (self.a.signature(), self.b.signature());
        let kinds = [
            (Verdict::Same, ours.may_be_same(theirs)),
            (Verdict::Scaled, ours.may_be_similar(theirs)),
            (Verdict::Mirrored, ours.may_be_similar(theirs)),
        ];
        for (verdict, _) in kinds.into_iter().filter(|&(_, possible)| possible) {
            let fit = self.exact(verdict).or_else(|| self.exact_but_for_meshing(verdict));
            if let Some(fit) = fit.filter(|&fit| self.details_agree(fit)) {
                return Some(self.exactly(verdict, fit));
            }
        }
        let scale = NEAR_SCALES
            .into_iter()
            .map(|scale| scale * self.true_size)
            .find(|scale| in_proportion(self.a.area * scale * scale, self.b.area))?;
        let fit = self.loose(scale, self.share(NEAR_DEVIATION), self.share(0.08))?;
        self.proved(fit).or_else(|| {
            self.extents_agree(fit.pose).then(|| comparison(Verdict::Near, self.a, self.b, fit))
        })
    }

    fn unrelated(&mut self) -> Comparison {
        // Two lengths of one screw are best shown at their true sizes.
        let at_true_size = (0.5..2.0).contains(&self.true_size).then_some(self.true_size);
        let unaligned = Fit { pose: DAffine3::IDENTITY, deviation: self.share(1.0) };
        let fits = at_true_size.into_iter().chain([1.0]).filter_map(|scale| {
            let fit = self.loose(scale, f32::INFINITY, f32::INFINITY)?;
            Some((fit.deviation * if scale == 1.0 { 1.5 } else { 1.0 }, fit))
        });
        let fit = fits.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(unaligned, |(_, fit)| fit);
        let fit = Fit { deviation: fit.deviation.min(f32::MAX), ..fit };
        self.proved(fit).unwrap_or_else(|| comparison(Verdict::Different, self.a, self.b, fit))
    }

    fn share(&self, of_diameter: f64) -> f32 {
        (of_diameter * self.b.diameter) as f32
    }

    /// The starting scale and the handedness of the poses that can earn `verdict`.
    fn manner(&self, verdict: Verdict) -> (f64, f64) {
        let scale = if verdict == Verdict::Same { self.true_size } else { 1.0 };
        (scale, if verdict == Verdict::Mirrored { -1.0 } else { 1.0 })
    }

    fn exact(&mut self, verdict: Verdict) -> Option<Fit> {
        let ((scale, handedness), window) = (self.manner(verdict), window(self.a, self.b));
        let turns = poses::exact(self.a, self.b, window, handedness);
        let goal = exact_goal(self.tolerance, 3.0 * window, verdict != Verdict::Same);
        self.search.run(scaled(turns, scale), goal)
    }

    /// Two meshings of one CAD model share no vertices that anchors could rely on.
    fn exact_but_for_meshing(&mut self, verdict: Verdict) -> Option<Fit> {
        if self.a.meshing == 0.0 || self.b.meshing == 0.0 {
            return None;
        }
        let (scale, handedness) = self.manner(verdict);
        let allowance = self.tolerance + self.a.meshing + self.b.meshing;
        let mut goal = exact_goal(allowance, self.share(0.03), verdict != Verdict::Same);
        goal.demand.floor /= 4.0;
        let turns = poses::rough(self.a, self.b, handedness);
        let fit = self.search.run(scaled(turns, scale), goal)?;
        (!self.has_offset_faces(fit.pose, allowance as f32)).then_some(fit)
    }

    /// Whether facets lie parallel but apart, as the walls of two tubes do. Meshing moves no plane,
    /// and the facets that it lays on a curved face cross those of another meshing.
    fn has_offset_faces(&self, pose: DAffine3, allowance: f32) -> bool {
        let (map, target, mut hint) = (Maps::new(pose).to_other[0], self.b.tree(), 0);
        // Curved faces pull the alignment a little, and the planes with it.
        let slack = self.tolerance as f32 + allowance / 25.0;
        let offset = self.a.tree().triangles().filter_map(|triangle| {
            let [a, b, c] = triangle.map(|corner| map.transform_point3a(corner));
            let (middle, normal) = ((a + b + c) / 3.0, (b - a).cross(c - a));
            let is_apart = target.distance(middle, slack, &mut hint) > slack;
            let theirs = target.packets[hint].normal(target.packets[hint].nearest(middle));
            let is_parallel = normal.dot(theirs).abs() > 500.0 * normal.cross(theirs).length();
            (is_apart && is_parallel).then(|| f64::from(normal.length()) / 2.0)
        });
        offset.sum::<f64>() > 0.15 * self.b.area
    }

    fn loose(&mut self, scale: f64, ceiling: f32, reach: f32) -> Option<Fit> {
        let (bound, floor) = (self.share(NEAR_DEVIATION), self.share(2e-4));
        let demand = Demand { bound, ceiling, floor, fine_cuts: self.fine_cuts };
        let turns = poses::rough(self.a, self.b, 1.0);
        self.search.run(scaled(turns, scale), Goal { demand, reach, may_scale: false })
    }

    /// An exact verdict for a loose fit that deserves one. Doubled faces change a surface's
    /// integrals but not its points, so anchors miss such a copy.
    fn proved(&mut self, fit: Fit) -> Option<Comparison> {
        let reach = self.share(5e-4);
        if fit.deviation > reach {
            return None;
        }
        let is_true_size = scale_of(fit.pose) / self.true_size - 1.0;
        let verdicts = [(Verdict::Same, is_true_size.abs() < 1e-9), (Verdict::Scaled, true)];
        verdicts.into_iter().filter(|&(_, possible)| possible).find_map(|(verdict, _)| {
            let goal = exact_goal(self.tolerance, reach, verdict != Verdict::Same);
            let fit = self.search.run([fit.pose].into_iter(), goal)?;
            self.details_agree(fit).then(|| self.exactly(verdict, fit))
        })
    }

    /// Whether the two agree in what a deviation within rounding leaves open: the thickness of a
    /// thin sheet, and the strays.
    fn details_agree(&self, fit: Fit) -> bool {
        let (a, b, scale) = (self.a, self.b, scale_of(fit.pose));
        let (thinner, change) = ((a.wall * scale).min(b.wall), (a.wall * scale - b.wall).abs());
        // A larger change than the deviation allows comes from flipped or doubled faces.
        let is_real = thinner > self.tolerance / 4.0 && change <= 4.0 * f64::from(fit.deviation);
        let rounding = 2.0 * (a.rounding * scale + b.rounding) + self.tolerance;
        let is_alike = |(ours, theirs): (&f64, &f64)| {
            (ours * scale - theirs).abs() <= rounding + 1e-6 * theirs
        };
        !(is_real && change > MAX_WALL_CHANGE * thinner)
            && a.strays.len() == b.strays.len()
            && a.strays.iter().zip(&b.strays).all(is_alike)
    }

    /// A fitted scale that moves no point beyond rounding is no scale.
    fn exactly(&self, verdict: Verdict, fit: Fit) -> Comparison {
        let found = comparison(verdict, self.a, self.b, fit);
        let is_unscaled = (found.scale - 1.0).abs() * self.b.diameter <= self.tolerance;
        match verdict {
            Verdict::Scaled if is_unscaled => {
                Comparison { verdict: Verdict::Same, scale: 1.0, ..found }
            }
            _ if is_unscaled => Comparison { scale: 1.0, ..found },
            _ => found,
        }
    }

    /// Whether the aligned extents agree along the principal axes of both surfaces.
    fn extents_agree(&self, pose: DAffine3) -> bool {
        let (maps, surfaces) = (Maps::new(pose), [self.a, self.b]);
        (0..2).all(|side| {
            let moved =
                surfaces[side].vertices.iter().map(|&v| maps.to_other[side].transform_point3(v));
            let ours = Bounds::around(&moved.collect::<Vec<_>>()).size().as_dvec3().to_array();
            let theirs = Bounds::around(&surfaces[1 - side].vertices).size().as_dvec3().to_array();
            // A flat model's thickness is all rounding.
            let agree =
                |(a, b): (f64, f64)| in_proportion(a, b) || (a - b).abs() <= 2.0 * self.tolerance;
            ours.into_iter().zip(theirs).all(agree)
        })
    }
}

fn scaled(turns: impl IntoIterator<Item = DMat3>, scale: f64) -> impl Iterator<Item = DAffine3> {
    turns.into_iter().map(move |turn| DAffine3::from_mat3(turn * scale))
}
