//! Seeded random choices, and primitives that share one shape's resolution (smooth or faceted).

use std::cell::RefCell;

use akin3d_mesh::glam::DVec3;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::outline::{Outline, circle, loft, polar, smooth, steps, sweep};
use crate::solid::Solid;

/// Choices take `&self`, so that they can be made inside the arguments of a primitive.
pub struct Kit {
    random: RefCell<Pcg64Mcg>,
    /// Sides of a large round part; thin ones have half as many.
    pub sides: usize,
}

impl Kit {
    /// Each `purpose` has its own sequences, so one seed does not give all families the same choices.
    pub fn new(purpose: &str, seeds: [u64; 2]) -> Self {
        let words = purpose.bytes().map(u64::from).chain(seeds);
        let seed = words.fold(0, |seed, word| Pcg64Mcg::seed_from_u64(seed ^ word).random());
        let kit = Self { random: RefCell::new(Pcg64Mcg::seed_from_u64(seed)), sides: 0 };
        Self { sides: kit.pick([8, 12, 16, 16, 20, 24]), ..kit }
    }

    pub fn range(&self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.random.borrow_mut().random::<f64>()
    }

    /// Between `low` and `high`, evenly on a logarithmic scale.
    pub fn ratio(&self, low: f64, high: f64) -> f64 {
        self.range(low.ln(), high.ln()).exp()
    }

    pub fn within(&self, limit: f64) -> f64 {
        self.range(-limit, limit)
    }

    /// `typical`, give or take a quarter.
    pub fn about(&self, typical: f64) -> f64 {
        typical * self.ratio(0.77, 1.3)
    }

    /// From `low` to `high`, both included.
    pub fn count(&self, low: usize, high: usize) -> usize {
        self.random.borrow_mut().random_range(low..=high)
    }

    pub fn chance(&self, probability: f64) -> bool {
        self.range(0., 1.) < probability
    }

    pub fn pick<T: Copy, const N: usize>(&self, options: [T; N]) -> T {
        options[self.count(0, N - 1)]
    }

    pub fn maybe(&self, probability: f64, part: Solid) -> Solid {
        part.when(self.chance(probability))
    }

    pub fn direction(&self) -> DVec3 {
        towards(self.within(180.), self.within(1.).asin().to_degrees())
    }

    /// Mostly the sides of a round bar, sometimes those of a square one.
    pub fn bar_sides(&self) -> usize {
        if self.chance(0.4) { 4 } else { self.sides / 2 }
    }

    pub fn circle(&self, x: f64, y: f64, radius: f64) -> Outline {
        circle([x, y], radius, self.sides)
    }

    /// A superellipse of unit half-width: a circle at `roundness` 1, a square towards 0.
    pub fn section(&self, roundness: f64) -> Outline {
        let power = |x: f64| x.abs().powf(roundness).copysign(x);
        self.circle(0., 0., 1.).into_iter().map(|corner| corner.map(power)).collect()
    }

    /// A (radius, z) profile turned about z.
    pub fn lathe(&self, profile: &[[f64; 2]]) -> Solid {
        loft(profile, &self.circle(0., 0., 1.))
    }

    /// A lathe with the profile's corners rounded.
    pub fn turned(&self, profile: &[[f64; 2]]) -> Solid {
        self.lathe(&smooth(profile, self.sides / 10))
    }

    /// A smooth (radius, x) profile about the x axis.
    pub fn hull(&self, profile: &[[f64; 2]], roundness: f64) -> Solid {
        loft(&smooth(profile, 1), &self.section(roundness)).pitch(90.)
    }

    /// A smooth (radius, z) profile with an open top and a `wall`.
    pub fn vessel(&self, profile: &[[f64; 2]], wall: f64) -> Solid {
        let outside = smooth(profile, self.sides / 10);
        let floor = profile[0][1] + wall;
        let inside = outside.iter().rev().map(|&[r, z]| [(r - wall).max(r / 2.), z.max(floor)]);
        self.lathe(&outside.iter().copied().chain(inside).collect::<Vec<_>>())
    }

    pub fn cylinder(&self, radius: f64, height: f64) -> Solid {
        self.lathe(&[[radius, 0.], [radius, height]])
    }

    pub fn pipe(&self, inner: f64, outer: f64, height: f64) -> Solid {
        self.lathe(&[[inner, 0.], [outer, 0.], [outer, height], [inner, height], [inner, 0.]])
    }

    pub fn torus(&self, radius: f64, thickness: f64) -> Solid {
        let mut profile = circle([radius, 0.], thickness, self.sides / 2);
        profile.push(profile[0]);
        self.lathe(&profile)
    }

    /// A wheel centred on the origin, about the y axis.
    pub fn wheel(&self, radius: f64, width: f64) -> Solid {
        self.cylinder(radius, width).up(-width / 2.).roll(90.)
    }

    /// A superellipsoid with these half-axes: an ellipsoid at `roundness` 1, a box towards 0.
    pub fn cushion(&self, x: f64, y: f64, z: f64, roundness: f64) -> Solid {
        let half = &self.section(roundness)[..self.sides / 2];
        let profile: Outline = half.iter().map(|&[z, r]| [r, z]).collect();
        loft(&profile, &self.section(roundness)).scaled(x, y, z)
    }

    pub fn blob(&self, x: f64, y: f64, z: f64) -> Solid {
        self.cushion(x, y, z, 1.)
    }

    /// A coarse sphere, for details.
    pub fn bead(&self, radius: f64) -> Solid {
        let profile: Outline = steps(5).map(|t| polar(radius, 160. * t - 80.)).collect();
        loft(&profile, &circle([0., 0.], 1., 8))
    }

    pub fn rod(&self, [x, y, z]: [f64; 3], [u, v, w]: [f64; 3], radius: f64) -> Solid {
        sweep(&[[x, y, z, radius], [u, v, w, radius]], self.sides / 2)
    }

    /// A smooth tube guided by (x, y, z, radius) knots.
    pub fn tube(&self, knots: &[[f64; 4]]) -> Solid {
        sweep(&smooth(knots, self.sides / 10), self.sides / 2)
    }

    /// A tube from the origin along (azimuth, elevation, length, end radius) bones.
    pub fn limb(&self, radius: f64, bones: &[[f64; 4]]) -> Solid {
        let mut end = DVec3::ZERO;
        let mut knots = vec![[0., 0., 0., radius]];
        for &[azimuth, elevation, length, radius] in bones {
            end += towards(azimuth, elevation) * length;
            knots.push(end.extend(radius).into());
        }
        sweep(&smooth(&knots, usize::from(self.sides > 8)), self.sides / 2)
    }

    /// `part` on the side of positive y, and a mirrored copy. Unless `symmetric`, the copy is
    /// generated anew.
    pub fn both_sides(&self, symmetric: bool, part: impl Fn() -> Solid) -> Solid {
        if symmetric { part().pair() } else { part() + part().flipped() }
    }
}

/// The unit vector `azimuth` degrees from x towards y, and `elevation` degrees above that.
pub fn towards(azimuth: f64, elevation: f64) -> DVec3 {
    let [level, z] = polar(1., elevation);
    let [x, y] = polar(level, azimuth);
    DVec3::new(x, y, z)
}
