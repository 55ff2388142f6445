//! Any number of abstract families: a random structure of touching parts, and variations on it.

use akin3d_mesh::Mesh;
use akin3d_mesh::glam::{DVec3, dvec3};

use crate::kit::Kit;
use crate::outline::{
    Outline, block, circle, loft, pierced, plate, polar, rectangle, rosette, smooth, steps, sweep,
    wing,
};
use crate::solid::Solid;

/// A member of the abstract family `design`, about 100 mm long.
///
/// `design` fixes up to a dozen touching parts, with their kinds, places and repeats. `variation`
/// changes proportions, joint angles, counts and styles, and drops or adds minor parts.
pub fn assembly(design: u64, variation: u64) -> Mesh {
    let (plan, mut own) =
        (Kit::new("design", [design, 0]), Kit::new("member", [design, variation]));
    own.sides = own.sides.min(16);
    let maker = Maker { looseness: plan.range(0.6, 1.4), plan, own };
    maker.build().into_mesh(maker.own.about(100.))
}

/// No draw from `plan` may depend on one from `own`, or members would differ in structure.
struct Maker {
    plan: Kit,
    own: Kit,
    /// How much the family's members differ.
    looseness: f64,
}

/// A part that grows from the origin along z, and the places where others can join it.
struct Part {
    solid: Solid,
    /// (x, y, z, distance to the surface) along its middle.
    spine: Vec<[f64; 4]>,
    /// Half-widths, where it is not round.
    half: DVec3,
}

/// Where a placed part can be joined.
struct Site {
    spine: Vec<(DVec3, f64)>,
    half_axes: [DVec3; 2],
    length: f64,
    /// False if this part, or one that it is attached to, was dropped.
    present: bool,
}

impl Maker {
    fn size(&self, low: f64, high: f64) -> f64 {
        self.plan.ratio(low, high) * self.own.within(0.25 * self.looseness).exp()
    }

    fn near(&self, limit: f64, slack: f64) -> f64 {
        self.plan.within(limit) + self.own.within(slack * self.looseness)
    }

    fn count(&self, low: usize, high: usize) -> usize {
        let usual = self.plan.count(low, high);
        if usual > 2 && self.own.chance(0.3) { usual + self.own.count(0, 2) - 1 } else { usual }
    }

    fn roundness(&self) -> f64 {
        let usual = self.plan.pick([0.05, 0.05, 0.5, 1., 1., 1.]);
        if self.own.chance(0.2 * self.looseness) { self.own.pick([0.05, 0.5, 1.]) } else { usual }
    }

    fn build(&self) -> Solid {
        let (plan, own) = (&self.plan, &self.own);
        let askew = plan.pick([0., 0.15, 0.4, 0.9]);
        let limbs = plan.pick([0., 0.1, 0.3, 0.8]);
        let (mirrored, radial) =
            plan.pick([(0.8, 0.), (0.8, 0.), (0.6, 0.1), (0., 0.7), (0.1, 0.)]);
        let (mut whole, mut sites) = (Solid::default(), Vec::<Site>::new());
        for index in 0..plan.count(2, 12) {
            let is_limb = plan.chance(if index == 0 { 0.3 * limbs } else { limbs });
            let part = if is_limb { self.limb() } else { self.body(index == 0) };
            let (mut root, mut length, mut present) = (DVec3::ZERO, 1., true);
            let mut direction =
                if radial > 0.5 { DVec3::Z } else { plan.pick([DVec3::X, DVec3::Z]) };
            if index > 0 {
                let parent = &sites[plan.count(0, index - 1) * usize::from(plan.chance(0.5))];
                length = parent.length.sqrt() * self.size(0.2, 1.);
                let odds = plan.pick([1., 0.9, 0.7, 0.4]);
                present = parent.present && (index == 1 || length > 0.4 || own.chance(odds));
                let outward;
                (root, outward) = self.joint(parent);
                let slant = if plan.chance(askew) { 1. } else { 0. };
                let slack = if is_limb { 0.35 } else { 0.25 * slant };
                let axis = plan.pick([DVec3::X, DVec3::NEG_X, DVec3::Y, DVec3::Z, DVec3::NEG_Z]);
                direction = if plan.chance(0.6) { outward } else { axis };
                direction +=
                    0.8 * slant * plan.direction() + slack * self.looseness * own.direction();
                direction = direction.normalize_or(DVec3::Z);
            }
            let twist = plan.pick([0., 90.]);
            let place = |solid: Solid| solid.times(length).yaw(twist).aimed(direction);
            let frame = |points| place(Solid::closed(points, Vec::new())).points;
            let spine = frame(part.spine.iter().map(|knot| DVec3::from_slice(knot)).collect());
            let across = frame(vec![part.half * DVec3::X, part.half * DVec3::Y]);
            let spine =
                spine.iter().zip(&part.spine).map(|(p, knot)| (root + p, knot[3])).collect();
            sites.push(Site { spine, half_axes: [across[0], across[1]], length, present });
            let mut solid = place(part.solid).at(root.x, root.y, root.z);
            if index > 0 {
                let (in_row, in_ring, twin) =
                    (plan.chance(0.15), plan.chance(radial), plan.chance(mirrored));
                let (copies, reach) = (self.count(2, 6), self.size(0.4, 0.9));
                if in_ring {
                    solid = solid.ring(copies);
                } else if in_row {
                    let (start, end) = (sites[0].spine[0].0, sites[0].spine[4].0);
                    let way = if root.distance(start) < root.distance(end) { 1. } else { -1. };
                    solid = solid.row(copies, ((end - start) * way * reach * 0.6).into());
                }
                if twin && !in_ring {
                    solid = solid.pair();
                }
            }
            whole += solid.when(present);
        }
        for _ in 0..own.pick([0, 0, 1, 3]) {
            let at = whole.points[own.count(0, whole.points.len() - 1)];
            let [x, y, z] = [(); 3].map(|()| own.ratio(0.015, 0.15));
            whole += block(x, y, z).at(at.x, at.y, at.z - z / 2.);
        }
        whole.scaled(self.size(1., 1.), 1., 1.)
    }

    /// A point just inside `site`'s surface, and the outward direction there.
    fn joint(&self, site: &Site) -> (DVec3, DVec3) {
        let last = site.spine.len() - 1;
        let along = (self.plan.pick([0., 0.15, 0.3, 0.5, 0.7, 0.85, 1., 1.]) + self.near(0., 0.06))
            .clamp(0., 1.)
            * last as f64;
        let before = (along as usize).min(last - 1);
        let ((a, a_width), (b, b_width)) = (site.spine[before], site.spine[before + 1]);
        let share = along - before as f64;
        let [u, v] =
            self.plan.pick([[0., 0.], [1., 0.], [-1., 0.], [0., 1.], [0., -1.], [0.7, 0.7]]);
        let [first, second] = site.half_axes;
        let offset = (first * u + second * v) * (a_width + (b_width - a_width) * share);
        let lengthwise = (b - a).normalize_or(DVec3::Z) * (along - 0.2 * last as f64).signum();
        let outward = (first.normalize() * u + second.normalize() * v).normalize_or(lengthwise);
        (a.lerp(b, share) + 0.85 * offset, outward)
    }

    /// A bent tube: a leg, a tail, a wire or a branch.
    fn limb(&self) -> Part {
        let (radius, taper) = (self.size(0.012, 0.16), self.size(0.25, 1.2));
        let (bend, slack) = (self.plan.pick([0.1, 0.5, 1.]), self.plan.pick([0.1, 0.3, 0.5]));
        let (mut end, mut heading) = (DVec3::ZERO, DVec3::Z);
        let mut spine = Vec::new();
        for t in steps(5) {
            spine.push(end.extend(radius * taper.powf(t) * self.size(0.8, 1.25)).to_array());
            end += 0.3 * heading;
            heading += dvec3(self.near(bend, slack), self.near(bend / 2., slack / 2.), 0.);
            heading = heading.normalize_or(DVec3::Z);
        }
        let solid = sweep(&smooth(&spine, self.own.count(0, 1)), self.own.sides / 2);
        Part { solid, spine, half: DVec3::ONE }
    }

    /// A part of unit length from any of the kit's other kinds.
    fn body(&self, is_main: bool) -> Part {
        let (plan, own) = (&self.plan, &self.own);
        let x = self.size(if is_main { 0.06 } else { 0.03 }, 0.7);
        let y = if plan.chance(0.45) { x } else { self.size(0.015, 0.6) };
        let mut widths = [1.; 5];
        let mut profile = |low: f64| -> Outline {
            widths = [(); 5].map(|()| self.size(low, 1.));
            widths.iter().zip(steps(5)).map(|(&r, z)| [r, z]).collect()
        };
        let solid = match plan.count(0, 13) {
            0 | 1 => block(2., 2., 1.),
            2 | 3 => own.cushion(1., 1., 0.55, self.roundness().max(0.4)).up(0.45),
            4 => loft(
                &[[1., 0.], [self.size(0.5, 2.).min(1.).powi(4), 1.]],
                &own.section(self.roundness()),
            ),
            5 | 6 => loft(&smooth(&profile(0.25), own.count(0, 1)), &own.section(self.roundness())),
            7 => own.vessel(&profile(0.45), self.size(0.03, 0.15)),
            8 => wing(1., 2., self.size(0.2, 2.), self.near(1.5, 0.4), 2.).roll(90.),
            9 => {
                let edge = profile(0.3);
                let back = edge.iter().rev().map(|&[r, z]| [-r * self.size(0.6, 1.), z]);
                let outline: Outline = edge.iter().copied().chain(back).collect();
                plate(&smooth(&outline, own.count(0, 1)), 2.).up(-1.).roll(90.)
            }
            10 => {
                let hole = self.size(0.5, 0.8).min(0.92);
                let frame = if self.roundness() < 0.5 {
                    pierced(&rectangle(2., 2.), &[rectangle(2. * hole, 2. * hole)], 2.)
                } else {
                    own.pipe(hole, 1., 2.)
                };
                frame.at(0., 1., -1.).scaled(1., 0.5, 1.).roll(90.)
            }
            11 => {
                let points = rosette(self.count(3, 9), &[[1., 0.], [self.size(0.3, 0.7), 0.5]]);
                pierced(&points, &[circle([0., 0.], 0.12, 6)], 1.)
            }
            12 => {
                let bar = block(self.size(0.05, 0.2), 2., 1.).at(-1., 0., 0.);
                bar.row(self.count(2, 7), [2., 0., 0.]) + block(2., 2., 0.06).row(2, [0., 0., 0.94])
            }
            _ => {
                let lump = |z| {
                    let [x, y] = polar(0.4, self.near(180., 40.));
                    own.bead(self.size(0.5, 0.9)).scaled(1., 1., 0.4).at(x, y, z)
                };
                steps(4).map(lump).sum()
            }
        };
        let bow = if plan.chance(0.2) { self.near(0.5, 0.15) } else { 0. };
        let solid = solid.scaled(x, y, 1.).warped(|p| p + DVec3::X * bow * p.z * p.z);
        let spine = steps(5).zip(widths).map(|(z, width)| [bow * z * z, 0., z, width]).collect();
        Part { solid, spine, half: dvec3(x, y, 1.) }
    }
}
