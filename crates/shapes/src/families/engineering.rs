//! Machine parts.

use crate::kit::Kit;
use crate::outline::*;
use crate::solid::Solid;

fn bolt_holes(count: usize, pitch_radius: f64, radius: f64) -> Vec<Outline> {
    circle([0., 0.], pitch_radius, count).into_iter().map(|at| circle(at, radius, 10)).collect()
}

pub fn gear(k: &Kit) -> Solid {
    let (teeth, bore, width) = (k.count(10, 36), k.range(0.1, 0.25), k.range(0.12, 0.45));
    let root = 1. - 3.6 / (teeth as f64 + 2.);
    let rim = rosette(teeth, &[[root, 0.], [1., 0.2], [1., 0.42], [root, 0.62]]);
    let mut holes = bolt_holes(k.pick([0, 0, 4, 5, 6]), 0.54, k.range(0.08, 0.14));
    holes.push(k.circle(0., 0., bore));
    pierced(&rim, &holes, width) + k.maybe(0.5, k.pipe(bore, bore + 0.12, k.about(0.25)).up(width))
}

pub fn bracket(k: &Kit) -> Solid {
    let (legs, ribs) = bracket_and_ribs(k);
    legs + k.maybe(0.5, ribs)
}

pub fn bracket_and_ribs(k: &Kit) -> (Solid, Solid) {
    let (width, wall, hole) = (k.range(0.45, 1.), k.range(0.04, 0.12), k.range(0.04, 0.08));
    let count = k.count(1, 3);
    let leg = |length: f64| {
        let holes: Vec<_> =
            steps(count).map(|t| k.circle(length * (0.3 - 0.5 * t), 0., hole)).collect();
        pierced(&rectangle(length, width), &holes, wall).at(length / 2., 0., 0.)
    };
    let rib = side_view(&[[wall, wall], [0.55, wall], [wall, 0.55]], wall);
    let legs = leg(1.) + leg(k.range(0.7, 1.3)).up(-wall).pitch(-90.);
    (legs, rib.at(0., (width - wall) / 2., 0.).pair())
}

pub fn bolt(k: &Kit) -> Solid {
    let (length, threaded) = (k.range(5., 13.), k.range(0.5, 0.95));
    let thread = steps(2 * k.count(8, 16)).enumerate();
    let mut shank: Outline =
        thread.map(|(i, t)| [0.82 + 0.18 * (i % 2) as f64, t * length * threaded]).collect();
    shank.push([1., length]);
    let head = match k.count(0, 3) {
        0 | 1 => plate(&circle([0., 0.], k.range(1.7, 2.), 6), k.about(1.3)),
        2 => {
            k.cylinder(1.6, 0.6)
                + pierced(&k.circle(0., 0., 1.6), &[circle([0., 0.], 0.9, 6)], 1.3).up(0.6)
        }
        _ => k.turned(&[[2., 0.], [1.9, 0.7], [0.6, 1.2]]),
    };
    k.lathe(&shank) + (head + k.maybe(0.25, k.cylinder(2.3, 0.25))).up(length)
}

pub fn nut(k: &Kit) -> Solid {
    let (bore, height) = (k.range(0.42, 0.58), k.range(0.5, 1.));
    pierced(&circle([0., 0.], 1., k.pick([6, 6, 6, 6, 4])), &[k.circle(0., 0., bore)], height)
        + k.maybe(0.25, k.pipe(bore, 1.2, 0.12))
        + k.maybe(0.3, k.pipe(bore, 0.7, 0.25).up(height))
}

pub fn spring(k: &Kit) -> Solid {
    let (turns, length, top) = (k.range(4., 11.), k.range(3., 7.), k.pick([1., 1., 1., 0.6]));
    let wire = k.range(0.07, 0.13);
    let knot = |t: f64| {
        let [x, y] = polar(1. + (top - 1.) * t, 360. * turns * t);
        [x, y, length * t, wire]
    };
    sweep(&steps((turns * 14.) as usize).map(knot).collect::<Vec<_>>(), 6)
}

pub fn elbow(k: &Kit) -> Solid {
    let (bend, angle, wall) = (k.range(2., 4.), k.pick([90., 90., 90., 60., 45.]), k.about(0.15));
    let outside = steps(8).map(|t| [1., t]);
    let profile: Outline = outside
        .clone()
        .chain(outside.map(|[_, t]| [1. - wall, 1. - t]))
        .chain([[1., 0.]])
        .collect();
    let arc = k.lathe(&profile).warped(|p| {
        let [x, z] = polar(bend + p.x, angle * p.z);
        [x, p.y, z].into()
    });
    let straight = k.range(0.3, 1.5);
    let end = k.pipe(1. - wall, 1., straight)
        + k.pipe(1., k.range(1.15, 1.7), k.about(0.35)).up(straight - 0.3);
    arc + end.clone().roll(180.).at(bend, 0., 0.) + end.at(bend, 0., 0.).pitch(-angle)
}

pub fn flange(k: &Kit) -> Solid {
    let (bore, height) = (k.range(0.25, 0.45), k.range(0.1, 0.2));
    let mut holes = bolt_holes(k.pick([4, 4, 6, 8]), 0.78, k.about(0.07));
    holes.push(k.circle(0., 0., bore));
    pierced(&k.circle(0., 0., 1.), &holes, height)
        + k.pipe(bore, bore + k.about(0.1), k.range(0.3, 0.8)).up(height)
}

pub fn pulley(k: &Kit) -> Solid {
    let (grooves, width, bore, floor) =
        (k.count(1, 3), k.range(0.4, 0.8), k.about(0.15), k.range(0.65, 0.85));
    let mut profile = vec![[bore, 0.]];
    for (i, t) in steps(4 * grooves + 2).enumerate() {
        profile.push([if i % 4 < 2 { 1. } else { floor }, t * width]);
    }
    profile.extend([[bore, width], [bore, 0.]]);
    k.lathe(&profile) + k.maybe(0.6, k.pipe(bore, k.about(0.35), k.about(0.3)).up(width))
}

pub fn enclosure(k: &Kit) -> Solid {
    let (y, z, wall) = (k.range(0.5, 0.9), k.range(0.2, 0.45), k.about(0.025));
    let post = k.pipe(0.015, 0.04, z * k.pick([0.3, 0.9])).at(0.44, y / 2. - 0.06, 0.);
    let ear = pierced(&rectangle(0.2, 0.12), &[circle([0., 0.], 0.03, 8)], wall).at(
        0.,
        y / 2. + 0.06,
        0.,
    );
    pierced(&rectangle(1., y), &[rectangle(1. - 2. * wall, y - 2. * wall)], z).up(wall)
        + block(1., y, wall)
        + k.maybe(0.8, post.four())
        + k.maybe(0.3, ear.pair())
        + k.maybe(0.25, block(wall, y, z).at(k.within(0.2), 0., 0.))
}

pub fn bearing(k: &Kit) -> Solid {
    let (bore, width) = (k.range(0.35, 0.6), k.range(0.35, 0.6));
    let (race, middle) = ((1. - bore) * k.range(0.22, 0.32), (1. + bore) / 2.);
    let balls = k.bead((1. - bore) * 0.3).at(middle, 0., width / 2.).ring(k.count(7, 12));
    k.pipe(bore, bore + race, width) + k.pipe(1. - race, 1., width) + balls
}

pub fn propeller(k: &Kit) -> Solid {
    let blade = k.blob(0.5, k.range(0.1, 0.24), 0.015).roll(k.range(15., 40.)).at(0.55, 0., 0.);
    let hub = k.about(0.13);
    blade.ring(k.count(3, 5))
        + k.turned(&[[hub, -0.1], [hub, 0.1], [hub * k.range(0.1, 1.), k.about(0.2)]])
}

pub fn heatsink(k: &Kit) -> Solid {
    let (y, z) = (k.range(0.7, 1.3), k.range(0.25, 0.6));
    let pins =
        block(0.05, 0.05, z).at(0., 0.025 - y / 2., 0.).row(k.count(5, 9), [0., y - 0.05, 0.]);
    let fin = if k.chance(0.3) { pins } else { block(k.about(0.035), y, z) };
    block(1., y, k.about(0.08)) + fin.at(-0.48, 0., 0.).row(k.count(5, 12), [0.96, 0., 0.])
}

pub fn shaft(k: &Kit) -> Solid {
    let (mut profile, mut z, count) = (Vec::new(), 0., k.count(3, 6));
    for t in steps(count) {
        let radius = k.about(1.) - (t - 0.5).abs() * 0.8;
        profile.push([radius, z]);
        z += k.about(14.) * k.ratio(0.6, 1.5) / count as f64;
        profile.push([radius, z]);
    }
    k.lathe(&profile).pitch(90.)
}
