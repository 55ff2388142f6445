//! The planes and cylinders that a part was designed around, and the poses that match them.
//!
//! A frame is a dominant direction and one square to it. Two frames fit together in 48 ways, and
//! along each axis the planes and cylinder axes vote for a shift.

use akin3d_mesh::glam::{DAffine3, DMat3, DVec3, Vec3A};

use crate::facets::{Facet, Facets};

const MAX_PLANES: usize = 400;
const MAX_BENDS: usize = 1500;
const MAX_CYLINDERS: usize = 48;
const MAX_FRAMES: usize = 3;
const MAX_DATUMS: usize = 32;
/// The sine of the largest angle between directions that count as one.
const PARALLEL: f32 = 0.004;
/// Datums closer than this many radii of gyration count as one.
const COINCIDENT: f32 = 1e-3;

struct Cylinder {
    axis: Vec3A,
    /// The point of the axis that is nearest to zero.
    point: Vec3A,
    radius: f32,
    area: f32,
}

#[derive(Clone, Copy)]
enum Kind {
    /// Facing along the axis (1) or against it (-1).
    Plane(f32),
    /// With this radius.
    Cylinder(f32),
}

/// A plane across one axis of a frame, or a cylinder whose own axis is.
#[derive(Clone, Copy)]
struct Datum {
    kind: Kind,
    offset: f32,
    area: f32,
}

pub struct Frame {
    /// The axes are the columns.
    pub axes: DMat3,
    /// The share of the area that is flat and faces along an axis.
    pub flat_share: f32,
    datums: [Vec<Datum>; 3],
}

/// The likeliest frames of a surface, best first. There is at least one.
///
/// `outward` is -1 if the triangles are wound inside out, and otherwise 1.
pub fn frames(facets: &Facets, outward: f32) -> Vec<Frame> {
    let mut planes: Vec<&Facet> = facets.all.iter().filter(|it| it.normal != Vec3A::ZERO).collect();
    let total: f32 = planes.iter().map(|plane| plane.area).sum();
    keep_largest(&mut planes, MAX_PLANES, |plane| plane.area);
    let cylinders = cylinders(facets);

    let mut directions: Vec<(Vec3A, f32)> = Vec::new();
    let normals = planes.iter().map(|plane| (plane.normal, plane.area));
    for (way, area) in normals.chain(cylinders.iter().map(|it| (it.axis, it.area / 2.0))) {
        match directions.iter_mut().find(|known| is_parallel(known.0, way)) {
            Some(known) => known.1 += area,
            None => directions.push((way, area)),
        }
    }
    directions.sort_by(|a, b| b.1.total_cmp(&a.1));

    let mut pairs = Vec::new();
    for &(x, area) in directions.iter().take(4) {
        let square = directions.iter().filter(|(y, _)| x.dot(*y).abs() < PARALLEL).take(4);
        pairs.extend(square.map(|&(y, its_area)| (x, y, (area * its_area).sqrt())));
        // A turned part has no second direction, and a wedge has only a slanting one.
        let slanting = directions.iter().find(|(y, _)| x.dot(*y).abs() < 0.95);
        let (y, its_area) = slanting.copied().unwrap_or((x.any_orthonormal_vector(), area));
        pairs.push((x, y, 0.5 * (area * its_area).sqrt()));
    }
    pairs.sort_by(|a, b| b.2.total_cmp(&a.2));
    pairs.push((Vec3A::X, Vec3A::Y, 0.0));

    let mut frames: Vec<Frame> = Vec::new();
    for &(x, y, weight) in pairs.iter().filter(|pair| pair.2 >= 0.2 * pairs[0].2) {
        let x = x.as_dvec3().normalize();
        let z = x.cross(y.as_dvec3()).normalize();
        let axes = [x, z.cross(x), z];
        let is_known = |frame: &Frame| {
            let has = |axis: &DVec3| (frame.axes.transpose() * *axis).abs().max_element() > 0.9999;
            axes.iter().all(has)
        };
        if frames.len() < MAX_FRAMES
            && (weight > 0.0 || frames.is_empty())
            && !frames.iter().any(is_known)
        {
            let datums = axes.map(|axis| datums(axis.as_vec3a(), &planes, &cylinders, outward));
            let flat_share = datums.iter().map(|it| flat_area(it)).sum::<f32>() / total;
            frames.push(Frame { axes: DMat3::from_cols(x, axes[1], z), flat_share, datums });
        }
    }
    frames
}

fn is_parallel(a: Vec3A, b: Vec3A) -> bool {
    a.cross(b).length_squared() < PARALLEL * PARALLEL
}

/// Leaves the `count` largest, in falling order.
fn keep_largest<T>(items: &mut Vec<T>, count: usize, size: impl Fn(&T) -> f32) {
    let order = |a: &T, b: &T| size(b).total_cmp(&size(a));
    if items.len() > count {
        items.select_nth_unstable_by(count, order);
        items.truncate(count);
    }
    items.sort_by(order);
}

/// The normals through the middles of two equal facets of a cylinder meet on its axis.
fn cylinders(facets: &Facets) -> Vec<Cylinder> {
    let pairs = facets.bends.iter().map(|pair| pair.map(|facet| &facets.all[facet as usize]));
    let mut pairs: Vec<_> =
        pairs.filter(|[a, b]| (a.area - b.area).abs() < 0.05 * a.area).collect();
    keep_largest(&mut pairs, MAX_BENDS, |pair| pair[0].area);
    let mut found: Vec<Cylinder> = Vec::new();
    for [a, b] in pairs {
        let Some(axis) = a.normal.cross(b.normal).try_normalize() else { continue };
        let turn = a.normal - b.normal;
        let radius = (a.centroid - b.centroid).dot(turn) / turn.length_squared();
        let point = (a.centroid - radius * a.normal).reject_from_normalized(axis);
        let is_same = |known: &&mut Cylinder| {
            known.point.distance(point) + (known.radius - radius.abs()).abs() < 5.0 * COINCIDENT
                && is_parallel(known.axis, axis)
        };
        let has_room = found.len() < 4 * MAX_CYLINDERS;
        match found.iter_mut().find(is_same) {
            Some(known) => known.area += a.area,
            // The first pair counts for nothing, as any two facets would give one.
            None if has_room => {
                found.push(Cylinder { axis, point, radius: radius.abs(), area: 0.0 })
            }
            None => {}
        }
    }
    found.retain(|cylinder| cylinder.area > 0.0);
    keep_largest(&mut found, MAX_CYLINDERS, |cylinder| cylinder.area);
    found
}

fn datums(axis: Vec3A, planes: &[&Facet], cylinders: &[Cylinder], outward: f32) -> Vec<Datum> {
    let planes = planes.iter().filter(|plane| is_parallel(plane.normal, axis)).map(|plane| Datum {
        kind: Kind::Plane((outward * plane.normal.dot(axis)).signum()),
        offset: plane.centroid.dot(axis),
        area: plane.area,
    });
    let cylinders = cylinders.iter().filter(|it| it.axis.dot(axis).abs() < PARALLEL).map(|it| {
        Datum { kind: Kind::Cylinder(it.radius), offset: it.point.dot(axis), area: it.area / 2.0 }
    });
    let mut merged: Vec<Datum> = Vec::new();
    for datum in planes.chain(cylinders) {
        let is_same = |known: &&mut Datum| {
            (known.offset - datum.offset).abs() < COINCIDENT && known.kind.fits(datum.kind, 1.0)
        };
        match merged.iter_mut().find(is_same) {
            Some(known) => known.area += datum.area,
            None => merged.push(datum),
        }
    }
    keep_largest(&mut merged, MAX_DATUMS, |datum| datum.area);
    merged
}

impl Frame {
    /// Whether planes cover much of the surface, and fix its place along all three axes.
    pub fn is_boxy(&self) -> bool {
        let areas = self.datums.each_ref().map(|datums| flat_area(datums));
        self.flat_share > 0.4 && areas.iter().all(|&area| area > 0.04 * areas.iter().sum::<f32>())
    }
}

fn flat_area(datums: &[Datum]) -> f32 {
    datums.iter().filter(|it| matches!(it.kind, Kind::Plane(_))).map(|plane| plane.area).sum()
}

impl Kind {
    /// Whether this becomes `other` when its axis is multiplied by `factor`.
    fn fits(self, other: Self, factor: f32) -> bool {
        match (self, other) {
            (Self::Plane(ours), Self::Plane(theirs)) => ours * factor * theirs > 0.0,
            (Self::Cylinder(ours), Self::Cylinder(theirs)) => {
                (ours * factor.abs() - theirs).abs() < 0.04 * theirs
            }
            _ => false,
        }
    }
}

/// The shifts with most votes, and the roots of those, when `ours` are multiplied by `factor` and laid on `theirs`.
fn shifts(ours: &[Datum], theirs: &[Datum], factor: f32, tolerance: f32) -> Vec<(f32, f32)> {
    let mut votes = Vec::new();
    for own in ours {
        votes.extend(theirs.iter().filter(|other| own.kind.fits(other.kind, factor)).map(
            |other| {
                // Faces of equal area are likelier to be one face.
                let area = own.area * factor * factor;
                let weight = area.min(other.area).powi(2) / area.max(other.area);
                (other.offset - factor * own.offset, weight)
            },
        ));
    }
    votes.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let total = |index: usize| {
        let is_near = |vote: &&(f32, f32)| (vote.0 - votes[index].0).abs() < tolerance / 2.0;
        let near = votes[index..].iter().take_while(is_near);
        let near = near.chain(votes[..index].iter().rev().take_while(is_near));
        (votes[index].0, near.map(|vote| vote.1).sum::<f32>() + 1e-3 * votes[index].1)
    };
    let mut totals: Vec<_> = (0..votes.len()).map(total).collect();
    // With nothing else to go by, the centroids coincide.
    totals.push((0.0, 0.0));
    let mut best = Vec::new();
    while let Some(&top) =
        totals.iter().max_by(|a, b| a.1.total_cmp(&b.1)).filter(|_| best.len() < 3)
    {
        // Roots keep one large face from outvoting the other two axes.
        best.push((top.0, top.1.sqrt()));
        totals.retain(|other| (other.0 - top.0).abs() > tolerance);
    }
    best
}

/// Poses with this `scale` that lay many datums of one surface on the other's, with their votes.
/// These are the best `count` with a reflection, and the best without.
pub fn poses(
    ours: &[Frame],
    theirs: &[Frame],
    scale: f64,
    tolerance: f32,
    count: usize,
) -> Vec<(f32, DAffine3)> {
    const ORDERS: [[usize; 3]; 6] =
        [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
    let (mut turns, mut hands) = (Vec::new(), [Vec::new(), Vec::new()]);
    for (a, b) in ours.iter().flat_map(|a| theirs.iter().map(move |b| (a, b))) {
        let factors = [scale, -scale];
        let table = a.datums.each_ref().map(|ours| {
            b.datums
                .each_ref()
                .map(|theirs| factors.map(|it| shifts(ours, theirs, it as f32, tolerance)))
        });
        for (order, flips) in
            ORDERS.iter().flat_map(|order| (0..8).map(move |flips| (order, flips)))
        {
            // Our axis i goes to their axis order[i], reversed if bit i of `flips` is set.
            let flip = |axis: usize| flips >> axis & 1;
            let target = |axis: usize| b.axes.col(order[axis]);
            let [x, y, z] = [0, 1, 2].map(|axis| target(axis) * factors[flip(axis)]);
            let linear = DMat3::from_cols(x, y, z) * a.axes.transpose();
            let [xs, ys, zs] = [0, 1, 2].map(|axis| &table[axis][order[axis]][flip(axis)]);
            let hand = &mut hands[usize::from(linear.determinant() < 0.0)];
            for (x, y) in xs.iter().flat_map(|x| ys.iter().map(move |y| (x, y))) {
                for z in zs {
                    hand.push((x.1 + y.1 + z.1, turns.len() as u32, [x.0, y.0, z.0]));
                }
            }
            turns.push((linear, DMat3::from_cols(target(0), target(1), target(2))));
        }
    }
    let pose = |(votes, turn, shifts): (f32, u32, [f32; 3])| {
        let (linear, axes) = turns[turn as usize];
        (votes, DAffine3::from_mat3_translation(linear, axes * DVec3::from(shifts.map(f64::from))))
    };
    hands.iter_mut().for_each(|hand| keep_largest(hand, count, |it| it.0));
    hands.into_iter().flatten().map(pose).collect()
}
