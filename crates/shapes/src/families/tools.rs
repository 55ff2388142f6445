//! Hand tools and musical instruments.

use crate::kit::Kit;
use crate::outline::*;
use crate::solid::Solid;

pub fn hammer(k: &Kit) -> Solid {
    let (r, reach) = (k.range(0.045, 0.08), k.about(0.16));
    let peen = match k.count(0, 2) {
        0 => [-reach, 0., 0., r],
        1 => [-reach * 1.2, 0., 0., r / 4.],
        _ => [-reach * 1.3, 0., -0.09, r / 5.],
    };
    sweep(
        &[[reach, 0., 0., r], [0., 0., 0., r], [-reach / 2., 0., 0., r * 0.9], peen],
        k.bar_sides(),
    )
    .up(1.)
        + k.turned(&[[k.about(0.04), 0.], [0.04, 0.35], [0.025, 0.6], [0.028, 1.]])
            .scaled(1., 0.8, 1.)
}

pub fn wrench(k: &Kit) -> Solid {
    let (r, thick) = (k.about(0.11), k.about(0.035));
    let end = |open: bool| {
        let mut jaw: Outline = steps(12).map(|t| polar(r, 35. + 290. * t)).collect();
        jaw.extend([[0., -r / 2.], [-r / 4., 0.], [0., r / 2.]]);
        let ring = pierced(&k.circle(0., 0., r * 0.8), &[circle([0., 0.], r / 2., 6)], thick);
        (if open { plate(&jaw, thick) } else { ring }).yaw(k.range(0., 20.)).at(0.5, 0., 0.)
    };
    block(1. - 1.1 * r, k.about(0.75) * r, thick * 0.7) + end(true) + end(k.chance(0.5)).yaw(180.)
}

pub fn screwdriver(k: &Kit) -> Solid {
    let (r, grip) = (k.about(0.07), k.range(0.35, 0.55));
    k.hull(
        &[
            [r * 0.7, 0.],
            [r, 0.04],
            [r, grip * 0.6],
            [r * k.range(0.5, 1.), grip * 0.85],
            [r * 0.8, grip],
        ],
        1.,
    ) + k.rod([grip, 0., 0.], [0.95, 0., 0.], k.about(0.014))
        + side_view(&[[0.93, 0.012], [1., 0.], [0.93, -0.012]], 0.035)
}

pub fn knife(k: &Kit) -> Solid {
    let (length, width) = (k.range(0.55, 1.3), k.range(0.07, 0.16));
    let tip = [length, k.range(-0.5, 0.6) * width];
    let blade = [
        [0., width / 2.],
        [0.75 * length, width / 2.],
        tip,
        [0.8 * length, -width / 3.],
        [0., -width / 2.],
    ];
    side_view(&blade, 0.012)
        + k.cushion(0.19, 0.025, 0.04, k.range(0.2, 0.7)).at(-0.18, 0., 0.)
        + k.maybe(0.5, k.cushion(0.015, 0.03, k.about(0.11), 0.5))
}

pub fn pliers(k: &Kit) -> Solid {
    let (jaw, bow, r) = (k.about(0.3), k.about(0.12), k.about(0.032));
    let half = k.tube(&[
        [jaw, -0.01, 0., 0.012],
        [0.06, -0.04, 0., 0.05],
        [-0.1, 0.04, 0., r],
        [-0.35, bow, 0., r],
        [-0.7, bow * k.range(0.7, 1.3), 0., r],
    ]);
    half.yaw(-k.range(0., 12.)).pair() + k.cylinder(0.06, 0.08).up(-0.04)
}

pub fn key(k: &Kit) -> Solid {
    let (r, thick, cuts) = (k.about(0.22), k.about(0.04), k.count(5, 10));
    let mut blade = vec![[r * 0.8, 0.06], [1., 0.06]];
    blade.extend(steps(cuts).map(|t| [1. - t * (1. - r * 0.8), -k.range(0., 0.11)]));
    pierced(&k.circle(0., 0., r), &[k.circle(-0.15 * r, 0., r * k.range(0.2, 0.65))], thick)
        + plate(&blade, thick)
}

pub fn drill(k: &Kit) -> Solid {
    let (r, grip) = (k.about(0.13), k.about(0.55));
    let hold = k.cushion(0.1, 0.07, grip / 2., 0.5).up(-grip / 2.)
        + k.maybe(0.6, k.cushion(0.2, 0.12, 0.07, 0.2).at(0.04, 0., -grip));
    k.hull(
        &[[r * 0.8, -0.35], [r, -0.3], [r, 0.2], [r / 2., 0.3], [r / 2., 0.45]],
        k.range(0.4, 1.),
    ) + k.rod([0.4, 0., 0.], [k.about(0.65), 0., 0.], 0.015)
        + hold.pitch(k.range(0., 20.)).at(-k.range(0.05, 0.22), 0., 0.)
}

pub fn guitar(k: &Kit) -> Solid {
    let (lower, depth, neck) = (k.about(0.21), k.range(0.04, 0.11), k.about(0.45));
    let half = [
        [0., 0.03],
        [0.02, lower],
        [0.2, lower],
        [0.29, lower * k.range(0.45, 0.7)],
        [0.38, lower * 0.8],
        [0.48, lower * 0.7],
        [k.range(0.42, 0.5), 0.02],
    ];
    plate(&symmetric(&smooth(&half, 2)), depth)
        + block(neck + 0.1, 0.05, 0.025).at(0.42 + neck / 2., 0., depth - 0.015)
        + block(0.15, k.about(0.075), 0.02).pitch(k.range(0., 12.)).at(
            0.53 + neck,
            0.,
            depth - 0.025,
        )
        + block(0.025, 0.12, 0.012).at(0.14, 0., depth)
}

pub fn horn(k: &Kit) -> Solid {
    let (bell, r, drop) = (k.about(0.14), k.about(0.017), k.about(0.17));
    let coil = k.torus(drop / 2., r).roll(90.).scaled(k.about(0.5) / drop, 1., 1.).at(
        0.4,
        0.02,
        -drop / 2.,
    );
    k.vessel(&[[r, 0.], [r, 0.55], [2. * r, 0.85], [bell / 2., 0.96], [bell, 1.]], 0.005).pitch(90.)
        + coil
        + k.cylinder(r, drop + 0.07).at(0.35, 0.02, -drop).row(k.pick([0, 3, 3, 4]), [0.12, 0., 0.])
}
