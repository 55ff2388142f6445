//! The first stage: from a query as it was typed to vectors, columns and a compiled filter.

use akin3d_model::{Error, Matcher, Result, columns};
use akin3d_rank::Method;
use akin3d_store::{Model, StoredColumn, Transaction};

use crate::choice::Choice;
use crate::query::Query;
use crate::sizes::Misfits;
use crate::target::Located;

/// A query that has been looked up, read and checked.
pub(crate) struct Plan<'a> {
    pub query: &'a Query,
    /// Those to be like, and then those to be unlike.
    pub examples: Vec<Located<'a>>,
    /// The columns to rank by.
    pub columns: Vec<StoredColumn>,
    /// For each example, its vector in each column.
    pub vectors: Vec<Vec<Vec<u8>>>,
    pub matcher: Matcher,
    /// If the results are to be of the size of the liked examples.
    pub misfits: Option<Misfits>,
}

impl<'a> Plan<'a> {
    pub fn new(tx: &Transaction, query: &'a Query) -> Result<Self> {
        if query.like.is_empty() {
            return Err(Error::BadOption("give a model to search with, or a filter".into()));
        }
        let matcher = query.filter.matcher()?;
        let examples = query.like.iter().chain(&query.unlike).map(|target| target.locate(tx));
        let examples = examples.collect::<Result<Vec<_>>>()?;

        let mut ranking = query.ranking.clone();
        ranking.descriptors = ranking.descriptors.or_else(|| examples[0].vector_names());
        let choice = Choice::new(tx, &ranking)?;
        let columns = columns::named(tx, &choice.columns_for(&query.method)?)?;
        let vectors = examples.iter().map(|it| it.vectors(tx, &columns)).collect::<Result<_>>()?;
        let misfits = || {
            let wanted = examples[..query.like.len()].iter().map(|it| it.calipers(tx));
            Misfits::of(tx, &wanted.collect::<Result<Vec<_>>>()?)
        };
        let misfits = query.same_size.then(misfits).transpose()?;
        Ok(Self { query, examples, columns, vectors, matcher, misfits })
    }

    /// Whether it has one example, and leaves the way of ranking to the program.
    pub fn is_plain(&self) -> bool {
        let Query { method, ranking, parts, .. } = self.query;
        let is_default =
            *method == Method::Default && ranking.descriptors.is_none() && ranking.norm.is_none();
        is_default && self.query.verify && !parts && self.examples.len() == 1
    }

    /// Whether `model` passes the filter's conditions on names, and is no example itself.
    pub fn allows(&self, model: &Model) -> bool {
        self.matcher.allows_name(&model.path, &model.format)
            && self.examples.iter().flat_map(|it| &it.member).all(|it| it.id != model.id)
    }
}
