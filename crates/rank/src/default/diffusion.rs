//! Two members are akin where walks from them reach the same members.
//!
//! With normalised links A, the reach of member x is the column Rₓ of R = (I − αA)⁻¹, and kinship
//! is the cosine between two reaches. R is never formed: the dot products with the query's reach
//! are R·R·e₀, and the lengths come from one solve in which members share a few lanes.

use super::neighbourhood::Links;

/// α: the chance that a walk goes on.
const PERSISTENCE: f32 = 0.92;
/// Keeps a member that has only faint links from taking all of them as strong.
const LEAST_DEGREE: f32 = 0.01;
/// Members this far apart in nearness to the query share a lane. Their reaches hardly overlap,
/// and their signs differ at random, so the errors are small and cancel.
const LANES: usize = 32;
const SWEEPS: usize = 8;
/// Over-relaxation, which halves the sweeps that Gauss and Seidel's method needs.
const RELAXATION: f32 = 1.35;

/// For each member, the square root of its kinship with member 0.
pub fn kinship(links: &Links) -> Vec<f32> {
    let degrees = links.inside.iter().zip(&links.outside);
    let degrees = degrees
        .map(|(inside, outside)| inside.iter().map(|&(_, weight)| weight).sum::<f32>() + outside);
    let scales: Vec<f32> = degrees.map(|degree| (degree + LEAST_DEGREE).sqrt().recip()).collect();
    let normalised = |(inside, own): (&Vec<(usize, f32)>, &f32)| {
        inside
            .iter()
            .map(|&(other, weight)| (other, PERSISTENCE * weight * own * scales[other]))
            .collect()
    };
    let steps: Vec<Vec<(usize, f32)>> = links.inside.iter().zip(&scales).map(normalised).collect();

    let start = |member: usize| {
        let mut lanes = [0.0; LANES];
        let sign =
            if (member as u32).pow(2).wrapping_mul(0x9E37_79B9) >> 31 == 0 { 1.0 } else { -1.0 };
        lanes[if member == 0 { 0 } else { 1 + member % (LANES - 1) }] = sign;
        lanes
    };
    let reaches = solve(&steps, &(0..steps.len()).map(start).collect::<Vec<_>>());
    let dots = solve(&steps, &reaches.iter().map(|lanes| [lanes[0]]).collect::<Vec<_>>());
    let length =
        |lanes: &[f32; LANES]| lanes.iter().map(|lane| lane * lane).sum::<f32>().max(1.0).sqrt();
    let query_length = dots[0][0].sqrt();
    dots.iter()
        .zip(&reaches)
        .map(|([dot], lanes)| (dot / (query_length * length(lanes))).clamp(0.0, 1.0).sqrt())
        .collect()
}

/// The x with x = sources + steps · x, in each lane.
fn solve<const WIDTH: usize>(
    steps: &[Vec<(usize, f32)>],
    sources: &[[f32; WIDTH]],
) -> Vec<[f32; WIDTH]> {
    let mut values = sources.to_vec();
    for _ in 0..SWEEPS {
        for (member, (steps, source)) in steps.iter().zip(sources).enumerate() {
            let mut sums = *source;
            for &(other, weight) in steps {
                sums.iter_mut().zip(&values[other]).for_each(|(sum, value)| *sum += weight * value);
            }
            values[member]
                .iter_mut()
                .zip(sums)
                .for_each(|(value, sum)| *value += RELAXATION * (sum - *value));
        }
    }
    values
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_linked_pair_has_the_cosine_of_its_two_reaches_and_a_stranger_has_none() {
        let links = Links {
            inside: vec![vec![(1, 1.0)], vec![(0, 1.0)], Vec::new()],
            outside: vec![0.99, 0.99, 0.0],
        };
        // Each degree is 2, so the reaches are in proportion to (1, a) and (a, 1) with a = α / 2.
        let a = PERSISTENCE / 2.0;
        let expected = [1.0, (2.0 * a / (1.0 + a * a)).sqrt(), 0.0];
        assert!(
            kinship(&links)
                .iter()
                .zip(expected)
                .all(|(found, expected)| (found - expected).abs() < 1e-3)
        );
    }
}
