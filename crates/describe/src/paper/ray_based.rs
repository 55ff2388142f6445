//! The distance to the farthest hit along the vertices of a subdivided icosahedron (Vranić and
//! Saupe, 2000).

use std::sync::LazyLock;

use akin3d_mesh::glam::{Vec3, Vec3Swizzles, vec3};

use crate::Context;

/// The 12, 42, 162 and 642 vertices of each subdivision come before those of the next.
static DIRECTIONS: LazyLock<Vec<Vec3>> = LazyLock::new(|| {
    let golden = 1.25f32.sqrt() + 0.5;
    let rectangle = [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)]
        .map(|(y, z)| vec3(0.0, y, z * golden).normalize());
    let mut directions = Vec::new();
    spread(&mut directions, rectangle.iter().flat_map(|&v| [v, v.yzx(), v.zxy()]).collect());
    // Each threshold lies between a subdivision's longest edge and its shortest diagonal.
    for edge in [1.3, 0.75, 0.38] {
        let pairs = (directions.iter().enumerate())
            .flat_map(|(index, &a)| directions[..index].iter().map(move |&b| (a, b)));
        let edges = pairs.filter(|&(a, b)| a.distance(b) < edge);
        let midpoints = edges.map(|(a, b)| (a + b).normalize()).collect();
        spread(&mut directions, midpoints);
    }
    directions
});

pub fn compute(context: &Context, size: usize) -> Vec<f32> {
    DIRECTIONS[..size].iter().map(|&direction| context.rays().hit(direction).distance).collect()
}

/// Appends `more` in farthest-point order, so that any prefix covers the sphere evenly.
fn spread(directions: &mut Vec<Vec3>, more: Vec<Vec3>) {
    let mut waiting: Vec<(Vec3, f32)> = more.into_iter().map(|vertex| (vertex, -1.0)).collect();
    while let Some(at) = (0..waiting.len()).min_by(|&a, &b| waiting[a].1.total_cmp(&waiting[b].1)) {
        let (next, _) = waiting.remove(at);
        directions.push(next);
        for (vertex, nearest_cosine) in &mut waiting {
            *nearest_cosine = nearest_cosine.max(vertex.dot(next));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_subdivision_is_complete_and_balanced() {
        assert_eq!(DIRECTIONS.len(), 642);
        for count in [12, 42, 162, 642] {
            assert!(DIRECTIONS[..count].iter().sum::<Vec3>().length() < 1e-3, "{count}");
        }
    }
}
