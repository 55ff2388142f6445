//! The steps from each stored format to the next. A released step never changes.

use crate::engine::Scripts;
use crate::value::values;
use crate::{Content, ModelPath, Result, Transaction};

pub(crate) struct Migration {
    pub scripts: Scripts,
    /// Runs after the scripts. It must use SQL of its own, since queries follow the latest format.
    pub finish: fn(&Transaction) -> Result<()>,
}

/// Step n takes a library from format n to n + 1.
pub(crate) const MIGRATIONS: [Migration; 2] = [
    Migration {
        scripts: Scripts {
            shared: include_str!("../migrations/1.sql"),
            postgres: include_str!("../migrations/1.postgres.sql"),
        },
        finish: |_| Ok(()),
    },
    Migration {
        scripts: Scripts {
            shared: include_str!("../migrations/2.sql"),
            postgres: include_str!("../migrations/2.postgres.sql"),
        },
        finish: marks_from_distinctions,
    },
];

/// The format that this version writes.
pub const FORMAT_VERSION: u32 = MIGRATIONS.len() as u32;

/// Format 1 kept a mark's paths as they were when it was made. An end whose file has left its path
/// is dated before every model, so that any copy of its content can take it up.
fn marks_from_distinctions(tx: &Transaction) -> Result<()> {
    let sql = "SELECT a_path, a, b_path, b FROM distinctions ORDER BY a_path, b_path";
    let pairs: Vec<[(ModelPath, Content); 2]> =
        tx.all(sql, &[], |mut row| Ok([(row.next()?, row.next()?), (row.next()?, row.next()?)]))?;
    let since = |path: &ModelPath| {
        tx.value::<i64>("SELECT count(*) - 1 FROM models WHERE path = $1", values![path])
    };
    for [(a_path, a), (b_path, b)] in pairs {
        tx.execute(
            "INSERT INTO marks (a_path, a_content, a_since, b_path, b_content, b_since)
             VALUES ($1, $2, $3, $4, $5, $6)",
            values![a_path, a, since(&a_path)?, b_path, b, since(&b_path)?],
        )?;
    }
    tx.execute("DROP TABLE distinctions", &[]).map(drop)
}
