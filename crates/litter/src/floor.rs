//! A floor: a flat shell, far wider than all the rest, which stands on it.

use akin3d_mesh::Mesh;
use akin3d_mesh::glam::{Vec2, Vec3};

use crate::groups::{area, bounds, connected, corners, upright};

/// The least share of the area that a floor has.
const MIN_SHARE: f64 = 0.2;
/// The greatest thickness of a sheet and of a slab, against their width.
const SHEET: f32 = 0.002;
const SLAB: f32 = 0.02;
/// How many times its object's footprint a sheet covers. A slab may be a table's top, and must cover more.
const SHEET_COVER: f32 = 1.5;
const SLAB_COVER: f32 = 8.0;
/// The share of its height by which the object may sink through the floor.
const MAX_SINKING: f32 = 0.1;
/// An object lower than this, against the floor's width, is a relief on a plate or a door's handle.
/// A sheet is no such thing, and may be far wider than what stands on it.
const MIN_HEIGHT_ON_SHEET: f32 = 0.01;
const MIN_HEIGHT_ON_SLAB: f32 = 0.05;
/// How far from the floor's middle the object's may be, against the floor's width.
const MAX_OFFSET: f32 = 0.25;

/// Which triangles of a welded mesh are its floor, if it has one.
pub fn find(mesh: &Mesh, whole_area: f64) -> Option<Vec<bool>> {
    let shells = connected(mesh, 0..mesh.triangles.len());
    if shells.len() < 2 {
        return None;
    }
    let (reach, areas) = (mesh.bounds().size().length(), mesh.areas());
    let covered = |shell: &[usize]| shell.iter().map(|&it| f64::from(areas[it])).sum::<f64>();
    let mut large = shells.iter().filter(|shell| covered(shell) >= MIN_SHARE * whole_area);
    large.find_map(|shell| as_floor(mesh, shell, flat_normal(mesh, shell, reach)?))
}

/// The normal of a shell that may be flat, in a mesh whose diagonal is `reach`. Most shells are
/// ruled out by a few of their triangles.
fn flat_normal(mesh: &Mesh, shell: &[usize], reach: f32) -> Option<Vec3> {
    let some = shell.iter().step_by((shell.len() / 64) | 1).map(|&it| corners(mesh, it));
    let [a, b, c] = some.clone().max_by_key(|&corners| area(corners).to_bits())?;
    let normal = (b - a).cross(c - a).try_normalize()?;
    some.flatten().all(|corner| (corner - a).dot(normal).abs() <= SLAB * reach).then_some(normal)
}

fn as_floor(mesh: &Mesh, shell: &[usize], normal: Vec3) -> Option<Vec<bool>> {
    let turn = upright(normal);
    let floor = bounds(mesh, shell, turn);
    let facing = |&triangle: &usize| {
        let [a, b, c] = corners(mesh, triangle).map(turn);
        (b - a).truncate().perp_dot((c - a).truncate()) / 2.0
    };
    let (up, down) = shell
        .iter()
        .map(facing)
        .fold((0.0, 0.0), |(up, down), area: f32| (up + area.max(0.0), down - area.min(0.0)));
    let covered = f32::max(up, down);
    let (width, thickness) = (covered.sqrt(), floor.size().z);
    if thickness > SLAB * width {
        return None;
    }
    let mut litter = vec![false; mesh.triangles.len()];
    shell.iter().for_each(|&triangle| litter[triangle] = true);
    let rest: Vec<usize> = (0..litter.len()).filter(|&triangle| !litter[triangle]).collect();
    let object = bounds(mesh, &rest, turn);
    let (above, below) = (object.high.z - floor.high.z, floor.low.z - object.low.z);
    let stands = above.min(below) <= MAX_SINKING * above.max(below);
    let is_over = (object.centre() - floor.centre()).truncate().length() <= MAX_OFFSET * width;
    let (cover, height) = match thickness <= SHEET * width {
        true => (SHEET_COVER, MIN_HEIGHT_ON_SHEET),
        false => (SLAB_COVER, MIN_HEIGHT_ON_SLAB),
    };
    let points = || rest.iter().flat_map(|&it| corners(mesh, it)).map(|it| turn(it).truncate());
    let is_floor = stands
        && is_over
        && above.max(below) >= height * width
        && covered >= cover * footprint(points);
    is_floor.then_some(litter)
}

/// The area of about the smallest rectangle around some points.
fn footprint<Points: Iterator<Item = Vec2>>(points: impl Fn() -> Points) -> f32 {
    const TURNS: usize = 8;
    let areas = (0..TURNS).map(|turn| {
        let turn = Vec2::from_angle(std::f32::consts::FRAC_PI_2 * turn as f32 / TURNS as f32);
        let turned = points().map(|point| turn.rotate(point));
        let (low, high) =
            turned.fold((Vec2::MAX, Vec2::MIN), |(low, high), it| (low.min(it), high.max(it)));
        (high - low).element_product()
    });
    areas.fold(f32::MAX, f32::min)
}
