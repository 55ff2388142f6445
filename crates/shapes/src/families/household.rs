//! Pottery and other things about the house.

use crate::kit::Kit;
use crate::outline::*;
use crate::solid::Solid;

/// A loop on the side of positive x, between two (x, z) places.
fn handle(k: &Kit, [x, z]: [f64; 2], [u, w]: [f64; 2], reach: f64, r: f64) -> Solid {
    let knots = [
        [x, 0., z, r],
        [x + reach * k.range(0.6, 1.), 0., z, r],
        [u + reach, 0., w + 0.05, r],
        [u, 0., w, r],
    ];
    sweep(&smooth(&knots, 2), k.sides / 2)
}

pub fn vase(k: &Kit) -> Solid {
    let (belly, at, neck) = (k.range(0.28, 0.46), k.range(0.25, 0.55), k.range(0.08, 0.17));
    let profile = [
        [k.about(0.15), 0.],
        [belly * 0.8, at * 0.6],
        [belly, at],
        [neck, k.range(0.72, 0.85)],
        [neck * k.range(1.2, 2.), 1.],
    ];
    k.vessel(&profile, 0.015)
        + k.maybe(0.25, handle(k, [belly * 0.7, at + 0.05], [neck, 0.85], 0.16, 0.018).ring(2))
}

pub fn bottle(k: &Kit) -> Solid {
    let (r, shoulder, neck) = (k.range(0.11, 0.19), k.range(0.5, 0.72), k.about(0.045));
    k.turned(&[
        [r, 0.],
        [r, 0.1],
        [r * k.range(0.85, 1.), 0.3],
        [r, shoulder - 0.06],
        [r, shoulder],
        [neck, shoulder + k.about(0.15)],
        [neck, 1.],
    ]) + k.maybe(0.7, k.cylinder(neck * 1.25, 0.05).up(0.96))
}

pub fn mug(k: &Kit) -> Solid {
    let (r, foot) = (k.range(0.36, 0.55), k.range(0.7, 1.));
    k.vessel(&[[r * foot, 0.], [r, 0.35], [r, 1.]], k.about(0.04))
        + handle(k, [r * 0.93, 0.25], [r * 0.97, 0.8], k.about(0.36), k.about(0.05))
}

pub fn goblet(k: &Kit) -> Solid {
    let (r, stem, at) = (k.range(0.17, 0.3), k.range(0.015, 0.04), k.range(0.35, 0.55));
    k.lathe(&[
        [k.about(0.19), 0.],
        [stem, 0.05],
        [stem * k.range(1., 1.8), at / 2.],
        [stem, at + 0.02],
    ]) + k.vessel(
        &[[stem, at], [r * k.range(0.6, 1.2), at + 0.15], [r * k.range(0.8, 1.1), 1.]],
        0.01,
    )
}

pub fn bowl(k: &Kit) -> Solid {
    let (z, foot) = (k.range(0.45, 0.9), k.range(0.3, 0.5));
    k.vessel(&[[foot, 0.], [k.range(0.75, 1.), z * 0.4], [1., z]], k.about(0.04))
        + k.maybe(0.5, k.pipe(foot - 0.05, foot, 0.08).up(-0.07))
}

pub fn teapot(k: &Kit) -> Solid {
    let (z, reach) = (k.range(0.65, 1.1), k.about(0.42));
    let spout = k.tube(&[
        [-0.35, 0., z * 0.3, 0.11],
        [-0.5 - reach / 2., 0., z * 0.35, 0.07],
        [-0.5 - reach * 0.6, 0., z * 0.8, 0.045],
        [-0.5 - reach, 0., z * 0.9, 0.03],
    ]);
    k.turned(&[[k.about(0.33), 0.], [0.58, z * 0.3], [k.about(0.42), z * 0.85], [0.05, z]])
        + k.bead(k.about(0.06)).up(z + 0.03)
        + spout
        + handle(k, [0.45, z * 0.25], [0.35, z * 0.75], k.about(0.42), 0.035)
}

pub fn pan(k: &Kit) -> Solid {
    let (z, length) = (k.range(0.15, 0.55), k.about(0.85));
    k.vessel(&[[k.range(0.38, 0.5), 0.], [0.5, z]], 0.02)
        + k.cushion(length / 2., k.about(0.06), 0.025, 0.4)
            .at(length / 2., 0., 0.)
            .pitch(-k.range(0., 18.))
            .at(0.46, 0., z * 0.85)
}

pub fn spoon(k: &Kit) -> Solid {
    let (r, curve) = (k.about(0.11), k.range(0., 0.15));
    let scoop = k.vessel(&[[0.2, -1.], [0.8, -0.7], [1., 0.]], 0.15).scaled(
        r * k.about(1.4),
        r,
        r * k.about(0.35),
    );
    let grip = k.tube(&[
        [r, 0., 0., 0.02],
        [0.35, 0., 3. * curve, 0.015],
        [1., 0., 2. * curve, k.about(0.04)],
    ]);
    scoop + grip.scaled(1., 1., 0.35)
}

pub fn umbrella(k: &Kit) -> Solid {
    let (r, drop) = (k.about(0.6), k.about(0.24));
    let canopy = [
        [0.01, 1.],
        [r * 0.6, 1. - drop * 0.3],
        [r, 1. - drop],
        [r * 0.6, 0.99 - drop * 0.3],
        [0.01, 0.99],
    ];
    loft(&canopy, &circle([0., 0.], 1., k.count(6, 12)))
        + k.rod([0., 0., 0.], [0., 0., 1.06], 0.01)
        + k.maybe(
            0.7,
            k.tube(&[
                [0., 0., 0.05, 0.018],
                [0., 0., -0.08, 0.018],
                [0.12, 0., -0.08, 0.018],
                [0.12, 0., 0., 0.018],
            ]),
        )
}

pub fn pawn(k: &Kit) -> Solid {
    let (z, head, waist) = (k.range(0.9, 1.6), k.about(0.25), k.about(0.13));
    k.turned(&[[0.45, 0.], [0.47, 0.15], [k.about(0.24), 0.25], [waist, z * 0.7], [waist, z]])
        + k.blob(head * 1.1, head * 1.1, 0.04).up(z - head * 0.6)
        + k.blob(head, head, head * k.range(1., 1.4)).up(z + head / 2.)
}

pub fn spectacles(k: &Kit) -> Solid {
    let (wire, length, oval) = (k.range(0.012, 0.03), k.about(0.95), k.range(0.6, 1.));
    let lens = (k.torus(0.2, wire) + k.maybe(0.6, k.cylinder(0.2, 0.01)))
        .scaled(oval, 1., 1.)
        .pitch(90.)
        .at(0., 0.27, 0.);
    let temple = k.tube(&[
        [0., 0.47, 0.04, wire],
        [-0.8 * length, 0.5, 0.04, wire],
        [-length, 0.47, -k.about(0.1), wire],
    ]);
    (lens + temple).pair() + k.rod([0., -0.08, 0.04], [0., 0.08, 0.04], wire)
}
