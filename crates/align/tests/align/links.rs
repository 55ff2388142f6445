//! Which pairs of a collection are checked.

use std::convert::Infallible;

use akin3d_align::{Judge, Link, Precision, Signature, Verdict, link, link_candidates};
use rand::{RngExt, SeedableRng};

use crate::solids::tube;

/// Calls shapes the same when they are of one class, and counts what it is asked.
struct ByClass {
    classes: Vec<usize>,
    asked: std::collections::HashSet<(usize, usize)>,
}

impl Judge for ByClass {
    type Error = Infallible;

    fn judge(&mut self, pairs: &[(usize, usize)]) -> Result<Vec<Verdict>, Infallible> {
        self.asked.extend(pairs);
        let is_same = pairs.iter().map(|&(a, b)| self.classes[a] == self.classes[b]);
        Ok(is_same.map(|same| if same { Verdict::Same } else { Verdict::Different }).collect())
    }
}

/// How many links and checks there are among tubes, each with a class, a radius and a height.
fn links_and_checks(tubes: Vec<(usize, f64, f64)>) -> (usize, usize) {
    let sign = |&(_, radius, height): &_| {
        Signature::of(&tube(3, [1.0, radius], height), Precision::default())
    };
    let signatures: Vec<Signature> = tubes.iter().filter_map(sign).collect();
    let mut judge =
        ByClass { classes: tubes.iter().map(|it| it.0).collect(), asked: Default::default() };
    let Ok(links) = link(&signatures, Verdict::Near, &mut judge);
    (links.len(), judge.asked.len())
}

#[test]
fn a_thousand_copies_cost_one_check_each() {
    assert_eq!(links_and_checks(vec![(0, 2.0, 3.0); 1000]), (999, 999));
}

#[test]
fn copies_are_found_among_shapes_with_the_same_signature() {
    let (links, checks) =
        links_and_checks((0..900).map(|number| (number / 300, 2.0, 3.0)).collect());
    assert_eq!(links, 897);
    // Twelve candidates in each of two rounds, where all pairs would be 404,550.
    assert!(checks <= 2 * 12 * 900, "{checks}");
}

#[test]
fn a_crowded_collection_costs_a_few_checks_a_shape() {
    let mut random = rand_pcg::Pcg64::seed_from_u64(1);
    let mut tube = |class| (class, random.random_range(2.0..3.0), random.random_range(2.0..3.0));
    let originals: Vec<_> = (0..50_000).map(&mut tube).collect();
    let (links, checks) = links_and_checks(originals.repeat(2));
    assert_eq!(links, 50_000);
    assert!(checks < 10 * 100_000, "{checks}");
}

/// Gives each pair the verdict that is listed for it, and fails on any other pair.
struct Listed(Vec<((usize, usize), Verdict)>);

impl Judge for Listed {
    type Error = Infallible;

    fn judge(&mut self, pairs: &[(usize, usize)]) -> Result<Vec<Verdict>, Infallible> {
        Ok(pairs.iter().map(|pair| self.0.iter().find(|it| it.0 == *pair).unwrap().1).collect())
    }
}

#[test]
fn the_likeliest_candidates_make_a_family_and_a_shared_part_joins_no_families() {
    use Verdict::{Contains, Different, Near, Revised, Same};
    let known = [Link { earlier: 0, later: 1, verdict: Same }];
    let mut judge = Listed(vec![
        ((0, 2), Revised),
        ((2, 3), Near),
        ((0, 5), Contains),
        ((4, 5), Contains),
        ((0, 4), Different),
    ]);
    let candidates = [(0, 1), (2, 3), (2, 1), (0, 2), (3, 0), (5, 0), (4, 5), (0, 4)];
    let Ok(links) = link_candidates(6, &known, candidates, Revised, &mut judge);
    let links: Vec<_> = links.iter().map(|it| (it.earlier, it.later, it.verdict)).collect();
    assert_eq!(links, [(2, 3, Near), (0, 2, Revised), (0, 5, Contains), (4, 5, Contains)]);
}

#[test]
fn a_rescaled_near_copy_is_asked_for_only_at_any_scale() {
    struct AllNear(bool);
    impl Judge for AllNear {
        type Error = Infallible;

        fn judge(&mut self, pairs: &[(usize, usize)]) -> Result<Vec<Verdict>, Infallible> {
            Ok(vec![Verdict::Near; pairs.len()])
        }

        fn any_scale(&self) -> bool {
            self.0
        }
    }
    let tubes = [tube(30, [1.0, 2.0], 3.0), tube(50, [3.0, 6.0], 9.0)];
    let signatures = tubes.map(|it| Signature::of(&it, Precision::default()).unwrap());
    let count =
        |any_scale| link(&signatures, Verdict::Near, &mut AllNear(any_scale)).unwrap().len();
    assert_eq!([count(false), count(true)], [0, 1]);
}
