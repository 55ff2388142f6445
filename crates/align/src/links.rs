//! Chooses the few pairs of a collection that are worth checking.
//!
//! Each shape is checked against its nearest earlier shapes until one matches, so that n copies
//! cost n checks, and a family of n variants ends up with n - 1 links.

use std::collections::HashSet;

use petgraph::unionfind::UnionFind;
use rayon::prelude::*;

use crate::kd_tree::{KdTree, Nearest};
use crate::signature::{Place, Signature};
use crate::verdict::{NEAR_SCALES, Verdict};

/// How many shapes each is checked against at most, in each round.
const EXACT_CANDIDATES: usize = 12;
const NEAR_CANDIDATES: usize = 6;

/// Gives verdicts on shapes, which are numbered by their places in a list of signatures.
pub trait Judge {
    /// Why judging stopped.
    type Error;

    /// One verdict for each pair of an earlier and a later shape. A pair may be asked for again.
    fn judge(&mut self, pairs: &[(usize, usize)]) -> Result<Vec<Verdict>, Self::Error>;

    /// Whether it gives `near` and `remeshed` to rescaled copies, so that those are worth asking for.
    fn any_scale(&self) -> bool {
        false
    }
}

/// Two shapes that are related.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Link {
    /// The shape with the lower number.
    pub earlier: usize,
    /// The shape with the higher number.
    pub later: usize,
    /// Never `different`.
    pub verdict: Verdict,
}

/// Links that join each group of duplicates and each family of variants, without a cycle. Verdicts
/// beyond `loosest` are not looked for, and those beyond `near` are left to [`link_candidates`].
pub fn link<J: Judge>(
    signatures: &[Signature],
    loosest: Verdict,
    judge: &mut J,
) -> Result<Vec<Link>, J::Error> {
    let mut linker = Linker::new(signatures, judge);
    let leaders = linker.collapse(Relation::Same, (0..signatures.len()).collect())?;
    if loosest > Verdict::Same {
        linker.collapse(Relation::Similar, leaders.clone())?;
    }
    for relation in linker.near_relations(loosest) {
        let shortlists = relation.shortlists(signatures, &leaders, &leaders);
        linker.work_through(shortlists, Until::End)?;
    }
    Ok(linker.links)
}

/// The links between the first `boundary` shapes and the rest, with those that complete the groups
/// of duplicates on either side. Each later group gets at most one variant.
pub fn link_across<J: Judge>(
    signatures: &[Signature],
    boundary: usize,
    loosest: Verdict,
    judge: &mut J,
) -> Result<Vec<Link>, J::Error> {
    let sides = [Vec::from_iter(0..boundary), Vec::from_iter(boundary..signatures.len())];
    let with_counterpart = |side: usize| {
        let places = sides[1 - side].iter().map(|&shape| (shape, signatures[shape].place()));
        let tree = KdTree::new(places);
        let has_counterpart = |&&shape: &&usize| {
            let mut nearest = Nearest::new(EXACT_CANDIDATES, usize::MAX);
            tree.search(&signatures[shape].place(), &mut nearest);
            nearest.shapes().any(|other| signatures[shape].may_be_same(&signatures[other]))
        };
        sides[side].par_iter().filter(has_counterpart).copied().collect::<Vec<_>>()
    };
    let mut linker = Linker::new(signatures, judge);
    linker.collapse(Relation::Same, [with_counterpart(0), with_counterpart(1)].concat())?;
    let mut unmatched = sides[1].clone();
    unmatched.retain(|&shape| linker.families.first(shape) == shape);
    let similar = (loosest > Verdict::Same).then_some(Relation::Similar);
    for relation in similar.into_iter().chain(linker.near_relations(loosest)) {
        linker.work_through(
            relation.shortlists(signatures, &unmatched, &sides[0]),
            Until::FirstMatch,
        )?;
        unmatched.retain(|&shape| linker.families.first(shape) == shape);
    }
    Ok(linker.links)
}

/// Further links among `count` shapes, from pairs that the caller thinks likely, such as each
/// shape's nearest in a ranking. They find what signatures cannot: revisions and contained parts.
///
/// The likeliest come first. A pair that is in one family by then is not judged, and a shape with
/// duplicates stands for them all. `within` and `contains` join no families, since one small part
/// may lie in many unrelated models.
pub fn link_candidates<J: Judge>(
    count: usize,
    known: &[Link],
    candidates: impl IntoIterator<Item = (usize, usize)>,
    loosest: Verdict,
    judge: &mut J,
) -> Result<Vec<Link>, J::Error> {
    let (mut groups, mut families) = (Families::new(count), Families::new(count));
    for link in known.iter().filter(|link| !is_containment(link.verdict)) {
        families.join(link.earlier, link.later);
        if link.verdict.is_duplicate() {
            groups.join(link.earlier, link.later);
        }
    }
    let leaders = candidates.into_iter().map(|(a, b)| (groups.first(a), groups.first(b)));
    let mut pairs: Vec<_> = leaders.map(|(a, b)| (a.min(b), a.max(b))).collect();
    let mut seen = HashSet::new();
    pairs.retain(|&pair| seen.insert(pair));

    let (mut links, loosest) = (Vec::new(), loosest.max(loosest.reversed()).min(Verdict::Revised));
    while !pairs.is_empty() {
        // A round has only pairs that would all be needed if all were related.
        let mut hoped = families.clone();
        let round = Vec::from_iter(pairs.extract_if(.., |&mut (a, b)| hoped.join(a, b)));
        for (verdict, (earlier, later)) in judge.judge(&round)?.into_iter().zip(round) {
            if verdict <= loosest && (is_containment(verdict) || families.join(earlier, later)) {
                links.push(Link { earlier, later, verdict });
            }
        }
        pairs.retain(|&(a, b)| families.first(a) != families.first(b));
    }
    links.retain(|it| {
        !is_containment(it.verdict) || families.first(it.earlier) != families.first(it.later)
    });
    Ok(links)
}

fn is_containment(verdict: Verdict) -> bool {
    matches!(verdict, Verdict::Within | Verdict::Contains)
}

/// A union-find that knows the lowest shape of each set.
#[derive(Clone)]
struct Families {
    sets: UnionFind<usize>,
    /// By the set's representative.
    firsts: Vec<usize>,
}

impl Families {
    fn new(count: usize) -> Self {
        Self { sets: UnionFind::new(count), firsts: (0..count).collect() }
    }

    fn first(&mut self, shape: usize) -> usize {
        self.firsts[self.sets.find_mut(shape)]
    }

    /// False if the two were in one set already.
    fn join(&mut self, a: usize, b: usize) -> bool {
        let first = self.first(a).min(self.first(b));
        let were_apart = self.sets.union(a, b);
        self.firsts[self.sets.find_mut(a)] = first;
        were_apart
    }
}

#[derive(Clone, Copy)]
enum Relation {
    Same,
    /// The same but for scale or handedness.
    Similar,
    Near,
    NearAtAnyScale,
}

/// A shape, and the earlier shapes that it is still to be checked against, likeliest last.
type Shortlist = (usize, Vec<usize>);

impl Relation {
    fn loosest_verdict(self) -> Verdict {
        match self {
            Self::Same => Verdict::Same,
            Self::Similar => Verdict::Mirrored,
            Self::Near | Self::NearAtAnyScale => Verdict::Near,
        }
    }

    fn place(self, signature: &Signature, scale: f64) -> Place {
        match self {
            Self::Same => signature.place(),
            Self::Similar => signature.scale_free_place(),
            Self::Near => signature.near_place(scale),
            Self::NearAtAnyScale => signature.without_size().near_place(scale),
        }
    }

    fn is_possible(self, a: &Signature, b: &Signature) -> bool {
        match self {
            Self::Same => a.may_be_same(b),
            Self::Similar => a.may_be_similar(b),
            Self::Near => a.may_be_near(b),
            Self::NearAtAnyScale => a.without_size().may_be_near(&b.without_size()),
        }
    }

    fn shortlists(
        self,
        all: &[Signature],
        shapes: &[usize],
        among: &[usize],
    ) -> (Self, Vec<Shortlist>) {
        let tree = KdTree::new(among.iter().map(|&shape| (shape, self.place(&all[shape], 1.0))));
        let (scales, max) = match self {
            Self::Near => (&NEAR_SCALES[..], NEAR_CANDIDATES),
            Self::NearAtAnyScale => (&[1.0][..], NEAR_CANDIDATES),
            _ => (&[1.0][..], EXACT_CANDIDATES),
        };
        let shortlist = |&shape: &usize| {
            let mut nearest = Nearest::new(max, shape);
            for &scale in scales {
                tree.search(&self.place(&all[shape], scale), &mut nearest);
            }
            let possible = |&other: &usize| self.is_possible(&all[other], &all[shape]);
            let mut candidates: Vec<usize> = nearest.shapes().filter(possible).collect();
            candidates.reverse();
            (!candidates.is_empty()).then_some((shape, candidates))
        };
        (self, shapes.par_iter().filter_map(shortlist).collect())
    }
}

struct Linker<'a, J> {
    signatures: &'a [Signature],
    judge: &'a mut J,
    families: Families,
    links: Vec<Link>,
}

impl<'a, J: Judge> Linker<'a, J> {
    fn new(signatures: &'a [Signature], judge: &'a mut J) -> Self {
        Self { signatures, judge, families: Families::new(signatures.len()), links: Vec::new() }
    }

    /// The relations beyond exact copies that can give a verdict up to `loosest`.
    fn near_relations(&self, loosest: Verdict) -> Vec<Relation> {
        let count =
            if loosest < Verdict::Remeshed { 0 } else { 1 + usize::from(self.judge.any_scale()) };
        [Relation::Near, Relation::NearAtAnyScale][..count].into()
    }

    /// Links the `shapes` that a transitive relation joins, and returns the first of each set.
    ///
    /// Copies of one shape can crowd another's shortlist, so this repeats without the copies.
    fn collapse(
        &mut self,
        relation: Relation,
        mut shapes: Vec<usize>,
    ) -> Result<Vec<usize>, J::Error> {
        loop {
            let count = shapes.len();
            self.work_through(
                relation.shortlists(self.signatures, &shapes, &shapes),
                Until::FirstMatch,
            )?;
            shapes.retain(|&shape| self.families.first(shape) == shape);
            if shapes.len() == count {
                return Ok(shapes);
            }
        }
    }

    /// Checks each shape's likeliest candidate, then each one's next, and so on.
    fn work_through(
        &mut self,
        (relation, mut shortlists): (Relation, Vec<Shortlist>),
        until: Until,
    ) -> Result<(), J::Error> {
        loop {
            let mut pairs = Vec::new();
            shortlists.retain_mut(|(shape, candidates)| {
                let family = self.families.first(*shape);
                candidates.retain(|&other| self.families.first(other) != family);
                candidates.pop().map(|earlier| pairs.push((earlier, *shape))).is_some()
            });
            if pairs.is_empty() {
                return Ok(());
            }
            let verdicts = self.judge.judge(&pairs)?;
            for (((earlier, later), verdict), (_, rest)) in
                pairs.into_iter().zip(verdicts).zip(&mut shortlists)
            {
                if verdict <= relation.loosest_verdict() && self.families.join(earlier, later) {
                    self.links.push(Link { earlier, later, verdict });
                    if until == Until::FirstMatch {
                        rest.clear();
                    }
                }
            }
        }
    }
}

/// When a shape's shortlist is done with.
#[derive(Clone, Copy, PartialEq)]
enum Until {
    FirstMatch,
    /// Nearness is not transitive, so a second match may join another family.
    End,
}
