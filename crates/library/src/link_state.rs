//! What the records say of the neighbour lists: which distance they are by, and how current they are.

use akin3d_rank::Fusion;
use akin3d_store::{StoredColumn, Transaction};

use crate::Result;
use crate::snapshot::Snapshot;

const FUSION: &str = "fusion";
const RELINK: &str = "relink";
/// The generation at which the lists were last known to be current.
const LINKED: &str = "linked";

/// The fusion that the stored lists are by, if they are of these very columns.
pub(crate) fn stored_fusion(
    records: &Transaction,
    columns: &[StoredColumn],
) -> Result<Option<Fusion>> {
    let stored = records.setting(FUSION)?.and_then(|text| serde_json::from_slice(&text).ok());
    Ok(stored
        .filter(|(ids, _): &(Vec<i64>, Fusion)| ids.iter().eq(columns.iter().map(|it| &it.id.0)))
        .map(|(_, fusion)| fusion))
}

/// The last generation in which every shape was linked by these columns.
pub(crate) fn linked_generation(
    records: &Transaction,
    columns: &[StoredColumn],
) -> Result<Option<u64>> {
    let generation = records.setting(LINKED)?.and_then(|bytes| bytes.try_into().ok());
    Ok(stored_fusion(records, columns)?.and(generation).map(u64::from_le_bytes))
}

pub(crate) fn record_linked(records: &Transaction) -> Result<()> {
    // This very commit starts the next generation.
    Ok(records.put_setting(LINKED, &(records.generation()? + 1).to_le_bytes())?)
}

/// Has the next linking look at every shape, and make the snapshot or the codes anew.
pub(crate) fn forget_progress(records: &Transaction) -> Result<()> {
    records.put_setting(LINKED, &[])?;
    Snapshot::record(None, records)
}

/// Has the next linking make every list anew. The old ones serve until then.
pub(crate) fn request_relinking(records: &Transaction) -> Result<()> {
    records.put_setting(RELINK, &[1])?;
    forget_progress(records)
}

pub(crate) fn is_relinking_requested(records: &Transaction) -> Result<bool> {
    Ok(records.setting(RELINK)?.is_some_and(|flag| flag == [1]))
}

/// Drops the lists and the snapshot. New lists will be by `fusion`.
pub(crate) fn unlink(
    records: &Transaction,
    columns: &[StoredColumn],
    fusion: &Fusion,
) -> Result<()> {
    let setting = (Vec::from_iter(columns.iter().map(|it| it.id.0)), fusion);
    records.put_setting(FUSION, &serde_json::to_vec(&setting).expect("a fusion is plain data"))?;
    records.put_setting(RELINK, &[])?;
    records.clear_neighbours()?;
    forget_progress(records)
}
