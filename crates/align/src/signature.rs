//! A few numbers that no rigid transform, reflection or change of triangulation alters.

use akin3d_mesh::glam::DVec3;
use akin3d_mesh::{Mesh, Moments, Scene, principal_axes, without_doubled_faces};
use bytemuck::{Pod, Zeroable};

use crate::higher_moments::HigherMoments;
use crate::strays;
use crate::verdict::NEAR_SCALES;

/// Files have often been through a coarser format than their own, so this much of the diameter is
/// always put down to rounding.
const MIN_TOLERANCE: f64 = 5e-6;
/// No more of the diameter than this is ever put down to rounding.
const MAX_TOLERANCE: f64 = 1e-4;
/// The most that the proportions of exact copies may differ.
const MAX_DRIFT: f32 = 0.02;
/// The most that the logarithms of the sizes and of the areas of a near pair differ.
const NEAR_SIZE: f32 = 0.025;
const NEAR_AREA: f32 = 0.0205;

/// What a file's numbers mean, and how far they can be trusted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Precision {
    /// The length of one unit in millimetres.
    pub unit: f64,
    /// How far rounding may have moved a point, in units.
    pub rounding: f64,
    /// For exact CAD surfaces, how far the triangles may lie from them, in units; otherwise 0.
    pub meshing: f64,
}

impl Precision {
    /// What `scene` declares.
    pub fn of(scene: &Scene) -> Self {
        let unit = scene.unit.in_millimetres();
        Self { unit, rounding: scene.rounding, meshing: scene.meshing_tolerance }
    }
}

impl Default for Precision {
    fn default() -> Self {
        Self::of(&Scene::default())
    }
}

/// How far apart two exact copies may be, given the sum of their roundings.
pub(crate) fn tolerance(rounding: f64, diameter: f64, area: f64) -> f64 {
    // A speck or a whisker adds to the diameter, but makes the body no less exact.
    let diameter = diameter.min(3.0 * area.sqrt());
    // The alignment is fitted to rounded points, so it has an error of its own.
    (1.5 * rounding).clamp(MIN_TOLERANCE * diameter, MAX_TOLERANCE * diameter)
}

/// Integrals over a surface. Lengths are in radii of gyration, so only `size` changes with scale.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Signature {
    /// The logarithm of the radius of gyration in millimetres.
    size: f32,
    /// The logarithm of the area.
    area: f32,
    /// The standard deviations along the second and third principal axes.
    spreads: [f32; 2],
    /// The fourth root of the mean fourth power of the distance from the centroid.
    reach: f32,
    /// The length of the mean of |x|²x, which is 0 for a shape with a centre of symmetry.
    lopsidedness: f32,
    /// How far rounding may have moved any of the above.
    pub(crate) drift: f32,
    /// How far meshing may have moved them; 0 unless the source is exact CAD.
    pub(crate) meshing_drift: f32,
}

impl Signature {
    /// The length of [`Signature::to_bytes`].
    pub const BYTES: usize = size_of::<Self>();

    /// The signature of `mesh`, or `None` where it has no area.
    pub fn of(mesh: &Mesh, precision: Precision) -> Option<Self> {
        Self::with_moments(mesh, &Moments::of(mesh)?, precision)
    }

    /// Like [`Signature::of`], for a caller that has the mesh's moments already.
    pub fn with_moments(mesh: &Mesh, moments: &Moments, precision: Precision) -> Option<Self> {
        let distinct = without_doubled_faces(mesh);
        let (mesh, moments) = match &distinct {
            Some(mesh) => (mesh, &Moments::of(mesh)?),
            None => (mesh, moments),
        };
        match strays::split_off(mesh, moments.area) {
            Some((body, _)) => Self::of_body(&body, &Moments::of(&body)?, precision),
            None => Self::of_body(mesh, moments, precision),
        }
    }

    /// For a mesh with no strays and no doubled faces.
    pub(crate) fn of_body(mesh: &Mesh, moments: &Moments, precision: Precision) -> Option<Self> {
        let variances = principal_axes(moments.covariance).0.max(DVec3::ZERO);
        let radius = variances.element_sum().sqrt();
        let HigherMoments { third, fourth, rims, farthest } =
            HigherMoments::of(mesh, moments.centroid, radius);
        let area = moments.area / (radius * radius);
        // Moving a vertex changes a triangle's area by the move times its side, so the integrals
        // of wires and sheets of slivers are less certain than their points.
        let leverage = 2.0 + rims.sqrt() / area;
        let moved = tolerance(precision.rounding / radius, 2.0 * farthest.sqrt(), area);
        let signature = Self {
            size: (radius * precision.unit).ln() as f32,
            area: area.ln() as f32,
            spreads: [variances.y, variances.z].map(|variance| (variance.sqrt() / radius) as f32),
            reach: (fourth / area).powf(0.25) as f32,
            lopsidedness: ((third / area).length() / (fourth / area).powf(0.75)) as f32,
            drift: (moved * leverage) as f32,
            meshing_drift: (precision.meshing / radius * leverage) as f32,
        };
        signature.place().iter().all(|number| number.is_finite()).then_some(signature)
    }

    /// The stored form.
    pub fn to_bytes(self) -> [u8; Self::BYTES] {
        bytemuck::cast(bytemuck::cast::<_, [f32; 8]>(self).map(f32::to_le_bytes))
    }

    /// Reads the stored form; `None` if it has another length.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let numbers: [[u8; 4]; 8] = bytemuck::try_pod_read_unaligned(bytes).ok()?;
        Some(bytemuck::cast(numbers.map(f32::from_le_bytes)))
    }

    /// Whether the two could be `near` or closer.
    pub fn may_match(&self, other: &Self) -> bool {
        self.may_be_similar(other) || self.may_be_near(other)
    }

    /// Whether the two could be the same shape at the same size.
    pub fn may_be_same(&self, other: &Self) -> bool {
        apart(&self.place(), &other.place()) <= self.leeway(other)
    }

    /// Whether the two could be the same shape at any size, or mirror images.
    pub(crate) fn may_be_similar(&self, other: &Self) -> bool {
        // The first test is part of the second, and spares nearly all pairs its logarithms.
        (self.spreads[0] - other.spreads[0]).abs() <= 1.01 * MAX_DRIFT
            && apart(&self.scale_free_place(), &other.scale_free_place()) <= self.leeway(other)
    }

    pub(crate) fn may_be_near(&self, other: &Self) -> bool {
        let is_near = |&scale: &f64| apart(&self.near_place(scale), &other.near_place(1.0)) <= 1.0;
        // Most pairs differ in proportions, which takes no logarithm to see.
        (self.area - other.area).abs() <= 1.01 * (NEAR_AREA + 2.0 * NEAR_SIZE)
            && (self.spreads[0] - other.spreads[0]).abs() <= 0.1
            && NEAR_SCALES.iter().any(is_near)
    }

    /// This signature for a copy with a radius of gyration of 1 mm.
    pub(crate) fn without_size(&self) -> Self {
        Self { size: 0.0, ..*self }
    }

    fn leeway(&self, other: &Self) -> f32 {
        let both_cad = self.meshing_drift > 0.0 && other.meshing_drift > 0.0;
        let meshing = if both_cad { self.meshing_drift + other.meshing_drift } else { 0.0 };
        ((self.drift + other.drift + meshing) / MAX_DRIFT).min(1.0)
    }

    /// A point that lies within 1 of that of every copy of the same size.
    pub(crate) fn place(&self) -> Place {
        let [second, third] = self.spreads;
        [self.size, self.area / 2.0, second, third, self.reach.ln(), self.lopsidedness / 2.0]
            .map(|number| number / MAX_DRIFT)
    }

    /// A point that lies within 1 of that of every copy of any size.
    pub(crate) fn scale_free_place(&self) -> Place {
        self.without_size().place()
    }

    /// A point that lies within 1 of that of a near shape `scale` times as large.
    ///
    /// The verdict bounds only the area. The other widths hold for remeshed copies and small edits.
    pub(crate) fn near_place(&self, scale: f64) -> Place {
        let size = self.size + scale.ln() as f32;
        // The offset keeps the logarithm of a flat shape's thickness from swinging with rounding.
        let [second, third] = self.spreads.map(|spread| (size + (spread + 0.002).ln()) / 0.05);
        let area = (self.area + 2.0 * size) / NEAR_AREA;
        [size / NEAR_SIZE, area, second, third, self.reach.ln() / 0.02, self.lopsidedness / 0.06]
    }
}

/// A signature as a point.
pub(crate) type Place = [f32; 6];

/// The largest difference along any axis.
pub(crate) fn apart(a: &Place, b: &Place) -> f32 {
    a.iter().zip(b).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max)
}
