//! Furniture.

use crate::kit::Kit;
use crate::outline::*;
use crate::solid::Solid;

/// Four legs from z = 0 up to (±x, ±y, height), sometimes splayed or braced.
fn legs(k: &Kit, x: f64, y: f64, height: f64, radius: f64) -> Solid {
    let (splay, foot) = (k.pick([0., 0., 0.06, 0.15]) * height, radius * k.pick([1., 1., 0.6]));
    let brace = k.rod([-x, y, 0.], [x, y, 0.], radius / 2.).at(0., splay * 0.7, height * 0.3);
    sweep(&[[x + splay, y + splay, 0., foot], [x, y, height, radius]], k.bar_sides()).four()
        + k.maybe(0.35, brace.pair())
}

/// A column on a round foot or on spokes.
fn pedestal(k: &Kit, spread: f64, height: f64) -> Solid {
    let spokes =
        k.rod([0., 0., 0.15 * height], [spread, 0., 0.], 0.08 * spread).ring(k.count(3, 5));
    let foot = if k.chance(0.5) { spokes } else { k.cylinder(spread, 0.04 * height) };
    foot + k.cylinder(k.about(0.07) * height, height)
}

/// An upright panel across y: solid, or slats or rails between two posts.
fn panel(k: &Kit, width: f64, height: f64, depth: f64) -> Solid {
    let frame = block(depth, depth, height).at(0., (width - depth) / 2., 0.).pair()
        + block(depth, width, height * 0.15).up(height * 0.85);
    match k.count(0, 3) {
        0 => block(depth, width, height),
        1 => {
            k.cushion(depth, width / 2., height * 0.4, k.range(0.2, 0.7)).up(height * 0.62)
                + block(depth, width / 4., height / 2.)
        }
        2 => {
            frame
                + block(depth / 2., depth, height)
                    .at(0., -0.27 * width, 0.)
                    .row(k.count(2, 5), [0., 0.54 * width, 0.])
        }
        _ => {
            frame
                + block(depth / 2., width, height * 0.1)
                    .up(height * 0.6)
                    .row(k.count(1, 3), [0., 0., -0.4 * height])
        }
    }
}

pub fn chair(k: &Kit) -> Solid {
    let (y, z, thick) = (k.range(0.45, 0.6), k.range(0.8, 1.1), k.range(0.06, 0.16));
    let base = if k.chance(0.15) {
        pedestal(k, 0.6, z)
    } else {
        legs(k, 0.43, y - 0.07, z, k.about(0.055))
    };
    let back =
        panel(k, 2. * y, k.about(1.1), k.about(0.08)).pitch(-k.range(0., 14.)).at(-0.46, 0., 0.);
    let arm =
        sweep(&[[-0.5, y, 0.5, 0.05], [0.35, y, 0.5, 0.05], [0.35, y, 0., 0.05]], k.bar_sides());
    base + (k.cushion(0.52, y, thick / 2., k.range(0.05, 0.5)) + back + k.maybe(0.3, arm.pair()))
        .up(z)
}

pub fn stool(k: &Kit) -> Solid {
    let (z, foot) = (k.range(1.1, 2.2), k.range(0.4, 0.65));
    k.rod([foot, 0., 0.], [0.33, 0., z], k.about(0.05)).ring(k.count(3, 4))
        + k.cushion(0.52, 0.52, k.about(0.07), k.pick([0.3, 0.9, 1.])).up(z)
        + k.maybe(0.6, k.torus(0.7 * foot + 0.1, 0.025).up(0.3 * z))
}

pub fn table(k: &Kit) -> Solid {
    let (x, z, thick) = (k.range(0.6, 1.2), k.range(0.55, 0.95), k.range(0.03, 0.08));
    if k.chance(0.2) {
        return pedestal(k, k.about(0.4), z) + k.cylinder(0.7, thick).up(z);
    }
    let inset = k.range(0.05, 0.15);
    let apron = pierced(
        &rectangle(2. * (x - inset), 1. - 2. * inset),
        &[rectangle(2. * (x - inset) - 0.05, 0.95 - 2. * inset)],
        0.1,
    );
    legs(k, x - inset, 0.5 - inset, z, k.about(0.045))
        + block(2. * x, 1., thick).up(z)
        + k.maybe(0.5, apron.up(z - 0.1))
}

pub fn sofa(k: &Kit) -> Solid {
    let (seats, soft, back, arm) = (k.count(2, 3), k.range(0.1, 0.5), k.about(0.4), k.about(0.28));
    let (width, y) = (0.7, 0.35 * seats as f64);
    let seat = k.cushion(0.42, width / 2., 0.1, soft).at(0.06, 0., 0.42)
        + k.cushion(0.13, width / 2., back, soft).pitch(-k.range(0., 15.)).at(
            -0.38,
            0.,
            0.15 + back,
        );
    block(0.9, 2. * y, 0.25).up(0.1)
        + seat.at(0., width / 2. - y, 0.).row(seats, [0., 2. * y - width, 0.])
        + k.maybe(
            0.85,
            k.cushion(0.47, k.about(0.11), arm, soft).at(0., y + 0.08, 0.1 + arm).pair(),
        )
        + block(0.07, 0.07, 0.1).at(0.38, y - 0.05, 0.).four()
}

pub fn bed(k: &Kit) -> Solid {
    let (y, z) = (k.range(0.45, 0.85), k.range(0.1, 0.3));
    let pillow = k.cushion(0.16, 0.42 * y, 0.06, 0.6).at(-0.75, y / 2., z + 0.28);
    k.cushion(1., y, 0.13, k.range(0.05, 0.3)).up(z + 0.12)
        + block(0.07, 0.07, z).at(0.95, y - 0.05, 0.).four()
        + panel(k, 2. * y, k.about(0.95), 0.06).at(-1., 0., 0.)
        + k.maybe(0.5, panel(k, 2. * y, k.about(0.6), 0.06).at(1., 0., 0.))
        + k.maybe(0.8, pillow.pair())
}

pub fn bookcase(k: &Kit) -> Solid {
    let (x, z, board) = (k.about(0.33), k.range(1., 2.3), k.about(0.03));
    block(x, 1., board).row(k.count(3, 7), [0., 0., z - board])
        + block(x, board, z).at(0., -0.5, 0.).row(k.pick([2, 2, 3]), [0., 1., 0.])
        + k.maybe(0.7, block(board / 2., 1., z).at(-x / 2., 0., 0.))
}

pub fn cabinet(k: &Kit) -> Solid {
    let (x, z, drawers) = (k.about(0.5), k.range(0.6, 1.4), k.count(2, 5));
    let pitch = (z - 0.06) / drawers as f64;
    let drawer =
        block(0.04, 0.9, pitch * 0.88) + block(0.1, k.range(0.04, 0.3), 0.03).up(pitch / 2.);
    block(x, 1., z)
        + drawer.at(x / 2., 0., 0.04).row(drawers, [0., 0., z - 0.06 - pitch])
        + k.maybe(0.5, block(x + 0.06, 1.06, 0.03).up(z))
        + k.maybe(0.6, block(0.06, 0.06, k.about(0.12)).at(x / 2. - 0.04, 0.45, -0.09).four())
}

pub fn lamp(k: &Kit) -> Solid {
    let (rim, top, depth) = (k.about(0.33), k.range(0.08, 0.25), k.about(0.38));
    let shade =
        k.lathe(&[[rim, 0.], [top, depth], [top - 0.01, depth], [rim - 0.01, 0.], [rim, 0.]])
            + k.bead(0.08).up(0.1);
    let (foot, z) = (k.cylinder(k.about(0.22), 0.04), k.about(0.7));
    if k.chance(0.3) {
        let arm = k.tube(&[
            [0., 0., 0., 0.02],
            [-k.about(0.2), 0., z * 0.7, 0.02],
            [0.35, 0., z + 0.2, 0.02],
        ]);
        return foot
            + arm
            + shade.up(-depth).times(0.65).pitch(-k.range(10., 50.)).at(0.35, 0., z + 0.2);
    }
    foot + k.turned(&[
        [0.05, 0.],
        [k.range(0.02, 0.25), z * 0.35],
        [0.025, z * 0.8],
        [0.02, z + 0.1],
    ]) + shade.up(z)
}

pub fn ladder(k: &Kit) -> Solid {
    let (y, bar) = (k.about(0.11), k.about(0.018));
    let side = block(1.5 * bar, bar, 1.).at(0., y, -1.).pair()
        + k.rod([0., -y, -0.9], [0., y, -0.9], bar / 2.).row(k.count(5, 10), [0., 0., 0.82]);
    side.pitch(k.range(8., 18.)).ring(k.pick([1, 1, 2]))
}
