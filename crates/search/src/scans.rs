//! The retriever of the parts that a scan lies on. Size and looks name the candidates.

use akin3d_align::Scan;
use akin3d_model::Result;
use akin3d_rank::Hit;
use akin3d_store::{Scope, ShapeId};

use crate::plan::Plan;
use crate::searcher::Searcher;
use crate::shared::{Match, with_surfaces};
use crate::similar::Similar;
use crate::sizes;

/// How many parts of a likely size are compared by their descriptors, and how many of those are read.
const MAX_COMPARED: usize = 8192;
const MAX_CHECKED: usize = 48;
/// No scanner resolves a smaller part, in millimetres, but many assets have no unit and a size of 1.
const MIN_SIZE: f32 = 2.5;

/// A shape, and how unlike the scan it is in size.
type Candidate = (ShapeId, f32);

impl Searcher<'_> {
    /// The parts that `scan` lies on.
    pub(crate) fn under_scan(&self, plan: &Plan, scan: &Scan) -> Result<Vec<Match>> {
        let mut near = self.near_in_size(plan, scan)?;
        if near.len() > MAX_CHECKED {
            near = self.likeliest(plan, &near)?;
        }
        let fits = with_surfaces(self.tx, &shapes(&near), |_, part| scan.fit(part))?;
        let judge = |&(shape, misfit): &Candidate| {
            let fit = fits.iter().find(|it| it.0 == shape)?.1.as_ref()?;
            // A scan of a short screw may lie on a long one too.
            let merit = fit.closeness - 0.1 * misfit;
            Some(Match { shape, relation: Some((&fit.comparison).into()), merit })
        };
        Ok(near.iter().filter_map(judge).collect())
    }

    /// The nearest first.
    fn near_in_size(&self, plan: &Plan, scan: &Scan) -> Result<Vec<Candidate>> {
        let (size, mut near) = (scan.calipers(), Vec::new());
        if size.0[0] < MIN_SIZE {
            return Ok(near);
        }
        let likely = 0.85 * size.0[0]..=1.65 * size.0[0];
        self.tx.each_size(Scope::All, |shape, widths, extents| {
            let part = sizes::calipers(widths, extents).filter(|part| likely.contains(&part.0[0]));
            let misfit = part.and_then(|part| size.misfit_as_scan(part));
            near.extend(misfit.map(|misfit| (shape, misfit)));
        })?;
        near.retain(|(shape, _)| Some(*shape) != plan.examples[0].stored_shape());
        if !plan.matcher.allows_all() {
            let mut allowed = plan.matcher.shapes(self.tx, Scope::These(&shapes(&near)))?;
            allowed.sort_unstable();
            near.retain(|(shape, _)| allowed.binary_search(shape).is_ok());
        }
        near.sort_by(|a, b| a.1.total_cmp(&b.1).then(a.0.cmp(&b.0)));
        near.truncate(MAX_COMPARED);
        Ok(near)
    }

    /// One side of a part may mislead about its size or about its looks, but seldom about both. So
    /// this goes by the product of the two ranks.
    fn likeliest(&self, plan: &Plan, near: &[Candidate]) -> Result<Vec<Candidate>> {
        let candidates = self.retrieve(plan, None, &shapes(near))?;
        let similar = Similar::new(self.store, self.tx, plan, &candidates)?;
        let row = |(place, &(shape, _)): (usize, &Candidate)| {
            Some((place, Hit { row: candidates.collection.row_of(shape)?, distance: 0.0 }))
        };
        let (places, rows): (Vec<usize>, Vec<Hit>) =
            near.iter().enumerate().filter_map(row).unzip();
        let hits = similar.hits(&similar.examples(), &rows, &similar.ranker.columns);
        let mut by_looks = Vec::from_iter(hits.iter().map(|hit| hit.1.similarity).zip(places));
        by_looks.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut ranked = Vec::from_iter(
            (1..).zip(by_looks).map(|(rank, (_, place))| (rank * (place + 1), place)),
        );
        ranked.sort_unstable();
        Ok(ranked.into_iter().take(MAX_CHECKED).map(|(_, place)| near[place]).collect())
    }
}

fn shapes(candidates: &[Candidate]) -> Vec<ShapeId> {
    candidates.iter().map(|it| it.0).collect()
}
