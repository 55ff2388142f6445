//! The stage that aligns the query with its closest hits, to find its versions among them.
//!
//! Descriptors are blind to mirroring, so only geometry can tell a left part from a right one.

use std::collections::HashMap;

use akin3d_align::{Effort, Relation, Surface, VERSION, Verdict};
use akin3d_model::{
    COPY_SIMILARITY, Copies, MIN_SIMILARITY, Result, are_of_one_size, keep_a_width, unobserved,
};
use akin3d_scan::with_scenes;
use akin3d_store::{Judging, Scope, ShapeId, Store, Transaction};

use crate::geometry::Geometry;
use crate::plan::Plan;
use crate::results::Hit;
use crate::shared::{Match, Shared};

/// At most this many hits are aligned: two hands in three versions.
pub(crate) const MAX_VERIFIED: usize = 6;
/// Past this many triangles in all, further hits would keep the user waiting for seconds.
const MAX_TRIANGLES: u64 = 3_000_000;
const SAME_WIDTH: f32 = 0.01;
const JUDGING: Judging = Judging { version: VERSION, any_scale: false };

/// Gives a verdict to the hits that may be versions of the query. A file that is away gets none.
/// Those that are related join the `shared`.
pub(crate) fn verify(
    store: &Store,
    tx: &Transaction,
    plan: &Plan,
    shared: &mut Shared,
    hits: &mut [Hit],
) -> Result<()> {
    hits.sort_by(|(_, a), (_, b)| a.distance.total_cmp(&b.distance));
    let own = plan.examples[0].stored_shape();
    let close = hits
        .iter()
        .filter(|(shape, score)| score.similarity >= MIN_SIMILARITY && Some(*shape) != own);
    let close: HashMap<ShapeId, f32> = close
        .take(MAX_VERIFIED)
        .filter(|(it, _)| shared.leaves_open(*it))
        .map(|(it, score)| (*it, score.similarity))
        .collect();
    let mut relations =
        if close.is_empty() { HashMap::new() } else { relate(store, tx, (plan, shared), &close)? };
    shared.drop_stock(tx, &mut relations)?;
    relations.extend(own.map(|own| (own, Relation::IDENTICAL)));

    for (shape, score) in hits {
        let Some(&relation) = relations.get(shape) else { continue };
        if relation.verdict == Verdict::Different {
            score.verdict = Some(Verdict::Different);
        } else {
            *score = score.clone().with(relation);
            shared.add(plan, Match::new(*shape, relation, 0.0));
        }
    }
    Ok(())
}

/// The query's relation to each of the `close` shapes that it may be related to, by their similarity.
fn relate(
    store: &Store,
    tx: &Transaction,
    (plan, shared): (&Plan, &Shared),
    close: &HashMap<ShapeId, f32>,
) -> Result<HashMap<ShapeId, Relation>> {
    let example = &plan.examples[0];
    // Only vectors have no size.
    let Some(area) = example.area(tx)? else { return Ok(HashMap::new()) };
    let own = Copies::of(tx, Vec::from_iter(example.stored_shape()))?.pop();
    let (ids, mut relations) = (Vec::from_iter(close.keys().copied()), HashMap::new());
    if let Some(own) = &own {
        tx.each_verdict(JUDGING, Scope::These(&ids), |shape, other, bytes| {
            let relation = Relation::from_bytes(bytes).filter(|_| other == own.shape.content);
            relations.extend(relation.map(|relation| (shape, relation)));
        })?;
    }
    let mut shapes = Copies::of(tx, ids)?;
    // A new file's widths take a pass over its vertices, and count only beside a hit of its size.
    let is_of_its_size = |it: &Copies| are_of_one_size([area, it.shape.measures.area]);
    let widths = shapes.iter().any(is_of_its_size).then(|| example.calipers(tx)).transpose()?;
    shapes.retain(|Copies { shape, .. }| {
        let (similarity, theirs) = (close[&shape.id], shape.measures);
        let keeps_something = widths
            .is_some_and(|own| keep_a_width([own.0, theirs.widths], SAME_WIDTH))
            || shared.has_hinges_of(shape.id);
        let may_be_revision = are_of_one_size([area, theirs.area]) && keeps_something;
        !theirs.partial && (similarity >= COPY_SIMILARITY || may_be_revision)
    });
    shapes.sort_by(|a, b| close[&b.shape.id].total_cmp(&close[&a.shape.id]));
    let mut triangles = 0;
    shapes.retain(|it| {
        triangles += it.shape.measures.triangles;
        triangles <= MAX_TRIANGLES
    });
    relations.retain(|shape, _| shapes.iter().any(|it| it.shape.id == *shape));
    shapes.retain(|it| !relations.contains_key(&it.shape.id));
    let surface =
        if shapes.is_empty() { None } else { example.geometry(tx)?.and_then(Geometry::surface) };
    let Some(surface) = surface else { return Ok(relations) };

    let align = |_: &Copies, scene| {
        Ok(Surface::of(scene).ok().map(|other| {
            Relation::from(
                akin3d_align::relate(surface, &other, Default::default(), Effort::Quick).as_ref(),
            )
        }))
    };
    let mut found = Vec::new();
    with_scenes(&Vec::from_iter(&shapes), ("Aligning", &mut unobserved), align, |batch| {
        found.extend(
            batch.into_iter().filter_map(|(place, it)| Some((shapes[place].shape.id, it?))),
        );
        Ok(())
    })?;
    log::debug!("aligned the query with {} hits", found.len());
    if let Some(own) = own {
        store.write_if_free(|tx| {
            let content = own.shape.content;
            found.iter().try_for_each(|(shape, it)| {
                tx.put_verdict(JUDGING, *shape, content, &it.to_bytes())
            })
        });
    }
    relations.extend(found);
    Ok(relations)
}
