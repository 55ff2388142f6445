//! Vehicles on land, at sea and in the air.

use crate::kit::Kit;
use crate::outline::*;
use crate::solid::Solid;

pub fn car(k: &Kit) -> Solid {
    let (width, waist, wheel) = (k.range(0.36, 0.46), k.range(0.17, 0.23), k.range(0.065, 0.09));
    let (roof, rear, screen) =
        (waist + k.range(0.08, 0.14), k.range(-0.47, -0.22), k.range(0.15, 0.28));
    let outline = [
        [-0.48, 0.05],
        [-0.5, waist * 0.9],
        [rear, waist],
        [rear + k.range(0.03, 0.14), roof],
        [screen - k.about(0.12), roof],
        [screen, waist],
        [0.5, waist * k.range(0.6, 0.95)],
        [0.49, 0.05],
    ];
    let lean = k.range(0.5, 3.);
    let body = side_view(&smooth(&outline, k.count(0, 2)), width)
        .warped(|p| p.with_y(p.y * (1. - lean * p.z * p.z)));
    body + k.wheel(wheel, 0.06).at(k.range(0.27, 0.33), width / 2. - 0.025, wheel).four()
        + k.maybe(0.2, block(0.06, width * 0.9, 0.012).at(-0.46, 0., waist + 0.02))
}

pub fn truck(k: &Kit) -> Solid {
    let (y, z, cab, wheel) = (k.about(0.28), k.about(0.27), k.about(0.2), k.about(0.06));
    let length = 0.97 - cab;
    let load = match k.count(0, 3) {
        0 => k.cushion(length / 2., y / 2., y / 2., 0.6).up(y / 2.),
        1 => pierced(&rectangle(length, y), &[rectangle(length - 0.02, y - 0.02)], z * 0.4),
        _ => block(length, y, z * k.range(1., 1.3)),
    };
    let tyres = k.wheel(wheel, 0.05).at(0., y / 2. - 0.02, -0.03).pair();
    let front = [
        [0.5 - cab, 0.],
        [0.5 - cab, z],
        [0.5 - cab * k.range(0.1, 0.5), z],
        [0.49, z / 2.],
        [0.5, 0.],
    ];
    block(1., y * 0.9, 0.03)
        + side_view(&front, y)
        + load.at(length / 2. - 0.5, 0., 0.03)
        + tyres.clone().at(0.38, 0., 0.)
        + tyres.at(-0.35, 0., 0.).row(k.count(1, 2), [2.2 * wheel, 0., 0.])
}

pub fn bicycle(k: &Kit) -> Solid {
    let (r, tube, x) = (k.range(0.28, 0.35), k.range(0.014, 0.03), k.range(0.48, 0.58));
    let wheel = k.torus(r, tube * k.about(1.3))
        + sweep(&[[0., 0., 0., 0.005], [r, 0., 0., 0.005]], 3).ring(k.count(5, 14));
    let (seat, head, crank) =
        ([-0.22, 0., k.about(0.5)], [x - 0.17, 0., k.range(0.48, 0.62)], [-0.08, 0., -0.04]);
    let bars = [
        (seat, crank),
        (seat, head),
        (crank, head),
        (seat, [-x, 0., 0.]),
        (crank, [-x, 0., 0.]),
        (head, [x, 0., 0.]),
    ];
    let grip = k.tube(&[
        [0., 0., 0., tube],
        [0., 0.1, 0.1, tube],
        [-k.range(0., 0.15), k.about(0.27), 0.1, tube],
    ]);
    bars.into_iter().map(|(from, to)| k.rod(from, to, tube)).sum::<Solid>()
        + wheel.roll(90.).at(x, 0., 0.).ring(2)
        + grip.pair().at(head[0], 0., head[2])
        + k.bead(1.).scaled(0.13, 0.07, 0.03).at(-0.24, 0., seat[2] + 0.03)
        + k.maybe(0.25, k.cushion(0.27, 0.1, 0.17, 0.6).at(0.03, 0., 0.25))
}

pub fn locomotive(k: &Kit) -> Solid {
    let (r, cab, wheel) = (k.about(0.1), k.about(0.26), k.about(0.07));
    block(1., 0.26, 0.04)
        + k.cylinder(r, 0.75).pitch(90.).at(-0.3, 0., r + 0.04)
        + block(cab, 0.26, k.range(0.28, 0.36)).at(cab / 2. - 0.5, 0., 0.)
        + k.lathe(&[[0.03, 0.], [k.range(0.03, 0.06), k.about(0.15)]]).at(0.36, 0., 2. * r)
        + k.bead(0.045).at(0.15, 0., 2. * r + 0.04).row(k.count(0, 2), [-0.2, 0., 0.])
        + k.wheel(wheel, 0.025).at(-0.36, 0.12, -0.02).pair().row(k.count(3, 5), [0.72, 0., 0.])
}

/// A hull of unit length whose deck is z = 0.
fn boat_hull(k: &Kit, beam: f64, depth: f64) -> Solid {
    let profile = [[k.range(0.5, 0.95), -0.5], [1., -0.2], [1., k.range(0.1, 0.3)], [0.03, 0.5]];
    k.hull(&profile, k.range(0.5, 1.))
        .scaled(1., beam / 2., depth)
        .warped(|p| p.with_z(p.z.min(0.02 * p.z)))
}

pub fn boat(k: &Kit) -> Solid {
    let (beam, decks, x) = (k.range(0.14, 0.3), k.count(1, 3), k.range(-0.2, 0.05));
    let (length, storey) = (k.about(0.42), k.about(0.04));
    let deck = |i: usize| {
        block(length / (1. + 0.5 * i as f64), beam * 0.65, storey).at(x, 0., storey * i as f64)
    };
    let top = storey * decks as f64;
    boat_hull(k, beam, k.about(0.09))
        + (0..decks).map(deck).sum::<Solid>()
        + k.cylinder(0.02, 0.06).at(x - 0.06, 0., top).row(k.count(0, 2), [0.1, 0., 0.])
        + k.maybe(0.6, k.rod([x + 0.1, 0., 0.], [x + 0.1, 0., top + k.about(0.13)], 0.005))
}

pub fn sailboat(k: &Kit) -> Solid {
    let (z, swing) = (k.about(1.05), k.within(30.));
    let sail = side_view(
        &[[0., 0.1], [-k.about(0.45), 0.12], [-k.range(0., 0.25), z * 0.9], [0., z * 0.95]],
        0.006,
    );
    let mast = k.cylinder(0.01, z) + sail.yaw(swing);
    boat_hull(k, k.about(0.27), k.about(0.11))
        + mast.clone().at(0.1, 0., 0.)
        + k.maybe(0.25, mast.times(0.6).at(-0.3, 0., 0.))
        + k.maybe(0.7, side_view(&[[0.5, 0.03], [0.13, 0.08], [0.11, z * 0.85]], 0.006))
        + k.maybe(0.5, wing(0.25, 0.2, 0.1, 0.05, 0.015).roll(-90.))
}

pub fn submarine(k: &Kit) -> Solid {
    let (r, x) = (k.about(0.06), k.range(0., 0.2));
    k.hull(&[[0.005, -0.5], [r, -0.25], [r, 0.3], [r, 0.45], [0.01, 0.5]], 1.)
        + k.cushion(k.about(0.06), 0.018, k.about(0.06), 0.4).at(x, 0., r)
        + k.maybe(0.6, k.rod([x, 0., r], [x, 0., r + 0.11], 0.003))
        + fins(k, 4, k.about(0.08), 0.07).pitch(90.).at(-0.43, 0., 0.)
}

/// Swept fins about the z axis.
fn fins(k: &Kit, count: usize, span: f64, root: f64) -> Solid {
    wing(span, root, root * k.range(0.2, 0.7), root * k.range(0.1, 0.7), 0.008)
        .pitch(-90.)
        .ring(count)
}

pub fn airplane(k: &Kit) -> Solid {
    let (r, fast) = (k.range(0.04, 0.075), k.range(0., 1.));
    let (span, root, sweep) =
        (k.about(0.6 - 0.27 * fast), k.about(0.17 + 0.22 * fast * fast), 0.27 * fast);
    let x = 0.12 - 0.2 * fast;
    let main = wing(span, root, k.about(0.12 - 0.07 * fast), sweep, 0.014).roll(k.range(0., 7.));
    let engine = k
        .cylinder(0.025, 0.11)
        .pitch(90.)
        .at(0., 0.17, -0.03)
        .row(k.pick([0, 0, 1, 1, 2]), [-0.4 * sweep, 0.13, 0.]);
    let tail = wing(k.about(0.17), 0.13, 0.05, 0.03 + 0.07 * fast, 0.008).at(-0.42, 0., 0.01);
    let screw = block(0.008, 0.02, 0.13).roll(k.range(0., 90.));
    let slow = fast < 0.25;
    k.hull(
        &[[0.012, -0.5], [r, -0.15], [r, 0.25], [r * (1. - 0.4 * fast), 0.42], [0.008, 0.5]],
        k.range(0.7, 1.),
    ) + (main.clone() + engine).at(x, 0., k.within(r * 0.6)).pair()
        + main.at(x, 0., r + 0.08).pair().when(slow && k.chance(0.5))
        + (screw.clone().roll(180.) + screw).at(0.49, 0., 0.).when(slow)
        + tail.clone().pair()
        + tail.roll(90.)
        + k.maybe(0.5, k.bead(1.).scaled(0.1, r * 0.6, r * 0.7).at(0.22, 0., r * 0.8))
}

pub fn helicopter(k: &Kit) -> Solid {
    let (r, boom) = (k.about(0.1), k.about(0.62));
    let rotor = |length: f64, blades| {
        block(length, 0.035, 0.006).at(length / 2., 0., 0.).ring(blades).yaw(k.range(0., 90.))
    };
    let skid = k.rod([-0.15, r, -r - 0.04], [0.2, r, -r - 0.04], 0.008)
        + k.rod([-0.07, r, -r - 0.04], [-0.07, r / 2., 0.], 0.007).row(2, [0.17, 0., 0.]);
    k.cushion(k.about(0.25), r * 0.85, r, k.range(0.6, 1.))
        + k.tube(&[[-0.1, 0., 0.02, r / 2.], [-boom, 0., 0.04, 0.014]])
        + (rotor(k.about(0.55), k.count(2, 5)) + k.cylinder(0.015, 0.08).up(-0.07)).up(r + 0.06)
        + (rotor(0.09, k.count(2, 4)).roll(90.) + wing(0.12, 0.07, 0.04, 0.04, 0.01).roll(90.))
            .at(-boom, 0.015, 0.04)
        + k.maybe(0.7, skid.pair())
}

pub fn rocket(k: &Kit) -> Solid {
    let (r, nose) = (k.range(0.04, 0.1), k.range(0.65, 0.85));
    let body = k.turned(&[
        [r * k.range(0.6, 1.), 0.],
        [r, 0.2],
        [r * k.range(0.7, 1.), nose],
        [r / 2., nose + 0.1],
        [0.003, 1.],
    ]);
    fins(k, k.count(3, 4), r + k.about(0.1), k.about(0.2)).up(0.1)
        + k.maybe(
            0.25,
            body.clone().scaled(0.55, 0.55, 0.45).at(1.4 * r, 0., 0.).ring(k.pick([2, 4])),
        )
        + body
}
