//! What must hold for any bytes at all.

use akin3d_formats::{NoSideFiles, read, read_points};

/// Reading gives an error, finite points, or a scene that keeps the promises of `Mesh` and `Scene`.
pub fn check(name: &str, bytes: &[u8]) {
    if let Ok(Some(points)) = read_points(bytes, name.as_ref()) {
        assert!(!points.is_empty() && points.iter().all(|point| point.is_finite()));
    }
    let Ok(scene) = read(bytes, name.as_ref(), &mut NoSideFiles) else { return };
    assert!(scene.triangle_count() > 0);
    assert!(scene.rounding.is_finite() && scene.rounding >= 0.0);
    assert!(scene.placements.iter().all(|placed| placed.transform.is_finite()));
    for mesh in scene.parts.iter().map(|part| &part.mesh) {
        let mut used = vec![false; mesh.vertices.len()];
        mesh.triangles.as_flattened().iter().for_each(|&index| used[index as usize] = true);
        assert!(used.iter().all(|&used| used));
        assert!(mesh.points().all(|point| point.is_finite()));
    }
}
