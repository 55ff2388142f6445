//! Builds a part's mesh, to which its faces add points and triangles one by one.

use std::collections::HashMap;

use akin3d_mesh::Mesh;
use glam::DVec3;

/// Cuts closer than this share of their chord are merged.
const SAME_CUT: f64 = 1e-7;

#[derive(Default)]
pub struct MeshBuilder {
    pub points: Vec<DVec3>,
    pub triangles: Vec<[u32; 3]>,
    /// The points that faces have put on a chord of an edge, by its ends in ascending order.
    cuts: HashMap<[u32; 2], Vec<(f64, u32)>>,
}

impl MeshBuilder {
    pub fn point(&self, index: u32) -> DVec3 {
        self.points[index as usize]
    }

    pub fn add_point(&mut self, point: DVec3) -> u32 {
        self.points.push(point);
        (self.points.len() - 1) as u32
    }

    /// Adds a triangle, unless it has collapsed at a pole.
    pub fn add_triangle(&mut self, [a, b, c]: [u32; 3]) {
        if a != b && b != c && c != a {
            self.triangles.push([a, b, c]);
        }
    }

    /// The point that lies `share` of the way along a chord. The neighbouring face gets it too.
    pub fn cut(&mut self, [a, b]: [u32; 2], share: f64) -> u32 {
        if a > b {
            return self.cut([b, a], 1.0 - share);
        }
        let known = self.cuts.get(&[a, b]).into_iter().flatten();
        if let Some(&(_, point)) = known.into_iter().find(|(at, _)| (at - share).abs() < SAME_CUT) {
            return point;
        }
        let point = self.add_point(self.point(a).lerp(self.point(b), share));
        self.cuts.entry([a, b]).or_default().push((share, point));
        point
    }

    /// The mesh, with triangles split at the cuts on their edges, so that no T-junctions remain.
    pub fn into_mesh(mut self) -> Mesh {
        let mut passed = HashMap::new();
        let mut on_cut_chord = vec![false; self.points.len()];
        for ([a, b], mut cuts) in std::mem::take(&mut self.cuts) {
            cuts.sort_by(|x, y| x.0.total_cmp(&y.0));
            let chain: Vec<u32> =
                [a].into_iter().chain(cuts.iter().map(|cut| cut.1)).chain([b]).collect();
            for (at, &from) in chain.iter().enumerate() {
                on_cut_chord[from as usize] = true;
                for &to in chain.iter().skip(at + 2) {
                    passed.extend([([from, to], chain[at + 1]), ([to, from], chain[at + 1])]);
                }
            }
        }
        let mut pending = Vec::new();
        for triangle in std::mem::take(&mut self.triangles) {
            pending.push(triangle);
            while let Some([a, b, c]) = pending.pop() {
                let cut = [[a, b, c], [b, c, a], [c, a, b]].into_iter().find_map(|[a, b, c]| {
                    let candidate = on_cut_chord[a as usize] && on_cut_chord[b as usize];
                    Some((*candidate.then(|| passed.get(&[a, b]))??, [a, b, c]))
                });
                match cut {
                    Some((cut, [_, _, c])) if cut == c => {}
                    Some((cut, [a, b, c])) => pending.extend([[a, cut, c], [cut, b, c]]),
                    None => self.triangles.push([a, b, c]),
                }
            }
        }
        Mesh::from_points(&self.points, self.triangles)
    }
}
