//! Transforms from matched hinges. One match fixes a whole pose, with its scale and hand, and the
//! other matches vote on it.

use akin3d_mesh::glam::{Affine3A, DAffine3, DVec3, Mat3A, Vec3A};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Hinges;
use crate::hinge::Hinge;

/// How many matches are tried as the seed of a pose, besides those that gave one.
const MAX_FAILED_SEEDS: usize = 256;
/// How many places of one hash in the first mesh vote.
const MAX_VOTERS_PER_HASH: usize = 4;
/// A seed is dropped if none of about this many voters agrees with it.
const EARLY_VOTERS: usize = 96;
/// Fewer distinct hashes than this may agree by chance.
const MIN_VOTES: usize = 3;
/// How far a hinge may land from its match: against its own size, and its distance from the seed.
const SLACK: (f32, f32) = (0.02, 0.004);
/// A hinge that is bent less is flat, and so fits in either hand.
const FLAT: f32 = 0.02;

/// A similarity transform on which some hinges agree.
#[derive(Clone, Debug)]
pub struct Pose {
    /// From the first mesh's coordinates to the second's. It may scale and reflect.
    pub transform: DAffine3,
    /// The sum of the weights of the distinct hashes that agree.
    pub evidence: f32,
    /// Whether most of the matched hinges face the other way, as the wall of a cavity does.
    pub inside_out: bool,
}

/// A hinge of the first mesh, with the places of its hash in the second.
struct Voter<'a> {
    hash: u32,
    hinge: &'a Hinge,
    centre: Vec3A,
    size: f32,
    targets: &'a [(Vec3A, &'a Hinge)],
}

/// At most `count` poses that lay hinges of `from` on hinges of `onto`, the best supported first.
/// `weight` says how much a hash counts.
pub fn poses(from: &Hinges, onto: &Hinges, weight: impl Fn(u32) -> f32, count: usize) -> Vec<Pose> {
    let targets = targets(from, onto);
    let mut voters = Vec::new();
    for hash in from.hashes() {
        let Some(targets) = targets.get(hash) else { continue };
        voters.extend(from.places[hash].iter().take(MAX_VOTERS_PER_HASH).map(|hinge| {
            let size = hinge.0[0].distance(hinge.0[1]).max(hinge.0[2].distance(hinge.0[3]));
            Voter { hash: *hash, hinge, centre: hinge.centre(), size, targets }
        }));
    }
    // A hinge that each mesh has once is the likeliest to be matched rightly.
    let mut seeds: Vec<usize> = (0..voters.len()).collect();
    let doubt =
        |it: &Voter| (it.targets.len() * from.places[&it.hash].len()) as f32 / weight(it.hash);
    seeds.sort_by_cached_key(|&seed| doubt(&voters[seed]).to_bits());

    let (mut found, mut explained, mut failed) = (Vec::new(), FxHashSet::default(), 0);
    let matches = seeds
        .into_iter()
        .flat_map(|seed| (0..voters[seed].targets.len()).map(move |target| (seed, target)));
    for (seed, target) in matches {
        if failed >= MAX_FAILED_SEEDS || found.len() >= 4 * count + 8 {
            break;
        }
        let (voter, onto_hinge) = (&voters[seed], voters[seed].targets[target]);
        if explained.contains(&(seed, target)) {
            continue;
        }
        let before = found.len();
        for rough in seed_transforms(voter.hinge, onto_hinge.1) {
            let Some((transform, votes)) = grow(rough, voter, &voters) else { continue };
            explained.extend(votes.iter().copied());
            found.push((pose(transform, &votes, &voters, &weight), votes));
        }
        failed += usize::from(found.len() == before);
    }
    // Of two poses that are about as good, one without a reflection or a reversal is the likelier.
    let merit = |pose: &Pose| {
        let is_mirrored = pose.transform.matrix3.determinant() < 0.0;
        pose.evidence
            * if pose.inside_out {
                0.5
            } else if is_mirrored {
                0.9
            } else {
                1.0
            }
    };
    found.sort_by(|a, b| merit(&b.0).total_cmp(&merit(&a.0)));
    // A rough pose may get some of the votes of a good one.
    let mut taken = FxHashSet::default();
    found.retain(|(_, votes)| {
        2 * votes.iter().filter(|&&it| taken.insert(it)).count() > votes.len()
    });
    let placed =
        |(pose, _): (Pose, _)| Pose { transform: in_files(pose.transform, from, onto), ..pose };
    found.into_iter().take(count).map(placed).collect()
}

/// The places in `onto` of each shared hash, sorted along x.
fn targets<'a>(from: &Hinges, onto: &'a Hinges) -> FxHashMap<u32, Vec<(Vec3A, &'a Hinge)>> {
    let sorted = |hash: &u32| {
        let mut places = Vec::from_iter(onto.places.get(hash)?.iter().map(|it| (it.centre(), it)));
        places.sort_by(|a, b| a.0.x.total_cmp(&b.0.x));
        Some((*hash, places))
    };
    from.hashes().iter().filter_map(sorted).collect()
}

/// The transforms that lay one hinge on another.
fn seed_transforms(from: &Hinge, onto: &Hinge) -> impl Iterator<Item = Affine3A> {
    let is_flat = from.bend() < FLAT;
    let ours = from.namings().next().unwrap_or(from.0);
    let side = |[a, b, p, q]: [Vec3A; 4]| (b - a).cross(p - a).dot(q - a).signum();
    onto.namings().flat_map(move |theirs| {
        let hand = side(ours) * side(theirs);
        let hands = [hand, -hand].into_iter().take(1 + usize::from(is_flat));
        let first_three = |[a, b, p, _]: [Vec3A; 4]| [a, b, p];
        hands.map(move |hand| between(first_three(ours), first_three(theirs), hand))
    })
}

/// The similarity transform from one triangle to a like one, which reflects if `hand` is -1.
fn between(from: [Vec3A; 3], onto: [Vec3A; 3], hand: f32) -> Affine3A {
    let frame = |[a, b, c]: [Vec3A; 3], hand: f32| {
        let along = (b - a).normalize();
        let normal = along.cross(c - a).normalize();
        let perimeter = a.distance(b) + b.distance(c) + c.distance(a);
        (Mat3A::from_cols(along, normal.cross(along), hand * normal), perimeter, (a + b + c) / 3.0)
    };
    let (from, onto) = (frame(from, 1.0), frame(onto, hand));
    let matrix3 = onto.0 * from.0.transpose() * (onto.1 / from.1);
    Affine3A { matrix3, translation: onto.2 - matrix3 * from.2 }
}

/// The target on which `transform` lays `voter`, if any.
fn vote(transform: &Affine3A, seed: Vec3A, voter: &Voter) -> Option<usize> {
    let scale = transform.matrix3.x_axis.length();
    let reach = scale * (SLACK.0 * voter.size + SLACK.1 * voter.centre.distance(seed));
    let landed = transform.transform_point3a(voter.centre);
    let start = voter.targets.partition_point(|target| target.0.x < landed.x - reach);
    let near = voter.targets[start..].iter().take_while(|target| target.0.x <= landed.x + reach);
    let distances = near.map(|target| target.0.distance(landed)).zip(start..);
    let nearest = distances.min_by(|a, b| a.0.total_cmp(&b.0))?;
    (nearest.0 <= reach).then_some(nearest.1)
}

/// Refits `rough` to matches that lie far apart. Returns it with each voter and target that agree.
fn grow(
    rough: Affine3A,
    seed: &Voter,
    voters: &[Voter],
) -> Option<(Affine3A, Vec<(usize, usize)>)> {
    let agrees = |it: &Voter| it.hash != seed.hash && vote(&rough, seed.centre, it).is_some();
    if !voters.iter().step_by(voters.len().div_ceil(EARLY_VOTERS)).any(agrees) {
        return None;
    }
    let count = |transform: &Affine3A| -> Vec<(usize, usize)> {
        let votes = voters.iter().map(|voter| vote(transform, seed.centre, voter));
        votes.enumerate().filter_map(|(voter, target)| Some((voter, target?))).collect()
    };
    let mut best = (rough, count(&rough));
    if let Some(fitted) = refit(&rough, &best.1, voters) {
        let votes = count(&fitted);
        if 10 * votes.len() >= 9 * best.1.len() {
            best = (fitted, votes);
        }
    }
    (best.1.chunk_by(|a, b| voters[a.0].hash == voters[b.0].hash).count() >= MIN_VOTES)
        .then_some(best)
}

/// The transform that the widest triangle of matched corners gives.
fn refit(rough: &Affine3A, votes: &[(usize, usize)], voters: &[Voter]) -> Option<Affine3A> {
    let corners = votes.iter().flat_map(|&(voter, target)| {
        let theirs = voters[voter].targets[target].1.0;
        voters[voter].hinge.0.map(|corner| {
            let landed = rough.transform_point3a(corner);
            let nearer = |a: Vec3A, b: Vec3A| {
                if a.distance_squared(landed) <= b.distance_squared(landed) { a } else { b }
            };
            (corner, theirs.into_iter().fold(theirs[0], nearer))
        })
    });
    let corners: Vec<(Vec3A, Vec3A)> = corners.collect();
    let farthest = |key: &dyn Fn(Vec3A) -> f32| {
        corners.iter().copied().max_by_key(|corner| key(corner.0).to_bits())
    };
    let start = corners.first()?.0;
    let a = farthest(&|point| point.distance_squared(start))?;
    let b = farthest(&|point| point.distance_squared(a.0))?;
    let c = farthest(&|point| (b.0 - a.0).cross(point - a.0).length_squared())?;
    let fitted = between([a.0, b.0, c.0], [a.1, b.1, c.1], rough.matrix3.determinant().signum());
    fitted.is_finite().then_some(fitted)
}

fn pose(
    transform: Affine3A,
    votes: &[(usize, usize)],
    voters: &[Voter],
    weight: impl Fn(u32) -> f32,
) -> Pose {
    let mut hashes: Vec<u32> = votes.iter().map(|vote| voters[vote.0].hash).collect();
    hashes.dedup();
    let reversed = votes.iter().filter(|&&(voter, target)| {
        let (ours, theirs) = (voters[voter].hinge, voters[voter].targets[target].1);
        (transform.matrix3 * ours.normal()).dot(theirs.normal()) < 0.0
    });
    Pose {
        transform: transform.as_daffine3(),
        evidence: hashes.iter().map(|&hash| weight(hash)).sum(),
        inside_out: 2 * reversed.count() > votes.len(),
    }
}

fn in_files(transform: DAffine3, from: &Hinges, onto: &Hinges) -> DAffine3 {
    let to_file = |hinges: &Hinges| {
        DAffine3::from_translation(hinges.origin)
            * DAffine3::from_scale(DVec3::splat(hinges.unit.into()))
    };
    to_file(onto) * transform * to_file(from).inverse()
}
