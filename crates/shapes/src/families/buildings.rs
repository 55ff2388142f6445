//! Buildings and other structures.

use crate::kit::Kit;
use crate::outline::*;
use crate::solid::Solid;

/// A ridge along y.
fn gable(x: f64, y: f64, rise: f64) -> Solid {
    side_view(&[[-x / 2., 0.], [x / 2., 0.], [0., rise]], y)
}

pub fn house(k: &Kit) -> Solid {
    let (y, storeys, rise, eaves) =
        (k.range(1., 1.9), k.count(1, 2), k.range(0.25, 0.6), k.range(1., 1.2));
    let z = k.about(0.42) * storeys as f64;
    let hip = k.pick([0., 0., 0.5]) / rise;
    let shell = block(1., y, z)
        + gable(eaves, y + eaves - 1., rise).warped(|p| p.with_y(p.y * (1. - hip * p.z))).up(z);
    let windows =
        block(1.04, 0.15, 0.17).at(0., -0.33 * y, 0.14).row(k.count(2, 4), [0., 0.66 * y, 0.]);
    k.maybe(0.4, shell.clone().times(k.range(0.5, 0.8)).yaw(90.).at(0.45, k.within(0.25 * y), 0.))
        + shell
        + windows.row(storeys, [0., 0., z / 2.])
        + k.maybe(0.6, block(0.12, 0.12, rise + 0.1).at(0.15, k.within(0.3 * y), z))
}

pub fn tower(k: &Kit) -> Solid {
    let (mut r, mut z, mut profile) = (k.about(0.14), 0., Vec::new());
    let tiers = k.count(1, 4);
    for _ in 0..tiers {
        profile.push([r, z]);
        z += k.about(1.) / tiers as f64;
        r *= k.range(0.85, 1.);
        profile.extend([[r, z - 0.03], [r * 1.15, z - 0.03], [r * 1.15, z]]);
        r *= k.range(0.7, 1.);
    }
    profile.extend([[r, z], [0.004, z + k.range(0.01, 0.3)]]);
    loft(&profile, &circle([0., 0.], 1., k.pick([4, 4, 8, 16])))
        + k.maybe(0.4, k.cylinder(0.006, z + 0.3))
}

pub fn temple(k: &Kit) -> Solid {
    let (y, z) = (k.range(1.2, 2.), k.about(0.45));
    let column = loft(&[[0.04, 0.], [0.032, z]], &circle([0., 0.], k.about(1.), 8));
    let side = column.clone().at(0.44, 0.06 - y / 2., 0.).row(k.count(5, 10), [0., y - 0.12, 0.]);
    let front = column.at(-0.26, y / 2. - 0.06, 0.).row(k.count(2, 4), [0.52, 0., 0.]);
    (side + front).ring(2)
        + block(1.1, y + 0.1, 0.08).up(-0.08)
        + (block(1., y, 0.07) + gable(1.05, y, k.about(0.18)).up(0.07)).up(z)
        + k.maybe(0.5, block(0.55, y * 0.6, z))
}

pub fn bridge(k: &Kit) -> Solid {
    let (y, rise, sag) = (k.about(0.06), k.about(0.17), k.chance(0.5));
    let height = |x: f64| {
        if sag {
            rise * (1. - (x.abs() - 0.28).abs() * 3.3).max(0.05)
        } else {
            rise * (1.02 - 4. * x * x)
        }
    };
    let knots: Vec<_> =
        steps(k.count(9, 15)).map(|t| [t - 0.5, y, height(t - 0.5), 0.007]).collect();
    let hangers: Solid =
        knots.iter().map(|&[x, y, z, _]| block(0.005, 0.005, z).at(x, y, 0.)).sum();
    let pier = k.about(0.1);
    block(1., 2. * y, 0.015)
        + (sweep(&knots, 4) + hangers).pair()
        + block(0.025, 0.025, if sag { pier + rise } else { pier })
            .at(if sag { 0.28 } else { 0.46 }, y, -pier)
            .four()
}

pub fn stairs(k: &Kit) -> Solid {
    let (count, y, z) = (k.count(6, 14), k.about(0.4), k.about(0.8));
    let (run, rise) = (1. / count as f64, z / count as f64);
    let solid = k.chance(0.5);
    let tread = |i: usize| {
        let top = rise * (i + 1) as f64;
        let thick = if solid { top } else { 0.02 };
        block(run, y, thick).at(run * i as f64, 0., top - thick)
    };
    let string = k.rod([0., y / 2., rise], [1. - run, y / 2., z], 0.015);
    let rail = string.clone().up(0.25)
        + block(0.012, 0.012, 0.25).at(0., y / 2., rise).row(count / 2, [1. - run, 0., z - rise]);
    ((0..count).map(tread).sum::<Solid>() + (string + k.maybe(0.5, rail)).pair()).yaw(180.)
}
