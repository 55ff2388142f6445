//! Fills a curved face with points until its triangles follow the surface.

use std::cmp::Reverse;
use std::collections::VecDeque;

use glam::{DVec2, DVec3};
use spade::Triangulation;
use spade::handles::FixedVertexHandle;

use super::domain::Domain;
use super::outline::{Corner, Window};
use super::spacing::Spacing;
use crate::error::FaceFault;
use crate::fineness::{Fineness, MAX_TURN};

const MAX_POINTS: usize = 1 << 20;
const TOO_INTRICATE: FaceFault = "its surface needs more than a million points";
/// A grid point closer to the boundary than this share of a cell would make slivers.
const CLEARANCE: f64 = 0.3;
/// Edges shorter than this share of a cell lie at a crease, which no dividing smooths.
const MIN_EDGE: f64 = 1.0 / 32.0;

/// Lays a grid over the inside, then halves each edge that still strays from the surface. Returns
/// the tolerance that was kept.
pub fn refine(domain: &mut Domain, fineness: Fineness) -> Result<f64, FaceFault> {
    let covered = Window::around(domain.inside().flatten().map(|corner| corner.uv));
    if covered.is_empty() {
        return Ok(0.0);
    }
    let spacing = Spacing::over(domain.chart, covered, fineness);
    lay_grid(domain, &spacing.lines)?;

    let ends = domain.triangles.undirected_edges().map(|edge| edge.vertices().map(|it| it.fix()));
    let mut pending: VecDeque<_> = ends.collect();
    let density = spacing.density().max(domain.stretch);
    while let Some([from, to]) = pending.pop_front() {
        let Some(edge) = domain.triangles.get_edge_from_neighbors(from, to) else { continue };
        if edge.is_constraint_edge() || !(*edge.face().data() || *edge.rev().face().data()) {
            continue;
        }
        let ends = edge.vertices().map(|vertex| vertex.data().corner);
        if ((ends[0].uv - ends[1].uv) * density).length() < MIN_EDGE {
            continue;
        }
        let Some((uv, foot)) = stray_middle(domain, ends, spacing.fineness) else { continue };
        for added in add_with_twin(domain, uv, foot, from)? {
            let spokes = domain.triangles.vertex(added).out_edges();
            pending.extend(spokes.map(|spoke| [added, spoke.to().fix()]));
        }
        if domain.triangles.num_vertices() > MAX_POINTS {
            return Err(TOO_INTRICATE);
        }
    }
    Ok(spacing.fineness.tolerance())
}

/// The surface's point midway along an edge, if the edge passes too far from it.
fn stray_middle(
    domain: &Domain,
    mut ends: [Corner; 2],
    fineness: Fineness,
) -> Option<(DVec2, DVec3)> {
    // Every copy of a pole is the same point, so an edge reaches it the straight way.
    match ends.map(|end| domain.pole_at(end.uv)) {
        [Some(first), Some(second)] if first == second => return None,
        [Some((axis, _)), None] => ends[0].uv[1 - axis] = ends[1].uv[1 - axis],
        [None, Some((axis, _))] => ends[1].uv[1 - axis] = ends[0].uv[1 - axis],
        _ => {}
    }
    let [from, to] = ends;
    let uv = from.uv.midpoint(to.uv);
    let (foot, [du, dv]) = domain.chart.derivatives(uv);
    let (chord, offset) = (to.foot - from.foot, foot - from.foot);
    let length = chord.length();
    let share =
        if length > 0.0 { (offset.dot(chord) / (length * length)).clamp(0.0, 1.0) } else { 0.0 };
    let stray = offset - share * chord;
    let height = stray.dot(du.cross(dv).normalize_or_zero()).abs();
    // An arc of angle t sags by t / 8 of its chord, and a cell's diagonal may turn further.
    let too_high = height > (2.0 * fineness.sag()).min(length * MAX_TURN / 4.0);
    // Within the surface an edge may stray further, but not so far that triangles fold over.
    let too_bent = stray.length() > 0.15 * length;
    ((too_high || too_bent) && length.max(offset.length()) > fineness.min_length())
        .then_some((uv, foot))
}

/// Adds a point, on both sides of the window if it lies on a seam.
fn add_with_twin(
    domain: &mut Domain,
    uv: DVec2,
    foot: DVec3,
    nearby: FixedVertexHandle,
) -> Result<Vec<FixedVertexHandle>, FaceFault> {
    let mut places = vec![uv];
    for axis in (0..2).filter(|&axis| domain.chart.axes[axis].periodic) {
        let sides = domain.window.range(axis);
        if let Some(side) = sides.iter().position(|&side| side == uv[axis]) {
            let mut twin = uv;
            twin[axis] = sides[1 - side];
            places.push(twin);
        }
    }
    places.retain(|&uv| is_free(domain, uv, DVec2::ZERO, nearby));
    if places.is_empty() {
        return Ok(Vec::new());
    }
    let corner = domain.corner_at(uv, foot);
    places.into_iter().map(|uv| add(domain, Corner { uv, ..corner })).collect()
}

fn add(domain: &mut Domain, corner: Corner) -> Result<FixedVertexHandle, FaceFault> {
    let added = domain.insert(corner)?;
    let around = domain.triangles.vertex(added).out_edges().filter_map(|it| it.face().as_inner());
    for face in around.map(|face| face.fix()).collect::<Vec<_>>() {
        *domain.triangles.face_data_mut(face) = true;
    }
    Ok(added)
}

/// Whether `uv` is inside the face, and further than `clearance` from the boundary next to it.
fn is_free(domain: &Domain, uv: DVec2, clearance: DVec2, nearby: FixedVertexHandle) -> bool {
    let mut faces = domain.triangles_at(uv, nearby).peekable();
    let clearance = clearance.max(1e-6 / domain.stretch);
    faces.peek().is_some()
        && faces.all(|face| {
            let mut boundary =
                face.adjacent_edges().into_iter().filter(|it| it.is_constraint_edge());
            *face.data()
                && boundary.all(|edge| {
                    let [from, to] =
                        edge.vertices().map(|end| (end.data().corner.uv - uv) / clearance);
                    let share = (from.dot(from - to) / from.distance_squared(to)).clamp(0.0, 1.0);
                    from.lerp(to, share).length() > 1.0
                })
        })
}

fn lay_grid(domain: &mut Domain, lines: &[Vec<f64>; 2]) -> Result<(), FaceFault> {
    let [us, vs] = lines;
    if us.len() * vs.len() > MAX_POINTS {
        return Err(TOO_INTRICATE);
    }
    // A seam gets its points from the lines that meet it; its far side is the twin.
    let numbers = |axis: usize| {
        let on_seam = domain.chart.axes[axis].periodic && lines[axis][0] == domain.window.low[axis];
        usize::from(!on_seam)..lines[axis].len() - 1
    };
    let (columns, rows) = (numbers(0), numbers(1));
    let mut cells: Vec<_> = columns.flat_map(|i| rows.clone().map(move |j| (i, j))).collect();
    // Insertion goes from coarse to fine, or each point would flip a fan of long triangles.
    cells.sort_by_key(|&(i, j)| Reverse((i | j).trailing_zeros()));
    let mut nearby = FixedVertexHandle::from_index(0);
    for (i, j) in cells {
        let uv = DVec2::new(us[i], vs[j]);
        let cell = DVec2::new(us[i + 1], vs[j + 1]) - uv;
        if is_free(domain, uv, CLEARANCE * cell, nearby) {
            let added = add_with_twin(domain, uv, domain.chart.point(uv), nearby)?;
            nearby = added.first().copied().unwrap_or(nearby);
        }
    }
    Ok(())
}
