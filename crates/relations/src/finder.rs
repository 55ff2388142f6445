//! A library, as those who look for relations in it see it.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use akin3d_align::{Signature, VERSION};
use akin3d_index::{Collection, Index};
use akin3d_model::{Copies, Extractor, Filter, Observer, Result, columns};
use akin3d_scan::backfill;
use akin3d_store::{ShapeId, Skipped, Store, Transaction};

use crate::entry::{Entry, Signatures};

/// Finds how the models of one library are related.
#[derive(Clone, Copy)]
pub struct Finder<'a> {
    /// The library's records, to which verdicts are added.
    pub store: &'a Store,
    /// Its index.
    pub index: &'a dyn Index,
}

impl Finder<'_> {
    /// Every shape, with the columns of the default ranking.
    pub(crate) fn ranked_collection(&self) -> Result<Arc<Collection>> {
        self.store.read(|tx| self.index.all(tx, &columns::default_columns(&tx.columns()?), None))
    }

    /// The shapes that have a model in `folders`, or anywhere if there are none.
    pub(crate) fn entries(
        &self,
        is_other: bool,
        folders: &[PathBuf],
        with_signatures: bool,
        observer: Observer,
    ) -> Result<(Vec<Entry>, Vec<Skipped>)> {
        let mut signatures = HashMap::new();
        let mut all = self.store.read(|tx| {
            if with_signatures {
                read_signatures(tx, &mut signatures)?;
            }
            Copies::all(tx)
        })?;
        if !folders.is_empty() {
            let matcher = Filter { folders: folders.into(), ..Filter::default() }.matcher()?;
            all.retain_mut(|copies| {
                copies.models.retain(|it| matcher.allows_name(&it.path, &it.format));
                !copies.models.is_empty()
            });
        }
        let mut skipped = Vec::new();
        if with_signatures && all.iter().any(|copies| !signatures.contains_key(&copies.shape.id)) {
            skipped = backfill(self.store, &Signatures, ("Measuring", observer))?;
            self.store.read(|tx| read_signatures(tx, &mut signatures))?;
        }
        let entry = |copies: Copies| Entry {
            signature: signatures.get(&copies.shape.id).copied().flatten(),
            copies,
            is_other,
        };
        Ok((all.into_iter().map(entry).collect(), skipped))
    }
}

fn read_signatures(tx: &Transaction, into: &mut HashMap<ShapeId, Option<Signature>>) -> Result<()> {
    let read = |shape, bytes: &[u8]| _ = into.insert(shape, Signature::from_bytes(bytes));
    Ok(tx.each_extract(&Signatures.name(), VERSION, read)?)
}
