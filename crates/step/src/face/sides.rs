//! Decides on which side of its boundary a face lies.
//!
//! The boundary splits the window's triangles into two classes, odd and even. On an open surface
//! the face is the class that stays away from the open side. On a closed one either class could be
//! the face, and the wrong choice turns a fillet into most of a torus. Exporters often get the
//! boundary's direction wrong, so it is the last resort.

use glam::DVec3;
use spade::Triangulation;
use spade::handles::FixedVertexHandle;

use super::domain::{Domain, TANGLED};
use super::outline::Window;
use crate::error::FaceFault;

/// `seams` are points within the face. `encircled` says that the boundary runs around the face.
pub fn mark_inside(domain: &mut Domain, seams: &[DVec3], encircled: bool) -> Result<(), FaceFault> {
    let odd = parities(domain)?;
    let inside = match domain.beyond {
        Some(vertex) => {
            let mut around = domain.triangles.vertex(vertex).out_edges();
            !around.any(|edge| odd[edge.face().index()])
        }
        None => class_with_seams(domain, &odd, seams)
            .or_else(|| encircled_class(domain, &odd).filter(|_| encircled || domain.chart.doubled))
            .or_else(|| class_on_the_left(domain, &odd))
            .unwrap_or(false),
    };
    for triangle in domain.triangles.fixed_inner_faces() {
        *domain.triangles.face_data_mut(triangle) = odd[triangle.index()] == inside;
    }
    if domain.beyond.is_some() && reaches_an_open_side(domain) {
        return Err("its boundary does not enclose it");
    }
    Ok(())
}

/// For each triangle, whether it is an odd number of boundaries away from the first.
fn parities(domain: &Domain) -> Result<Vec<bool>, FaceFault> {
    let mut odd = vec![None; domain.triangles.num_all_faces()];
    let mut pending = Vec::from_iter(domain.triangles.inner_faces().next().map(|it| (it, false)));
    while let Some((triangle, class)) = pending.pop() {
        match odd[triangle.index()].replace(class) {
            Some(known) if known != class => return Err(TANGLED),
            Some(_) => continue,
            None => {}
        }
        for edge in triangle.adjacent_edges() {
            let crossed = edge.as_undirected().data().data() % 2 != 0;
            pending.extend(edge.rev().face().as_inner().map(|next| (next, class != crossed)));
        }
    }
    Ok(odd.into_iter().map(|class| class == Some(true)).collect())
}

/// The class that wins, given votes for the odd class as positive weights.
fn majority(votes: impl Iterator<Item = f64>) -> Option<bool> {
    let total: f64 = votes.sum();
    (total != 0.0).then_some(total > 0.0)
}

fn class_with_seams(domain: &Domain, odd: &[bool], seams: &[DVec3]) -> Option<bool> {
    majority(seams.iter().step_by(seams.len() / 5 + 1).filter_map(|&point| {
        let mut uv = domain.chart.project(point, None).0;
        for axis in (0..2).filter(|&axis| domain.chart.axes[axis].periodic) {
            uv[axis] = domain.window.wrap(axis, uv[axis]);
        }
        // A pole lies on the window's side, where no triangle holds it.
        let Window { low, high } = domain.window;
        let uv = uv.lerp(low.midpoint(high), 1e-6);
        let triangle = domain.triangles_at(uv, FixedVertexHandle::from_index(0)).next()?;
        Some(if odd[triangle.index()] { 1.0 } else { -1.0 })
    }))
}

/// The class that touches no side of the window, if the other touches them all.
fn encircled_class(domain: &Domain, odd: &[bool]) -> Option<bool> {
    let mut border = domain.triangles.convex_hull().map(|edge| odd[edge.rev().face().index()]);
    let first = border.next()?;
    (odd.contains(&true) && border.all(|class| class == first)).then_some(!first)
}

fn class_on_the_left(domain: &Domain, odd: &[bool]) -> Option<bool> {
    majority(domain.triangles.directed_edges().filter(|edge| !edge.is_outer_edge()).map(|edge| {
        let count = edge.as_undirected().data().data() * domain.direction(edge.fix());
        let [from, to] = edge.vertices().map(|vertex| vertex.data().corner.foot);
        let vote = if count == 0 { 0.0 } else { f64::from(count) * from.distance(to) };
        if odd[edge.face().index()] { vote } else { -vote }
    }))
}

fn reaches_an_open_side(domain: &Domain) -> bool {
    domain.triangles.convex_hull().filter(|edge| *edge.rev().face().data()).any(|edge| {
        let [from, to] = edge.vertices().map(|vertex| vertex.data().corner.uv);
        let axis = if from.x == to.x { 0 } else { 1 };
        !domain.chart.axes[axis].periodic && domain.pole_at(from.midpoint(to)).is_none()
    })
}
