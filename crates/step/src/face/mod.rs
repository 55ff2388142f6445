//! Meshes one face in the plane of its surface's two parameters.
//!
//! The boundary is a set of chords in no order. They are projected into a rectangle of
//! parameters, the window, and cut where they cross a side at which the surface closes on itself.
//! What lies between them is inside by the even-odd rule. So seams, bands, caps, helical strips and
//! whole spheres are all one case. The inside is then filled with points until it is fine enough.

mod chart;
mod domain;
mod outline;
mod projection;
mod refinement;
mod sheets;
mod sides;
mod spacing;

use std::f64::consts::PI;

use chart::Chart;
use domain::Domain;
use glam::DVec3;
use outline::Outline;
pub use outline::paired;
use spacing::Spacing;
use stepmesh::internals::Surface;

use crate::error::FaceFault;
use crate::fineness::Fineness;
use crate::mesh_builder::MeshBuilder;

/// A part of a surface.
pub struct Face {
    pub surface: Surface,
    /// The range of each parameter, for a face that has this in place of a boundary.
    pub rectangle: Option<[[f64; 2]; 2]>,
    /// The boundary, as pairs of mesh points. Seen from the surface's normal, the face is on their
    /// left.
    pub chords: Vec<[u32; 2]>,
    /// Points along the face's seams or at its lone vertices, and so within it.
    pub seams: Vec<DVec3>,
    /// Whether to assume that the boundary encloses the face, instead of trusting its direction.
    pub encircled: bool,
    /// Whether the outside is opposite the surface's normal.
    pub flipped: bool,
}

/// Adds the triangles of `face` to `builder`, and says how far they may lie from its surface.
pub fn mesh(face: &Face, fineness: Fineness, builder: &mut MeshBuilder) -> Result<f64, FaceFault> {
    let boundary = face.chords.iter().map(|chord| builder.point(chord[0]));
    let landmarks: Vec<_> = boundary.chain(face.seams.iter().copied()).collect();
    let chart = match face.rectangle {
        Some(ranges) => Chart::within(&face.surface, ranges),
        None => Chart::new(&face.surface, &landmarks, fineness),
    };
    if landmarks.is_empty() && chart.doubled && (chart.axes[1].length() - PI).abs() > 1e-3 {
        return Err("nothing says on which of its surface's two sheets it lies");
    }
    mesh_on(&chart, face, fineness, builder).or_else(|fault| {
        if face.seams.is_empty() && is_sliver(&landmarks, fineness) { Ok(0.0) } else { Err(fault) }
    })
}

/// Whether the boundary is a sliver, so thin that dropping its face loses nothing.
fn is_sliver(points: &[DVec3], fineness: Fineness) -> bool {
    let Some(&first) = points.first() else { return false };
    let offsets = points.iter().map(|point| point - first);
    let longest = offsets.clone().max_by(|a, b| a.length().total_cmp(&b.length()));
    let along = longest.unwrap_or_default().normalize_or_zero();
    offsets.into_iter().all(|offset| offset.cross(along).length() < fineness.min_length())
}

fn mesh_on(
    chart: &Chart,
    face: &Face,
    fineness: Fineness,
    builder: &mut MeshBuilder,
) -> Result<f64, FaceFault> {
    let outline = Outline::new(chart, &face.chords, fineness, builder)?;
    if outline.window.is_empty() {
        return Ok(0.0);
    }
    let planar = matches!(face.surface, Surface::Plane(_));
    let spacing = (!planar).then(|| Spacing::over(chart, outline.window, fineness));
    let mut domain = Domain::new(chart, &outline, spacing.as_ref(), builder)?;
    sides::mark_inside(&mut domain, &face.seams, face.encircled)?;
    let tolerance = if planar { 0.0 } else { refinement::refine(&mut domain, fineness)? };
    domain.emit(face.flipped);
    Ok(tolerance)
}
