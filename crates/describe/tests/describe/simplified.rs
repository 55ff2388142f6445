//! Meshes that are made lighter for display.

use std::f64::consts::PI;

use akin3d_describe::simplify;

use crate::solids::sphere;

#[test]
fn a_simplified_sphere_keeps_to_its_budget_and_stays_a_sphere() {
    let dense = sphere().subdivided().subdivided();
    let light = simplify(dense.clone(), 4000);
    assert!((2000..=4000).contains(&light.mesh.triangles.len()), "{}", light.mesh.triangles.len());
    assert!((light.mesh.area() / (4.0 * PI) - 1.0).abs() < 0.03);
    let points: Vec<_> = light.mesh.points().collect();
    for (point, &stand_in) in dense.points().zip(&light.vertex_of) {
        assert!(point.distance(points[stand_in as usize]) < 0.2);
    }
}

#[test]
fn a_mesh_within_the_budget_is_unchanged() {
    let light = simplify(sphere(), sphere().triangles.len()).mesh;
    assert_eq!((light.vertices, light.triangles), (sphere().vertices, sphere().triangles));
}
