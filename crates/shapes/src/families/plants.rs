//! Plants and fungi.

use crate::kit::{Kit, towards};
use crate::outline::*;
use crate::solid::Solid;

/// A blade along x that droops by `droop` at its tip.
fn leaf(length: f64, width: f64, droop: f64) -> Solid {
    let knots: Vec<_> = steps(6).map(|t| [t, 0., 0., 0.15 + 3.4 * t * (1. - t)]).collect();
    sweep(&knots, 4).warped(|p| [p.x * length, p.y * width, p.z * 0.004 - droop * p.x * p.x].into())
}

fn branch(k: &Kit, depth: usize, foliage: f64) -> Solid {
    let (length, r) = (k.about(1.), k.about(0.08));
    let wood = sweep(
        &[[0., 0., 0., r], [k.within(0.06), 0., length / 2., r * 0.8], [0., 0., length, r * 0.7]],
        5,
    );
    if depth == 0 {
        let spray = || leaf(0.9, 0.25, 0.2).aimed(k.direction());
        let crown =
            if foliage > 1. { k.bead(k.about(foliage)) } else { (0..3).map(|_| spray()).sum() };
        return wood + crown.up(length).when(foliage > 0.);
    }
    let forks = k.count(2, 4);
    let fork = |i: usize| {
        let azimuth = 360. * i as f64 / forks as f64 + k.within(40.);
        branch(k, depth - 1, foliage)
            .times(0.65)
            .aimed(towards(azimuth, k.range(35., 70.)))
            .up(length * k.range(0.7, 1.))
    };
    wood + (0..forks).map(fork).sum()
}

pub fn tree(k: &Kit) -> Solid {
    let foliage = k.pick([0., 0.5, 1.1, 1.4]);
    branch(k, if foliage == 0. { 3 } else { 2 }, foliage)
}

pub fn conifer(k: &Kit) -> Solid {
    let (tiers, r, trunk, ragged) = (k.count(3, 8), k.about(0.3), k.about(0.15), k.range(0.4, 1.));
    let tier = |t: f64| {
        let skirt = rosette(k.count(6, 10), &[[1., 0.], [ragged, 0.5]]);
        loft(&[[r * (1. - 0.7 * t), 0.], [0.01, 0.15 + 0.7 / tiers as f64]], &skirt)
            .up(trunk + 0.65 * t)
    };
    k.cylinder(k.about(0.03), 0.5) + steps(tiers).map(tier).sum()
}

pub fn palm(k: &Kit) -> Solid {
    let (lean, length, width) = (k.range(0., 0.25), k.about(0.42), k.about(0.05));
    let frond =
        |t: f64| leaf(k.about(length), width, k.about(0.2)).pitch(-k.range(0., 60.)).yaw(1000. * t);
    k.tube(&[[0., 0., 0., k.about(0.04)], [lean / 4., 0., 0.5, 0.027], [lean, 0., 1., 0.022]])
        + steps(k.count(8, 18)).map(frond).sum::<Solid>().at(lean, 0., 1.)
}

pub fn flower(k: &Kit) -> Solid {
    let (lean, r) = (k.range(0., 0.2), k.about(0.22));
    let head =
        leaf(r, k.about(0.06), 0.02).pitch(-k.range(5., 65.)).ring(k.count(5, 12)) + k.bead(0.05);
    let foliage = |_| {
        leaf(k.about(0.3), 0.05, 0.1)
            .pitch(-k.range(25., 60.))
            .yaw(k.within(180.))
            .up(k.range(0.1, 0.45))
    };
    k.tube(&[[0., 0., 0., 0.012], [0., 0., 0.6, 0.012], [lean, 0., 1., 0.01]])
        + head.pitch(250. * lean).at(lean, 0., 1.)
        + (0..k.count(1, 4)).map(foliage).sum::<Solid>()
        + k.maybe(0.35, k.vessel(&[[0.12, -0.15], [0.18, 0.12]], 0.02))
}

pub fn mushroom(k: &Kit) -> Solid {
    let (r, dome, stalk) = (k.range(0.4, 0.7), k.range(0.2, 0.45), k.about(0.13));
    let cap = k.turned(&[[stalk, 0.05], [r, -0.05], [r * 0.8, dome * 0.7], [0.05, dome]]);
    k.turned(&[[stalk * k.range(1., 1.6), 0.], [stalk, 0.4], [stalk, 0.8]])
        + cap.pitch(k.within(12.)).up(0.7)
}

pub fn cactus(k: &Kit) -> Solid {
    let r = k.about(0.08);
    let arm = |i: usize| {
        let bones = [
            [0., 10., k.about(0.24), r * 0.7],
            [0., 85., k.about(0.3), r * 0.7],
            [0., 90., 0.04, r * 0.3],
        ];
        k.limb(r * 0.7, &bones).yaw(170. * i as f64 + k.within(30.)).up(k.range(0.3, 0.6))
    };
    k.turned(&[[r, 0.], [r, 0.8], [r, 0.97], [r / 4., 1.]]) + (0..k.count(2, 4)).map(arm).sum()
}
