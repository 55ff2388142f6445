//! Figures, posed joint by joint.

use crate::kit::Kit;
use crate::outline::*;
use crate::solid::Solid;

pub fn person(k: &Kit) -> Solid {
    let (build, lively, round) = (k.about(1.), k.pick([0.1, 0.3, 1.]), k.pick([0.4, 0.8, 1.]));
    let (symmetric, raise) = (lively < 0.2 || k.chance(0.3), k.pick([-80., -75., -45., 0.]));
    let arm = || {
        let (azimuth, elevation) =
            (90. - lively * k.range(-20., 80.), raise + lively * k.range(-10., 50.));
        let (turn, lift) =
            (azimuth - lively * k.range(0., 80.), elevation + lively * k.range(0., 70.));
        let bones = [
            [azimuth, elevation, 0.18, 0.026 * build],
            [turn, lift, 0.15, 0.017],
            [turn, lift, 0.05, 0.024],
            [turn, lift, 0.04, 0.01],
        ];
        k.limb(0.036 * build, &bones).at(0., 0.1 * build, 0.28)
    };
    let leg = || {
        let (stride, spread) = (lively * k.range(-25., 45.), k.range(0., 10.));
        let knee = stride - lively * k.range(0., 50.);
        let bones = [
            [0., stride - 90., 0.26, 0.038 * build],
            [0., knee - 90., 0.22, 0.024],
            [0., knee - 80., 0.04, 0.026],
            [0., knee, 0.1, 0.016],
        ];
        k.limb(0.056 * build, &bones).roll(spread).at(0., 0.05 * build, 0.02)
    };
    let torso = [
        [0.07, -0.03],
        [0.105, 0.02],
        [k.about(0.08), 0.12],
        [0.11, 0.24],
        [0.11, 0.3],
        [0.025, 0.32],
        [0.025, 0.36],
    ];
    let head = k.about(0.058);
    let upper = loft(&smooth(&torso, 1), &k.section(round)).scaled(0.62 * build, build, 1.)
        + k.cushion(head, head * 0.85, head * 1.15, round).at(0.01, 0., 0.34 + head)
        + k.both_sides(symmetric, arm)
        + k.maybe(0.15, k.lathe(&[[0.1, 0.], [0.05, 0.015], [0.04, 0.07]]).up(0.34 + 1.7 * head))
        + k.maybe(0.15, k.cushion(0.05, 0.08, 0.1, 0.4).at(-0.09, 0., 0.2));
    upper.pitch(lively * k.range(-5., 20.))
        + k.both_sides(symmetric, leg)
        + k.maybe(0.15, k.lathe(&[[0.17, -k.about(0.3)], [0.08, 0.1]]))
}

pub fn quadruped(k: &Kit) -> Solid {
    let (girth, height, gait) = (k.range(0.15, 0.27), k.range(0.45, 0.85), k.pick([3., 10., 30.]));
    let leg = |x: f64, knee: f64| {
        let swing = k.within(gait) - 90.;
        let bones = [
            [0., swing + knee, height * 0.5, girth * 0.24],
            [0., swing - knee, height * 0.45, girth * 0.15],
            [0., -70., height * 0.08, girth * 0.2],
        ];
        k.limb(girth * 0.5, &bones).at(x, girth * 0.55, 0.)
    };
    let (neck, rise, skull) = (k.range(0.2, 0.5), k.range(5., 65.), k.about(0.1));
    let [x, z] = polar(neck, rise);
    let ear = k.limb(0.03, &[[90., k.range(20., 80.), k.range(0.06, 0.2), 0.008]]).at(
        0.,
        skull / 2.,
        skull * 0.6,
    );
    let head = k.hull(
        &[
            [0.02, -skull],
            [skull * 1.2, 0.],
            [skull * 0.6, skull * 1.3],
            [skull * 0.4, k.about(2.3) * skull],
        ],
        1.,
    ) + ear.pair();
    let (droop, tail) = (k.range(-70., 40.), k.range(0.05, 0.28));
    k.hull(
        &[
            [girth * 0.4, -0.5],
            [girth * 1.05, -0.38],
            [girth * k.range(0.75, 1.15), 0.],
            [girth * 1.1, 0.35],
            [girth * 0.4, 0.5],
        ],
        1.,
    )
    .scaled(1., 0.85, 1.)
        + k.both_sides(gait < 5., || leg(0.33, -4.) + leg(-0.35, 14.))
        + (k.limb(girth * 0.7, &[[0., rise, neck, skull * 0.75]])
            + head.pitch(k.range(0., 45.)).at(x, 0., z))
        .yaw(k.within(gait))
        .at(0.38, 0., girth * 0.2)
        + k.limb(0.03, &[[180., droop, tail, 0.028], [180., droop - 25., tail, 0.01]]).at(
            -0.47,
            0.,
            girth * 0.4,
        )
}

pub fn bird(k: &Kit) -> Solid {
    let (r, neck, flying) = (k.about(0.15), k.range(0.1, 0.35), k.chance(0.5));
    let [x, z] = polar(neck, if flying { 10. } else { k.range(40., 80.) });
    let head = k.bead(k.about(0.075)) + k.limb(0.035, &[[0., -10., k.about(0.18), 0.004]]);
    let body = k.blob(0.33, r, r)
        + wing(k.about(0.3), 0.1, k.about(0.2), 0., 0.015).yaw(90.).at(-0.25, 0., 0.02);
    let front = (k.rod([0., 0., 0.], [x, 0., z], 0.055) + head.at(x, 0., z)).at(0.22, 0., 0.06);
    if flying {
        let (span, chord) = (k.about(0.4), k.about(0.3));
        let outer = wing(span, chord, 0.05, k.range(0.05, 0.25), 0.015)
            .roll(-k.range(0., 35.))
            .at(0.05, span, 0.);
        return body
            + front
            + (wing(span, chord, chord, -0.05, 0.025) + outer).roll(k.range(-10., 45.)).pair();
    }
    let shank = k.range(0.2, 0.5);
    let leg = k.limb(
        0.03,
        &[[0., -100., shank / 2., 0.012], [0., -80., shank / 2., 0.012], [0., 0., 0.1, 0.015]],
    );
    (body + k.blob(0.27, 0.03, r * 0.7).at(-0.08, r * 0.85, 0.02).pair()).pitch(-k.range(5., 35.))
        + front
        + leg.at(0., 0.06, -r / 2.).pair()
}

pub fn fish(k: &Kit) -> Solid {
    let (depth, width, bend) =
        (k.range(0.09, 0.24), k.range(0.05, 0.1), k.pick([0., 0.5]) * k.within(1.));
    let fin = |span: f64, root: f64| wing(k.about(span), root, root / 5., k.about(span), 0.008);
    let tail = fin(0.16, 0.13).pair().roll(k.pick([90., 90., 90., 0.])).at(-0.45, 0., 0.);
    let whole = k
        .hull(&[[0.15, -0.48], [0.6, -0.2], [1.15, 0.12], [0.7, 0.4], [0.1, 0.5]], 1.)
        .scaled(1., width, depth)
        + tail
        + fin(0.13, k.range(0.15, 0.4)).roll(90.).at(0.05, 0., depth * 0.8)
        + fin(0.13, 0.1).roll(-k.range(15., 55.)).at(0.22, width * 0.7, -depth * 0.3).pair()
        + k.maybe(0.6, fin(0.08, 0.12).roll(-90.).at(-0.15, 0., -depth * 0.55));
    whole.warped(|p| p.with_y(p.y + bend * p.x * p.x))
}

pub fn insect(k: &Kit) -> Solid {
    let (pairs, reach, r, belly) =
        (k.pick([3, 3, 4]), k.range(0.25, 0.5), k.about(0.016), k.about(0.28));
    let leg = |t: f64| {
        let azimuth = 40. + 100. * t + k.within(12.);
        k.limb(
            r * 1.3,
            &[
                [azimuth, k.range(15., 45.), reach, r],
                [azimuth, -k.range(40., 70.), reach * 1.4, r / 2.],
            ],
        )
        .at(0.08 - 0.16 * t, 0.05, 0.)
    };
    let feeler = k
        .limb(0.008, &[[25., 40., k.about(0.15), 0.007], [40., 0., k.about(0.2), 0.004]])
        .at(0.28, 0.03, 0.03);
    let wings = k
        .blob(0.33, k.range(0.08, 0.25), 0.006)
        .at(0.33, 0., 0.)
        .pitch(-k.range(5., 35.))
        .yaw(k.range(85., 150.))
        .up(0.07);
    k.blob(0.16, 0.1, 0.09)
        + k.bead(k.about(0.08)).at(0.22, 0., 0.)
        + k.blob(belly, k.about(0.15), 0.13).at(-0.1 - belly, 0., 0.)
        + (steps(pairs).map(leg).sum::<Solid>() + (feeler + k.maybe(0.5, wings)).when(pairs == 3))
            .pair()
}

pub fn lizard(k: &Kit) -> Solid {
    let (r, sway, tail) = (k.about(0.07), k.range(0., 0.15), k.about(0.8));
    let spine = [
        [0.5, 0., 0.03, r / 4.],
        [0.4, 0., 0.03, r * 0.8],
        [0.3, 0., 0.01, r * 0.55],
        [0.1, 0., 0., r * 1.2],
        [-0.15, 0., 0., r],
        [-tail / 2., k.within(sway), 0., r / 2.],
        [-tail, k.within(2. * sway), -r / 2., 0.005],
    ];
    let leg = |x: f64| {
        let azimuth = 90. + k.within(35.);
        k.limb(
            r / 2.,
            &[
                [azimuth, 0., 0.14, r / 3.],
                [azimuth - 40., -60., 0.1, r / 4.],
                [40., 0., 0.06, r / 3.],
            ],
        )
        .at(x, 0., 0.)
    };
    k.tube(&spine) + k.both_sides(k.chance(0.4), || leg(0.2) + leg(-0.14))
}

pub fn hand(k: &Kit) -> Solid {
    let (r, spread, curl) = (k.about(0.055), k.range(0., 28.), k.pick([5., 12., 35.]));
    let finger = |length: f64| {
        let bend = if k.chance(0.12) { 60. } else { k.range(0., curl) };
        let bone = |i: f64, share: f64, r: f64| [0., 90. - bend * i, length * share, r];
        k.limb(
            r * 1.1,
            &[
                bone(1., 0.45, r),
                bone(2., 0.3, r * 0.9),
                bone(3., 0.2, r * 0.8),
                bone(3., 0.05, r * 0.4),
            ],
        )
    };
    let placed = |(t, length): (f64, f64)| {
        finger(length).roll(spread * (0.5 - t)).at(0., 0.36 * (t - 0.5), 0.2)
    };
    k.cushion(0.08, 0.25, 0.28, 0.6)
        + steps(4).zip([0.42, 0.52, 0.56, 0.51]).map(placed).sum::<Solid>()
        + finger(0.42).times(1.1).roll(-k.range(30., 70.)).at(0.02, 0.17, -0.13)
        + k.rod([0., 0., -0.2], [0., 0., -k.range(0.3, 0.7)], 0.16).scaled(0.65, 1., 1.)
}

pub fn snake(k: &Kit) -> Solid {
    let (r, waves, swing, curl, rear) = (
        k.about(0.018),
        k.range(1.2, 3.),
        k.range(35., 80.),
        k.pick([0., 100., 450.]),
        k.pick([0., 50.]),
    );
    let bone = |t: f64| {
        let azimuth = polar(swing, 360. * waves * t)[1] + curl * t;
        let head = if t > 0.93 && t < 1. { 1.4 } else { 1. };
        [
            azimuth,
            if t > 0.8 && t < 0.93 { rear } else { 0. },
            0.04,
            r * head * (0.2 + 3. * t).min(1.),
        ]
    };
    k.limb(r / 8., &steps(28).map(bone).collect::<Vec<_>>())
}

pub fn bust(k: &Kit) -> Solid {
    let (x, y) = (k.range(0.38, 0.45), k.range(0.3, 0.37));
    let head = k.blob(x, y, 0.42).up(0.08)
        + k.blob(0.27, y * 0.8, k.about(0.3)).at(x - 0.3, 0., -0.18)
        + side_view(&[[0., 0.1], [k.about(0.15), -0.14], [0., -0.17]], 0.1).at(x - 0.06, 0., 0.)
        + k.bead(1.).scaled(0.06, 0.03, k.about(0.1)).at(0., y, -0.03).pair()
        + k.maybe(0.4, k.blob(x * 0.9, y * 1.15, k.about(0.42)).at(-0.12, 0., 0.08));
    head.pitch(k.within(10.)).yaw(k.within(20.))
        + k.cylinder(k.about(0.2), 0.5).at(-0.05, 0., -0.7)
        + k.maybe(0.6, k.cushion(0.3, k.about(0.65), 0.25, 0.7).at(-0.05, 0., -0.85))
}

pub fn octopus(k: &Kit) -> Solid {
    let (r, droop, length) = (k.about(0.06), k.range(15., 65.), k.about(0.24));
    let arm = |i: usize| {
        let bone = |t: f64| {
            [k.within(50. * t), -droop + t * k.range(0., 80.), length, r * (0.9 - 0.8 * t)]
        };
        k.limb(r * 1.2, &steps(4).map(bone).collect::<Vec<_>>())
            .at(0.08, 0., 0.)
            .yaw(45. * i as f64)
    };
    k.blob(0.2, 0.2, k.about(0.28)).up(0.2).pitch(k.range(0., 35.)) + (0..8).map(arm).sum()
}
