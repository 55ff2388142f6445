//! Re-exports of one design, such as an STL file and its STEP twin, for folding them together.
//!
//! Measures and names only propose pairs. Each is checked on its geometry, and the verdict is kept.

use std::collections::{BTreeSet, HashMap};
use std::hash::{BuildHasher, RandomState};

use akin3d_align::{CompareOptions, Effort, Question, Relation, Verdict};
use akin3d_index::each_similar_pair;
use akin3d_model::{Copies, MIN_SIMILARITY, Observer, Result};
use akin3d_store::{Scope, ShapeId, Store, Transaction};
use pathfinding::undirected::connected_components::components;

use crate::entry::Entry;
use crate::judge::{Checker, Pair};
use crate::marks::Marks;

/// A shape's twin is among this many of its nearest, unless its other sizes crowd it out.
const NEIGHBOURS: usize = 6;
/// Two meshings of one design differ by less than this share of its greatest width, in every width.
const WIDTH_TOLERANCE: f32 = 0.01;
const AREA_TOLERANCE: f64 = 0.03;

/// For each shape that has re-exports, the one that stands for them all.
pub type Twins = HashMap<ShapeId, ShapeId>;

/// Tells `found` the twins that are known already, and again once the other pairs are checked.
pub fn find_twins(store: &Store, observer: Observer, found: impl Fn(Twins)) -> Result<()> {
    let (entries, pairs) = store.read(candidates)?;
    let marks = Marks::default();
    let mut checker = Checker::new(
        store,
        &entries,
        &marks,
        (CompareOptions::default(), Effort::Quick),
        observer,
    )?;
    let twins = |checker: &Checker| {
        let links = pairs.iter().filter(|&&pair| checker.recall(pair).is_some_and(is_twin));
        let links = links.map(|&(a, b)| [a, b].map(|it| entries[it].copies.shape.id).to_vec());
        let families = components(&Vec::from_iter(links)).into_iter().flat_map(|family| {
            let first = family.iter().copied().min();
            family.into_iter().filter_map(move |shape| Some((shape, first?)))
        });
        families.collect()
    };
    found(twins(&checker));
    checker.verdicts(&pairs, |_| Question::Related)?;
    found(twins(&checker));
    Ok(())
}

fn is_twin(Relation { verdict, scale, .. }: Relation) -> bool {
    matches!(verdict, Verdict::Same | Verdict::Remeshed) && (scale - 1.0).abs() < 1e-3
}

/// The pairs of shapes of one size that look alike, or whose files have one name.
fn candidates(tx: &Transaction) -> Result<(Vec<Entry>, Vec<Pair>)> {
    let (mut widths, mut pairs) = (HashMap::new(), BTreeSet::new());
    tx.each_size(Scope::All, |shape, it, _| widths.extend((it[0] > 0.0).then_some((shape, it))))?;
    let mut consider = |a: ShapeId, b: ShapeId| {
        let is_one_size = widths.get(&a).zip(widths.get(&b)).is_some_and(|(a, b)| {
            (0..3).all(|width| (a[width] - b[width]).abs() <= WIDTH_TOLERANCE * a[0])
        });
        pairs.extend((a != b && is_one_size).then_some([a.min(b), a.max(b)]));
    };
    each_similar_pair(tx, NEIGHBOURS, |[a, b], similarity| {
        if similarity >= MIN_SIMILARITY {
            consider(a, b);
        }
    })?;
    let (mut namesakes, hasher) = (HashMap::new(), RandomState::new());
    tx.each_model_name(Scope::All, None, |path, _, shape| {
        let stem = hasher.hash_one(path.file_stem().unwrap_or_default().to_ascii_lowercase());
        namesakes.insert(stem, shape).into_iter().for_each(|earlier| consider(earlier, shape));
    })?;

    let shapes = BTreeSet::from_iter(pairs.iter().flatten().copied());
    let all = Copies::of(tx, Vec::from_iter(shapes))?;
    let places: HashMap<ShapeId, usize> = all.iter().map(|it| it.shape.id).zip(0..).collect();
    let pairs = pairs.iter().filter_map(|[a, b]| {
        let (a, b) = (*places.get(a)?, *places.get(b)?);
        let [one, other] = [a, b].map(|place| all[place].shape.measures);
        let is_likely = (one.area / other.area - 1.0).abs() <= AREA_TOLERANCE;
        (is_likely && !one.partial && !other.partial).then_some((a.min(b), a.max(b)))
    });
    let pairs = Vec::from_iter(BTreeSet::from_iter(pairs));
    let entry = |copies| Entry { copies, signature: None, is_other: false };
    Ok((all.into_iter().map(entry).collect(), pairs))
}
