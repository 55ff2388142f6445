//! Lists where two aligned surfaces differ.
//!
//! The triangles on which probes find an excess are cut into small patches. Changed patches of
//! both surfaces that touch form one change, so a pocket's floor and the face it replaced are one.

use std::collections::HashMap;

use akin3d_mesh::glam::{DMat3, DVec3, IVec3, Vec3A};
use petgraph::unionfind::UnionFind;

use crate::bvh::span;
use crate::comparison::{Change, ChangeKind};
use crate::difference::Difference;
use crate::triangle;

/// The side of a patch, as a share of the diameter, unless that would make too many.
const RESOLUTION: f32 = 1.0 / 120.0;
const MAX_PATCHES: f32 = 12_000.0;
/// Only the largest are listed.
const MAX_CHANGES: usize = 100;
/// How many patches of a change are asked whether material was added or removed.
const VOTERS: usize = 48;
/// A change is a move if both answers have at least this share of its volume.
const MIN_MINORITY: f32 = 0.25;

#[derive(Clone, Copy)]
struct Patch {
    side: usize,
    triangle: usize,
    /// In the coordinates of its own side.
    corners: [Vec3A; 3],
    area: f32,
    distance: f32,
    is_certain: bool,
}

/// The changes from the first surface to the second, largest first.
pub fn list(difference: &Difference) -> Vec<Change> {
    let suspects = |side| {
        let mut triangles: Vec<usize> = difference.probe(side).map(|it| it.0).collect();
        triangles.sort_unstable();
        triangles.dedup();
        triangles
    };
    let suspects: [_; 2] = rayon::join(|| suspects(0), || suspects(1)).into();
    let resolution = resolution(difference, &suspects);
    let patches = |side: usize| patches(difference, side, &suspects[side], resolution);
    let patches = <[_; 2]>::from(rayon::join(|| patches(0), || patches(1))).concat();
    let mut groups = touching(difference, patches, resolution);
    // Doubtful places matter only if they are all that there is.
    let is_certain = |group: &Vec<Patch>| group.iter().any(|patch| patch.is_certain);
    if groups.iter().any(is_certain) {
        groups.retain(is_certain);
    }
    groups.sort_by_cached_key(|group| !group.iter().map(|patch| patch.area).sum::<f32>().to_bits());
    groups.truncate(MAX_CHANGES);
    let axes = difference.surfaces[1].part_axes();
    let mut changes =
        join_moves(groups.iter().map(|group| measure(difference, group, axes)).collect());
    changes.sort_by(|a, b| b.area.total_cmp(&a.area));
    changes
}

fn resolution(difference: &Difference, suspects: &[Vec<usize>; 2]) -> f32 {
    let (mut area, mut length) = (0.0, 0.0);
    for (side, triangles) in suspects.iter().enumerate() {
        let (bvh, unit) = (difference.surfaces[side].bvh(), difference.unit(side));
        for corners in triangles.iter().map(|&it| bvh.triangle(it)) {
            area += triangle::area(corners) * unit * unit;
            length += triangle::longest_side(corners) * unit;
        }
    }
    let diameter = difference.surfaces[1].diameter as f32;
    let affordable = (4.0 * area / MAX_PATCHES).sqrt().max(3.0 * length / MAX_PATCHES);
    affordable.clamp(RESOLUTION * diameter, 16.0 * RESOLUTION * diameter)
}

/// The changed patches among some triangles of one side.
fn patches(
    difference: &Difference,
    side: usize,
    triangles: &[usize],
    resolution: f32,
) -> Vec<Patch> {
    let (bvh, unit) = (difference.surfaces[side].bvh(), difference.unit(side));
    let (mut found, mut hint) = (Vec::new(), 0);
    for &triangle in triangles {
        difference.aim(side, triangle, &mut hint);
        triangle::tile(bvh.triangle(triangle), resolution / unit, |corners| {
            if let Some(excess) =
                difference.at(side, triangle, triangle::centroid(corners), &mut hint)
            {
                let (area, distance) = (triangle::area(corners) * unit * unit, excess.distance);
                found.push(Patch {
                    side,
                    triangle,
                    corners,
                    area,
                    distance,
                    is_certain: excess.is_certain,
                });
            }
        });
    }
    found
}

/// Groups the patches that lie in neighbouring cells of a grid.
fn touching(difference: &Difference, patches: Vec<Patch>, resolution: f32) -> Vec<Vec<Patch>> {
    let (mut sets, mut cells) = (UnionFind::new(patches.len()), HashMap::new());
    for (index, patch) in patches.iter().enumerate() {
        let place = difference.place(patch.side, triangle::centroid(patch.corners));
        sets.union(index, *cells.entry((place / resolution).floor().as_ivec3()).or_insert(index));
    }
    for (&cell, &index) in &cells {
        // The other 13 neighbours find this cell themselves.
        let neighbours =
            (0..13).map(|step| cell + IVec3::new(step % 3, step / 3 % 3, step / 9) - 1);
        for &other in neighbours.filter_map(|neighbour| cells.get(&neighbour)) {
            sets.union(index, other);
        }
    }
    let (mut groups, mut numbers) = (Vec::<Vec<Patch>>::new(), vec![None; patches.len()]);
    for (patch, set) in patches.into_iter().zip(sets.into_labeling()) {
        let number = *numbers[set].get_or_insert_with(|| {
            groups.push(Vec::new());
            groups.len() - 1
        });
        groups[number].push(patch);
    }
    groups
}

/// The change that `patches` make up, with the side that has more of its area.
fn measure(difference: &Difference, patches: &[Patch], axes: DMat3) -> (Change, usize) {
    let mut areas = [0.0; 2];
    patches.iter().for_each(|patch| areas[patch.side] += f64::from(patch.area));
    let (low, high) = bounds(difference, patches, axes);
    let second = difference.surfaces[1];
    let centre = second.from_file.inverse().transform_point3(axes * low.midpoint(high));
    let change = Change {
        kind: kind(difference, patches),
        area: areas[0].max(areas[1]) * second.millimetres.powi(2),
        depth: f64::from(depth(difference, patches)) * second.millimetres,
        centre: (centre * second.unit).into(),
        extents: ((high - low) * second.millimetres).into(),
        moved_from: None,
    };
    (change, usize::from(areas[1] >= areas[0]))
}

/// The box around a change, along `axes`.
fn bounds(difference: &Difference, patches: &[Patch], axes: DMat3) -> (DVec3, DVec3) {
    let (into_axes, mut hints) = (axes.transpose().as_mat3(), [0; 2]);
    let place = |patch: &Patch, point| into_axes * difference.place(patch.side, point);
    let (mut low, mut high) =
        span(patches.iter().map(|it| place(it, triangle::centroid(it.corners))));
    for patch in patches {
        for corner in patch.corners {
            // A patch may reach past the change, so only its changed corners count.
            let point = corner.lerp(triangle::centroid(patch.corners), 0.02);
            let at = place(patch, corner);
            let is_outside = at.cmplt(low).any() || at.cmpgt(high).any();
            if is_outside
                && difference
                    .at(patch.side, patch.triangle, point, &mut hints[patch.side])
                    .is_some()
            {
                (low, high) = (low.min(at), high.max(at));
            }
        }
    }
    (low.as_dvec3(), high.as_dvec3())
}

/// The largest distance in a change, by closing in on its deepest patches.
fn depth(difference: &Difference, patches: &[Patch]) -> f32 {
    const KEPT: usize = 4;
    let (mut deepest, mut depth, mut hints) = (patches.to_vec(), 0f32, [0; 2]);
    for _ in 0..8 {
        let kept = KEPT.min(deepest.len());
        deepest.select_nth_unstable_by(kept - 1, |a, b| b.distance.total_cmp(&a.distance));
        deepest.truncate(kept);
        depth = deepest.iter().map(|patch| patch.distance).fold(depth, f32::max);
        let halves =
            deepest.iter().flat_map(|&patch| triangle::bisect(patch.corners).map(|it| (patch, it)));
        let measured = halves.map(|(patch, corners)| {
            let excess = difference.at(
                patch.side,
                patch.triangle,
                triangle::centroid(corners),
                &mut hints[patch.side],
            );
            Patch { corners, distance: excess.map_or(0.0, |it| it.distance), ..patch }
        });
        deepest = measured.collect();
    }
    depth
}

fn kind(difference: &Difference, patches: &[Patch]) -> ChangeKind {
    let (mut added, mut removed, mut hints) = (0.0, 0.0, [0; 2]);
    let volume = |patch: &Patch| patch.area * patch.distance;
    let step = patches.iter().map(volume).sum::<f32>() / VOTERS as f32;
    let mut due = step / 2.0;
    for patch in patches {
        due += volume(patch);
        let votes = (due / step).floor();
        if votes >= 1.0 {
            due -= votes * step;
            let Patch { side, triangle, corners, distance, .. } = *patch;
            let gain = votes
                * difference.gain(
                    side,
                    triangle,
                    triangle::centroid(corners),
                    distance,
                    &mut hints[side],
                );
            (added, removed) = (added + gain.max(0.0), removed - gain.min(0.0));
        }
    }
    if f32::min(added, removed) > MIN_MINORITY * (added + removed) {
        ChangeKind::Moved
    } else if added > removed {
        ChangeKind::Added
    } else {
        ChangeKind::Removed
    }
}

/// A feature that is gone from one place, and new with the same size in another, has moved.
fn join_moves(measured: Vec<(Change, usize)>) -> Vec<Change> {
    let side = |wanted: usize| {
        measured.iter().filter(|it| it.1 == wanted).map(|it| it.0).collect::<Vec<_>>()
    };
    let (mut old, mut new) = (side(0), side(1));
    for change in new.iter_mut().filter(|change| change.kind != ChangeKind::Moved) {
        let size = DVec3::from(change.extents);
        let is_twin = |other: &Change| {
            ![change.kind, ChangeKind::Moved].contains(&other.kind)
                && (other.area - change.area).abs() < 0.05 * change.area
                && size.abs_diff_eq(other.extents.into(), 0.05 * size.max_element())
                // A slab that is thinner than this is a face that has shifted, not a feature.
                && size.min_element() > 0.1 * size.max_element()
        };
        let distance =
            |index: &usize| DVec3::from(old[*index].centre).distance(change.centre.into());
        let twins = (0..old.len()).filter(|&index| is_twin(&old[index]));
        if let Some(twin) = twins.min_by(|a, b| distance(a).total_cmp(&distance(b))) {
            (change.kind, change.moved_from) = (ChangeKind::Moved, Some(old.remove(twin).centre));
        }
    }
    [new, old].concat()
}
