//! What the records say of the index: which distance its lists are by, and how current it is.

use std::hash::{BuildHasher, RandomState};

use akin3d_model::Result;
use akin3d_rank::Fusion;
use akin3d_store::{StoredColumn, Transaction};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::snapshot::Receipt;

const FUSION: &str = "fusion";
const SNAPSHOT: &str = "snapshot";
/// The generation at which the index was last known to be current.
const INDEXED: &str = "linked";
const JOURNAL_START: &str = "journal start";

/// Since when a server's journal has listed every change.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct JournalStart {
    pub generation: u64,
    /// Tells it from another library's, which may come to have the same address and generation.
    nonce: u64,
}

fn get<T: DeserializeOwned>(tx: &Transaction, name: &str) -> Result<Option<T>> {
    Ok(tx.setting(name)?.and_then(|text| serde_json::from_slice(&text).ok()))
}

fn put(tx: &Transaction, name: &str, value: impl Serialize) -> Result<()> {
    Ok(tx.put_setting(name, &serde_json::to_vec(&value).expect("it is plain data"))?)
}

/// The fusion that the stored lists are by, if they are of these very columns.
pub(crate) fn stored_fusion(tx: &Transaction, columns: &[StoredColumn]) -> Result<Option<Fusion>> {
    let stored: Option<(Vec<i64>, Fusion)> = get(tx, FUSION)?;
    let stored = stored.filter(|(ids, _)| ids.iter().eq(columns.iter().map(|it| &it.id.0)));
    Ok(stored.map(|(_, fusion)| fusion))
}

/// Drops the lists and the snapshot. New lists will be by `fusion`.
pub(crate) fn start_over(
    tx: &Transaction,
    columns: &[StoredColumn],
    fusion: &Fusion,
) -> Result<()> {
    put(tx, FUSION, (Vec::from_iter(columns.iter().map(|it| it.id.0)), fusion))?;
    tx.clear_neighbours()?;
    forget_progress(tx)
}

/// The last generation in which every shape had its list by these columns.
pub(crate) fn indexed_generation(
    tx: &Transaction,
    columns: &[StoredColumn],
) -> Result<Option<u64>> {
    let generation = tx.setting(INDEXED)?.and_then(|bytes| bytes.try_into().ok());
    Ok(stored_fusion(tx, columns)?.and(generation).map(u64::from_le_bytes))
}

pub(crate) fn record_indexed(tx: &Transaction) -> Result<()> {
    // This very commit starts the next generation.
    Ok(tx.put_setting(INDEXED, &(tx.generation()? + 1).to_le_bytes())?)
}

pub(crate) fn snapshot_receipt(tx: &Transaction) -> Result<Option<Receipt>> {
    get(tx, SNAPSHOT)
}

pub(crate) fn record_snapshot(tx: &Transaction, receipt: Option<&Receipt>) -> Result<()> {
    put(tx, SNAPSHOT, receipt)
}

pub(crate) fn journal_start(tx: &Transaction) -> Result<Option<JournalStart>> {
    get(tx, JOURNAL_START)
}

/// Empties the journal of a library on a server, which outdates every mirror.
pub(crate) fn start_journal(tx: &Transaction) -> Result<()> {
    tx.restart_journal(&[])?;
    let nonce = RandomState::new().hash_one(());
    put(tx, JOURNAL_START, JournalStart { generation: tx.generation()?, nonce })
}

/// Has the next update look at every shape, and make the snapshot or the codes anew.
pub fn forget_progress(tx: &Transaction) -> Result<()> {
    tx.put_setting(INDEXED, &[])?;
    tx.put_setting(JOURNAL_START, &[])?;
    record_snapshot(tx, None)
}
