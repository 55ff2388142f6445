//! One component's geometry items as a mesh.

use std::collections::HashSet;

use akin3d_mesh::Mesh;
use glam::{DAffine3, DVec3};

use crate::Error;
use crate::brep::Brep;
use crate::exchange::Entity;
use crate::tally::Tally;
use crate::tessellated::Triangles;
use crate::units::Units;

/// The surface of `items`, and how far it may lie from the exact one.
pub fn mesh(items: &[(Entity, Units)], tally: &mut Tally) -> Result<(Mesh, f64), Error> {
    let (mut brep, mut ready_made) = (Brep::default(), Vec::new());
    let mut seen = HashSet::new();
    for &(item, units) in items {
        let mut triangles = Triangles::default();
        let mut pending = vec![(Ok(item), false)];
        while let Some((entity, reversed)) = pending.pop() {
            let outcome = entity.and_then(|entity| {
                match role(entity) {
                    Role::Other => {}
                    _ if !seen.insert(entity.id) => {}
                    Role::Container => {
                        let oriented = entity.kind().starts_with("ORIENTED_");
                        let reversed = reversed ^ (oriented && !entity.flag(3));
                        let first = pending.len();
                        pending.extend(entity.referenced().map(|inner| (inner, reversed)));
                        pending[first..].reverse();
                    }
                    Role::TessellatedBody => {
                        pending.extend(entity.entities(1)?.into_iter().map(|it| (Ok(it), false)));
                    }
                    Role::Face => brep.add_face(entity, reversed, units)?,
                    Role::BoundedSurface => brep.add_surface(entity, units)?,
                    Role::Triangles => tally.count(triangles.add(entity, units)),
                    Role::Unreadable => return Err(entity.unsupported()),
                }
                Ok(())
            });
            outcome.unwrap_or_else(|cause| tally.lose(cause));
        }
        ready_made.push(triangles.into_mesh());
    }
    let (mut mesh, tolerance) = brep.mesh(tally)?;
    let exact = extent(&mesh);
    for other in ready_made.iter().filter(|other| !repeats(exact, other)) {
        mesh.append(other, DAffine3::IDENTITY);
    }
    if !(mesh.origin.as_vec3().is_finite() && mesh.vertices.iter().all(|it| it.is_finite())) {
        return Err(Error::OutOfRange);
    }
    Ok((mesh, tolerance))
}

fn extent(mesh: &Mesh) -> Option<[DVec3; 2]> {
    let bounds = (!mesh.vertices.is_empty()).then(|| mesh.bounds())?;
    Some([bounds.low, bounds.high].map(|corner| mesh.origin + corner.as_dvec3()))
}

/// AP242 writers often give a body twice, exact and tessellated, and need not link the two.
fn repeats(exact: Option<[DVec3; 2]>, tessellated: &Mesh) -> bool {
    exact.zip(extent(tessellated)).is_some_and(|([low, high], [inner_low, inner_high])| {
        let slack = 0.01 * low.distance(high);
        inner_low.cmpge(low - slack).all() && inner_high.cmple(high + slack).all()
    })
}

enum Role {
    /// A solid, a shell or a set: whatever it refers to is looked at in turn.
    Container,
    TessellatedBody,
    Face,
    BoundedSurface,
    Triangles,
    /// It has a surface, of a kind that is not read.
    Unreadable,
    /// Axes, curves, points and annotations.
    Other,
}

/// Whether an item is a body, a face or a surface, readable or not.
pub fn has_surface(item: Entity) -> bool {
    let plays_a_role = |entity| !matches!(role(entity), Role::Other);
    match item.is("GEOMETRIC_SET") {
        true => item.referenced().flatten().any(plays_a_role),
        false => plays_a_role(item),
    }
}

fn role(entity: Entity) -> Role {
    let role = |kind: &str| {
        Some(match kind {
            "ADVANCED_FACE" | "FACE_SURFACE" | "FACE" => Role::Face,
            "MANIFOLD_SOLID_BREP"
            | "BREP_WITH_VOIDS"
            | "FACETED_BREP"
            | "SHELL_BASED_SURFACE_MODEL"
            | "FACE_BASED_SURFACE_MODEL"
            | "CONNECTED_FACE_SET"
            | "CLOSED_SHELL"
            | "OPEN_SHELL"
            | "ORIENTED_CLOSED_SHELL"
            | "ORIENTED_OPEN_SHELL"
            | "ORIENTED_FACE"
            | "GEOMETRIC_SET" => Role::Container,
            "TESSELLATED_SOLID" | "TESSELLATED_SHELL" => Role::TessellatedBody,
            "TRIANGULATED_FACE"
            | "COMPLEX_TRIANGULATED_FACE"
            | "TRIANGULATED_SURFACE_SET"
            | "COMPLEX_TRIANGULATED_SURFACE_SET" => Role::Triangles,
            "CURVE_BOUNDED_SURFACE"
            | "RECTANGULAR_TRIMMED_SURFACE"
            | "B_SPLINE_SURFACE_WITH_KNOTS"
            | "BEZIER_SURFACE"
            | "UNIFORM_SURFACE"
            | "QUASI_UNIFORM_SURFACE" => Role::BoundedSurface,
            "RECTANGULAR_COMPOSITE_SURFACE"
            | "SOLID_REPLICA"
            | "BOOLEAN_RESULT"
            | "BLOCK"
            | "SPHERE"
            | "TORUS"
            | "SUBFACE"
            | "CUBIC_BEZIER_TRIANGULATED_FACE" => Role::Unreadable,
            _ if kind.ends_with("_SOLID") || kind.starts_with("RIGHT_") => Role::Unreadable,
            _ => return None,
        })
    };
    entity.kinds().find_map(role).unwrap_or(Role::Other)
}
