//! Diffusion similarity: two nodes are similar if random walks from them reach the same nodes.
//!
//! With the normalised adjacency matrix A, the diffusion vector of node x is the column Rₓ of
//! R = (I − αA)⁻¹, and the similarity of two nodes is the cosine of their vectors. R is never formed.
//! The dot products with the query's vector are R·R·e₀, and a random projection estimates the norms.

use super::neighbourhood::Adjacency;

/// α: the probability that a walk continues.
const DAMPING: f32 = 0.92;
/// Added to each degree, so that normalising does not make a node's few weak edges strong.
const DEGREE_OFFSET: f32 = 0.01;
/// The width of the random projection. The query has lane 0, and the other nodes take the rest in
/// turn, with random signs. Vectors that share a lane hardly overlap, so the error is small.
const LANES: usize = 32;
const SWEEPS: usize = 8;
/// Successive over-relaxation, which halves the sweeps that the Gauss–Seidel method needs.
const RELAXATION: f32 = 1.35;

/// For each node, the square root of its diffusion similarity to node 0, the query.
pub fn similarities(adjacency: &Adjacency) -> Vec<f32> {
    let scale = |(inside, outside): (&Vec<(usize, f32)>, &f32)| {
        let degree = inside.iter().map(|&(_, weight)| weight).sum::<f32>() + outside;
        (degree + DEGREE_OFFSET).sqrt().recip()
    };
    let scales: Vec<f32> = adjacency.inside.iter().zip(&adjacency.outside).map(scale).collect();
    let normalised = |(inside, own): (&Vec<(usize, f32)>, &f32)| {
        let normalise = |&(to, weight): &(usize, f32)| (to, DAMPING * weight * own * scales[to]);
        inside.iter().map(normalise).collect()
    };
    let transitions: Vec<_> = adjacency.inside.iter().zip(&scales).map(normalised).collect();

    let start = |node: usize| {
        let mut lanes = [0.0; LANES];
        let sign =
            if (node as u32).pow(2).wrapping_mul(0x9E37_79B9) >> 31 == 0 { 1.0 } else { -1.0 };
        lanes[if node == 0 { 0 } else { 1 + node % (LANES - 1) }] = sign;
        lanes
    };
    let vectors = solve(&transitions, &(0..transitions.len()).map(start).collect::<Vec<_>>());
    let dots = solve(&transitions, &vectors.iter().map(|lanes| [lanes[0]]).collect::<Vec<_>>());
    let norm =
        |lanes: &[f32; LANES]| lanes.iter().map(|lane| lane * lane).sum::<f32>().max(1.0).sqrt();
    let query_norm = dots[0][0].sqrt();
    dots.iter()
        .zip(&vectors)
        .map(|([dot], lanes)| (dot / (query_norm * norm(lanes))).clamp(0.0, 1.0).sqrt())
        .collect()
}

/// Solves x = sources + transitions · x approximately, in each lane.
fn solve<const WIDTH: usize>(
    transitions: &[Vec<(usize, f32)>],
    sources: &[[f32; WIDTH]],
) -> Vec<[f32; WIDTH]> {
    let mut values = sources.to_vec();
    for _ in 0..SWEEPS {
        for (node, (transitions, source)) in transitions.iter().zip(sources).enumerate() {
            let mut sums = *source;
            for &(other, weight) in transitions {
                sums.iter_mut().zip(&values[other]).for_each(|(sum, value)| *sum += weight * value);
            }
            for (value, sum) in values[node].iter_mut().zip(sums) {
                *value += RELAXATION * (sum - *value);
            }
        }
    }
    values
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_neighbours_have_the_cosine_of_their_diffusion_vectors_and_an_isolated_node_has_0() {
        let adjacency = Adjacency {
            inside: vec![vec![(1, 1.0)], vec![(0, 1.0)], Vec::new()],
            outside: vec![0.99, 0.99, 0.0],
        };
        // Each degree is 2, so the vectors are in proportion to (1, a) and (a, 1) with a = α / 2.
        let a = DAMPING / 2.0;
        let expected = [1.0, (2.0 * a / (1.0 + a * a)).sqrt(), 0.0];
        assert!(
            similarities(&adjacency)
                .iter()
                .zip(expected)
                .all(|(found, expected)| (found - expected).abs() < 1e-3)
        );
    }
}
