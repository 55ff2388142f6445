//! How sound a mesh is, so that of two files of one shape the repaired one is kept.

/// Counts the faces without area and the edges that are open, non-manifold or wound inconsistently.
/// A mesh that is inside out has one defect more.
pub fn count_defects(triangles: impl Iterator<Item = [[f32; 3]; 3]>) -> usize {
    let (mut edges, mut degenerate, mut volume) = (Vec::new(), 0, 0.0);
    for triangle in triangles {
        // Adding zero turns -0 into +0.
        let [a, b, c] = triangle.map(|corner| corner.map(|it| (it + 0.0).to_bits()));
        if a == b || b == c || c == a {
            degenerate += 1;
            continue;
        }
        edges.extend([[a, b], [b, c], [c, a]].map(|[p, q]| ([p.min(q), p.max(q)], p < q)));
        let [p, q, r] = triangle.map(|corner| corner.map(f64::from));
        let term = |[i, j, k]: [usize; 3]| p[i] * (q[j] * r[k] - q[k] * r[j]);
        volume += term([0, 1, 2]) + term([1, 2, 0]) + term([2, 0, 1]);
    }
    edges.sort_unstable();
    let uses = edges.chunk_by(|a, b| a.0 == b.0);
    let flawed = uses.filter(|uses| !matches!(uses, [(_, false), (_, true)])).count();
    degenerate + flawed + usize::from(volume < 0.0)
}
