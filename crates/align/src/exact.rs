//! The exact verdicts: one surface within the rounding of its numbers.

use akin3d_mesh::glam::{DAffine3, DMat3};

use crate::comparison::Comparison;
use crate::hausdorff::Limits;
use crate::minimax::{Fit, Goal, Minimax};
use crate::pose::{Maps, reflects, scale_of};
use crate::signature::tolerance;
use crate::surface::Surface;
use crate::verdict::Verdict;
use crate::{anchors, triangle};

/// Rounding is never blamed for changing a wall's thickness by more than this share.
const MAX_WALL_CHANGE: f64 = 0.02;

/// How far the points of two exact copies may be apart before they are aligned more finely.
pub fn window(a: &Surface, b: &Surface) -> f32 {
    (a.signature().drift + b.signature().drift).min(0.01) * b.diameter as f32 / 2.0
}

pub fn goal(tolerance: f64, reach: f32, may_scale: bool) -> Goal {
    let bound = tolerance as f32;
    Goal { limits: Limits { bound, ceiling: bound, floor: bound, fine_cuts: 0 }, reach, may_scale }
}

pub struct Exact<'a> {
    a: &'a Surface,
    b: &'a Surface,
    /// What rounding explains.
    tolerance: f64,
    /// The scale of a pose that changes no true size.
    true_scale: f64,
}

impl<'a> Exact<'a> {
    pub fn new(a: &'a Surface, b: &'a Surface) -> Self {
        let tolerance = tolerance(a.rounding + b.rounding, b.diameter, b.area);
        Self { a, b, tolerance, true_scale: a.millimetres / b.millimetres }
    }

    /// `same`, `scaled` or `mirrored`. The signatures rule nearly all other pairs out at once.
    pub fn search(&self) -> Option<Comparison> {
        let (ours, theirs) = (self.a.signature(), self.b.signature());
        let mut minimax = ours.may_be_similar(theirs).then(|| Minimax::mutual(self.a, self.b))?;
        let same = ours.may_be_same(theirs).then_some(Verdict::Same);
        same.into_iter().chain([Verdict::Scaled, Verdict::Mirrored]).find_map(|verdict| {
            let fit = self
                .by_anchors(&mut minimax, verdict)
                .or_else(|| self.but_for_meshing(&mut minimax, verdict))?;
            self.report(verdict, fit)
        })
    }

    /// An exact verdict for a fit from elsewhere, if it deserves one.
    pub fn prove(&self, fit: Fit) -> Option<Comparison> {
        let reach = (5e-4 * self.b.diameter) as f32;
        let mut minimax = (fit.deviation <= reach).then(|| Minimax::mutual(self.a, self.b))?;
        let is_true_size = (scale_of(fit.pose) / self.true_scale - 1.0).abs() < 1e-9;
        let verdict = match (reflects(fit.pose), is_true_size) {
            (true, _) => Verdict::Mirrored,
            (false, true) => Verdict::Same,
            (false, false) => Verdict::Scaled,
        };
        self.report(
            verdict,
            minimax.run([fit.pose].into_iter(), goal(self.tolerance, reach, !is_true_size))?,
        )
    }

    /// The starting scale and the handedness of the poses that can earn `verdict`.
    fn scale_and_hand(&self, verdict: Verdict) -> (f64, f64) {
        let scale = if verdict == Verdict::Same { self.true_scale } else { 1.0 };
        (scale, if verdict == Verdict::Mirrored { -1.0 } else { 1.0 })
    }

    fn by_anchors(&self, minimax: &mut Minimax, verdict: Verdict) -> Option<Fit> {
        let ((scale, hand), window) = (self.scale_and_hand(verdict), window(self.a, self.b));
        let turns = anchors::exact(self.a, self.b, window, hand);
        minimax
            .run(scaled(turns, scale), goal(self.tolerance, 3.0 * window, verdict != Verdict::Same))
    }

    /// Two meshings of one CAD model share no vertices that anchors could rely on.
    fn but_for_meshing(&self, minimax: &mut Minimax, verdict: Verdict) -> Option<Fit> {
        if self.a.meshing == 0.0 || self.b.meshing == 0.0 {
            return None;
        }
        let (scale, hand) = self.scale_and_hand(verdict);
        let allowance = self.tolerance + self.a.meshing + self.b.meshing;
        let mut goal = goal(allowance, 0.03 * self.b.diameter as f32, verdict != Verdict::Same);
        goal.limits.floor /= 4.0;
        let fit = minimax.run(scaled(anchors::rough(self.a, self.b, hand), scale), goal)?;
        (!self.has_offset_faces(fit.pose, allowance as f32)).then_some(fit)
    }

    /// Whether facets lie parallel but apart, as the walls of two tubes do. Meshing moves no plane,
    /// and the facets that it lays on a curved face cross those of another meshing.
    fn has_offset_faces(&self, pose: DAffine3, allowance: f32) -> bool {
        let (map, target, mut hint) = (Maps::new(pose).to_other[0], self.b.bvh(), 0);
        // Curved faces pull the alignment a little, and the planes with it.
        let slack = self.tolerance as f32 + allowance / 25.0;
        let offset = self.a.bvh().triangles().filter_map(|corners| {
            let corners @ [a, b, c] = corners.map(|corner| map.transform_point3a(corner));
            let (middle, normal) = (triangle::centroid(corners), (b - a).cross(c - a));
            let is_apart = target.distance(middle, slack, &mut hint) > slack;
            let theirs = target.nearest_in(hint, middle).normal;
            let is_parallel = normal.dot(theirs).abs() > 500.0 * normal.cross(theirs).length();
            (is_apart && is_parallel).then(|| f64::from(triangle::area(corners)))
        });
        offset.sum::<f64>() > 0.15 * self.b.area
    }

    /// Whether the two are equally thick, which a deviation within rounding leaves open for a sheet.
    fn walls_agree(&self, fit: Fit) -> bool {
        let (ours, theirs) = (self.a.wall * scale_of(fit.pose), self.b.wall);
        let (thinner, change) = (ours.min(theirs), (ours - theirs).abs());
        // A larger change than the deviation allows comes from flipped faces.
        let is_real = thinner > self.tolerance / 4.0 && change <= 4.0 * f64::from(fit.deviation);
        !is_real || change <= MAX_WALL_CHANGE * thinner
    }

    /// Whether the specks that are left out of both surfaces are alike.
    pub fn strays_agree(&self, pose: DAffine3) -> bool {
        let (a, b, scale) = (self.a, self.b, scale_of(pose));
        let rounding = 2.0 * (a.rounding * scale + b.rounding) + self.tolerance;
        let is_alike = |(ours, theirs): (&f64, &f64)| {
            (ours * scale - theirs).abs() <= rounding + 1e-6 * theirs
        };
        a.strays.len() == b.strays.len() && a.strays.iter().zip(&b.strays).all(is_alike)
    }

    fn report(&self, verdict: Verdict, fit: Fit) -> Option<Comparison> {
        let mut found = Comparison::new(verdict, self.a, self.b, fit.pose, fit.deviation);
        // A fitted scale that moves no point beyond rounding is no scale.
        if (found.scale - 1.0).abs() * self.b.diameter <= self.tolerance {
            found.scale = 1.0;
            found.verdict = if found.mirrored { Verdict::Mirrored } else { Verdict::Same };
        }
        (self.walls_agree(fit) && self.strays_agree(fit.pose)).then_some(found)
    }
}

fn scaled(turns: impl IntoIterator<Item = DMat3>, scale: f64) -> impl Iterator<Item = DAffine3> {
    turns.into_iter().map(move |turn| DAffine3::from_mat3(turn * scale))
}
