//! AP242 writers often give a body twice, exact and tessellated, and need not link the two.

use akin3d_mesh::Mesh;
use glam::DVec3;

/// How many of a tessellated body's triangles are looked for on the exact surface.
const SAMPLES: usize = 32;
/// How far a coarse triangle's middle may lie from a curved surface, over its longest edge.
const MAX_SAG: f64 = 0.15;
/// The cosine of the largest angle between a coarse triangle and the surface that it stands for.
const MIN_COSINE: f64 = 0.7;

struct Facet {
    corners: [DVec3; 3],
    normal: DVec3,
    low: DVec3,
    high: DVec3,
}

impl Facet {
    fn is_near(&self, point: DVec3, slack: f64) -> bool {
        point.clamp(self.low, self.high).distance_squared(point) <= slack * slack
            && (point - self.corners[0]).dot(self.normal).abs() <= slack
    }
}

fn facets(mesh: &Mesh) -> Vec<Facet> {
    let facet = |corners @ [a, b, c]: [DVec3; 3]| {
        let normal = (b - a).cross(c - a).try_normalize()?;
        Some(Facet { corners, normal, low: a.min(b).min(c), high: a.max(b).max(c) })
    };
    mesh.corners().filter_map(|it| facet(it.map(|it| mesh.origin + it.as_dvec3()))).collect()
}

/// The mesh of a part's exact bodies.
pub struct ExactSurface {
    facets: Vec<Facet>,
    slack: f64,
}

impl ExactSurface {
    /// `tolerance` is how far `mesh` may lie from the true surface.
    pub fn new(mesh: &Mesh, tolerance: f64) -> Self {
        let diagonal = f64::from(mesh.bounds().size().length());
        Self { facets: facets(mesh), slack: 2.0 * tolerance + 1e-3 * diagonal }
    }

    /// The share of a tessellated body's triangles that lie on this surface.
    pub fn share_of(&self, tessellated: &Mesh) -> f64 {
        let all = facets(tessellated);
        let low = all.iter().fold(DVec3::MAX, |low, it| low.min(it.low)) - self.slack;
        let high = all.iter().fold(DVec3::MIN, |high, it| high.max(it.high)) + self.slack;
        let overlaps = |it: &&Facet| it.low.cmple(high).all() && it.high.cmpge(low).all();
        let near = Vec::from_iter(self.facets.iter().filter(overlaps));
        // Corners alone would not do: those of a spacer all lie on the plates that it holds apart.
        let lies_on_surface = |facet: &&Facet| {
            let [a, b, c] = facet.corners;
            let sag = self.slack + MAX_SAG * a.distance(b).max(b.distance(c)).max(c.distance(a));
            let is_parallel = |it: &Facet| it.normal.dot(facet.normal).abs() >= MIN_COSINE;
            facet.corners.iter().all(|&at| near.iter().any(|it| it.is_near(at, self.slack)))
                && near.iter().any(|it| is_parallel(it) && it.is_near((a + b + c) / 3.0, sag))
        };
        let samples = all.iter().step_by(all.len().div_ceil(SAMPLES).max(1));
        samples.clone().filter(lies_on_surface).count() as f64 / samples.len().max(1) as f64
    }
}
